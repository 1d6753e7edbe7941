// What the guest imports: Extism's kernel, and two functions of nocturn's.

#include <stddef.h>
#include <stdint.h>

#define EXTISM(name) __attribute__((import_module("extism:host/env"), import_name(#name))) extism_##name
#define NOCTURN(name) __attribute__((import_module("nocturn"), import_name(#name))) nocturn_##name
#define EXPORT(name) __attribute__((export_name(#name))) name

uint64_t EXTISM(alloc)(uint64_t length);
void EXTISM(error_set)(uint64_t handle);
uint64_t EXTISM(input_length)(void);
uint64_t EXTISM(input_load_u64)(uint64_t offset);
uint32_t EXTISM(input_load_u8)(uint64_t offset);
uint64_t EXTISM(length)(uint64_t handle);
uint64_t EXTISM(load_u64)(uint64_t offset);
uint32_t EXTISM(load_u8)(uint64_t offset);
void EXTISM(output_set)(uint64_t offset, uint64_t length);
void EXTISM(reset)(void);
void EXTISM(store_u64)(uint64_t offset, uint64_t value);
void EXTISM(store_u8)(uint64_t offset, uint32_t value);

uint64_t NOCTURN(call)(uint64_t request);
void NOCTURN(compute)(const char *line, size_t line_length, const char *bytes, size_t bytes_length);

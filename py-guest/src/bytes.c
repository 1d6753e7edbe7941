// memcpy, memmove and memset. WebAssembly's own instructions for them are calls into wasmtime, which cost far more than moving
// the few bytes that CPython mostly moves. So CPython is compiled without them, and these use them only for long runs.

#include <stddef.h>
#include <stdint.h>

typedef uint8_t bytes16 __attribute__((vector_size(16)));

// Covers from one to two times the size of `type` with two pieces, which may overlap. Both are read before either is written.
#define MOVE_ENDS(type)                                                   \
  if (length >= sizeof(type)) {                                           \
    type first, last;                                                     \
    __builtin_memcpy(&first, from, sizeof first);                         \
    __builtin_memcpy(&last, from + length - sizeof last, sizeof last);    \
    __builtin_memcpy(to, &first, sizeof first);                           \
    __builtin_memcpy(to + length - sizeof last, &last, sizeof last);      \
    return to;                                                            \
  }

static inline void *move(char *to, const char *from, size_t length) {
  if (length > 2 * sizeof(bytes16)) return __builtin_memmove(to, from, length);
  MOVE_ENDS(bytes16)
  MOVE_ENDS(uint64_t)
  MOVE_ENDS(uint32_t)
  MOVE_ENDS(uint16_t)
  MOVE_ENDS(uint8_t)
  return to;
}

void *memmove(void *to, const void *from, size_t length) { return move(to, from, length); }

void *memcpy(void *restrict to, const void *restrict from, size_t length) { return move(to, from, length); }

void *memset(void *start, int byte, size_t length) {
  if (length > 256) return __builtin_memset(start, byte, length);
  bytes16 filled = (bytes16){} + (uint8_t)byte;
  char *to = start;
  if (length < sizeof filled) return move(to, (char *)&filled, length);
  for (size_t done = 0; done + sizeof filled < length; done += sizeof filled) __builtin_memcpy(to + done, &filled, sizeof filled);
  __builtin_memcpy(to + length - sizeof filled, &filled, sizeof filled);
  return start;
}

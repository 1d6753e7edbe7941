// Included ahead of QuickJS's sources, to send a few of its internal calls to Rust. Each macro expands inside one of
// QuickJS's functions, and uses that function's variables. As in stack_frames.h, the first token of the first argument
// tells a declaration from a call.

#include <stdbool.h>
#include <time.h>

// src/native/zone.rs. QuickJS looks a local time up as if it were UTC, which is wrong for hours around each change of the
// clocks. So where it has done that, in `set_date_fields`, the instant is worked out again.
int quickjs_utc_offset(long long seconds);
double quickjs_instant_of(double local_milliseconds);

#define localtime_r(seconds, fields) ((fields)->tm_gmtoff = quickjs_utc_offset(*(seconds)))
#define time_clip(first) time_clip(CLIPPING_##first)
#define CLIPPING_double double
#define CLIPPING_epoch_ms epoch_ms
#define CLIPPING_v v
#define CLIPPING_val val
#define CLIPPING_tv (is_local ? quickjs_instant_of(day * 86400000 + time) : tv)

// src/native/last_match.rs. The prelude has no file names, and its own matches are not to be remembered.
int quickjs_match(const void *subject, bool remembers, unsigned char **capture, const unsigned char *pattern,
                  const unsigned char *text, int start, int length, int shift, void *context);

#define IS_PROGRAM_CALLING ({ \
  JSStackFrame *frame = ctx->rt->current_stack_frame; \
  while (frame && !JS_GetFunctionBytecode(frame->cur_func)) frame = frame->prev_frame; \
  frame && JS_GetFunctionBytecode(frame->cur_func)->filename != JS_ATOM_NULL; })
#define lre_exec(first, ...) MATCHING_##first, __VA_ARGS__)
#define MATCHING_uint8_t lre_match(uint8_t
#define MATCHING_capture quickjs_match(&str_val, IS_PROGRAM_CALLING, capture

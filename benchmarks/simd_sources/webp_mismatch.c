#include "driver.h"
#if SIMD
#include "src/dsp/lossless_enc_sse2.c"
#else
#include "src/dsp/lossless_enc.c"
#endif

// The copy differs from the input once in each line of the text.
uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static uint32_t pixels[MOST], copy[MOST];
  ONCE FOR (size_t i = 0; i < n; i++) pixels[i] = in[i], copy[i] = in[i] == '\n' ? 0 : in[i];
  uint64_t sum = 0;
  FOR (size_t at = 0; at < n; at++) {
    CALL at += PICK(VectorMismatch_SSE2, VectorMismatch_C)(pixels + at, copy + at, n - at);
    sum += at;
  }
  return sum;
}

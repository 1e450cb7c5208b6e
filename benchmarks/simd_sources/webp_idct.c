#include "driver.h"
#if SIMD
#include "src/dsp/dec_sse2.c"
#else
#include "src/dsp/dec.c"
#endif

// Each call adds two blocks of 4 by 4 to a prediction whose rows are BPS bytes apart.
uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static int16_t coefficients[MOST];
  ONCE FOR (size_t i = 0; i < n; i++) coefficients[i] = i % 16 ? 4 * (in[i] - in[i + 1]) : in[i] - 128;
  memcpy(out, in, n);
  FOR (size_t i = 0; i < n / 32; i++) {
    uint8_t *prediction = out + i / 4 * 4 * BPS + i % 4 * 8;
    CALL PICK(Transform_SSE2, TransformTwo_C)(coefficients + 32 * i, prediction, OPAQUE(1));
  }
  return 0;
}

#include "driver.h"
#if SIMD
#include "src/dsp/yuv_sse2.c"
#else
#include "src/dsp/yuv.c"
#endif

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  FOR (size_t at = 0; at < n; at += 256)
    CALL PICK(YuvToRgbaRow_SSE2, YuvToRgbaRow)(in + at, in + at / 2, in + n - at, out + 4 * at, OPAQUE(256));
  return 0;
}

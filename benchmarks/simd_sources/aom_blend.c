#include "aom_config.h"
// The vector routine leaves the narrowest blocks to the scalar one.
#include "aom_dsp/blend_a64_mask.c"
#if SIMD
#include "aom_dsp/x86/blend_a64_mask_sse4.c"
#endif

#define blend PICK(aom_blend_a64_mask_sse4_1, aom_blend_a64_mask_c)

// Blocks of 32 by 32, in a picture that is 256 wide.
uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static uint8_t mask[32 * 32];
  ONCE FOR (size_t i = 0; i < sizeof mask; i++) mask[i] = in[i] % 65;
  int stride = OPAQUE(256), side = OPAQUE(32), halved = OPAQUE(0);
  FOR (size_t i = 0; i < n / 1024; i++) {
    size_t at = i / 8 * 32 * 256 + i % 8 * 32;
    CALL blend(out + at, stride, in + at, stride, in + at + 777, stride, mask, side, side, side, halved, halved);
  }
  return 0;
}

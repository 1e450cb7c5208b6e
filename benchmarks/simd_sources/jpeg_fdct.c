#include "jpeg_config.h"
#if SIMD
#include "simd/arm/jfdctint-neon.c"
#else
#include "jfdctint.c"
#endif

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static DCTELEM blocks[MOST];
  ONCE FOR (size_t i = 0; i < n; i++) blocks[i] = in[i / 2048 * 2048 + i / 8 % 8 * 256 + i / 64 % 32 * 8 + i % 8] - 128;
  memcpy(out, blocks, 2 * n);
  FOR (size_t at = 0; at < n; at += 64) CALL PICK(jsimd_fdct_islow_neon, jpeg_fdct_islow)((DCTELEM *)out + at);
  return 0;
}

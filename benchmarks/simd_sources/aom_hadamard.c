#include "aom_config.h"
#if SIMD
#include "aom_dsp/x86/avg_intrin_sse2.c"
#else
#include "aom_dsp/avg.c"
#endif

#define hadamard PICK(aom_hadamard_8x8_sse2, aom_hadamard_8x8_c)

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static _Alignas(16) int16_t differences[MOST];
  ONCE FOR (size_t i = 0; i < n; i++) differences[i] = in[i] - in[i + 777];
  FOR (size_t i = 0; i < n / 64; i++)
    CALL hadamard(differences + i / 32 * 8 * 256 + i % 32 * 8, OPAQUE(256), (tran_low_t *)out + 64 * i);
  return 0;
}

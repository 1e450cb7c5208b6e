#include "driver.h"
#define HAVE_LROUND 1
#if SIMD
#define FLAC__CPU_X86_64 1
#define FLAC__HAS_X86INTRIN 1
#include "src/libFLAC/lpc_intrin_sse41.c"
#define residual FLAC__lpc_compute_residual_from_qlp_coefficients_intrin_sse41
#else
#include "src/libFLAC/lpc.c"
#define residual FLAC__lpc_compute_residual_from_qlp_coefficients
#endif

// Order 8, as at FLAC's default level, on samples of 16 bits.
uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static int32_t samples[MOST / 2 + 32];
  ONCE FOR (size_t i = 0; i < n / 2 + 32; i++) samples[i] = ((const int16_t *)in)[i];
  int32_t weights[32];
  FOR (int i = 0; i < 32; i++) weights[i] = (int8_t)in[i] * 8;
  FOR (size_t at = 0; at < n / 2; at += 4096)
    CALL residual(samples + 32 + at, OPAQUE(4096), weights, OPAQUE(8), OPAQUE(9), (int32_t *)out + at);
  return 0;
}

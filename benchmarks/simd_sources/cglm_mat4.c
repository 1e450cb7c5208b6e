#include "exact_floats.h"
#if !SIMD
#undef __SSE__
#undef __SSE2__
#endif
#include <cglm/mat4.h>

static void multiply(mat4 a, mat4 b, mat4 product) { glm_mat4_mul(a, b, product); }

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static mat4 matrices[MOST / 64 + 1];
  ONCE exact_floats(matrices, in, n / 4 + 16);
  FOR (size_t i = 0; i < n / 64; i++) CALL multiply(matrices[i], matrices[i + 1], ((mat4 *)out)[i]);
  return 0;
}

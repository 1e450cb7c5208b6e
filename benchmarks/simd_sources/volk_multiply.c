#include "exact_floats.h"
#if SIMD
#define LV_HAVE_SSE3 1
#else
#define LV_HAVE_GENERIC 1
#endif
#include <volk/volk_common.h>
#include "kernels/volk/volk_32fc_x2_multiply_32fc.h"

#define multiply PICK(volk_32fc_x2_multiply_32fc_u_sse3, volk_32fc_x2_multiply_32fc_generic)

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static lv_32fc_t numbers[MOST / 8];
  ONCE exact_floats(numbers, in, n / 4);
  CALL multiply((lv_32fc_t *)out, numbers, numbers + n / 16, n / 16);
  return 0;
}

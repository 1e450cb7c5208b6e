#include "driver.h"
#define DISABLE_X64 1
#if SIMD
#include <x86intrin.h>
#define IS_X64 1
#define USEAVX 1
#endif
#include "src/bitset_util.c"

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  size_t count;
#if SIMD
  CALL count = bitset_extract_setbits_avx2((uint64_t *)in, n / 64, out, n, OPAQUE(0));
#else
  CALL count = bitset_extract_setbits((uint64_t *)in, n / 64, out, OPAQUE(0));
#endif
  // The vector routine writes past its last result.
  memset(out + 4 * count, 0, 256);
  return count;
}

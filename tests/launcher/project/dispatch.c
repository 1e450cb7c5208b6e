#include "kernels.h"
#include <cpuid.h>

int features(void) {
  unsigned a, b, c, d, low, high;
  if (!__get_cpuid(1, &a, &b, &c, &d))
    return 0;
  int found = (c & bit_SSSE3 ? HAS_SSSE3 : 0) | (c & bit_AES ? HAS_AES : 0);
  if (!(c & bit_OSXSAVE))
    return found;
  __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  if ((low & 6) == 6 && __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX2 && b & bit_BMI2)
    found |= HAS_AVX2;
  return found;
}

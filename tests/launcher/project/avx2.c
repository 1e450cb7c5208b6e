#include "kernels.h"
#include <immintrin.h>

unsigned even_matches(const uint8_t *bytes, int byte) {
  __m256i same = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)bytes), _mm256_set1_epi8(byte));
  unsigned mask = _mm256_movemask_epi8(same);
  _mm256_zeroupper();
  return _pext_u32(mask, 0x55555555);
}

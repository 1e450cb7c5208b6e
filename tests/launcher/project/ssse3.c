#include "kernels.h"
#include <tmmintrin.h>

void to_hex(const uint8_t *bytes, char *digits) {
  __m128i table = _mm_loadu_si128((const __m128i *)"0123456789abcdef"), nibble = _mm_set1_epi8(15);
  __m128i given = _mm_loadu_si128((const __m128i *)bytes);
  __m128i high = _mm_shuffle_epi8(table, _mm_srli_epi16(given, 4) & nibble);
  __m128i low = _mm_shuffle_epi8(table, given & nibble);
  _mm_storeu_si128((__m128i *)digits, _mm_unpacklo_epi8(high, low));
  _mm_storeu_si128((__m128i *)digits + 1, _mm_unpackhi_epi8(high, low));
}

#include "kernels.h"
#include <wmmintrin.h>

static __m128i next_key(__m128i key, int round_constant) {
  __m128i last = _mm_shuffle_epi32(_mm_aeskeygenassist_si128(key, 0), 255) ^ _mm_set1_epi32(round_constant);
  key ^= _mm_slli_si128(key, 4);
  return key ^ _mm_slli_si128(key, 8) ^ last;
}

void encrypt_block(const uint8_t *key, const uint8_t *plain, uint8_t *secret) {
  __m128i round_key = _mm_loadu_si128((const __m128i *)key);
  __m128i state = _mm_loadu_si128((const __m128i *)plain) ^ round_key;
#pragma nounroll
  for (int constant = 1; constant != 0x36; constant = constant == 0x80 ? 0x1b : 2 * constant)
    state = _mm_aesenc_si128(state, round_key = next_key(round_key, constant));
  _mm_storeu_si128((__m128i *)secret, _mm_aesenclast_si128(state, next_key(round_key, 0x36)));
}

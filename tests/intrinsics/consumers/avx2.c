/* Prints a checksum of what each of several AVX2 intrinsics gives on pseudo-random vectors. */
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>

static uint64_t state = 1, sums[16];
static int table[256];

static long long next(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (long long)(state ^ state >> 29);
}

static __m256i random_vector(void) {
  long long words[4];
  for (int i = 0; i < 4; i++) words[i] = next();
  return _mm256_loadu_si256((const __m256i *)words);
}

__attribute__((noinline)) static void note(int which, __m256i value) {
  uint64_t words[4];
  _mm256_storeu_si256((__m256i *)words, value);
  for (int i = 0; i < 4; i++) sums[which] = (sums[which] ^ sums[which] >> 31 ^ words[i]) * 1099511628211u;
}

int main(void) {
  for (int i = 0; i < 256; i++) table[i] = (int)next();
  for (int round = 0; round < 500; round++) {
    __m256i a = random_vector(), b = random_vector();
    __m256i small = _mm256_and_si256(b, _mm256_set1_epi32(63));
    __m256 x = _mm256_cvtepi32_ps(a), y = _mm256_cvtepi32_ps(b);
    note(0, _mm256_shuffle_epi8(a, b));
    note(1, _mm256_madd_epi16(a, b));
    note(2, _mm256_maddubs_epi16(a, b));
    note(3, _mm256_packus_epi16(a, b));
    note(4, _mm256_sad_epu8(a, b));
    note(5, _mm256_permutevar8x32_epi32(a, b));
    note(6, _mm256_sllv_epi32(a, small));
    note(7, _mm256_hadd_epi16(a, b));
    note(8, _mm256_mulhrs_epi16(a, b));
    note(9, _mm256_blendv_epi8(a, small, b));
    note(10, _mm256_mask_i32gather_epi32(a, table, small, b, 4));
    note(11, _mm256_maskload_epi32(table + round % 200, a));
    note(12, _mm256_cvtps_epi32(_mm256_add_ps(x, y)));
    note(13, _mm256_castps_si256(_mm256_max_ps(_mm256_castsi256_ps(a), y)));
    note(14, _mm256_set1_epi32(_mm256_movemask_epi8(a) + _mm256_testz_si256(small, a)));
    _mm256_maskstore_epi32(table + round % 100, b, a);
    note(15, _mm256_avg_epu8(a, _mm256_loadu_si256((const __m256i *)table)));
  }
  for (int i = 0; i < 16; i++) printf("%016llx\n", (unsigned long long)sums[i]);
  return 0;
}

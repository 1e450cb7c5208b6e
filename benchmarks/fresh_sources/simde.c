// Kernels in SIMDe's x86 and NEON spellings, and a main that prints what they compute.
#include <stdint.h>
#include <stdio.h>

#include <simde/arm/neon.h>
#include <simde/x86/avx2.h>
#include <simde/x86/fma.h>

#define KERNEL __attribute__((noinline))
#define LOAD(p) simde_mm256_loadu_si256((const simde__m256i *)(p))
enum { COUNT = 256 };

KERNEL simde__m256i count_bits(simde__m256i v) {
  const simde__m256i table = simde_mm256_broadcastsi128_si256(
      simde_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const simde__m256i low = simde_mm256_set1_epi8(15);
  return simde_mm256_add_epi8(
      simde_mm256_shuffle_epi8(table, simde_mm256_and_si256(v, low)),
      simde_mm256_shuffle_epi8(table, simde_mm256_and_si256(simde_mm256_srli_epi16(v, 4), low)));
}

KERNEL int64_t population(const uint8_t *x) {
  simde__m256i sum = simde_mm256_setzero_si256();
  for (int i = 0; i < COUNT; i += 32)
    sum = simde_mm256_add_epi64(sum, simde_mm256_sad_epu8(count_bits(LOAD(x + i)), simde_mm256_setzero_si256()));
  simde__m128i half = simde_mm_add_epi64(simde_mm256_castsi256_si128(sum), simde_mm256_extracti128_si256(sum, 1));
  return simde_mm_cvtsi128_si64(half) + simde_mm_extract_epi64(half, 1);
}

KERNEL int32_t dot(const uint8_t *x, const int16_t *y) {
  simde__m256i sum = simde_mm256_setzero_si256();
  for (int i = 0; i < COUNT; i += 32) {
    simde__m256i pairs = simde_mm256_maddubs_epi16(LOAD(x + i), LOAD(y + i));
    sum = simde_mm256_add_epi32(sum, simde_mm256_madd_epi16(pairs, simde_mm256_set1_epi16(3)));
  }
  sum = simde_mm256_hadd_epi32(sum, simde_mm256_permute2x128_si256(sum, sum, 1));
  return simde_mm256_extract_epi32(sum, 0) ^ simde_mm256_extract_epi32(sum, 3);
}

KERNEL uint32_t signs(const float *x, int16_t *y) {
  uint32_t seen = 0;
  for (int i = 0; i < COUNT; i += 8) {
    simde__m256 v = simde_mm256_loadu_ps(x + i), limit = simde_mm256_set1_ps(1.5f);
    simde__m256 above = simde_mm256_cmp_ps(v, limit, SIMDE_CMP_GT_OQ);
    seen = seen * 31 + simde_mm256_movemask_ps(above);
    v = simde_mm256_blendv_ps(simde_mm256_floor_ps(v), simde_mm256_max_ps(v, limit), above);
    simde__m256i whole = simde_mm256_cvtps_epi32(simde_mm256_mul_ps(v, simde_mm256_set1_ps(9000)));
    simde_mm_storeu_si128((simde__m128i *)(y + i), simde_mm_packs_epi32(simde_mm256_castsi256_si128(whole),
                                                                         simde_mm256_extracti128_si256(whole, 1)));
  }
  return seen;
}

KERNEL simde_uint8x16x2_t split_even_odd(simde_uint8x16_t a, simde_uint8x16_t b) { return simde_vuzpq_u8(a, b); }

KERNEL void luma(const uint8_t *rgb, uint8_t *y) {
  for (int i = 0; i + 24 <= COUNT; i += 24) {
    simde_uint8x8x3_t pixels = simde_vld3_u8(rgb + i);
    simde_uint16x8_t sum = simde_vmull_u8(pixels.val[0], simde_vdup_n_u8(77));
    sum = simde_vmlal_u8(sum, pixels.val[1], simde_vdup_n_u8(151));
    sum = simde_vmlal_u8(sum, pixels.val[2], simde_vdup_n_u8(28));
    simde_vst1_u8(y + i / 3, simde_vqmovn_u16(simde_vrshrq_n_u16(sum, 7)));
  }
}

KERNEL uint32_t scramble(const uint8_t *x, uint8_t *y) {
  uint32_t total = 0;
  for (int i = 0; i < COUNT; i += 32) {
    simde_uint8x16x2_t halves = split_even_odd(simde_vld1q_u8(x + i), simde_vld1q_u8(x + i + 16));
    simde_uint8x16_t picked = simde_vqtbl1q_u8(halves.val[0], simde_vshrq_n_u8(halves.val[1], 3));
    simde_vst1q_u8(y + i / 2, simde_vqaddq_u8(picked, simde_vabdq_u8(halves.val[0], halves.val[1])));
    total += simde_vaddvq_u16(simde_vpaddlq_u8(picked)) + simde_vmaxvq_u8(picked);
  }
  return total;
}

KERNEL void filter(const int16_t *x, int16_t *y) {
  for (int i = 0; i + 16 <= COUNT; i += 8) {
    simde_int16x8_t now = simde_vld1q_s16(x + i), next = simde_vextq_s16(now, simde_vld1q_s16(x + i + 8), 1);
    simde_vst1q_s16(y + i, simde_vqsubq_s16(simde_vqrdmulhq_s16(now, simde_vdupq_n_s16(23170)), next));
  }
}

static void print(const char *name, const void *data, size_t size) {
  uint64_t hash = 0;
  for (size_t i = 0; i < size; i++) hash = hash * 1000003 + ((const uint8_t *)data)[i];
  printf("%s %016llx\n", name, (unsigned long long)hash);
}

int main(void) {
  static uint8_t bytes[COUNT], small[COUNT];
  static int16_t shorts[COUNT], out[COUNT];
  static float floats[COUNT];
  uint32_t state = 7;
  for (int i = 0; i < COUNT; i++) {
    state = state * 1664525 + 1013904223;
    bytes[i] = state >> 24;
    shorts[i] = (int16_t)(state >> 12);
    floats[i] = shorts[i] / 8192.0f;
  }
  printf("%lld %d %u\n", (long long)population(bytes), dot(bytes, shorts), signs(floats, out));
  print("packed", out, sizeof out);
  luma(bytes, small);
  print("luma", small, sizeof small);
  printf("%u\n", scramble(bytes, small));
  print("scrambled", small, sizeof small);
  filter(shorts, out);
  print("filtered", out, sizeof out);
}

#include "driver.h"
#include <stdlib.h>
#define DISABLE_X64 1
#if SIMD
#include <x86intrin.h>
#define USESSE4 1
#ifdef SIMDE_VERSION
// SIMDe lacks these, which only other routines of the file use.
#define _mm_cmpestrm(...) _mm_setzero_si128()
#define _mm_cmpistrm(...) _mm_setzero_si128()
#endif
#endif

// The vector routine sorts up to 16 values that are left over, and a module must not need a C library.
static void insertion_sort(uint16_t *values, size_t count, size_t size, int order(const void *, const void *)) {
  FOR (size_t i = 1; i < count; i++)
    FOR (uint16_t *at = values + i; at > values && order(at - 1, at) > 0; at--) {
      uint16_t moved = at[0];
      at[0] = at[-1], at[-1] = moved;
    }
}
#define qsort insertion_sort
#include "src/array_util.c"

// Pairs of sorted sets of 2,048 values.
uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  static uint16_t sets[MOST / 2];
  ONCE FOR (size_t i = 0; i < n / 2; i++) sets[i] = (i % 2048 ? sets[i - 1] : 0) + 1 + in[i] % 16;
  uint16_t *end = (uint16_t *)out;
  FOR (size_t at = 0; at < n / 2; at += 4096)
    CALL end += PICK(union_vector16, union_uint16)(sets + at, OPAQUE(2048), sets + at + 2048, OPAQUE(2048), end);
  // The vector routine writes past its last result.
  memset(end, 0, 32);
  return end - (uint16_t *)out;
}

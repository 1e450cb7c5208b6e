// Floats for routines whose variants add in different orders and must still agree.
#include "driver.h"

// Four significant bits each, so that sums of a few products are exact.
static void exact_floats(void *floats, const uint8_t *in, size_t count) {
  FOR (size_t i = 0; i < count; i++) {
    uint32_t bits = 0x3f800000 | (uint32_t)(in[i] & 0x80) << 24 | (in[i] & 7) << 20;
    memcpy((char *)floats + 4 * i, &bits, 4);
  }
}

// What `llc -mattr=+soft-float` calls, and x86-64's runtime libraries lack. These are right for zeros and
// normal numbers whose result is exact. benchmarks/simd.py deletes them, and uses the processor's floats.
static uint64_t significand_of(uint32_t x) { return x << 1 ? (x & 0x7fffff) | 0x800000 : 0; }
static int exponent_of(uint32_t x) { return x >> 23 & 255; }

static uint32_t float_of(uint32_t sign, int exponent, uint64_t significand) {
  int zeros = __builtin_clzll(significand);
  return (sign & 0x80000000) | (exponent + 40 - zeros) << 23 | (significand << zeros >> 40 & 0x7fffff);
}

uint32_t __mulsf3(uint32_t a, uint32_t b) {
  uint64_t product = significand_of(a) * significand_of(b);
  return product ? float_of(a ^ b, exponent_of(a) + exponent_of(b) - 150, product) : (a ^ b) & 0x80000000;
}

uint32_t __addsf3(uint32_t a, uint32_t b) {
  uint32_t large = a << 1 < b << 1 ? b : a, small = large ^ a ^ b;
  int gap = exponent_of(large) - exponent_of(small);
  uint64_t addend = gap < 32 ? significand_of(small) << (32 - gap) : 0;
  uint64_t sum = (significand_of(large) << 32) + ((a ^ b) >> 31 ? -addend : addend);
  return sum ? float_of(large, exponent_of(large) - 32, sum) : a & b & 0x80000000;
}

uint32_t __subsf3(uint32_t a, uint32_t b) { return __addsf3(a, b ^ 0x80000000); }

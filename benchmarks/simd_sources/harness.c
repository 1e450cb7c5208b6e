// Calls a routine on buffers of its own. It is linked to each variant, on each machine of simd_machines.py.
#include <stddef.h>
#include <stdint.h>

uint64_t run(uint8_t *out, const uint8_t *in, size_t n);

_Alignas(64) uint8_t input[SIZE + SLACK], output[8 * SIZE + SLACK];

uint64_t repeat(int count) {
  uint64_t value = 0;
  while (count--) value = run(output, input, SIZE);
  return value;
}

#ifdef __riscv
#include <stdio.h>

// The one argument is a digit: how many calls to make.
int main(int count, char **arguments) {
  if (count != 2 || fread(input, sizeof input, 1, stdin) != 1) return 1;
  uint64_t value = repeat(arguments[1][0] - '0');
  return fwrite(&value, sizeof value, 1, stdout) + fwrite(output, sizeof output, 1, stdout) != 2;
}
#endif

#ifdef __wasm__
// There is no runtime library, and `llc` calls this for the high half of a product.
__uint128_t __multi3(__uint128_t a, __uint128_t b) {
  uint64_t a0 = (uint32_t)a, a1 = (uint64_t)a >> 32, b0 = (uint32_t)b, b1 = (uint64_t)b >> 32;
  uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
  // Or LLVM recognises the product, and this calls itself.
  __asm__("" : "+r"(middle));
  uint64_t other = a0 * b1 + (uint32_t)middle;
  uint64_t high = a1 * b1 + (middle >> 32) + (other >> 32);
  high += (uint64_t)(a >> 64) * (uint64_t)b + (uint64_t)a * (uint64_t)(b >> 64);
  return (__uint128_t)high << 64 | (uint64_t)a * (uint64_t)b;
}
#endif

#include "driver.h"
#if SIMD
#include "src/opt.c"
#else
#include "src/ref.c"

// These two are in core.c, beside much that needs an operating system.
void copy_block(block *to, const block *from) { memcpy(to, from, sizeof *to); }
void xor_block(block *to, const block *from) {
  for (int i = 0; i < ARGON2_QWORDS_IN_BLOCK; i++) to->v[i] ^= from->v[i];
}
#endif

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  block *made = (block *)out;
  const block *given = (const block *)in;
  made[0] = given[0];
#if SIMD
  __m128i state[ARGON2_OWORDS_IN_BLOCK];
  memcpy(state, made, sizeof state);
#endif
  FOR (size_t i = 1; i < n / sizeof(block); i++)
    CALL fill_block(PICK(state, made + i - 1), given + i, made + i, OPAQUE(0));
  return 0;
}

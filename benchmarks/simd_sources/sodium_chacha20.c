#include "driver.h"
#define CONFIGURED 1
#define NATIVE_LITTLE_ENDIAN 1
#if SIMD
#define HAVE_EMMINTRIN_H 1
#define HAVE_TMMINTRIN_H 1
#include "crypto_stream/chacha20/dolbeau/chacha20_dolbeau-ssse3.c"
#else
#include "crypto_stream/chacha20/ref/chacha20_ref.c"
#endif

void sodium_misuse(void) { __builtin_trap(); }
void sodium_memzero(void *const bytes, const size_t size) { memset(bytes, 0, size); }

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  struct chacha_ctx context;
  chacha_keysetup(&context, in + n);
  chacha_ivsetup(&context, in + n + 32, NULL);
  CALL chacha20_encrypt_bytes(&context, in, out, n);
  return context.input[12];
}

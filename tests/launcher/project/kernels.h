#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HAS_SSSE3 = 1, HAS_AVX2 = 2, HAS_AES = 4 };
int features(void);

/* 16 bytes as 32 digits. */
void to_hex(const uint8_t *bytes, char *digits);
/* One bit for each even place among 32 bytes, set if it holds the byte. */
unsigned even_matches(const uint8_t *bytes, int byte);
/* One block of AES-128. */
void encrypt_block(const uint8_t *key, const uint8_t *plain, uint8_t *secret);

#ifdef __cplusplus
}
#endif

#include "kernels.h"
#include <cstdio>
#include <stdexcept>
#include <string>

static void expect(bool holds, const char *what) {
  if (!holds)
    throw std::runtime_error(what);
}

int main() try {
  uint8_t key[16], plain[16], secret[16];
  for (int at = 0; at < 16; at++)
    key[at] = at, plain[at] = 0x11 * at;
  expect(features() == (HAS_SSSE3 | HAS_AVX2 | HAS_AES), "features");
  std::string digits(32, ' ');
  encrypt_block(key, plain, secret);
  to_hex(secret, &digits[0]);
  // The example of FIPS 197, appendix C.1.
  expect(digits == "69c4e0d86a7b0430d8cdb78070b4c55a", "cipher");
  expect(even_matches((const uint8_t *)digits.data(), 'a') == 0, "odd places");
  expect(even_matches((const uint8_t *)digits.data(), '7') == (1 << 5 | 1 << 12), "even places");
  try {
    expect(false, "thrown");
  } catch (const std::exception &error) {
    return std::string(error.what()) != "thrown";
  }
  return 1;
} catch (const std::exception &error) {
  std::printf("wrong: %s\n", error.what());
  return 1;
}

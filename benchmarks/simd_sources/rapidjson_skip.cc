#include "driver.h"
#if SIMD
#define RAPIDJSON_SSE2
#endif
#include <rapidjson/reader.h>

// Each line of the text becomes indentation, with one character at its end.
uint64_t run(uint8_t *, const uint8_t *in, size_t n) {
  static char text[MOST];
  ONCE FOR (size_t i = 0; i < n; i++) text[i] = in[i + 1] == '\n' ? '}' : in[i] == '\n' ? '\n' : ' ';
  uint64_t sum = 0;
  FOR (size_t at = 0; at < n; at++) {
    CALL at = rapidjson::PICK(SkipWhitespace_SIMD, SkipWhitespace)(text + at, text + n) - text;
    sum += at;
  }
  return sum;
}

#include "driver.h"
// Keep out <iostream>, whose static constructor needs the C++ library.
#include <ostream>
#define _GLIBCXX_IOSTREAM 1
#define SIMDJSON_EXCEPTIONS 0
#define SIMDJSON_IMPLEMENTATION_ICELAKE 0
#define SIMDJSON_IMPLEMENTATION_HASWELL 0
#define SIMDJSON_IMPLEMENTATION_WESTMERE SIMD
#define SIMDJSON_IMPLEMENTATION_FALLBACK 1
#include "singleheader/simdjson.cpp"

uint64_t run(uint8_t *, const uint8_t *in, size_t n) {
  using Kernel = simdjson::PICK(westmere, fallback)::implementation;
  // The method reads nothing of its object, whose constructor would bring in the whole parser.
  alignas(Kernel) static char object[sizeof(Kernel)];
  auto *kernel = reinterpret_cast<Kernel *>(object);
  while ((in[n] & 0xc0) == 0x80) n--;
  bool whole, damaged;
  CALL whole = kernel->Kernel::validate_utf8((const char *)in, n);
  size_t cut = 0;
  while (in[cut] < 0xc0) cut++;
  CALL damaged = kernel->Kernel::validate_utf8((const char *)in, cut + 1);
  return 2 * whole + damaged;
}

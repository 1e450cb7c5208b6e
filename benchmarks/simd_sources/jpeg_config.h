// What libjpeg-turbo's build would generate, as far as the two routines need it.
#include "driver.h"
#define JPEG_LIB_VERSION 62
#define BITS_IN_JSAMPLE 8
#define WITH_SIMD 1
#define SIZEOF_SIZE_T 8
#define INLINE inline __attribute__((always_inline))
#define FALLTHROUGH

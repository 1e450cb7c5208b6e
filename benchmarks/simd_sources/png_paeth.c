#include "driver.h"
#include "scripts/pnglibconf.h.prebuilt"
#undef PNGLCONF_H
#if SIMD
#define PNG_ARM_NEON_OPT 2
#define PNG_ARM_NEON_IMPLEMENTATION 1
#include "arm/filter_neon_intrinsics.c"
#else
#include "pngrutil.c"
#endif

#define unfilter PICK(png_read_filter_row_paeth4_neon, png_read_filter_row_paeth_multibyte_pixel)

uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
  png_row_info row = {.rowbytes = OPAQUE(1024), .pixel_depth = OPAQUE(32)};
  memcpy(out, in, n);
  FOR (size_t at = 1024; at < n; at += 1024) CALL unfilter(&row, out + at, out + at - 1024);
  return 0;
}

#include "jpeg_config.h"
#if SIMD
#include "simd/arm/jdsample-neon.c"
#else
#include "jdsample.c"
#endif

// Each row of 256 samples becomes two of 512, with the help of the rows above and below.
uint64_t run(uint8_t *out, const uint8_t *in, size_t n) {
#if !SIMD
  static struct jpeg_decompress_struct decoder;
  static jpeg_component_info component;
  decoder.max_v_samp_factor = OPAQUE(2), component.downsampled_width = OPAQUE(256);
#endif
  FOR (size_t at = 0; at < n; at += 256) {
    JSAMPROW from[] = {(JSAMPROW)in + at, (JSAMPROW)in + at + 256, (JSAMPROW)in + at + 512};
    JSAMPROW rows[] = {out + 5 * at, out + 5 * at + 640}, *to = rows;
#if SIMD
    CALL jsimd_h2v2_fancy_upsample_neon(OPAQUE(2), OPAQUE(256), from + 1, &to);
#else
    CALL h2v2_fancy_upsample(&decoder, &component, from + 1, &to);
#endif
    // The vector routine may write past the end of a row.
    rows[0][512] = rows[1][512] = 0;
  }
  return 0;
}

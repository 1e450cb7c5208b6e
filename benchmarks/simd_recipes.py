"""The routines that simd_corpus.py builds, and the public projects that they come from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Project:
    title: str
    package: str
    """Its source package in Debian 13."""
    version: str
    """Of that package."""
    licence: str
    includes: str = ""
    """Folders of headers, beside the project's root."""
    generated: str = ""
    """Headers that the project's own build would write. They are left empty, and the driver stands in."""
    flags: str = ""

    @property
    def release(self):
        return self.version.split(":")[-1].rpartition("-")[0]

    @property
    def folder(self):
        """As `apt-get source` names it."""
        return f"{self.package}-{self.release}"


@dataclass(frozen=True)
class Recipe:
    driver: str
    """A file in simd_sources/."""
    kind: str
    input: str
    extension: str
    """The instruction set that the routine is written for."""
    project: Project
    routine: str

    @property
    def name(self):
        return self.driver.partition(".")[0]

    @property
    def isa(self):
        return "neon" if self.extension == "neon" else "x86"


_AOM_GENERATED = "config/aom_config.h config/aom_dsp_rtcd.h"
_JPEG_GENERATED = "jconfig.h jconfigint.h neon-compat.h"
_SODIUM_INCLUDES = "src/libsodium src/libsodium/include/sodium"

SIMDE = Project("SIMDe", "simde", "0.8.2-3", "MIT")
ADLER = Project("simd-adler32", "rust-simd-adler32", "0.3.7-1", "MIT")
AOM = Project("libaom", "aom", "3.12.1-1+deb13u1", "BSD-2-Clause", generated=_AOM_GENERATED)
ARGON2 = Project("Argon2", "argon2", "0~20190702+dfsg-4", "CC0-1.0 OR Apache-2.0", "include")
BYTECOUNT = Project("bytecount", "rust-bytecount", "0.6.7-1", "Apache-2.0 OR MIT")
CGLM = Project("cglm", "cglm", "0.9.6-1", "MIT", "include")
FLAC = Project("libFLAC", "flac", "1.5.0+ds-2", "BSD-3-Clause", "include src/libFLAC/include")
HEX = Project("faster-hex", "rust-faster-hex", "0.9.0-1", "MIT")
HIGHWAY = Project("HighwayHash", "highwayhash", "0~git20200803.9490b14-4.1", "Apache-2.0")
JPEG = Project("libjpeg-turbo", "libjpeg-turbo", "1:2.1.5-4", "IJG AND Zlib", generated=_JPEG_GENERATED)
MEMCHR = Project("memchr", "rust-memchr", "2.7.4-1", "Unlicense OR MIT")
PNG = Project("libpng", "libpng1.6", "1.6.48-1+deb13u6", "libpng-2.0", generated="pnglibconf.h")
RAPIDJSON = Project("RapidJSON", "rapidjson", "1.1.0+dfsg2-7.4", "MIT", "include")
ROARING = Project("CRoaring", "croaring", "0.2.66+ds-2.1", "Apache-2.0", "include")
SIMDJSON = Project("simdjson", "simdjson", "3.12.3-1", "Apache-2.0 OR MIT")
SODIUM = Project("libsodium", "libsodium", "1.0.18-1+deb13u1", "ISC", _SODIUM_INCLUDES)
# As VOLK's own build does: otherwise each complex product tests for NaN, which the vector code does not.
VOLK = Project("VOLK", "volk", "3.2.0-2", "LGPL-3.0-or-later", "include", flags="-fcx-limited-range")
WEBP = Project("libwebp", "libwebp", "1.5.0-0.1", "BSD-3-Clause")

SETS = {
    "tuning": (
        Recipe("sodium_chacha20.c", "arx", "random", "ssse3", SODIUM, "chacha20_encrypt_bytes"),
        Recipe("memchr_two.rs", "search", "text", "sse2", MEMCHR, "Two::find"),
        Recipe("webp_mismatch.c", "search", "text", "sse2", WEBP, "VectorMismatch_SSE2"),
        Recipe("simdjson_utf8.cc", "lookup", "utf8", "sse4.2", SIMDJSON, "westmere validate_utf8"),
        Recipe("roaring_setbits.c", "lookup", "random", "avx2", ROARING, "bitset_extract_setbits_avx2"),
        Recipe("adler32_ssse3.rs", "checksum", "random", "ssse3", ADLER, "imp::ssse3::update"),
        Recipe("webp_yuv.c", "pixel", "image", "sse2", WEBP, "YuvToRgbaRow_SSE2"),
        Recipe("png_paeth.c", "pixel", "image", "neon", PNG, "png_read_filter_row_paeth4_neon"),
        Recipe("webp_idct.c", "transform", "image", "sse2", WEBP, "Transform_SSE2"),
        Recipe("flac_residual.c", "transform", "random", "sse4.1", FLAC, "lpc_compute_residual"),
        Recipe("cglm_mat4.c", "float", "random", "sse2", CGLM, "glm_mat4_mul_sse2"),
    ),
    "held_out": (
        Recipe("argon2_block.c", "arx", "random", "ssse3", ARGON2, "fill_block"),
        Recipe("bytecount_chars.rs", "search", "utf8", "sse2", BYTECOUNT, "chunk_num_chars"),
        Recipe("rapidjson_skip.cc", "search", "text", "sse2", RAPIDJSON, "SkipWhitespace_SIMD"),
        Recipe("hex_encode.rs", "lookup", "random", "sse4.1", HEX, "hex_encode_sse41"),
        Recipe("roaring_union.c", "lookup", "random", "sse4.2", ROARING, "union_vector16"),
        Recipe("highwayhash.cc", "checksum", "random", "sse4.1", HIGHWAY, "HighwayHashT"),
        Recipe("aom_blend.c", "pixel", "image", "sse4.1", AOM, "aom_blend_a64_mask_sse4_1"),
        Recipe("jpeg_upsample.c", "pixel", "image", "neon", JPEG, "jsimd_h2v2_fancy_upsample_neon"),
        Recipe("jpeg_fdct.c", "transform", "image", "neon", JPEG, "jsimd_fdct_islow_neon"),
        Recipe("aom_hadamard.c", "transform", "image", "sse2", AOM, "aom_hadamard_8x8_sse2"),
        Recipe("volk_multiply.c", "float", "random", "sse3", VOLK, "volk_32fc_x2_multiply_32fc_u_sse3"),
    ),
}

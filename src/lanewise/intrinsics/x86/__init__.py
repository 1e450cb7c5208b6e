"""The x86 intrinsics. Each module has the catalog of one job, and is imported when a name may be in it."""

from __future__ import annotations

from ..formulas.catalog import APPROXIMATION, find_in_catalogs
from ..rows import Row

PREFIX = "llvm.x86."
# A module is searched for a name that holds one of its words.
MODULES = {
    "memory": "maskload maskstore maskmov gather scatter ldu.dq .mem.",
    "permutes": "pshuf.b perm blendv insertps compress expand",
    "shifts": "psll psrl psra prol pror vpshld vpshrd multishift extrq insertq",
    "integers": "pack .padd .psub phadd phsub pmadd pmul pavg sad psign pabs pmax pmin phmin vpdp mask.pmov",
    "bits": "movmsk test ternlog conflict kadd shufbit intersect",
    "conversions": "cvt itofp",
    "floats": "add sub mul. div. sqrt min. max. cmp. comi round. .dp",
    "float_fields": "rndscale reduce getexp getmant scalef range fixupimm fpclass",
    "polynomials": "pclmul gf2p8",
    "strings": "pcmpestr pcmpistr",
    "approximations": "rcp rsqrt",
    "xop": "vfrcz",
    "mmx": "mmx.pmovmskb",
    "cryptography": "aesni. sha1 sha256",
    "scalars": "crc32 bmi. addcarry. subborrow.",
    "effects": "fence pause vzero addcarry subborrow",
}
MMX = "MMX is not expanded"
XOP = "XOP is not expanded"
# Why the intrinsics that no catalog has stay, by the start of their names.
_REASONS = (
    (
        ("aes", "encodekey", "loadiwkey", "sha", "vsha", "vsm"),
        "this cryptographic instruction is not expanded",
    ),
    (("avx512.rcp28", "avx512.rsqrt28", "avx512.exp2"), APPROXIMATION),
    (("mmx.", "3dnow", "sse.pshuf.w", "sse.cvtp", "sse.cvttp"), MMX),
    (("xop.",), XOP),
    (("avx512fp16.", "avx10"), "AVX-512 FP16 and AVX10 are not expanded"),
)


def find_row(name: str) -> Row | None:
    name = name.removeprefix(PREFIX)
    reasons = (Row(stays=why, pure=False) for starts, why in _REASONS if name.startswith(starts))
    return find_in_catalogs(__name__, MODULES, name) or next(reasons, None)

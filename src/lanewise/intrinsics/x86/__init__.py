"""The x86 intrinsics. Each module has the table of one job, and is imported when a name may be in it."""

from __future__ import annotations

from ..rows import Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .table import Table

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
}
APPROXIMATION = "a hardware approximation has no exact scalar form"
XOP = "XOP is not expanded"
# Why the intrinsics that no table has stay, by the start of their names.
_REASONS = (
    (
        ("aes", "encodekey", "loadiwkey", "sha", "vsha", "vsm"),
        "an x86 cryptographic instruction is not expanded",
    ),
    (("avx512.rcp28", "avx512.rsqrt28", "avx512.exp2"), APPROXIMATION),
    (("mmx.", "3dnow", "sse.pshuf.w", "sse.cvtp", "sse.cvttp"), "MMX is not expanded"),
    (("xop.",), XOP),
    (("avx512fp16.", "avx10"), "AVX-512 FP16 and AVX10 are not expanded"),
)


def load_table(module: str) -> Table:
    table: Table = __import__(f"{__name__}.{module}", fromlist=["TABLE"]).TABLE
    return table


def find_row(name: str) -> Row | None:
    name = name.removeprefix(PREFIX)
    for module, words in MODULES.items():
        if any(word in name for word in words.split()) and (row := load_table(module).row(name)):
            return row
    return next((Row(stays=why, pure=False) for starts, why in _REASONS if name.startswith(starts)), None)

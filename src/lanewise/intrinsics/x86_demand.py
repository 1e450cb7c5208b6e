"""What demand needs to know of x86 intrinsics, besides the lanes that their rows say they read."""

from __future__ import annotations

from ..ir import I32, I64, FloatType
from ..patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Instruction

_PREFIX: Final = "llvm.x86."
_SIGN_MASKS: Final = {
    "mmx.pmovmskb": (8, 8),
    "sse.movmsk.ps": (4, 32),
    "sse2.movmsk.pd": (2, 64),
    "sse2.pmovmskb.128": (16, 8),
    "avx.movmsk.ps.256": (8, 32),
    "avx.movmsk.pd.256": (4, 64),
    "avx2.pmovmskb": (32, 8),
}
_ADD_SUBTRACT: Final = ("sse3.addsub.ps", "sse3.addsub.pd", "avx.addsub.ps.256", "avx.addsub.pd.256")
_FIRST_COPIED: Final = (
    r"sse2?\.(?:rcp|rsqrt|sqrt|min|max|cmp|add|sub|mul|div)\.s[sd]|sse2\.cvt(?:sd2ss|ss2sd)"
    r"|sse41\.round\.s[sd]|fma\.vfn?m(?:add|sub)\.s[sd]"
    r"|avx512\.mask\.(?:add|sub|mul|div|min|max)\.s[sd]\.round|avx512\.maskz?\.vfmadd\.s[sd]"
)
_THIRD_COPIED: Final = r"avx512\.mask3\.vf(?:madd|msub|nmsub)\.s[sd]"
ZEROED: Final = -1
UNKNOWN: Final = -2


def _name(call: Instruction) -> str:
    return call.callee.removeprefix(_PREFIX)


def sign_mask_lanes(call: Instruction) -> tuple[int, int]:
    """For a movmsk, the count and the width of the lanes whose signs it gathers; else zeros."""
    lanes, width = _SIGN_MASKS.get(_name(call), (0, 0))
    if not lanes or call.type is not I32 or len(call.arguments) != 1:
        return 0, 0
    source = call.arguments[0].type
    fits = (source.lanes, source.scalar.bits) == (lanes, width)
    return (
        (lanes, width)
        if fits or (lanes * width == 64 and source.text in ("x86_mmx", "<1 x i64>"))
        else (0, 0)
    )


def is_wide_crc(call: Instruction) -> bool:
    """Whether it is the CRC step that keeps its 32-bit state in an i64."""
    return (
        _name(call) == "sse42.crc32.64.64" and call.form.operand_types[1:] == (I64, I64) and call.type is I64
    )


def result_width(call: Instruction) -> int:
    """How many low bits of an integer result can be set; 0 if that is not known."""
    return 32 if is_wide_crc(call) else sign_mask_lanes(call)[0]


def upper_lanes(call: Instruction) -> int:
    """For an operation on lane 0 alone, the argument that its other lanes are copied from, or ZEROED."""
    name, arguments = _name(call), call.arguments
    if name in ("xop.vfrcz.ss", "xop.vfrcz.sd"):
        return ZEROED if call.type.lanes else UNKNOWN
    source = 0 if pattern(_FIRST_COPIED).fullmatch(name) else UNKNOWN
    if pattern(_THIRD_COPIED).fullmatch(name):
        source = 2
    return source if 0 <= source < len(arguments) and arguments[source].type is call.type else UNKNOWN


def is_add_subtract(call: Instruction) -> bool:
    """Whether it subtracts in even lanes and adds in odd ones."""
    type = call.type
    fits = isinstance(type.scalar, FloatType) and call.form.operand_types[1:] == (type, type)
    return fits and _name(call) in _ADD_SUBTRACT


def selects_lanes(call: Instruction) -> bool:
    """Whether each result lane is zero or a copy of the lane that a control vector names."""
    return (
        pattern(r"\.(?:pshuf\.b|vpermilvar|permd|permps|permvar|vpermi2var|p?blendv)").search(_name(call))
        is not None
    )

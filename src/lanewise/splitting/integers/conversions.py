"""Conversions between floats and integers of several limbs, by conversions of single limbs.

Each rounds once, to the nearest, as the instruction does.
"""

from __future__ import annotations

from ...intrinsics.steadiness import steady
from ...ir import FLOAT, HALF, I32, float_of_bits, int_type, integer, zero
from ...ir.floats import FRACTION_BITS
from ...ir.types import FP128, X86_FP80
from .division import sign_of, with_sign

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Type, Value

# The bits below the exponent. Those of x86_fp80 include the digit before the point.
_STORED = {**FRACTION_BITS, X86_FP80: 64, FP128: 112}


def _precision(type: Type) -> int:
    return _STORED[type] + (type is not X86_FP80)


def _bias(type: Type) -> int:
    return (1 << type.bits - _STORED[type] - 2) - 1


def _power_of_two(type: Type, exponent: int) -> Value:
    whole = (1 << 63) * (type is X86_FP80)
    return float_of_bits(type, exponent + _bias(type) << _STORED[type] | whole)


def can_convert(opcode: str, whole: Type, number: Type, limb: Type) -> bool:
    """To a float, it takes a limb with two bits to spare for rounding, or two limbs that are both exact."""
    if number not in _STORED:
        return False
    precision = _precision(number)
    is_exact = precision >= limb.bits and whole.bits <= 2 * limb.bits
    return opcode.startswith("fp") or precision + 2 <= limb.bits or is_exact


def convert(builder: Builder, cast: Instruction, limb: Type) -> Value:
    value, type, name = steady(builder, cast.operands[0]), cast.type, cast.stem
    signed = "si" in cast.opcode
    if cast.opcode.startswith("fp"):
        value = builder.cast("fpext", value, FLOAT, name) if value.type.bits == 16 else value
        if not signed:
            return _to_unsigned(builder, value, type, limb, name)
        is_negative = builder.fcmp("olt", value, zero(value.type), "negative")
        magnitude = builder.select(is_negative, builder.fneg(value, "magnitude"), value, "magnitude")
        sign = builder.resize(is_negative, type, "sign", True)
        return with_sign(builder, _to_unsigned(builder, magnitude, type, limb, name), sign, name)
    if _precision(type) >= limb.bits:
        high = builder.resize(
            builder.binary("ashr" if signed else "lshr", value, limb.bits, name), limb, name
        )
        upper = builder.binary(
            "fmul", builder.cast(cast.opcode, high, type, name), _power_of_two(type, limb.bits)
        )
        return builder.binary("fadd", upper, builder.cast("uitofp", builder.resize(value, limb), type), name)
    # A float holds exactly each integer that does not overflow a half, so the first rounding does no harm.
    wide = FLOAT if type is HALF else type
    magnitude = with_sign(builder, value, sign_of(builder, value), "magnitude") if signed else value
    result = builder.cast("fptrunc", _from_unsigned(builder, magnitude, wide, limb, name), type, name)
    if not signed:
        return result
    return builder.select(builder.icmp("slt", value, 0, "negative"), builder.fneg(result, name), result, name)


def _to_unsigned(builder: Builder, value: Value, type: Type, limb: Type, name: str) -> Value:
    """From the top limb down. A limb is some of the float's own digits, so taking it away is exact."""
    result: Value = zero(type)
    highest = min(type.bits - 1, _bias(value.type))
    for shift in range(highest - highest % limb.bits, 0, -limb.bits):
        scaled = builder.binary("fmul", value, _power_of_two(value.type, -shift), name)
        digits = builder.cast("fptoui", scaled, limb, name)
        taken = builder.cast("uitofp", digits, value.type, name)
        taken = builder.binary("fmul", taken, _power_of_two(value.type, shift), name)
        value = builder.binary("fsub", value, taken, name)
        placed = builder.binary("shl", builder.resize(digits, type, name), shift, name)
        result = builder.binary("or", result, placed, name)
    return builder.binary("or", result, builder.resize(builder.cast("fptoui", value, limb, name), type), name)


def _from_unsigned(builder: Builder, value: Value, type: Type, limb: Type, name: str) -> Value:
    """Shift the first one to the top, convert the top limb, and scale that back, which is exact.

    The bits below that limb only break ties, so one bit stands for them all.
    """
    bits = value.type.bits
    exponent: Value = integer(I32, bits - limb.bits + _bias(type))
    for step in [1 << each for each in reversed(range((bits - 1).bit_length()))]:
        has_room = builder.icmp("eq", builder.binary("lshr", value, bits - step, "top"), 0, "room")
        value = builder.select(has_room, builder.binary("shl", value, step, name), value, name)
        exponent = builder.select(
            has_room, builder.binary("sub", exponent, step, "exponent"), exponent, "exponent"
        )
    top = builder.resize(builder.binary("lshr", value, bits - limb.bits, "top"), limb, "top")
    is_inexact = builder.icmp("ne", builder.binary("shl", value, limb.bits, "below"), 0, "inexact")
    top = builder.binary("or", top, builder.resize(is_inexact, limb, "inexact"), "top")
    # An exponent is out of range only for zero, or for a result that overflows with the greatest one too.
    greatest = integer(I32, 2 * _bias(type))
    exponent = builder.select(builder.icmp("ugt", exponent, greatest, "past"), greatest, exponent, "exponent")
    encoding = builder.binary("shl", builder.resize(exponent, int_type(type.bits)), _STORED[type], "scale")
    scale = builder.cast("bitcast", encoding, type, "scale")
    return builder.binary("fmul", builder.cast("uitofp", top, type, name), scale, name)

"""Floating-point literals to and from their encodings."""

from __future__ import annotations

from .types import BFLOAT, DOUBLE, FLOAT, FP128, HALF, PPC_FP128, X86_FP80

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .types import Type

FRACTION_BITS: dict[Type, int] = {HALF: 10, BFLOAT: 7, FLOAT: 23, DOUBLE: 52}
_LETTERS: dict[Type, str] = {HALF: "H", BFLOAT: "R", X86_FP80: "K", FP128: "L", PPC_FP128: "M"}


def literal_bits(type: Type, text: str) -> int | None:
    """The encoding of a literal; None if it is not understood, or is the encoding of no value of the type."""
    try:
        if text.startswith("f0x"):
            return int(text[3:], 16)
        if text.startswith("0x" + _LETTERS.get(type, "?")):
            if type.bits == 128:
                return _swap_halves(int(text[3:], 16)) if len(text) == 35 else None
            return int(text[3:], 16) if type.bits < 80 or len(text) == 23 else None
        is_encoding = text.startswith("0x") and "p" not in text.lower()
        if type in FRACTION_BITS and "n" not in text and (is_encoding or "x" not in text):
            double = int(text, 16) if is_encoding else _double_bits(float(text))
            if widen(_narrow(double, type), type) == double:
                return _narrow(double, type)
        if is_encoding:
            return None
        from .float_literals import rounded_bits

        return rounded_bits(type, text)
    except ValueError:
        return None


def bits_literal(type: Type, bits: int) -> str:
    """A spelling that every LLVM reads."""
    if type in _LETTERS:
        return f"0x{_LETTERS[type]}{_swap_halves(bits) if type.bits == 128 else bits:0{type.bits // 4}X}"
    double = widen(bits, type)
    short = f"{to_python(bits, type):e}"
    return short if short[-1].isdigit() and _double_bits(float(short)) == double else f"0x{double:016X}"


def to_python(bits: int, type: Type) -> float:
    import struct

    value: float = struct.unpack("<d", widen(bits, type).to_bytes(8, "little"))[0]
    return value


def from_python(value: float, type: Type) -> int | None:
    """The encoding of `value`, if the type holds it exactly."""
    return literal_bits(type, f"0x{_double_bits(value):016X}")


def widen(bits: int, type: Type) -> int:
    """The double with the same value, or with the same NaN payload."""
    if type is DOUBLE:
        return bits
    fraction_bits = FRACTION_BITS[type]
    top = (1 << type.bits - 1 - fraction_bits) - 1
    sign, exponent = bits >> type.bits - 1 << 63, bits >> fraction_bits & top
    fraction = bits & (1 << fraction_bits) - 1
    if exponent == 0:
        return sign | _double_bits(fraction * 2.0 ** (1 - top // 2 - fraction_bits))
    exponent = 2047 if exponent == top else exponent - top // 2 + 1023
    return sign | exponent << 52 | fraction << 52 - fraction_bits


def _narrow(double: int, type: Type) -> int:
    if type is DOUBLE:
        return double
    fraction_bits = FRACTION_BITS[type]
    top = (1 << type.bits - 1 - fraction_bits) - 1
    sign, exponent, fraction = double >> 63 << type.bits - 1, double >> 52 & 2047, double & (1 << 52) - 1
    exponent = min(top, exponent - 1023 + top // 2)
    if exponent <= 0:
        return sign | (fraction | 1 << 52) >> 53 - fraction_bits - exponent
    return sign | exponent << fraction_bits | fraction >> 52 - fraction_bits


def _double_bits(value: float) -> int:
    import struct

    return int.from_bytes(struct.pack("<d", value), "little")


def _swap_halves(bits: int) -> int:
    return bits >> 64 | (bits & (1 << 64) - 1) << 64

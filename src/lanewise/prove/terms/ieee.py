"""IEEE 754 arithmetic on encodings, exactly, for any binary format. Every NaN result is the quiet one."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, floor, isqrt, trunc
from typing import NamedTuple

from .folding import signed


class FloatFormat(NamedTuple):
    exponent: int
    fraction: int

    @property
    def width(self) -> int:
        return 1 + self.exponent + self.fraction

    @property
    def sign(self) -> int:
        return 1 << self.width - 1

    @property
    def infinity(self) -> int:
        return (1 << self.exponent) - 1 << self.fraction

    @property
    def nan(self) -> int:
        return self.infinity | 1 << self.fraction - 1

    @property
    def least_exponent(self) -> int:
        """That of the last bit of a subnormal number."""
        return 2 - (1 << self.exponent - 1) - self.fraction

    def decode(self, bits: int) -> Fraction:
        """A finite number's value."""
        biased, digits = divmod(bits & self.sign - 1, 1 << self.fraction)
        if biased:
            digits |= 1 << self.fraction
        size = digits * Fraction(2) ** (self.least_exponent + max(biased - 1, 0))
        return -size if bits & self.sign else size

    def encode(self, value: Fraction | int, negative_zero: bool = False) -> int:
        """Round to the nearest, ties to even."""
        if not value:
            return self.sign * negative_zero
        size = abs(Fraction(value))
        top = size.numerator.bit_length() - size.denominator.bit_length()
        top -= size < Fraction(2) ** top
        last = max(top - self.fraction, self.least_exponent)
        bits = (last - self.least_exponent << self.fraction) + round(size / Fraction(2) ** last)
        return min(bits, self.infinity) | self.sign * (value < 0)


FORMATS = {
    "half": FloatFormat(5, 10),
    "bfloat": FloatFormat(8, 7),
    "float": FloatFormat(8, 23),
    "double": FloatFormat(11, 52),
    "fp128": FloatFormat(15, 112),
}


def compute(name: str, form: FloatFormat, operands: list[int], source_width: int, width: int) -> int:
    """`form` is that of the operands, or of the result if the operand is an integer."""
    x = operands[0]
    if name in ("sitofp", "uitofp"):
        return form.encode(signed(x, source_width) if name == "sitofp" else x)
    result = FORMATS.get(name, form)
    sizes = [operand & form.sign - 1 for operand in operands]
    negative = [operand >= form.sign for operand in operands]
    if name == "toint":
        return trunc(form.decode(x)) if sizes[0] < form.infinity else 0
    if max(sizes) > form.infinity:
        return result.nan
    if len(operands) > 1:
        return _arithmetic(name, form, operands, sizes, negative)
    if name == "sqrt" and negative[0] and sizes[0]:
        return form.nan
    if sizes[0] == form.infinity:
        return result.infinity | result.sign * negative[0]
    return result.encode(_unary(name, form, form.decode(x)), negative[0])


def _unary(name: str, form: FloatFormat, value: Fraction) -> Fraction | int:
    if name == "sqrt":
        scale = form.fraction - form.least_exponent
        scaled = int(value * 4**scale)
        root = isqrt(scaled)
        return Fraction(2 * root + (root * root != scaled), 2 << scale)
    if name == "round":
        return trunc(value + Fraction(1 if value > 0 else -1, 2))
    if name in ("floor", "ceil"):
        return floor(value) if name == "floor" else ceil(value)
    if name in ("trunc", "roundeven"):
        return trunc(value) if name == "trunc" else round(value)
    return value


def _arithmetic(
    name: str, form: FloatFormat, operands: list[int], sizes: list[int], negative: list[bool]
) -> int:
    infinite = [size == form.infinity for size in sizes]
    x, y, *rest = map(form.decode, operands)
    opposite = negative[0] != negative[1]
    if name == "frem":
        if infinite[0] or not y:
            return form.nan
        return operands[0] if infinite[1] else form.encode(x - y * trunc(x / y), negative[0])
    if name == "fdiv":
        if all(infinite) or not (x or y):
            return form.nan
        if infinite[0] or not y:
            return form.infinity | form.sign * opposite
        return form.encode(0 if infinite[1] else x / y, opposite)
    if name != "fadd":
        overflows = infinite[0] or infinite[1]
        if overflows and not (x and y):
            return form.nan
        if name == "fmul":
            return form.infinity | form.sign * opposite if overflows else form.encode(x * y, opposite)
        x, y, infinite, negative = x * y, rest[0], [overflows, infinite[2]], [opposite, negative[2]]
    if all(infinite) and negative[0] != negative[1]:
        return form.nan
    if any(infinite):
        return form.infinity | form.sign * negative[infinite.index(True)]
    return form.encode(x + y, all(negative))

"""Fold floating-point lanes, but only where the result is exact.

An exact result that is neither a NaN nor denormal is the same in every denormal mode.
"""

from __future__ import annotations

from .constants import float_of_bits, integer
from .floats import FRACTION_BITS, from_python, to_python
from .types import I1, IntType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .constants import Constant, Float
    from .forms import Form
    from .types import Type


def fold_floats(form: Form, left: Float, right: Float) -> Constant | None:
    """`left` and `right` are the same value where the instruction has one operand."""
    opcode, result = form.opcode, form.type
    bits, a, b = left.bits, _ordinary(left), _ordinary(right)
    if bits is None or a is None or b is None:
        return None
    if opcode == "bitcast":
        return integer(result, bits) if isinstance(result, IntType) else None
    if opcode == "fcmp":
        return integer(I1, int(_compare(form.predicate, a, b)))
    if opcode in ("fptosi", "fptoui"):
        # Out of range the result is poison, which any integer refines.
        return integer(result, int(a))
    if opcode in ("fneg", "fpext", "fptrunc"):
        return exact_float(-a if opcode == "fneg" else a, result)
    return _arithmetic(opcode, a, b, result)


def exact_float(value: float, type: Type) -> Constant | None:
    bits = from_python(value, type)
    return float_of_bits(type, bits) if bits is not None and _is_ordinary(bits, type) else None


def is_nan(bits: int, type: Type) -> bool:
    value = to_python(bits, type)
    return value != value


def _arithmetic(opcode: str, a: float, b: float, type: Type) -> Constant | None:
    (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
    if opcode == "fadd":
        value, above, below = a + b, p * s + r * q, q * s
    elif opcode == "fsub":
        value, above, below = a - b, p * s - r * q, q * s
    elif opcode == "fmul":
        value, above, below = a * b, p * r, q * s
    elif opcode == "fdiv" and b:
        value, above, below = a / b, p * s, q * r
    else:
        return None
    if value - value != 0:
        return None
    numerator, denominator = value.as_integer_ratio()
    return exact_float(value, type) if numerator * below == above * denominator else None


def _compare(predicate: str, a: float, b: float) -> bool:
    if predicate in ("true", "false", "ord", "uno"):
        return predicate in ("true", "ord")
    return predicate[1:] in (
        ("eq", "ge", "le") if a == b else ("ne", "gt", "ge") if a > b else ("ne", "lt", "le")
    )


def _ordinary(literal: Float) -> float | None:
    bits = literal.bits
    known = bits is not None and literal.type in FRACTION_BITS and _is_ordinary(bits, literal.type)
    return to_python(bits, literal.type) if known and bits is not None else None


def _is_ordinary(bits: int, type: Type) -> bool:
    """Whether it is a zero or a normal number."""
    magnitude = bits & (1 << type.bits - 1) - 1
    top = (1 << type.bits - 1 - FRACTION_BITS[type]) - 1
    return magnitude == 0 or 0 < magnitude >> FRACTION_BITS[type] < top

"""What formulas over floats share: literals and rounding."""

from __future__ import annotations

from ...ir import float_of_bits
from ...ir.floats import from_python
from .terms import Term, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Type

NEAREST, DOWN, UP, TOWARDS_ZERO = range(4)
INFINITY = float("inf")


def number(type: Type, value: float) -> Term:
    """A literal that the type holds exactly."""
    bits = from_python(value, type)
    assert bits is not None
    return literal(float_of_bits(type, bits))


def direction(control: int) -> int:
    """The low bits of a rounding control. Bit 2 defers to MXCSR, which is taken to round to nearest."""
    return NEAREST if control & 4 else control & 3


def to_integral(lane: Term, control: int) -> Term:
    return lane.intrinsic(("rint", "floor", "ceil", "trunc")[direction(control)])

"""The floating-point operations that several families have. See `operations` for how they are named."""

from __future__ import annotations

from ...ir import HALF
from ...ir.floats import from_python
from .. import scalar_code
from ..environment import ANY_MODE, NO_MODE, ROUNDING_MODE
from .language import Formula, SharedOperation, constant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Type

# The directions of rounding, by the LLVM intrinsic that rounds to an integer in each.
CURRENT, NEAREST, AWAY, DOWN, UP, TOWARDS_ZERO = "rint", "roundeven", "round", "floor", "ceil", "trunc"
INFINITY = float("inf")


def number(type: Type, value: float) -> Formula:
    """A literal that the type holds exactly."""
    bits = from_python(value, type)
    assert bits is not None
    return constant(type, bits)


def magnitude(lane: Formula) -> Formula:
    return lane.intrinsic("fabs")


def reciprocal(takes_root: bool, lane: Formula) -> Formula:
    """Of a number, or of its square root."""
    return number(lane.type, 1).binary("fdiv", lane.intrinsic("sqrt") if takes_root else lane)


def round_to_integral(direction: str, lane: Formula) -> Formula:
    body = Formula(lane.type, scalar_code.round_to_integral, direction, lane)
    return SharedOperation(round_to_integral, (direction, lane), body)


def modes_ignored(direction: str, type: Type) -> int:
    """The level of the modes that do not change how a float is rounded to an integer."""
    if direction == CURRENT:
        return NO_MODE
    # Only up or down does it matter whether a denormal is read as zero. Arm has a second format for halves.
    return ROUNDING_MODE if direction in (DOWN, UP) or type is HALF else ANY_MODE


def float_extremum(operation: str, left: Formula, right: Formula) -> Formula:
    """As `scalar_code.float_extremum`."""
    body = Formula(left.type, scalar_code.float_extremum, operation, left, right)
    return SharedOperation(float_extremum, (operation, left, right), body)


def saturating_to_integer(signed: bool, type: Type, lane: Formula) -> Formula:
    """Towards zero, to the nearest integer of a type. A NaN gives 0."""
    body = Formula(type, scalar_code.float_to_integer, lane, type, signed)
    return SharedOperation(saturating_to_integer, (signed, type, lane), body)

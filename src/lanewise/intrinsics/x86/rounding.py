"""The rounding controls of x86."""

from __future__ import annotations

from ..formulas.floats import CURRENT, DOWN, NEAREST, TOWARDS_ZERO, UP, modes_ignored, round_to_integral
from ..formulas.language import Formula, ModeTolerant


def direction(control: int) -> str:
    """The low bits of a control. Bit 2 defers to MXCSR."""
    return CURRENT if control & 4 else (NEAREST, DOWN, UP, TOWARDS_ZERO)[control & 3]


def to_integral(lane: Formula, control: int) -> Formula:
    way = direction(control)
    return ModeTolerant(modes_ignored(way, lane.type), round_to_integral(way, lane))

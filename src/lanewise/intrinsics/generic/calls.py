"""What the target-independent rows ask of a call, and the bound on their code."""

from __future__ import annotations

from ...ir.opcodes import FAST_MATH_FLAGS
from ..rows import Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ...ir import Instruction

MOST_STEPS = 1 << 16


def bounded(row: Row, steps: Callable[[Instruction], int], what: str) -> Row:
    """`row`, for code that grows faster than its lanes: a call stays if it takes too many `steps`."""
    accepts = row.accepts
    assert accepts is not None and row.otherwise is None
    row.accepts = lambda call: accepts(call) and steps(call) <= MOST_STEPS
    row.otherwise = Row(accepts=accepts, stays=f"its scalar code would take over {MOST_STEPS:,} {what}")
    return row


def moves_by_bits(call: Instruction) -> int:
    """How many moves it takes to shift the lanes of the result by one bit of a distance at a time."""
    return call.type.lanes * (call.type.lanes - 1).bit_length()


def lane_count(call: Instruction, index: int = 0) -> int:
    return call.arguments[index].type.lanes


def fast_math(call: Instruction) -> tuple[str, ...]:
    return tuple([flag for flag in call.form.flags if flag in FAST_MATH_FLAGS])


def same_lane(call: Instruction, lane: int) -> Iterable[tuple[int, int]]:
    """The `reads` of a lane-wise operation."""
    return [(at, lane) for at, argument in enumerate(call.arguments) if argument.type.lanes]


def stated_alignment(call: Instruction, index: int) -> int:
    """The `align` attribute of an argument; 0 if it has none."""
    site = call.form.call
    return site.argument_attributes[index].number("align") if site else 0

"""What the formulas of a call tell without being computed."""

from __future__ import annotations

from ...ir.opcodes import FLOAT_BINARY
from .language import BINARY, CAST, ArgumentLane, Formula, SharedOperation, is_zero
from .operations import join, sign_bit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Final

_WHOLE: Final = -1


class CallFormulas:
    """The formula of each lane of a call's result. `live` is always a list of such lanes, and not empty."""

    __slots__ = ("lanes", "modes", "_read")

    def __init__(self, lanes: list[Formula], modes: int) -> None:
        self.lanes = lanes
        self.modes = modes
        """The level of `environment` up to which changed modes leave them right."""
        self._read: dict[int, dict[tuple[int, int], int]] = {}

    def bits_read(self, lane: int, wanted: int = _WHOLE) -> dict[tuple[int, int], int]:
        """By argument and lane, the bits that the `wanted` bits of a result lane depend on.

        Not to be changed. A lane with no bits must still not be poison. Immediates are left out.
        """
        if wanted != _WHOLE:
            return _bits_read(self.lanes[lane], wanted)
        if lane not in self._read:
            self._read[lane] = _bits_read(self.lanes[lane], wanted)
        return self._read[lane]

    @property
    def width(self) -> int:
        """How many low bits of a scalar result can be set."""
        (result,) = self.lanes
        parts = _joined(result)
        return sum([part.type.bits for part in parts]) if parts else result.type.bits

    def are_zero(self, live: list[int]) -> bool:
        return all(is_zero(self.lanes[lane]) for lane in live)

    def copied_argument(self, live: list[int]) -> int | None:
        """The argument of which each of these lanes is the lane in the same place."""
        first = self.lanes[live[0]]
        if not isinstance(first, ArgumentLane):
            return None
        return first.argument if all(_is_lane(self.lanes[at], first.argument, at) for at in live) else None

    def float_opcode(self, live: list[int]) -> str:
        """For a call that does one of several instructions in each lane, the one of all these lanes; or "".

        Its operands are the first two arguments.
        """
        opcodes = [_float_opcode(formula, at) for at, formula in enumerate(self.lanes)]
        is_mixed = "" not in opcodes and len(set(opcodes)) > 1
        return opcodes[live[0]] if is_mixed and len({opcodes[at] for at in live}) == 1 else ""


def _is_lane(formula: object, argument: int, index: int) -> bool:
    return isinstance(formula, ArgumentLane) and formula.argument == argument and formula.index == index


def _float_opcode(formula: Formula, lane: int) -> str:
    if formula.kernel is not BINARY:
        return ""
    opcode, left, right = formula.inputs
    return (
        str(opcode) if opcode in FLOAT_BINARY and _is_lane(left, 0, lane) and _is_lane(right, 1, lane) else ""
    )


def _joined(formula: Formula) -> Sequence[Formula]:
    if not (isinstance(formula, SharedOperation) and formula.operation is join):
        return ()
    parts: Any = formula.operands[0]
    return list(parts)


def _bits_read(root: Formula, wanted: int) -> dict[tuple[int, int], int]:
    found: dict[tuple[int, int], int] = {}
    seen: dict[Formula, int] = {}
    stack = [(root, wanted)]
    while stack:
        formula, bits = stack.pop()
        old = seen.get(formula)
        bits = bits & (1 << formula.type.bits) - 1 | (old or 0)
        if old is None or bits != old:
            seen[formula] = bits
            if isinstance(formula, ArgumentLane):
                found[formula.argument, formula.index] = bits
            else:
                stack += _demands(formula, bits)
    return found


def _demands(formula: Formula, bits: int) -> list[tuple[Formula, int]]:
    """The bits of its inputs that some bits of a formula depend on. Only moves of bits are looked into."""
    if parts := _joined(formula):
        return [(part, bits >> at * part.type.bits) for at, part in enumerate(parts)]
    inputs = [each for each in formula.inputs if isinstance(each, Formula)]
    if isinstance(formula, SharedOperation) and formula.operation is sign_bit:
        return [(inputs[0], bits << inputs[0].type.bits - 1)]
    if formula.kernel is CAST and formula.inputs[0] in ("trunc", "bitcast"):
        return [(inputs[0], bits)]
    if (
        formula.kernel is BINARY
        and formula.inputs[0] == "lshr"
        and isinstance(count := formula.inputs[2], int)
    ):
        return [(inputs[0], bits << count)]
    return [(each, _WHOLE) for each in inputs]

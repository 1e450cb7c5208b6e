"""Which lanes of an instruction are made from each lane of its operands."""

from __future__ import annotations

from dataclasses import dataclass

from ..intrinsics.generic import has_no_effect
from ..ir import Constant, Instruction, Int
from ..ir.names import split_intrinsic_name


@dataclass(frozen=True, slots=True)
class LaneUse:
    """A use by the instruction with the id `user`. A scalar has the one lane 0."""

    user: int
    by_lane: bool = False
    """Whether it is known which of the user's lanes a lane goes to. By default it keeps its place."""
    moves: dict[int, list[int]] | None = None
    """The user's lanes for each lane that it reads, if lanes move."""
    overwritten: int = -1
    """The lane that an `insertelement` does not read."""


def use_of(user: Instruction, id: int, operand: int) -> LaneUse:
    operands, opcode = user.operands, user.opcode
    lanes, last = operands[operand].type.lanes, operands[-1]
    if opcode == "shufflevector" and isinstance(last, Constant):
        moves: dict[int, list[int]] = {}
        for place, pick in enumerate(last.members() or ()):
            if lanes and isinstance(pick, Int) and pick.value // lanes == operand:
                moves.setdefault(pick.value % lanes, []).append(place)
        return LaneUse(id, True, moves)
    if opcode == "extractelement" and isinstance(last, Int):
        return LaneUse(id, True, {last.value: [0]})
    if opcode == "insertelement" and isinstance(last, Int):
        return LaneUse(id, True, {0: [last.value]}) if operand else LaneUse(id, True, overwritten=last.value)
    if not (user.ref and lanes and user.type.lanes):
        return LaneUse(id)
    if user.form.call is None:
        return LaneUse(id, True)
    return LaneUse(id, lanes == user.type.lanes and has_no_effect(split_intrinsic_name(user.callee)[0]))


def overlap(lane: int, lanes: int, parts: int) -> range:
    """Which of `parts` equal parts of a value hold a bit of one of its `lanes` lanes."""
    return range(lane * parts // lanes, -(-(lane + 1) * parts // lanes))

"""Roughly which parts of each vector are used. It only guides the choice of forms, so it need not be safe.

A set of parts is a number with a bit for each of 64 equal parts of a vector.
"""

from __future__ import annotations

from ..ir import Instruction, Int
from .operations import numbers_of, short_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Value

_PARTS: Final = 64
EVERY_PART: Final = (1 << _PARTS) - 1
_LANE_STORES: Final = ("st2lane", "st3lane", "st4lane")
_ACROSS: Final = ("pshuf", "tb", "perm", "pack", "ph", "addp", "maxp", "minp", "vector.", "masked.")


def live_parts(instructions: list[Instruction]) -> dict[Value, int]:
    """Each instruction is after those that it uses, but for PHIs."""
    live: dict[Value, int] = {}
    waiting = [each for each in instructions if each.outline.mentions_vector and not each.type.lanes]
    while waiting:
        user = waiting.pop()
        for index, operand in enumerate(user.operands):
            if isinstance(operand, Instruction) and operand.type.lanes:
                old = live.get(operand, 0)
                new = old | _used(user, index, live.get(user, 0)) if old != EVERY_PART else old
                if new != old:
                    live[operand] = new
                    waiting.append(operand)
    return live


def _used(user: Instruction, index: int, parts: int) -> int:
    count, opcode = user.inputs[index].type.lanes, user.opcode
    if _PARTS % count or (user.type.lanes and _PARTS % user.type.lanes):
        return EVERY_PART
    size, last = _PARTS // count, user.inputs[-1]
    is_one_lane = opcode == "extractelement" or (opcode == "call" and short_name(user.callee) in _LANE_STORES)
    last = user.inputs[-2] if is_one_lane and opcode == "call" else last
    if is_one_lane and isinstance(last, Int) and last.value < count:
        return (1 << size) - 1 << size * last.value
    if opcode == "shufflevector":
        step, picks = _PARTS // user.type.lanes, enumerate(numbers_of(last) or ())
        used = {
            pick % count
            for at, pick in picks
            if pick // count == index and parts >> at * step & (1 << step) - 1
        }
        return sum([(1 << size) - 1 << size * lane for lane in used])
    is_across = opcode == "call" and any(word in short_name(user.callee) for word in _ACROSS)
    return EVERY_PART if is_across or not user.type.lanes else parts


def share(parts: int, count: int) -> float:
    """Of `count` equal pieces, that of those with a live part."""
    if parts == EVERY_PART or count < 1 or _PARTS % count:
        return 1.0
    size, step = _PARTS // count, 1
    while step < size:
        parts |= parts >> step
        step *= 2
    return (parts & EVERY_PART // ((1 << size) - 1)).bit_count() / count

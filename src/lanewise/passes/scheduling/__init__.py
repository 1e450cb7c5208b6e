"""Order the instructions of each block so that few values are alive at once.

Vector code does one step for all lanes, and then the next. As scalar code that keeps every lane of every
vector alive, which no machine has the registers for. Here one web of values is finished before the next is
begun, and each load waits for its first use.

Only pure instructions and plain accesses move, never past any other. Accesses that may touch the same bytes
keep their order, unless both are loads.
"""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...analysis.pointers import Pointers
from ...consumers.function_target import word_bits_of
from ..context import FunctionPass
from .dependences import is_movable, tasks_of
from .orders import best_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Block, DataLayout, Function, Instruction, Value
    from ..context import Context

_FEWEST: Final = 16


class Scheduling(FunctionPass):
    """`after_lowering` keeps to the blocks with new code, and leaves that of a GPU."""

    __slots__ = ("_after_lowering",)

    def __init__(self, context: Context, after_lowering: bool) -> None:
        super().__init__(context)
        self._after_lowering = after_lowering

    def run(self, function: Function) -> None:
        context, layout = self.context, function.module.layout
        if self._after_lowering and not (function.body_changed and word_bits_of(function.module)):
            return
        if layout is None or not context.may_change(function):
            return
        pointers = Pointers(function, layout)
        for block in reverse_post_order(function):
            counted = [each for each in block.instructions if each.is_new or not self._after_lowering]
            # Debug records must not change the code.
            if len(counted) >= _FEWEST and sum([each.opcode != "debug" for each in counted]) >= _FEWEST:
                context.count("blocks reordered", _order_block(block, pointers, layout))


def _order_block(block: Block, pointers: Pointers, layout: DataLayout) -> int:
    ordered: list[Instruction] = []
    stretch: list[Instruction] = []
    for instruction in block.instructions:
        if instruction.opcode == "debug" or is_movable(instruction, layout):
            stretch.append(instruction)
            continue
        code = [each for each in stretch if each.opcode != "debug"]
        if len(code) >= _FEWEST:
            moved = best_order(tasks_of(code, pointers, layout))
            stretch = moved if len(code) == len(stretch) else _with_records(stretch, moved)
        ordered += stretch
        ordered.append(instruction)
        stretch = []
    if tuple(ordered) == block.instructions:
        return 0
    block.function.rewriter.set_instructions(block, ordered)
    return 1


def _with_records(old: list[Instruction], moved: list[Instruction]) -> list[Instruction]:
    """Debug records keep their order. Each comes after what it names, and after what it followed."""
    position: dict[Value, int] = {each: at + 1 for at, each in enumerate(moved)}
    after: dict[int, list[Instruction]] = {}
    place = previous = 0
    for each in old:
        if each.opcode == "debug":
            place = max([place, previous, *[position.get(value, 0) for value in each.inputs]])
            after.setdefault(place, []).append(each)
        else:
            previous = position[each]
    merged = after.get(0, [])
    for at, each in enumerate(moved):
        merged.append(each)
        merged += after.get(at + 1, ())
    return merged

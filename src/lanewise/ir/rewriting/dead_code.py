"""Find dead instructions. Liveness spreads from the effects, so a dead cycle is found too."""

from __future__ import annotations

from ..instructions import Instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mypy_extensions import i32

    from ..function import Function


def find_dead(function: Function, is_removable: Callable[[Instruction], bool]) -> list[Instruction]:
    live, dead = function.module.new_mark(), function.module.new_mark()
    unused: list[Instruction] = []
    # Backwards, most instructions are known to be live by the time that they are reached.
    for block in reversed(function.blocks):
        for instruction in reversed(block.instructions):
            if instruction.mark == live or _plainly_has_effect(instruction):
                _revive(instruction, live, dead)
            elif instruction.outline.opcode != "debug":
                instruction.mark = dead
                unused.append(instruction)
    # A load or call is only decoded if it turns out to be unused.
    for instruction in unused:
        if instruction.mark == dead and not is_removable(instruction):
            _revive(instruction, live, dead)
    return [each for each in unused if each.mark == dead]


def _plainly_has_effect(instruction: Instruction) -> bool:
    outline = instruction.outline
    if outline.computes or outline.opcode in ("debug", "phi", "alloca"):
        return False
    return not (instruction.ref and outline.opcode in ("load", "call"))


def _revive(instruction: Instruction, live: i32, dead: i32) -> None:
    """Mark an instruction and its inputs as live. Go on from those that have been passed as dead."""
    instruction.mark = live
    waiting: list[Instruction] | None = None
    while True:
        for value in instruction.inputs:
            if isinstance(value, Instruction):
                if value.mark == dead:
                    waiting = waiting or []
                    waiting.append(value)
                value.mark = live
        if not waiting:
            return
        instruction = waiting.pop()

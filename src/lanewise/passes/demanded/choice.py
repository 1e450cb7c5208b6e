"""The part of a lowered function in which the pass pays.

Splitting a vector leaves code that joins lanes into words and cuts them out again, and masks that are
constant in each lane. That is where nearly all of the gain is, and it can be found without decoding.
"""

from __future__ import annotations

from ...ir import Instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Function, Value

_MOVES_BITS: Final = frozenset("trunc zext sext bitcast shl lshr ashr and or xor".split())
# By the opcode of an instruction that drops bits or undoes a cast, those of operands that it may undo.
_UNDOES: Final = {
    "bitcast": frozenset(("bitcast", "trunc")),
    "trunc": _MOVES_BITS - {"bitcast"},
    "zext": frozenset(("trunc",)),
    "lshr": frozenset(("or",)),
    "and": _MOVES_BITS - {"bitcast"},
}
# A round also passes over the whole function, which costs about as much as this share of it being simplified.
_SHARE: Final = 32


def is_worth_a_round(function: Function, prospects: int) -> bool:
    return prospects > 0 and prospects * _SHARE >= function.size


def promising_part(function: Function) -> set[Value]:
    """Each instruction that may undo a new or edited operand, with the bit moves that lead to it."""
    found, may_undo = [], function.module.new_mark()
    for outline in function.outlines():
        if outline.opcode in _UNDOES:
            outline.mark = may_undo
    for block in function.blocks:
        for instruction in block.instructions:
            if instruction.outline.mark == may_undo and _undoes_an_edit(instruction):
                found.append(instruction)
    part: set[Value] = set(found)
    for instruction in found:
        for value in instruction.inputs:
            if isinstance(value, Instruction) and value.outline.opcode in _MOVES_BITS and value not in part:
                part.add(value)
                found.append(value)
    return part


def _undoes_an_edit(instruction: Instruction) -> bool:
    undone = _UNDOES[instruction.outline.opcode]
    return any(
        isinstance(value, Instruction)
        and (value.edited or not value.source)
        and value.outline.opcode in undone
        for value in instruction.inputs
    )

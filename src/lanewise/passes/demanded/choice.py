"""The part of a lowered function in which the pass pays.

Splitting a vector leaves code that joins lanes into words and cuts them out again. That is where nearly all
of the gain is, and it can be found without decoding.
"""

from __future__ import annotations

from ...ir import Instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i32

    from ...ir import Function, Value

_MOVES_BITS: Final = frozenset("trunc zext sext bitcast shl lshr ashr and or xor".split())
_JOINS: Final = frozenset(("zext", "sext", "shl"))
_CUTS: Final = frozenset(("trunc", "lshr", "bitcast"))
_UNDOES: Final = {"zext": "trunc", "bitcast": "bitcast"}
# A round also passes over the whole function, which costs about as much as this share of it being simplified.
_SHARE: Final = 32


def is_worth_a_round(function: Function, prospects: int) -> bool:
    return prospects > 0 and prospects * _SHARE >= function.size


def promising_part(function: Function) -> set[Value]:
    """Each instruction that may undo a new or edited one, with the bit moves that lead to it."""
    moves_bits, joined = function.module.new_mark(), function.module.new_mark()
    for outline in function.outlines():
        if outline.opcode in _MOVES_BITS:
            outline.mark = moves_bits
    found = []
    for block in function.blocks:
        for each in block.instructions:
            if each.outline.mark == moves_bits and (each.edited or not each.source):
                holds_join = _takes_marked(each, joined)
                if holds_join or each.opcode in _JOINS:
                    each.mark = joined
                if (holds_join and each.opcode in _CUTS) or _casts_back(each):
                    found.append(each)
    part: set[Value] = set(found)
    for instruction in found:
        for value in _moved_by(instruction):
            if isinstance(value, Instruction) and value.outline.mark == moves_bits and value not in part:
                part.add(value)
                found.append(value)
    return part


def _moved_by(instruction: Instruction) -> list[Value]:
    """The operands whose bits reach the result, which a shift's amount does not."""
    return instruction.inputs if instruction.opcode in ("and", "or", "xor") else instruction.inputs[:1]


def _takes_marked(instruction: Instruction, mark: i32) -> bool:
    return any(isinstance(value, Instruction) and value.mark == mark for value in _moved_by(instruction))


def _casts_back(cast: Instruction) -> bool:
    """Whether it follows a truncation or a bitcast, and gives the type that there was before."""
    undone = _UNDOES.get(cast.opcode)
    inner = cast.inputs[0] if undone and cast.inputs else None
    if not (isinstance(inner, Instruction) and inner.opcode == undone and inner.inputs):
        return False
    return inner.inputs[0].type is cast.type

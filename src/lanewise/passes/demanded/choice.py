"""The part of a lowered function in which the pass pays.

Splitting a vector leaves code that joins lanes into words and cuts them out again, and masks that are
constant in each lane. That is where nearly all of the gain is, and it can be found without decoding.
"""

from __future__ import annotations

from ...ir import Instruction, Int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Function, Value

_MOVES_BITS: Final = frozenset("trunc zext sext bitcast shl lshr ashr and or xor".split())
_JOINS: Final = frozenset(("zext", "sext", "shl"))
_CUTS: Final = frozenset(("trunc", "lshr", "bitcast"))
# A round also passes over the whole function, which costs about as much as this share of it being simplified.
_SHARE: Final = 32


def is_worth_a_round(function: Function, prospects: int) -> bool:
    return prospects > 0 and prospects * _SHARE >= function.size


def promising_part(function: Function) -> set[Value]:
    """Each instruction that may undo a new or edited one, with the bit moves that lead to it."""
    found: list[Instruction] = []
    joined: set[Value] = set()
    for block in function.blocks:
        for each in block.instructions:
            opcode = each.outline.opcode
            if opcode in _MOVES_BITS:
                holds_join, is_new = bool(joined) and _takes_any(each, joined), not each.is_as_read
                if holds_join or (is_new and opcode in _JOINS):
                    joined.add(each)
                if (holds_join and opcode in _CUTS) or (is_new and _undoes_operand(each)):
                    found.append(each)
    part: set[Value] = set(found)
    for instruction in found:
        for value in _moved_by(instruction):
            if isinstance(value, Instruction) and value.outline.opcode in _MOVES_BITS and value not in part:
                part.add(value)
                found.append(value)
    return part


def _moved_by(instruction: Instruction) -> list[Value]:
    """The operands whose bits reach the result, which a shift's amount does not."""
    return instruction.inputs if instruction.opcode in ("and", "or", "xor") else instruction.inputs[:1]


def _takes_any(instruction: Instruction, values: set[Value]) -> bool:
    inputs = instruction.inputs
    if not inputs:
        return False
    return inputs[0] in values or (inputs[-1] in values and instruction.opcode in ("and", "or", "xor"))


def _undoes_operand(outer: Instruction) -> bool:
    """Whether it casts back, or masks what a constant has just changed."""
    inner = outer.inputs[0] if outer.inputs else None
    if not (isinstance(inner, Instruction) and inner.inputs):
        return False
    if outer.opcode == "bitcast":
        return inner.opcode == "bitcast" and inner.inputs[0].type is outer.type
    is_masked = outer.opcode == "and" and isinstance(outer.inputs[-1], Int)
    return is_masked and inner.opcode in ("and", "or", "xor") and isinstance(inner.inputs[-1], Int)

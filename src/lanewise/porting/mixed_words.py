"""Signs that an i64 stands for a struct of an integer and a float, which some ABIs pass in two registers.

Nothing in a signature tells it from a `long`. It shows in how the code makes the word, or takes it apart.
"""

from __future__ import annotations

from ..ir import I64, FloatType, Instruction, Int, IntType, StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Type, Value

_MOST_VISITS = 64


def returns_mixed_word(function: Function) -> bool:
    ends = [block.terminator for block in function.blocks] if function.type.result is I64 else []
    return any(is_made_mixed(each.operands[0]) for each in ends if each.opcode == "ret")


def is_made_mixed(word: Value) -> bool:
    """Whether it is read from such a struct, or joined from a float's bits and another half."""
    waiting = [(word, False)] if word.type is I64 else []
    for at, (value, is_part) in enumerate(waiting):
        if not isinstance(value, Instruction) or at > _MOST_VISITS:
            continue
        opcode, operands = value.opcode, value.operands
        if opcode == "load" and _is_mixed_place(operands[0]):
            return True
        if opcode == "bitcast" and is_part and _is_narrow_float(operands[0].type):
            return True
        if opcode in ("phi", "select", "freeze", "zext", "or") or _moves_half(value, "shl"):
            following = [each for each in operands if isinstance(each.type, IntType) and each.type.bits > 1]
            waiting += [(each, is_part or opcode in ("or", "shl")) for each in following]
    return False


def is_used_mixed(function: Function, word: Value) -> bool:
    """Whether it is written to such a struct, or a half of it is taken for a float."""
    waiting = [word] if word.type is I64 else []
    for value in waiting:
        for user in function.users(value):
            if user.opcode == "store" and value is word and _is_mixed_place(user.operands[1]):
                return True
            if user.opcode == "bitcast" and _is_narrow_float(user.type):
                return True
            if user.opcode == "trunc" or (value is word and _moves_half(user, "lshr")):
                waiting += [user] if len(waiting) < _MOST_VISITS else []
    return False


def _moves_half(instruction: Instruction, opcode: str) -> bool:
    count = instruction.operands[1] if instruction.opcode == opcode else None
    return isinstance(count, Int) and count.value == 32


def _is_narrow_float(type: Type) -> bool:
    return isinstance(type, FloatType) and type.bits <= 32


def _is_mixed_place(pointer: Value) -> bool:
    if isinstance(pointer, Instruction) and pointer.opcode == "bitcast":
        pointer = pointer.operands[0]
    held = pointer.form.element if isinstance(pointer, Instruction) and pointer.opcode == "alloca" else None
    fields = held.fields if isinstance(held, StructType) else ()
    has_integer = any(isinstance(each, IntType) and each.bits <= 32 for each in fields)
    return len(fields) == 2 and has_integer and any(map(_is_narrow_float, fields))

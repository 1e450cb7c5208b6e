"""Loads that an expansion of a masked operation sends to a scratch alloca when their lane is off.

A proof with cuts reads poison there. That only makes the target less defined, so it is sound.
"""

from __future__ import annotations

from ...ir import Function, Instruction, Undef, Value
from .escapes import Escapes

_MASKED = ("llvm.masked.", "llvm.vp.", "llvm.x86.")


def scratch_loads(source: Function, target: Function, escapes: Escapes) -> dict[Instruction, Value]:
    """Each with the frozen condition under which it reads elsewhere."""
    masked = [each for each in source.instructions if each.callee.startswith(_MASKED)]
    # Such a lane may stand for an undef of the source, unless a select throws it away.
    is_needed = any(isinstance(value, Undef) for each in masked for value in each.arguments)
    found: dict[Instruction, Value] = {}
    for alloca in [each for each in target.instructions if each.opcode == "alloca"] if masked else ():
        uses = escapes.uses(alloca)
        derived = uses.derived
        loads = {user for each in derived for user in target.users(each) if user.opcode == "load"}
        choices = {each: address_choice(each) for each in loads}
        tests = {
            load: choice.operands[0]
            for load, choice in choices.items()
            if choice and choice.operands[1] not in derived
        }
        if len(tests) == len(loads) and not (uses.leaks or uses.calls or alloca in escapes.freed):
            found.update({x: test for x, test in tests.items() if not is_needed or _is_thrown_away(x, test)})
    return found


def address_choice(load: Instruction) -> Instruction | None:
    """The select that its address comes from, if that is on a freeze in the same block."""
    pointer = load.operands[0]
    while isinstance(pointer, Instruction) and pointer.opcode in ("getelementptr", "bitcast"):
        pointer = pointer.operands[0]
    if not isinstance(pointer, Instruction) or pointer.opcode != "select":
        return None
    test = pointer.operands[0]
    is_firm = isinstance(test, Instruction) and test.opcode == "freeze" and test.block is load.block
    return pointer if is_firm else None


def _is_thrown_away(load: Instruction, test: Value) -> bool:
    return all(each.opcode == "select" and each.operands[0] is test for each in load.function.users(load))

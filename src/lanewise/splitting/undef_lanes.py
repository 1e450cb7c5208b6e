"""Freeze a computed lane that may be undef before a bitcast cuts it up.

Each part would be read for itself, and so could come from another choice: `sext i1 undef to i64` gives two
equal halves, but two truncations of it need not. An undef that is only moved has no such ties among its bits.
"""

from __future__ import annotations

from ..ir import Builder, FloatType, IntType, PointerType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from ..ir import Function, Instruction, Value

_MOVES: Final = frozenset("bitcast trunc extractelement insertelement shufflevector phi".split())


def freeze_before_cuts(function: Function, keeps: Callable[[Instruction], bool]) -> None:
    """For what comes from an argument without `noundef`."""
    waiting: list[Value] = [
        each
        for each in function.arguments
        if not isinstance(each.type, PointerType) and "noundef" not in each.attributes
    ]
    if not waiting or not any(map(_cuts, function.summary.one_of_each())):
        return
    is_tied = dict.fromkeys(waiting, False)
    cuts: dict[Instruction, None] = {}
    while waiting:
        value = waiting.pop()
        for user in function.users(value):
            if is_tied[value] and _cuts(user) and not keeps(user):
                cuts[user] = None
            elif user.opcode not in ("freeze", "load") and (
                user.opcode != "call" or user.callee.startswith("llvm.")
            ):
                ties = is_tied[value] or user.opcode not in _MOVES
                if user not in is_tied or (ties and not is_tied[user]):
                    is_tied[user] = ties
                    waiting.append(user)
    for cut in cuts:
        cut.rewrite(cut.form, [Builder.before(cut).frozen(cut.operands[0])])


def _cuts(instruction: Instruction) -> bool:
    if instruction.outline.opcode != "bitcast" or not instruction.outline.mentions_vector:
        return False
    result, old = instruction.form.type, instruction.form.operand_types[0].scalar
    # A cast from a type such as `x86_amx` stays whole, and back ends cannot freeze one.
    return isinstance(old, (IntType, FloatType)) and result.lanes > 1 and result.scalar.bits % old.bits > 0

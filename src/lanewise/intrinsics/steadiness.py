"""Whether a value may be used twice. Each use of an undef can see other bits; poison only spreads."""

from __future__ import annotations

from ..ir import Argument, Constant, Instruction, Undef, zero
from ..ir.names import split_intrinsic_name
from ..ir.opcodes import BINARY, CASTS, COMPARES
from .generic import is_lanewise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Builder, Value

NO_UNDEF: Final = "no argument, memory or result of a call holds undef"
"""A key of `Module.answers`, which is set where the user has said so."""

_PASS_ON: Final = BINARY | CASTS | COMPARES | {"select", "phi", "fneg", "extractvalue", "extractelement"}
_MOST_VISITS: Final = 32


def steady(builder: Builder, value: Value) -> Value:
    """`value`, frozen if it may be undef."""
    if isinstance(value, Undef):
        return zero(value.type)
    return builder.frozen(value) if may_be_undef(value, NO_UNDEF in builder.module.answers) else value


def may_be_undef(value: Value, is_assumed_not: bool = False) -> bool:
    """The `poison` literal counts, since an older LLVM is given `undef` for it."""
    waiting, seen = [value], {value}
    for each in waiting:
        if isinstance(each, Constant):
            if "undef" in each.ref or "poison" in each.ref:
                return True
        elif isinstance(each, Instruction) and _passes_on(each):
            waiting += [operand for operand in dict.fromkeys(each.operands) if operand not in seen]
            seen.update(each.inputs)
            if len(waiting) > _MOST_VISITS:
                return True
        elif isinstance(each, (Argument, Instruction)) and not _is_promised(each, is_assumed_not):
            return True
    return False


def _passes_on(instruction: Instruction) -> bool:
    """Whether it makes no undef of its own."""
    base = split_intrinsic_name(instruction.callee)[0]
    is_exact = is_lanewise(base) and base not in ("ctlz", "cttz", "lrint", "llrint", "lround", "llround")
    return instruction.opcode in _PASS_ON or (is_exact and not _is_promised(instruction, False))


def _is_promised(value: Argument | Instruction, is_assumed: bool) -> bool:
    if isinstance(value, Argument):
        return is_assumed or "noundef" in value.attributes
    if value.opcode == "load":
        return is_assumed or (value.block is not None and "noundef" in value.metadata)
    if value.form.call is not None:
        return "noundef" in value.result_attributes or (is_assumed and not value.callee.startswith("llvm."))
    return value.opcode in ("freeze", "alloca")

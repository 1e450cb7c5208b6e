"""What an instruction does besides giving its value."""

from __future__ import annotations

from ..intrinsics import row_of
from ..intrinsics.generic import has_no_effect
from ..ir import InlineAsm, Int
from ..ir.names import split_intrinsic_name
from ..ir.opcodes import COMPUTATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Instruction

_PURE: Final = COMPUTATIONS | {"phi", "alloca"}


def is_removable(instruction: Instruction) -> bool:
    """Whether an instruction can go once it has no users."""
    if instruction.opcode == "load":
        return instruction.form.is_simple_access
    if instruction.opcode != "call":
        return instruction.opcode in _PURE
    call, module = instruction.form.call, instruction.function.module
    if call is None or call.bundles or "musttail" in instruction.form.flags:
        return False
    if has_no_effect(split_intrinsic_name(instruction.callee)[0]):
        return True
    row = row_of(instruction)
    if row is not None:
        return row.pure
    callee = module.function(instruction.callee) if instruction.callee else None
    attributes = call.attributes.members() + (callee.attributes.members() if callee else [])
    names = {each.name for each in attributes if each.name != "memory" or "write" not in each.value}
    only_reads = not names.isdisjoint(("readnone", "readonly", "memory"))
    is_asm = isinstance(instruction.inputs[0], InlineAsm)
    return only_reads and "nounwind" in names and "willreturn" in names and not is_asm


def is_limited_load(instruction: Instruction) -> bool:
    """Whether it is a load whose metadata makes poison of some values."""
    is_marked = instruction.opcode == "load" and instruction.has_metadata
    return is_marked and bool(instruction.attachments_among(("range", "nonnull", "align", "nofpclass")))


def is_static_alloca(instruction: Instruction) -> bool:
    """Whether an instruction of the entry block is a part of the function's fixed frame."""
    return (
        instruction.opcode == "alloca"
        and "inalloca" not in instruction.form.flags
        and all(isinstance(count, Int) for count in instruction.operands)
    )


def is_dynamic_alloca(instruction: Instruction) -> bool:
    """Whether an instruction takes room on the stack as the function runs."""
    if instruction.opcode != "alloca":
        return False
    return instruction.block is not instruction.function.blocks[0] or not is_static_alloca(instruction)

"""Copies of aggregates that have too many leaves to be taken apart."""

from __future__ import annotations

from ...analysis.effects import is_removable
from ...ir import Builder, Constant
from ...ir.opcodes import ACCESS_METADATA
from ...splitting.leaves import TOO_LARGE
from .constants import ConstantRetyper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction, Value
    from ...splitting.leaves import Leaves
    from ..context import Context


def retype_copies(context: Context, leaves: Leaves, function: Function, large: list[Instruction]) -> int:
    """A large aggregate that only goes from memory or a constant to memory does so in its stand-in type."""
    stand_ins = leaves.stand_ins
    constants, stores = ConstantRetyper(context.module, stand_ins), []
    values: dict[Value, Value] = {}
    for access in large:
        old = access.inputs[0] if access.opcode == "store" else access
        is_copy = stand_ins.changes(old.type) and (
            (
                _is_simple(access, "store")
                and (old in values or (isinstance(old, Constant) and constants.has_stand_in(old)))
            )
            or (
                _is_simple(access, "load")
                and all(_is_simple(user, "store") for user in function.users(access))
            )
        )
        if not is_copy:
            context.leave(access, TOO_LARGE)
            continue
        builder, metadata = Builder.before(access), access.attachments_among(ACCESS_METADATA)
        type, align = stand_ins.of(old.type), access.form.align or stand_ins.layout.align(old.type)
        if old is access:
            values[access] = builder.load(type, access.inputs[0], align, access.stem, metadata)
        else:
            new = constants.convert(old, type) if isinstance(old, Constant) else values[old]
            builder.store(new, access.inputs[1], align, metadata)
            stores.append(access)
    for store in stores:
        store.erase()
    if stores:
        function.rewriter.remove_dead(is_removable)
    return len(stores)


def _is_simple(access: Instruction, opcode: str) -> bool:
    return access.opcode == opcode and access.form.is_simple_access

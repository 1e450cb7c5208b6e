"""Give each lane of a volatile access a volatile access of its own, in the order of their addresses.

    %v = load volatile <2 x i32>, ptr %p    ->    %v.i0 = load volatile i32, ptr %p
                                                  %v.i1 = load volatile i32, ptr %p.i1

This is no refinement: a device can tell the two apart. Code that hides a value from the optimiser cannot.
"""

from __future__ import annotations

from ..ir import Builder, align_at
from ..ir.opcodes import ACCESS_METADATA
from ..splitting.growth import check_growth
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import DataLayout, Function, Instruction, Type, Value

_VOLATILE = ("volatile",)


class VolatileSplitting(FunctionPass):
    __slots__ = ()

    def run(self, function: Function) -> None:
        context, summary, layout = self.context, function.summary, self.context.layout
        if not (summary.may_have_vectors and summary.may_have_flag("volatile")) or layout is None:
            return
        if not context.may_change(function):
            return
        accesses = [
            each
            for each in function.instructions
            if _can_split(each, layout) and not context.keep.keeps(each)
        ]
        if accesses:
            check_growth(function, sum([3 * _accessed(each).lanes for each in accesses]))
            made = {each: _split(each, layout) for each in accesses}
            function.rewriter.erase_all(accesses)
            function.rewriter.substitute({old: new for old, new in made.items() if new is not None})
            context.count("volatile accesses split", len(accesses))


def _accessed(access: Instruction) -> Type:
    return access.type if access.opcode == "load" else access.operands[0].type


def _can_split(access: Instruction, layout: DataLayout) -> bool:
    """An atomic one cannot be, nor one whose lanes share bytes."""
    if access.opcode not in ("load", "store") or access.form.flags != _VOLATILE:
        return False
    type = _accessed(access)
    return type.lanes > 0 and layout.is_sized(type) and layout.bits(type.scalar) % 8 == 0


def _split(access: Instruction, layout: DataLayout) -> Value | None:
    """For a load, the vector of its lanes."""
    builder, type = Builder.before(access), _accessed(access)
    align, size = access.form.align or layout.align(type), layout.store_size(type.scalar)
    metadata = access.attachments_among(ACCESS_METADATA)
    loaded: list[Value] = []
    for at, place in enumerate(builder.lane_pointers(type.scalar, access.operands[-1], type.lanes)):
        own = align_at(align, at * size)
        if access.opcode == "load":
            loaded.append(builder.load(type.scalar, place, own, f"{access.stem}.i{at}", metadata, _VOLATILE))
        else:
            builder.store(builder.extract(access.operands[0], at), place, own, metadata, _VOLATILE)
    return builder.vector(type, loaded, access.stem) if loaded else None

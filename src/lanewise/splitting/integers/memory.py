"""Loads and stores of odd integers. The pieces touch exactly the bytes that the whole did."""

from __future__ import annotations

from ...ir import I8, align_at, int_type, zero
from ...ir.opcodes import ACCESS_METADATA
from .arithmetic import LimbArithmetic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, IntType, Value
    from .limbs import Limbs, LimbTable

_KEPT = ACCESS_METADATA | {"invariant.load"}
# An LLVM may align a wide integer otherwise than this module's layout says, but never less than this.
_PORTABLE_ALIGN = 4


def split_access(table: LimbTable, access: Instruction) -> str:
    """Replace a load or a store, or say why it stays."""
    form, layout = access.form, table.function.module.layout
    if not form.is_simple_access:
        return f"it is marked {' '.join(form.flags)}, so it must stay one access"
    if layout is None:
        return "the data layout is unknown"
    is_load = form.opcode == "load"
    type = form.type if is_load else form.operand_types[0]
    size, align = layout.store_size(type), form.align or min(layout.align(type), _PORTABLE_ALIGN)
    builder, pointer, name = table.replace(access), table.scalar(access.inputs[-1]), access.stem
    metadata = access.attachments_among(_KEPT)
    parts: list[Value] = [*map(zero, table.limbs.types(type))] if is_load else table.parts(access.inputs[0])
    for start, piece in _pieces(table.limbs, size):
        offset = size - start - piece.bits // 8 if layout.big_endian else start
        address = builder.gep(I8, pointer, (offset,), f"{pointer.stem}.{offset}") if offset else pointer
        at, shift = divmod(8 * start, parts[0].type.bits)
        if is_load:
            made = builder.load(piece, address, align_at(align, offset), name, metadata)
            placed = builder.binary("shl", builder.resize(made, parts[at].type, name), shift, name)
            parts[at] = builder.binary("or", parts[at], placed, name)
        else:
            value = builder.resize(builder.binary("lshr", parts[at], shift, "piece"), piece, "piece")
            table.effects.append(builder.store(value, address, align_at(align, offset), metadata))
    if is_load:
        # The spare bits of the last byte may be anything.
        table.define(
            access, LimbArithmetic(builder, name).cleared(parts, type.bits) if type.bits % 8 else parts
        )
    return ""


def _pieces(limbs: Limbs, size: int) -> list[tuple[int, IntType]]:
    """The first byte and the type of each, counted from the lowest bits. None lies in two limbs."""
    found, start = [], 0
    for width in reversed(limbs.widths):
        while start + width // 8 <= size:
            found.append((start, int_type(width)))
            start += width // 8
    return found

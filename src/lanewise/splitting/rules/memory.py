"""Loads, stores and updates. Lane i of a vector is i times the lane's width in, on either endianness."""

from __future__ import annotations

from ...ir import Instruction, align_at
from ...ir.names import lane_ref
from ...ir.opcodes import ACCESS_METADATA
from .bulk import MOST_STORED_PIECES, store_as_bytes
from .splitter import piece_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Form, Type, Value
    from ..lanes import LaneTable
    from .splitter import LaneSplitter

_KEPT = ACCESS_METADATA | {"dbg", "invariant.load", "noundef", "range"}
# Without these, a GPU's back end may make a loop of each update.
_KEPT_ON_UPDATES = _KEPT | {
    "mmra",
    "noalias.addrspace",
    "amdgpu.no.fine.grained.memory",
    "amdgpu.no.remote.memory",
    "amdgpu.ignore.denormal.mode",
}


def split_load(splitter: LaneSplitter, table: LaneTable, load: Instruction, width: int) -> None:
    forms = _forms(splitter, load, load.type, width)
    if forms:
        builder, prefix = table.replace(load), f"%{load.stem}"
        addresses, attached = (
            _addresses(table, load.inputs[0], load.type, width),
            load.attachments_among(_KEPT),
        )
        made = [
            Instruction(form, [addresses[i]], lane_ref(prefix, i), attached) for i, form in enumerate(forms)
        ]
        builder.out += made
        table.define(load, list(made), width)


def split_store(splitter: LaneSplitter, table: LaneTable, store: Instruction, width: int) -> None:
    vector, pointer = store.operands
    forms = _forms(splitter, store, vector.type, width)
    if forms and not (len(forms) > MOST_STORED_PIECES and store_as_bytes(table, store)):
        builder, pieces = table.replace(store), table.pieces(vector, width)
        addresses, attached = _addresses(table, pointer, vector.type, width), store.attachments_among(_KEPT)
        made = [Instruction(form, [pieces[i], addresses[i]], "", attached) for i, form in enumerate(forms)]
        builder.out += made
        table.effects += made


def split_update(splitter: LaneSplitter, table: LaneTable, update: Instruction, width: int) -> None:
    """An `atomicrmw elementwise` is defined as one for each lane, each with the ordering of the whole."""
    pointer, vector = update.operands
    forms = _forms(splitter, update, vector.type, width)
    if forms:
        builder, lanes = table.replace(update), table.pieces(vector, width)
        addresses = _addresses(table, pointer, vector.type, width)
        attached = update.attachments_among(_KEPT_ON_UPDATES)
        made = [
            Instruction(form, [addresses[i], lanes[i]], lane_ref(f"%{update.stem}", i), attached)
            for i, form in enumerate(forms)
        ]
        builder.out += made
        table.effects += made
        table.define(update, list(made), width)


def _forms(splitter: LaneSplitter, access: Instruction, vector: Type, width: int) -> list[Form]:
    """The access of each piece; none if it cannot be split."""
    form = access.form
    found = splitter.forms.get((form, width))
    if found is not None or not vector.lanes:
        return found or []
    layout, module = splitter.module.layout, splitter.module
    if layout is None or not layout.is_sized(vector):
        splitter.leave(access, "the data layout is unknown")
        return []
    if layout.bits(vector.scalar) % 8:
        splitter.leave(access, "its lanes share bytes")
        return []
    is_update, flags = (
        form.opcode == "atomicrmw",
        tuple([each for each in form.flags if each != "elementwise"]),
    )
    align = form.align or (layout.store_size(vector) if is_update else layout.align(vector))
    stride = layout.store_size(vector.scalar)
    shared: dict[tuple[Type, int], Form] = {}
    found = splitter.forms[form, width] = []
    for start in range(0, vector.lanes, width):
        piece, piece_align = key = (
            piece_type(vector, min(width, vector.lanes - start)),
            align_at(align, start * stride),
        )
        if key not in shared:
            pointer = module.dialect.pointer_like(form.operand_types[0 if is_update else -1], piece)
            types = (
                (pointer,) if form.opcode == "load" else (pointer, piece) if is_update else (piece, pointer)
            )
            shared[key] = form.changed(operand_types=types, type=piece, flags=flags, align=piece_align)
        found.append(shared[key])
    return found


def _addresses(table: LaneTable, pointer: Value, vector: Type, width: int) -> list[Value]:
    addresses = table.addresses(table.scalar(pointer), vector)
    if width == 1:
        return addresses
    return [
        table.builder.pointer_to(piece_type(vector, min(width, vector.lanes - start)), addresses[start])
        for start in range(0, vector.lanes, width)
    ]

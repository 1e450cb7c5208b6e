"""Instructions whose result lane i comes from lane i of each operand, and PHIs."""

from __future__ import annotations

from ...ir.opcodes import BINARY, CASTS, COMPARES, UNARY
from ..table import NO_ROOM, has_room
from .splitter import columns_of, emit_pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction
    from ..lanes import LaneTable
    from .splitter import LaneSplitter

LANEWISE = BINARY | UNARY | COMPARES | CASTS | {"select", "getelementptr"}
LANE_METADATA = ("dbg", "fpmath", "unpredictable")


def split_lanewise(splitter: LaneSplitter, table: LaneTable, instruction: Instruction, width: int) -> None:
    form = instruction.form
    if not form.type.lanes:
        return
    builder = table.replace(instruction, instruction.attachments_among(LANE_METADATA))
    forms = splitter.piece_forms(form, form.type.lanes, width)
    columns = columns_of(table, instruction.inputs, len(forms), width)
    if form.opcode == "select" and not form.operand_types[0].lanes:
        choices = {pair for pair in zip(columns[1], columns[2], strict=True) if pair[0] is not pair[1]}
        # An undef condition could choose differently in each lane.
        if len(choices) > 1:
            attached, builder.attachments = builder.attachments, instruction.location
            columns[0], builder.attachments = [builder.frozen(columns[0][0])] * len(forms), attached
    table.define(instruction, emit_pieces(builder, forms, columns, instruction.stem), width)


def split_phi(splitter: LaneSplitter, table: LaneTable, phi: Instruction, width: int) -> None:
    form, values = phi.form, phi.operands[::2]
    if not form.type.lanes or not values:
        return
    if not has_room(phi):
        splitter.leave(phi, NO_ROOM)
        return
    forms, stem = splitter.piece_forms(form, form.type.lanes, width), phi.stem
    if width > 1:
        table.widths[phi] = width
    table.define(phi, table.split_phi(phi, forms, [f"{stem}.i{index}" for index in range(len(forms))]), width)

"""Instructions whose result lane i comes from lane i of each operand, and PHIs."""

from __future__ import annotations

from ...ir import Instruction
from ...ir.opcodes import BINARY, CASTS, COMPARES, UNARY
from ..lanes.table import has_place_after
from .splitter import columns_of, emit_pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Value
    from ..lanes import LaneTable
    from .splitter import Splitter

LANEWISE = BINARY | UNARY | COMPARES | CASTS | {"select", "getelementptr"}
LANE_METADATA = ("dbg", "fpmath", "unpredictable")


def split_lanewise(splitter: Splitter, table: LaneTable, instruction: Instruction, width: int) -> None:
    form = instruction.form
    if not form.type.lanes:
        return
    builder = table.replace(instruction, instruction.metadata_among(LANE_METADATA))
    forms = splitter.piece_forms(form, form.type.lanes, width)
    columns = columns_of(table, instruction.inputs, len(forms), width)
    if form.opcode == "select" and not form.operand_types[0].lanes:
        choices = {pair for pair in zip(columns[1], columns[2], strict=True) if pair[0] is not pair[1]}
        # An undef condition could choose differently in each lane.
        if len(choices) > 1:
            attached, builder.attached = builder.attached, instruction.location
            columns[0], builder.attached = [builder.frozen(columns[0][0])] * len(forms), attached
    table.define(instruction, emit_pieces(builder, forms, columns, instruction.stem), width)


def split_phi(splitter: Splitter, table: LaneTable, phi: Instruction, width: int) -> None:
    form, values = phi.form, phi.operands[::2]
    if not form.type.lanes or not values:
        return
    if not has_place_after(phi) or not all(map(has_place_after, values)):
        splitter.context.leave(phi, "there is no place to take an incoming value apart")
        return
    forms = splitter.piece_forms(form, form.type.lanes, width)
    if any(_may_be_split_later(table, value) for value in values):
        table.define_phi(phi, forms, width)
        return
    builder, stem = table.replace(phi), phi.stem
    rows = table.incoming(phi, width)
    pieces: dict[tuple[Value, ...], Value] = {}
    for index, row in enumerate(rows):
        if row not in pieces:
            # A value that comes in on every edge is defined above them all.
            is_same = len(set(row[::2])) == 1
            pieces[row] = row[0] if is_same else builder.emit(forms[index], list(row), f"{stem}.i{index}")
    table.define(phi, [pieces[row] for row in rows], width)


def _may_be_split_later(table: LaneTable, value: Value) -> bool:
    return isinstance(value, Instruction) and value.block not in table.visited

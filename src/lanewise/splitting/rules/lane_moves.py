"""Extracts, inserts and shuffles. With constant indices they leave no instruction."""

from __future__ import annotations

from ...ir import Constant, Int, Poison, Undef, undef
from ...ir.attachments import NO_ATTACHMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value
    from ..lanes import LaneTable
    from .splitter import LaneSplitter


def split_extract(splitter: LaneSplitter, table: LaneTable, extract: Instruction, width: int) -> None:
    vector, index = extract.operands[0], table.scalar(extract.operands[1])
    if _is_out_of_range(index, vector):
        table.define(extract, [table.replace(extract).dialect.unused(extract.type)])
    elif isinstance(index, Int):
        if vector in table.gone or (isinstance(vector, Constant) and vector.member(index.value)):
            table.replace(extract, NO_ATTACHMENTS)
            table.define(extract, [table.lanes(vector)[index.value]])
        else:
            table.remember_extract(extract, index.value)
    elif splitter.variable_indices and width == 1:
        builder, lanes = table.replace(extract), table.lanes(vector)
        # An index past the end gives poison, so lane 0 will do for it.
        chosen = lanes[0]
        for lane, is_chosen in _comparisons(builder, index, range(1, len(lanes))):
            chosen = builder.select(is_chosen, lanes[lane], chosen, f"{extract.stem}.upto{lane}")
        table.define(extract, [chosen])


def split_insert(splitter: LaneSplitter, table: LaneTable, insert: Instruction, width: int) -> None:
    vector, value, index = insert.operands
    value, index = table.scalar(value), table.scalar(index)
    if _is_out_of_range(index, vector):
        table.define(insert, [table.replace(insert).dialect.unused(value.type)] * vector.type.lanes)
    elif isinstance(index, Int):
        builder = table.replace(insert)
        if width == 1:
            table.define_with_lane(insert, vector, index.value, value)
            return
        pieces, (at, lane) = table.pieces(vector, width).copy(), divmod(index.value, width)
        pieces[at] = (
            builder.insert(pieces[at], value, lane, f"{insert.stem}.i{at}")
            if pieces[at].type.lanes
            else value
        )
        table.define(insert, pieces, width)
    elif splitter.variable_indices and width == 1:
        builder = table.replace(insert)
        lanes = table.lanes(vector).copy()
        for lane, is_chosen in _comparisons(builder, index, range(len(lanes))):
            lanes[lane] = builder.select(is_chosen, value, lanes[lane], f"{insert.stem}.i{lane}")
        table.define(insert, lanes)


def split_shuffle(splitter: LaneSplitter, table: LaneTable, shuffle: Instruction, width: int) -> None:
    first, second, mask = shuffle.operands
    picks, count = mask.members() if isinstance(mask, Constant) else None, first.type.lanes
    if width > 1 or picks is None:
        return
    indices = [
        pick.value if isinstance(pick, Int) else -1 if isinstance(pick, (Undef, Poison)) else 2 * count
        for pick in picks
    ]
    highest = max(indices)
    if highest >= 2 * count:
        raise table.function.error(shuffle, f"a shuffle's mask must hold lane numbers below {2 * count}")
    dialect, lane = table.replace(shuffle).dialect, first.type.scalar
    lanes = table.lanes(first) + (table.lanes(second) if highest >= count else [])
    if -1 in indices:
        lanes.append(dialect.unused(lane) if dialect.shuffles_make_poison else undef(lane))
    table.define(shuffle, [lanes[index] for index in indices])


def _is_out_of_range(index: Value, vector: Value) -> bool:
    """An undef index is too, if its type can count past the last lane."""
    if isinstance(index, Undef):
        return index.type.bits >= vector.type.lanes.bit_length()
    return isinstance(index, Poison) or (isinstance(index, Int) and index.value >= vector.type.lanes)


def _comparisons(builder: Builder, index: Value, lanes: range) -> list[tuple[int, Value]]:
    """Whether `index` is each lane that its type can express."""
    expressible = [lane for lane in lanes if lane.bit_length() <= index.type.bits]
    fixed = builder.frozen(index) if len(expressible) > 1 else index
    return [(lane, builder.icmp("eq", fixed, lane, f"{index.stem}.is{lane}")) for lane in expressible]

"""Bitcasts between vectors. Where the lane count changes, each group of lanes is cast on its own."""

from __future__ import annotations

from ...ir import Float, Instruction, Int, vector_type
from ...ir.types import ByteType, byte_type
from ..regrouping import can_regroup, group_sizes, regroup
from .lanewise import split_lanewise
from .splitter import emit_pieces, piece_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Type, Value
    from ..lanes import LaneTable
    from .splitter import LaneSplitter


def split_bitcast(splitter: LaneSplitter, table: LaneTable, cast: Instruction, width: int) -> None:
    source, result = cast.operands[0].type, cast.type
    if source.lanes == result.lanes:
        split_lanewise(splitter, table, cast, width)
    elif isinstance(source.scalar, ByteType) or isinstance(result.scalar, ByteType):
        return
    elif source.lanes and result.lanes and not (source.lanes % result.lanes and result.lanes % source.lanes):
        if max(source.scalar.bits, result.scalar.bits) > splitter.min_bits or not splitter.min_bits:
            recast_lanes(table, cast, by_shifts=False)
        else:
            _recast_pieces(table, cast, width)


def recast_lanes(table: LaneTable, cast: Instruction, by_shifts: bool) -> None:
    """Without `by_shifts`, a group goes through a short vector, which takes fewer instructions."""
    value, lane, layout = cast.operands[0], cast.type.scalar, table.function.module.layout
    builder, old = table.replace(cast), value.type.scalar
    lanes = table.lanes(value) if value.type.lanes else [table.scalar(value)]
    size = group_sizes(old, lane)[0]
    groups = [tuple(lanes[start : start + size]) for start in range(0, len(lanes), size)]
    made: dict[tuple[Value, ...], list[Value]] = {}
    for group in groups:
        if group in made:
            continue
        if (lane, group) in table.regrouped:
            made[group] = table.regrouped[lane, group]
            continue
        start = len(builder.out)
        folds = all(isinstance(each, (Int, Float)) for each in group)
        if layout and (by_shifts or folds) and can_regroup(old) and can_regroup(lane):
            made[group] = regroup(builder, list(group), lane, layout.big_endian, cast.stem)
        else:
            made[group] = _through_vector(builder, group, lane, cast.stem)
        # Casting back may give the old lanes: they are defined earlier, and are poison no more often. That
        # does not hold for a value that was there before, whose other users know nothing of this cast.
        if set(builder.out[start:]).issuperset(made[group]):
            table.regrouped[old, tuple(made[group])] = list(group)
    table.define(cast, [each for group in groups for each in made[group]])


def recast_bytes(table: LaneTable, cast: Instruction) -> None:
    """A byte type has no shifts, and keeps poison and pointers bit by bit. Only memory does the same."""
    value, layout = cast.operands[0], table.function.module.layout
    if layout is None or not layout.is_sized(value.type):
        return
    old, new = (byte_type(layout.bits(each.scalar)) for each in (value.type, cast.type))
    if old.bits % 8 or new.bits % 8:
        return
    size = layout.store_size(value.type)
    builder, room = table.replace(cast), table.stack_room(size, f"{cast.stem}.bytes")
    lanes = table.lanes(value) if value.type.lanes else [table.scalar(value)]
    for lane, place in zip(lanes, builder.lane_pointers(old, room, len(lanes)), strict=True):
        table.effects.append(builder.store(builder.cast("bitcast", lane, old, cast.stem), place, 1))
    places = builder.lane_pointers(new, room, cast.type.lanes or 1)
    loaded = [builder.load(new, place, 1, cast.stem) for place in places]
    table.define(cast, [builder.cast("bitcast", each, cast.type.scalar, cast.stem) for each in loaded])


def _through_vector(builder: Builder, group: tuple[Value, ...], lane: Type, stem: str) -> list[Value]:
    if len(group) > 1:
        packed = builder.vector(vector_type(group[0].type, len(group)), group, stem)
        return [builder.cast("bitcast", packed, lane, stem)]
    count = group[0].type.bits // lane.bits
    packed = builder.cast("bitcast", group[0], vector_type(lane, count), stem)
    return [builder.extract(packed, index, f"{stem}.part") for index in range(count)]


def _recast_pieces(table: LaneTable, cast: Instruction, wide_width: int) -> None:
    """`wide_width` lanes of the wider kind make a piece."""
    value, result = cast.operands[0], cast.type
    fewest = min(value.type.lanes, result.lanes)
    if wide_width >= fewest:
        return
    builder, width = table.replace(cast), wide_width * result.lanes // fewest
    pieces = table.pieces(value, wide_width * value.type.lanes // fewest)
    types = [piece_type(result, min(width, result.lanes - start)) for start in range(0, result.lanes, width)]
    forms = [builder.form("bitcast", (piece,), type) for piece, type in zip(pieces, types, strict=True)]
    table.define(cast, emit_pieces(builder, forms, [pieces], cast.stem), width)

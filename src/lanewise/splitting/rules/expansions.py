"""Rules for what LLVM's scalarizer leaves: they belong to `expand-intrinsics`, and share the lane table."""

from __future__ import annotations

from ...intrinsics import CallLanes, row_of
from ...ir import I8, Int, Poison, StructType, Undef, align_at, int_type, zero
from ...ir.opcodes import ACCESS_METADATA
from ...ir.types import ByteType
from ..regrouping import can_regroup, regroup
from .bitcasts import recast_bytes, recast_lanes
from .lane_moves import split_extract, split_insert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Type, Value
    from ..lanes import LaneTable
    from .splitter import LaneSplitter, Rule


def expand_call(splitter: LaneSplitter, table: LaneTable, call: Instruction, width: int) -> None:
    row = row_of(call)
    if row is None or row.compute is None:
        return
    builder, type = table.replace(call), call.type
    lanes = row.compute(
        CallLanes(call, builder, [table.scalar(each) for each in call.arguments], table.lanes)
    )
    table.effects += [new for new in builder.out if not new.ref]
    if isinstance(type, StructType):
        members = table.structs[call] = []
        for field in type.fields:
            members.append(lanes[: field.lanes or 1])
            lanes = lanes[field.lanes or 1 :]
    elif call.ref:
        table.define(call, list(lanes))


def expand_bitcast(splitter: LaneSplitter, table: LaneTable, cast: Instruction, width: int) -> None:
    """Between vectors of different lengths, or between a vector and a scalar."""
    source, result = cast.operands[0].type, cast.type
    if source.lanes == result.lanes:
        return
    if source.lanes + result.lanes == 1 and not can_regroup(source.scalar) and not source.bits:
        # <1 x ptr> and ptr.
        builder, value = table.replace(cast), cast.operands[0]
        lane = table.lanes(value)[0] if source.lanes else table.scalar(value)
        table.define(cast, [builder.cast("bitcast", lane, result.scalar, cast.stem)])
    elif splitter.module.layout and can_regroup(source.scalar) and can_regroup(result.scalar):
        recast_lanes(table, cast, by_shifts=True)
    elif isinstance(source.scalar, ByteType) or isinstance(result.scalar, ByteType):
        recast_bytes(table, cast)


def expand_variable_index(splitter: LaneSplitter, table: LaneTable, move: Instruction, width: int) -> None:
    if not isinstance(move.operands[-1], Int):
        (split_insert if move.type.lanes else split_extract)(splitter, table, move, width)


def expand_packed_load(splitter: LaneSplitter, table: LaneTable, load: Instruction, width: int) -> None:
    layout, type = splitter.module.layout, load.type
    if layout is None or not _is_packed(type):
        return
    builder, pointer = table.replace(load), table.scalar(load.operands[0])
    align, metadata = load.form.align or layout.align(type), load.attachments_among(ACCESS_METADATA)
    unit = _unit_of(type)
    words: list[Value] = [
        builder.load(unit, place, align_at(align, at), load.stem, metadata)
        for at, place in enumerate(_unit_places(builder, pointer, type))
    ]
    table.define(load, regroup(builder, words, type.scalar, layout.big_endian, load.stem))


def expand_packed_store(splitter: LaneSplitter, table: LaneTable, store: Instruction, width: int) -> None:
    vector, pointer = store.operands
    layout, type = splitter.module.layout, vector.type
    if layout is None or not _is_packed(type):
        return
    builder = table.replace(store)
    lanes = table.lanes(vector)
    # Frozen, or one poison lane would spoil its neighbours.
    frozen = {
        lane: zero(lane.type) if isinstance(lane, (Undef, Poison)) else builder.frozen(lane)
        for lane in dict.fromkeys(lanes)
    }
    words = regroup(builder, [frozen[lane] for lane in lanes], _unit_of(type), layout.big_endian, "packed")
    places = _unit_places(builder, table.scalar(pointer), type)
    align, metadata = store.form.align or layout.align(type), store.attachments_among(ACCESS_METADATA)
    for at, word in enumerate(words):
        table.effects.append(builder.store(word, places[at], align_at(align, at), metadata))


def _unit_of(packed: Type) -> Type:
    """A packed vector is accessed by bytes, so that poison in memory stays in its own.

    But memory that was written with a type that has spare bits may only be read with one as wide.
    """
    return int_type(packed.bits) if packed.bits % 8 else I8


def _unit_places(builder: Builder, pointer: Value, packed: Type) -> list[Value]:
    return builder.lane_pointers(I8, pointer, packed.bits // 8) if _unit_of(packed) is I8 else [pointer]


def _is_packed(type: Type) -> bool:
    return type.lanes > 0 and type.scalar.bits % 8 != 0


EXPANSIONS: dict[str, Rule] = {
    "call": expand_call,
    "bitcast": expand_bitcast,
    "extractelement": expand_variable_index,
    "insertelement": expand_variable_index,
    "load": expand_packed_load,
    "store": expand_packed_store,
}

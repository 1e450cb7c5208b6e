"""Values as the bytes that a store writes and a load reads."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import PointerType, Type
from ..terms.bits import and_, concat, eq, extract, is_zero, ite, not_, or_
from ..terms.contents import SmtByte
from ..terms.provenance import no_provenance, provenance_of_number
from ..terms.table import FALSE, TRUE, UNDEF, SmtTerm, const, unknown
from .lanes import Lanes, SmtLane, any_set, poison_mask
from .machine import Machine

_PADDING = "padding byte"


def decode(
    machine: Machine, data: Sequence[SmtByte], offset: int, type: Type, reads_padding: SmtTerm = TRUE
) -> Lanes:
    """A scalar or a vector from its bytes. It is poison if no store of its type pads it so."""
    lane_types = machine.lane_types
    big, width, count = lane_types.layout.big_endian, lane_types.width(type.scalar), type.lanes or 1
    data = data[offset : offset + lane_types.layout.store_size(type)]
    lowest_first = data[::-1] if big else data
    lanes = []
    for index in range(count):
        low = (count - 1 - index if big else index) * width
        used = lowest_first[low // 8 : (low + width + 7) // 8][::-1]
        bits = extract(concat([byte.bits for byte in used]), low % 8, width)
        masks = [byte.poison for byte in used]
        poison = any_set(masks if width % 8 == 0 else [extract(concat(masks), low % 8, width)])
        provenance = None
        if isinstance(type.scalar, PointerType):
            whole = and_(*[eq(byte.provenance, used[0].provenance) for byte in used[1:]])
            is_number = or_(not_(whole), eq(used[0].provenance, no_provenance()))
            provenance = ite(is_number, provenance_of_number(bits), used[0].provenance)
        lanes.append(SmtLane(bits, poison, provenance))
    if spare := -count * width % 8:
        padding, spoiled = (extract(plane, 8 - spare, spare) for plane in lowest_first[-1][:2])
        is_odd = and_(reads_padding, not_(is_zero(and_(padding, not_(spoiled), not_(_loose_bits(spare))))))
        if is_odd is not FALSE:
            is_set = and_(reads_padding, not_(is_zero(padding)))
            machine.doubt(f"a load of {type} from bits that were not stored as one is not modelled", is_set)
            lanes = [lane.poisoned(is_odd) for lane in lanes]
    return lanes


def encode(machine: Machine, lanes: Lanes, type: Type, is_initial: bool = False) -> list[SmtByte]:
    """The bytes of any value. Padding is undef, but in the last byte of an initial value it is zero."""
    lane_types = machine.lane_types
    big, start = lane_types.layout.big_endian, 0
    data: dict[int, SmtByte] = {}
    for offset, piece in lane_types.pieces(type):
        count, size = piece.lanes or 1, lane_types.layout.store_size(piece)
        own = lanes[start : start + count] if big else lanes[start : start + count][::-1]
        start, width = start + count, own[0].bits.width
        if spare := 8 * size - count * width:
            free = const(spare, 0) if is_initial else machine.choose("padding", spare, taint=UNDEF)
            own = [SmtLane(and_(free, _loose_bits(spare))), *own]
        if width % 8:
            own = [SmtLane(concat([lane.bits for lane in own]), concat([poison_mask(lane) for lane in own]))]
        else:
            own = [SmtLane(lane.bits, poison_mask(lane), lane.provenance) for lane in own]
        lowest_first = [
            SmtByte(
                extract(lane.bits, low, 8), extract(lane.poison, low, 8), lane.provenance or no_provenance()
            )
            for lane in reversed(own)
            for low in range(0, lane.bits.width, 8)
        ]
        data.update(enumerate(lowest_first[::-1] if big else lowest_first, offset))
    return [
        data.get(at) or SmtByte(machine.choose(_PADDING, 8, taint=UNDEF), const(8, 0), no_provenance())
        for at in range(lane_types.layout.store_size(type))
    ]


def _loose_bits(spare: int) -> SmtTerm:
    """Of the bits that pad a value such as an `i1` to whole bytes, those that a store may set.

    Releases differ: LLVM 23 sets none, earlier ones do not say, and a load may count on what a store does.
    """
    return unknown("what pads a value to whole bytes", spare)


def is_padding(bits: SmtTerm) -> bool:
    """Whether a stored byte lies between the members of an aggregate."""
    return bits.op == "var" and bits.taint == UNDEF and bits.detail[0] == _PADDING

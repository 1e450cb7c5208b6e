"""Values as the bytes that a store writes and a load reads."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import PointerType, Type
from ..terms.bits import and_, concat, eq, extract, is_zero, ite, not_, or_
from ..terms.contents import Byte
from ..terms.provenance import no_origin, origin_of_number
from ..terms.table import FALSE, TRUE, UNDEF, Term, const, unknown
from .lanes import Lane, Lanes, any_set, poison_mask
from .machine import Machine

_PADDING = "padding byte"


def decode(
    machine: Machine, data: Sequence[Byte], offset: int, type: Type, reads_padding: Term = TRUE
) -> Lanes:
    """A scalar or a vector from its bytes. It is poison if no store of its type pads it so."""
    shapes = machine.shapes
    big, width, count = shapes.layout.big_endian, shapes.width(type.scalar), type.lanes or 1
    data = data[offset : offset + shapes.layout.store_size(type)]
    lowest_first = data[::-1] if big else data
    lanes = []
    for index in range(count):
        low = (count - 1 - index if big else index) * width
        used = lowest_first[low // 8 : (low + width + 7) // 8][::-1]
        bits = extract(concat([byte.bits for byte in used]), low % 8, width)
        masks = [byte.poison for byte in used]
        poison = any_set(masks if width % 8 == 0 else [extract(concat(masks), low % 8, width)])
        origin = None
        if isinstance(type.scalar, PointerType):
            whole = and_(*[eq(byte.origin, used[0].origin) for byte in used[1:]])
            is_number = or_(not_(whole), eq(used[0].origin, no_origin()))
            origin = ite(is_number, origin_of_number(bits), used[0].origin)
        lanes.append(Lane(bits, poison, origin))
    if spare := -count * width % 8:
        padding, spoiled = (extract(plane, 8 - spare, spare) for plane in lowest_first[-1][:2])
        is_odd = and_(reads_padding, not_(is_zero(and_(padding, not_(spoiled), not_(_loose_bits(spare))))))
        if is_odd is not FALSE:
            is_set = and_(reads_padding, not_(is_zero(padding)))
            machine.doubt(f"a load of {type} from bits that were not stored as one is not modelled", is_set)
            lanes = [lane.poisoned(is_odd) for lane in lanes]
    return lanes


def encode(machine: Machine, lanes: Lanes, type: Type, is_initial: bool = False) -> list[Byte]:
    """The bytes of any value. Padding is undef, but in the last byte of an initial value it is zero."""
    shapes = machine.shapes
    big, start = shapes.layout.big_endian, 0
    data: dict[int, Byte] = {}
    for offset, piece in shapes.pieces(type):
        count, size = piece.lanes or 1, shapes.layout.store_size(piece)
        own = lanes[start : start + count] if big else lanes[start : start + count][::-1]
        start, width = start + count, own[0].bits.width
        if spare := 8 * size - count * width:
            free = const(spare, 0) if is_initial else machine.choose("padding", spare, taint=UNDEF)
            own = [Lane(and_(free, _loose_bits(spare))), *own]
        if width % 8:
            own = [Lane(concat([lane.bits for lane in own]), concat([poison_mask(lane) for lane in own]))]
        else:
            own = [Lane(lane.bits, poison_mask(lane), lane.origin) for lane in own]
        lowest_first = [
            Byte(extract(lane.bits, low, 8), extract(lane.poison, low, 8), lane.origin or no_origin())
            for lane in reversed(own)
            for low in range(0, lane.bits.width, 8)
        ]
        data.update(enumerate(lowest_first[::-1] if big else lowest_first, offset))
    return [
        data.get(at) or Byte(machine.choose(_PADDING, 8, taint=UNDEF), const(8, 0), no_origin())
        for at in range(shapes.layout.store_size(type))
    ]


def _loose_bits(spare: int) -> Term:
    """Of the bits that pad a value such as an `i1` to whole bytes, those that a store may set.

    Releases differ: LLVM 23 sets none, earlier ones do not say, and a load may count on what a store does.
    """
    return unknown("what pads a value to whole bytes", spare)


def is_padding(bits: Term) -> bool:
    """Whether a stored byte lies between the members of an aggregate."""
    return bits.op == "var" and bits.taint == UNDEF and bits.detail[0] == _PADDING

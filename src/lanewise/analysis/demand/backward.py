"""The demand on whole operands, from that on a whole result."""

from __future__ import annotations

from ...intrinsics.formulas import formulas_of
from ...intrinsics.generic.masked import masked_call
from ...ir import Constant, Instruction
from ...ir.opcodes import DIVISIONS
from ..known_bits import forward
from ..known_bits.bits import low_bits
from ..known_bits.shapes import recast
from ..known_bits.sources import aligned_bits
from . import transfer
from .masks import ALL, demand_of, lane_numbers, live_lanes, whole_lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..known_bits import KnownBits, Tables
    from ..known_bits.operations import Operation
    from ..known_bits.shapes import LaneShape


def operand_demands(
    tables: Tables, instruction: Instruction, operation: Operation, demand: int, known: list[KnownBits]
) -> list[int]:
    """One entry for each of `operation.shapes`. `demand` is not empty."""
    name, shape, shapes = operation.name, operation.shape, operation.shapes
    bits, live = demand & shape.mask, live_lanes(shape, demand)
    if operation.is_arithmetic:
        return _arithmetic(operation, bits, live, known)
    if name == "select":
        return _select(operation, bits, live, known[0])
    if name == "freeze":
        return [demand]
    if name == "bitcast":
        # One poison lane poisons all that it overlaps.
        overlapped = shapes[0].touched(recast(shape.spread(live), shape, shapes[0], tables.big_endian))
        return [demand_of(shapes[0], recast(bits, shape, shapes[0], tables.big_endian), overlapped)]
    if name == "extractelement":
        return [_in_lanes(shapes[0], bits, _named(known[1], shapes[0])), ALL]
    if name == "insertelement":
        return _insert(shape, bits, live, known[2])
    if name == "shufflevector":
        return _shuffle(operation, bits, live, tables.shuffle_mask(instruction))
    if name == "reduce":
        read = _lane(operation.predicate, "", bits, (shape.unknown, shape.unknown))[0]
        return [_in_lanes(shapes[0], read, shapes[0].all_lanes)]
    if name == "ptrmask":
        unread = low_bits(aligned_bits(instruction.arguments[0]))
        return [whole_lanes(shapes[0], live), _in_lanes(shapes[1], ~unread, live)]
    if name == "masked":
        return _masked(instruction, operation, demand, known)
    if name == "formula":
        return _formula(instruction, operation, bits, live)
    if name == "amdgcn":
        return [ALL] * len(shapes)
    return [whole_lanes(each, live) if each.lanes == shape.lanes else ALL for each in shapes]


def phi_demand(operation: Operation, demand: int) -> int:
    shape = operation.shape
    return demand if operation.moves_bits else whole_lanes(shape, live_lanes(shape, demand))


def _in_lanes(shape: LaneShape, bits: int, lanes: int) -> int:
    """The same bits of each of some lanes."""
    return demand_of(shape, shape.repeat(bits) & shape.spread(lanes), lanes)


def _named(index: KnownBits, shape: LaneShape) -> int:
    return sum([1 << lane for lane in forward.named_lanes(index, shape.lanes)])


def _lane(name: str, predicate: str, demand: int, known: tuple[KnownBits, ...]) -> tuple[int, ...]:
    if not any(each.zeros & each.ones for each in known):
        if name in transfer.BINARY:
            return transfer.BINARY[name](demand, known[0], known[1])
        if name in transfer.UNARY:
            return (transfer.UNARY[name](demand, known[0]),)
        if name in transfer.FUNNELS:
            return transfer.FUNNELS[name](demand, known[2])
        if name == "icmp":
            return transfer.icmp(predicate, known[0], known[1])
    # With a poison operand the lane is poison, whatever the others are; only a division can do worse.
    elif name not in DIVISIONS:
        return tuple([each.mask if each.zeros & each.ones else 0 for each in known])
    return tuple([each.mask for each in known])


def _arithmetic(operation: Operation, bits: int, live: int, known: list[KnownBits]) -> list[int]:
    name, shape, shapes = operation.name, operation.shape, operation.shapes
    if shape.lanes == 1:
        read = _lane(name, operation.predicate, bits, tuple(known))
        return [demand_of(each, mask, 1) for each, mask in zip(shapes, read, strict=True)]
    cases = list(zip(shape.split(bits), forward.lanes_of(operation, known), strict=True))
    results = {case: _lane(name, operation.predicate, case[0], case[1]) for case in dict.fromkeys(cases)}
    found = []
    for at, each in enumerate(shapes):
        # A division traps in a lane that nothing reads, too.
        if each.lanes == 1 or (at and name in DIVISIONS):
            found.append(ALL)
        else:
            packed = each.join([results[case][at] for case in cases]) & each.spread(live)
            dead = each.all_lanes & ~live if name in ("sdiv", "srem") else 0
            found.append(demand_of(each, packed | each.spread(dead), live | dead))
    return found


def _select(operation: Operation, bits: int, live: int, condition: KnownBits) -> list[int]:
    shape, chooser = operation.shape, operation.shapes[0]
    found = [ALL if chooser.lanes == 1 else whole_lanes(chooser, live)]
    if not operation.moves_bits:
        return [*found, whole_lanes(shape, live), whole_lanes(shape, live)]
    first, second = forward.decided_lanes(operation, condition)
    for lanes in (live & ~second, live & ~first):
        found.append(demand_of(shape, bits & shape.spread(lanes), lanes))
    return found


def _insert(shape: LaneShape, bits: int, live: int, index: KnownBits) -> list[int]:
    places = _named(index, shape) & live
    kept = live & ~places if index.is_constant else live
    read = shape.union(bits & shape.spread(places))
    scalar = 0 if not places else ALL if read == shape.lane_mask else 1 << shape.width | read
    return [demand_of(shape, bits & shape.spread(kept), kept), scalar, ALL]


def _shuffle(operation: Operation, bits: int, live: int, mask: list[int] | None) -> list[int]:
    if mask is None:
        return [ALL, ALL, ALL]
    source, wanted = operation.shapes[0], operation.shape.split(bits)
    count = source.lanes
    read, lanes = [0] * (2 * count), 0
    for lane in lane_numbers(live):
        if mask[lane] >= 0:
            read[mask[lane]] |= wanted[lane]
            lanes |= 1 << mask[lane]
    first = demand_of(source, source.join(read[:count]), lanes & source.all_lanes)
    return [first, demand_of(source, source.join(read[count:]), lanes >> count), ALL]


def _masked(instruction: Instruction, operation: Operation, demand: int, known: list[KnownBits]) -> list[int]:
    """The mask and each enabled lane's pointer stay, read or not: they decide which memory is touched."""
    shapes, call = operation.shapes, masked_call(instruction)
    found = [ALL] * len(shapes)
    if call is None:
        return found
    mask, data = known[call.mask_index], shapes[call.data_index]
    # A computed lane that is known to be off may yet be poison, and then it may touch memory.
    maybe_on = mask.maximum | mask.ones if isinstance(call.mask, Constant) else mask.mask
    maybe_off = mask.mask & ~mask.ones | mask.zeros
    if call.is_scattered:
        found[call.pointer_index] = whole_lanes(shapes[call.pointer_index], maybe_on)
    if call.reads:
        found[call.data_index] = demand & whole_lanes(data, maybe_off)
    elif call.operation != "histogram":
        found[call.data_index] = whole_lanes(data, maybe_on)
    return found


def _formula(call: Instruction, operation: Operation, bits: int, live: int) -> list[int]:
    shapes, formulas, arguments = operation.shapes, formulas_of(call), call.arguments
    if formulas is None:
        return [ALL] * len(shapes)
    read, lanes = [0] * len(shapes), [0] * len(shapes)
    for lane in lane_numbers(live):
        found = formulas.bits_read(lane) if call.type.lanes else formulas.bits_read(lane, bits)
        for (at, source), wanted in found.items():
            lanes[at] |= 1 << source
            read[at] |= wanted << source * shapes[at].width
    # Lanes that are always zero, or unspecified, read nothing. Yet no LLVM promises much of a call on poison.
    if not any(lanes):
        return [ALL] * len(shapes)
    demands = []
    for at, shape in enumerate(shapes):
        # An immediate is in no formula, and an MMX register has no shape.
        if shape.total != arguments[at].type.bits or (shape.lanes == 1 and not lanes[at]):
            demands.append(ALL)
        else:
            demands.append(
                demand_of(shape, read[at] if operation.moves_bits else shape.spread(lanes[at]), lanes[at])
            )
    return demands

"""Masked loads and stores. A disabled lane's memory is not touched, and its address may be anything."""

from __future__ import annotations

from ....ir import Type
from ...limits import Undecided
from ...terms.bits import add, and_, mul, or_, plus
from ...terms.table import FALSE, UNDEF, SmtTerm, const
from .. import integers
from ..encoding import decode, encode
from ..lanes import Lanes, SmtLane, pick
from ..machine import STAYS_POISON
from ..memory import space_of
from . import integer
from .table import IntrinsicCall, means


def enabled(call: IntrinsicCall, mask: Lanes) -> list[SmtTerm]:
    """Which lanes are on. An undefined mask lane is on or off."""
    return [lane.bits for lane in call.machine.freeze(mask)]


def blend(call: IntrinsicCall, mask: Lanes, tests: list[SmtTerm], loaded: Lanes, rest: Lanes) -> Lanes:
    machine, result = call.machine, []
    for lane, on, x, y in zip(mask, tests, loaded, rest, strict=True):
        spoiled = lane.poison
        if spoiled is not FALSE:
            # Poison may become any value. As a choice, that lets the source mirror an expansion exactly.
            spoiled = and_(spoiled, machine.choose(STAYS_POISON, 1, on))
        result.append(pick(on, x, y).poisoned(spoiled))
    return result


def _alignment(call: IntrinsicCall, pointer: int, data: Type) -> int:
    """Up to LLVM 21 it is the argument after the pointer, and 0 means the element's own."""
    if len(call.arguments) == 3:
        return call.alignment(pointer)
    return call.immediate(pointer + 1) or call.machine.lane_types.layout.align(data.scalar)


def _moved(pointer: SmtLane, offset: int) -> SmtLane:
    return pointer._replace(bits=plus(pointer.bits, offset))


def _base(call: IntrinsicCall, at: int, tests: list[SmtTerm], align: int) -> SmtLane:
    """The pointer of a contiguous access, which matters only if some lane is on."""
    pointer = call.arguments[at][0]
    if pointer.taint & UNDEF:
        pointer = call.machine.defined(pointer, "the address", or_(*tests))
    for on in tests:
        call.memory.require_alignment(pointer.bits, align, on)
    return pointer


def _byte_tests(call: IntrinsicCall, tests: list[SmtTerm], type: Type) -> list[SmtTerm]:
    """For each byte of a vector of packed lanes, whether it holds part of an enabled one."""
    layout, width = call.machine.lane_types.layout, type.scalar.bits
    order = -1 if layout.big_endian else 1
    lowest_first = tests[::order]
    spans = [
        lowest_first[8 * at // width : (8 * at + 7) // width + 1] for at in range(layout.store_size(type))
    ]
    return [or_(*span) for span in spans][::order]


def load_lanes(call: IntrinsicCall, at: int, tests: list[SmtTerm], type: Type, align: int) -> Lanes:
    memory, space, width = call.memory, space_of(call.types[at]), call.machine.lane_types.width(type.scalar)
    pointer = _base(call, at, tests, align)
    if width % 8 == 0:
        places = [_moved(pointer, index * width // 8) for index in range(len(tests))]
        return [
            memory.load(place, space, type.scalar, 1, on)[0] for place, on in zip(places, tests, strict=True)
        ]
    data, byte_tests = [], _byte_tests(call, tests, type)
    for offset, on in enumerate(byte_tests):
        data += memory.read(memory.access(_moved(pointer, offset), space, 1, 1, False, on), 1)
    return decode(
        call.machine, data, 0, type, byte_tests[0 if call.machine.lane_types.layout.big_endian else -1]
    )


def store_lanes(
    call: IntrinsicCall, at: int, tests: list[SmtTerm], values: Lanes, type: Type, align: int
) -> None:
    memory, space, width = call.memory, space_of(call.types[at]), call.machine.lane_types.width(type.scalar)
    pointer = _base(call, at, tests, align)
    if width % 8 == 0:
        for index, (lane, on) in enumerate(zip(values, tests, strict=True)):
            memory.store(_moved(pointer, index * width // 8), space, type.scalar, [lane], 1, on)
        return
    kept = load_lanes(call, at, tests, type, align)
    data = encode(call.machine, [pick(*each) for each in zip(tests, values, kept, strict=True)], type)
    for offset, on in enumerate(_byte_tests(call, tests, type)):
        memory.write(memory.access(_moved(pointer, offset), space, 1, 1, True, on), [data[offset]])


def gather_lanes(call: IntrinsicCall, at: int, tests: list[SmtTerm], type: Type, align: int) -> Lanes:
    space, pointers = space_of(call.types[at]), zip(call.arguments[at], tests, strict=True)
    return [call.memory.load(pointer, space, type.scalar, align, on)[0] for pointer, on in pointers]


def scatter_lanes(
    call: IntrinsicCall, at: int, tests: list[SmtTerm], values: Lanes, type: Type, align: int
) -> None:
    for pointer, lane, on in zip(call.arguments[at], values, tests, strict=True):
        call.memory.store(pointer, space_of(call.types[at]), type.scalar, [lane], align, on)


@means("masked.load masked.gather")
def _load(call: IntrinsicCall) -> Lanes:
    align, (mask, rest) = _alignment(call, 0, call.type), call.arguments[-2:]
    tests = enabled(call, mask)
    loaded = (load_lanes if call.name == "masked.load" else gather_lanes)(call, 0, tests, call.type, align)
    return blend(call, mask, tests, loaded, rest)


@means("masked.store masked.scatter")
def _store(call: IntrinsicCall) -> Lanes:
    align, tests = _alignment(call, 1, call.types[0]), enabled(call, call.arguments[-1])
    store = store_lanes if call.name == "masked.store" else scatter_lanes
    store(call, 1, tests, call.arguments[0], call.types[0], align)
    return []


def _consecutive(call: IntrinsicCall, at: int, tests: list[SmtTerm], scalar: Type) -> Lanes:
    """For each lane, the address after those of the enabled lanes before it."""
    lane_types = call.machine.lane_types
    size = lane_types.size(scalar)
    if lane_types.width(scalar) != 8 * size:
        raise Undecided(f"the stride of an expanding load or compressing store of {scalar} is not defined")
    pointer = _base(call, at, tests, call.alignment(at))
    width = pointer.bits.width
    call.machine.world.counted += tests
    offsets = [
        mul(integer.count_set(tests[:index], width), const(width, size)) for index in range(len(tests))
    ]
    return [pointer._replace(bits=add(pointer.bits, offset)) for offset in offsets]


@means("masked.expandload")
def _expand(call: IntrinsicCall) -> Lanes:
    _, mask, rest = call.arguments
    tests, scalar, space = enabled(call, mask), call.type.scalar, space_of(call.types[0])
    places = zip(_consecutive(call, 0, tests, scalar), tests, strict=True)
    return blend(
        call, mask, tests, [call.memory.load(place, space, scalar, 1, on)[0] for place, on in places], rest
    )


@means("masked.compressstore")
def _compress(call: IntrinsicCall) -> Lanes:
    values, _, mask = call.arguments
    tests, scalar = enabled(call, mask), call.types[0].scalar
    for place, lane, on in zip(_consecutive(call, 1, tests, scalar), values, tests, strict=True):
        call.memory.store(place, space_of(call.types[1]), scalar, [lane], 1, on)
    return []


@means(" ".join(f"experimental.vector.histogram.{name}" for name in ("add", "uadd.sat", "umin", "umax")))
def _histogram(call: IntrinsicCall) -> Lanes:
    pointers, (operand,), mask = call.arguments
    name, type, space = call.name.partition("histogram.")[2], call.types[1], space_of(call.types[0])
    align = call.machine.lane_types.layout.align(type)
    for pointer, on in zip(pointers, enabled(call, mask), strict=True):
        (old,) = call.memory.load(pointer, space, type, align, on)
        if name == "add":
            new = integers.binary(call.machine, name, (), old, operand)
        else:
            new = (integer.saturating if name == "uadd.sat" else integer.extreme)(name, old, operand)
        call.memory.store(pointer, space, type, [new], align, on)
    return []

"""The known bits of a whole result, from those of whole operands."""

from __future__ import annotations

from . import transfer
from .bits import KnownBits, never
from .shapes import recast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .operations import Operation
    from .shapes import LaneShape


def lanes_of(operation: Operation, operands: list[KnownBits]) -> list[tuple[KnownBits, ...]]:
    """For each result lane, that lane of each operand. A scalar operand is shared by all lanes."""
    count = operation.shape.lanes
    columns = [
        [known] * count if shape.lanes == 1 else shape.split_known(known)
        for shape, known in zip(operation.shapes, operands, strict=True)
    ]
    return list(zip(*columns, strict=True))


def arithmetic(operation: Operation, operands: list[KnownBits]) -> KnownBits:
    if operation.shape.lanes == 1:
        return _lane(operation, tuple(operands))
    if operation.name in ("and", "or", "xor"):
        return transfer.BINARY[operation.name](operands[0], operands[1])
    rows = lanes_of(operation, operands)
    results = {row: _lane(operation, row) for row in dict.fromkeys(rows)}
    return operation.shape.join_known([results[row] for row in rows])


def _lane(operation: Operation, operands: tuple[KnownBits, ...]) -> KnownBits:
    name, width, a = operation.name, operation.shape.width, operands[0]
    for operand in operands:
        if operand.zeros & operand.ones:
            return never(width)
    if name == "icmp":
        return transfer.icmp(operation.predicate, a, operands[1])
    if name in transfer.RESIZES:
        if "nneg" in operation.flags and not a.is_negative:
            a = KnownBits(a.width, a.zeros | a.sign, a.ones)
        return transfer.RESIZES[name](a, width)
    if name in transfer.UNARY:
        return transfer.UNARY[name](a)
    if name in transfer.FUNNELS:
        return transfer.FUNNELS[name](a, operands[1], operands[2])
    known = transfer.BINARY[name](a, operands[1])
    for flag in operation.flags if name in ("add", "sub", "mul") else ():
        if flag in ("nsw", "nuw"):
            known = known.both(transfer.without_wrapping(name, a, operands[1], flag == "nsw"))
    return known


def count_or_undef(operation: Operation, operands: list[KnownBits]) -> KnownBits:
    """A `ctlz` or `cttz` whose flag makes the count of a zero undef, which may have any bits."""
    known, shape = arithmetic(operation, operands), operation.shape
    counted = shape.mask if operands[1].zeros else shape.spread(shape.touched(operands[0].ones))
    return KnownBits(shape.total, known.zeros & counted, known.ones & counted)


def decided_lanes(operation: Operation, condition: KnownBits) -> tuple[int, int]:
    """The lanes in which a `select` surely takes its first arm, and those in which it takes its second."""
    every = operation.shape.all_lanes if condition.width == 1 else 1
    return condition.ones * every, (condition.zeros & ~condition.ones) * every


def select(operation: Operation, condition: KnownBits, a: KnownBits, b: KnownBits) -> KnownBits:
    if not operation.moves_bits:
        return operation.shape.unknown
    first, second = map(operation.shape.spread, decided_lanes(operation, condition))
    return KnownBits(a.width, (a.zeros | second) & (b.zeros | first), (a.ones | second) & (b.ones | first))


def bitcast(operation: Operation, a: KnownBits, big_endian: bool) -> KnownBits:
    source, result = operation.shapes[0], operation.shape
    # A poison lane is not taken to spoil its neighbours, since LLVM's code generator keeps them.
    unknown = a.zeros & a.ones if source.lanes != result.lanes else 0
    zeros, ones = (recast(each & ~unknown, source, result, big_endian) for each in (a.zeros, a.ones))
    return KnownBits(a.width, zeros, ones)


def named_lanes(index: KnownBits, count: int) -> list[int]:
    """The lanes, of `count`, that an index may name."""
    return [lane for lane in range(index.minimum, min(index.maximum + 1, count)) if index.allows(lane)]


def extract(shape: LaneShape, vector: KnownBits, index: KnownBits) -> KnownBits:
    lanes = named_lanes(index, shape.lanes)
    known = never(shape.width) if lanes else KnownBits(shape.width)
    for lane in lanes:
        known = known.either(shape.lane(vector, lane))
    return known


def insert(shape: LaneShape, vector: KnownBits, value: KnownBits, index: KnownBits) -> KnownBits:
    places = shape.spread(sum([1 << lane for lane in named_lanes(index, shape.lanes)]))
    zeros = vector.zeros & ~places | shape.repeat(value.zeros) & places
    ones = vector.ones & ~places | shape.repeat(value.ones) & places
    inserted = KnownBits(shape.total, zeros, ones)
    return inserted if index.is_constant else inserted.either(vector)


def shuffle(
    operation: Operation, a: KnownBits, b: KnownBits, mask: list[int], makes_poison: bool
) -> KnownBits:
    source = operation.shapes[0]
    # The last entry is what -1, an undefined lane of the mask, selects.
    zeros = [*source.split(a.zeros), *source.split(b.zeros), -makes_poison]
    ones = [*source.split(a.ones), *source.split(b.ones), -makes_poison]
    shape = operation.shape
    return KnownBits(
        shape.total, shape.join([zeros[at] for at in mask]), shape.join([ones[at] for at in mask])
    )


def reduce(operation: Operation, vector: KnownBits) -> KnownBits:
    # As in a bitcast, a poison lane does not spoil what the others decide.
    spoiled = vector.zeros & vector.ones
    lanes = KnownBits(vector.width, vector.zeros & ~spoiled, vector.ones & ~spoiled)
    known, *others = operation.shapes[0].split_known(lanes)
    for other in others:
        known = transfer.BINARY[operation.predicate](known, other)
    return known

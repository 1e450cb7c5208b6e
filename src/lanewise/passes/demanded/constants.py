"""Make constants of values whose demanded bits are known, and clear what is not read from constants."""

from __future__ import annotations

from ...analysis.demand.masks import live_lanes, outside, whole_lanes
from ...ir import Constant, Int, IntType, Poison, Undef, aggregate, integer, splat, zero
from .rules import Rewrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...analysis.known_bits import KnownBits
    from ...analysis.known_bits.shapes import LaneShape
    from ...ir import Dialect, Type

_SHRUNK: Final = frozenset("and or xor add sub mul select ptrmask".split())


def packed_constant(type: Type, shape: LaneShape, bits: int) -> Constant:
    lanes = [integer(type.scalar, lane) for lane in shape.split(bits)]
    return aggregate(type, lanes) if type.lanes else lanes[0]


def known_constant(
    dialect: Dialect, type: Type, shape: LaneShape, known: KnownBits, demand: int
) -> Rewrite | None:
    """A constant for a value whose demanded bits are all known. A live lane with none demanded is 0."""
    bits, live, settled = demand & shape.mask, live_lanes(shape, demand), known.zeros | known.ones
    if bits & ~settled:
        return None
    differs = shape.mask & ~settled | outside(shape, whole_lanes(shape, live))
    if dialect.has_poison:
        live &= ~shape.touched(known.zeros & known.ones)
    if not live:
        return Rewrite(dialect.unused(type), differs)
    if not isinstance(type.scalar, IntType):
        return None if bits else Rewrite(zero(type), outside(shape, demand))
    numbers = shape.split(known.ones)
    distinct = {number for lane, number in enumerate(numbers) if live >> lane & 1}
    if len(distinct) == 1:
        number = distinct.pop()
        return Rewrite(splat(type, integer(type.scalar, number)) if number else zero(type), differs)
    filler = dialect.unused(type.scalar)
    lanes = [
        integer(type.scalar, number) if live >> lane & 1 else filler for lane, number in enumerate(numbers)
    ]
    return Rewrite(aggregate(type, lanes), differs)


def _shrunk(name: str, lane: Constant, wanted: int, preferred: Constant | None) -> Constant:
    """Each choice is one that the next run makes again, so that none undoes another."""
    if not isinstance(lane, Int) or name not in _SHRUNK:
        return lane
    if isinstance(preferred, Int) and not (preferred.value ^ lane.value) & wanted:
        return preferred
    # A `not` is the form that other passes know.
    if name == "xor" and wanted and not wanted & ~lane.value:
        return integer(lane.type, -1)
    shrunk = integer(lane.type, lane.value & wanted)
    # Adding -128 is cheaper than adding 0xffff80.
    return lane if name in ("add", "sub", "mul") and abs(shrunk.signed) > abs(lane.signed) else shrunk


def trimmed(
    dialect: Dialect, name: str, constant: Constant, shape: LaneShape, demand: int, preferred: Constant | None
) -> Rewrite | None:
    """An operand of the operation `name`, without its unread bits and lanes. A splat stays one.

    `preferred` is a constant of the same type to turn into, if the two agree on all that is read.
    """
    type = constant.type
    old = constant.members() if type.lanes else [constant]
    if old is None:
        return None
    liked = (preferred.members() if type.lanes else [preferred]) if preferred else None
    if len(set(old)) == 1:
        new = [_shrunk(name, old[0], shape.union(demand), liked[0] if liked else None)] * len(old)
    else:
        live, new = live_lanes(shape, demand), []
        for at, wanted in enumerate(shape.split(demand)):
            if live >> at & 1:
                new.append(_shrunk(name, old[at], wanted, liked[at] if liked else None))
            else:
                new.append(old[at] if isinstance(old[at], (Undef, Poison)) else dialect.unused(type.scalar))
        # Lanes that were alike stay alike, as rules for splats need them to.
        if len({lane for at, lane in enumerate(old) if live >> at & 1}) == 1:
            at = (live & -live).bit_length() - 1
            shared = _shrunk(name, old[at], shape.union(demand), liked[at] if liked else None)
            new = [shared if live >> at & 1 else lane for at, lane in enumerate(new)]
    if new == old:
        return None
    differs = 0
    for at, before in enumerate(old):
        after = new[at]
        if isinstance(before, Int) and isinstance(after, Int):
            differs |= (before.value ^ after.value) << at * shape.width
        elif before is not after:
            differs |= whole_lanes(shape, 1 << at)
    return Rewrite(aggregate(type, new) if type.lanes else new[0], differs)

"""Target-independent intrinsics that make a mask, or that search or pack lanes by one."""

from __future__ import annotations

from ...ir import I1, I32, integer, zero
from ..notation import matching
from ..rows import Row
from ..scalar_code import combine_all, frozen, saturating
from .calls import bounded, lane_count, moves_by_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ...ir import Builder, Instruction, Value
    from ..rows import CallLanes


def lanes_below(builder: Builder, length: Value, count: int) -> list[Value]:
    """Whether each of `count` lane numbers is less than an unsigned length."""
    length, fitting = frozen(builder, length), min(count, 1 << min(length.type.bits, 32))
    below = [builder.icmp("ugt", length, lane, f"below.i{lane}") for lane in range(fitting)]
    return below + [zero(I1)] * (count - fitting)


def are_nonzero(builder: Builder, lanes: Sequence[Value]) -> list[Value]:
    return [lane if lane.type is I1 else builder.icmp("ne", lane, 0, "nonzero") for lane in lanes]


def first_true(builder: Builder, tests: Sequence[Value], otherwise: Value) -> Value:
    """The number of the first test that holds."""
    found = otherwise
    for lane in reversed(range(len(tests))):
        found = builder.select(tests[lane], integer(found.type, lane), found, "first")
    return found


def _steps(site: CallLanes) -> list[Value]:
    return [integer(site.call.type.scalar, lane) for lane in range(site.call.type.lanes)]


def _active_lanes(site: CallLanes) -> list[Value]:
    """`base + lane < end` without overflow is `lane < end - base` without underflow."""
    base, end = site.arguments
    return lanes_below(site.builder, saturating(site.builder, "sub", end, base, False), site.call.type.lanes)


def _trailing_zeros(site: CallLanes) -> list[Value]:
    tests = are_nonzero(site.builder, site.lanes(0))
    return [first_true(site.builder, tests, integer(site.call.type, len(tests)))]


def _before_first(site: CallLanes) -> list[Value]:
    builder, found = site.builder, []
    none_yet: Value = integer(I1, 1)
    for lane in site.lanes(0):
        none_yet = builder.select(frozen(builder, lane), zero(I1), none_yet, "before")
        found.append(none_yet)
    return found


def _last_active(site: CallLanes) -> list[Value]:
    found = site.arguments[2]
    for lane, is_on in zip(site.lanes(0), site.lanes(1), strict=True):
        found = site.builder.select(is_on, lane, found, "last")
    return [found]


def _match(site: CallLanes) -> list[Value]:
    builder, found = site.builder, []
    needles = [frozen(builder, each) for each in site.lanes(1)]
    for lane, is_on in zip(site.lanes(0), site.lanes(2), strict=True):
        lane = frozen(builder, lane)
        matches = combine_all(builder, "or", [builder.icmp("eq", lane, each) for each in needles], "match")
        found.append(builder.select(is_on, matches, zero(I1), "match"))
    return found


def _match_reads(call: Instruction, lane: int) -> Iterable[tuple[int, int]]:
    return [(0, lane), (2, lane), *[(1, at) for at in range(lane_count(call, 1))]]


def _compress(site: CallLanes) -> list[Value]:
    """Each chosen lane moves down by the number of gaps below it, one bit of that distance at a time.

    With the low bits first, no two lanes ever meet. A place that holds no chosen lane has the distance 0.
    """
    builder, values, nowhere = site.builder, list(site.lanes(0)), zero(I32)
    count, distances = len(values), []
    taken: Value = nowhere
    for lane, is_on in enumerate(site.lanes(1)):
        is_on = frozen(builder, is_on)
        gaps = builder.binary("sub", integer(I32, lane), taken, "gaps")
        distances.append(builder.select(is_on, gaps, nowhere, "distance"))
        taken = builder.binary("add", taken, builder.resize(is_on, I32, "on"), "taken")
    step = 1
    while step < count:
        for lane in range(step, count):
            distance, below = distances[lane], lane - step
            moves = builder.icmp("ne", builder.binary("and", distance, step, "bit"), 0, "moves")
            values[below] = builder.select(moves, values[lane], values[below], "packed")
            distances[below] = builder.select(moves, distance, distances[below], "distance")
            distances[lane] = builder.select(moves, nowhere, distance, "distance")
        step *= 2
    rows = zip(lanes_below(builder, taken, count), values, site.lanes(2), strict=True)
    return [builder.select(is_filled, value, other, "packed") for is_filled, value, other in rows]


def _is_lane_mask(call: Instruction) -> bool:
    return call.type.scalar is I1 and call.arguments[0].type is call.arguments[1].type


ROWS: dict[str, Row] = {
    "stepvector": Row(accepts=matching("NxT <- for anyint"), compute=_steps),
    "get.active.lane.mask": Row(
        accepts=matching("NxT <- anyint anyint", _is_lane_mask), compute=_active_lanes
    ),
    "mask.beforefirst": Row(accepts=matching("Nxi1 <- Nxi1"), compute=_before_first),
    "cttz.elts": Row(accepts=matching("anyint <- NxT imm for anyint"), compute=_trailing_zeros),
    "vector.extract.last.active": Row(accepts=matching("T <- NxT Nxi1 T"), compute=_last_active),
    "vector.match": bounded(
        Row(accepts=matching("Nxi1 <- NxT MxT Nxi1 for anyint"), reads=_match_reads, compute=_match),
        lambda call: lane_count(call) * lane_count(call, 1),
        "comparisons",
    ),
    "vector.compress": bounded(
        Row(accepts=matching("NxT <- NxT Nxi1 NxT"), compute=_compress), moves_by_bits, "moves"
    ),
}

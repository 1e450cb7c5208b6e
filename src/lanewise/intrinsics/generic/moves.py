"""Target-independent intrinsics that only move lanes, and never compute."""

from __future__ import annotations

from ..notation import immediate, matching
from ..rows import Row
from ..scalar_code import frozen
from .calls import bounded, lane_count, moves_by_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...ir import Builder, Instruction, Value
    from ..notation import Test
    from ..rows import CallLanes


def moving(accepts: Test, source: Callable[[Instruction, int], tuple[int, int]]) -> Row:
    """`source` gives the argument and the lane that a lane of the result is."""

    def compute(site: CallLanes) -> list[Value]:
        arguments = [site.lanes(at) for at in range(len(site.arguments))]
        places = [source(site.call, lane) for lane in range(site.call.type.lanes)]
        return [arguments[argument][lane] for argument, lane in places]

    return Row(accepts=accepts, reads=lambda call, lane: [source(call, lane)], compute=compute)


def slide_down(builder: Builder, lanes: Sequence[Value], distance: Value) -> list[Value]:
    """Lane i becomes lane i + distance, if there is one. There is a round for each bit of the distance."""
    slid, distance, step = list(lanes), frozen(builder, distance), 1
    while step < len(slid):
        moves = builder.icmp("ne", builder.binary("and", distance, step, "bit"), 0, "moves")
        for lane in range(len(slid) - step):
            slid[lane] = builder.select(moves, slid[lane + step], slid[lane], "slid")
        step *= 2
    return slid


def _splice_at_run_time(is_left: bool) -> Row:
    """An offset past the length gives poison, so any lanes will do for it."""

    def compute(site: CallLanes) -> list[Value]:
        order = 1 if is_left else -1
        slid = slide_down(site.builder, (site.lanes(0) + site.lanes(1))[::order], site.arguments[2])
        return slid[: site.call.type.lanes][::order]

    row = Row(accepts=matching("NxT <- NxT NxT i32"), compute=compute)
    return bounded(row, lambda call: 2 * moves_by_bits(call), "moves")


def _splice(start: Callable[[int, int], int], otherwise: Row | None = None) -> Row:
    """`start` gives the first lane taken from the two vectors in a row, by the immediate and their length."""

    def first(call: Instruction) -> int:
        return start(immediate(call, 2), call.type.lanes)

    row = moving(
        matching("NxT <- NxT NxT imm", lambda call: 0 <= first(call) <= call.type.lanes),
        lambda call, lane: divmod(first(call) + lane, call.type.lanes),
    )
    row.otherwise = otherwise
    return row


def _inserted(call: Instruction, lane: int) -> tuple[int, int]:
    inner = lane - immediate(call, 2)
    return (1, inner) if 0 <= inner < lane_count(call, 1) else (0, lane)


def _interleave(count: int) -> Row:
    return moving(
        matching("MxT <-" + " NxT" * count, lambda call: call.type.lanes == count * lane_count(call)),
        lambda _, lane: (lane % count, lane // count),
    )


def _deinterleave(count: int) -> Row:
    def divides(call: Instruction) -> bool:
        whole, parts = call.arguments[0].type, call.type.parts
        fit = [part.scalar is whole.scalar and part.lanes * count == whole.lanes for part in parts]
        return fit == [True] * count

    return Row(
        accepts=matching("any <- NxT", divides),
        compute=lambda site: [lane for start in range(count) for lane in site.lanes(0)[start::count]],
    )


ROWS: dict[str, Row] = {
    "vector.reverse": moving(matching("NxT <- NxT"), lambda call, lane: (0, call.type.lanes - 1 - lane)),
    "vector.splice": _splice(lambda offset, count: offset if offset >= 0 else count + offset),
    "vector.splice.left": _splice(lambda offset, _: offset, _splice_at_run_time(True)),
    "vector.splice.right": _splice(lambda offset, count: count - offset, _splice_at_run_time(False)),
    "vector.insert": moving(
        matching(
            "NxT <- NxT MxT imm",
            lambda call: 0 <= immediate(call, 2) <= call.type.lanes - lane_count(call, 1),
        ),
        _inserted,
    ),
    "vector.extract": moving(
        matching(
            "NxT <- MxT imm", lambda call: 0 <= immediate(call, 1) <= lane_count(call) - call.type.lanes
        ),
        lambda call, lane: (0, immediate(call, 1) + lane),
    ),
    **{f"vector.interleave{count}": _interleave(count) for count in range(2, 9)},
    **{f"vector.deinterleave{count}": _deinterleave(count) for count in range(2, 9)},
}

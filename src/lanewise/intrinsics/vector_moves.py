"""Target-independent intrinsics that only move lanes, to places that are known."""

from __future__ import annotations

from .rows import Row
from .vector_shapes import immediate, lane_count, shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import Instruction, Value
    from .rows import Site
    from .vector_shapes import Test


def moving(accepts: Test, source: Callable[[Instruction, int], tuple[int, int]]) -> Row:
    """`source` gives the argument and the lane that a lane of the result is."""

    def compute(site: Site) -> list[Value]:
        arguments = [site.lanes(at) for at in range(len(site.arguments))]
        places = [source(site.call, lane) for lane in range(site.call.type.lanes)]
        return [arguments[argument][lane] for argument, lane in places]

    return Row(accepts=accepts, reads=lambda call, lane: [source(call, lane)], compute=compute)


def _splice(start: Callable[[int, int], int]) -> Row:
    """`start` gives the first lane taken from the two vectors in a row, by the immediate and their length."""

    def first(call: Instruction) -> int:
        return start(immediate(call, 2), call.type.lanes)

    return moving(
        shape("T:TTc", also=lambda call: 0 <= first(call) <= call.type.lanes),
        lambda call, lane: divmod(first(call) + lane, call.type.lanes),
    )


def _inserted(call: Instruction, lane: int) -> tuple[int, int]:
    inner = lane - immediate(call, 2)
    return (1, inner) if 0 <= inner < lane_count(call, 1) else (0, lane)


def _interleave(count: int) -> Row:
    return moving(
        shape("E:" + "T" * count, also=lambda call: call.type.lanes == count * lane_count(call)),
        lambda _, lane: (lane % count, lane // count),
    )


def _deinterleave(count: int) -> Row:
    def divides(call: Instruction) -> bool:
        whole, parts = call.arguments[0].type, call.type.parts
        fit = [part.scalar is whole.scalar and part.lanes * count == whole.lanes for part in parts]
        return fit == [True] * count

    return Row(
        accepts=shape("?:T", also=divides),
        compute=lambda site: [lane for start in range(count) for lane in site.lanes(0)[start::count]],
    )


ROWS: dict[str, Row] = {
    "vector.reverse": moving(shape("T:T"), lambda call, lane: (0, call.type.lanes - 1 - lane)),
    "vector.splice": _splice(lambda offset, count: offset if offset >= 0 else count + offset),
    "vector.splice.left": _splice(lambda offset, _: offset),
    "vector.splice.right": _splice(lambda offset, count: count - offset),
    "vector.insert": moving(
        shape("T:TEc", also=lambda call: 0 <= immediate(call, 2) <= call.type.lanes - lane_count(call, 1)),
        _inserted,
    ),
    "vector.extract": moving(
        shape("T:Ec", also=lambda call: 0 <= immediate(call, 1) <= lane_count(call) - call.type.lanes),
        lambda call, lane: (0, immediate(call, 1) + lane),
    ),
    **{f"vector.interleave{count}": _interleave(count) for count in range(2, 9)},
    **{f"vector.deinterleave{count}": _deinterleave(count) for count in range(2, 9)},
}

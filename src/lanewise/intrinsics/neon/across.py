"""Operations that combine lanes: pairwise, across a vector, and dot products."""

from __future__ import annotations

from ...ir import I8, I32, FloatType, IntType, int_type
from ..rows import Row
from ..scalar_code import combine_all, extremum, reduce_balanced
from ..vector_shapes import lane_count
from .floats import EXTREMES, extreme
from .forms import FLOATS, INTEGERS, NARROW, SIGNS, taking, widened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...ir import Builder, Instruction, Type, Value
    from ..rows import Site

_INTEGER_EXTREMES = ("smin", "smax", "umin", "umax")


def _combine(builder: Builder, operation: str, left: Value, right: Value) -> Value:
    if operation == "add":
        return builder.binary("fadd" if isinstance(left.type, FloatType) else "add", left, right)
    return (extreme if operation in EXTREMES else extremum)(builder, operation, left, right)


def _pairwise(operation: str, elements: tuple[Type, ...]) -> Row:
    def compute(site: Site) -> list[Value]:
        lanes = site.lanes(0) + site.lanes(1)
        return [_combine(site.builder, operation, *lanes[at : at + 2]) for at in range(0, len(lanes), 2)]

    def reads(call: Instruction, lane: int) -> Iterable[tuple[int, int]]:
        return [divmod(at, call.type.lanes) for at in (2 * lane, 2 * lane + 1)]

    return Row(accepts=taking("T:TT", elements), reads=reads, compute=compute)


def _long_pairwise(signed: bool) -> Row:
    def compute(site: Site) -> list[Value]:
        lanes = [widened(site.builder, lane, signed) for lane in site.lanes(0)]
        return [combine_all(site.builder, "add", lanes[at : at + 2]) for at in range(0, len(lanes), 2)]

    def has_half_the_lanes(call: Instruction) -> bool:
        source = call.arguments[0].type
        return call.type.scalar is int_type(2 * source.scalar.bits) and call.type.bits == source.bits

    return Row(
        accepts=taking("V:T", NARROW, has_half_the_lanes),
        reads=lambda _, lane: [(0, 2 * lane), (0, 2 * lane + 1)],
        compute=compute,
    )


def _across(operation: str, elements: tuple[Type, ...], signed: bool = False, is_long: bool = False) -> Row:
    """Neighbours are combined first. An integer result may be declared wider than it is, and is extended."""

    def compute(site: Site) -> list[Value]:
        builder, type = site.builder, site.call.type
        lanes = [widened(builder, lane, signed) for lane in site.lanes(0)] if is_long else site.lanes(0)
        result = reduce_balanced(lambda left, right: _combine(builder, operation, left, right), lanes)
        return [builder.resize(result, type, site.call.stem, signed)]

    def has_room(call: Instruction) -> bool:
        lane = call.arguments[0].type.scalar
        if isinstance(lane, FloatType):
            return call.type is lane
        return isinstance(call.type, IntType) and call.type.bits >= lane.bits << is_long

    return Row(accepts=taking("?:T", elements, has_room), compute=compute)


def _products(left_signed: bool, right_signed: bool, is_matrix: bool) -> Row:
    """Each sum gains the products of four bytes, or of a row and a column of eight."""

    def spans(lane: int) -> tuple[range, range]:
        starts, count = ((lane // 2, lane % 2), 8) if is_matrix else ((lane, lane), 4)
        left, right = [range(start * count, (start + 1) * count) for start in starts]
        return left, right

    def compute(site: Site) -> list[Value]:
        builder, made = site.builder, []
        left = [builder.resize(each, I32, "wide", left_signed) for each in site.lanes(1)]
        right = [builder.resize(each, I32, "wide", right_signed) for each in site.lanes(2)]
        for lane, start in enumerate(site.lanes(0)):
            terms = [builder.binary("mul", left[i], right[j]) for i, j in zip(*spans(lane), strict=True)]
            made.append(combine_all(builder, "add", [*terms, start], "dot"))
        return made

    def reads(_: Instruction, lane: int) -> Iterable[tuple[int, int]]:
        return [(0, lane), *[(1 + side, at) for side, span in enumerate(spans(lane)) for at in span]]

    def has_sums(call: Instruction) -> bool:
        sums = call.type
        is_sized = lane_count(call, 1) == 4 * sums.lanes and (sums.lanes == 4 or not is_matrix)
        return sums.scalar is I32 and call.arguments[0].type is sums and is_sized

    return Row(accepts=taking("V:VTT", (I8,), has_sums), reads=reads, compute=compute)


_PRODUCT_SIGNS = {"s": (True, True), "u": (False, False), "us": (False, True)}

ROWS: dict[str, Row] = {
    # Up to LLVM 8, `addp` adds floats too.
    "addp": _pairwise("add", INTEGERS + FLOATS),
    "faddp": _pairwise("add", FLOATS),
    **{f"{each}p": _pairwise(each, NARROW) for each in _INTEGER_EXTREMES},
    **{f"{each}p": _pairwise(each, FLOATS) for each in EXTREMES},
    **{f"{s}addlp": _long_pairwise(signed) for s, signed in SIGNS},
    **{f"{s}addv": _across("add", INTEGERS, signed) for s, signed in SIGNS},
    **{f"{s}addlv": _across("add", NARROW, signed, is_long=True) for s, signed in SIGNS},
    **{f"{each}v": _across(each, NARROW, each[0] == "s") for each in _INTEGER_EXTREMES},
    "faddv": _across("add", FLOATS),
    **{f"{each}v": _across(each, FLOATS) for each in EXTREMES},
    **{f"{name}dot": _products(*signs, False) for name, signs in _PRODUCT_SIGNS.items()},
    **{f"{name}mmla": _products(*signs, True) for name, signs in _PRODUCT_SIGNS.items()},
}

"""Floating-point arithmetic, in the default mode. As in all LLVM IR, which NaN comes out is left open."""

from __future__ import annotations

from ...ir import FLOAT, HALF, int_type
from ...ir.floats import FRACTION_BITS
from ..rows import Row
from ..scalar_code import exact_number, steady
from ..vector_shapes import lane_count
from .forms import FLOATS, lanewise, taking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value
    from ..rows import Site


def bits_of(builder: Builder, value: Value) -> Value:
    return builder.cast("bitcast", value, int_type(value.type.bits), "bits")


def magnitude(builder: Builder, value: Value) -> Value:
    return builder.intrinsic("fabs", [value])


def _is_quiet_nan(builder: Builder, value: Value) -> Value:
    pattern = (1 << value.type.bits - 1) - (1 << FRACTION_BITS[value.type] - 1)
    return builder.icmp("eq", builder.binary("and", bits_of(builder, value), pattern), pattern, "quiet")


def extreme(builder: Builder, name: str, left: Value, right: Value) -> Value:
    """Of "fmin", "fmax", "fminnm" or "fmaxnm". Zeros are ordered, and `nm` passes over a quiet NaN.

    `llvm.minnum` promises less, and most back ends before LLVM 17 cannot compile `llvm.minimum`.
    """
    left, right, is_max = steady(builder, left), steady(builder, right), "max" in name
    if name.endswith("nm"):
        left = builder.select(_is_quiet_nan(builder, left), right, left, "number")
        right = builder.select(_is_quiet_nan(builder, right), left, right, "number")
    chosen = builder.select(builder.fcmp("ogt" if is_max else "olt", left, right), left, right, name)
    tie = builder.binary("and" if is_max else "or", bits_of(builder, left), bits_of(builder, right), "tie")
    tie = builder.cast("bitcast", tie, left.type, "tie")
    chosen = builder.select(builder.fcmp("oeq", left, right), tie, chosen, name)
    return builder.select(
        builder.fcmp("uno", left, right), exact_number(left.type, float("nan")), chosen, name
    )


def _distance(builder: Builder, left: Value, right: Value) -> Value:
    return magnitude(builder, builder.binary("fsub", left, right))


def _compare_magnitudes(builder: Builder, predicate: str, left: Value, right: Value) -> Value:
    holds = builder.fcmp(predicate, magnitude(builder, left), magnitude(builder, right))
    return builder.resize(holds, int_type(left.type.bits), "mask", signed=True)


def _unless_invalid(builder: Builder, result: Value, instead: Value, left: Value, right: Value) -> Value:
    """A product makes a NaN of two numbers only if they are a zero and an infinity."""
    result = steady(builder, result)
    are_numbers, is_nan = builder.fcmp("ord", left, right), builder.fcmp("uno", result, result)
    return builder.select(builder.binary("and", are_numbers, is_nan, "invalid"), instead, result)


def _extended_product(builder: Builder, left: Value, right: Value) -> Value:
    left, right, type = steady(builder, left), steady(builder, right), left.type
    signs = builder.binary("xor", bits_of(builder, left), bits_of(builder, right), "signs")
    two = builder.select(builder.icmp("slt", signs, 0), exact_number(type, -2), exact_number(type, 2), "two")
    return _unless_invalid(builder, builder.binary("fmul", left, right), two, left, right)


def _subtract_product(builder: Builder, start: float, left: Value, right: Value) -> Value:
    left, right, first = steady(builder, left), steady(builder, right), exact_number(left.type, start)
    result = builder.intrinsic("fma", [builder.fneg(left), right, first])
    return _unless_invalid(builder, result, first, left, right)


def _square_root_step(builder: Builder, left: Value, right: Value) -> Value:
    """(3 - a * b) / 2, rounded once. Halving the larger factor is exact unless the product is negligible."""
    left, right = steady(builder, left), steady(builder, right)
    is_larger = builder.fcmp("ogt", magnitude(builder, left), magnitude(builder, right), "larger")
    larger, smaller = builder.select(is_larger, left, right), builder.select(is_larger, right, left)
    return _subtract_product(
        builder, 1.5, builder.binary("fmul", larger, exact_number(left.type, 0.5)), smaller
    )


def _long_multiply_add(site: Site, part: slice, negates: bool) -> list[Value]:
    builder, made = site.builder, []
    for start, *factors in zip(site.lanes(0), site.lanes(1)[part], site.lanes(2)[part], strict=False):
        left, right = [builder.cast("fpext", each, FLOAT, "wide") for each in factors]
        made.append(builder.intrinsic("fma", [builder.fneg(left) if negates else left, right, start]))
    return list(made)


def _on_halves(is_upper: bool, negates: bool) -> Row:
    def has_twice_the_lanes(call: Instruction) -> bool:
        return (
            call.type.scalar is FLOAT
            and call.arguments[0].type is call.type
            and lane_count(call, 1) == 2 * call.type.lanes
        )

    return Row(
        accepts=taking("V:VTT", (HALF,), has_twice_the_lanes),
        compute=lambda site: _long_multiply_add(site, slice(is_upper * site.call.type.lanes, None), negates),
    )


def _turned(builder: Builder, lanes: list[Value], quarters: int) -> list[Value]:
    """Pairs of lanes are complex numbers, and each quarter turn multiplies them by i."""
    turned = [lanes[at ^ quarters & 1] for at in range(len(lanes))]
    negated = ((), (0,), (0, 1), (1,))[quarters]
    return [builder.fneg(lane) if at % 2 in negated else lane for at, lane in enumerate(turned)]


def _has_pairs(call: Instruction) -> bool:
    return call.type.lanes % 2 == 0


def _complex_add(quarters: int) -> Row:
    def compute(site: Site) -> list[Value]:
        pairs = zip(site.lanes(0), _turned(site.builder, site.lanes(1), quarters), strict=True)
        return [site.builder.binary("fadd", left, right) for left, right in pairs]

    return Row(accepts=taking("T:TT", FLOATS, _has_pairs), compute=compute)


def _complex_multiply_add(quarters: int) -> Row:
    def compute(site: Site) -> list[Value]:
        starts, factors, turned = site.lanes(0), site.lanes(1), _turned(site.builder, site.lanes(2), quarters)
        return [
            site.builder.intrinsic("fma", [factors[at & ~1 | quarters & 1], turned[at], start])
            for at, start in enumerate(starts)
        ]

    return Row(accepts=taking("T:TTT", FLOATS, _has_pairs), compute=compute)


_BINARY = taking("T:TT", FLOATS)
EXTREMES = ("fmin", "fmax", "fminnm", "fmaxnm")
_ESTIMATE = Row(stays="it is a hardware estimate, which no scalar instruction matches")

ROWS: dict[str, Row] = {
    **{each: lanewise(_BINARY, extreme, each) for each in EXTREMES},
    "fabd": lanewise(_BINARY, _distance),
    **{
        f"fac{each}": lanewise(taking("I:TT", FLOATS), _compare_magnitudes, f"o{each}")
        for each in ("ge", "gt")
    },
    "fmulx": lanewise(_BINARY, _extended_product),
    "frecps": lanewise(_BINARY, _subtract_product, 2.0),
    "frsqrts": lanewise(_BINARY, _square_root_step),
    **{f"fml{op}l{part}": _on_halves(bool(part), op == "s") for op in "as" for part in ("", "2")},
    **{f"vcadd.rot{90 * quarters}": _complex_add(quarters) for quarters in (1, 3)},
    **{f"vcmla.rot{90 * quarters}": _complex_multiply_add(quarters) for quarters in range(4)},
    **dict.fromkeys(("frecpe", "frsqrte", "urecpe", "ursqrte"), _ESTIMATE),
}

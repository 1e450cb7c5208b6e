"""Lane-wise integer arithmetic: halving, saturating, long and narrowing."""

from __future__ import annotations

from ...ir import I1, I8, I16, I32, integer, zero
from ..rows import Row
from ..scalar_code import (
    absolute,
    combine_all,
    extremum,
    minimum,
    saturating,
    saturating_narrow,
    steady,
)
from ..vector_shapes import immediate, lane_count
from .forms import INTEGERS, NARROW, SIGNS, WIDE, half_of, lanewise, shift_right, taking, widened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value
    from ..rows import Site


def _long(builder: Builder, opcode: str, signed: bool, left: Value, right: Value) -> Value:
    return builder.binary(opcode, widened(builder, left, signed), widened(builder, right, signed))


def _halving(builder: Builder, opcode: str, signed: bool, rounds: bool, left: Value, right: Value) -> Value:
    exact = builder.binary("add", _long(builder, opcode, signed, left, right), int(rounds), "rounded")
    return builder.resize(shift_right(builder, exact, 1, False), left.type, "half")


def _distance(builder: Builder, signed: bool, left: Value, right: Value) -> Value:
    return builder.resize(
        absolute(builder, _long(builder, "sub", signed, left, right)), left.type, "distance"
    )


def _saturating(builder: Builder, opcode: str, signed: bool, left: Value, right: Value) -> Value:
    return saturating(builder, opcode, left, right, signed)


def _add_other_sign(builder: Builder, signed: bool, left: Value, right: Value) -> Value:
    """Flipping the top bit maps the range of `left` onto that of `right`, in order."""
    top = 1 << left.type.bits - 1
    total = saturating(builder, "add", builder.binary("xor", left, top, "flipped"), right, not signed)
    return builder.binary("xor", total, top, "sum")


def _saturating_absolute(builder: Builder, value: Value) -> Value:
    return minimum(builder, absolute(builder, value), (1 << value.type.bits - 1) - 1, False)


def _saturating_negation(builder: Builder, value: Value) -> Value:
    return saturating(builder, "sub", zero(value.type), value, True)


def _leading_sign_bits(builder: Builder, value: Value) -> Value:
    value = steady(builder, value)
    changes = builder.binary("xor", value, shift_right(builder, value, value.type.bits - 1, True), "changes")
    return builder.binary("sub", builder.intrinsic("ctlz", [changes, integer(I1, 0)]), 1, "signs")


def _doubled_high(
    builder: Builder, opcode: str, rounds: bool, start: Value, left: Value, right: Value
) -> Value:
    """`start` plus or minus the high half of twice the product."""
    bits, product = left.type.bits, _long(builder, "mul", True, left, right)
    rounded = builder.binary(opcode, integer(product.type, rounds << bits - 2), product, "rounded")
    total = builder.binary(
        "add", shift_right(builder, rounded, bits - 1, True), widened(builder, start, True)
    )
    return saturating_narrow(builder, total, left.type, True, True)


def _multiply_high(builder: Builder, rounds: bool, left: Value, right: Value) -> Value:
    return _doubled_high(builder, "add", rounds, zero(left.type), left, right)


def _multiply_high_by_lane(rounds: bool) -> Row:
    def compute(site: Site) -> list[Value]:
        factor = site.lanes(1)[immediate(site.call, 2)]
        return [_multiply_high(site.builder, rounds, lane, factor) for lane in site.lanes(0)]

    def has_lane(call: Instruction) -> bool:
        return 0 <= immediate(call, 2) < lane_count(call, 1)

    return Row(
        accepts=taking("T:TEc", (I16, I32), has_lane),
        reads=lambda call, lane: [(0, lane), (1, immediate(call, 2))],
        compute=compute,
    )


def _doubled_long(builder: Builder, left: Value, right: Value) -> Value:
    product = steady(builder, _long(builder, "mul", True, left, right))
    return saturating(builder, "add", product, product, True)


def carryless_product(builder: Builder, left: Value, right: Value, bits: int) -> Value:
    """Of polynomials over GF(2), of which `right` has only `bits` coefficients."""
    left, right, terms = steady(builder, left), steady(builder, right), []
    for bit in range(bits):
        is_set = builder.icmp("ne", builder.binary("and", right, 1 << bit, "bit"), 0, "bit")
        terms.append(
            builder.select(is_set, builder.binary("shl", left, bit, "term"), zero(left.type), "term")
        )
    return combine_all(builder, "xor", terms, "product")


def _polynomial(builder: Builder, is_long: bool, left: Value, right: Value) -> Value:
    return carryless_product(builder, widened(builder, left, False) if is_long else left, right, 8)


def _narrow(builder: Builder, from_signed: bool, to_signed: bool, value: Value) -> Value:
    return saturating_narrow(builder, value, half_of(value.type), from_signed, to_signed)


def _high_narrow(builder: Builder, opcode: str, rounds: bool, left: Value, right: Value) -> Value:
    half = half_of(left.type)
    total = builder.binary("add", builder.binary(opcode, left, right), rounds << half.bits - 1, "rounded")
    return builder.resize(shift_right(builder, total, half.bits, False), half, "high")


_ANY, _NOT_64, _DOUBLING = taking("T:TT", INTEGERS), taking("T:TT", NARROW), taking("T:TT", (I16, I32))
_UNARY, _HIGH_HALVES, _NARROWING = taking("T:T", INTEGERS), taking("H:TT", WIDE), taking("H:T", WIDE)

ROWS: dict[str, Row] = {
    **{f"{s}hadd": lanewise(_NOT_64, _halving, "add", signed, False) for s, signed in SIGNS},
    **{f"{s}rhadd": lanewise(_NOT_64, _halving, "add", signed, True) for s, signed in SIGNS},
    **{f"{s}hsub": lanewise(_NOT_64, _halving, "sub", signed, False) for s, signed in SIGNS},
    **{f"{s}abd": lanewise(_NOT_64, _distance, signed) for s, signed in SIGNS},
    **{each: lanewise(_ANY, extremum, each) for each in ("smin", "smax", "umin", "umax")},
    **{f"{s}qadd": lanewise(_ANY, _saturating, "add", signed) for s, signed in SIGNS},
    **{f"{s}qsub": lanewise(_ANY, _saturating, "sub", signed) for s, signed in SIGNS},
    "suqadd": lanewise(_ANY, _add_other_sign, True),
    "usqadd": lanewise(_ANY, _add_other_sign, False),
    "abs": lanewise(_UNARY, absolute),
    "sqabs": lanewise(_UNARY, _saturating_absolute),
    "sqneg": lanewise(_UNARY, _saturating_negation),
    "cls": lanewise(taking("T:T", NARROW), _leading_sign_bits),
    "sqdmulh": lanewise(_DOUBLING, _multiply_high, False),
    "sqrdmulh": lanewise(_DOUBLING, _multiply_high, True),
    **{f"sqdmulh.{each}": _multiply_high_by_lane(False) for each in ("lane", "laneq")},
    **{f"sqrdmulh.{each}": _multiply_high_by_lane(True) for each in ("lane", "laneq")},
    "sqrdmlah": lanewise(taking("T:TTT", (I16, I32)), _doubled_high, "add", True),
    "sqrdmlsh": lanewise(taking("T:TTT", (I16, I32)), _doubled_high, "sub", True),
    **{f"{s}mull": lanewise(taking("W:TT", NARROW), _long, "mul", signed) for s, signed in SIGNS},
    "sqdmull": lanewise(taking("W:TT", (I16, I32)), _doubled_long),
    "pmul": lanewise(taking("T:TT", (I8,)), _polynomial, False),
    "pmull": lanewise(taking("W:TT", (I8,)), _polynomial, True),
    "sqxtn": lanewise(_NARROWING, _narrow, True, True),
    "uqxtn": lanewise(_NARROWING, _narrow, False, False),
    "sqxtun": lanewise(_NARROWING, _narrow, True, False),
    **{f"{each}hn": lanewise(_HIGH_HALVES, _high_narrow, each, False) for each in ("add", "sub")},
    **{f"r{each}hn": lanewise(_HIGH_HALVES, _high_narrow, each, True) for each in ("add", "sub")},
}

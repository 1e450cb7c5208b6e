"""Lane-wise integer arithmetic: halving, saturating, long and narrowing."""

from __future__ import annotations

from ...ir import I1, int_type
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, combine, constant
from ..formulas.operations import (
    absolute,
    absolute_difference,
    extremum,
    halving,
    saturating,
    saturating_narrow,
    sign_bit,
)
from . import INTEGERS, NARROW, SIGNS, WIDE

CATALOG = Catalog()


def _distance(signed: bool, left: Formula, right: Formula) -> Formula:
    return absolute_difference(signed, left.type, left, right)


def _add_other_sign(signed: bool, left: Formula, right: Formula) -> Formula:
    """Flipping the top bit maps the range of `left` onto that of `right`, in order."""
    top = 1 << left.type.bits - 1
    return saturating("add", not signed, left ^ top, right) ^ top


def _saturating_absolute(lane: Formula) -> Formula:
    return extremum("umin", absolute(lane), (1 << lane.type.bits - 1) - 1)


def _saturating_negation(lane: Formula) -> Formula:
    return saturating("sub", True, constant(lane.type, 0), lane)


def _leading_sign_bits(lane: Formula) -> Formula:
    lane = lane.frozen()
    return (lane ^ lane.shift_right(lane.type.bits - 1, True)).intrinsic("ctlz", constant(I1, 0)) - 1


def _long_product(signed: bool, left: Formula, right: Formula) -> Formula:
    return left.widened(signed) * right.widened(signed)


def _doubled_high(opcode: str, rounds: bool, start: Formula, left: Formula, right: Formula) -> Formula:
    """`start` plus or minus the high half of twice the product."""
    bits, product = left.type.bits, _long_product(True, left, right)
    rounded = constant(product.type, rounds << bits - 2).binary(opcode, product)
    return saturating_narrow(True, True, left.type, rounded.shift_right(bits - 1, True) + start.widened(True))


def _high_product(rounds: bool, left: Formula, right: Formula) -> Formula:
    return _doubled_high("add", rounds, constant(left.type, 0), left, right)


def _high_products_by_lane(
    rounds: bool, lanes: list[Formula], factors: list[Formula], at: int
) -> list[Formula]:
    return [_high_product(rounds, lane, factors[at]) for lane in lanes]


def _doubled_long(left: Formula, right: Formula) -> Formula:
    product = _long_product(True, left, right).frozen()
    return saturating("add", True, product, product)


def _polynomial_product(is_long: bool, left: Formula, right: Formula) -> Formula:
    left, right = (left.widened(False) if is_long else left).frozen(), right.frozen()
    return combine("xor", [right.bit(at).select(left << at, 0) for at in range(right.type.bits)])


def _narrow(from_signed: bool, to_signed: bool, lane: Formula) -> Formula:
    return saturating_narrow(from_signed, to_signed, int_type(lane.type.bits // 2), lane)


def _high_half(opcode: str, rounds: bool, left: Formula, right: Formula) -> Formula:
    half = left.type.bits // 2
    return ((left.binary(opcode, right) + (rounds << half - 1)) >> half).resize(int_type(half))


def _estimate(takes_root: bool, lane: Formula) -> Formula:
    """Of the reciprocal of a fraction, or of its root. The architecture fixes each bit of these two."""
    lane = lane.frozen()
    top = lane >> 23
    # The middle of the interval that the top bits stand for, and then the greatest factor that fits it.
    middle = sign_bit(lane).select((top | 1) << 1, top << 1 | 1) if takes_root else top << 1 | 1
    found = constant(lane.type, 512)
    for bit in range(8, -1, -1):
        tried = found | 1 << bit
        room = constant(lane.type, (1 << 28) - 1 if takes_root else 1 << 19)
        room -= middle * tried * tried if takes_root else middle * tried
        found = tried ^ (room >> 31) << bit
    return lane.icmp("ult", 1 << 31 - takes_root).select(constant(lane.type, -1), (found + 1) >> 1 << 23)


def _add_by_sign(s: str, signed: bool) -> None:
    narrow, any_width = f"NxT <- NxT NxT for {NARROW}", f"NxT <- NxT NxT for {INTEGERS}"
    CATALOG.lanewise(f"{s}hadd", narrow, halving, "add", signed, False)
    CATALOG.lanewise(f"{s}rhadd", narrow, halving, "add", signed, True)
    CATALOG.lanewise(f"{s}hsub", narrow, halving, "sub", signed, False)
    CATALOG.lanewise(f"{s}abd", narrow, _distance, signed)
    for name in (f"{s}min", f"{s}max"):
        CATALOG.lanewise(name, any_width, extremum, name)
    for opcode in ("add", "sub"):
        CATALOG.lanewise(f"{s}q{opcode}", any_width, saturating, opcode, signed)
    CATALOG.lanewise("suqadd" if signed else "usqadd", any_width, _add_other_sign, signed)
    CATALOG.lanewise(f"{s}mull", f"NxW <- NxT NxT for {NARROW}", _long_product, signed)
    CATALOG.lanewise(f"{s}qxtn", f"NxH <- NxT for {WIDE}", _narrow, signed, signed)


def _add_by_rounding(r: str, rounds: bool) -> None:
    name = f"sq{r}dmulh"
    CATALOG.lanewise(name, "NxT <- NxT NxT for i16 i32", _high_product, rounds)
    CATALOG.whole(
        f"{name}.lane {name}.laneq", "NxT <- NxT MxT lane for i16 i32", _high_products_by_lane, rounds
    )
    for opcode in ("add", "sub"):
        CATALOG.lanewise(f"{r}{opcode}hn", f"NxH <- NxT NxT for {WIDE}", _high_half, opcode, rounds)


for _letter, _signed in SIGNS:
    _add_by_sign(_letter, _signed)
_add_by_rounding("", False)
_add_by_rounding("r", True)
CATALOG.lanewise("urecpe", "Nxi32 <- Nxi32", _estimate, False)
CATALOG.lanewise("ursqrte", "Nxi32 <- Nxi32", _estimate, True)
CATALOG.lanewise("abs", f"NxT <- NxT for {INTEGERS}", absolute)
CATALOG.lanewise("sqabs", f"NxT <- NxT for {INTEGERS}", _saturating_absolute)
CATALOG.lanewise("sqneg", f"NxT <- NxT for {INTEGERS}", _saturating_negation)
CATALOG.lanewise("cls", f"NxT <- NxT for {NARROW}", _leading_sign_bits)
CATALOG.lanewise("sqrdmlah", "NxT <- NxT NxT NxT for i16 i32", _doubled_high, "add", True)
CATALOG.lanewise("sqrdmlsh", "NxT <- NxT NxT NxT for i16 i32", _doubled_high, "sub", True)
CATALOG.lanewise("sqdmull", "NxW <- NxT NxT for i16 i32", _doubled_long)
CATALOG.lanewise("pmul", "Nxi8 <- Nxi8 Nxi8", _polynomial_product, False)
CATALOG.lanewise("pmull", "Nxi16 <- Nxi8 Nxi8", _polynomial_product, True)
CATALOG.lanewise("sqxtun", f"NxH <- NxT for {WIDE}", _narrow, True, False)

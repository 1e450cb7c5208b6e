"""SIMD and relaxed SIMD. WebAssembly has no floating-point modes.

Where a relaxed instruction may give one of several results, it gives that of Wasmtime's deterministic mode.
"""

from __future__ import annotations

from ...ir import I8, I32, Int, int_type
from ..formulas.catalog import Catalog
from ..formulas.floats import float_extremum, saturating_to_integer
from ..formulas.language import Formula, combine, constant
from ..formulas.operations import (
    bit_select,
    halving,
    look_up_or,
    neighbour_sums,
    saturating,
    saturating_narrow,
    sign_bit,
    widened_pair_sums,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction

CATALOG = Catalog()
_INTEGERS, _FLOATS = "i8 i16 i32 i64", "f32 f64"


def _swizzle(table: list[Formula], indices: list[Formula]) -> list[Formula]:
    return look_up_or(table, indices, 16, [constant(I8, 0)] * 16)


def _shuffle(first: list[Formula], second: list[Formula], *picks: int) -> list[Formula]:
    return [(first + second)[pick] for pick in picks]


def _picks_lanes(call: Instruction) -> bool:
    return all(isinstance(each, Int) and each.value < 32 for each in call.arguments[2:])


def _chosen_bits(ones: Formula, zeros: Formula, mask: Formula) -> Formula:
    return bit_select(mask, ones, zeros)


def _any_true(lanes: list[Formula]) -> list[Formula]:
    return [combine("or", lanes).icmp("ne", 0)]


def _all_true(lanes: list[Formula]) -> list[Formula]:
    return [combine("and", [lane.icmp("ne", 0) for lane in lanes])]


def _signs(lanes: list[Formula]) -> list[Formula]:
    return [sign_bit(lane) for lane in lanes]


def _dot(left: list[Formula], right: list[Formula]) -> list[Formula]:
    return neighbour_sums([a.widened(True) * b.widened(True) for a, b in zip(left, right, strict=True)], 2)


def _dot_and_add(left: list[Formula], right: list[Formula], sums: list[Formula]) -> list[Formula]:
    return [old + new for old, new in zip(sums, widened_pair_sums(True, _dot(left, right)), strict=True)]


def _narrow(signed: bool, low: list[Formula], high: list[Formula]) -> list[Formula]:
    half = int_type(low[0].type.bits // 2)
    return [saturating_narrow(True, signed, half, lane) for lane in low + high]


def _rounded_product(left: Formula, right: Formula) -> Formula:
    product = left.widened(True) * right.widened(True)
    return saturating_narrow(True, True, left.type, (product + 0x4000).shift_right(15, True))


def _pseudo_extremum(predicate: str, left: Formula, right: Formula) -> Formula:
    """The first operand, unless the second is plainly beyond it."""
    left, right = left.frozen(), right.frozen()
    return right.fcmp(predicate, left).select(right, left)


def _fused(negates: bool, left: Formula, right: Formula, added: Formula) -> Formula:
    return (-left if negates else left).intrinsic("fma", right, added)


def _add_by_sign(sign: str, signed: bool) -> None:
    CATALOG.lanewise(f"sub.sat.{sign}", "NxT <- NxT NxT for i8 i16", saturating, "sub", signed)
    CATALOG.whole(f"narrow.{sign}", "2NxH <- NxT NxT for i16 i32", _narrow, signed)
    CATALOG.whole(f"extadd.pairwise.{sign}", "NxW <- 2NxT for i8 i16", widened_pair_sums, signed)
    CATALOG.lanewise(f"relaxed.trunc.{sign}", "4xi32 <- 4xf32", saturating_to_integer, signed, I32)
    CATALOG.lanewise(f"relaxed.trunc.{sign}.zero", "4xi32 <- 2xf64", saturating_to_integer, signed, I32)


_add_by_sign("signed", True)
_add_by_sign("unsigned", False)
CATALOG.whole("swizzle relaxed.swizzle", "16xi8 <- 16xi8 16xi8", _swizzle)
CATALOG.whole("shuffle", f"16xi8 <- 16xi8 16xi8{' imm32' * 16}", _shuffle, also=_picks_lanes)
CATALOG.lanewise("bitselect relaxed.laneselect", f"NxT <- NxT NxT NxT for {_INTEGERS}", _chosen_bits)
CATALOG.whole("anytrue", f"i32 <- NxT for {_INTEGERS}", _any_true)
CATALOG.whole("alltrue", f"i32 <- NxT for {_INTEGERS}", _all_true)
CATALOG.whole("bitmask", f"i32 <- NxT for {_INTEGERS}", _signs)
CATALOG.lanewise("avgr.unsigned", "NxT <- NxT NxT for i8 i16", halving, "add", False, True)
CATALOG.lanewise("q15mulr.sat.signed relaxed.q15mulr.signed", "8xi16 <- 8xi16 8xi16", _rounded_product)
CATALOG.whole("dot", "4xi32 <- 8xi16 8xi16", _dot)
CATALOG.whole("relaxed.dot.i8x16.i7x16.signed", "8xi16 <- 16xi8 16xi8", _dot)
CATALOG.whole("relaxed.dot.i8x16.i7x16.add.signed", "4xi32 <- 16xi8 16xi8 4xi32", _dot_and_add)
for _name, _predicate in (("min", "olt"), ("max", "ogt")):
    CATALOG.lanewise(f"p{_name}", f"NxT <- NxT NxT for {_FLOATS}", _pseudo_extremum, _predicate)
    CATALOG.lanewise(f"relaxed.{_name}", f"NxT <- NxT NxT for {_FLOATS}", float_extremum, f"{_name}imum")
for _name in ("madd", "nmadd"):
    CATALOG.lanewise(f"relaxed.{_name}", f"NxT <- NxT NxT NxT for {_FLOATS}", _fused, _name == "nmadd")

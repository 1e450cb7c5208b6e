"""Floating-point arithmetic. As in all LLVM IR, which NaN comes out is left open."""

from __future__ import annotations

from ...ir import FLOAT, int_type
from ..environment import ROUNDING_MODE
from ..formulas.catalog import Catalog
from ..formulas.floats import float_extremum, magnitude, number
from ..formulas.language import Formula, ModeTolerant
from ..formulas.operations import sign_bit
from . import EXTREMA, FLOATS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction

CATALOG = Catalog(floating=True)


def _extremum(operation: str, left: Formula, right: Formula) -> Formula:
    return ModeTolerant(ROUNDING_MODE, float_extremum(operation, left, right))


def _distance(left: Formula, right: Formula) -> Formula:
    return magnitude(left.binary("fsub", right))


def _compare_magnitudes(predicate: str, left: Formula, right: Formula) -> Formula:
    holds = magnitude(left).fcmp(predicate, magnitude(right))
    return ModeTolerant(ROUNDING_MODE, holds.resize(int_type(left.type.bits), True))


def _unless_invalid(result: Formula, instead: Formula, left: Formula, right: Formula) -> Formula:
    """A product makes a NaN of two numbers only if they are a zero and an infinity."""
    result = result.frozen()
    return (left.fcmp("ord", right) & result.fcmp("uno", result)).select(instead, result)


def _extended_product(left: Formula, right: Formula) -> Formula:
    left, right, type = left.frozen(), right.frozen(), left.type
    two = sign_bit(left.encoding() ^ right.encoding()).select(number(type, -2), number(type, 2))
    return _unless_invalid(left.binary("fmul", right), two, left, right)


def _subtract_product(start: float, left: Formula, right: Formula) -> Formula:
    left, right, first = left.frozen(), right.frozen(), number(left.type, start)
    return _unless_invalid((-left).intrinsic("fma", right, first), first, left, right)


def _square_root_step(left: Formula, right: Formula) -> Formula:
    """(3 - a * b) / 2, rounded once. Halving the larger factor is exact unless the product is negligible."""
    left, right = left.frozen(), right.frozen()
    is_larger = magnitude(left).fcmp("ogt", magnitude(right))
    halved = is_larger.select(left, right).binary("fmul", number(left.type, 0.5))
    return _subtract_product(1.5, halved, is_larger.select(right, left))


def _long_multiply_add(
    is_upper: bool, negates: bool, sums: list[Formula], left: list[Formula], right: list[Formula]
) -> list[Formula]:
    a, b = [[x.cast("fpext", FLOAT) for x in each[is_upper * len(sums) :]] for each in (left, right)]
    return [(-a[at] if negates else a[at]).intrinsic("fma", b[at], old) for at, old in enumerate(sums)]


def _turned(quarters: int, lanes: list[Formula]) -> list[Formula]:
    """Pairs of lanes are complex numbers, and each quarter turn multiplies them by i."""
    turned = [lanes[at ^ quarters & 1] for at in range(len(lanes))]
    negated = ((), (0,), (0, 1), (1,))[quarters]
    return [-lane if at % 2 in negated else lane for at, lane in enumerate(turned)]


def _complex_add(quarters: int, left: list[Formula], right: list[Formula]) -> list[Formula]:
    return [a.binary("fadd", b) for a, b in zip(left, _turned(quarters, right), strict=True)]


def _complex_multiply_add(
    quarters: int, sums: list[Formula], left: list[Formula], right: list[Formula]
) -> list[Formula]:
    turned = _turned(quarters, right)
    return [left[at & ~1 | quarters & 1].intrinsic("fma", turned[at], old) for at, old in enumerate(sums)]


def _has_pairs(call: Instruction) -> bool:
    return call.type.lanes % 2 == 0


_BINARY, _TERNARY = f"NxT <- NxT NxT for {FLOATS}", f"NxT <- NxT NxT NxT for {FLOATS}"

for _name, _operation in EXTREMA.items():
    CATALOG.lanewise(_name, _BINARY, _extremum, _operation)
for _test in ("ge", "gt"):
    CATALOG.lanewise(f"fac{_test}", f"NxI <- NxT NxT for {FLOATS}", _compare_magnitudes, f"o{_test}")
for _name in ("fmlal", "fmlsl", "fmlal2", "fmlsl2"):
    CATALOG.whole(_name, "Nxf32 <- Nxf32 2Nxf16 2Nxf16", _long_multiply_add, "2" in _name, "s" in _name)
for _quarters in (1, 3):
    CATALOG.whole(f"vcadd.rot{90 * _quarters}", _BINARY, _complex_add, _quarters, also=_has_pairs)
for _quarters in range(4):
    CATALOG.whole(f"vcmla.rot{90 * _quarters}", _TERNARY, _complex_multiply_add, _quarters, also=_has_pairs)
CATALOG.lanewise("fabd", _BINARY, _distance)
CATALOG.lanewise("fmulx", _BINARY, _extended_product)
CATALOG.lanewise("frecps", _BINARY, _subtract_product, 2.0)
CATALOG.lanewise("frsqrts", _BINARY, _square_root_step)

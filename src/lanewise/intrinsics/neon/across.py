"""Operations that combine lanes: pairwise, across a vector, and dot products."""

from __future__ import annotations

from ...ir import I32
from ..environment import ROUNDING_MODE
from ..formulas.catalog import Catalog
from ..formulas.floats import float_extremum
from ..formulas.language import Formula, ModeTolerant, groups
from ..formulas.operations import extremum, lane_sum, widened_pair_sums
from ..scalar_code import reduce_balanced
from . import EXTREMA, FLOATS, INTEGERS, NARROW, SIGNS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Instruction

CATALOG = Catalog(floating=True)


def _reduce(name: str, lanes: Sequence[Formula]) -> Formula:
    """Neighbours are combined first."""
    if name == "add":
        return lane_sum(lanes)
    if name in EXTREMA:
        result = reduce_balanced(lambda a, b: float_extremum(EXTREMA[name], a, b), lanes)
        return ModeTolerant(ROUNDING_MODE, result)
    return reduce_balanced(lambda a, b: extremum(name, a, b), lanes)


def _pairwise(name: str, first: list[Formula], second: list[Formula]) -> list[Formula]:
    return [_reduce(name, pair) for pair in groups(first + second, 2)]


def _across(name: str, lanes: list[Formula]) -> list[Formula]:
    return [_reduce(name, lanes)]


def _long_sum(signed: bool, lanes: list[Formula]) -> list[Formula]:
    return [lane_sum([lane.widened(signed) for lane in lanes])]


def _holds_lane(call: Instruction) -> bool:
    """An integer result may be declared wider than it is."""
    return call.type.bits >= call.arguments[0].type.scalar.bits


def _holds_long_lane(call: Instruction) -> bool:
    return call.type.bits >= 2 * call.arguments[0].type.scalar.bits


def _add_products(signs: str, old: Formula, left: Sequence[Formula], right: Sequence[Formula]) -> Formula:
    """`signs` has an `s` or a `u` for each side, or one for both."""
    pairs = zip(left, right, strict=True)
    return (
        lane_sum([a.resize(I32, signs[0] == "s") * b.resize(I32, signs[-1] == "s") for a, b in pairs]) + old
    )


def _dot_products(
    signs: str, sums: list[Formula], left: list[Formula], right: list[Formula]
) -> list[Formula]:
    return [_add_products(signs, *each) for each in zip(sums, groups(left, 4), groups(right, 4), strict=True)]


def _matrix_product(
    signs: str, sums: list[Formula], left: list[Formula], right: list[Formula]
) -> list[Formula]:
    rows, columns = groups(left, 8), groups(right, 8)
    return [_add_products(signs, old, rows[at // 2], columns[at % 2]) for at, old in enumerate(sums)]


def _add_by_sign(s: str, signed: bool) -> None:
    across = "anyint:signed <- NxT" if signed else "anyint <- NxT"
    for name in (f"{s}min", f"{s}max"):
        CATALOG.whole(f"{name}p", f"NxT <- NxT NxT for {NARROW}", _pairwise, name)
        CATALOG.whole(f"{name}v", f"{across} for {NARROW}", _across, name, also=_holds_lane)
    CATALOG.whole(f"{s}addlp", f"NxW <- 2NxT for {NARROW}", widened_pair_sums, signed)
    CATALOG.whole(f"{s}addv", f"{across} for {INTEGERS}", _across, "add", also=_holds_lane)
    CATALOG.whole(f"{s}addlv", f"{across} for {NARROW}", _long_sum, signed, also=_holds_long_lane)


for _letter, _signed in SIGNS:
    _add_by_sign(_letter, _signed)
for _name in EXTREMA:
    CATALOG.whole(f"{_name}p", f"NxT <- NxT NxT for {FLOATS}", _pairwise, _name)
    CATALOG.whole(f"{_name}v", f"T <- NxT for {FLOATS}", _across, _name)
for _signs in ("s", "u", "us"):
    CATALOG.whole(f"{_signs}dot", "Nxi32 <- Nxi32 4Nxi8 4Nxi8", _dot_products, _signs)
    CATALOG.whole(f"{_signs}mmla", "4xi32 <- 4xi32 16xi8 16xi8", _matrix_product, _signs)
# Up to LLVM 8, `addp` adds floats too.
CATALOG.whole("addp", f"NxT <- NxT NxT for {INTEGERS} {FLOATS}", _pairwise, "add")
CATALOG.whole("faddp", f"NxT <- NxT NxT for {FLOATS}", _pairwise, "add")
CATALOG.whole("faddv", f"T <- NxT for {FLOATS}", _across, "add")

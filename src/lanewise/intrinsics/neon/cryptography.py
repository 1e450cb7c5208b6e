"""AES rounds, the 64-bit polynomial product, and the bit operations made for SHA-3."""

from __future__ import annotations

from ...ir import I8
from ..formulas import aes
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, constant
from ..formulas.operations import regrouped
from ..formulas.polynomials import carry_less_product
from . import INTEGERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction

CATALOG = Catalog()


def _round(inverse: bool, state: list[Formula], key: list[Formula]) -> list[Formula]:
    """Add the key, shift the rows and substitute."""
    keyed = [word ^ other for word, other in zip(aes.state_of(state), aes.state_of(key), strict=True)]
    return regrouped(aes.substituted(inverse, aes.rows_shifted(inverse, keyed)), I8)


def _mix_columns(inverse: bool, state: list[Formula]) -> list[Formula]:
    return regrouped(aes.columns_mixed(inverse, aes.state_of(state)), I8)


def _long_product(left: Formula, right: Formula) -> list[Formula]:
    return regrouped(carry_less_product(left, right), I8)


def _is_little_endian(call: Instruction) -> bool:
    layout = call.function.module.layout
    return layout is not None and not layout.big_endian


def _three_way(first: Formula, second: Formula, third: Formula) -> Formula:
    return first ^ second ^ third


def _clear_and_flip(lane: Formula, flips: Formula, cleared: Formula) -> Formula:
    return lane ^ (flips & ~cleared)


def _rotated(funnel: str, lane: Formula, count: int) -> Formula:
    lane = lane.frozen()
    return lane.intrinsic(funnel, lane, constant(lane.type, count))


def _rotate_and_flip(lane: Formula, flips: Formula) -> Formula:
    return lane ^ _rotated("fshl", flips, 1)


def _flip_and_rotate(lane: Formula, flips: Formula, count: int) -> Formula:
    return _rotated("fshr", lane ^ flips, count)


CATALOG.whole("crypto.aese", "16xi8 <- 16xi8 16xi8", _round, False)
CATALOG.whole("crypto.aesd", "16xi8 <- 16xi8 16xi8", _round, True)
CATALOG.whole("crypto.aesmc", "16xi8 <- 16xi8", _mix_columns, False)
CATALOG.whole("crypto.aesimc", "16xi8 <- 16xi8", _mix_columns, True)
CATALOG.whole("pmull64", "16xi8 <- i64 i64", _long_product, also=_is_little_endian)
CATALOG.lanewise("crypto.eor3s crypto.eor3u", f"NxT <- NxT NxT NxT for {INTEGERS}", _three_way)
CATALOG.lanewise("crypto.bcaxs crypto.bcaxu", f"NxT <- NxT NxT NxT for {INTEGERS}", _clear_and_flip)
CATALOG.lanewise("crypto.rax1", "Nxi64 <- Nxi64 Nxi64", _rotate_and_flip)
CATALOG.lanewise("crypto.xar", "Nxi64 <- Nxi64 Nxi64 left", _flip_and_rotate)

"""AES rounds, the 64-bit polynomial product, and the bit operations made for SHA-3."""

from __future__ import annotations

from ...ir import I8
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, combine, constant
from ..formulas.operations import look_up, regrouped, sign_bit
from ..formulas.polynomials import AES_MODULUS, aes_substitutions, carry_less_product
from . import INTEGERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction

CATALOG = Catalog()


def _round(inverse: bool, state: list[Formula], key: list[Formula]) -> list[Formula]:
    """Add the key, shift the rows and substitute."""
    sources = [lane * (13 if inverse else 5) % 16 for lane in range(16)]
    box = [constant(I8, each) for each in aes_substitutions(inverse)]
    return look_up(box, [state[at] ^ key[at] for at in sources])


def _mix_columns(factors: tuple[int, ...], state: list[Formula]) -> list[Formula]:
    multiples, mixed = [], []
    for byte in state:
        doublings = [byte.frozen()]
        while len(doublings) < max(factors).bit_length():
            doublings.append(
                (doublings[-1] << 1) ^ sign_bit(doublings[-1]).select(constant(I8, AES_MODULUS), 0)
            )
        multiples.append(doublings)
    for lane in range(16):
        column = [multiples[lane & ~3 | lane + turn & 3] for turn in range(4)]
        parts = [
            multiple
            for factor, doublings in zip(factors, column, strict=True)
            for bit, multiple in enumerate(doublings)
            if factor >> bit & 1
        ]
        mixed.append(combine("xor", parts))
    return mixed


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
CATALOG.whole("crypto.aesmc", "16xi8 <- 16xi8", _mix_columns, (2, 3, 1, 1))
CATALOG.whole("crypto.aesimc", "16xi8 <- 16xi8", _mix_columns, (14, 11, 13, 9))
CATALOG.whole("pmull64", "16xi8 <- i64 i64", _long_product, also=_is_little_endian)
CATALOG.lanewise("crypto.eor3s crypto.eor3u", f"NxT <- NxT NxT NxT for {INTEGERS}", _three_way)
CATALOG.lanewise("crypto.bcaxs crypto.bcaxu", f"NxT <- NxT NxT NxT for {INTEGERS}", _clear_and_flip)
CATALOG.lanewise("crypto.rax1", "Nxi64 <- Nxi64 Nxi64", _rotate_and_flip)
CATALOG.lanewise("crypto.xar", "Nxi64 <- Nxi64 Nxi64 left", _flip_and_rotate)

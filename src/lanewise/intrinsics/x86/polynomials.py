"""Arithmetic on polynomials over GF(2): carry-less multiplication and GFNI."""

from __future__ import annotations

from ...ir import I8, I64
from ..formulas import aes
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, constant, frozen, groups
from ..formulas.operations import regrouped
from ..formulas.polynomials import AES_MODULUS, carry_less_product
from .registers import WIDTHS, blocks

CATALOG = Catalog(WIDTHS)
_EACH_BYTE = 0x0101_0101_0101_0101


def _carry_less_multiply(left: list[Formula], right: list[Formula], control: int) -> list[Formula]:
    pairs = zip(blocks(left), blocks(right), strict=True)
    return [half for a, b in pairs for half in carry_less_product(a[control & 1], b[control >> 4 & 1])]


def _multiply_bytes(left: list[Formula], right: list[Formula]) -> list[Formula]:
    """Horner's rule, on eight bytes at once. They are frozen, or a poison one would spoil the others."""
    words = []
    for a, b in zip(regrouped(frozen(left), I64), regrouped(frozen(right), I64), strict=True):
        total = constant(I64, 0)
        for bit in reversed(range(8)):
            doubled = ((total & 0x7F * _EACH_BYTE) << 1) ^ (
                ((total >> 7) & _EACH_BYTE) * (AES_MODULUS & 0xFF)
            )
            total = doubled ^ (a & (((b >> bit) & _EACH_BYTE) * 0xFF))
        words.append(total)
    return regrouped(words, I8)


def _inverses(lanes: list[Formula]) -> list[Formula]:
    return [byte for block in blocks(lanes) for byte in regrouped(aes.inverses(aes.state_of(block)), I8)]


def _affine(inverts: bool, source: list[Formula], matrices: list[Formula], offset: int) -> list[Formula]:
    """Bit i of the result is the parity of the byte and row 7 - i of its matrix."""
    lanes = []
    vectors = _inverses(source) if inverts else source
    for matrix, group in zip(regrouped(frozen(matrices), I64), groups(vectors, 8), strict=True):
        for byte in group:
            rows = (byte.frozen().resize(I64) * _EACH_BYTE) & matrix
            for distance in (4, 2, 1):
                rows ^= rows >> distance
            # The product moves the low bit of byte k to bit 63 - k.
            lanes.append((((rows & _EACH_BYTE) * 0x8040_2010_0804_0201) >> 56).resize(I8) ^ offset)
    return lanes


CATALOG.whole("pclmulqdq pclmulqdq.#", "*i64 <- *i64 *i64 imm8", _carry_less_multiply)
CATALOG.whole("vgf2p8mulb.#", "*i8 <- *i8 *i8", _multiply_bytes)
CATALOG.whole("vgf2p8affineqb.#", "*i8 <- *i8 *i8 imm8", _affine, False)
CATALOG.whole("vgf2p8affineinvqb.#", "*i8 <- *i8 *i8 imm8", _affine, True)

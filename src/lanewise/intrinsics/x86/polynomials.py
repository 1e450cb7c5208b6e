"""Arithmetic on polynomials over GF(2): carry-less multiplication and GFNI."""

from __future__ import annotations

from ...ir import I8, I64
from .permutes import pick
from .table import Table
from .terms import Term, blocks, combine, constant, groups, regrouped, steady

TABLE = Table()
_EACH_BYTE = 0x0101_0101_0101_0101
_EVERY_FOURTH = 0x1111_1111_1111_1111
# x^8 + x^4 + x^3 + x + 1
_MODULUS = 0x11B


def _multiply_32(left: Term, right: Term) -> Term:
    """The carry-less product of two 32-bit numbers, each held in 64 bits.

    With only every fourth bit kept, at most eight ones meet in a column of an ordinary product. So the
    carries stay in the three bits between columns.
    """
    a, b = [[x & _EVERY_FOURTH << at for at in range(4)] for x in (left, right)]
    columns = [combine("xor", [a[at] * b[(column - at) % 4] for at in range(4)]) for column in range(4)]
    return combine("or", [each & _EVERY_FOURTH << at for at, each in enumerate(columns)])


def _carry_less_multiply(left: list[Term], right: list[Term], control: int) -> list[Term]:
    lanes = []
    for first, second in zip(blocks(left), blocks(right), strict=True):
        factors = first[control & 1].steady(), second[control >> 4 & 1].steady()
        (a, b), (c, d) = [(x >> 32, x & 0xFFFF_FFFF) for x in factors]
        # Karatsuba's three products.
        high, low = _multiply_32(a, c), _multiply_32(b, d)
        middle = _multiply_32(a ^ b, c ^ d) ^ high ^ low
        lanes += [low ^ (middle << 32), high ^ (middle >> 32)]
    return lanes


def _multiply_bytes(left: list[Term], right: list[Term]) -> list[Term]:
    """Horner's rule, on eight bytes at once. They are frozen, or a poison one would spoil the others."""
    words = []
    for a, b in zip(regrouped(steady(left), I64), regrouped(steady(right), I64), strict=True):
        total = constant(I64, 0)
        for bit in reversed(range(8)):
            doubled = ((total & 0x7F * _EACH_BYTE) << 1) ^ (((total >> 7) & _EACH_BYTE) * (_MODULUS & 0xFF))
            total = doubled ^ (a & (((b >> bit) & _EACH_BYTE) * 0xFF))
        words.append(total)
    return regrouped(words, I8)


def _inverses() -> list[Term]:
    """The powers of x + 1 are all bytes but zero, which is its own inverse."""
    powers = [1]
    while len(powers) < 255:
        power = powers[-1] ^ powers[-1] << 1
        powers.append(power ^ _MODULUS if power > 0xFF else power)
    inverse = {power: powers[-at] for at, power in enumerate(powers)}
    return [constant(I8, inverse.get(byte, 0)) for byte in range(256)]


def _affine(inverts: bool, source: list[Term], matrices: list[Term], offset: int) -> list[Term]:
    """Bit i of the result is the parity of the byte and row 7 - i of its matrix."""
    lanes, vectors = [], pick(_inverses(), source) if inverts else source
    for matrix, group in zip(regrouped(steady(matrices), I64), groups(vectors, 8), strict=True):
        for byte in group:
            rows = (byte.steady().resize(I64) * _EACH_BYTE) & matrix
            for distance in (4, 2, 1):
                rows ^= rows >> distance
            # The product moves the low bit of byte k to bit 63 - k.
            lanes.append((((rows & _EACH_BYTE) * 0x8040_2010_0804_0201) >> 56).resize(I8) ^ offset)
    return lanes


TABLE.whole("pclmulqdq pclmulqdq.#", "*i64 <- *i64 *i64 imm8", _carry_less_multiply)
TABLE.whole("vgf2p8mulb.#", "*i8 <- *i8 *i8", _multiply_bytes)
TABLE.whole("vgf2p8affineqb.#", "*i8 <- *i8 *i8 imm8", _affine, False)
TABLE.whole("vgf2p8affineinvqb.#", "*i8 <- *i8 *i8 imm8", _affine, True)

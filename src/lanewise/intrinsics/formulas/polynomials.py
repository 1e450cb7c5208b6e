"""Arithmetic on polynomials over GF(2), of which each bit of an integer is a coefficient."""

from __future__ import annotations

from ...ir import I32
from .language import combine
from .operations import regrouped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .language import Formula

AES_MODULUS = 0x11B
"""x^8 + x^4 + x^3 + x + 1, which makes the bytes a field."""
_EVERY_FOURTH = 0x1111_1111_1111_1111


def carry_less_product(left: Formula, right: Formula) -> list[Formula]:
    """The low and the high half of the product of two i64."""
    (a, b), (c, d) = [(x >> 32, x & 0xFFFF_FFFF) for x in (left.frozen(), right.frozen())]
    # Karatsuba's three products.
    high, low = _multiply_32(a, c), _multiply_32(b, d)
    middle = _multiply_32(a ^ b, c ^ d) ^ high ^ low
    return [low ^ (middle << 32), high ^ (middle >> 32)]


def _multiply_32(left: Formula, right: Formula) -> Formula:
    """The carry-less product of two 32-bit numbers, each held in 64 bits.

    With only every fourth bit kept, at most eight ones meet in a column of an ordinary product. So the
    carries stay in the three bits between columns.
    """
    a, b = [[x & _EVERY_FOURTH << at for at in range(4)] for x in (left, right)]
    columns = [combine("xor", [a[at] * b[(column - at) % 4] for at in range(4)]) for column in range(4)]
    return combine("or", [each & _EVERY_FOURTH << at for at, each in enumerate(columns)])


def crc_step(polynomial: int, state: Formula, data: Formula) -> Formula:
    """A CRC of 32 bits, with the lowest bit first, after the bits of `data`.

    Each bit that leaves the register adds a constant. It does so through a mask, so there is no table.
    """
    if data.type.bits > 32:
        low, high = regrouped([data.frozen()], I32)
        return crc_step(polynomial, crc_step(polynomial, state, low), high)
    count, added, terms = data.type.bits, polynomial, []
    register = (state ^ data.resize(I32)).frozen()
    for bit in range(count - 1, -1, -1):
        terms.append((register << 31 - bit).shift_right(31, True) & added)
        added = added >> 1 ^ polynomial * (added & 1)
    return combine("xor", terms + [register >> count] * (count < 32))

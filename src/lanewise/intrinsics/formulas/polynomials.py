"""Arithmetic on polynomials over GF(2), of which each bit of an integer is a coefficient."""

from __future__ import annotations

from .language import combine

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


def byte_inverses() -> list[int]:
    """That of each byte. The powers of x + 1 are all bytes but zero, which is its own inverse."""
    powers = [1]
    while len(powers) < 255:
        power = powers[-1] ^ powers[-1] << 1
        powers.append(power ^ AES_MODULUS if power > 0xFF else power)
    inverse = {power: powers[-at] for at, power in enumerate(powers)}
    return [inverse.get(byte, 0) for byte in range(256)]


def aes_substitutions(inverse: bool) -> list[int]:
    """The S-box of AES, or its inverse: the inverse of a byte, and then an affine map."""
    box = [0x63] * 256
    for byte, inverted in enumerate(byte_inverses()):
        for turn in range(5):
            box[byte] ^= inverted * 0x101 >> 8 - turn & 0xFF
    return sorted(range(256), key=box.__getitem__) if inverse else box

"""The steps of AES, on a state of two i64: its bytes in order, from the low end of the first.

Nothing here is a table or a choice. The S-box is a circuit, which runs on all 16 bytes at once: plane k holds
bit k of each. It inverts in the field of bytes by way of its subfield of 16 elements. For a `y` outside
the subfield with y * y = y + n inside it,

    1 / (a * y + b) = (a * y + a + b) / (n * a * a + a * b + b * b)

and all else is linear, so the gates are worked out here from the field's own arithmetic.
"""

from __future__ import annotations

from ...ir import I64
from .language import Formula, combine, frozen
from .operations import regrouped
from .polynomials import AES_MODULUS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Final

_EACH_BYTE: Final = 0x0101_0101_0101_0101
_OFFSET: Final = 0x63


def _product(left: int, right: int) -> int:
    total = 0
    for bit in range(7, -1, -1):
        total = total << 1 ^ AES_MODULUS * (total >> 7) ^ left * (right >> bit & 1)
    return total


def _power(base: int, exponent: int) -> int:
    return _product(_power(base, exponent - 1), base) if exponent else 1


def _spanned(basis: Sequence[int]) -> list[int]:
    """The element with each number for its coordinates."""
    elements = [0]
    for vector in basis:
        elements += [each ^ vector for each in elements]
    return elements


def _smeared(byte: int) -> int:
    """The linear part of the map that follows the inversion."""
    total = 0
    for turn in range(5):
        total ^= byte * 0x101 >> 8 - turn & 0xFF
    return total


# The 17th powers are the subfield. With a root of z^4 + z + 1 for its basis, products take the fewest gates.
_SUBFIELD: Final = [_power(_power(3, 17), each) for each in range(15)]
_ROOT: Final = next(z for z in _SUBFIELD if _power(z, 4) == z ^ 1)
_BASIS: Final = [_power(_ROOT, each) for each in range(4)]
_NIBBLES: Final = _spanned(_BASIS)
_Y: Final = next(y for y in range(2, 256) if y not in _NIBBLES and _product(y, y) ^ y in _NIBBLES)
# By its coordinates, with b in the low half and a in the high half.
_BYTES: Final = _spanned(_BASIS + [_product(each, _Y) for each in _BASIS])
_UNSMEARED: Final = {_smeared(byte): byte for byte in range(256)}


def _sums(terms: Sequence[Formula], rows: Sequence[int]) -> list[Formula]:
    """For each row, the xor of the terms whose bits it has. The commonest pair is always shared first."""
    known, wanted = list(terms), list(rows)
    while True:
        pairs = [1 << a | 1 << b for a in range(len(known)) for b in range(a)]
        counts = [sum([row & pair == pair for row in wanted]) for pair in pairs]
        if max(counts) < 2:
            return [
                combine("xor", [each for at, each in enumerate(known) if row >> at & 1]) for row in wanted
            ]
        pair = pairs[counts.index(max(counts))]
        wanted = [row ^ pair | 1 << len(known) if row & pair == pair else row for row in wanted]
        known.append(known[pair.bit_length() - 1] ^ known[(pair & -pair).bit_length() - 1])


def _linear(function: Callable[[int], int], planes: Sequence[Formula], count: int) -> list[Formula]:
    images = [function(1 << at) for at in range(len(planes))]
    rows = [sum([(image >> bit & 1) << at for at, image in enumerate(images)]) for bit in range(count)]
    return _sums(planes, rows)


def _nibble_product(left: Sequence[Formula], right: Sequence[Formula]) -> list[Formula]:
    """Multiplying by the root moves each plane up by one, and z^4 is z + 1."""
    multiples = [list(left)]
    while len(multiples) < 4:
        a, b, c, d = multiples[-1]
        multiples.append([d, a ^ d, b, c])
    return [combine("xor", [multiples[at][bit] & right[at] for at in range(4)]) for bit in range(4)]


def _nibble_inverse(planes: Sequence[Formula]) -> list[Formula]:
    """Each bit is a sum of products of the planes. Zero is its own inverse."""
    table = [_NIBBLES.index(_power(each, 14)) for each in _NIBBLES]
    for bit in range(4):
        table = [entry ^ table[at ^ 1 << bit] if at >> bit & 1 else entry for at, entry in enumerate(table)]
    products = {1 << bit: plane for bit, plane in enumerate(planes)}
    for at in [each for each in range(3, 16) if each not in products]:
        products[at] = products[at & at - 1] & products[at & -at]
    rows = [sum([(entry >> bit & 1) << at for at, entry in enumerate(table[1:])]) for bit in range(4)]
    return _sums([products[at] for at in range(1, 16)], rows)


def _squares(coordinates: int) -> int:
    """n * a * a + b * b, which is linear."""
    a, b = _NIBBLES[coordinates >> 4], _NIBBLES[coordinates & 15]
    return _NIBBLES.index(_product(_product(_Y, _Y) ^ _Y, _product(a, a)) ^ _product(b, b))


def _inverted(
    state: Sequence[Formula], before: Callable[[int], int], after: Callable[[int], int]
) -> list[Formula]:
    """Each byte's inverse, between two linear maps."""

    def entering(byte: int) -> int:
        coordinates = _BYTES.index(before(byte))
        return coordinates | _squares(coordinates) << 8

    entered = _linear(entering, _planes(state), 12)
    b, a, squares = entered[:4], entered[4:8], entered[8:]
    factor = _nibble_inverse([x ^ y for x, y in zip(squares, _nibble_product(a, b), strict=True)])
    scaled = _nibble_product(factor, b) + _nibble_product(factor, a)
    return _words(_linear(lambda each: after(_BYTES[each ^ each >> 4]), scaled, 8))


def _traded(low: Formula, high: Formula) -> list[Formula]:
    """The even bits of both words, and their odd bits. It is its own inverse."""
    change = (low >> 1 ^ high) & 0x55 * _EACH_BYTE
    return [low ^ change << 1, high ^ change]


def _planes(state: Sequence[Formula]) -> list[Formula]:
    """Each has its bits in the lowest two of every byte. No gate lets the others reach them."""
    halves = _traded(*state)
    return [halves[bit & 1] >> (bit & 6) for bit in range(8)]


def _words(planes: Sequence[Formula]) -> list[Formula]:
    placed = [(plane & 3 * _EACH_BYTE) << (bit & 6) for bit, plane in enumerate(planes)]
    return _traded(combine("or", placed[::2]), combine("or", placed[1::2]))


def state_of(lanes: Sequence[Formula]) -> list[Formula]:
    """From 128 bits in lanes of any width. They are frozen, since each is used many times."""
    return regrouped(frozen(lanes), I64)


def inverses(state: Sequence[Formula]) -> list[Formula]:
    """That of each byte."""
    return _inverted(state, int, int)


def substituted(inverse: bool, state: Sequence[Formula]) -> list[Formula]:
    """SubBytes, or its inverse."""
    if inverse:
        return _inverted([word ^ _OFFSET * _EACH_BYTE for word in state], _UNSMEARED.__getitem__, int)
    return [word ^ _OFFSET * _EACH_BYTE for word in _inverted(state, int, _smeared)]


def rows_shifted(inverse: bool, state: Sequence[Formula]) -> list[Formula]:
    """ShiftRows, or its inverse. A word has two columns, and row r comes from r columns further on."""
    row, low, high = 0xFF << 32 | 0xFF, state[0], state[1]
    # The two columns that start at each of the four.
    starting = [low, low >> 32 | high << 32, high, high >> 32 | low << 32]
    step = 3 if inverse else 1
    return [combine("or", [starting[(at + r * step) % 4] & row << 8 * r for r in range(4)]) for at in (0, 2)]


def _doubled(word: Formula) -> Formula:
    """Twice each byte. Some processors take longer over some products, so there is none."""
    tops = word & 0x80 * _EACH_BYTE
    return (word ^ tops) << 1 ^ (tops - (tops >> 7)) & (AES_MODULUS & 0xFF) * _EACH_BYTE


def _turned(word: Formula, rows: int) -> Formula:
    """In each column, every row gets the one that is this much further down."""
    kept = (0xFFFF_FFFF >> 8 * rows) * (1 << 32 | 1)
    return (word >> 8 * rows) & kept | (word << 32 - 8 * rows) & ~kept


def columns_mixed(inverse: bool, state: Sequence[Formula]) -> list[Formula]:
    """MixColumns, or its inverse, which is the same after a product with 4 * x^2 + 5."""
    mixed = []
    for given in state:
        word = given ^ _doubled(_doubled(given ^ _turned(given, 2))) if inverse else given
        following = _turned(word, 1)
        pairs = word ^ following
        mixed.append(_doubled(pairs) ^ following ^ _turned(pairs, 2))
    return mixed

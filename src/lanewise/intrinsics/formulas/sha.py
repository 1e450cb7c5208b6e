"""The rounds and the message schedules of SHA-1 and SHA-2, in the words of FIPS 180-4.

Each word that is given must be frozen. That of SHA-256 has 32 bits, and that of SHA-512 has 64.
"""

from __future__ import annotations

from .operations import rotated_right

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Final

    from .language import Formula

# By the width of a word: the rotations of the two capital sigmas, and those of the small ones with a shift.
_CAPITAL: Final = {32: ((2, 13, 22), (6, 11, 25)), 64: ((28, 34, 39), (14, 18, 41))}
_SMALL: Final = {32: ((7, 18, 3), (17, 19, 10)), 64: ((1, 8, 7), (19, 61, 6))}


def choice(x: Formula, y: Formula, z: Formula) -> Formula:
    return (y ^ z) & x ^ z


def parity(x: Formula, y: Formula, z: Formula) -> Formula:
    return x ^ y ^ z


def majority(x: Formula, y: Formula, z: Formula) -> Formula:
    return x & y | (x | y) & z


def capital_sigma(which: int, word: Formula) -> Formula:
    return parity(*[rotated_right(word, count) for count in _CAPITAL[word.type.bits][which]])


def small_sigma(which: int, word: Formula) -> Formula:
    first, second, shift = _SMALL[word.type.bits][which]
    return parity(rotated_right(word, first), rotated_right(word, second), word >> shift)


def sha1_rounds(
    function: Callable[[Formula, Formula, Formula], Formula],
    state: Sequence[Formula],
    e: Formula,
    words: Sequence[Formula],
) -> list[Formula]:
    """The new a, b, c and d. Each of the `words` has its constant added."""
    a, b, c, d = state
    for word in words:
        a, b, c, d, e = rotated_right(a, 27) + function(b, c, d) + e + word, a, rotated_right(b, 2), c, d
    return [a, b, c, d]


def sha1_schedule(partial: Sequence[Formula], last: Sequence[Formula]) -> list[Formula]:
    """Four new words, from the xors of their three oldest terms and the four words before them."""
    words = list(last)
    for each in partial:
        words.append(rotated_right(each ^ words[-3], 31))
    return words[4:]


def sha2_rounds(state: Sequence[Formula], words: Sequence[Formula]) -> list[Formula]:
    """The new a to h. Each of the `words` has its constant added."""
    a, b, c, d, e, f, g, h = state
    for word in words:
        first = h + word + capital_sigma(1, e) + choice(e, f, g)
        a, b, c, d, e, f, g, h = first + capital_sigma(0, a) + majority(a, b, c), a, b, c, d + first, e, f, g
    return [a, b, c, d, e, f, g, h]


def sha2_oldest_terms(oldest: Sequence[Formula], following: Sequence[Formula]) -> list[Formula]:
    """Each word plus the first small sigma of the next."""
    words = [*oldest, following[0]]
    return [words[at] + small_sigma(0, words[at + 1].frozen()) for at in range(len(oldest))]


def sha2_schedule(partial: Sequence[Formula], last: Sequence[Formula]) -> list[Formula]:
    """New words, from the sums of their three oldest terms and the words before them."""
    words = list(last)
    for each in partial:
        words.append(each + small_sigma(1, words[-2].frozen()))
    return words[len(last) :]

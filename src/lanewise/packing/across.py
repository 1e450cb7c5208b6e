"""Word-wide operations that change the width of lanes, or combine them."""

from __future__ import annotations

from . import arithmetic
from .masks import unsigned
from .slices import resized_lanes
from .words import combined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .words import Word


def signed_from(word: Word, old: int, lane: int) -> Word:
    """Lanes that hold `old` bits zero-extended, read as signed."""
    a, half = unsigned(word, lane), 1 << old - 1
    if a.high < half:
        return a
    return ((a ^ a.each(lane, half)) - a.each(lane, half)).within(lane, -half, half - 1)


def extended(words: list[Word], old: int, new: int, bits: int, is_signed: bool) -> list[Word]:
    made = resized_lanes(words, old, new, bits)
    return [signed_from(each, old, new) for each in made] if is_signed else made


def halves(word: Word, lane: int, is_signed: bool) -> list[Word]:
    """The first and the second lane of each pair, extended to fill the pair."""
    a = unsigned(word, lane)
    low = a.each(2 * lane, (1 << lane) - 1)
    found = [each.within(2 * lane, 0, a.high) for each in (a & low, (a >> lane) & low)]
    found = [signed_from(each, lane, 2 * lane) for each in found] if is_signed else found
    return found[::-1] if a.writer.big_endian else found


def pair_sums(word: Word, lane: int, is_signed: bool) -> Word:
    first, second = halves(word, lane, is_signed)
    return arithmetic.wrapping("add", first, second, 2 * lane)


def pair_products(word: Word, factors: list[int], lane: int) -> Word:
    """Unsigned bytes or signed halfwords times signed constants, added in pairs. Sums of bytes saturate."""
    wide, constant = 2 * lane, word.writer.constant
    first, second = (
        arithmetic.scaled(each, constant(word.bits, factor & (1 << wide) - 1), wide)
        for each, factor in zip(halves(word, lane, lane > 8), factors, strict=True)
    )
    if lane > 8:
        return arithmetic.wrapping("add", first, second, wide)
    return arithmetic.saturating("add", True, first, second, wide)


def total(words: list[Word], lane: int) -> Word:
    """The sum of all lanes as unsigned numbers, modulo the width of a word."""
    words, bits = [unsigned(each, lane) for each in words], words[0].bits
    while lane < bits and sum([each.high for each in words]) * (bits // lane) >> lane:
        if len(words) > 1 and not sum([each.high for each in words]) >> lane:
            words = [combined("add", words).within(lane, 0, sum([each.high for each in words]))]
        words, lane = [pair_sums(each, lane, False) for each in words], 2 * lane
    word = combined("add", words)
    return (word * word.each(lane, 1)) >> bits - lane


def reduced(operation: str, words: list[Word], lane: int) -> Word:
    """By "and", "or", "xor" or an extremum, into the lowest lane."""

    def both(a: Word, b: Word) -> Word:
        if operation in ("and", "or", "xor"):
            return arithmetic.bitwise(operation, a, b)
        return arithmetic.extremum(operation, a, b, lane).settled()

    word, bits = words[0].settled().frozen(), words[0].bits
    for other in words[1:]:
        word = both(word, other)
    while bits > lane:
        bits //= 2
        word = both(word, word >> bits)
    return word.resized(lane)

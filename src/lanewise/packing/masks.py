"""Compares, selects and tests, on all lanes of a word at once. See `Word` for how a mask is held."""

from __future__ import annotations

from ..ir import I1, integer
from .words import combined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Value
    from .words import Word


def fits_signed(word: Word) -> bool:
    """Whether the numbers of a ranged word are its lanes, read as signed."""
    return -(1 << word.lane - 1) <= word.low and word.high < 1 << word.lane - 1


def biased(word: Word, lane: int) -> Word:
    """Signed lanes plus half their range, which puts them in unsigned order."""
    word, half = word.ranged(lane), 1 << lane - 1
    if fits_signed(word):
        return (word + word.tops(lane)).within(lane, word.low + half, word.high + half)
    return (word.settled() ^ word.tops(lane)).ranged(lane)


def unsigned(word: Word, lane: int) -> Word:
    """Settled, frozen and ranged."""
    return word.settled().ranged(lane)


def compare(predicate: str, left: Word, right: Word, lane: int) -> Word:
    right = right if right.known is None else right.settled()
    if predicate in ("eq", "ne"):
        return (unsigned(left, lane) ^ unsigned(right, lane)).as_mask(predicate == "eq", True)
    if predicate[1:] in ("gt", "le"):
        known = right.known
        limit = (1 << lane - (predicate[0] == "s")) - 1
        if known is not None and all(
            known >> at & (1 << lane) - 1 != limit for at in range(0, right.bits, lane)
        ):
            # The formulas are shortest with a constant on the right.
            right = right.wrapping_sum(right.writer.constant(right.bits, right.each(lane, 1)), lane)
            return compare(predicate[0] + ("ge" if predicate[1:] == "gt" else "lt"), left, right, lane)
        return compare(predicate[0] + ("lt" if predicate[1:] == "gt" else "ge"), right, left, lane)
    is_less = predicate[1:] == "lt"
    if predicate[0] == "u":
        return _at_least(unsigned(left, lane), unsigned(right, lane), lane).as_mask(is_less)
    if right.known == 0 and not left.is_loose:
        return left.frozen().as_mask(not is_less)
    return _at_least(biased(left, lane), biased(right, lane), lane).as_mask(is_less)


def _at_least(a: Word, b: Word, lane: int) -> Word:
    tops, half = a.tops(lane), 1 << lane - 1
    if a.low - b.high >= -half and a.high - b.low < half:
        return a + (b.writer.constant(b.bits, tops) - b)
    below = (a | tops) - (b & ~tops)
    if not b.ones & tops:
        return below | a
    if b.low >= half:
        return below & a
    # Where the top bits differ they decide.
    return below ^ ((a ^ b) & (below ^ a))


def in_tops(mask: Word, lane: int) -> Word:
    """The same mask with its truth in the top bits."""
    if not mask.tests_zero:
        return mask
    rest = ~mask.tops(lane)
    raised = (mask & rest) + rest
    return (raised | mask if mask.ones & ~rest else raised).as_mask(mask.is_inverted)


def true_tops(mask: Word, lane: int) -> Word:
    """The top bit of each true lane, and nothing else."""
    mask = in_tops(mask, lane)
    return (~mask if mask.is_inverted else mask) & mask.tops(lane)


def filled(mask: Word, lane: int) -> Word:
    """All ones in each true lane, and zeros in the others."""
    tops = true_tops(mask, lane)
    return (tops << 1) - (tops >> lane - 1)


def select(mask: Word, if_true: Word, if_false: Word, lane: int) -> Word:
    a, b = unsigned(if_true, lane), unsigned(if_false, lane)
    if a.known == 0 or (mask.is_inverted and b.known != 0):
        a, b, mask = b, a, mask.as_mask(not mask.is_inverted, mask.tests_zero)
    return (b ^ ((a ^ b) & filled(mask, lane))).within(lane, min(a.low, b.low), max(a.high, b.high))


def logic(opcode: str, left: Word, right: Word, lane: int) -> Word:
    """Two masks combined by "and", "or" or "xor"."""
    if opcode == "xor":
        if right.known is not None and not true_tops(right, lane).ones ^ right.tops(lane):
            return left.as_mask(not left.is_inverted, left.tests_zero)
        return (in_tops(left, lane) ^ in_tops(right, lane)).as_mask(left.is_inverted != right.is_inverted)
    joins = (opcode == "or") != left.is_inverted
    if joins and left.tests_zero and right.tests_zero and left.is_inverted == right.is_inverted:
        return (left | right).as_mask(left.is_inverted, True)
    a, b = in_tops(left, lane), in_tops(right, lane)
    b = b if left.is_inverted == right.is_inverted else ~b
    return (a | b if joins else a & b).as_mask(left.is_inverted)


def test(masks: list[Word], lane: int, wanted: bool, result: bool) -> Value:
    """`result` if some lane is `wanted`, and else its opposite."""
    found, tops = [], masks[0].tops(lane)
    for mask in masks:
        is_set = mask.is_inverted != wanted
        if is_set:
            found.append(mask)
        elif mask.tests_zero:
            # A borrow marks a further lane only above one that is zero.
            found.append((mask - mask.each(lane, 1)) & ~mask)
        else:
            found.append(~mask)
    whole = [each for each in found if each.tests_zero]
    marked = [each for each in found if not each.tests_zero]
    word = combined("or", whole + ([combined("or", marked) & tops] if marked else []))
    made = word.writer.builder.icmp("ne" if result else "eq", word.value, 0, word.writer.name)
    return integer(I1, not result) if word.known == 0 else made


def as_integer(masks: list[Word], lane: int, bits: int, first_is_highest: bool) -> Word:
    """One bit for each lane. The order of the lanes in a word is that of its target."""
    count, parts = masks[0].bits // lane, []
    is_inverted = all(each.is_inverted for each in masks)
    for at, mask in enumerate(masks[::-1] if first_is_highest else masks):
        # Each top bit is copied to its own place among the highest, and no two copies meet below them.
        factor = sum([1 << (lane - 1) * step for step in range(count)])
        tops = true_tops(mask.as_mask(mask.is_inverted != is_inverted, mask.tests_zero), lane)
        parts.append(((tops * factor) >> mask.bits - count).resized(bits) << at * count)
    return combined("or", parts) ^ ((1 << count * len(masks)) - 1) * is_inverted

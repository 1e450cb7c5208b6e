"""Lane-wise arithmetic on all lanes of a word at once. No carry or borrow changes another lane."""

from __future__ import annotations

from .masks import biased, compare, filled, fits_signed, select, true_tops, unsigned
from .words import differing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .words import Word


def bitwise(opcode: str, left: Word, right: Word) -> Word:
    a, b = left.settled(), right.settled()
    if opcode == "and":
        # A mask tells something of the result, which holds only once that is not poison.
        return a.frozen() & b.frozen() if a.known is not None or b.known is not None else a & b
    return a | b if opcode == "or" else a ^ b


def _term(word: Word, lane: int) -> Word:
    """Ranged. The lanes of a constant are read as signed if that makes them smaller."""
    known, tops = word.known, word.tops(lane)
    if known is None or not known & tops or word.is_loose:
        return word.ranged(lane)
    lifted = word.writer.constant(word.bits, known ^ tops).ranged(lane)
    return (lifted - tops).within(lane, lifted.low - (1 << lane - 1), lifted.high - (1 << lane - 1))


def _exactly(opcode: str, a: Word, b: Word, lane: int) -> Word | None:
    """The sum or difference of the numbers of ranged words, if it can be settled."""
    low, high = (a.low + b.low, a.high + b.high) if opcode == "add" else (a.low - b.high, a.high - b.low)
    if (high - low) >> lane:
        return None
    return (a + b if opcode == "add" else a - b).within(lane, low, high)


def wrapping(opcode: str, left: Word, right: Word, lane: int) -> Word:
    """An "add" or a "sub"."""
    exact = _exactly(opcode, _term(left, lane), _term(right, lane), lane)
    if exact is not None:
        return exact
    a, b, tops = unsigned(left, lane), unsigned(right, lane), left.tops(lane)
    if opcode == "add":
        return a.wrapping_sum(b, lane)
    return ((a | tops) - (b & ~tops)) ^ (differing(a, b, tops) ^ tops)


def scaled(word: Word, factor: Word, lane: int) -> Word:
    """Each lane times one number. `factor` has it in its lowest lane, or is a signed constant."""
    a, known = word.ranged(lane), factor.known
    least, most = (0, factor.ones) if known is None else (known - (known >> lane - 1 << lane),) * 2
    ends = [a.low * least, a.low * most, a.high * least, a.high * most]
    if not (max(ends) - min(ends)) >> lane:
        return (a * (factor if known is None else least)).within(lane, min(ends), max(ends))
    # Every other lane has room for its product.
    a, even = a.settled(), a.each(2 * lane, (1 << lane) - 1)
    return ((a & even) * factor & even) | ((a & ~even) * factor & ~even)


def shifted(opcode: str, word: Word, count: int, lane: int) -> Word:
    """By a count below the width of a lane."""
    a, kept = word.ranged(lane), (1 << lane - count) - 1
    if opcode == "shl":
        if (a.high - a.low) << count >> lane:
            return (a.settled() & a.each(lane, kept)) << count
        return (a << count).within(lane, a.low << count, a.high << count)
    if opcode == "lshr" or (a.low >= 0 and fits_signed(a)):
        a = unsigned(a, lane)
        return ((a >> count) & a.each(lane, kept)).within(lane, a.low >> count, a.high >> count)
    a, bias = shifted("lshr", biased(a, lane), count, lane), 1 << lane - 1 - count
    return (a - a.each(lane, bias)).within(lane, a.low - bias, a.high - bias)


def extremum(operation: str, left: Word, right: Word, lane: int) -> Word:
    """`operation` is "smin", "smax", "umin" or "umax"."""
    is_signed, is_max = operation[0] == "s", operation[1:] == "max"
    a, b = (_term(each, lane) if is_signed else unsigned(each, lane) for each in (left, right))
    is_ordered = not is_signed or (fits_signed(a) and fits_signed(b))
    if is_ordered and (a.low >= b.high or b.low >= a.high):
        return a if (a.low >= b.high) == is_max else b
    made = select(compare(operation[0] + ("ge" if is_max else "lt"), left, right, lane), left, right, lane)
    low, high = (
        (max(a.low, b.low), max(a.high, b.high)) if is_max else (min(a.low, b.low), min(a.high, b.high))
    )
    if is_ordered and low >= 0:
        return made.within(lane, low, high)
    is_positive = is_max and any(fits_signed(each) and each.low >= 0 for each in (a, b))
    return made.within(lane, 0, (1 << lane - 1) - 1) if is_positive else made


def absolute(word: Word, lane: int) -> Word:
    ranged, a = word.ranged(lane), unsigned(word, lane)
    negative = a.as_mask(False)
    made = (a ^ filled(negative, lane)) + (true_tops(negative, lane) >> lane - 1)
    return made.within(lane, 0, max(-ranged.low, ranged.high) if fits_signed(ranged) else 1 << lane - 1)


def distance(is_signed: bool, left: Word, right: Word, lane: int) -> Word:
    """The absolute difference: the larger less the smaller."""
    a, b = (biased(each, lane) if is_signed else unsigned(each, lane) for each in (left, right))
    if a.low >= b.high or b.low >= a.high:
        return wrapping("sub", a, b, lane) if a.low >= b.high else wrapping("sub", b, a, lane)
    swap = (a ^ b) & filled(compare("uge", a, b, lane), lane)
    return ((b ^ swap) - (a ^ swap)).within(lane, 0, max(a.high - b.low, b.high - a.low))


def average(is_signed: bool, rounds: bool, left: Word, right: Word, lane: int) -> Word:
    a, b = (biased(each, lane) if is_signed else unsigned(each, lane) for each in (left, right))
    half = ((a ^ b) >> 1) & ~a.tops(lane)
    made = (a | b) - half if rounds else (a & b) + half
    return made ^ a.tops(lane) if is_signed else made.within(lane, 0, max(a.high, b.high))


def saturating(opcode: str, is_signed: bool, left: Word, right: Word, lane: int) -> Word:
    x, y = (_term(each, lane) if is_signed else unsigned(each, lane) for each in (left, right))
    if not is_signed or (fits_signed(x) and fits_signed(y)):
        exact = _exactly(opcode, x, y, lane)
        if exact is not None and (fits_signed(exact) if is_signed else not exact.is_loose):
            return exact
    a, b, tops = unsigned(left, lane), unsigned(right, lane), left.tops(lane)
    if opcode == "sub" and not is_signed:
        keep = filled(compare("uge", a, b, lane), lane)
        return ((a & keep) - (b & keep)).within(lane, 0, a.high)
    wrapped = wrapping(opcode, a, b, lane).settled()
    if not is_signed:
        return wrapped | filled(((a & b) | ((a | b) & ~wrapped)).as_mask(False), lane)
    overflows = (a ^ wrapped) & (b ^ wrapped if opcode == "add" else a ^ b)
    return select(overflows.as_mask(False), ((a & tops) >> lane - 1) + ~tops, wrapped, lane)


def clamped(word: Word, from_signed: bool, to_signed: bool, lane: int) -> Word:
    """To the range of half the width. Only the low half of each lane is meant."""
    a, half, tops = word.ranged(lane), lane // 2, word.tops(lane)
    if to_signed:
        if fits_signed(a) and a.low >= -(1 << half - 1) and a.high < 1 << half - 1:
            return a
        bias = a.each(lane, 1 << half - 1)
        return (
            clamped(saturating("add", True, a, a.writer.constant(a.bits, bias), lane), True, False, lane)
            ^ bias
        )
    if from_signed and not (a.low >= 0 and fits_signed(a)):
        lifted = biased(a, lane)
        positive = lifted & tops
        a = (lifted & (positive - (positive >> lane - 1))).within(
            lane, 0, max(0, lifted.high - (1 << lane - 1))
        )
    a = unsigned(a, lane)
    if not a.high >> half:
        return a
    over = true_tops(compare("uge", a, a.writer.constant(a.bits, a.each(lane, 1 << half)), lane), lane)
    return a | (over - (over >> lane - 1))


def population(word: Word, lane: int) -> Word:
    """How many bits of each lane are set."""
    a, size = unsigned(word, lane), 2
    a = a - ((a >> 1) & a.each(2, 1))
    while size < lane:
        low = a.each(2 * size, (1 << size) - 1)
        a, size = (a & low) + ((a >> size) & low) if size == 2 else (a + (a >> size)) & low, 2 * size
    return a.within(lane, 0, lane)

"""The known bits of one lane of a result, from those of its operands. No operand is always poison.

Each function is sound. Those outside `IMPRECISE` also find every bit that can be found, at widths that are
powers of two.
"""

from __future__ import annotations

from .bits import KnownBits, between, exactly, low_bits, never, reverse_bits, reverse_bytes, trailing_ones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

IMPRECISE: Final = frozenset("mul udiv sdiv urem srem abs ctlz cttz".split())


def and_(a: KnownBits, b: KnownBits) -> KnownBits:
    return KnownBits(a.width, a.zeros | b.zeros, a.ones & b.ones)


def or_(a: KnownBits, b: KnownBits) -> KnownBits:
    return KnownBits(a.width, a.zeros & b.zeros, a.ones | b.ones)


def xor(a: KnownBits, b: KnownBits) -> KnownBits:
    return KnownBits(a.width, a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros)


def _add_with_carry(a: KnownBits, b: KnownBits, carry: int) -> KnownBits:
    # Carries only grow with the operands, so one is known where the least and greatest sums agree on it.
    least, greatest = a.ones + b.ones + carry, a.maximum + b.maximum + carry
    known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ greatest)
    return KnownBits(a.width, ~least & known, least & known)


def add(a: KnownBits, b: KnownBits) -> KnownBits:
    return _add_with_carry(a, b, 0)


def sub(a: KnownBits, b: KnownBits) -> KnownBits:
    return _add_with_carry(a, b.inverted(), 1)


def mul(a: KnownBits, b: KnownBits) -> KnownBits:
    for value, factor in ((a, b), (b, a)):
        if factor.is_constant and factor.ones.bit_count() == 1:
            return _shift_left(value, factor.trailing_zeros)
    # An unknown bit of one factor first shows where the other's trailing zeros have moved it to.
    known_a, known_b = trailing_ones(a.zeros | a.ones), trailing_ones(b.zeros | b.ones)
    known = low_bits(min(known_a + b.trailing_zeros, known_b + a.trailing_zeros))
    least = a.ones * b.ones
    return KnownBits(a.width, ~least & known, least & known).both(
        between(a.width, least, a.maximum * b.maximum)
    )


def udiv(a: KnownBits, b: KnownBits) -> KnownBits:
    if not b.maximum:
        return never(a.width)
    if b.is_constant and b.ones.bit_count() == 1:
        return _shift_right(a, b.trailing_zeros)
    return between(a.width, a.minimum // b.maximum, a.maximum // max(b.minimum, 1))


def _negated(a: KnownBits) -> KnownBits:
    return sub(exactly(a.width, 0), a)


def sdiv(a: KnownBits, b: KnownBits) -> KnownBits:
    if not (a.zeros | a.ones) & (b.zeros | b.ones) & a.sign:
        return KnownBits(a.width)
    quotient = udiv(_negated(a) if a.is_negative else a, _negated(b) if b.is_negative else b)
    return quotient if a.is_negative == b.is_negative or not b.maximum else _negated(quotient)


def _low_part(a: KnownBits, count: int) -> KnownBits:
    return KnownBits(a.width, a.zeros & low_bits(count), a.ones & low_bits(count))


def urem(a: KnownBits, b: KnownBits) -> KnownBits:
    if not b.maximum:
        return never(a.width)
    if a.is_constant and b.is_constant:
        return exactly(a.width, a.ones % b.ones)
    if a.maximum < b.minimum:
        return a
    return _low_part(a, b.trailing_zeros).both(between(a.width, 0, min(a.maximum, b.maximum - 1)))


def srem(a: KnownBits, b: KnownBits) -> KnownBits:
    if not b.maximum:
        return never(a.width)
    limit = max(-b.signed_minimum, b.signed_maximum) - 1
    if a.is_constant and b.is_constant:
        return exactly(a.width, abs(a.signed_minimum) % (limit + 1) * (-1 if a.is_negative else 1))
    low = _low_part(a, b.trailing_zeros)
    if limit >> low.trailing_zeros == 0:
        return exactly(a.width, 0)
    if a.is_non_negative:
        return low.both(between(a.width, 0, min(a.maximum, limit)))
    if a.is_negative and low.ones:
        return low.both(between(a.width, max(a.signed_minimum, -limit), -1))
    return low


def _shift_left(a: KnownBits, by: int) -> KnownBits:
    return KnownBits(a.width, a.zeros << by | low_bits(by), a.ones << by)


def _shift_right(a: KnownBits, by: int) -> KnownBits:
    return KnownBits(a.width, ~(a.maximum >> by), a.ones >> by)


def _shift_right_signed(a: KnownBits, by: int) -> KnownBits:
    wide = sext(a, a.width + by)
    return KnownBits(a.width, wide.zeros >> by, wide.ones >> by)


def _shifted(
    a: KnownBits, amount: KnownBits, limit: int, by: Callable[[KnownBits, int], KnownBits]
) -> KnownBits:
    """One stage for each bit of the amount, as in a barrel shifter. `limit` and more give poison."""
    if amount.minimum >= limit:
        return never(a.width)
    a = by(a, amount.minimum)
    for bit in range((limit - 1 - amount.minimum).bit_length()):
        if not (amount.zeros | amount.ones) >> bit & 1:
            a = a.either(by(a, 1 << bit))
    return a


def shl(a: KnownBits, b: KnownBits) -> KnownBits:
    return _shifted(a, b, a.width, _shift_left)


def lshr(a: KnownBits, b: KnownBits) -> KnownBits:
    return _shifted(a, b, a.width, _shift_right)


def ashr(a: KnownBits, b: KnownBits) -> KnownBits:
    return _shifted(a, b, a.width, _shift_right_signed)


def funnel_amount(amount: KnownBits) -> KnownBits:
    return urem(amount, exactly(amount.width, amount.width))


def _joined(high: KnownBits, low: KnownBits) -> KnownBits:
    width = low.width
    return KnownBits(2 * width, high.zeros << width | low.zeros, high.ones << width | low.ones)


def fshl(a: KnownBits, b: KnownBits, amount: KnownBits) -> KnownBits:
    wide = _shifted(_joined(a, b), funnel_amount(amount), a.width, _shift_left)
    return trunc(_shift_right(wide, a.width), a.width)


def fshr(a: KnownBits, b: KnownBits, amount: KnownBits) -> KnownBits:
    return trunc(_shifted(_joined(a, b), funnel_amount(amount), a.width, _shift_right), a.width)


def trunc(a: KnownBits, width: int) -> KnownBits:
    return KnownBits(width, a.zeros, a.ones)


def zext(a: KnownBits, width: int) -> KnownBits:
    return KnownBits(width, ~a.maximum, a.ones)


def sext(a: KnownBits, width: int) -> KnownBits:
    return KnownBits(width, a.zeros | -(a.zeros & a.sign), a.ones | -(a.ones & a.sign))


def icmp(predicate: str, a: KnownBits, b: KnownBits) -> KnownBits:
    if predicate[0] == "s":
        a, b = a.with_sign_flipped(), b.with_sign_flipped()
    if predicate in ("eq", "ne"):
        fails = bool(a.zeros & b.ones or a.ones & b.zeros)
        holds = a.is_constant and a.same_as(b)
    else:
        # a > b is b < a, and a <= b is its negation.
        if predicate[1:] in ("gt", "le"):
            a, b = b, a
        holds, fails = a.maximum < b.minimum, a.minimum >= b.maximum
    result = KnownBits(1, int(fails), int(holds))
    return result.inverted() if predicate[-1] == "e" else result


def _at_least(a: KnownBits, bound: int) -> KnownBits:
    """`a`, given that it is no less than `bound`."""
    if a.maximum < bound:
        return never(a.width)
    # A bit must be set if the greatest value without it falls short.
    return KnownBits(a.width, a.zeros, a.ones | a.maximum & -1 << (a.maximum - bound).bit_length())


def umax(a: KnownBits, b: KnownBits) -> KnownBits:
    return _at_least(a, b.minimum).either(_at_least(b, a.minimum))


def umin(a: KnownBits, b: KnownBits) -> KnownBits:
    return umax(a.inverted(), b.inverted()).inverted()


def smax(a: KnownBits, b: KnownBits) -> KnownBits:
    return umax(a.with_sign_flipped(), b.with_sign_flipped()).with_sign_flipped()


def smin(a: KnownBits, b: KnownBits) -> KnownBits:
    return umin(a.with_sign_flipped(), b.with_sign_flipped()).with_sign_flipped()


def _saturated(wrapped: KnownBits, low: int, high: int, floor: int) -> KnownBits:
    """The exact result lies in `low..high`, and is clamped to the range that starts at `floor`."""
    width, ceiling = wrapped.width, floor + wrapped.mask
    if low < floor:
        wrapped = wrapped.either(exactly(width, floor))
    if high > ceiling:
        wrapped = wrapped.either(exactly(width, ceiling))
    return wrapped.both(between(width, min(max(low, floor), ceiling), min(max(high, floor), ceiling)))


def uadd_sat(a: KnownBits, b: KnownBits) -> KnownBits:
    return _saturated(add(a, b), a.minimum + b.minimum, a.maximum + b.maximum, 0)


def usub_sat(a: KnownBits, b: KnownBits) -> KnownBits:
    return _saturated(sub(a, b), a.minimum - b.maximum, a.maximum - b.minimum, 0)


def sadd_sat(a: KnownBits, b: KnownBits) -> KnownBits:
    return _saturated(add(a, b), *exact_range("add", a, b, True), -a.sign)


def ssub_sat(a: KnownBits, b: KnownBits) -> KnownBits:
    return _saturated(sub(a, b), *exact_range("sub", a, b, True), -a.sign)


def exact_range(opcode: str, a: KnownBits, b: KnownBits, signed: bool) -> tuple[int, int]:
    """The least and greatest result of an `add`, `sub` or `mul` that does not wrap."""
    a_low, a_high = (a.signed_minimum, a.signed_maximum) if signed else (a.minimum, a.maximum)
    b_low, b_high = (b.signed_minimum, b.signed_maximum) if signed else (b.minimum, b.maximum)
    if opcode == "mul":
        corners = (a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high)
        return min(corners), max(corners)
    return (a_low + b_low, a_high + b_high) if opcode == "add" else (a_low - b_high, a_high - b_low)


def without_wrapping(opcode: str, a: KnownBits, b: KnownBits, signed: bool) -> KnownBits:
    """What `nsw` or `nuw` adds."""
    low, high = exact_range(opcode, a, b, signed)
    floor = -a.sign if signed else 0
    low, high = max(low, floor), min(high, floor + a.mask)
    return between(a.width, low, high) if low <= high else KnownBits(a.width)


def abs_(a: KnownBits, minimum_is_poison: KnownBits) -> KnownBits:
    if a.is_non_negative:
        return a
    result = _negated(KnownBits(a.width, a.zeros, a.ones | a.sign))
    if not a.is_negative:
        result = result.either(KnownBits(a.width, a.zeros | a.sign, a.ones))
    return result.both(KnownBits(a.width, a.sign)) if minimum_is_poison.ones else result


def ctpop(a: KnownBits) -> KnownBits:
    return between(a.width, a.minimum.bit_count(), a.maximum.bit_count())


def ctlz(a: KnownBits, zero_is_poison: KnownBits) -> KnownBits:
    most = a.width - max(a.minimum.bit_length(), zero_is_poison.ones)
    return between(a.width, a.leading_zeros, most) if a.leading_zeros <= most else never(a.width)


def cttz(a: KnownBits, zero_is_poison: KnownBits) -> KnownBits:
    return ctlz(bitreverse(a), zero_is_poison)


def bswap(a: KnownBits) -> KnownBits:
    return KnownBits(a.width, reverse_bytes(a.zeros, a.width), reverse_bytes(a.ones, a.width))


def bitreverse(a: KnownBits) -> KnownBits:
    return KnownBits(a.width, reverse_bits(a.zeros, a.width), reverse_bits(a.ones, a.width))


UNARY: dict[str, Callable[[KnownBits], KnownBits]] = {
    "ctpop": ctpop,
    "bswap": bswap,
    "bitreverse": bitreverse,
}
RESIZES: dict[str, Callable[[KnownBits, int], KnownBits]] = {"trunc": trunc, "zext": zext, "sext": sext}
BINARY: dict[str, Callable[[KnownBits, KnownBits], KnownBits]] = {
    "and": and_, "or": or_, "xor": xor, "add": add, "sub": sub, "mul": mul,
    "udiv": udiv, "sdiv": sdiv, "urem": urem, "srem": srem, "shl": shl, "lshr": lshr, "ashr": ashr,
    "umin": umin, "umax": umax, "smin": smin, "smax": smax, "abs": abs_, "ctlz": ctlz, "cttz": cttz,
    "uadd.sat": uadd_sat, "usub.sat": usub_sat, "sadd.sat": sadd_sat, "ssub.sat": ssub_sat,
}  # fmt: skip
FUNNELS: dict[str, Callable[[KnownBits, KnownBits, KnownBits], KnownBits]] = {"fshl": fshl, "fshr": fshr}

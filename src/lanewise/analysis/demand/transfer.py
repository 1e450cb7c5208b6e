"""The bits of one lane of each operand that the demanded bits of a result lane depend on.

Operands may change in all other bits at once. So where a known bit of one operand excuses a bit of another,
that known bit is demanded. Flags are left out: whoever changes an operand must see to them.

Those in `PRECISE` demand no bit that cannot matter, in every 4-bit case. The others are only sound.
"""

from __future__ import annotations

from ..known_bits.bits import KnownBits, low_bits, lowest_bit, reverse_bits, reverse_bytes, trailing_ones
from ..known_bits.transfer import funnel_amount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

PRECISE: Final = frozenset("and or xor trunc zext sext bswap bitreverse".split())


def and_(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    # Where both decide a bit, a constant is the one to keep doing so.
    if a.is_constant and not b.is_constant:
        return demand & ~(b.zeros & ~a.zeros), demand & ~a.zeros
    return demand & ~b.zeros, demand & ~(a.zeros & ~b.zeros)


def or_(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    return and_(demand, a.inverted(), b.inverted())


def xor(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    return demand, demand


def _carried(demand: int, a: KnownBits, b: KnownBits) -> int:
    """The demanded bits, and those whose carry reaches one. None crosses two equal known bits."""
    needed, crossed, step = demand >> 1, ~(a.zeros & b.zeros | a.ones & b.ones) >> 1, 1
    while step < a.width:
        needed |= needed >> step & crossed
        crossed &= crossed >> step
        step *= 2
    return demand | needed


def add(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    # Nothing is carried out of one operand's trailing zeros.
    needed = _carried(demand, a, b)
    zeros = low_bits(max(a.trailing_zeros, b.trailing_zeros))
    needed |= zeros if needed & zeros else 0
    trimmed = demand | needed & ~zeros
    return (needed, trimmed) if a.trailing_zeros > b.trailing_zeros else (trimmed, needed)


def sub(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    needed, zeros = _carried(demand, a, b.inverted()), low_bits(b.trailing_zeros)
    return demand | needed & ~zeros, needed | (zeros if needed & zeros else 0)


def mul(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    low = low_bits(demand.bit_length())
    if a.trailing_zeros > b.trailing_zeros:
        return low, low >> a.trailing_zeros
    return low >> b.trailing_zeros, low


def udiv(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    return a.mask & ~low_bits(b.trailing_zeros), b.mask


def sdiv(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    return a.mask, b.mask


def urem(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    low = low_bits(b.trailing_zeros)
    return demand & low if demand <= low or (b.is_constant and b.ones == low + 1) else a.mask, b.mask


def srem(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    # An odd divisor may be -1, with which one dividend traps.
    low = low_bits(b.trailing_zeros)
    if low and demand <= low:
        return demand, b.mask
    return low | a.sign if low and b.is_constant and abs(b.signed_minimum) == low + 1 else a.mask, b.mask


def _moved(bits: int, amount: KnownBits, limit: int, left: bool) -> int:
    """Wherever `bits` can end up, under an amount below `limit`."""
    if amount.minimum >= limit:
        return 0
    bits = bits << amount.minimum if left else bits >> amount.minimum
    for bit in range((limit - 1 - amount.minimum).bit_length()):
        if not (amount.zeros | amount.ones) >> bit & 1:
            bits |= bits << (1 << bit) if left else bits >> (1 << bit)
    return bits


def shl(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    return _moved(demand, b, a.width, False), b.mask


def lshr(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    return _moved(demand, b, a.width, True) & a.mask, b.mask


def ashr(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    return sext(_moved(demand, b, a.width, True), a), b.mask


def _funnel(joined: int, amount: KnownBits) -> tuple[int, int, int]:
    width = amount.width
    return (
        joined >> width & amount.mask,
        joined & amount.mask,
        amount.mask if width & width - 1 else width - 1,
    )


def fshl(demand: int, amount: KnownBits) -> tuple[int, int, int]:
    return _funnel(_moved(demand << amount.width, funnel_amount(amount), amount.width, False), amount)


def fshr(demand: int, amount: KnownBits) -> tuple[int, int, int]:
    return _funnel(_moved(demand, funnel_amount(amount), amount.width, True), amount)


def extremum(demand: int, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    """The high bits of a minimum or maximum are the minimum or maximum of the high bits."""
    high = a.mask & -(demand & -demand)
    return high, high


def ctlz(demand: int, a: KnownBits, zero_is_poison: KnownBits) -> tuple[int, int]:
    return a.mask & ~low_bits(max(a.ones.bit_length() - 1, 0)), 1


def cttz(demand: int, a: KnownBits, zero_is_poison: KnownBits) -> tuple[int, int]:
    return low_bits(lowest_bit(a.ones) + 1) if a.ones else a.mask, 1


def icmp(predicate: str, a: KnownBits, b: KnownBits) -> tuple[int, int]:
    """`x < 0b0100` and `x > 0b0011` do not read the two lowest bits of x."""
    if predicate in ("eq", "ne") or not (a.is_constant or b.is_constant):
        return a.mask, b.mask
    bound = b if b.is_constant else a
    is_upper = (predicate[1:] in ("lt", "ge")) == b.is_constant
    read = a.sign | a.mask & ~low_bits(trailing_ones(bound.zeros if is_upper else bound.ones))
    return (read, b.mask) if b.is_constant else (a.mask, read)


def resized(demand: int, a: KnownBits) -> int:
    return demand & a.mask


def sext(demand: int, a: KnownBits) -> int:
    return demand & a.mask | (a.sign if demand > a.mask else 0)


def bswap(demand: int, a: KnownBits) -> int:
    return reverse_bytes(demand, a.width)


def bitreverse(demand: int, a: KnownBits) -> int:
    return reverse_bits(demand, a.width)


UNARY: dict[str, Callable[[int, KnownBits], int]] = {
    "trunc": resized, "zext": resized, "sext": sext, "bswap": bswap, "bitreverse": bitreverse,
}  # fmt: skip
BINARY: dict[str, Callable[[int, KnownBits, KnownBits], tuple[int, int]]] = {
    "and": and_, "or": or_, "xor": xor, "add": add, "sub": sub, "mul": mul,
    "udiv": udiv, "sdiv": sdiv, "urem": urem, "srem": srem, "shl": shl, "lshr": lshr, "ashr": ashr,
    "umin": extremum, "umax": extremum, "smin": extremum, "smax": extremum, "ctlz": ctlz, "cttz": cttz,
}  # fmt: skip
FUNNELS: dict[str, Callable[[int, KnownBits], tuple[int, int, int]]] = {"fshl": fshl, "fshr": fshr}

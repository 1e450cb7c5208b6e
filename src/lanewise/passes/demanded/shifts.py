"""Rules for shifts, pairs of them, funnel shifts and byte swaps."""

from __future__ import annotations

from ...analysis.known_bits import transfer
from ...analysis.known_bits.bits import exactly, low_bits, lowest_bit
from ...ir import integer, splat
from .rules import Rewrite, RuleSite, bypasses, rewrites

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Instruction, Value

_SIGN_SOURCES: Final = "sext trunc and or xor select call add sub ashr shl srem"


def _top(site: RuleSite, count: int) -> int:
    """The `count` highest bits of a lane."""
    return -1 << max(site.shape.width - count, 0)


def _amount(site: RuleSite, value: Value) -> int:
    """A constant amount that neither does nothing nor gives poison; else 0."""
    number = site.number(value)
    return number if 0 < number < site.shape.width else 0


@bypasses("shl lshr ashr")
def shift_without_effect(site: RuleSite) -> Rewrite | None:
    """x shifted by 0 -> x; x ashr n -> x in the sign bit."""
    if site.number(site.operands[1]) == 0:
        return site.offer_by_lane(site.operands[0], 0)
    return site.offer_by_lane(site.operands[0], ~_top(site, 1)) if site.operation.name == "ashr" else None


@bypasses("shl lshr ashr", inner=_SIGN_SOURCES)
def shift_of_sign_bits(site: RuleSite) -> Rewrite | None:
    """x shifted -> x, in bits that are copies of the sign before and after."""
    if site.wanted & 1 and site.operation.name == "shl":
        return None
    name, (value, amount) = site.operation.name, site.operands
    most = min(site.lane(amount).maximum, site.shape.width - 1)
    zeroed = _top(site, most) if name == "lshr" else 0
    if not site.ignores(zeroed):
        return None
    same = site.facts.sign_bits(value) - (most if name == "shl" else 0)
    return site.offer_by_lane(value, zeroed | ~_top(site, max(same, 0)))


def _merged(site: RuleSite) -> tuple[Instruction, str, int, int] | None:
    """For a shift of an opposite one: that one, the single shift that does both, and where it differs."""
    name = site.operation.name
    inner = site.inner(site.operands[0], *(("lshr", "ashr") if name == "shl" else ("shl",)))
    outer_amount = _amount(site, site.operands[1])
    if inner is None or not outer_amount or not (inner_amount := _amount(site, inner.inputs[1])):
        return None
    opcode, amount = name if outer_amount > inner_amount else inner.opcode, abs(outer_amount - inner_amount)
    value, flags = inner.inputs[0], inner.form.flags
    # The pair fills these bits, where the one shift has bits of x.
    filled = low_bits(outer_amount) if name == "shl" else _top(site, outer_amount)
    if {"shl": "exact", "lshr": "nuw", "ashr": "nsw"}[name] in flags:
        filled = 0
    elif name != "ashr":
        filled &= ~transfer.BINARY[opcode](site.lane(value), exactly(site.shape.width, amount)).zeros
    elif site.facts.sign_bits(value) > inner_amount:
        filled = 0
    return (inner, opcode, amount, filled) if site.ignores(filled) else None


@bypasses("shl", inner="lshr ashr")
@bypasses("lshr ashr", inner="shl")
def shift_and_back(site: RuleSite) -> Rewrite | None:
    """(x >> C) << C, (x << C) >> C -> x, where the bits that were lost are not demanded."""
    merged = _merged(site)
    return site.offer_by_lane(merged[0].inputs[0], merged[3]) if merged and not merged[2] else None


@rewrites("shl", inner="lshr ashr")
@rewrites("lshr ashr", inner="shl")
def shift_pair(site: RuleSite) -> Rewrite | None:
    """(x >> C1) << C2 -> one shift by the difference. The flags of the longer shift hold for it."""
    merged = _merged(site)
    if merged is None or not site.facts.has_one_use(merged[0]):
        return None
    inner, opcode, amount, differs = merged
    flags = (inner if opcode == inner.opcode else site.instruction).form.flags
    return site.offer_by_lane(site.build.binary(opcode, inner.inputs[0], amount, flags=flags), differs)


@rewrites("shl", inner="lshr")
@rewrites("lshr", inner="shl")
def shifted_constant(site: RuleSite) -> Rewrite | None:
    """(C >> x) << n -> (C << n) >> x, where C loses no bit and the low n are not demanded; and its mirror."""
    is_left, amount = site.operation.name == "shl", _amount(site, site.operands[1])
    differs = low_bits(amount) if is_left else _top(site, amount)
    inner = site.inner(site.operands[0], "lshr" if is_left else "shl")
    if not (amount and inner and site.ignores(differs)):
        return None
    number = site.number(inner.inputs[0])
    if number < 0 or number & (_top(site, amount) if is_left else low_bits(amount)):
        return None
    moved = splat(site.type, integer(site.type.scalar, number << amount if is_left else number >> amount))
    return site.offer_by_lane(site.build.binary(inner.opcode, moved, inner.inputs[1]), differs)


@rewrites("ashr")
def ashr_to_lshr(site: RuleSite) -> Rewrite | None:
    """x ashr n -> x lshr n, where the sign is clear or no bit that is shifted in is demanded."""
    value, amount = site.operands
    most = min(site.lane(amount).maximum, site.shape.width - 1)
    differs = 0 if site.lane(value).is_non_negative else _top(site, most)
    if not site.ignores(differs):
        return None
    return site.offer_by_lane(site.build.binary("lshr", value, amount, flags=site.operation.flags), differs)


@rewrites("trunc", inner="lshr")
def narrowed_shift(site: RuleSite) -> Rewrite | None:
    """trunc (x >> C) -> (trunc x) >> C, where no bit from above the cut is demanded."""
    inner = site.inner(site.operands[0], "lshr")
    if inner is None or not site.ignores(_top(site, 1)):
        return None
    amount = _amount(site, inner.inputs[1])
    if not (amount and site.ignores(_top(site, amount)) and site.facts.has_one_use(inner)):
        return None
    narrow = site.build.cast("trunc", inner.inputs[0], site.type, f"{inner.stem}.narrow")
    return site.offer_by_lane(site.build.binary("lshr", narrow, amount), _top(site, amount))


@rewrites("bswap")
def bswap_to_shift(site: RuleSite) -> Rewrite | None:
    """bswap x -> a shift of x, where one byte is demanded."""
    place = max(lowest_bit(site.wanted), 0) & ~7
    differs = ~(0xFF << place)
    if not site.ignores(differs):
        return None
    distance = 2 * place + 8 - site.shape.width
    shifted = site.build.binary("shl" if distance > 0 else "lshr", site.operands[0], abs(distance))
    return site.offer_by_lane(shifted, differs)


@bypasses("fshl fshr")
def funnel_by_nothing(site: RuleSite) -> Rewrite | None:
    """fshl x, y, 0 -> x; fshr x, y, 0 -> y."""
    if transfer.funnel_amount(site.lane(site.operands[2])).maximum:
        return None
    return site.offer_by_lane(site.operands[site.operation.name == "fshr"], 0)


@rewrites("fshl fshr", inner="anything")
def funnel_to_shift(site: RuleSite) -> Rewrite | None:
    """fshl x, y, C -> a shift of x or of y, where the other adds nothing. A rotate stays one."""
    (high, low, amount), width = site.operands, site.shape.width
    known = transfer.funnel_amount(site.lane(amount))
    if high is low or not (known.is_constant and known.ones):
        return None
    left = known.ones if site.operation.name == "fshl" else width - known.ones
    from_high, from_low = site.lane(high).maximum << left, site.lane(low).maximum >> width - left
    if site.ignores(from_low):
        return site.offer_by_lane(site.build.binary("shl", high, left), from_low)
    if site.ignores(from_high):
        return site.offer_by_lane(site.build.binary("lshr", low, width - left), from_high)
    return None

"""Rules for sums, products, remainders, counts and casts."""

from __future__ import annotations

from ...analysis.known_bits.bits import low_bits, lowest_bit, trailing_ones
from ...analysis.known_bits.sources import aligned_bits
from ...ir import Constant
from .rules import Rewrite, RuleSite, bypasses, rewrites


def _from_bit(count: int) -> int:
    return -1 << count


@bypasses("add sub")
def adds_nothing(site: RuleSite) -> Rewrite | None:
    """x + y, x - y -> x, where y is zero up to the highest demanded bit."""
    for side in (0, 1) if site.operation.name == "add" else (0,):
        differs = _from_bit(site.lane(site.operands[1 - side]).trailing_zeros)
        if site.ignores(differs):
            return site.offer_by_lane(site.operands[side], differs)
    return None


@bypasses("sub abs")
def lowest_bit_of_negation(site: RuleSite) -> Rewrite | None:
    """0 - x, abs x -> x, where nothing above the lowest bit that x can have is demanded."""
    is_abs = site.operation.name == "abs"
    value = site.operands[0 if is_abs else 1]
    known = site.lane(value)
    same = known.width if is_abs and known.is_non_negative else known.trailing_zeros + 1
    if not is_abs:
        same = min(same, site.lane(site.operands[0]).trailing_zeros)
    return site.offer_by_lane(value, _from_bit(same))


@rewrites("add")
def add_to_xor(site: RuleSite) -> Rewrite | None:
    """x + C -> x ^ C, where the lowest bit of C is the highest demanded: nothing is carried into it."""
    number = site.number(site.operands[1])
    if number <= 0 or not site.ignores(differs := _from_bit(lowest_bit(number) + 1)):
        return None
    return site.offer_by_lane(site.build.binary("xor", site.operands[0], number & -number), differs)


@rewrites("sub")
def sub_to_not(site: RuleSite) -> Rewrite | None:
    """0b0111 - x -> ~x in the bits of the low mask, where nothing is borrowed."""
    differs = _from_bit(trailing_ones(site.lane(site.operands[0]).ones))
    if not site.ignores(differs):
        return None
    return site.offer_by_lane(site.build.binary("xor", site.operands[1], -1), differs)


@rewrites("add", inner="sext")
def sum_of_booleans(site: RuleSite) -> Rewrite | None:
    """Above bit 0, sext a + sext b is sext (a | b), and zext a + sext b is sext (~a & b)."""
    if not site.ignores(1):
        return None
    first, second = [site.inner(each, "zext", "sext") for each in site.operands]
    if first is None or second is None:
        return None
    if second.opcode == "zext":
        first, second = second, first
    a, b = first.inputs[0], second.inputs[0]
    if second.opcode == "zext" or a.type.scalar.bits != 1 or b.type is not a.type:
        return None
    if not (site.facts.has_one_use(first) and site.facts.has_one_use(second)):
        return None
    build, stem = site.build, site.instruction.stem
    if first.opcode == "sext":
        negative = build.binary("or", a, b, f"{stem}.any")
    else:
        negative = build.binary("and", build.binary("xor", a, 1, f"{a.stem}.not"), b, f"{stem}.negative")
    return site.offer_by_lane(build.cast("sext", negative, site.type), 1)


@bypasses("mul")
def times_one(site: RuleSite) -> Rewrite | None:
    """x * y -> x, where y is 1 up to the highest demanded bit."""
    for side in (0, 1):
        factor = site.lane(site.operands[1 - side])
        differs = _from_bit(trailing_ones(factor.zeros & ~1 | factor.ones & 1))
        if site.ignores(differs):
            return site.offer_by_lane(site.operands[side], differs)
    return None


@rewrites("mul")
def mul_to_shift(site: RuleSite) -> Rewrite | None:
    """x * C -> x << n, where bit n is the lowest of C and the highest demanded."""
    number = site.number(site.operands[1])
    if number <= 0 or not site.ignores(differs := _from_bit(lowest_bit(number) + 1)):
        return None
    return site.offer_by_lane(site.build.binary("shl", site.operands[0], lowest_bit(number)), differs)


@rewrites("mul", inner="same")
def low_bits_of_square(site: RuleSite) -> Rewrite | None:
    """x * x -> x & 1 in the two lowest bits: a square is 0 or 1 modulo 4."""
    if site.operands[0] is not site.operands[1] or not site.ignores(_from_bit(2)):
        return None
    return site.offer_by_lane(site.build.binary("and", site.operands[0], 1), _from_bit(2))


@bypasses("udiv sdiv urem srem")
def division_without_effect(site: RuleSite) -> Rewrite | None:
    """x / 1 -> x. x % y -> x in the bits of y's trailing zeros, and in all if x is below y."""
    name, (a, b) = site.operation.name, site.operands
    if name.endswith("div"):
        return site.offer_by_lane(a, 0) if site.number(b) == 1 else None
    divisor = site.lane(b)
    is_below = site.lane(a).maximum < divisor.minimum and (name == "urem" or divisor.is_non_negative)
    return site.offer_by_lane(a, 0 if is_below else _from_bit(divisor.trailing_zeros))


@rewrites("ctpop", inner="xor")
def parity_of_not(site: RuleSite) -> Rewrite | None:
    """ctpop ~x -> ctpop x in bit 0, at an even width."""
    inverted = site.inner(site.operands[0], "xor")
    if inverted is None or site.shape.width % 2 or not site.ignores(~1):
        return None
    if site.number(inverted.inputs[1]) != site.shape.lane_mask:
        return None
    return site.offer_by_lane(site.build.intrinsic("ctpop", [inverted.inputs[0]]), ~1)


@rewrites("sext")
def sext_to_zext(site: RuleSite) -> Rewrite | None:
    """sext x -> zext x, where no copy of the sign is demanded or the sign is clear."""
    source = site.lane(site.operands[0])
    differs = 0 if source.is_non_negative else _from_bit(source.width)
    if not site.ignores(differs):
        return None
    return site.offer_by_lane(site.build.cast("zext", site.operands[0], site.type), differs)


@bypasses("trunc", inner="zext sext")
@bypasses("zext sext", inner="trunc")
@bypasses("bitcast", inner="bitcast")
def cast_and_back(site: RuleSite) -> Rewrite | None:
    """ext (trunc x) -> x, where the bits that were cut are not demanded or are what the extension makes."""
    name = site.operation.name
    there = site.inner(
        site.operands[0], *{"trunc": ("zext", "sext"), "bitcast": (name,)}.get(name, ("trunc",))
    )
    if there is None or there.inputs[0].type is not site.type:
        return None
    value, cut = there.inputs[0], _from_bit(there.type.scalar.bits)
    if name in ("trunc", "bitcast"):
        return site.offer(value, 0)
    if name == "zext":
        return site.offer_by_lane(value, cut & ~site.lane(value).zeros)
    fits = site.facts.sign_bits(value) > site.shape.width - there.type.scalar.bits
    return site.offer_by_lane(value, 0 if fits else cut)


@bypasses("ptrmask")
def mask_of_aligned_pointer(site: RuleSite) -> Rewrite | None:
    """ptrmask p, C -> p, where C clears only bits that alignment has cleared."""
    (pointer, mask), layout = site.operands, site.facts.module.layout
    known = site.lane(mask)
    # An old LLVM pads a narrow mask with zeros. No constant stands in for a pointer.
    if layout is None or known.width < layout.bits(pointer.type.scalar) or isinstance(pointer, Constant):
        return None
    cleared = known.mask & ~known.ones & ~low_bits(aligned_bits(pointer))
    return None if cleared else site.offer_by_lane(pointer, 0)

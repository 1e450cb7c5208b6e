"""Rules for `and`, `or`, `xor`, `select`, `phi`, minima and maxima."""

from __future__ import annotations

from ...analysis.demand.masks import whole_lanes
from ...analysis.known_bits import KnownBits, forward, transfer
from ...analysis.known_bits.bits import low_bits
from ...ir import Constant, Instruction, zero
from .constants import known_constant, packed_constant
from .rules import Rewrite, RuleSite, bypasses, rewrites

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Value


@bypasses("and or xor")
def logic_without_effect(site: RuleSite) -> Rewrite | None:
    """x op y -> x, where y changes no demanded bit."""
    name = site.operation.name
    for side in (0, 1):
        kept, other = site.known[side], site.known[1 - side]
        same = kept.zeros | other.ones if name == "and" else other.zeros | (kept.ones if name == "or" else 0)
        if not site.bits & ~same:
            return site.offer(site.operands[side], site.shape.mask & ~same)
    return None


@bypasses("and or xor sub", inner="same")
def equal_operands(site: RuleSite) -> Rewrite | None:
    """x & x, x | x -> x; x ^ x, x - x -> 0."""
    a, b = site.operands
    return site.offer(a if site.operation.name in ("and", "or") else zero(site.type), 0) if a is b else None


@rewrites("xor")
def xor_to_or(site: RuleSite) -> Rewrite | None:
    """x ^ y -> x | y, where no demanded bit can be set in both."""
    overlap = site.known[0].maximum & site.known[1].maximum
    if overlap & site.bits:
        return None
    return site.offer(site.build.binary("or", site.operands[0], site.operands[1]), overlap)


@rewrites("xor")
def xor_to_and(site: RuleSite) -> Rewrite | None:
    """x ^ C -> x & ~C, where C only flips bits that are set in x."""
    a, b = site.known
    cleared = a.ones & b.ones
    differs = b.maximum & ~cleared
    if differs & site.bits or not isinstance(site.operands[1], Constant):
        return None
    mask = packed_constant(site.type, site.shape, ~cleared)
    return site.offer(site.build.binary("and", site.operands[0], mask), differs)


@rewrites("xor", inner="and")
def xor_of_mask(site: RuleSite) -> Rewrite | None:
    """(x & C1) ^ C2: a bit that is set on both sides leaves both constants."""
    a, b = site.known
    both, masking = a.ones & b.ones & site.bits, site.inner(site.operands[0], "and")
    if not (both and masking and b.is_constant and site.facts.has_one_use(masking)):
        return None
    mask = site.facts.packed(masking.inputs[1])[1]
    if not mask.is_constant:
        return None
    kept, flipped = [packed_constant(site.type, site.shape, each.ones & ~both) for each in (mask, b)]
    masked = site.build.binary("and", masking.inputs[0], kept, masking.stem)
    return site.offer(site.build.binary("xor", masked, flipped), 0)


@bypasses("select")
def decided_select(site: RuleSite) -> Rewrite | None:
    """select c, x, y -> x, where c holds in each live lane."""
    for arm, lanes in enumerate(forward.decided_lanes(site.operation, site.known[0]), 1):
        if not site.live & ~lanes:
            return site.offer(site.operands[arm], whole_lanes(site.shape, site.shape.all_lanes & ~lanes))
    return None


@bypasses("select", inner="same")
def equal_arms(site: RuleSite) -> Rewrite | None:
    """select c, x, x -> x."""
    return site.offer(site.operands[1], 0) if site.operands[1] is site.operands[2] else None


@bypasses("phi")
def unchanging_phi(site: RuleSite) -> Rewrite | None:
    """phi(x, itself) -> x, which is what a loop becomes once it changes no live lane."""
    incoming = dict.fromkeys(site.operands[::2])
    if len(incoming) != 2 or site.instruction not in incoming:
        return None
    del incoming[site.instruction]
    (value,) = incoming
    # The result of an invoke exists only on its edge.
    return None if isinstance(value, Instruction) and value.is_terminator else site.offer(value, 0)


def _ordered(name: str, known: KnownBits) -> KnownBits:
    """In an order in which the extremum `name` is an unsigned maximum."""
    known = known.with_sign_flipped() if name[0] == "s" else known
    return known.inverted() if name.endswith("min") else known


def _winner(site: RuleSite, name: str, values: Sequence[Value]) -> Rewrite | None:
    known = [_ordered(name, site.lane(value)) for value in values]
    for side in (0, 1):
        least, rival = known[side].minimum, known[1 - side].maximum
        contested = 0 if least >= rival else low_bits((least ^ rival).bit_length())
        if site.ignores(contested):
            return site.offer_by_lane(values[side], contested)
    return None


@bypasses("umin umax smin smax")
def decided_extremum(site: RuleSite) -> Rewrite | None:
    """max(x, y) -> x, where y can only win in bits below all that are demanded."""
    return _winner(site, site.operation.name, site.operands)


@bypasses("select", inner="icmp")
def decided_idiom(site: RuleSite) -> Rewrite | None:
    """The same for `x > y ? x : y`, which may also be a constant in its demanded bits.

    Those are not known bits of the select: if x is undef, its two uses may differ.
    """
    compare, arms = site.facts.compare_of(site.instruction), site.operands[1:]
    if compare is None or compare.form.predicate in ("eq", "ne") or compare.inputs not in (arms, arms[::-1]):
        return None
    predicate = compare.form.predicate
    name = predicate[0] + ("max" if (predicate[1] == "g") == (compare.inputs == arms) else "min")
    shape, lane = site.shape, transfer.BINARY[name](site.lane(arms[0]), site.lane(arms[1]))
    known = KnownBits(shape.total, shape.repeat(lane.zeros), shape.repeat(lane.ones))
    constant = known_constant(site.facts.module.dialect, site.type, shape, known, site.demand)
    return constant or _winner(site, name, arms)

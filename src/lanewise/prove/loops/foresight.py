"""Undefined behaviour of the source in some one iteration, which a cut would hide among all the others.

Once the source is sure to get there, it excuses the target already on the way into the loop.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..limits import time_left
from ..refinement.merging import Merger
from ..semantics.callees import callee_key
from ..semantics.executor import Edge
from ..terms.bits import add, and_, extract, mul, not_, plus, sub, ult, zext
from ..terms.folding import signed
from ..terms.premises import Premises
from ..terms.table import CHOICE, FALSE, ITERATION, Replacement, SmtTerm, const, walk
from .cutting import CutLoop, CutPoint, LeadingCuts
from .iterations import Probe, is_invariant, loop_variable
from .range_checks import range_checks

_ABOUT_ADDRESSES = ("out of bounds", "the address is poison")
_MAX_CONDITIONS = 24
_SHARE = 0.15


def foresee_next(point: CutPoint, edge: Edge) -> None:
    """For a target that does the first part of an iteration before its top."""
    if not point.loop.inner:
        with point.executor.trial(LeadingCuts({}, {}, iter(()))) as trial:
            point.go_round(edge)
        behaviour, world = point.executor.machine.behaviour, point.executor.machine.world
        # A trial does not see the calls before it, so it may count as an event one that is merged with them.
        calls = [each.instruction for each in trial.events if each.instruction.form.call]
        if any(world.callees.are_merged(callee_key(each), world.target) for each in calls):
            return
        behaviour.undefined += [each for each in trial.undefined if not each.condition.taint & CHOICE]
        for each in trial.footprints:
            is_claim = each.label[0] and each.label[0].name == "!tbaa"
            behaviour.footprints += [each] * bool(
                is_claim and not (each.guard.taint | each.address.taint) & CHOICE
            )


def foresee_ranges(point: CutPoint, edge: Edge, probe: Probe, lead: CutLoop, merger: Merger) -> None:
    """A check that two ranges are apart says nothing if one wraps. The source would then leave its object."""
    machine, checks = point.executor.machine, range_checks(lead.entry.guard) if lead.memories else []
    checks = [each for each in checks if merger.refutes(and_(machine.guard, each.overlap))]
    premises = Premises(merger.queries.expand)
    for each in _undefined_ahead(point, edge, probe, merger) if checks else ():
        premises.assume(not_(each))
    wraps = {
        each: and_(machine.guard, not_(ult(each.start, each.end)))
        for check in checks
        for each in check.ranges
    }
    whole = {each for each, wrap in wraps.items() if premises.refutes(wrap, _SHARE * time_left())}
    for check in checks:
        if whole.issuperset(check.ranges):
            is_fooled = and_(not_(check.overlap), not_(check.are_apart))
            machine.undefined_if(is_fooled, "it runs out of its object")
            merger.assume(not_(and_(machine.guard, is_fooled)))


def _undefined_ahead(point: CutPoint, edge: Edge, probe: Probe, merger: Merger) -> Iterator[SmtTerm]:
    """Of the first iteration, and of a late one that is sure to come."""
    machine, entry = point.executor.machine, point.lanes_of(edge)
    if point.loop.inner or any(
        x.provenance is not y.provenance for x, y in zip(probe.top, probe.back, strict=True)
    ):
        return
    steps = {
        at: step
        for at, (old, new) in enumerate(zip(probe.top, probe.back, strict=True))
        if old.bits.op == "var" and is_invariant(step := sub(new.bits, old.bits), probe.number)
    }

    def after(count: SmtTerm) -> Replacement:
        """A lane that is poison in truth can only make the source less defined than this."""
        found = {probe.top[at].poison: FALSE for at in steps}
        for at, step in steps.items():
            found[probe.top[at].bits] = add(entry[at].bits, mul(step, zext(count, step.width)))
        return Replacement(found)

    first, some = const(64, 0), loop_variable(probe.number, "iterations", 64)
    ends = and_(machine.guard, not_(after(some)(probe.guard)))
    counts = _likely_counts(probe, after(first), after(const(64, 1)))
    last = next((each for each in counts if merger.refutes(and_(ends, ult(some, each)))), None)
    wanted = [each for each in probe.behaviour.undefined if each.why.endswith(_ABOUT_ADDRESSES)]
    for moved in map(after, (first, last) if last else ()):
        for each in wanted[:_MAX_CONDITIONS]:
            condition = moved(each.condition)
            if is_invariant(condition, probe.number) and not condition.taint & CHOICE:
                yield condition


def _likely_counts(probe: Probe, first: Replacement, second: Replacement) -> Iterator[SmtTerm]:
    """How often the loop may go back to its top, by each test of a counter."""
    for test in walk([probe.guard], lambda term: term.width == 1 and term.taint & ITERATION):
        if test.op in ("eq", "ult", "slt"):
            gap = sub(*test.args)
            start, step = first(gap), sub(second(gap), first(gap))
            size = signed(step.value, step.width) if step.value > 0 else 0
            if abs(size).bit_count() == 1 and is_invariant(start, probe.number):
                low, distance = (
                    abs(size).bit_length() - 1,
                    start if size < 0 else sub(const(gap.width, 0), start),
                )
                count = zext(extract(distance, low, gap.width - low), 64)
                yield from (plus(count, 1), count)

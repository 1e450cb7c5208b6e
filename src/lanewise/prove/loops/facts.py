"""Guess what else holds at the top of every iteration: bounds on counters, and lanes that are not poison.

Many candidates are listed. Those that a solver can break, on entry or by one more iteration, are struck out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from ..limits import OutOfTime, check_limits, time_left
from ..terms.bits import and_, eq, extract, not_, ones, or_, plus, sign, slt, sub, ule, ult, upper_bound
from ..terms.folding import signed
from ..terms.model import Model
from ..terms.outlines import FormulaOutline, is_opaque
from ..terms.paths import Given
from ..terms.queries import Queries
from ..terms.solver import Session
from ..terms.table import ITERATION, TRUE, UNDEF, Replacement, SmtTerm, const, walk
from .cutting import CutLoop
from .iterations import is_invariant

_OUTLINE = 2500
_SHARE = 0.2
_MAX_TESTS = 6
_MAX_ORDERED = 4


class FactFinder:
    def __init__(self, lead: CutLoop, queries: Queries) -> None:
        self.lead = lead
        self.queries = queries
        self._count = lead.clock.now
        self._unknowns = lead.unknowns(lead.entry)

    def guess(self, guards: list[SmtTerm], known: list[SmtTerm], during: list[SmtTerm]) -> list[SmtTerm]:
        """`guards` hold the tests of the loop. `known` holds on entry, and `during` in any iteration."""
        lead, tests = self.lead, list(dict.fromkeys(self._tests(guards)))[:_MAX_TESTS]
        # How control came to the loop is left out of the step: what matters of it is among the facts.
        entered = and_(lead.entry.guard, *known)
        parts = lead.entry.guard.args if lead.entry.guard.op == "and" else (lead.entry.guard,)
        plain = [each for each in parts if not each.taint & ITERATION]
        again = and_(Given(lead.entry.guard).reduce(lead.back.guard), *plain, *during)
        listed, found = list(self._candidates(guards, tests)), []
        for distances in ([], [fact for each in tests for fact in self._distances(*each)]):
            found = [
                each for each in dict.fromkeys(listed + distances) if each.value < 0 and self.is_sayable(each)
            ]
            found = self._surviving(found, lead.at(lead.entry), entered, False)
            found = self._surviving(found, lead.at(lead.back), again, True)
            # Distances are hard on the solver, and needless where a counter is known to be short of a limit.
            if not tests or any(not {*self._bounds(*each)}.isdisjoint(found) for each in tests):
                break
        return found

    def is_sayable(self, fact: SmtTerm) -> bool:
        """Whether it is about nothing that changes but the variables of the top."""
        terms = walk([fact], lambda term: term not in self._unknowns)
        return not fact.taint & UNDEF and all(
            is_invariant(term, self.lead.number)
            for term in terms
            if term.op == "var" or (is_opaque(term) and term.op != "inside")
        )

    def _candidates(self, guards: list[SmtTerm], tests: list[tuple[SmtTerm, SmtTerm]]) -> Iterator[SmtTerm]:
        lead, count = self.lead, self._count
        scalars = []
        for carried, first, lane, step in zip(
            lead.carried, lead.entry.lanes, lead.top, lead.steps, strict=True
        ):
            if lane.poison is not first.poison and step:
                yield or_(not_(lane.poison), first.poison)
            if step and step.value > 0 and carried.holder:
                most = ((1 << step.width) - 1) // abs(signed(step.value, step.width))
                yield from (ule(count, const(64, each)) for each in (most, most // 2))
            if (
                carried.holder
                and carried.size == 1
                and lane.bits.width > 1
                and not (step and step.value == 0)
            ):
                scalars.append((first, lane, step))
                if lane.poison is not first.poison and not lane.provenance:
                    yield or_(lane.poison, not_(sign(lane.bits)))
        yield from self._handed_on()
        for value, limit in tests:
            yield from self._bounds(value, limit)
            step = sub(value, self._earlier(value))
            size = abs(signed(step.value, step.width)) if step.value > 0 else 1
            if low := (size & -size).bit_length() - 1:
                yield eq(extract(lead.at(lead.entry)(value), 0, low), extract(limit, 0, low))
        steering = set(walk(guards, lambda term: term.taint & ITERATION))
        free = [
            each for each in scalars if not each[2] and each[1].bits in steering and not each[1].provenance
        ]
        for first, lane, _ in free[:_MAX_ORDERED]:
            yield from (
                not_(sign(lane.bits)),
                or_(not_(lane.poison), first.poison),
                *_orders(lane.bits, first.bits),
            )
        for (_, one, _), (_, other, _) in combinations(free[:_MAX_ORDERED], 2):
            yield from _orders(one.bits, other.bits) if one.bits.width == other.bits.width else ()
        for first, lane, step in scalars[: 2 * _MAX_ORDERED]:
            if (
                step
                and step.value > 0
                and not lane.provenance
                and (lane.bits in steering or len(lane.bits.args) < 3)
            ):
                ends = (lane.bits, first.bits) if sign(step) is not TRUE else (first.bits, lane.bits)
                yield from (not_(ult(*ends)), not_(slt(*ends)), not_(sign(lane.bits)))

    def _handed_on(self) -> Iterator[SmtTerm]:
        """What an iteration shows of the lanes that it hands to the next."""
        lead, handed = self.lead, {}
        for old, new, step in zip(lead.top, lead.back.lanes, lead.steps, strict=True):
            if not step and new.bits.value < 0:
                handed[new.bits] = old.bits
                if new.bits.width > 1 and (most := upper_bound(new.bits)) < ones(new.bits.width).value:
                    yield ule(old.bits, const(new.bits.width, most))
        again, at_top = Given(lead.entry.guard).reduce(lead.back.guard), Replacement(handed)
        for test in again.args if again.op == "and" else (again,):
            yield from {at_top(test)} - {test}

    def _tests(self, guards: list[SmtTerm]) -> Iterator[tuple[SmtTerm, SmtTerm]]:
        """The comparisons of something that changes with something that does not."""
        for term in reversed(walk(guards, lambda term: term.width == 1 and term.taint & ITERATION)):
            if term.op == "extract" and term is sign(term.args[0]):
                sides = [term.args[0], const(term.args[0].width, 0)]
            elif term.op in ("eq", "ult", "slt"):
                sides = list(term.args)
            else:
                continue
            fixed = [is_invariant(each, self.lead.number) for each in sides]
            if fixed[0] != fixed[1] and self.is_sayable(term):
                yield sides[fixed[0]], sides[fixed[1]]

    def _earlier(self, value: SmtTerm) -> SmtTerm:
        return Replacement({self._count: plus(self._count, -self.lead.clock.tick)})(value)

    def _bounds(self, value: SmtTerm, limit: SmtTerm) -> list[SmtTerm]:
        return [fact for each in (value, self._earlier(value)) for fact in _orders(each, limit)]

    def _distances(self, value: SmtTerm, limit: SmtTerm) -> Iterator[SmtTerm]:
        """A loop that ends on equality has not got further than the limit, whichever way it goes."""
        start = self.lead.at(self.lead.entry)(value)
        yield ule(sub(value, start), sub(limit, start))
        yield ule(sub(start, value), sub(start, limit))

    def _surviving(
        self, facts: list[SmtTerm], moved: Replacement, given: SmtTerm, is_step: bool
    ) -> list[SmtTerm]:
        def stops(term: SmtTerm) -> bool:
            is_choice = is_step and term.op == "ite" and term.width > 1
            return is_opaque(term) or (is_choice and is_invariant(term, self.lead.number))

        after, expand = {each: moved(each) for each in facts}, self.queries.expand
        outline = FormulaOutline([given, *facts, *after.values()], _OUTLINE, stops).of
        session = Session(exact_floats=False, gives_models=True)
        session.assume(expand(outline[given]))
        while facts:
            before, model = [outline[each] for each in facts] * is_step, Model(expand)
            broken = not_(and_(*[outline[after[each]] for each in facts]))
            try:
                can_break = session.solve(expand(and_(*before, broken)), model, time_left() * _SHARE)
            except OutOfTime:
                check_limits()
                return []
            if not can_break:
                for each in facts:
                    self.queries.lemmas[and_(given, *facts * is_step, not_(after[each]))] = None
                break
            kept = [each for each in facts if model[outline[after[each]]]]
            facts = kept * (len(kept) < len(facts))
        return facts


def _orders(x: SmtTerm, y: SmtTerm) -> Iterable[SmtTerm]:
    strict = [less(*pair) for less in (ult, slt) for pair in ((x, y), (y, x))]
    return strict + [not_(each) for each in strict]

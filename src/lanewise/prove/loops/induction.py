"""Prove loops for any number of iterations, whether or not the two sides go round them in step.

The target runs first, with its loops cut. The source follows: in each phase it is cut where the target is,
and goes round as often as one iteration of the target is worth. It enters and repeats a phase exactly when
the target does. What is left of its loop after the last phase is unrolled.

Nothing that `pairing`, `relations` and `facts` guess is trusted. Each arrival at a cut gives goals, which may
rest only on what was supposed, or was undefined in the source, at an earlier stage.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ...ir import Function
from ..refinement.decision import Refinement
from ..refinement.goals import Goals, Subject
from ..refinement.merging import Merger
from ..semantics.annotations import named
from ..semantics.behaviour import Behaviour, Crossing
from ..semantics.executor import LoopBound, SymbolicExecutor
from ..semantics.lanes import Lanes, in_shared_memory
from ..semantics.loop_nest import LoopNest, NestedLoop
from ..semantics.memory import PUBLIC, check_stored_undef
from ..semantics.reading import AnnotationReader
from ..semantics.undef_uses import check_undef_is_independent
from ..semantics.world import World
from ..terms import contents
from ..terms.bits import and_, eq, not_
from ..terms.queries import Queries
from ..terms.table import CHOICE, UNDEF, SmtTerm, const, walk
from .cutting import CutLoop, LeadingCuts
from .following import FollowedPhase, FollowingCuts, Guesses
from .pairing import Phase, all_phases, widest_vector
from .range_checks import is_scoped, scope_failures

_ATTEMPTS = 4
_MAX_LANE_LOOP = 64
_SURE_ITERATIONS = 256
_CLOCK_ENDS = (-1, 0, (1 << 63) - 1, 1 << 63)
_FIRST_SPARE_NUMBER = 1 << 20


class Induction:
    def __init__(
        self, world: World, loops: tuple[LoopNest, LoopNest], plan: tuple[Phase, ...], queries: Queries
    ) -> None:
        self.world = world
        self.loops = loops
        self.plan = plan
        self.queries = queries
        self.guesses = Guesses(count(_FIRST_SPARE_NUMBER))
        self._leads: dict[int, CutLoop] = {}
        self._followed: dict[int, FollowedPhase] = {}
        self._scope_failures: list[SmtTerm] | None = None

    def attempts(self) -> Iterator[bool]:
        """Whether each proves it. A guess that fails in one is left out of the next. It raises Undecided."""
        for _ in range(_ATTEMPTS):
            cached = len(self.guesses.cached)
            refinement = self._run()
            if len(self.guesses.cached) > cached:
                refinement = self._run()
            failed = refinement.first_unproved()
            if failed is None or not (self.guesses.may_skip_facts and self.guesses.has_skipped_facts):
                yield failed is None
            if failed is None or not self.guesses.learn(failed.subject):
                break

    def _run(self) -> Refinement:
        world = self.world = self.world.afresh()
        phases = list(all_phases(self.plan))
        rotates, numbers = (
            {each.target: getattr(each, name) for each in phases} for name in ("rotates", "number")
        )
        leading = LeadingCuts(rotates, numbers, self.guesses.spare, self.guesses.cached - self.guesses.banned)
        bound = LoopBound(min(widest_vector(self.loops[0]), _MAX_LANE_LOOP), _SURE_ITERATIONS)
        executor = SymbolicExecutor(world, world.target, self.loops[1], bound, leading)
        target = executor.run()
        merger = self._merger = Merger(self.queries)
        merger.learn(target)
        following = FollowingCuts(self.plan, leading.loops, self.guesses, merger)
        executor = SymbolicExecutor(
            world, world.source, self.loops[0], LoopBound(1, _SURE_ITERATIONS), following
        )
        executor.machine.guide, executor.machine.rival = merger, target.choices
        source = executor.run()
        self._leads, self._followed = leading.loops, following.phases
        check_stored_undef(source, target)
        scoped = list(filter(is_scoped, target.footprints))
        is_new = scoped and not any(map(is_scoped, source.footprints))
        self._scope_failures = scope_failures(scoped, world.modules.readers[1]) if is_new else None
        if self._scope_failures is not None:
            target = replace(target, footprints=[each for each in target.footprints if not is_scoped(each)])
        # A choice that a guess is about must stay what it is.
        guessed = [term for each in self._followed.values() for term in each.terms()]
        pinned = set(walk(guessed, lambda term: term.taint & CHOICE))
        choices = {each: loop for each, loop in source.choices.items() if each not in pinned}
        return Refinement(world, replace(source, choices=choices), target, self.queries, self._add_goals)

    def _add_goals(self, goals: Goals, source: Behaviour, target: Behaviour) -> None:
        for side in (source, target):
            goals.add(side.overflow, Subject("loop", "a loop that is unrolled ends"))
        for number, lead in self._leads.items():
            if number not in self._followed:
                goals.add(lead.entry.guard, Subject("loop", "only the target enters a loop"))
        for failure in self._scope_failures or ():
            goals.add(failure, Subject("loop", "the alias scopes hold"))
        for crossing in source.crossings:
            self._cross(goals, crossing)

    def _cross(self, goals: Goals, crossing: Crossing) -> None:
        number, followed = crossing.loop, self._followed[crossing.loop]
        lead, subject = self._leads[number], Subject("loop", f"loop {number}", stage=crossing.stage)
        arrival = lead.entry if crossing.is_entry else lead.back
        goals.same(crossing.guard, arrival.guard, subject)
        guard, moved = and_(crossing.guard, arrival.guard), lead.at(arrival)
        # The source may be less defined than the cut supposes, and the target more.
        for at, (described, actual) in enumerate(zip(arrival.lanes, arrival.actual, strict=True)):
            guess: object = (number, at) if at in lead.cached else None
            goals.lane(guard, described, actual, subject._replace(guess=guess))
        loose: Lanes = []
        for at, (actual, relation) in enumerate(zip(crossing.carried, followed.relations, strict=False)):
            expected = relation.entry if crossing.is_entry else relation.back
            about = subject._replace(guess=(number, at, relation.name))
            if expected is None and actual.provenance and relation.top.provenance:
                is_kept = relation.top.provenance is followed.entry[at].provenance
                fitting = in_shared_memory(actual.provenance)
                expected = actual._replace(provenance=relation.top.provenance if is_kept else fitting)
                about = subject
            if expected and at not in followed.untouched:
                goals.lane(guard, actual, expected, about)
                loose += [actual] * bool(relation.top.taint & UNDEF)
        check_undef_is_independent(loose)
        for fact in followed.facts + followed.hopes:
            guess = (number, fact) if fact in followed.hopes else None
            goals.add(and_(guard, not_(moved(fact))), subject._replace(guess=guess))
        for region, supposed in lead.memories.items():
            for case in (
                contents.poison_cases(arrival.memories[region]) if not contents.poison_cases(supposed) else ()
            ):
                goals.add(and_(guard, case), subject)
        for region, stored in crossing.memories:
            goals.memory(
                guard,
                stored,
                arrival.memories[region],
                subject._replace(guess=(number, region) if region != PUBLIC else None),
            )
        if not crossing.is_entry and self._must_end(followed.phase):
            # The clock would pass every value, so one that it cannot pass is enough.
            passes = [and_(guard, eq(lead.clock.now, const(64, each))) for each in _CLOCK_ENDS]
            goals.add(next(filter(self._merger.refutes, passes), passes[0]), subject)

    def _must_end(self, phase: Phase) -> bool:
        """Whether to go round for ever would be undefined in the target alone."""
        world = self.world
        (old, new), events = world.modules.readers, self._followed[phase.number].has_events
        if named(old.of_function(world.source), "willreturn"):
            return False
        is_excused = _must_progress(old, world.source, phase.source, every=True)
        if named(new.of_function(world.target), "willreturn"):
            return events or not is_excused
        return not is_excused and _must_progress(new, world.target, phase.target, every=False)


def _must_progress(
    reader: AnnotationReader, function: Function, loop: NestedLoop | None, every: bool
) -> bool:
    """Whether the function says so, or `every` latch or any one of this loop or of one around it."""
    while loop is not None:
        latches = [block.terminator for block in loop.blocks if loop.header in block.successors]
        said = [bool(named(reader.of_instruction(each), "!llvm.loop.mustprogress")) for each in latches]
        if all(said) if every else any(said):
            return True
        loop = loop.parent
    return bool(named(reader.of_function(function), "mustprogress"))

"""Run the source's loops in the phases that the target's cut loops set."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ..refinement.goals import Subject
from ..refinement.merging import Merger
from ..semantics.behaviour import Crossing, UndefinedBehaviour
from ..semantics.executor import Edge, SymbolicExecutor
from ..semantics.lanes import Lanes
from ..semantics.loop_nest import NestedLoop
from ..semantics.machine import Machine
from ..terms import bounds
from ..terms.bits import add, and_, eq, ne, not_, or_
from ..terms.paths import Given
from ..terms.table import FALSE, TRUE, UNDEF, Replacement, SmtTerm, const
from .cutting import CutLoop, CutPoint, LeadingCuts, havoc
from .facts import FactFinder
from .foresight import foresee_next, foresee_ranges
from .iterations import Probe
from .pairing import Phase, all_phases
from .relations import Inputs, Relation, Relations, SampleRun, ratio

_SAMPLES = 8
_MIN_TAIL = 2
_MAX_TAIL = 16


@dataclass
class Guesses:
    """What earlier attempts have taught."""

    spare: Iterator[int]
    banned: set[object] = field(default_factory=set)
    cached: set[tuple[int, int]] = field(default_factory=set)
    """By phase, the target's lanes that the source has no match for, and that may only save a load."""
    looks_ahead: bool = False
    may_skip_facts: bool = True
    has_skipped_facts: bool = False

    def learn(self, failed: Subject) -> bool:
        """Whether there is more to try, after a goal has failed."""
        if self.may_skip_facts and self.has_skipped_facts:
            self.may_skip_facts = False
            return True
        if failed.kind == "undefined" and not self.looks_ahead:
            self.looks_ahead = True
            return True
        self.banned.add(failed.guess)
        return failed.guess is not None


@dataclass
class FollowedPhase:
    phase: Phase
    entry: Lanes
    relations: list[Relation]
    facts: list[SmtTerm] = field(default_factory=list)
    hopes: list[SmtTerm] = field(default_factory=list)
    """Facts that rest on more than arithmetic, and so are first checked by the proof."""
    untouched: set[int] = field(default_factory=set)
    """The lanes that are one and the same term on entry, at the top and after an iteration."""
    has_events: bool = False

    def terms(self) -> list[SmtTerm]:
        """Those that the source's run and the goals must read alike."""
        lanes = [each.top for at, each in enumerate(self.relations) if at not in self.untouched]
        return (
            [term for lane in lanes for term in lane if term and not term.taint & UNDEF]
            + self.facts
            + self.hopes
        )


class FollowingCuts:
    """With `inputs`, it is inside a trial: it only relates lanes, under those sample values."""

    def __init__(
        self,
        plan: tuple[Phase, ...],
        leads: Mapping[int, CutLoop],
        guesses: Guesses,
        merger: Merger,
        inputs: Inputs | None = None,
    ) -> None:
        self.plan = plan
        self.leads = leads
        self.guesses = guesses
        self.merger = merger
        self.inputs = inputs
        self.phases: dict[int, FollowedPhase] = {}

    def run(self, executor: SymbolicExecutor, loop: NestedLoop) -> bool:
        plan, machine = self.plan, executor.machine
        phases = [each for each in plan if each.source is loop and each.number in self.leads]
        if not phases:
            return False
        point = CutPoint(executor, loop, any(each.rotates for each in phases))
        edge, tail = point.reach(), _MIN_TAIL
        for phase in phases:
            if edge is not None and not (self.inputs or loop.inner):
                edge = self._peel(point, edge, self.leads[phase.number])
            if edge is not None:
                self.plan = phase.inner
                tail = max(tail, self._follow(point, edge, phase))
                edge = executor.take(point.block)
        self.plan = ()
        for _ in range(0 if self.inputs or loop.inner else min(tail, _MAX_TAIL)):
            if edge is None or self.merger.refutes(machine.guard, is_lemma=True):
                break
            edge = point.go_round(edge)
        if edge is not None:
            machine.behaviour.overflow = or_(machine.behaviour.overflow, machine.guard)
        self.plan = plan
        return True

    def _peel(self, point: CutPoint, edge: Edge, lead: CutLoop) -> Edge | None:
        """Go round once more first where the target has, as it does to leave an even number of iterations."""
        executor, starts = point.executor, zip(lead.entry.actual, lead.steps, strict=True)
        tests = [
            lane.bits.args[0] for lane, step in starts if step and step.value > 0 and lane.bits.op == "ite"
        ]
        behind = self._is_behind(point, edge, lead) if tests and lead.accesses else FALSE
        entered = and_(executor.machine.guard, lead.entry.guard)
        for test in (tests[0], not_(tests[0])) if behind is not FALSE else ():
            if self.merger.refutes(and_(entered, ne(test, behind))):
                once, never = _split(executor.machine, edge, test)
                context = self.merger.enter(once.path.guard)
                for each in filter(None, (point.go_round(once), never)):
                    executor.put(point.block, each)
                self.merger.enter(context)
                return executor.take(point.block)
        return edge

    def _is_behind(self, point: CutPoint, edge: Edge, lead: CutLoop) -> SmtTerm:
        """Whether the target's first access is one that the source makes in its second iteration."""
        entry, spare, first = point.enter(edge), self.guesses.spare, lead.accesses[0]
        probe = point.probe(edge, next(spare), LeadingCuts({}, {}, spare))
        second = Replacement(
            {
                old.bits: add(lane.bits, step)
                for old, lane, step in zip(probe.top, entry, probe.steps, strict=True)
                if step
            }
        )
        for each in probe.accesses:
            if each.place and first.place and each.place.provenance is first.place.provenance:
                return eq(second(each.position), lead.at(lead.entry)(first.position))
        return FALSE

    def _follow(self, point: CutPoint, edge: Edge, phase: Phase) -> int:
        """What does not go round again is left at the cut point. The result is the ratio."""
        executor, lead = point.executor, self.leads[phase.number]
        machine, memory, is_in_step = (
            executor.machine,
            executor.memory,
            executor.machine.guard is lead.entry.guard,
        )
        inside, skipping = _split(machine, edge, lead.entry.guard)
        machine.path, entry = inside.path, point.enter(inside)
        times, probe, relations = self._relate(point, inside, phase, entry)
        followed = self.phases[phase.number] = FollowedPhase(
            phase, entry, relations.guess(self.guesses.banned)
        )
        is_ahead = not self.inputs and bool(lead.cached or self.guesses.looks_ahead)
        if is_ahead:
            foresee_next(point, inside)
        if not self.inputs:
            self.guesses.cached |= {(lead.number, at) for at in lead.cacheable - relations.taken}
            foresee_ranges(point, inside, probe, lead, self.merger)
        shared = [
            each
            for each in probe.regions
            if each in lead.memories and (lead.number, each) not in self.guesses.banned
        ]
        self._cross(executor, lead, True, machine.guard, entry, shared)
        is_in_step &= times == 1 and all(
            at in relations.taken for at, step in enumerate(lead.steps) if step and step.value
        )
        if is_in_step and self.guesses.may_skip_facts:
            self.guesses.has_skipped_facts = True
        elif not self.inputs:
            self._find_facts(machine, followed, probe, relations.taken)
        outer, machine.cut_loop = machine.cut_loop, lead.number
        context = self.merger.enter(machine.guard)
        top = [
            each.top if each.name == "unchanged" else machine.anew([each.top])[0]
            for each in followed.relations
        ]
        moves = any(x.provenance is not y.provenance for x, y in zip(entry, top, strict=True))
        classes = dict.fromkeys(probe.regions) if moves else probe.regions
        for region in probe.regions:
            own = havoc(f"the source's {region}", lead.number, False)
            memory.forget(region, lead.memories[region] if region in shared else own, classes[region])
        before, events = dict(memory.regions), len(machine.behaviour.events)
        end = point.go_round(point.carrying(inside, top), times)
        point.check_changes(before, classes)
        followed.has_events = len(machine.behaviour.events) > events
        if end and is_ahead:
            foresee_next(point, end)
        machine.cut_loop = outer
        self.merger.enter(context)
        again, leaving = _split(machine, end, lead.back.guard) if end else (None, None)
        back = point.lanes_of(end) if end else top
        followed.untouched = {
            at
            for at, lanes in enumerate(zip(entry, top, back, strict=True))
            if len(set(lanes)) == 1 and followed.relations[at].name == "unchanged"
        }
        self._cross(
            executor, lead, False, machine.guard_at(again.path, again.state) if again else FALSE, back, shared
        )
        for each in (skipping, leaving):
            if each is not None:
                executor.put(point.block, each)
        return times

    def _relate(
        self, point: CutPoint, edge: Edge, phase: Phase, entry: Lanes
    ) -> tuple[int, Probe, Relations]:
        lead, spare = self.leads[phase.number], self.guesses.spare
        inputs = self.inputs or self.merger.inputs(point.executor.machine.guard, _SAMPLES)
        rotates = {each.source: each.rotates for each in all_phases(phase.inner)}
        number = next(spare)
        probe = both = point.probe(edge, number, LeadingCuts(rotates, {}, spare))
        trace = SampleRun(inputs, lead, entry, probe, 1)
        times = 1 if phase.inner else ratio(trace, lead, probe)
        if phase.inner:
            # The same number gives the same variables, which the trace has values for.
            inner = FollowingCuts(phase.inner, self.leads, self.guesses, self.merger, trace.inputs[0])
            both = point.probe(edge, number, inner)
            both.steps = probe.steps
        elif times > 1:
            both = point.probe(edge, next(spare), LeadingCuts({}, {}, spare), times)
        return times, probe, Relations(lead, point.carried, entry, both, inputs)

    def _find_facts(self, machine: Machine, followed: FollowedPhase, probe: Probe, taken: set[int]) -> None:
        lead = self.leads[followed.phase.number]
        pairs = [
            zip(old[:2], each.top[:2], strict=True)
            for old, each in zip(probe.top, followed.relations, strict=True)
        ]
        guessed = Replacement({old: new for each in pairs for old, new in each if old and new})
        known, during = (
            [not_(each.condition) for each in side.undefined if each.why.startswith("the condition")][-8:]
            for side in (machine.behaviour, probe.behaviour)
        )
        facts = FactFinder(lead, self.merger.queries)
        known += [machine.guard, *self.merger.facts]
        followed.facts = facts.guess(
            [guessed(probe.guard), lead.back.guard], known, list(map(guessed, during))
        )
        for at, (first, lane) in enumerate(zip(lead.entry.lanes, lead.top, strict=True)):
            hopes = [or_(not_(lane.poison), first.poison)]
            if lane.provenance and lane.provenance.value < 0 and lane.poison is not first.poison:
                hopes.append(
                    or_(
                        lane.poison,
                        bounds.inside(lane.provenance, lane.bits, const(lane.bits.width, 0), 0, False),
                    )
                )
            for hope in hopes if lead.steps[at] and at not in taken else ():
                is_open = hope is not TRUE and hope not in followed.facts
                if is_open and (lead.number, hope) not in self.guesses.banned and facts.is_sayable(hope):
                    followed.hopes.append(hope)
        self._suppose_not(machine, and_(machine.guard, not_(and_(*followed.facts, *followed.hopes))))

    def _suppose_not(self, machine: Machine, condition: SmtTerm) -> None:
        """The goals of the last crossing show that it does not hold."""
        if condition is not FALSE and not self.inputs:
            machine.behaviour.supposed.append(UndefinedBehaviour(condition, None, "", machine.stage))
            self.merger.assume(not_(condition))

    def _cross(
        self,
        executor: SymbolicExecutor,
        lead: CutLoop,
        is_entry: bool,
        guard: SmtTerm,
        lanes: Lanes,
        shared: list[str],
    ) -> None:
        machine, gate = executor.machine, (lead.entry if is_entry else lead.back).guard
        memories = tuple([(each, executor.memory.regions[each]) for each in shared])
        machine.behaviour.crossings.append(
            Crossing(lead.number, is_entry, guard, lanes, memories, machine.stage)
        )
        machine.stage += 1
        self._suppose_not(machine, and_(gate, not_(guard)))


def _split(machine: Machine, edge: Edge, gate: SmtTerm) -> tuple[Edge, Edge]:
    """An edge where the target's guard holds, and where it does not."""
    test = Given(machine.guard_at(edge.path, edge.state)).reduce(gate)
    return edge._replace(path=edge.path.then(test)), edge._replace(path=edge.path.then(not_(test)))

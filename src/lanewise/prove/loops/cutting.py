"""Cut a loop: run it once from the top of any iteration, in place of all its iterations.

What the loop carries is then unknown, but for what stays as it is or grows by the same step each time.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...ir import Instruction, Value
from ..limits import Undecided
from ..semantics.executor import Cuts, Edge, SymbolicExecutor
from ..semantics.lanes import Lanes, SmtLane, in_shared_memory
from ..semantics.loop_nest import NestedLoop
from ..semantics.machine import RUNNING
from ..semantics.memory import PUBLIC, MemoryAccess
from ..terms import contents
from ..terms.bits import add, plus, sub
from ..terms.outlines import is_opaque
from ..terms.table import FALSE, ITERATION, UNDEF, Replacement, SmtTerm, const, walk
from .cached_loads import cached_loads
from .iterations import Carried, Clock, Probe, clock_of, is_invariant


class CutPoint:
    """The top of an iteration: the header, or with `rotates` the block that the header's test leads to."""

    def __init__(self, executor: SymbolicExecutor, loop: NestedLoop, rotates: bool) -> None:
        self.executor = executor
        self.loop = loop
        self.block = (rotates and loop.tests_first and loop.body) or loop.header
        self._keys: list[object] = []
        self.carried: list[Carried] = []

    def reach(self) -> Edge | None:
        """From the edges that lead to the header."""
        if self.block is not self.loop.header:
            self.executor.run_header(self.loop)
        return self.executor.take(self.block)

    def go_round(self, edge: Edge | None, times: int = 1) -> Edge | None:
        executor = self.executor
        for _ in range(times):
            if edge is not None:
                executor.put(self.block, edge)
                if self.block is self.loop.header:
                    executor.run_header(self.loop)
                executor.run_items(self.loop.items)
                edge = self.reach()
        return edge

    def enter(self, edge: Edge) -> Lanes:
        """Settle what is carried, and give it."""
        own = self.loop.from_header if self.block is not self.loop.header else []
        self._keys = [
            key for key in edge.state if key != RUNNING and (key in own or not isinstance(key, Instruction))
        ]
        groups = [*zip(self.block.phis, edge.values, strict=True), *[(k, edge.state[k]) for k in self._keys]]
        self.carried = [Carried(key, len(lanes)) for key, lanes in groups for _ in lanes]
        return self.lanes_of(edge)

    def lanes_of(self, edge: Edge) -> Lanes:
        return [lane for each in edge.values + [edge.state[key] for key in self._keys] for lane in each]

    def carrying(self, edge: Edge, lanes: Lanes) -> Edge:
        rest = iter(lanes)
        values = [[next(rest) for _ in each] for each in edge.values]
        state = {key: each for key, each in edge.state.items() if key not in self.loop.defined}
        state.update({key: [next(rest) for _ in edge.state[key]] for key in self._keys})
        return Edge(edge.path, state, values)

    def probe(self, edge: Edge, number: int, inner: Cuts | None, times: int = 1) -> Probe:
        """`number` must be new. A lane that may be undef is so at the top, too."""
        entry = self.lanes_of(edge)
        loose = {at for at, lane in enumerate(entry) if lane.taint & UNDEF}
        while True:
            found = self._trial(edge, number, inner, times, loose)
            more = {at for at, lane in enumerate(found.back) if lane.taint & UNDEF}
            if more <= loose:
                return found
            loose |= more

    def _trial(self, edge: Edge, number: int, inner: Cuts | None, times: int, loose: set[int]) -> Probe:
        executor, entry = self.executor, self.lanes_of(edge)
        machine, memory = executor.machine, executor.memory
        clean = {name for name, each in memory.regions.items() if not contents.poison_cases(each)}
        with executor.trial(inner) as behaviour:
            machine.cut_loop = number
            memory.regions = {name: havoc(name, number, name in clean) for name in memory.regions}
            before = dict(memory.regions)
            top = [
                machine.unknown_lane(number, str(at), lane, at in loose)._replace(provenance=lane.provenance)
                for at, lane in enumerate(entry)
            ]
            end = self.go_round(self.carrying(edge, top), times)
            back = self.lanes_of(end) if end else top
            changed = {name: each for name, each in before.items() if memory.regions[name] is not each}
            return Probe(
                number,
                top,
                back,
                machine.guard if end else FALSE,
                self._steps(number, entry, top, back),
                {name: contents.labels(memory.regions[name], each) for name, each in changed.items()},
                {name for name in clean if not contents.poison_cases(memory.regions[name])},
                memory.regions[PUBLIC],
                memory.log,
                behaviour,
            )

    def _steps(self, number: int, entry: Lanes, top: Lanes, back: Lanes) -> list[SmtTerm | None]:
        steps: list[SmtTerm | None] = []
        for carried, first, old, new in zip(self.carried, entry, top, back, strict=True):
            step = sub(new.bits, old.bits)
            counts = carried.holder is not None and 1 < step.width <= 64 and is_invariant(step, number)
            is_loose = (first.taint | new.taint) & UNDEF and (new != old or isinstance(carried.key, Value))
            steps.append(step if (counts or step.value == 0) and not is_loose else None)
        # A lane may also trail one that counts.
        for at, (first, new) in enumerate(zip(entry, back, strict=True)):
            for other, pace in enumerate(steps) if steps[at] is None and self.carried[at].holder else ():
                if pace and pace.value > 0 and pace.width == new.bits.width and not first.taint & UNDEF:
                    gap = sub(new.bits, top[other].bits)
                    if gap.value >= 0 and add(gap, entry[other].bits) is add(first.bits, pace):
                        steps[at] = pace
                        break
        return steps

    def check_changes(self, before: Mapping[str, SmtTerm], allowed: Mapping[str, int | None]) -> None:
        """An iteration must have changed no memory but what was forgotten."""
        for name, now in self.executor.memory.regions.items():
            if now is not before.get(name):
                limit = allowed.get(name, 0)
                made = contents.labels(now, before[name]) if name in allowed else None
                if limit is not None and (made is None or made & ~limit):
                    raise Undecided("a loop changes memory that its trial left alone")


def havoc(region: str, number: int, is_clean: bool) -> SmtTerm:
    name = f"{contents.DEFINED * is_clean}{region} in loop {number}"
    return contents.unknown_memory(name, clock_of(number))


class Arrival(NamedTuple):
    """Control gets to the top of an iteration."""

    guard: SmtTerm
    actual: Lanes
    lanes: Lanes
    """The same as the cut describes them, which must be no more defined."""
    memories: dict[str, SmtTerm]


@dataclass
class CutLoop:
    """A loop that was cut with no regard to another side."""

    number: int
    clock: Clock
    carried: list[Carried]
    steps: list[SmtTerm | None]
    entry: Arrival
    top: Lanes
    back: Arrival
    memories: dict[str, SmtTerm]
    """What it is supposed to find in the regions that it changes."""
    accesses: list[MemoryAccess]
    cacheable: set[int]
    """The lanes that may only save a load."""
    cached: set[int]
    """Those of them that are described as that load."""

    def unknowns(self, arrival: Arrival) -> dict[SmtTerm, SmtTerm]:
        """The value that an arrival gives to each variable of the top."""
        clock = self.clock
        found = {clock.now: clock.start if arrival is self.entry else plus(clock.now, clock.tick)}
        for old, new, first in zip(self.top, arrival.lanes, self.entry.lanes, strict=True):
            for part, value, start in (
                (old.bits, new.bits, first.bits),
                (old.poison, new.poison, first.poison),
            ):
                if part is not start and part.op == "var" and part is not clock.now:
                    found[part] = value
        found.update({self.top[at].bits: arrival.lanes[at].bits for at in self.cached})
        return found

    def at(self, arrival: Arrival) -> Replacement:
        return Replacement(self.unknowns(arrival))


class LeadingCuts:
    """Cuts the loops of the side that runs first, and any loop inside a trial."""

    def __init__(
        self,
        rotates: Mapping[NestedLoop, bool],
        numbers: Mapping[NestedLoop, int],
        spare: Iterator[int],
        cached: Container[tuple[int, int]] = (),
    ) -> None:
        self.cached = cached
        """By number and lane, those to describe as loads."""
        self.rotates = rotates
        self.numbers = numbers
        self.spare = spare
        """Numbers for trials, which only grow."""
        self.loops: dict[int, CutLoop] = {}

    def run(self, executor: SymbolicExecutor, loop: NestedLoop) -> bool:
        if loop not in self.rotates:
            return False
        point = CutPoint(executor, loop, self.rotates[loop])
        if (edge := point.reach()) is not None:
            number = self.numbers[loop] if loop in self.numbers else next(self.spare)
            self.loops[number] = self._cut(point, edge, number)
        return True

    def _cut(self, point: CutPoint, edge: Edge, number: int) -> CutLoop:
        machine, memory = point.executor.machine, point.executor.memory
        entry, guard, regions = point.enter(edge), machine.guard, dict(memory.regions)
        probe = point.probe(edge, next(self.spare), LeadingCuts(self.rotates, {}, self.spare))
        outer, machine.cut_loop = machine.cut_loop, number
        unknown = [
            machine.unknown_lane(number, str(at), lane, bool(probe.top[at].taint & UNDEF))
            for at, lane in enumerate(entry)
        ]
        clock = _clock(number, entry, probe)
        top = [
            _at_top(clock, *each)
            for each in zip(entry, unknown, probe.top, probe.back, probe.steps, strict=True)
        ]
        memories = {name: havoc(name, number, name in probe.clean) for name in probe.regions}
        moves = any(x.provenance is not y.provenance for x, y in zip(entry, top, strict=True))
        classes = dict.fromkeys(probe.regions) if moves else probe.regions
        for name, after in memories.items():
            memory.forget(name, after, classes[name])
        before, logged = dict(memory.regions), len(memory.log)
        cacheable = cached_loads(machine, point.carried, probe) if number in self.numbers.values() else {}
        cached = {at: each for at, each in cacheable.items() if (number, at) in self.cached}

        def with_loads(lanes: Lanes, stored: SmtTerm, guard: SmtTerm) -> Lanes:
            return [
                cached[at].read(machine, lanes, stored, guard) if at in cached else lane
                for at, lane in enumerate(lanes)
            ]

        top = with_loads(top, before[PUBLIC], guard)
        end = point.go_round(point.carrying(edge, top))
        point.check_changes(before, classes)
        machine.cut_loop = outer
        back = point.lanes_of(end) if end else top
        first = [_described(*each, None) for each in zip(entry, top, unknown, strict=True)]
        first = [lane._replace(bits=real.bits) for lane, real in zip(first, entry, strict=True)]
        again = [_described(*each) for each in zip(back, top, unknown, probe.steps, strict=True)]
        repeats = machine.guard if end else FALSE
        return CutLoop(
            number,
            clock,
            point.carried,
            probe.steps,
            Arrival(guard, entry, with_loads(first, regions[PUBLIC], guard), regions),
            top,
            Arrival(repeats, back, with_loads(again, memory.regions[PUBLIC], repeats), dict(memory.regions)),
            memories,
            memory.log[logged:],
            set(cacheable),
            set(cached),
        )


def _clock(number: int, entry: Lanes, probe: Probe) -> Clock:
    tested = set(walk([probe.guard], lambda term: term.taint & ITERATION and not is_opaque(term)))
    counters = [
        (old.bits not in tested, first.bits.value >= 0, at)
        for at, (first, old, step) in enumerate(zip(entry, probe.top, probe.steps, strict=True))
        if step and step.value > 0
    ]
    at = min(counters)[2] if counters else None
    step = None if at is None else probe.steps[at]
    return (
        Clock.set_by(number, entry[at].bits, step)
        if step and at is not None
        else Clock(clock_of(number), const(64, 0))
    )


def _at_top(
    clock: Clock, entry: SmtLane, unknown: SmtLane, old: SmtLane, new: SmtLane, step: SmtTerm | None
) -> SmtLane:
    """`old` and `new` are the lane before and after the trial."""
    if step is None and unknown.taint & UNDEF:
        return unknown._replace(provenance=_kept_provenance(entry, unknown, new))
    keeps_poison = new.poison is old.poison or new.poison is FALSE
    return SmtLane(
        clock.counted(entry.bits, step) if step else unknown.bits,
        entry.poison if keeps_poison else unknown.poison,
        entry.provenance if new == old else _kept_provenance(entry, unknown, new),
    )


def _kept_provenance(entry: SmtLane, unknown: SmtLane, new: SmtLane) -> SmtTerm | None:
    is_kept = entry.provenance and new.provenance is entry.provenance and not entry.provenance.taint & UNDEF
    return entry.provenance if is_kept else unknown.provenance


def _described(actual: SmtLane, top: SmtLane, unknown: SmtLane, step: SmtTerm | None) -> SmtLane:
    """The lane at the top of the iteration that starts with `actual`."""
    if actual.taint & UNDEF and not top.taint & UNDEF:
        raise Undecided("undef goes round a loop")
    provenance = top.provenance
    if actual.provenance and provenance is unknown.provenance:
        provenance = in_shared_memory(actual.provenance)
    bits = add(top.bits, step) if step else actual.bits
    return SmtLane(bits, actual.poison if top.poison is unknown.poison else top.poison, provenance)

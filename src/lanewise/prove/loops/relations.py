"""Guess each lane that the source carries round a loop, as a function of what the target carries.

Sample values suggest the guesses. The proof checks them on entry and after each iteration.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

from ...ir import Value
from ..semantics.integers import extreme_of
from ..semantics.lanes import Lanes, SmtLane, any_poison
from ..semantics.memory import MemoryAccess
from ..terms.bits import add, and_, extract, linear, mul, not_, or_, plus, sext, sign, sub, xor, zext
from ..terms.paths import Given
from ..terms.samples import Samples, Signature
from ..terms.table import FALSE, TRUE, UNDEF, SmtTerm
from .cutting import CutLoop
from .iterations import Carried, Probe, loop_variable

MAX_RATIO = 256
_ROUNDS = 3
_MAX_GROUPS = 6
_REDUCTIONS: dict[str, Callable[[Sequence[SmtTerm]], SmtTerm]] = {
    "add": lambda terms: linear(terms[0].width, [(each, 1) for each in terms]),
    "xor": lambda terms: xor(*terms),
    "or": lambda terms: or_(*terms),
    "and": lambda terms: and_(*terms),
    "mul": lambda terms: reduce(mul, terms),
    **{name: partial(extreme_of, name) for name in ("smin", "smax", "umin", "umax")},
}
Inputs = Sequence[Mapping[SmtTerm, int]]
Formula = Callable[[Lanes], SmtLane]
"""A lane, from those that the target carries."""


class Relation(NamedTuple):
    """A lane of the source at the top of any iteration, and what that comes to for the first and the next."""

    name: object
    top: SmtLane
    entry: SmtLane | None = None
    back: SmtLane | None = None
    """None if nothing is claimed."""


class SampleRun:
    """Sample values of both sides in their first few iterations."""

    def __init__(self, inputs: Inputs, lead: CutLoop, entry: Lanes, probe: Probe, rounds: int) -> None:
        moves = {x.bits: y.bits for x, y in zip(probe.top, probe.back, strict=True)} | lead.unknowns(
            lead.back
        )
        starts = {x.bits: y.bits for x, y in zip(probe.top, entry, strict=True)} | lead.unknowns(lead.entry)
        self.inputs: list[Inputs] = []
        self.moments: list[Samples] = []
        samples = Samples(inputs)
        for given in [starts] + [moves] * rounds:
            values = {name: samples[term] for name, term in given.items()}
            fixed = [
                {**each, **{name: row[at] for name, row in values.items()}} for at, each in enumerate(inputs)
            ]
            self.inputs.append(fixed)
            self.moments.append(samples := Samples(fixed))
        again, running = Given(lead.entry.guard).reduce(lead.back.guard), [(1,) * len(inputs)]
        for moment in self.moments[:-1]:
            running.append(tuple(map(min, running[-1], moment[again])))
        self.running = tuple([each for row in running for each in row])
        """For each value, whether the target has come that far."""

    def __getitem__(self, term: SmtTerm) -> Signature:
        return tuple([value for moment in self.moments for value in moment[term]])

    def stride(self, term: SmtTerm) -> Signature:
        mask = (1 << term.width) - 1
        return tuple(
            [y - x & mask for x, y in zip(self.moments[0][term], self.moments[1][term], strict=True)]
        )


def ratio(trace: SampleRun, lead: CutLoop, probe: Probe) -> int:
    """How many iterations of the source make one of the target, to judge by addresses or else by counters."""

    def addresses(accesses: list[MemoryAccess]) -> list[SmtTerm]:
        return [each.position for each in accesses[:256] if not each.is_private]

    def counters(lanes: Lanes, steps: list[SmtTerm | None]) -> list[SmtTerm]:
        moving = [(lane.bits, step) for lane, step in zip(lanes, steps, strict=True) if step and step.value]
        return [not_(bits) if sign(step) is TRUE else bits for bits, step in moving]

    for sides in (
        (addresses(probe.accesses), addresses(lead.accesses)),
        (counters(probe.top, probe.steps), counters(lead.top, lead.steps)),
    ):
        ours, theirs = ({(each.width, trace.stride(each)) for each in side} for side in sides)
        votes: Counter[int] = Counter()
        for width, stride in [each for each in ours if any(each[1])]:
            votes.update(
                {
                    times
                    for other_width, other in theirs
                    for times in [_quotient(other, stride, min(width, other_width))]
                    if times
                }
            )
        if votes:
            return min(votes, key=lambda times: (-votes[times], times))
    return 1


def _quotient(whole: Signature, part: Signature, width: int) -> int:
    """0 if there is none. A few samples may be off, where a narrow counter wraps."""
    mask = (1 << width) - 1
    for times in range(1, MAX_RATIO + 1):
        agreeing = [bool(x & mask) for x, y in zip(whole, part, strict=True) if (x - times * y) & mask == 0]
        if 2 * sum(agreeing) > len(whole):
            return times
    return 0


class Relations:
    """For one phase. `probe` is a trial of as many iterations of the source as make one of the target."""

    def __init__(
        self, lead: CutLoop, carried: list[Carried], entry: Lanes, probe: Probe, inputs: Inputs
    ) -> None:
        self.lead = lead
        self.carried = carried
        self.entry = entry
        self.probe = probe
        self.trace = SampleRun(inputs, lead, entry, probe, _ROUNDS)
        self.taken: set[int] = set()
        """The lanes of the target that one of the source is equal to."""
        self._varying = [
            at
            for at, (carried, step) in enumerate(zip(lead.carried, lead.steps, strict=True))
            if carried.holder and not (step and step.value == 0)
        ]

    def guess(self, banned: set[object]) -> list[Relation]:
        return [
            next(each for each in self._candidates(at) if (self.lead.number, at, each.name) not in banned)
            for at in range(len(self.entry))
        ]

    def _candidates(self, at: int) -> Iterator[Relation]:
        """The last claims nothing."""
        entry, old, new, step = self.entry[at], self.probe.top[at], self.probe.back[at], self.probe.steps[at]
        number, width = self.lead.number, entry.bits.width
        if new == old and step:
            yield Relation("unchanged", entry, entry, entry)
        values, is_value = self.trace[old.bits], self.carried[at].holder is not None
        # After the target has left its loop, the sides need not agree.
        for counts in ((1,) * len(values), self.trace.running):
            for other in self._likeliest(at):
                lane = self.lead.top[other]
                if lane.bits.width == width and (
                    not is_value or _agree(self.trace[lane.bits], values, counts)
                ):
                    self.taken.add(other)
                    yield self._related(other, itemgetter(other))
            for name, formula in self._formulas(at) if is_value and not entry.provenance else ():
                top = formula(self.lead.top)
                if not top.taint & UNDEF and _agree(self.trace[top.bits], values, counts):
                    yield self._related(name, formula)
        provenance = entry.provenance
        if provenance and (new.provenance is not provenance or provenance.taint & UNDEF):
            provenance = zext(
                loop_variable(number, f"source {at} (provenance)", provenance.width - 1), provenance.width
            )
        elif step:
            top = entry._replace(bits=self.lead.clock.counted(entry.bits, step))
            yield Relation("counter", top, entry, top._replace(bits=add(top.bits, step)))
        yield Relation(None, SmtLane(loop_variable(number, f"source {at}", width), FALSE, provenance))

    def _likeliest(self, at: int) -> list[int]:
        """The lanes of the target that one of the source could be."""
        own, entry, lead = self.carried[at], self.entry[at], self.lead
        if own.holder is None:
            return [other for other, each in enumerate(lead.carried) if _same_key(each.key, own.key)][:1]
        stem = own.holder.ref.partition(".i")[0]

        def rank(other: int) -> tuple[bool, ...]:
            holder, first = lead.carried[other].holder, lead.entry.actual[other]
            is_named = isinstance(holder, Value) and holder.ref.partition(".i")[0] == stem
            return first.bits.structure != entry.bits.structure, other in self.taken, not is_named

        kin = [other for other in self._varying if bool(lead.top[other].provenance) == bool(entry.provenance)]
        return sorted(kin, key=rank)

    def _related(self, name: object, formula: Formula) -> Relation:
        lead = self.lead
        return Relation(name, formula(lead.top), formula(lead.entry.lanes), formula(lead.back.lanes))

    def _formulas(self, at: int) -> Iterator[tuple[object, Formula]]:
        entry, lead, trace = self.entry[at], self.lead, self.trace
        width, numbers = entry.bits.width, [each for each in self._varying if not lead.top[each].provenance]
        for other in numbers:
            size = lead.top[other].bits.width
            for low in range(0, size - width + 1, width if width >= 8 else 1) if size > width else ():
                yield (other, low), partial(_slice, other, low, width)
            for extend in (zext, sext) if size < width else ():
                yield (other, extend), partial(_extended, other, extend, width, 0)
        for other in [each for each in numbers if lead.steps[each] and self.probe.steps[at]]:
            gap = trace.moments[0][sub(self.probe.top[at].bits, zext(lead.top[other].bits, width))][0]
            if lead.top[other].bits.width >= width:
                yield (other, "offset"), partial(_extended, other, zext, width, gap)
        # The target may leave out the value that the source starts with, and put it in at the end.
        starts = [None] + [entry] * (entry.bits.value != 0 and not entry.taint & UNDEF)
        for members in self._groups(numbers) if self.probe.steps[at] is None else ():
            for name in _REDUCTIONS:
                for start in starts[len(members) == 1 :]:
                    yield (members, name, bool(start)), partial(_reduced, members, name, width, start)

    def _groups(self, numbers: list[int]) -> Iterator[tuple[int, ...]]:
        """The lanes of each few values of one shape, which may hold the parts of a reduction."""
        lead = self.lead
        shapes: dict[object, dict[object, list[int]]] = {}
        for at in [each for each in numbers if lead.steps[each] is None]:
            shape = lead.carried[at].size, lead.top[at].bits.width
            shapes.setdefault(shape, {}).setdefault(lead.carried[at].key, []).append(at)
        for values in shapes.values():
            # The least of more lanes is often the same, so the fewest come first.
            sizes = range(1, len(values) + 1) if len(values) <= _MAX_GROUPS else (1, len(values))
            for chosen in (each for size in sizes for each in combinations(values.values(), size)):
                yield tuple([at for lanes in chosen for at in lanes])


def _agree(one: Signature, other: Signature, counts: Signature) -> bool:
    return one == other or all(x == y or not each for x, y, each in zip(one, other, counts, strict=True))


def _same_key(one: object, other: object) -> bool:
    """Of two sides' machines."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return bool(one[0] == other[0] and one[1].ref == other[1].ref)
    return one == other


def _slice(at: int, low: int, width: int, lanes: Lanes) -> SmtLane:
    return SmtLane(extract(lanes[at].bits, low, width), lanes[at].poison)


def _extended(
    at: int, extend: Callable[[SmtTerm, int], SmtTerm], width: int, offset: int, lanes: Lanes
) -> SmtLane:
    return SmtLane(plus(extend(lanes[at].bits, width), offset), lanes[at].poison)


def _reduced(members: tuple[int, ...], name: str, width: int, start: SmtLane | None, lanes: Lanes) -> SmtLane:
    parts = [lanes[at] for at in members] + ([start] if start else [])
    return SmtLane(_REDUCTIONS[name]([zext(each.bits, width) for each in parts]), any_poison(parts))

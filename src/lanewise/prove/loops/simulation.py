"""Prove loops for any number of iterations, where both sides go round them in step.

Each loop is cut at its header and run once, from a state in which lanes of one class are equal. The classes
are only a guess, found by splitting those that turn out to differ. The proof then shows that the guess holds
on entry and after one more iteration.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from ...ir import Function
from ..limits import Undecided
from ..refinement.decision import Refinement
from ..refinement.goals import Goals, Subject
from ..semantics.behaviour import Behaviour, Crossing
from ..semantics.executor import SymbolicExecutor
from ..semantics.lanes import Lanes, SmtLane
from ..semantics.loop_nest import LoopNest, NestedLoop
from ..semantics.memory import PUBLIC, STORED_UNDEF, SmtMemory, region_of
from ..semantics.pair import ModulePair
from ..semantics.world import World
from ..terms import contents
from ..terms.bits import and_, zext
from ..terms.contents import DEFINED, POISON
from ..terms.model import TermExpansion
from ..terms.paths import Given
from ..terms.provenance import PROVENANCE_BITS
from ..terms.queries import Queries
from ..terms.table import TRUE, UNDEF, SmtTerm, apply, const, variable, walk

SOURCE, TARGET = 0, 1
_ROUNDS = 16
_SMALL = 8
_SAMPLES = 12
_MAX_INNER_BOUND = 64
CarriedLane = tuple[int, int]
"""A side, and the position of a lane among those that its loop carries."""


@dataclass
class _EquivalenceClass:
    """The first member stands for all."""

    members: list[CarriedLane]
    varies: list[bool] = field(default_factory=lambda: [False, False, False])
    """For the bits, the poison and the provenance. What does not vary keeps its value from the entry."""
    has_undef: bool = False


@dataclass
class _Guess:
    """What is supposed to hold at the header of one pair of loops."""

    classes: list[_EquivalenceClass] = field(default_factory=list)
    number: dict[CarriedLane, int] = field(default_factory=dict)
    regions: dict[str, None] = field(default_factory=dict)
    """The memory that the loop changes."""
    spoiled: set[str] = field(default_factory=set)
    """All of it but the small allocas that are plainly without poison whenever control reaches the header."""


class _Side:
    def __init__(self, simulation: Simulation, side: int, loops: list[NestedLoop]) -> None:
        self.simulation = simulation
        self.side = side
        self.numbers = {loop: number for number, loop in enumerate(loops)}

    def number_of(self, loop: NestedLoop) -> int | None:
        return self.numbers.get(loop)

    def note_changed(self, number: int, regions: list[str]) -> None:
        guess = self.simulation.guesses[number]
        self.simulation.is_stable &= guess.regions.keys() >= set(regions)
        guess.regions.update(dict.fromkeys(regions))

    def any_iteration(self, memory: SmtMemory, number: int, entry: Lanes, phi_lanes: int) -> Lanes:
        guess, lanes = self.simulation.guesses[number], []
        for region in guess.regions:
            if region in memory.regions:
                name = f"{DEFINED * (region not in guess.spoiled)}{region} in loop {number}"
                memory.forget(region, contents.unknown_memory(name))
        for at, lane in enumerate(entry):
            index = guess.number.get((self.side, at))
            if index is None:
                first_guess = variable(f"loop {number}", lane.bits.width) if at < phi_lanes else lane.bits
                lanes.append(lane._replace(bits=first_guess))
                continue
            each, name = guess.classes[index], f"loop {number} class {index}"
            free = [memory.machine.choose("undef", lane.bits.width, taint=UNDEF)] if each.has_undef else []
            bits = apply(name, lane.bits.width, *free) if each.varies[0] else lane.bits
            poison = apply(f"{name} (poison)", 1, *free) if each.varies[1] else lane.poison
            provenance = lane.provenance
            if provenance and each.varies[2]:
                provenance = zext(apply(f"{name} (provenance)", PROVENANCE_BITS - 1, *free), PROVENANCE_BITS)
            lanes.append(SmtLane(bits, poison, provenance))
        return lanes


class Simulation:
    def __init__(
        self,
        before: Function,
        after: Function,
        modules: ModulePair,
        loops: tuple[LoopNest, LoopNest],
        queries: Queries,
    ) -> None:
        self.functions = before, after
        self.modules = modules
        self.loops = loops
        self.queries = queries
        names = {block.ref for block in before.blocks}
        paired = loops[TARGET].all
        if len(paired) > len(loops[SOURCE].all):
            # A loop that the rewrite made, as over the lanes of a mask, is unrolled to its end.
            paired = [loop for loop in paired if loop.header.ref in names or loop.header.ref[1:].isdigit()]
        if len(paired) != len(loops[SOURCE].all) or not paired:
            raise Undecided("the loops do not correspond")
        self.sides = _Side(self, SOURCE, loops[SOURCE].all), _Side(self, TARGET, paired)
        self.guesses = [_Guess() for _ in paired]
        for guess, loop in zip(self.guesses, loops[SOURCE].all, strict=True):
            # Supposing this from the start saves a round.
            if any(each.opcode == "store" for block in loop.blocks for each in block.instructions):
                guess.regions[PUBLIC] = None
                guess.spoiled.add(PUBLIC)
        self.is_stable = False
        rough = TermExpansion(ignores_writes=True)
        self._samples = [queries.random_model(choices=False, expand=rough) for _ in range(_SAMPLES)]

    def proves(self) -> bool:
        bound = min(widest_vector(self.functions[SOURCE]), _MAX_INNER_BOUND)
        for _ in range(_ROUNDS):
            self.is_stable, world = True, World(*self.functions, self.modules)
            executors = [
                SymbolicExecutor(world, self.functions[side], self.loops[side], bound, self.sides[side])
                for side in (SOURCE, TARGET)
            ]
            source = executors[SOURCE].run()
            executors[TARGET].memory.unwanted = world.unwanted
            target = executors[TARGET].run()
            for number, ways in _ways_in(source, target).items():
                self._improve(self.guesses[number], ways)
                self._note_poison(self.guesses[number], ways[SOURCE] + ways[TARGET], world)
            if self.is_stable:
                stored = [choice for choice in target.choices if choice.detail[0] == STORED_UNDEF]
                if not all(choice in source.choices for choice in stored):
                    raise Undecided("the target stores an undef where the source does not")
                return Refinement(world, source, target, self.queries, self._add_goals).holds_easily()
        return False

    def _improve(self, guess: _Guess, ways: tuple[list[Crossing], list[Crossing]]) -> None:
        history = {
            (side, at): list(lanes)
            for side in (SOURCE, TARGET)
            for at, lanes in enumerate(zip(*[way.carried for way in ways[side]], strict=True))
        }
        if history.keys() != guess.number.keys():
            kinds: dict[object, _EquivalenceClass] = {}
            for member, lanes in history.items():
                kinds.setdefault(
                    (lanes[0].bits.width, lanes[0].provenance is None), _EquivalenceClass([])
                ).members.append(member)
            guess.classes, self.is_stable = list(kinds.values()), False
        classes = []
        for old in guess.classes:
            for members in self._split(old.members, history):
                new = _EquivalenceClass(members, old.varies.copy(), old.has_undef)
                for member in members:
                    entry, *again = history[member]
                    new.has_undef |= any(lane.taint & UNDEF for lane in history[member])
                    for part in range(3):
                        changes = any(lane[part] is not entry[part] for lane in again)
                        is_loose = bool((term := entry[part]) and term.taint & UNDEF)
                        new.varies[part] |= changes or is_loose
                self.is_stable &= new == old
                classes.append(new)
        guess.classes = classes
        guess.number = {member: index for index, each in enumerate(classes) for member in each.members}

    def _note_poison(self, guess: _Guess, ways: list[Crossing], world: World) -> None:
        sizes = {region_of(each): each.size.value for each in world.objects.values() if each.is_private}
        for way in ways:
            given = Given(way.guard)
            for region, stored in way.memories:
                if region in guess.regions and region not in guess.spoiled:
                    size = sizes.get(region, -1)
                    masks = (contents.read(stored, const(64, at), [POISON], given)[0] for at in range(size))
                    if not 0 <= size <= _SMALL or any(mask.value for mask in masks):
                        guess.spoiled.add(region)
                        self.is_stable = False

    def _split(
        self, members: list[CarriedLane], history: dict[CarriedLane, Lanes]
    ) -> list[list[CarriedLane]]:
        """Group lanes of one structure. A lane of the target that has none joins one that samples alike."""
        groups: dict[object, list[CarriedLane]] = {}
        by_bits: dict[object, list[CarriedLane]] = {}
        for member in members:
            lanes = history[member]
            whole = tuple(term and term.structure for lane in lanes for term in lane)
            bits = tuple(lane.bits.structure for lane in lanes)
            group = groups.get(whole)
            if group is None and member[0] == TARGET:
                sources = (each for each in groups.values() if each[0][0] == SOURCE)
                group = by_bits.get(bits) or next(
                    (g for g in sources if self._agree(history[g[0]], lanes)), None
                )
            if group is None:
                group = groups[whole] = []
            if member[0] == SOURCE:
                by_bits.setdefault(bits, group)
            group.append(member)
        return list(groups.values())

    def _agree(self, source: Lanes, target: Lanes) -> bool:
        pairs = [
            (x, y)
            for x, y in zip(source, target, strict=False)
            if x.bits is not y.bits and x.poison is not TRUE
        ]
        return all(model[x.bits] == model[y.bits] for model in self._samples for x, y in pairs)

    def _add_goals(self, goals: Goals, source: Behaviour, target: Behaviour) -> None:
        goals.add(target.overflow, Subject("loop", "a loop over lanes ends"))
        for number, ways in _ways_in(source, target).items():
            if len(ways[SOURCE]) != len(ways[TARGET]):
                raise Undecided("the loops do not correspond")
            guess = self.guesses[number]
            for pair in zip(*ways, strict=True):
                before, after = pair
                if before.stage != after.stage:
                    raise Undecided("the loops do not correspond")
                _check_undef_is_independent(before.carried)
                subject, guard = (
                    Subject("loop", f"loop {number}", stage=before.stage),
                    and_(before.guard, after.guard),
                )
                goals.same(before.guard, after.guard, subject)
                for each in guess.classes:
                    first = pair[each.members[0][0]].carried[each.members[0][1]]
                    for side, at in each.members:
                        _relate(
                            goals,
                            guard,
                            subject,
                            side,
                            pair[side].carried[at],
                            ways[side][0].carried[at],
                            first,
                            each,
                        )
                memories = dict(after.memories)
                for region, stored in before.memories:
                    if region in guess.regions and region in memories:
                        goals.memory(guard, stored, memories[region], subject)


def _relate(
    goals: Goals,
    guard: SmtTerm,
    subject: Subject,
    side: int,
    lane: SmtLane,
    entry: SmtLane,
    first: SmtLane,
    each: _EquivalenceClass,
) -> None:
    """The source may be less defined than the guess says, and the target more."""
    provenance = first.provenance if each.varies[2] else entry.provenance
    if provenance and each.varies[2]:
        provenance = zext(zext(provenance, PROVENANCE_BITS - 1), PROVENANCE_BITS)
    guessed = SmtLane(
        (first if each.varies[0] else entry).bits, (first if each.varies[1] else entry).poison, provenance
    )
    goals.lane(guard, *((lane, guessed) if side == SOURCE else (guessed, lane)), subject)


def _check_undef_is_independent(lanes: Lanes) -> None:
    """The guess lets each lane choose its undef alone, which must not give the source more freedom."""
    seen: set[SmtTerm] = set()
    for lane in lanes:
        own = {term for term in walk([lane.bits, lane.poison], lambda t: t.taint & UNDEF) if term.op == "var"}
        if not seen.isdisjoint(own):
            raise Undecided("lanes that share an undef go round a loop")
        seen |= own


def _ways_in(source: Behaviour, target: Behaviour) -> dict[int, tuple[list[Crossing], list[Crossing]]]:
    """For each loop and side: the entry, and then the back edge if there is one."""
    found: dict[int, tuple[list[Crossing], list[Crossing]]] = {}
    for side, behaviour in enumerate((source, target)):
        for crossing in behaviour.crossings:
            found.setdefault(crossing.loop, ([], []))[side].append(crossing)
    return found


def widest_vector(function: Function) -> int:
    forms = [each.form for each in function.instructions if each.opcode != "debug"]
    return max([type.lanes for form in forms for type in form.operand_types], default=0)

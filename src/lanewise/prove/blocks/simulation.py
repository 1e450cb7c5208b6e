"""Both sides go from block to block in step, with the same memory and with PHIs that correspond.

Each pair of blocks is compared alone: from any such state, it must refine, and end in such a state.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...analysis.control_flow import Dominators, predecessors
from ...ir import Block, Instruction
from ..limits import Undecided
from ..refinement.decision import Refinement, following
from ..refinement.goals import Goal, Goals, Subject
from ..refinement.merging import Merger
from ..semantics.annotations import named
from ..semantics.behaviour import Behaviour, Crossing, UndefinedBehaviour
from ..semantics.lanes import SmtLane, in_shared_memory
from ..semantics.machine import Machine
from ..semantics.memory import check_stored_undef
from ..semantics.undef_uses import check_undef_is_independent
from ..semantics.world import World
from ..terms.bits import and_, or_
from ..terms.queries import Queries
from ..terms.samples import Samples
from ..terms.table import FALSE, ITERATION, UNDEF, SmtTerm
from .phis import Counterpart, counterparts
from .running import Departure, Place, RegionRun, RegionRunner, memory_at

_ATTEMPTS = 8
_SAMPLES = 4
_READS_A_PART = ("lshr", "trunc", "fptosi", "fptoui", "call", "shl", "mul")
_SUBJECT = Subject("loop", "control leaves a block")
_LOOSE, _MOVES, _VARIES = "may be undef", "may point into another object", "is no constant"


class BlockSimulation:
    def __init__(self, world: World, pairs: list[tuple[Block, list[Block]]], queries: Queries) -> None:
        self.world = world
        self.pairs = pairs
        self.queries = queries
        self._traits: set[tuple[Place, int, str]] = set()
        """What an edge that leads back has shown of a lane of the target."""
        self._banned: set[tuple[Place, Counterpart]] = set()
        self._tops: list[dict[Place, SmtLane]] = []
        self._counterparts: list[dict[Place, Counterpart]] = []
        self._source_tops: list[dict[Place, SmtLane]] = []

    def proves(self) -> bool:
        """It raises Undecided."""
        self._check_progress()
        self.world = self.world.afresh()
        self.world.idle_freezes = () if self.world.undef_arguments else _freezes_for_undef(self.world)
        for _ in range(_ATTEMPTS):
            self.world = self.world.afresh()
            # A pointer that is not known on entry to a block cannot be one into a private alloca.
            for escapes in self.world.escapes:
                escapes.shares_mixed = True
            if (target := self._run_target()) is not None:
                failed = self._compare(self._run_source(target), target)
                if failed and self.world.idle_freezes:
                    self.world.idle_freezes = ()
                elif failed and isinstance(failed.subject.guess, tuple):
                    self._banned.add(failed.subject.guess)
                else:
                    return failed is None
        return False

    def _check_progress(self) -> None:
        """Both sides end or neither does, so the target must not say that it does where the source does
        not."""
        world, (old, new) = self.world, self.world.modules.readers
        said, says = old.of_function(world.source), new.of_function(world.target)
        gains = any(
            named(says, each) and not named(said, each, "willreturn")
            for each in ("willreturn", "mustprogress")
        )
        heads, name = {region[0] for _, region in self.pairs}, "!llvm.loop.mustprogress"
        for block, region in self.pairs:
            ways_out = [each.terminator for each in region if not heads.isdisjoint(each.successors)]
            if any(named(new.of_instruction(each), name) for each in ways_out):
                gains |= not named(old.of_instruction(block.terminator), name)
        if gains:
            raise Undecided("only the target must make progress")

    def _run_target(self) -> RegionRunner | None:
        """None if it must be run again, with what has been learned."""
        runner = RegionRunner(self.world, self.world.target, [region for _, region in self.pairs])
        self._tops, known = [], len(self._traits)
        for number, arrivals in enumerate(runner.arrivals):
            runner.start_next()
            self._tops.append(self._any_state(runner.machine, number, list(arrivals.values())))
            for later, departure in runner.run_next(self._tops[-1]).departures.items():
                for place, top in self._tops[later].items() if later <= number else ():
                    lane = departure.lanes.get(place, top)
                    if lane.taint & UNDEF and not top.taint & UNDEF:
                        self._traits.add((place, later, _LOOSE))
                    if (
                        lane.provenance is not top.provenance
                        and top.provenance
                        and not top.provenance.taint & ITERATION
                    ):
                        self._traits.add((place, later, _MOVES))
                    if top.bits.value >= 0 and lane != top:
                        self._traits.add((place, later, _VARIES))
        return runner if len(self._traits) == known else None

    def _any_state(self, machine: Machine, number: int, arrivals: list[Departure]) -> dict[Place, SmtLane]:
        if number and not arrivals:
            raise Undecided("a block is not reached")
        top: dict[Place, SmtLane] = {}
        for place, first in {place: lane for each in arrivals for place, lane in each.lanes.items()}.items():
            lanes = [each.lanes[place] for each in arrivals if place in each.lanes]
            is_loose = (place, number, _LOOSE) in self._traits or any(each.taint & UNDEF for each in lanes)
            lane = machine.unknown_lane(number, str(len(top)), first, is_loose)
            if not isinstance(place[0], (Instruction, tuple)):
                lane = lane._replace(poison=FALSE)
            # An object that is known on entry to the function is the same wherever it is named.
            is_fixed = first.provenance and (
                first.provenance.value >= 0 or first.provenance in self.world.given
            )
            if (
                is_fixed
                and (place, number, _MOVES) not in self._traits
                and all(each.provenance is first.provenance for each in lanes)
            ):
                lane = lane._replace(provenance=first.provenance)
            is_constant = (
                first.bits.value >= 0
                and first.poison is FALSE
                and not first.provenance
                and len(set(lanes)) == 1
            )
            is_own = not isinstance(place[0], Instruction) and (place, number, _VARIES) not in self._traits
            top[place] = first if is_constant and is_own else lane
        return top

    def _run_source(self, target: RegionRunner) -> RegionRunner:
        runner = RegionRunner(self.world, self.world.source, [[block] for block, _ in self.pairs])
        machine, samples = runner.machine, Samples([{}] * _SAMPLES)
        self._counterparts, self._source_tops = [], []
        sources = predecessors(self.world.source)
        for number, (block, region) in enumerate(self.pairs):
            arrivals, theirs = runner.arrivals[number], target.arrivals[number]
            if any(each not in theirs for each in arrivals) or (number and not arrivals):
                raise Undecided("only one side takes an edge")
            shapes = {place: lane for each in arrivals.values() for place, lane in each.lanes.items()}
            edges = [(each, theirs[origin]) for origin, each in arrivals.items()]
            # A PHI that is the same on all edges needs no counterpart, and may have none.
            is_settled = len(arrivals) == len(set(sources[block]))
            same = {
                place: lane
                for place, lane in shapes.items()
                if is_settled
                and isinstance(place[0], Instruction)
                and not lane.taint & UNDEF
                and all(each.lanes.get(place) == lane for each in arrivals.values())
            }
            found = counterparts(shapes, self._tops[number], edges, samples, self._banned)
            runner.start_next()
            machine.guide, machine.rival = None, target.runs[number].behaviour.choices
            top = {
                place: machine.anew([found[place].of(self._tops[number])])[0]
                if place in found
                else same.get(place) or machine.unknown_lane(number, f"source {at}", lane, False)
                for at, (place, lane) in enumerate(shapes.items())
            }
            self._counterparts.append(found)
            self._source_tops.append(top)
            if [each.form for each in block.instructions] != [
                each.form for member in region for each in member.instructions
            ]:
                machine.guide = merger = Merger(self.queries)
                merger.learn(target.runs[number].behaviour)
            runner.run_next(top)
        return runner

    def _compare(self, source: RegionRunner, target: RegionRunner) -> Goal | None:
        """A goal that is not proved, if there is one."""
        guess: dict[SmtTerm, SmtTerm] = {}
        shared = source.executor.memory.regions.keys() & target.executor.memory.regions.keys()
        for number, (ours, theirs) in enumerate(zip(source.runs, target.runs, strict=True)):
            check_stored_undef(ours.behaviour, theirs.behaviour)
            changed = sorted(shared & {*ours.memories, *theirs.memories})
            memories = tuple([(name, ours.memories.get(name) or memory_at(name, number)) for name in changed])
            crossings = [
                Crossing(later, False, each.guard, list(each.lanes.values()), memories, 0)
                for later, each in ours.departures.items()
            ]
            behaviour = replace(ours.behaviour, crossings=crossings)
            # A choice is made in its own block, and stays so in those that use what it led to.
            earlier = {old: new for old, new in guess.items() if old not in behaviour.choices}
            self.world.counted = ours.counted + theirs.counted
            more = partial(self._add_goals, number, ours, theirs)
            for looks_back in (False, True):
                whole = replace(
                    behaviour, supposed=list(self._undefined_before(number, source)) if looks_back else []
                )
                whole = whole.mapped(following(earlier)) if earlier else whole
                refinement = Refinement(self.world, whole, theirs.behaviour, self.queries, more)
                if (failed := refinement.first_unproved()) is None:
                    break
            else:
                return failed
            guess.update({old: new for old, new in refinement.guess.items() if not old.taint & UNDEF})
        return None

    def _undefined_before(self, number: int, source: RegionRunner) -> Iterator[UndefinedBehaviour]:
        """That of the blocks which have run whenever this one does. It has not happened."""
        parents, block = Dominators(self.world.source).parent, self.pairs[number][0]
        while block in parents:
            block = parents[block]
            yield from source.runs[source.numbers[block]].behaviour.undefined

    def _add_goals(
        self,
        number: int,
        ours: RegionRun,
        theirs: RegionRun,
        goals: Goals,
        source: Behaviour,
        target: Behaviour,
    ) -> None:
        goals.add(target.overflow, _SUBJECT)
        for later in theirs.departures.keys() - ours.departures.keys():
            goals.add(theirs.departures[later].guard, _SUBJECT)
        for crossing in source.crossings:
            later, other = crossing.loop, theirs.departures.get(crossing.loop)
            goals.same(crossing.guard, other.guard if other else FALSE, _SUBJECT)
            if other is not None:
                lanes = dict(zip(ours.departures[later].lanes, crossing.carried, strict=True))
                self._relate(goals, and_(crossing.guard, other.guard), later, lanes, other.lanes)
        leaves = or_(*[each.guard for each in source.crossings])
        for name, stored in source.crossings[0].memories if source.crossings else ():
            goals.memory(leaves, stored, theirs.memories.get(name) or memory_at(name, number), _SUBJECT)

    def _relate(
        self,
        goals: Goals,
        guard: SmtTerm,
        later: int,
        ours: dict[Place, SmtLane],
        theirs: dict[Place, SmtLane],
    ) -> None:
        """The source may be less defined than the next block supposes, and the target more."""
        described = {}
        for place, top in self._tops[later].items():
            if place in theirs:
                described[place] = _described(theirs[place], top)
                goals.lane(guard, described[place], theirs[place], _SUBJECT)
        loose = []
        for place, top in self._source_tops[later].items():
            other = self._counterparts[later].get(place)
            if (place in ours) != (other.place in described if other else place in ours):
                raise Undecided("only one side has an alloca")
            if place in ours:
                expected = other.of(described) if other else _described(ours[place], top)
                goals.lane(guard, ours[place], expected, _SUBJECT._replace(guess=other and (place, other)))
                loose += [ours[place]] * bool(top.taint & UNDEF)
        check_undef_is_independent(loose)


def _freezes_for_undef(world: World) -> set[Instruction]:
    """New ones that seem to be there only for undef. They would keep the terms of the two sides apart."""
    target, old = world.target, {each.ref for each in world.source.instructions if each.opcode == "freeze"}
    found = set()
    for each in target.instructions:
        if each.opcode == "freeze" and each.type.bits > 8 and not each.type.parts and each.ref not in old:
            users = target.users(each)
            if all(user.opcode in _READS_A_PART and user.type.bits > 1 for user in users):
                found.add(each)
    return found


def _described(actual: SmtLane, top: SmtLane) -> SmtLane:
    """The lane at the top of a block that is entered with `actual`."""
    if top.bits.value >= 0:
        return top
    is_kept = top.provenance and not top.provenance.taint & ITERATION
    return actual._replace(
        provenance=top.provenance if is_kept else actual.provenance and in_shared_memory(actual.provenance)
    )

"""Run one side region by region, each from any state.

A variable of a region stands for a value as it was when control last entered there. A definition dominates
its uses, so the term of a value stays true wherever the value is used.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ...ir import Block, Function, Instruction
from ..limits import Undecided
from ..semantics.behaviour import Behaviour
from ..semantics.executor import Edge, LoopBound, SymbolicExecutor
from ..semantics.lanes import Lanes, SmtLane
from ..semantics.loop_nest import LoopNest, NestedLoop
from ..semantics.machine import RUNNING
from ..semantics.world import World
from ..terms import contents
from ..terms.paths import PathCondition
from ..terms.table import TRUE, SmtTerm
from .regions import is_in_cycle

_LANE_LOOPS = LoopBound(64, 256)
Place = tuple[object, int]
"""A PHI or a key of the machine's state, and a lane of it."""


class Departure(NamedTuple):
    """Control goes to another region."""

    guard: SmtTerm
    lanes: dict[Place, SmtLane]


class RegionRun(NamedTuple):
    behaviour: Behaviour
    departures: dict[int, Departure]
    """By the number of the region that they lead to."""
    memories: dict[str, SmtTerm]
    """The regions of memory that it has changed."""
    counted: list[SmtTerm]


class RegionRunner:
    def __init__(self, world: World, function: Function, regions: list[list[Block]]) -> None:
        self.regions = regions
        self.numbers = {blocks[0]: number for number, blocks in enumerate(regions)}
        self.executor = SymbolicExecutor(world, function, LoopNest(function, regions[0]), _LANE_LOOPS, self)
        self.machine = self.executor.machine
        self.machine.summarises = True
        self.runs: list[RegionRun] = []
        self.arrivals: list[dict[int, Departure]] = [{} for _ in regions]
        """For each region, by the number of the one that they come from."""

    def run(self, executor: SymbolicExecutor, loop: NestedLoop) -> bool:
        """A loop inside a region is unrolled."""
        return False

    def start_next(self) -> None:
        """Before the lanes at its top are made."""
        self.machine.behaviour, self.machine.cut_loop = Behaviour(), len(self.runs) or -1

    def run_next(self, top: Mapping[Place, SmtLane]) -> RegionRun:
        number, executor, machine = len(self.runs), self.executor, self.machine
        blocks, memory, counted = self.regions[number], executor.memory, len(machine.world.counted)
        if number:
            self._enter(number, top)
        else:
            executor.begin()
        before = dict(memory.regions) if number else {}
        executor.run_items(executor.loops.items)
        departures: dict[int, Departure] = {}
        for head in dict.fromkeys(
            [each for block in blocks for each in block.successors if each in self.numbers]
        ):
            if (edge := executor.take(head)) is not None:
                departures[self.numbers[head]] = self.arrivals[self.numbers[head]][number] = self._depart(
                    head, edge, bool(departures)
                )
        executor.finish()
        changed = {name: each for name, each in memory.regions.items() if each is not before.get(name)}
        machine.behaviour.is_part = len(self.regions) > 1
        self.runs.append(RegionRun(machine.behaviour, departures, changed, machine.world.counted[counted:]))
        return self.runs[-1]

    def _enter(self, number: int, top: Mapping[Place, SmtLane]) -> None:
        executor, machine, blocks = self.executor, self.machine, self.regions[number]
        executor.loops = LoopNest(executor.function, blocks)
        has_allocas = any(each.opcode == "alloca" for block in blocks for each in block.instructions)
        machine.may_allocate = has_allocas and len(blocks) == 1 and not is_in_cycle(blocks[0])
        executor.memory.regions = {name: memory_at(name, number) for name in executor.memory.regions}
        groups: dict[object, Lanes] = {RUNNING: [SmtLane(TRUE)]}
        for (key, _), lane in top.items():
            groups.setdefault(key, []).append(lane)
        values = [groups.pop(phi, []) for phi in blocks[0].phis]
        executor.put(blocks[0], Edge(PathCondition(), groups, values))

    def _depart(self, head: Block, edge: Edge, is_further: bool) -> Departure:
        groups: dict[object, Lanes] = {
            phi: self.executor.undef.use(lanes, edge.path.guard)
            for phi, lanes in zip(head.phis, edge.values, strict=True)
        }
        for key, lanes in edge.state.items():
            if not isinstance(key, Instruction):
                groups[key] = lanes
            elif is_further and self.executor.values[key] != lanes:
                raise Undecided("a loop over lanes has several ways out")
            else:
                self.executor.values[key] = lanes
        del groups[RUNNING]
        lanes_by_place = {(key, at): lane for key, lanes in groups.items() for at, lane in enumerate(lanes)}
        return Departure(self.machine.guard, lanes_by_place)


def memory_at(region: str, number: int) -> SmtTerm:
    return contents.unknown_memory(f"{region} in block {number}")

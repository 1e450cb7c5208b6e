"""The verdict on one pair of functions: by induction if their loops allow, and else by unrolling."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ..ir import Function, IRError
from .blocks.regions import paired_regions
from .blocks.simulation import BlockSimulation
from .limits import OutOfTime, Undecided, check_limits, part_of_time
from .loops.induction import Induction
from .loops.pairing import plans
from .loops.unrolling import decide_by_unrolling, find_by_example, find_undef_in_memory
from .refinement.counterexample import refuted
from .refinement.lost_calls import find_lost_call
from .refinement.single_uses import covers_undef
from .semantics.executor import LoopBound, SymbolicExecutor
from .semantics.inlining import with_callees_inlined
from .semantics.loop_nest import LoopNest, has_cycle
from .semantics.machine import topic
from .semantics.pair import ModulePair
from .semantics.undef_arguments import arguments_where_undef_matters
from .semantics.world import World
from .terms.queries import Queries
from .terms.table import fresh_terms
from .verdicts import PROVED, UNDECIDED, WRONG, Verdict

_INDUCTION_SHARE = 0.75
_SINGLE_USES_SHARE = 0.15
_BLOCKS_SHARE = 0.7
_TOO_LARGE_AS_A_WHOLE = 1000
_WORTH_DIVIDING = 40
_INLINED_SHARE = 0.8
_LOST_CALLS_SHARE = 0.2


def verify_function(
    before: Function, after: Function, modules: ModulePair, timeout: float, unroll: int, caveat: str
) -> Verdict:
    """`caveat` is a reason, found outside the bodies, why they can be wrong but not proved."""
    start, attempt = time.monotonic(), _Attempt(modules, unroll, caveat)
    try:
        with fresh_terms(timeout):
            verdict = attempt.decide(before, after)
    except (Undecided, IRError) as reason:
        verdict = Verdict(before.name, UNDECIDED, f"{attempt.progress}{reason}")
    return replace(verdict, seconds=time.monotonic() - start)


def _has_single_uses(world: World) -> bool:
    functions = world.source, world.target
    if any(map(has_cycle, functions)):
        return False
    loops, world = [LoopNest(each) for each in functions], world.afresh()
    source, target = (
        SymbolicExecutor(world, *each, LoopBound(0)).run() for each in zip(functions, loops, strict=True)
    )
    return covers_undef(source, target, {topic(lane.bits) for lane in world.undef_flags()})


class _Attempt:
    """Each method tries the next with what is cheaper to model, and then with what is not."""

    def __init__(self, modules: ModulePair, unroll: int, caveat: str) -> None:
        self.modules = modules
        self.unroll = unroll
        self.caveat = caveat
        self.queries = Queries()
        self.progress = ""
        """What an undecided verdict can still say."""

    def decide(self, before: Function, after: Function) -> Verdict:
        with suppress(Undecided), part_of_time(_LOST_CALLS_SHARE):
            world = World(before, after, self.modules)
            if failure := find_lost_call(world, self.queries):
                return refuted(world, failure)
        if inlined := with_callees_inlined(before, after, self.modules):
            # The callees' attributes are lost in that, so a counterexample might break one.
            with suppress(Undecided), part_of_time(_INLINED_SHARE):
                if (verdict := self._for_any_arguments(inlined, after)).status != WRONG:
                    return verdict
            self.progress = ""
        return self._for_any_arguments(before, after)

    def _for_any_arguments(self, before: Function, after: Function) -> Verdict:
        verdict = self._with_or_without_aliasing(World(before, after, self.modules))
        loose = (
            frozenset() if verdict.status == WRONG else arguments_where_undef_matters(before, self.modules)
        )
        if not loose:
            return verdict
        self.progress = f"it is {verdict.status} with --assume no-undef; for undef arguments, "
        world = World(before, after, self.modules, undef_arguments=loose)
        with suppress(OutOfTime), part_of_time(_SINGLE_USES_SHARE):
            if _has_single_uses(world):
                return verdict
        return self._with_or_without_aliasing(world)

    def _with_or_without_aliasing(self, world: World) -> Verdict:
        if self._by_blocks(world):
            return find_undef_in_memory(world, self.queries) or Verdict(world.source.name, PROVED)
        try:
            return self._by_induction_or_unrolling(world)
        except OutOfTime:
            raise
        except Undecided:
            if not world.has_more_to_model:
                raise
        return self._by_induction_or_unrolling(world.afresh(is_thorough=True))

    def _by_blocks(self, world: World) -> bool:
        is_large = world.source.size + world.target.size > _WORTH_DIVIDING
        is_worth_it = not self.caveat and (is_large or len(world.source.blocks) > 1)
        pairs = paired_regions(world.source, world.target) if is_worth_it else None
        with (
            suppress(Undecided, IRError),
            part_of_time(_BLOCKS_SHARE if world.target.size < _TOO_LARGE_AS_A_WHOLE else 1),
        ):
            return bool(pairs and BlockSimulation(world, pairs, self.queries).proves())
        return False

    def _by_induction_or_unrolling(self, world: World) -> Verdict:
        loops = LoopNest(world.source), LoopNest(world.target)
        attempts = self._inductions(world, loops)
        # Most proofs are found at the first attempt, and most bugs by an example.
        for tried in (islice(attempts, 1), attempts):
            with suppress(OutOfTime), part_of_time(_INDUCTION_SHARE):
                if any(tried):
                    return find_undef_in_memory(world, self.queries) or Verdict(world.source.name, PROVED)
            if (
                tried is not attempts
                and self.unroll > 1
                and (wrong := find_by_example(world, loops, self.queries))
            ):
                return wrong
        return decide_by_unrolling(world, loops, self.queries, self.unroll, self.caveat)

    def _inductions(self, world: World, loops: tuple[LoopNest, LoopNest]) -> Iterator[bool]:
        for at, plan in enumerate(() if self.caveat else plans(*loops)):
            # Alias metadata matters where a load has been moved out of a loop, past its stores.
            may_matter = (
                not at and world.has_more_to_model and _loads_outside(loops[1]) > _loads_outside(loops[0])
            )
            for is_thorough in sorted({world.is_thorough, may_matter or world.is_thorough}):
                try:
                    yield from Induction(world.afresh(is_thorough), loops, plan, self.queries).attempts()
                except Undecided:
                    check_limits()


def _loads_outside(loops: LoopNest) -> int:
    blocks = [block for block, around in loops.around.items() if not any(not each.inner for each in around)]
    slots = {each for each in next(iter(loops.around)).instructions if each.opcode == "alloca"}
    return sum(
        each.opcode == "load" and each.operands[0] not in slots
        for block in blocks
        for each in block.instructions
    )

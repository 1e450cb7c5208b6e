"""Follow each loop round 1, 2, 4 and more times. A function without loops is run once."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import ExitStack, suppress
from itertools import count

from ...ir import Block, Function
from ..limits import OutOfTime, Undecided, check_limits, part_of_time, time_left
from ..refinement.counterexample import refuted
from ..refinement.decision import Refinement
from ..refinement.merging import Merger
from ..semantics.executor import LoopBound, SymbolicExecutor
from ..semantics.loop_nest import LoopNest
from ..semantics.world import World
from ..terms.bits import or_
from ..terms.queries import Queries
from ..terms.table import FALSE
from ..verdicts import BOUNDED, PROVED, Verdict
from .cutting import LeadingCuts
from .examples import examples

# The rest of the time is for finding out which blocks have been run.
_UNROLLING_SHARE = 0.75
_EXAMPLES_SHARE = 0.5
_UNDEF_SHARE = 0.1
_SMALL = 200
_EXAMPLE_BOUND = LoopBound(2, 300)
# Times the square of the bound: the iterations that are followed of a loop whose trip count is known.
_SURE = 16
# The terms from which on it pays to prove inner values equal first.
_WORTH_MERGING = 40


def decide_by_unrolling(
    world: World, loops: tuple[LoopNest, LoopNest], queries: Queries, unroll: int, caveat: str
) -> Verdict:
    """It raises Undecided."""
    held: dict[int, Refinement] = {}
    with ExitStack() as limits:
        for bound in _bounds(unroll) if loops[0].all or loops[1].all else [0]:
            left = time_left()
            try:
                limit = LoopBound(bound, _SURE * bound * bound)
                refinement = _unrolled(world.afresh(), loops, queries, limit)
                if wrong := _counterexample(refinement):
                    return wrong
                _check_undef_in_allocas(world, loops, queries, limit)
                if not caveat and refinement.covers_all_executions():
                    return Verdict(world.source.name, PROVED)
            except OutOfTime:
                if not held:
                    raise
                break
            # Twice the iterations take at least twice as long.
            spent, is_first = left - time_left(), not held
            held[bound] = refinement
            if is_first:
                limits.enter_context(part_of_time(_UNROLLING_SHARE))
            if time_left() < 2 * spent:
                break
    if caveat:
        raise Undecided(caveat)
    return _bounded(world, loops, held)


def _unrolled(
    world: World, loops: tuple[LoopNest, LoopNest], queries: Queries, bound: LoopBound
) -> Refinement:
    target = SymbolicExecutor(world, world.target, loops[1], bound).run()
    executor, merger = SymbolicExecutor(world, world.source, loops[0], bound), Merger(queries)
    if merger.learn(target) >= _WORTH_MERGING:
        executor.machine.guide = merger
    return Refinement(world, executor.run(), target, queries)


def _check_undef_in_allocas(
    world: World, loops: tuple[LoopNest, LoopNest], queries: Queries, bound: LoopBound
) -> None:
    """An alloca that escapes starts with fixed bytes, so that counterexamples can be found. It starts as
    undef."""
    if any(map(world.escapes[1].escapes, world.allocas_read_undef())):
        world = world.afresh()
        world.makes_up_undef = True
        if _unrolled(world, loops, queries, bound).first_unproved():
            raise Undecided("it may read undef from an alloca whose address escapes")


def _counterexample(refinement: Refinement) -> Verdict | None:
    failure = refinement.decide()
    return refuted(refinement.world, failure) if failure else None


def find_by_example(world: World, loops: tuple[LoopNest, LoopNest], queries: Queries) -> Verdict | None:
    """Look for a counterexample at trip counts that are out of reach while they are unknown."""
    if not loops[0].all and not loops[1].all:
        return None
    with suppress(OutOfTime), part_of_time(_EXAMPLES_SHARE):
        sides = zip((world.source, world.target), loops, strict=True)
        first = world.afresh()
        overflow = or_(*[SymbolicExecutor(first, *each, LoopBound(0)).run().overflow for each in sides])
        for example in examples(first, overflow):
            try:
                refinement = _unrolled(world.afresh(example=example), loops, queries, _EXAMPLE_BOUND)
                if wrong := _counterexample(refinement):
                    return wrong
            except Undecided:
                check_limits()
    return None


def find_undef_in_memory(world: World, queries: Queries) -> Verdict | None:
    """With cuts, shared memory holds no undef. This looks for a short counterexample in which it does."""
    target, slots = world.target, world.escapes[1].slots
    used = [each for each in target.instructions if each not in slots] if target.size <= _SMALL else []
    opcodes = {each.opcode for each in used}
    has_undef = world.undef_arguments or any(re.search(r"\bundef\b", str(each)) for each in used)
    if has_undef and opcodes >= {"load", "store"}:
        with suppress(Undecided), part_of_time(_UNDEF_SHARE):
            loops = LoopNest(world.source), LoopNest(target)
            return _counterexample(_unrolled(world.afresh(), loops, queries, LoopBound(1)))
    return None


def _bounded(world: World, loops: tuple[LoopNest, LoopNest], held: dict[int, Refinement]) -> Verdict:
    """A result for some executions says nothing of a block that none of them enters."""
    # No defined execution of the original enters these, whatever the bound.
    dead = {block.ref for block in loops[0].around if _is_only_unreachable(block)}
    unrun = {
        block: side
        for side, each in zip(("original", "rewritten function"), loops, strict=True)
        for block in each.around
        if not (block.ref in dead and _is_only_unreachable(block))
    }
    bound = max(held)
    iterations = f"{bound} loop iteration{'s' * (bound != 1)}"
    try:
        for refinement in held.values():
            while unrun and (entered := refinement.blocks_entered(unrun)):
                unrun = {block: side for block, side in unrun.items() if block not in entered}
        finding = f"no execution of up to {iterations} runs"
    except OutOfTime:
        finding = f"time ran out before an execution of up to {iterations} was found to run"
    with suppress(Undecided):
        for function, nest in zip((world.source, world.target), loops, strict=True) if unrun else ():
            for block in _never_entered(world, function, nest, unrun, held[bound].queries):
                del unrun[block]
    for block, side in unrun.items():
        raise Undecided(f"{finding} the block {block.ref} of the {side}")
    return Verdict(world.source.name, BOUNDED, f"it holds for up to {iterations}", bound)


def _never_entered(
    world: World, function: Function, loops: LoopNest, blocks: Collection[Block], queries: Queries
) -> list[Block]:
    """Those that no number of iterations leads to."""
    cuts = LeadingCuts(dict.fromkeys(loops.all, False), {}, count())
    guards = SymbolicExecutor(world.afresh(), function, loops, LoopBound(0), cuts).run().blocks
    return [
        each
        for each in blocks
        if each in loops.around and not queries.satisfy(guards.get(each, FALSE), time_left())
    ]


def _is_only_unreachable(block: Block) -> bool:
    return block.terminator.opcode == "unreachable" and all(
        each.opcode != "call" for each in block.instructions
    )


def _bounds(unroll: int) -> list[int]:
    return [1 << step for step in range(max(unroll - 1, 0).bit_length())] + [unroll]

"""Follow each loop round 1, 2, 4 and more times. A function without loops is run once."""

from __future__ import annotations

from contextlib import ExitStack

from ...ir import Block, Function
from ..limits import OutOfTime, Undecided, lift_deadline, part_of_time, time_left
from ..refinement.counterexample import explain
from ..refinement.decision import Refinement
from ..semantics.executor import LoopBound, SymbolicExecutor
from ..semantics.loop_nest import LoopNest
from ..semantics.pair import ModulePair
from ..semantics.world import World
from ..terms.queries import Queries
from ..verdicts import BOUNDED, PROVED, WRONG, Verdict

# The rest of the time is for finding out which blocks have been run.
_UNROLLING_SHARE = 0.75


def decide_by_unrolling(
    before: Function,
    after: Function,
    modules: ModulePair,
    loops: tuple[LoopNest, LoopNest],
    queries: Queries,
    unroll: int,
    caveat: str,
) -> Verdict:
    """It raises Undecided."""
    held: dict[int, Refinement] = {}
    with ExitStack() as limits:
        for bound in _bounds(unroll) if loops[0].all or loops[1].all else [0]:
            left = time_left()
            try:
                world = World(before, after, modules)
                source = SymbolicExecutor(world, before, loops[0], LoopBound(bound)).run()
                target = SymbolicExecutor(world, after, loops[1], LoopBound(bound)).run()
                refinement = Refinement(world, source, target, queries)
                if failure := refinement.decide():
                    lift_deadline()
                    reason, counterexample = explain(world, before, failure)
                    return Verdict(before.name, WRONG, reason, counterexample=counterexample)
                if caveat:
                    raise Undecided(caveat)
                if refinement.covers_all_executions():
                    return Verdict(before.name, PROVED)
            except OutOfTime:
                if not held:
                    raise
                break
            # Twice the iterations take at least twice as long.
            is_last = time_left() < 2 * (left - time_left())
            if not held:
                limits.enter_context(part_of_time(_UNROLLING_SHARE))
            held[bound] = refinement
            if is_last:
                break
    return _bounded(before.name, loops, held)


def _bounded(name: str, loops: tuple[LoopNest, LoopNest], held: dict[int, Refinement]) -> Verdict:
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
    for block, side in unrun.items():
        raise Undecided(f"{finding} the block {block.ref} of the {side}")
    return Verdict(name, BOUNDED, f"it holds for up to {iterations}", bound)


def _is_only_unreachable(block: Block) -> bool:
    return block.terminator.opcode == "unreachable" and all(
        each.opcode != "call" for each in block.instructions
    )


def _bounds(unroll: int) -> list[int]:
    return [1 << step for step in range(max(unroll - 1, 0).bit_length())] + [unroll]

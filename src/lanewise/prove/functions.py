"""The verdict on one pair of functions: by simulation if their loops allow, and else by unrolling."""

from __future__ import annotations

import time
from dataclasses import replace

from ..ir import Function, IRError
from . import terms
from .counterexample import explain
from .executor import Executor
from .loops import Loops
from .pair import ModulePair
from .queries import Queries
from .refinement import Refinement
from .simulation import Simulation
from .terms import OutOfTime, Undecided, time_left
from .verdicts import BOUNDED, PROVED, UNDECIDED, WRONG, Verdict
from .world import World

_SIMULATION_SHARE = 0.8


def verify_function(
    before: Function, after: Function, modules: ModulePair, timeout: float, unroll: int, caveat: str
) -> Verdict:
    """`caveat` is a reason, found outside the bodies, why they can be wrong but not proved."""
    start = time.monotonic()
    try:
        with terms.fresh_terms(timeout):
            verdict = _decide(before, after, modules, unroll, caveat)
    except (Undecided, IRError) as reason:
        verdict = Verdict(before.name, UNDECIDED, str(reason))
    return replace(verdict, seconds=time.monotonic() - start)


def _decide(before: Function, after: Function, modules: ModulePair, unroll: int, caveat: str) -> Verdict:
    loops, queries = (Loops(before), Loops(after)), Queries()
    if loops[0].all and not caveat and _simulates(before, after, modules, loops, queries):
        return Verdict(before.name, PROVED)
    best: Verdict | None = None
    for bound in _bounds(unroll) if loops[0].all or loops[1].all else [0]:
        left = time_left()
        try:
            world = World(before, after, modules)
            source = Executor(world, before, loops[0], bound).run()
            target = Executor(world, after, loops[1], bound).run()
            refinement = Refinement(world, source, target, queries)
            if failure := refinement.decide():
                terms.allow(float("inf"))
                reason, counterexample = explain(world, before, failure)
                return Verdict(before.name, WRONG, reason, counterexample=counterexample)
            if caveat:
                raise Undecided(caveat)
            if refinement.covers_all_executions():
                return Verdict(before.name, PROVED)
            if best or refinement.covers_some_execution():
                best = Verdict(
                    before.name, BOUNDED, f"up to {bound} loop iteration{'s' * (bound != 1)}", bound
                )
        except OutOfTime:
            if best is None:
                raise
            break
        # Twice the iterations take at least twice as long.
        if best and time_left() < 2 * (left - time_left()):
            break
    if best is None:
        raise Undecided(f"no execution fits in {unroll} loop iterations")
    return best


def _bounds(unroll: int) -> list[int]:
    return [1 << step for step in range(max(unroll - 1, 0).bit_length())] + [unroll]


def _simulates(
    before: Function, after: Function, modules: ModulePair, loops: tuple[Loops, Loops], queries: Queries
) -> bool:
    reserve = time_left() * (1 - _SIMULATION_SHARE)
    terms.allow(time_left() - reserve)
    try:
        return Simulation(before, after, modules, loops, queries).proves()
    except Undecided:
        return False
    finally:
        terms.allow(time_left() + reserve)

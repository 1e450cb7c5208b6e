"""The verdict on one pair of functions: by simulation if their loops allow, and else by unrolling."""

from __future__ import annotations

import time
from dataclasses import replace

from ..ir import Function, IRError
from .limits import Undecided, part_of_time
from .loops.simulation import Simulation
from .loops.unrolling import decide_by_unrolling
from .semantics.loop_nest import LoopNest
from .semantics.pair import ModulePair
from .terms.queries import Queries
from .terms.table import fresh_terms
from .verdicts import PROVED, UNDECIDED, Verdict

_SIMULATION_SHARE = 0.8


def verify_function(
    before: Function, after: Function, modules: ModulePair, timeout: float, unroll: int, caveat: str
) -> Verdict:
    """`caveat` is a reason, found outside the bodies, why they can be wrong but not proved."""
    start = time.monotonic()
    try:
        with fresh_terms(timeout):
            verdict = _decide(before, after, modules, unroll, caveat)
    except (Undecided, IRError) as reason:
        verdict = Verdict(before.name, UNDECIDED, str(reason))
    return replace(verdict, seconds=time.monotonic() - start)


def _decide(before: Function, after: Function, modules: ModulePair, unroll: int, caveat: str) -> Verdict:
    loops, queries = (LoopNest(before), LoopNest(after)), Queries()
    if loops[0].all and not caveat and _simulates(before, after, modules, loops, queries):
        return Verdict(before.name, PROVED)
    return decide_by_unrolling(before, after, modules, loops, queries, unroll, caveat)


def _simulates(
    before: Function, after: Function, modules: ModulePair, loops: tuple[LoopNest, LoopNest], queries: Queries
) -> bool:
    try:
        with part_of_time(_SIMULATION_SHARE):
            return Simulation(before, after, modules, loops, queries).proves()
    except Undecided:
        return False

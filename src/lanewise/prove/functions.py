"""The verdict on one pair of functions: by simulation if their loops allow, and else by unrolling."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace

from ..ir import Function, IRError
from .limits import OutOfTime, Undecided, check_limits, part_of_time
from .loops.induction import Induction
from .loops.pairing import plans
from .loops.unrolling import decide_by_unrolling
from .semantics.loop_nest import LoopNest
from .semantics.pair import ModulePair
from .semantics.world import World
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
    with suppress(OutOfTime), part_of_time(_SIMULATION_SHARE):
        for plan in plans(*loops):
            try:
                if Induction(World(before, after, modules), loops, plan, queries).proves():
                    return True
            except Undecided as e:
                import os
                if os.environ.get("DBG"): print("   induction:", repr(e))
                check_limits()
    return False

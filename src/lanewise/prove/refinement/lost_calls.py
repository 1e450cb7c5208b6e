"""A call that the source can make, and the target has no instruction for, is a bug whatever else differs.

So the target need not be run, and nothing that is unmodelled or unbounded in it can hide the bug.
"""

from __future__ import annotations

from ...ir import Function, Instruction
from ..limits import time_left
from ..semantics.annotations import RESULT, named
from ..semantics.behaviour import Behaviour
from ..semantics.callees import callee_of
from ..semantics.executor import LoopBound, SymbolicExecutor
from ..semantics.loop_nest import LoopNest
from ..semantics.memory_effects import WRITING, effects_of
from ..semantics.unknown_calls import is_familiar
from ..semantics.world import World
from ..terms.bits import and_, not_
from ..terms.queries import Queries
from ..terms.table import CHOICE
from .belief import Belief
from .decision import Failure
from .goals import Goal, Subject

_BOUND = LoopBound(1, 16)


def find_lost_call(world: World, queries: Queries) -> Failure | None:
    """It raises Undecided."""
    lost = _lost_calls(world)
    if not lost:
        return None
    source, nothing = SymbolicExecutor(world, world.source, LoopNest(world.source), _BOUND).run(), Behaviour()
    excuses = [source.overflow, *[each.condition for each in source.undefined + source.breaches]]
    # An optimiser may know that such a call does not come back, or is undefined.
    excuses += [
        each.guard for each in source.events if each.instruction.form.call and is_familiar(each.instruction)
    ]
    for event in source.events:
        reached = and_(event.guard, *map(not_, excuses))
        if event.instruction in lost and not reached.taint & CHOICE and queries.satisfy(reached, time_left()):
            belief = Belief(world, source, nothing, queries, Goal(reached, Subject("reached", "")))
            model = belief.model(reached, reached)
            belief.rule_out_the_unmodelled(reached, model, ())
            subject = Subject("event", "only the original function does this here", event.instruction)
            return Failure(Goal(event.guard, subject), model, source, nothing)
    return None


def _lost_calls(world: World) -> set[Instruction]:
    """There are none if the target may call the same function by way of another."""
    kept = set()
    for call in _calls(world.target):
        callee = callee_of(call)
        if callee is None or not callee.is_declaration:
            return set()
        kept.add(callee.name)
    found = set()
    for call in _calls(world.source):
        callee = callee_of(call)
        if callee and callee.name not in kept and not is_familiar(call) and _must_stay(world, call):
            found.add(call)
    return found


def _calls(function: Function) -> list[Instruction]:
    return [each for each in function.instructions if each.form.call]


def _must_stay(world: World, call: Instruction) -> bool:
    """An allocation may go. So may a call that writes nothing, unless it may never return."""
    said, header = world.callees.said_of(call), world.modules.readers[0].of_function(world.source)
    if named(said, "allockind", "allocsize", "builtin") or named(said, "noalias", position=RESULT):
        return False
    if named(header, "memory") or any(each.may_excuse for each in said if each.position < 0):
        return False
    ends = named(said + header, "willreturn", "mustprogress")
    return not ends or effects_of(said) & WRITING == WRITING

"""Repeat planning and editing until nothing is left to do."""

from __future__ import annotations

from ...analysis.known_bits import KnownBitsAnalysis
from ...ir import Instruction
from .choice import is_worth_a_round
from .edits import carry_out
from .planner import CaseCache, RoundPlan
from .poison_flags import flag_holds, set_flags

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Function, Value
    from .edits import Dropped
    from .rules import Rule

# One edit can open the way for another. Rounds stop when one finds nothing, or else after this much work.
_ROUNDS: Final = 24
_SPARE_INSTRUCTIONS: Final = 20_000
_LOWERING_ROUNDS: Final = 4


class Tally:
    __slots__ = ("rewritten", "swapped", "removed", "rules")

    def __init__(self) -> None:
        self.rewritten = 0
        self.swapped = 0
        self.removed = 0
        self.rules: set[Rule | None] = set()


def simplify(function: Function, cache: CaseCache, tally: Tally) -> None:
    dropped: Dropped = {}
    fuel = _ROUNDS * function.size + _SPARE_INSTRUCTIONS
    while fuel > 0:
        known = KnownBitsAnalysis(function, cache.tables)
        fuel -= len(known.order)
        if not (_round(known, cache, tally, dropped) or _restore_flags(known, dropped)):
            _mark_disjoint(known)
            return


def simplify_part(function: Function, part: set[Value], cache: CaseCache, tally: Tally) -> None:
    for _ in range(_LOWERING_ROUNDS):
        before = tally.rewritten + tally.swapped
        _round(KnownBitsAnalysis(function, cache.tables, part), cache, tally, {})
        if not is_worth_a_round(function, tally.rewritten + tally.swapped - before):
            return


def _round(known: KnownBitsAnalysis, cache: CaseCache, tally: Tally, dropped: Dropped) -> bool:
    """Returns whether anything changed."""
    plan = RoundPlan(known, cache)
    demands = plan.demands
    dead = [each for each in plan.order if not demands.get(each) and each.outline.opcode != "debug"]
    if not (plan.rewrites or plan.swaps or dead):
        return False
    _count(tally, plan, dead)
    carry_out(plan, dead, dropped)
    return True


def _count(tally: Tally, plan: RoundPlan, dead: list[Instruction]) -> None:
    swaps = [swap for each in plan.swaps.values() for swap in each.values()]
    tally.rewritten += len(plan.rewrites)
    tally.swapped += len(swaps)
    tally.removed += len(dead)
    tally.rules.update([rewrite.rule for rewrite in [*plan.rewrites.values(), *swaps]])


def _restore_flags(known: KnownBitsAnalysis, dropped: Dropped) -> bool:
    """Put back each dropped flag that holds of the new operands too. Returns whether any does."""
    restored = False
    for instruction, flags in dropped.items():
        operation = known.operations.get(instruction)
        if flags and operation is not None:
            operands = known.of_operands(instruction, operation)
            holding = [flag for flag in flags if flag_holds(operation, flag, operands)]
            if holding:
                set_flags(instruction, tuple(sorted({*operation.flags, *holding}, reverse=True)))
                restored = True
    dropped.clear()
    return restored


def _mark_disjoint(known: KnownBitsAnalysis) -> None:
    """No rule and no known bit depends on this flag, so it needs no further round."""
    for instruction, operation in known.operations.items():
        if operation.name == "or" and isinstance(instruction, Instruction):
            a, b = known.of_operands(instruction, operation)
            if not (operation.flags or a.maximum & b.maximum) and known.function.module.dialect.has_flag(
                "or", "disjoint"
            ):
                set_flags(instruction, ("disjoint",))

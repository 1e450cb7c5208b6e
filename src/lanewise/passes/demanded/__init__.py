"""Simplify by the bits and lanes that are demanded.

    %set  = or <2 x i16> %x, <i16 -256, i16 255>       ->    (gone)
    %kept = and <2 x i16> %set, <i16 255, i16 -256>          %kept = and <2 x i16> %x, <i16 255, i16 -256>

A round finds known bits, plans edits while it finds demand, and makes them all. It is sound because each
value keeps its demanded bits, no live lane becomes poison, and whatever looked at the rest is dropped.
"""

from __future__ import annotations

from ...analysis.known_bits import KnownBitsAnalysis
from .edits import carry_out
from .planner import Memory, Plan
from .promises import flag_holds, set_flags

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction
    from ..context import Context
    from .rules import Rule

# One edit can open the way for another. Rounds stop when one finds nothing, or else after this much work.
_ROUNDS = 24
_SPARE_INSTRUCTIONS = 20_000


class Tally:
    __slots__ = ("rewritten", "swapped", "removed", "rounds", "rules")

    def __init__(self) -> None:
        self.rewritten = 0
        self.swapped = 0
        self.removed = 0
        self.rounds = 0
        self.rules: set[Rule | None] = set()


def simplify_demanded(context: Context) -> None:
    """As a step of `lower`, this keeps to functions that are being lowered, and only where it may pay."""
    memory, tally = Memory(context.module), Tally()
    for function in context.module.functions:
        if function.changed if context.lowering else context.may_change(function):
            # Under `strictfp` the same call reads more, so what is remembered of it does not carry over.
            is_strict = function.attribute("strictfp") is not None
            simplify(function, Memory(context.module) if is_strict else memory, tally)
    context.count("instructions simplified by demand", tally.rewritten)
    context.count("operands simplified by demand", tally.swapped)
    context.count("undemanded instructions removed", tally.removed)


def simplify(function: Function, memory: Memory, tally: Tally) -> None:
    dropped: dict[Instruction, tuple[str, ...]] = {}
    fuel = _ROUNDS * len(function.instructions) + _SPARE_INSTRUCTIONS
    while fuel > 0:
        plan = Plan(KnownBitsAnalysis(function, memory.tables), memory)
        fuel -= len(plan.order)
        tally.rounds += 1
        demands = plan.demands
        dead = [each for each in plan.order if not demands.get(each) and each.outline.opcode != "debug"]
        if plan.rewrites or plan.swaps or dead:
            _count(tally, plan, dead)
            carry_out(plan, dead, dropped)
        elif not _restore_flags(plan.known, dropped):
            _mark_disjoint(plan.known)
            return


def _count(tally: Tally, plan: Plan, dead: list[Instruction]) -> None:
    swaps = [swap for each in plan.swaps.values() for swap in each.values()]
    tally.rewritten += len(plan.rewrites)
    tally.swapped += len(swaps)
    tally.removed += len(dead)
    tally.rules.update([rewrite.rule for rewrite in [*plan.rewrites.values(), *swaps]])


def _restore_flags(known: KnownBitsAnalysis, dropped: dict[Instruction, tuple[str, ...]]) -> bool:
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
    for instruction in known.order:
        if instruction.outline.opcode == "or" and (operation := known.operations.get(instruction)):
            a, b = known.of_operands(instruction, operation)
            if not (operation.flags or a.maximum & b.maximum) and known.function.module.dialect.has_disjoint:
                set_flags(instruction, ("disjoint",))

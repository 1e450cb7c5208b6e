"""Simplify by the bits and lanes that are demanded.

    %set  = or <2 x i16> %x, <i16 -256, i16 255>       ->    (gone)
    %kept = and <2 x i16> %set, <i16 255, i16 -256>          %kept = and <2 x i16> %x, <i16 255, i16 -256>

A round finds known bits, plans edits while it finds demand, and makes them all. It is sound because each
value keeps its demanded bits, no live lane becomes poison, and whatever looked at the rest is dropped.
"""

from __future__ import annotations

from .choice import is_worth_a_round, promising_part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Value
    from ..context import Context


def simplify_demanded(context: Context) -> None:
    """As a step of `lower`, this keeps to the functions that were lowered, and to where it pays in them."""
    chosen: dict[Function, set[Value] | None] = {}
    for function in context.module.functions:
        if not context.lowering:
            chosen[function] = None
        elif function.changed and is_worth_a_round(function, len(found := promising_part(function))):
            chosen[function] = found
    if not chosen:
        return
    from .planner import Memory
    from .rounds import Tally, simplify, simplify_part

    memory, tally = Memory(context.module), Tally()
    for function, part in chosen.items():
        if not context.may_change(function):
            continue
        if part is not None:
            simplify_part(function, part, memory, tally)
        else:
            # Under `strictfp` the same call reads more, so what is remembered of it does not carry over.
            is_strict = function.attribute("strictfp") is not None
            simplify(function, Memory(context.module) if is_strict else memory, tally)
    context.count("instructions simplified by demand", tally.rewritten)
    context.count("operands simplified by demand", tally.swapped)
    context.count("undemanded instructions removed", tally.removed)

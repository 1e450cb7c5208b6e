"""Simplify by the bits and lanes that are demanded.

    %set  = or <2 x i16> %x, <i16 -256, i16 255>       ->    (gone)
    %kept = and <2 x i16> %set, <i16 255, i16 -256>          %kept = and <2 x i16> %x, <i16 255, i16 -256>

A round finds known bits, plans edits while it finds demand, and makes them all. It is sound because each
value keeps its demanded bits, no live lane becomes poison, and whatever looked at the rest is dropped.
"""

from __future__ import annotations

from ..context import FunctionPass
from .choice import is_worth_a_round, promising_part
from .planner import CaseCache
from .rounds import Tally, simplify, simplify_part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function
    from ..context import Context

_MOST_CASES = 50_000


class DemandSimplification(FunctionPass):
    """`after_lowering` keeps to the functions that have been changed, and to where it pays in them."""

    __slots__ = ("_after_lowering", "_cache")

    def __init__(self, context: Context, after_lowering: bool) -> None:
        super().__init__(context)
        self._after_lowering = after_lowering
        self._cache = CaseCache(context.module)

    def run(self, function: Function) -> None:
        context, tally = self.context, Tally()
        if len(self._cache.cases) > _MOST_CASES:
            self._cache = CaseCache(context.module)
        if not self._after_lowering:
            if context.may_change(function):
                # Under `strictfp` the same call reads more, so what is remembered of it does not carry over.
                is_strict = "strictfp" in function.attributes
                simplify(function, CaseCache(context.module) if is_strict else self._cache, tally)
        elif function.changed and context.may_change(function):
            part = promising_part(function)
            if is_worth_a_round(function, len(part)):
                simplify_part(function, part, self._cache, tally)
        context.count("instructions simplified by demand", tally.rewritten)
        context.count("operands simplified by demand", tally.swapped)
        context.count("undemanded instructions removed", tally.removed)

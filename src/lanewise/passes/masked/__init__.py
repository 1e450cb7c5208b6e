"""Expand masked memory intrinsics into plain loads and stores.

    call void @llvm.masked.store(%v, %p, %m)    ->    %on = extractelement %m, 1
                                                      %base = select i1 %on, ptr %p, ptr %slot
                                                      store (lane 1 of %v), (%base + 1 lane)    ; and so on

No strategy reads or writes the memory of a disabled lane. `plan` chooses the strategy for each call.
"""

from __future__ import annotations

from ...intrinsics.generic import PINNED
from ...intrinsics.generic.masked import HISTOGRAM_PREFIX, MASKED_PREFIX, first_to_compile, operation_of
from ...ir import BFLOAT, HALF
from ...splitting.growth import check_growth
from ..context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction
    from ..context import Context


class MaskedExpansion(FunctionPass):
    """`by_lane` says that the vectors will be split afterwards, so that no form should treat one as a
    whole. `missing_in` keeps to the calls that this release of LLVM cannot compile."""

    __slots__ = ("_strategy", "_force", "_by_lane", "_missing_in")

    def __init__(self, context: Context, strategy: str, force: bool, by_lane: bool, missing_in: int) -> None:
        super().__init__(context)
        self._strategy = strategy
        self._force = force
        self._by_lane = by_lane
        self._missing_in = missing_in

    def run(self, function: Function) -> None:
        context, summary = self.context, function.summary
        if not (summary.may_call(MASKED_PREFIX) or summary.may_call(HISTOGRAM_PREFIX)):
            return
        calls = _expandable_calls(context, function) if context.may_change(function) else []
        if self._missing_in:
            calls = [each for each in calls if self._missing_in < first_to_compile(each.callee)]
        if calls:
            from .plan import plan_calls

            plans = plan_calls(context, function, calls, self._strategy, self._force, self._by_lane)
            if plans:
                from .expansion import expand_calls

                check_growth(function, sum([each.growth for each in plans.values()]))
                expand_calls(function, plans)
                if not self._by_lane and any(
                    p.call.data.type.scalar in (HALF, BFLOAT) for p in plans.values()
                ):
                    from ...splitting.halves import move_as_integers

                    move_as_integers(function, context.trace(function))
                context.count("masked calls expanded", len(plans))


def _expandable_calls(context: Context, function: Function) -> list[Instruction]:
    """The masked calls at which a block may be split."""
    found: list[Instruction] = []
    for block in function.blocks:
        start = len(found)
        for instruction in block.instructions:
            callee = instruction.outline.callee
            if callee in PINNED:
                for call in found[start:]:
                    context.leave(call, f"a branch here would move the call to {callee} out of its block")
                del found[start:]
            elif callee and operation_of(callee):
                found.append(instruction)
    return found

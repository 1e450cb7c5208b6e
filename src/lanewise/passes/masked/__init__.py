"""Expand masked memory intrinsics into plain loads and stores.

    call void @llvm.masked.store(%v, %p, %m)    ->    %on = extractelement %m, 1
                                                      %base = select i1 %on, ptr %p, ptr %slot
                                                      store (lane 1 of %v), (%base + 1 lane)    ; and so on

No strategy reads or writes the memory of a disabled lane. `plan` chooses the strategy for each call.
"""

from __future__ import annotations

from ...intrinsics.masked import HISTOGRAM_PREFIX, MASKED_PREFIX, operation_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..context import Context


def expand_masked_calls(context: Context, strategy: str, force: bool) -> None:
    for function in context.module.functions:
        if not (function.may_call(MASKED_PREFIX) or function.may_call(HISTOGRAM_PREFIX)):
            continue
        if context.may_change(function):
            calls = [i for i in function.instructions if i.outline.callee and operation_of(i.outline.callee)]
            if calls:
                from .plan import plan_calls

                plans = plan_calls(context, function, calls, strategy, force)
                if plans:
                    from .expansion import expand_calls

                    expand_calls(function, plans)
                    context.count("masked calls expanded", len(plans))

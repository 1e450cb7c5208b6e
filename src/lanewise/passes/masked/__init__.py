"""Expand masked memory intrinsics into plain loads and stores.

    call void @llvm.masked.store(%v, %p, %m)    ->    %on = extractelement %m, 1
                                                      %base = select i1 %on, ptr %p, ptr %slot
                                                      store (lane 1 of %v), (%base + 1 lane)    ; and so on

No strategy reads or writes the memory of a disabled lane. `plan` chooses the strategy for each call.
"""

from __future__ import annotations

from ...intrinsics.generic.masked import HISTOGRAM_PREFIX, MASKED_PREFIX, operation_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction
    from ..context import Context

# Each of these must be in the entry block or in a loop's header.
_PINNED = frozenset(
    (
        "llvm.localescape",
        "llvm.gcroot",
        "llvm.experimental.convergence.entry",
        "llvm.experimental.convergence.loop",
    )
)


def expand_masked_calls(context: Context, strategy: str, force: bool) -> None:
    for function in context.module.functions:
        if not (function.may_call(MASKED_PREFIX) or function.may_call(HISTOGRAM_PREFIX)):
            continue
        if context.may_change(function):
            calls = _expandable_calls(context, function)
            if calls:
                from .plan import plan_calls

                plans = plan_calls(context, function, calls, strategy, force)
                if plans:
                    from .expansion import expand_calls

                    expand_calls(function, plans)
                    context.count("masked calls expanded", len(plans))


def _expandable_calls(context: Context, function: Function) -> list[Instruction]:
    """The masked calls at which a block may be split."""
    found: list[Instruction] = []
    for block in function.blocks:
        start = len(found)
        for instruction in block.instructions:
            callee = instruction.outline.callee
            if callee in _PINNED:
                for call in found[start:]:
                    context.leave(call, f"a branch here would move the call to {callee} out of its block")
                del found[start:]
            elif callee and operation_of(callee):
                found.append(instruction)
    return found

"""Turn what LLVM's scalarizer leaves into scalar code: reductions, target intrinsics, mask bitcasts.

    %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %v)    ->    %sum = add i32 %v.i0, %v.i1

What an intrinsic computes is in its row of the intrinsic table. One that takes control flow, such as an
x86 masked load, becomes LLVM's own masked intrinsic, for the masked pass to expand.
"""

from __future__ import annotations

from ..intrinsics import row_of
from ..ir import Builder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Value
    from .context import Context


def expand_intrinsics(context: Context, compute: bool) -> None:
    """Without `compute`, only the rewrites into other vector code are done."""
    for function in context.module.functions:
        if function.may_spell_vector() and function.may_call("llvm.") and context.may_change(function):
            context.count("intrinsics made target-independent", _generalize(context, function))
    if compute:
        from .scalarizer import split_functions
        from .scalarizer.calls import split_member
        from .scalarizer.expansions import EXPANSIONS

        split_functions(context, [EXPANSIONS, {"extractvalue": split_member}])


def _generalize(context: Context, function: Function) -> int:
    results: dict[Value, Value] = {}
    calls = [each for each in function.instructions if each.outline.callee and each.outline.mentions_vector]
    replaced = []
    for call in calls:
        row = row_of(call)
        if row is not None and row.generalize is not None and not context.keep.keeps(call):
            result = row.generalize(call, Builder.before(call))
            if result is not None:
                results[call] = result
            replaced.append(call)
    for call in replaced:
        if call.block is not None:
            call.block.unlink(call)
    if replaced:
        function.substitute(results)
    return len(replaced)

"""Turn what LLVM's scalarizer leaves into scalar code: reductions, target intrinsics, mask bitcasts.

    %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %v)    ->    %sum = add i32 %v.i0, %v.i1

What an intrinsic computes is in its row of the intrinsic table. One that takes control flow, such as an
x86 masked load, becomes LLVM's own masked intrinsic, for the masked pass to expand.
"""

from __future__ import annotations

from ..intrinsics import may_have_formulas, row_of
from ..ir import Builder
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Value
    from ..splitting.rules.splitter import LaneSplitter
    from .context import Context


class IntrinsicExpansion(FunctionPass):
    """Without `compute`, only the rewrites into other vector code are done."""

    __slots__ = ("_splitter",)

    def __init__(self, context: Context, compute: bool) -> None:
        super().__init__(context)
        self._splitter: LaneSplitter | None = _splitter(context) if compute else None
        if any(may_have_formulas(each.name) for each in context.module.declarations):
            # Later, functions that have been written would be read again for the answer.
            from ..intrinsics.environment import changed_modes

            changed_modes(context.module)

    def run(self, function: Function) -> None:
        context, summary = self.context, function.summary
        if summary.may_have_vectors and summary.may_call("llvm.") and context.may_change(function):
            context.count("intrinsics made target-independent", _generalize(context, function))
        if self._splitter is not None and summary.may_have_vectors and context.may_change(function):
            self._splitter.kept = set()
            context.count(
                "vector instructions split", self._splitter.split(function, context.trace(function))
            )


def _splitter(context: Context) -> LaneSplitter:
    from ..splitting.rules.calls import split_member
    from ..splitting.rules.expansions import EXPANSIONS
    from ..splitting.rules.splitter import LaneSplitter

    return LaneSplitter(
        context.module, context.keep, context.leave, [EXPANSIONS, {"extractvalue": split_member}]
    )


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
    if replaced:
        function.rewriter.erase_all(replaced)
        function.rewriter.substitute(results)
    return len(replaced)

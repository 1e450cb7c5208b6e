"""Turn what LLVM's scalarizer leaves into scalar code: reductions, target intrinsics, mask bitcasts.

    %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %v)    ->    %sum = add i32 %v.i0, %v.i1

What an intrinsic computes is in its row of the intrinsic table. One that takes control flow, such as an
x86 masked load, becomes LLVM's own masked intrinsic, for the masked pass to expand.
"""

from __future__ import annotations

from ..intrinsics import CallLanes, is_foreign, may_have_formulas, row_of
from ..ir import Builder, StructType
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import Function, Instruction, Value
    from ..splitting.rules.splitter import LaneSplitter
    from .context import Context


class IntrinsicExpansion(FunctionPass):
    """Without `compute`, only the rewrites that need no table of lanes are done.

    `estimates` gives estimates their exact results on their own architecture too.
    """

    __slots__ = ("_splitter", "_estimates", "_has_targets")

    def __init__(self, context: Context, compute: bool, estimates: bool) -> None:
        super().__init__(context)
        self._splitter: LaneSplitter | None = _splitter(context) if compute else None
        self._estimates = estimates
        self._has_targets = any(may_have_formulas(each.name) for each in context.module.declarations)
        if self._has_targets:
            # Later, functions that have been written would be read again for the answer.
            from ..intrinsics.environment import changed_modes

            changed_modes(context.module)

    def run(self, function: Function) -> None:
        context, summary = self.context, function.summary
        if self._may_have_intrinsics(function) and context.may_change(function):
            context.count("intrinsics made target-independent", self._generalize(function))
        if self._splitter is not None and summary.may_have_vectors and context.may_change(function):
            self._splitter.kept = set()
            context.count(
                "vector instructions split", self._splitter.split(function, context.trace(function))
            )

    def _may_have_intrinsics(self, function: Function) -> bool:
        summary = function.summary
        if summary.may_have_vectors:
            return summary.may_call("llvm.")
        return self._has_targets and any(map(summary.may_call, ("llvm.x86.", "llvm.aarch64.", "llvm.arm.")))

    def _generalize(self, function: Function) -> int:
        results: dict[Value, Value] = {}
        members: dict[Value, list[Value]] = {}
        calls = [each for each in function.instructions if each.outline.callee.startswith("llvm.")]
        replaced, keep = [], self.context.keep
        for call in calls:
            spells_vector = call.outline.mentions_vector
            is_scalar = (
                not spells_vector and may_have_formulas(call.callee) and not keep.vectors_in(call.type)
            )
            row = row_of(call) if spells_vector or is_scalar else None
            if row is None or (keep.takes_scalar_intrinsic(call) if is_scalar else keep.keeps(call)):
                continue
            compute = row.compute if is_scalar else None
            if row.refine is not None and (self._estimates or is_foreign(call)):
                compute = row.refine
            if compute is not None:
                result = _computed(call, compute, members)
            elif row.generalize is not None:
                result = row.generalize(call, Builder.before(call))
            else:
                continue
            if result is not None:
                results[call] = result
            replaced.append(call)
        if replaced:
            function.rewriter.erase_all(replaced + _forward_members(function, members, results))
            function.rewriter.substitute(results)
        return len(replaced)


def _splitter(context: Context) -> LaneSplitter:
    from ..splitting.rules.calls import split_member
    from ..splitting.rules.expansions import EXPANSIONS
    from ..splitting.rules.splitter import LaneSplitter

    return LaneSplitter(
        context.module, context.keep, context.leave, [EXPANSIONS, {"extractvalue": split_member}]
    )


def _computed(
    call: Instruction, compute: Callable[[CallLanes], list[Value]], members: dict[Value, list[Value]]
) -> Value | None:
    """Write the code of a call before it, between plain extracts and inserts."""
    builder, type = Builder(call.function.module), call.type
    builder.attachments = call.location
    lanes = compute(CallLanes(call, builder, call.arguments, lambda vector: _lanes_of(builder, vector)))
    result = builder.vector(type, lanes, call.stem) if type.lanes else lanes[0] if lanes else None
    if isinstance(type, StructType):
        members[call], result = lanes, builder.dialect.unused(type)
        if not all(user.opcode == "extractvalue" for user in call.function.users(call)):
            for at, member in enumerate(lanes):
                result = builder.insert_value(result, member, (at,), call.stem)
    for new in builder.out:
        call.insert_before(new)
    return result


def _forward_members(
    function: Function, members: dict[Value, list[Value]], results: dict[Value, Value]
) -> list[Instruction]:
    """The extracts from some structs of scalars, each of which is added to `results`."""
    extracts = [each for each in function.rewriter.users_of(members) if each.opcode == "extractvalue"]
    results.update({each: members[each.operands[0]][each.form.indices[0]] for each in extracts})
    return extracts


def _lanes_of(builder: Builder, vector: Value) -> list[Value]:
    return [builder.extract(vector, at, f"{vector.stem}.i{at}") for at in range(vector.type.lanes)]

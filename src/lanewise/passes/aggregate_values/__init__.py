"""Replace each struct or array that is a value by its scalars.

    %s = load { i32, float }, ptr %p          ->    %s.0 = load i32, ptr %p.0
    %t = select i1 %c, { i32, float } %s, ...       %s.1 = load float, ptr %p.1
                                                    %t.0 = select i1 %c, i32 %s.0, ...

Sound because each member is poison or undef on its own. An aggregate is put together again only for a call,
a return or a `resume`, and is taken apart straight after an argument, a call, a `landingpad` or a `cmpxchg`.
"""

from __future__ import annotations

from ...consumers.consumer import Consumer
from ...consumers.keep import policy
from ...splitting.aggregates import split_aggregates
from ...splitting.leaves import ON_AGGREGATES, TOO_LARGE, Leaves
from ...splitting.unreachable import empty_unreachable_blocks
from ..context import FunctionPass
from .large import hold_in_memory
from .returns import return_tail_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction
    from ..context import Context


class AggregateSplitting(FunctionPass):
    """Without a consumer, all aggregates go and vectors stay."""

    __slots__ = ("_leaves",)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        keep = context.keep
        if keep.consumer is None:
            keep = policy("none", context.module, Consumer(vectors=lambda _: True, aggregates=False))
        self._leaves = Leaves(context.module, keep)

    def _must_go(self, instruction: Instruction) -> bool:
        if instruction.opcode not in ON_AGGREGATES:
            return False
        return any(map(self._leaves.is_branch, (instruction.type, *instruction.form.operand_types[:1])))

    def run(self, function: Function) -> None:
        context, leaves = self.context, self._leaves
        if not context.may_change(function) or not any(map(self._must_go, function.summary.one_of_each())):
            return
        empty_unreachable_blocks(function, self._must_go)
        if leaves.splits(function.type.result):
            return_tail_calls(function)
        copies = hold_in_memory(function, leaves)
        count, large = split_aggregates(function, leaves, context.leave, context.trace(function))
        for instruction in large:
            context.leave(instruction, TOO_LARGE)
        context.count("aggregate instructions split", count + copies)

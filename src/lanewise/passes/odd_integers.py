"""Widen and split the integers whose widths the consumer lacks.

    %s = add i24 %a, %b       ->    %s = add i32 %a, %b;  and i32 %s, 0xFFFFFF
    %t = add i128 %c, %d            %t.0 = add i64 %c.0, %d.0;  %t.1 = add i64 %c.1, %d.1, and the carry

A limb that is used twice is frozen first, unless it cannot be undef. An integer is joined again only for a
call or a return that needs it whole.
"""

from __future__ import annotations

from ..consumers.consumer import Consumer
from ..consumers.keep import policy
from ..splitting.calls import remove_unused_intrinsics
from ..splitting.integers import IntegerSplitter
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function
    from .context import Context


class IntegerSplitting(FunctionPass):
    """Without a consumer, the widths are the powers of two from 8 to `max_bits`, and vectors stay."""

    __slots__ = ("_splitter",)

    def __init__(self, context: Context, max_bits: int) -> None:
        super().__init__(context)
        keep = context.keep
        if keep.consumer is None:
            widths = [max_bits, *[1 << each for each in range(3, max_bits.bit_length())]]
            keep = policy("none", context.module, Consumer(vectors=lambda _: True, integer_widths=widths))
        self._splitter = IntegerSplitter(context.module, keep, context.leave)

    def run(self, function: Function) -> None:
        if self.context.may_change(function):
            self.context.count(
                "integer instructions split", self._splitter.split(function, self.context.trace(function))
            )

    def finish(self) -> None:
        remove_unused_intrinsics(self.context.module, self._splitter.expanded)

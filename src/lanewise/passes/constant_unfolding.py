"""Turn the constant expressions in code into instructions.

store i64 add (i64 ptrtoint (ptr @g to i64), i64 1), ptr %p    ->    %const = ptrtoint ptr @g to i64
                                                                     %const.1 = add i64 %const, 1
                                                                     store i64 %const.1, ptr %p
"""

from __future__ import annotations

from ..splitting.expressions import is_address, unfold_expressions
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function
    from .context import Context


class ConstantUnfolding(FunctionPass):
    """Without `addresses`, a symbol's address with a constant offset or a cast stays a constant."""

    __slots__ = ("_addresses",)

    def __init__(self, context: Context, addresses: bool) -> None:
        super().__init__(context)
        self._addresses = addresses

    def run(self, function: Function) -> None:
        if self.context.may_change(function):
            count = unfold_expressions(
                function.instructions, lambda each: self._addresses or not is_address(each)
            )
            self.context.count("constant expressions unfolded", count)

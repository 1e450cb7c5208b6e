"""Turn the intrinsics that compute on scalar numbers into plain instructions.

    %m = call i32 @llvm.umin.i32(i32 %a, i32 %b)    ->    %wins = icmp ult i32 %a, %b
                                                          %umin = select i1 %wins, i32 %a, i32 %b

An argument that is used twice is frozen first, unless it cannot be undef.
"""

from __future__ import annotations

from ..intrinsics.generic.scalars import expand_scalar, has_expansion
from ..ir import FloatType
from ..splitting.calls import remove_unused_intrinsics, replace_calls
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Instruction
    from .context import Context


class ScalarIntrinsicExpansion(FunctionPass):
    """Those on integers, and with `floats` those on floats too."""

    __slots__ = ("_floats", "_expanded")

    def __init__(self, context: Context, floats: bool) -> None:
        super().__init__(context)
        self._floats = floats
        self._expanded: set[str] = set()

    def _is_unwanted(self, call: Instruction) -> bool:
        if not (call.callee.startswith("llvm.") and has_expansion(call)):
            return False
        first = call.arguments[0].type
        return not first.lanes and (self._floats or not isinstance(first, FloatType))

    def run(self, function: Function) -> None:
        if function.summary.may_call("llvm.") and self.context.may_change(function):
            while calls := list(filter(self._is_unwanted, function.instructions)):
                self._expanded.update([each.callee for each in calls])
                self.context.count("scalar intrinsics expanded", replace_calls(calls, expand_scalar))

    def finish(self) -> None:
        remove_unused_intrinsics(self.context.module, self._expanded)

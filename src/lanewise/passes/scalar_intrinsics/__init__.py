"""Turn the intrinsics that compute on scalar numbers into plain instructions.

    %m = call i32 @llvm.umin.i32(i32 %a, i32 %b)    ->    %wins = icmp ult i32 %a, %b
                                                          %umin = select i1 %wins, i32 %a, i32 %b

An argument that is used twice is frozen first, unless it cannot be undef.
"""

from __future__ import annotations

from ...ir import FloatType
from ...ir.names import split_intrinsic_name
from ...splitting.calls import expand_scalar_calls, remove_unused_intrinsics, replace_calls
from ..context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction
    from ..context import Context


class ScalarIntrinsicExpansion(FunctionPass):
    """Those that the consumer lacks. With none: those on integers, and with `floats` those on floats too."""

    __slots__ = ("_floats", "_expanded")

    def __init__(self, context: Context, floats: bool) -> None:
        super().__init__(context)
        self._floats = floats
        self._expanded: set[str] = set()

    def _is_lacking(self, name: str) -> bool:
        consumer, base = self.context.keep.consumer, split_intrinsic_name(name)[0]
        return consumer is not None and bool(base) and not consumer.takes_intrinsic(base)

    def _is_unwanted(self, call: Instruction) -> bool:
        if self.context.keep.consumer is not None:
            return self._is_lacking(call.callee)
        return self._floats or not isinstance(call.arguments[0].type, FloatType)

    def _replace_hints(self, function: Function) -> list[str]:
        if not any(map(self._is_lacking, function.summary.callees())):
            return []
        from .hints import has_plain_form, plain_form

        calls = [
            each for each in function.instructions if self._is_lacking(each.callee) and has_plain_form(each)
        ]
        names = [each.callee for each in calls]
        replace_calls(calls, plain_form)
        return names

    def run(self, function: Function) -> None:
        if function.summary.may_call("llvm.") and self.context.may_change(function):
            names = self._replace_hints(function) + expand_scalar_calls(function, self._is_unwanted)
            self._expanded.update(names)
            self.context.count("scalar intrinsics expanded", len(names))

    def finish(self) -> None:
        module = self.context.module
        declared = [each.name for each in module.declarations]
        remove_unused_intrinsics(module, self._expanded.union(filter(self._is_lacking, declared)))

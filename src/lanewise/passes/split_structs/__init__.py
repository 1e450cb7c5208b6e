"""Split a stack struct into one allocation per base type.

    %s = alloca {i32, float, i32}    ->    %s.i = alloca {i32, i32}
                                           %s.f = alloca float

Every byte of the struct, padding included, gets one place in one piece. That is sound because each access is
first shown to stay inside bytes that move together, or else is one that may be done in parts.
"""

from __future__ import annotations

from ...analysis.accesses import ESCAPES
from ...ir.summary import is_struct_or_array_of_them
from ..context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction, Value
    from ..context import Context
    from .splitter import StructSplitter


class StructSplitting(FunctionPass):
    """`profitable_only` leaves a struct that would only be unwrapped, or whose accesses would be divided for
    no index and no vector."""

    __slots__ = ("_assume", "_profitable_only", "_splitter")

    def __init__(self, context: Context, assume_indices_in_bounds: bool, profitable_only: bool) -> None:
        super().__init__(context)
        self._assume = assume_indices_in_bounds
        self._profitable_only = profitable_only
        self._splitter: StructSplitter | None = None

    def run(self, function: Function) -> None:
        if not (function.summary.may_allocate_struct and self.context.may_change(function)):
            return
        allocas = [each for each in function.instructions if each.outline.opcode == "alloca"]
        allocas = [each for each in allocas if is_struct_or_array_of_them(each.form.element)]
        # Most stack structs are handed to a call, which takes no analysis to see.
        calls = _calls_given(function, allocas)
        for alloca, call in calls.items():
            self.context.leave(call, f"{alloca.ref} stays whole: {ESCAPES}")
        allocas = [each for each in allocas if each not in calls]
        if allocas:
            if self._splitter is None:
                # Most modules have no struct on the stack, and need not pay for loading the rest.
                from .splitter import StructSplitter

                self._splitter = StructSplitter(self.context, self._assume, self._profitable_only)
            self._splitter.split_all(function, allocas)


def _calls_given(function: Function, allocas: list[Instruction]) -> dict[Value, Instruction]:
    """For each alloca whose address a call to an ordinary function takes, the first such call."""
    found: dict[Value, Instruction] = {}
    wanted = set(allocas)
    for user in function.rewriter.users_of(allocas):
        if user.outline.callee and not user.outline.callee.startswith("llvm."):
            for value in wanted.intersection(user.inputs):
                found.setdefault(value, user)
    return {each: found[each] for each in allocas if each in found}

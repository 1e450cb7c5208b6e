"""Remove instructions that have no effect and that nothing with an effect needs.

    %i = phi i32 [ 0, %entry ], [ %next, %loop ]    ->    (gone)
    %next = add i32 %i, 1

Liveness spreads from the effects, so a dead cycle goes too.
"""

from __future__ import annotations

from ..analysis.control_flow import reverse_post_order
from ..analysis.effects import is_removable
from ..intrinsics import may_have_formulas
from ..ir.opcodes import PADS
from ..ir.symbol_uses import keys_of, uses_in
from ..ir.types import TOKEN
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Instruction, Value
    from .context import Context


class DeadCodeElimination(FunctionPass):
    """`after_lowering` keeps to the functions that have been changed. It also removes vector code that never
    runs, and the declarations of vector and target intrinsics that nothing calls."""

    __slots__ = ("_after_lowering", "_called")

    def __init__(self, context: Context, after_lowering: bool) -> None:
        super().__init__(context)
        self._after_lowering = after_lowering
        self._called: set[str] = set()

    def run(self, function: Function) -> None:
        has_vectors = self._after_lowering and function.summary.may_have_vectors
        if (self._after_lowering and not (has_vectors or function.changed)) or not self.context.may_change(
            function
        ):
            return
        if has_vectors:
            _remove_unreachable_vectors(function)
        if function.changed or not self._after_lowering:
            self.context.count("dead instructions removed", function.rewriter.remove_dead(is_removable))
        if has_vectors:
            self._called.update(function.summary.callees())

    def finish(self) -> None:
        module = self.context.module
        for function in module.declarations if self._after_lowering else ():
            is_candidate = function.ref.startswith("@llvm.") and function.name not in self._called
            was_lowered = is_candidate and (
                function.summary.may_have_vectors or may_have_formulas(function.name)
            )
            if was_lowered and not _is_used(function):
                module.remove(function)


def _is_used(function: Function) -> bool:
    """This reads as little as it can."""
    naming, keys = function.module.entities_naming(function), keys_of(function)
    return any(uses_in(each, keys) for each in sorted(naming, key=lambda each: each.end - each.start))


def _remove_unreachable_vectors(function: Function) -> None:
    reachable = set(reverse_post_order(function))
    doomed: list[Instruction] = []
    for block in function.blocks:
        if block not in reachable:
            for each in block.instructions:
                # Nothing can stand in for a token, and a lifetime marker takes poison but not undef.
                is_free = each.outline.mentions_vector and not each.is_terminator and each.opcode not in PADS
                if is_free and each.type is not TOKEN:
                    doomed.append(each)
    if doomed:
        unused: dict[Value, Value] = {each: function.module.dialect.unused(each.type) for each in doomed}
        function.rewriter.substitute(unused)
        function.rewriter.erase_all(doomed)

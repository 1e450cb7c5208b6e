"""Remove what scalar code repeats, and what the ranges of its values make needless.

    %wide = zext i8 %x to i32                        ->    %wide = zext i8 %x to i32
    %low = call i32 @llvm.smax.i32(%wide, i32 0)           (gone)

One sweep, in which each instruction is compared with those before it in its block.
"""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...analysis.effects import is_removable
from ...consumers.function_target import word_bits_of
from ...ir.triples import Triple
from ..context import FunctionPass
from .sweep import Sweep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function
    from ..context import Context


class Tidying(FunctionPass):
    """`after_lowering` keeps to new instructions, and leaves the code of a GPU."""

    __slots__ = ("_after_lowering",)

    def __init__(self, context: Context, after_lowering: bool) -> None:
        super().__init__(context)
        self._after_lowering = after_lowering

    def run(self, function: Function) -> None:
        context, module = self.context, function.module
        if self._after_lowering and not (function.body_changed and word_bits_of(module)):
            return
        if module.layout is None or not context.may_change(function):
            return
        is_x86 = Triple(module.triple).architecture in ("x86", "x86_64")
        sweep = Sweep(function, module.layout, self._after_lowering, is_x86 and self._after_lowering)
        for block in reverse_post_order(function):
            sweep.visit(block)
        if sweep.replaced:
            if trace := context.trace(function):
                trace.replacements.update(sweep.replaced)
            function.rewriter.substitute(sweep.replaced)
            function.rewriter.remove_dead(is_removable)
            context.count("instructions tidied away", len(sweep.replaced))

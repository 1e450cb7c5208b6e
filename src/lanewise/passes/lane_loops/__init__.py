"""Compute on very long vectors in a loop over their lanes.

    %v = load <1024 x float>, ptr %p        ->    lanes:  %v = load float, (%p + %lane)
    %w = fmul <1024 x float> %v, %v                       %w = fmul float %v, %v
                                                          store float %w, (%w.lanes + %lane)

Instructions in a row share a loop as long as no lane could see what another has stored. A vector that is
needed after its loop waits on the stack.
"""

from __future__ import annotations

from ...consumers.function_target import word_bits_of
from ...intrinsics.generic import PINNED
from ..context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function
    from ..context import Context


class LaneLooping(FunctionPass):
    """Without `masked`, masked calls stay, since in a loop they branch."""

    __slots__ = ("_fewest", "_masked")

    def __init__(self, context: Context, min_lanes: int, masked: bool) -> None:
        super().__init__(context)
        self._fewest = max(2, min_lanes)
        self._masked = masked

    def run(self, function: Function) -> None:
        context, summary, layout = self.context, function.summary, function.module.layout
        if layout is None or not (summary.may_have_vectors and context.may_change(function)):
            return
        forms = [
            each.form
            for each in summary.one_of_each()
            if each.outline.mentions_vector and each.opcode != "debug"
        ]
        is_long = any(
            type.lanes >= self._fewest for form in forms for type in (form.type, *form.operand_types)
        )
        if (
            is_long
            and word_bits_of(function.module)
            and PINNED.isdisjoint(summary.callees())
            and "naked" not in function.attributes
        ):
            from .groups import loop_over_lanes

            context.count(
                "vector instructions put in loops",
                loop_over_lanes(context, function, layout, self._fewest, self._masked),
            )

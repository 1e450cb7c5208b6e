"""Intrinsics that only talk to the optimiser, when they are given a vector."""

from __future__ import annotations

from ...ir import I1, NO_ATTRIBUTES, CallSite, mangle
from ..notation import matching
from ..rows import Row
from ..scalar_code import combine_all
from .moves import moving

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Value
    from ..rows import CallLanes


def _is_variadic(call: Instruction) -> bool:
    site = call.form.call
    return site is not None and site.type.variadic and not site.type.parameters


def _use_each_lane(site: CallLanes) -> list[Value]:
    form, callee = site.call.form, site.call.operands[0]
    assert form.call is not None
    types = (callee.type, site.arguments[0].type.scalar)
    use = form.changed(operand_types=types, call=CallSite(form.call.type, (NO_ATTRIBUTES,)))
    for lane in site.lanes(0):
        site.builder.emit(use, [callee, lane])
    return []


def _is_each_lane_constant(site: CallLanes) -> list[Value]:
    name = f"llvm.is.constant.{mangle(site.arguments[0].type.scalar)}"
    answers = [site.builder.call(name, I1, [lane], "constant") for lane in site.lanes(0)]
    return [combine_all(site.builder, "and", answers, "constant")]


ROWS: dict[str, Row] = {
    "expect": moving(matching("NxT <- NxT NxT"), lambda _, lane: (0, lane)),
    "expect.with.probability": moving(matching("NxT <- NxT NxT any"), lambda _, lane: (0, lane)),
    "ssa.copy": moving(matching("NxT <- NxT"), lambda _, lane: (0, lane)),
    "fake.use": Row(accepts=matching("void <- NxT", _is_variadic), compute=_use_each_lane, pure=False),
    "is.constant": Row(accepts=matching("i1 <- NxT"), compute=_is_each_lane_constant),
}

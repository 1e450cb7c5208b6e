"""The intrinsics that compute no number, for a consumer that lacks them. Most only talk to the compiler."""

from __future__ import annotations

from ...ir import I1, I8, I32, Float, Int, integer
from ...ir.names import split_intrinsic_name
from ...translation.older_calls import RULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value


def _is_constant(call: Instruction, builder: Builder, base: str) -> Value:
    return integer(I1, isinstance(call.arguments[0], (Int, Float)))


def _load_relative(call: Instruction, builder: Builder, base: str) -> Value:
    table, offset = call.arguments
    distance = builder.load(I32, builder.gep(I8, table, (offset,), "entry"), 4, "distance")
    return builder.gep(I8, table, (distance,), call.stem)


# An older release does without these in the same way.
_SHARED = (
    "assume experimental.noalias.scope.decl fake.use expect.with.probability threadlocal.address "
    "ptrmask sincos"
)
_PLAIN = {
    **{base: RULES[base] for base in _SHARED.split()},
    "prefetch": RULES["assume"],
    "expect": RULES["expect.with.probability"],
    "is.constant": _is_constant,
    "load.relative": _load_relative,
}


def has_plain_form(call: Instruction) -> bool:
    base = split_intrinsic_name(call.callee)[0]
    if call.opcode != "call" or base not in _PLAIN or any(each.type.lanes for each in call.arguments):
        return False
    # A coroutine may go on in another thread.
    return base != "threadlocal.address" or "presplitcoroutine" not in call.function.attributes


def plain_form(call: Instruction, builder: Builder) -> Value | None:
    base = split_intrinsic_name(call.callee)[0]
    return _PLAIN[base](call, builder, base)

"""Split a stack struct into one allocation per base type.

    %s = alloca {i32, float, i32}    ->    %s.i = alloca {i32, i32}
                                           %s.f = alloca float

Every byte of the struct, padding included, gets one place in one piece. That is sound because each access is
first shown to stay inside bytes that move together, or else is one that may be done in parts.
"""

from __future__ import annotations

from ...ir import ArrayType, StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction
    from ..context import Context
    from .splitter import Splitter


def split_structs(context: Context, assume_indices_in_bounds: bool = False) -> None:
    splitter: Splitter | None = None
    for function in context.module.functions:
        if not (function.may_allocate_struct() and context.may_change(function)):
            continue
        if context.lowering and _all_escape(function, context):
            continue
        allocas = [each for each in function.instructions if each.outline.opcode == "alloca"]
        allocas = [each for each in allocas if holds_struct(each)]
        if allocas:
            if splitter is None:
                # Most modules have no struct on the stack, and need not pay for loading the rest.
                from . import splitter as loaded

                splitter = loaded.Splitter(context, assume_indices_in_bounds)
            splitter.split_all(function, allocas)


def _all_escape(function: Function, context: Context) -> bool:
    """Most stack structs are handed to a call. Seeing that in the text saves `lower` all the rest."""
    calls = function.calls_given_structs() or {}
    for alloca, call in calls.items():
        context.leave(function, f"{alloca} stays whole: its address escapes", call)
    return bool(calls)


def holds_struct(alloca: Instruction) -> bool:
    type = alloca.form.element
    while isinstance(type, ArrayType):
        type = type.element
    return isinstance(type, StructType)

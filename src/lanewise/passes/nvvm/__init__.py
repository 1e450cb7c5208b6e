"""Say what libNVVM says in its own way. `translate` then writes the rest for LLVM 7.

define ptx_kernel void @k()      ->    !nvvm.annotations = !{!{ptr @k, !"kernel", i32 1}}
llvm.sin.f32(%x)                       @__nv_sinf(%x), of libdevice
fence acquire                          llvm.nvvm.membar.sys()
"""

from __future__ import annotations

from ...splitting.calls import expand_scalar_calls, remove_unused_intrinsics, replace_calls
from ..context import FunctionPass
from .atomics import is_unsupported, respell_atomic
from .calls import (
    can_respell,
    convert_in_two_steps,
    converts_half_and_wide,
    counts_unusual_bits,
    freeze_by_move,
    is_register_freeze,
    respell_call,
)
from .header import annotate, complete_module, drop_host_attributes, spell_layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function
    from ..context import Context


class NvvmRespelling(FunctionPass):
    __slots__ = ("_replaced",)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._replaced: set[str] = set()
        # Now, since `translate` reads it when it plans.
        spell_layout(context.module)

    def run(self, function: Function) -> None:
        if not self.context.may_change(function):
            return
        drop_host_attributes(function)
        expanded = expand_scalar_calls(function, counts_unusual_bits, True)
        calls = list(filter(can_respell, function.instructions))
        self._replaced.update(expanded, [each.callee for each in calls])
        count = len(expanded) + replace_calls(calls, respell_call)
        casts = list(filter(converts_half_and_wide, function.instructions))
        count += replace_calls(casts, convert_in_two_steps)
        count += replace_calls(list(filter(is_unsupported, function.instructions)), respell_atomic)
        count += replace_calls(list(filter(is_register_freeze, function.instructions)), freeze_by_move)
        self.context.count("instructions respelled for NVVM", count)

    def finish(self) -> None:
        module = self.context.module
        remove_unused_intrinsics(module, self._replaced)
        for each in module.declarations:
            drop_host_attributes(each)
        annotate(module)
        complete_module(module)

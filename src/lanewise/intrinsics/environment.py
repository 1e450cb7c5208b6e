"""Whether a module may change the floating-point environment.

LLVM's own instructions assume the default one, and are folded for it. A target intrinsic is not, so C code
that sets a mode and then uses one works without `strictfp`.
"""

from __future__ import annotations

from ..ir.opcodes import CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Instruction, Module

# Which modes may differ from the default. Each level takes in the one before it.
NO_MODE: Final = 0
ROUNDING_MODE: Final = 1
ANY_MODE: Final = 2
"""The rounding mode, and those that flush denormals or change a format."""

# By name, less any leading underscores: C's, BSD's, Windows' and gfortran's.
_FUNCTIONS: Final = {
    **dict.fromkeys(
        ("fesetround", "fpsetround", "ieee_arithmetic_MOD_ieee_set_rounding_mode"), ROUNDING_MODE
    ),
    **dict.fromkeys(
        "fesetenv feupdateenv fesetmode mm_setcsr controlfp controlfp_s control87 control87_2 set_controlfp "
        "ieee_arithmetic_MOD_ieee_set_underflow_mode ieee_exceptions_MOD_ieee_set_status "
        "ieee_exceptions_MOD_ieee_set_modes".split(),
        ANY_MODE,
    ),
}
# By the start of the name.
_INTRINSICS: Final = {
    **dict.fromkeys(("llvm.set.rounding", "llvm.ppc.setrnd"), ROUNDING_MODE),
    **dict.fromkeys(
        "llvm.set.fpenv llvm.set.fpmode llvm.write_register llvm.write_volatile_register "
        "llvm.x86.sse.ldmxcsr llvm.x86.fxrstor llvm.x86.xrstor llvm.aarch64.set.fpcr llvm.arm.set.fpscr "
        "llvm.ppc.setflm llvm.ppc.mtfs".split(),
        ANY_MODE,
    ),
}
# Parts of the instructions that load a control register, or of its name: on x86, Arm, RISC-V and PowerPC.
_IN_ASM: Final = "ldmxcsr rstor fldcw fldenv fpcr s3_3_c4_c4_0 fpscr frm fsrm fcsr fscsr mtfs".split()


def changed_modes(module: Module) -> int:
    """The level of the modes that any code of a module may set. It is worked out once."""
    if module.changed_modes < 0:
        # An asm label comes with a `\01` before it, and on Darwin may have a `$` and a variant after it.
        levels = [
            _FUNCTIONS.get(each.name.lstrip("\1_").partition("$")[0], 0) for each in module.symbols.values()
        ]
        for function in module.functions:
            if function.may_spell("asm") or any(function.may_call(start) for start in _INTRINSICS):
                levels += [_set_by(each) for each in function.instructions if each.opcode in CALLS]
        module.changed_modes = max(levels, default=NO_MODE)
    return module.changed_modes


def is_strict(call: Instruction) -> bool:
    """Whether the call or its function is `strictfp`."""
    function, site = call.function, call.form.call
    on_call = function.module.resolve_attributes(site.attributes) if site else ()
    return "strictfp" in on_call or "strictfp" in function.attributes


def _set_by(call: Instruction) -> int:
    name = call.callee
    if name:
        return next((level for start, level in _INTRINSICS.items() if name.startswith(start)), NO_MODE)
    callee = call.operands[0].ref.lower()
    return ANY_MODE if callee.startswith("asm") and any(word in callee for word in _IN_ASM) else NO_MODE

"""Whether a module may change the floating-point environment.

LLVM's own instructions assume the default one, and are folded for it. A target intrinsic is not, so C code
that sets a mode and then uses one works without `strictfp`.
"""

from __future__ import annotations

from ..ir import InlineAsm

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
    """The level of the modes that any code of a module may set."""
    found = module.answers.get(__name__)
    if found is None:
        # An asm label comes with a `\01` before it, and on Darwin may have a `$` and a variant after it.
        levels = [
            _FUNCTIONS.get(each.name.lstrip("\1_").partition("$")[0], 0) for each in module.symbols.values()
        ]
        levels += [_set_by(each) for each in module.assembly]
        for function in module.functions:
            summary = function.summary
            callees = [each.operands[0] for each in summary.inline_assembly()]
            levels += [_set_by(each.assembly) for each in callees if isinstance(each, InlineAsm)]
            for start, level in _INTRINSICS.items() if summary.may_call("llvm.") else ():
                if summary.may_call(start) and any(each.startswith(start) for each in summary.callees()):
                    levels.append(level)
        found = module.answers[__name__] = max(levels, default=NO_MODE)
    return found


def is_strict(call: Instruction) -> bool:
    """Whether the call or its function is `strictfp`."""
    return "strictfp" in call.attributes or "strictfp" in call.function.attributes


def _set_by(assembly: str) -> int:
    return ANY_MODE if any(word in assembly.lower() for word in _IN_ASM) else NO_MODE

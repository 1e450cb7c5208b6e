"""Whether a module may leave the default floating-point environment, in which results round to nearest."""

from __future__ import annotations

import re

from .reading import AnnotationReader

_LIBRARY_SETTERS = re.compile(
    r"\x01?_*(fe(setround|setenv|updateenv|setmode)|fpsetround|control(fp|87).*|mm_setcsr|set_controlfp)"
    r"([$@].*)?"
)
_INTRINSIC_SETTERS = (
    "llvm.set.rounding",
    "llvm.set.fpenv",
    "llvm.set.fpmode",
    "llvm.write_register",
    "llvm.x86.sse.ldmxcsr",
    "llvm.x86.fxrstor",
    "llvm.x86.xrstor",
    "llvm.aarch64.set.fpcr",
    "llvm.arm.set.fpscr",
    "llvm.ppc.setrnd",
    "llvm.ppc.setflm",
    "llvm.ppc.mtfs",
    "llvm.s390.sfpc",
    "llvm.amdgcn.s.setreg",
    "llvm.loongarch.movgr2fcsr",
)
_IN_ASSEMBLY = re.compile(
    r"ldmxcsr|fldcw|fldenv|rstor|fpcr|s3_3_c4_c4_0|fpscr|vmsr|fmxr|fcsr|frm|fsrm|fscsr|mtfs|ctc1|sfpc",
    re.IGNORECASE,
)


def may_set_rounding(reader: AnnotationReader) -> bool:
    """Whether it names a function or an instruction that sets the mode."""
    module = reader.module
    names = [each.name for each in module.symbols.values()]
    # Newer releases need no declaration of an intrinsic.
    for function in module.functions:
        if any(map(function.summary.may_call, _INTRINSIC_SETTERS)):
            names += [each.callee for each in function.instructions]
    return any(
        name.startswith(_INTRINSIC_SETTERS) or _LIBRARY_SETTERS.fullmatch(name) for name in names
    ) or any(map(_IN_ASSEMBLY.search, reader.assembly()))

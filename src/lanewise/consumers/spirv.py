"""The SPIR-V translator of LLVM 15 and later, without extensions."""

from __future__ import annotations

from ..analysis.effects import is_dynamic_alloca
from ..ir import GlobalVariable, Instruction
from .consumer import Consumer
from .keep import SPIRV_INTRINSICS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Entity

_OTHER_INTRINSICS = (
    "powi memcpy memmove memset lifetime.start lifetime.end assume expect trap "
    "experimental.noalias.scope.decl invariant.start invariant.end is.constant arithmetic.fence "
    "annotation var.annotation ptr.annotation dbg.declare dbg.value dbg.label dbg.assign"
)


def _objection(subject: Instruction | Entity) -> str:
    if isinstance(subject, GlobalVariable) and not subject.name.startswith("llvm."):
        if subject.definition.kind in ("alias", "ifunc"):
            return "spirv has no alias"
        return "spirv has no variable in address space 0 outside a function" * (not subject.address_space)
    if not isinstance(subject, Instruction):
        return ""
    if subject.opcode in ("invoke", "callbr", "indirectbr", "va_arg"):
        return f"spirv has no {subject.opcode}"
    if subject.opcode == "call" and not subject.callee:
        return "spirv has no indirect call and no inline asm"
    if subject.opcode == "atomicrmw" and subject.form.predicate == "nand":
        return "spirv has no atomic nand"
    return "spirv has only a stack of a fixed size" * is_dynamic_alloca(subject)


ROW = Consumer(
    "spirv",
    typed_pointers=True,
    vectors="spirv",
    aggregate_results=False,
    integer_widths=(8, 16, 32, 64),
    floats=("half", "float", "double"),
    intrinsics=SPIRV_INTRINSICS.union(_OTHER_INTRINSICS.split()),
    max_arguments=255,
    last_passes="spirv-scalars",
    objection=_objection,
)

"""NVIDIA's libNVVM, which reads a subset of LLVM 7's IR."""

from __future__ import annotations

from ..ir import HALF, I1, Function, GlobalVariable, InlineAsm, Instruction, IntType, PointerType
from .consumer import Consumer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Entity, VectorType

_INTRINSICS = frozenset(
    "sqrt floor ceil minnum maxnum fma fmuladd bitreverse ctpop ctlz cttz fshl fshr "
    "memcpy memmove memset lifetime.start lifetime.end invariant.start invariant.end "
    "assume expect trap donothing sideeffect va_start va_end va_copy annotation var.annotation "
    "ptr.annotation convert.to.fp16 convert.from.fp16 dbg.declare dbg.value".split()
)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$_"


def _takes_vector(type: VectorType) -> bool:
    """It writes PTX that does not assemble for some operations on vectors of `i1`."""
    return not type.scalable and not isinstance(type.element, PointerType) and 8 <= type.element.bits <= 64


def _takes_intrinsic(base: str) -> bool:
    return base in _INTRINSICS or base.startswith("nvvm.")


def _objection(subject: Instruction | Entity) -> str:
    if isinstance(subject, Instruction):
        return _to_instruction(subject)
    if not isinstance(subject, (Function, GlobalVariable)):
        return ""
    if (
        isinstance(subject, Function)
        and not subject.is_declaration
        and not subject.module.triple.startswith("nvptx64")
    ):
        return "nvvm takes only code for nvptx64"
    if subject.name in ("llvm.global_ctors", "llvm.global_dtors"):
        return "nvvm runs no constructor or destructor"
    if any(each.startswith("thread_local") for each in subject.qualifiers):
        return "nvvm has no thread-local variable"
    if subject.name.startswith("llvm."):
        return ""
    words = subject.signature.properties if isinstance(subject, Function) else subject.definition.properties
    if subject.linkage == "extern_weak" or any(each.startswith(("section", "gc")) for each in words):
        return "nvvm has no extern_weak linkage, no section and no garbage collector"
    is_seen = subject.linkage not in ("private", "internal")
    is_plain = not subject.name.strip(_NAME_CHARACTERS) and not subject.name[0].isdigit()
    return "nvvm takes only letters, digits, $ and _ in a name that others see" * (is_seen and not is_plain)


def _to_instruction(instruction: Instruction) -> str:
    opcode = instruction.opcode
    if opcode in ("invoke", "resume", "landingpad", "indirectbr", "callbr", "fence"):
        return f"nvvm has no {opcode}"
    if instruction.form.call and isinstance(instruction.inputs[0], InlineAsm):
        types = [
            *(instruction.type.parts or [instruction.type]),
            *[each.type for each in instruction.arguments],
        ]
        is_plain = all(each is not HALF and each is not I1 and not each.lanes for each in types)
        return "nvvm's inline asm takes no i1, half or vector" * (not is_plain)
    if opcode in ("load", "store") and "atomic" in instruction.flags:
        return "nvvm has no atomic load or store"
    if opcode in ("atomicrmw", "cmpxchg"):
        type = instruction.form.operand_types[1]
        if instruction.form.predicate == "nand" or not isinstance(type, IntType) or type.bits not in (32, 64):
            return "nvvm has atomic operations only on i32 and i64, and no nand"
    return ""


ROW = Consumer(
    "nvvm",
    llvm_version=7,
    typed_pointers=True,
    vectors=_takes_vector,
    # It computes with other widths too, but fails on some of their divisions.
    integer_widths=(8, 16, 32, 64, 128),
    floats=("half", "float", "double"),
    intrinsics=_takes_intrinsic,
    last_passes="nvvm-dialect",
    objection=_objection,
)

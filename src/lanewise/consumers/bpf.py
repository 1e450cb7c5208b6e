"""LLVM's BPF back end. It passes values only in five registers, and can call no library."""

from __future__ import annotations

from ..analysis.effects import is_dynamic_alloca
from ..ir import FloatType, Function, Instruction, Int
from .analysis import INTEGER_INTRINSICS
from .consumer import Consumer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Entity

# The back end has an instruction for the first, and expands the others itself without a library.
_NATIVE = ("bswap", "smin", "smax", "umin", "umax", "abs", "fshl", "fshr")
_MOVES = frozenset("load store phi select freeze bitcast ret fneg extractvalue insertvalue".split())
_ON_MEMORY = ("llvm.memcpy.", "llvm.memmove.", "llvm.memset.")


def _takes_intrinsic(base: str) -> bool:
    return base in _NATIVE or base not in INTEGER_INTRINSICS


def _computes_with_floats(instruction: Instruction) -> bool:
    if instruction.opcode in _MOVES or (instruction.form.call and not instruction.callee.startswith("llvm.")):
        return False
    return any(isinstance(each, FloatType) for each in (instruction.type, *instruction.form.operand_types))


def _cpu_of(function: Function) -> str | None:
    return function.attribute("target-cpu") or function.module.cpu


def _objection(subject: Instruction | Entity) -> str:
    if isinstance(subject, Function):
        return "bpf defines no variadic function" * (subject.type.variadic and not subject.is_declaration)
    if not isinstance(subject, Instruction):
        return ""
    if _computes_with_floats(subject):
        return "bpf has no floating-point arithmetic"
    if subject.callee.startswith(_ON_MEMORY) and not isinstance(subject.arguments[2], Int):
        return "bpf copies and fills only a constant number of bytes"
    if subject.opcode == "fence" or (subject.opcode == "atomicrmw" and subject.form.predicate == "nand"):
        return "bpf has no fence and no atomic nand"
    if subject.opcode in ("atomicrmw", "cmpxchg") and 0 < subject.inputs[1].type.bits < 32:
        return "bpf has atomic operations only on 32 and 64 bits"
    if subject.opcode in ("load", "store") and "atomic" in subject.flags:
        is_taken = "seq_cst" not in subject.flags and _cpu_of(subject.function) == "v4"
        return "bpf has atomic loads and stores only with -mcpu=v4, and none that is seq_cst" * (not is_taken)
    return "bpf has only a stack of a fixed size" * is_dynamic_alloca(subject)


ROW = Consumer(
    "bpf",
    # The kernel's verifier wants to know which object each pointer is in.
    masked="branch",
    aggregates=False,
    aggregate_results=False,
    integer_widths=(8, 16, 32, 64),
    signed_division=False,
    intrinsics=_takes_intrinsic,
    max_arguments=5,
    memory_arguments=False,
    objection=_objection,
)

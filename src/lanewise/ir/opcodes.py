"""Opcodes, which are LLVM's own words, in groups. `debug` stands for any debug record or intrinsic."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DIVISIONS: Final = _words("udiv sdiv urem srem")
INTEGER_BINARY: Final = _words("add sub mul shl lshr ashr and or xor") | DIVISIONS
FLOAT_BINARY: Final = _words("fadd fsub fmul fdiv frem")
BINARY: Final = INTEGER_BINARY | FLOAT_BINARY
UNARY: Final = _words("fneg freeze")
COMPARES: Final = _words("icmp fcmp")
CASTS: Final = _words(
    "trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint ptrtoaddr inttoptr bitcast "
    "addrspacecast"
)
LANE_MOVES: Final = _words("extractelement insertelement shufflevector")
CALLS: Final = _words("call invoke callbr")
TERMINATORS: Final = _words(
    "ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable"
)
PADS: Final = _words("landingpad catchpad cleanuppad catchswitch")
COMPUTATIONS: Final = (
    BINARY | UNARY | COMPARES | CASTS | LANE_MOVES | _words("select getelementptr extractvalue insertvalue")
)
"""Instructions that only compute a value from their operands."""
OPCODES: Final = (
    COMPUTATIONS | CALLS | TERMINATORS | PADS | _words("phi alloca load store fence cmpxchg atomicrmw va_arg")
)

FAST_MATH_FLAGS: Final = _words("fast nnan ninf nsz arcp contract afn reassoc")
POISON_FLAGS: Final = _words("nuw nsw exact disjoint nneg samesign inbounds nusw")
TAIL_FLAGS: Final = _words("tail musttail notail")
INTEGER_PREDICATES: Final = _words("eq ne ugt uge ult ule sgt sge slt sle")
FLOAT_PREDICATES: Final = _words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
ORDERINGS: Final = _words("unordered monotonic acquire release acq_rel seq_cst")

ACCESS_METADATA: Final = _words(
    "tbaa alias.scope noalias nontemporal llvm.access.group llvm.mem.parallel_loop_access"
)
"""Kinds of metadata that stay true of each part of a memory access."""


def is_calling_convention(word: str) -> bool:
    return word.endswith("cc") or word.startswith(
        ("cc", "spir_", "ptx_", "amdgpu_", "aarch64_", "intel_ocl", "riscv_")
    )

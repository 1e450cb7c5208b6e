"""Opcodes, which are LLVM's own words, in groups. `debug` stands for any debug record or intrinsic."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DIVISIONS = _words("udiv sdiv urem srem")
INTEGER_BINARY = _words("add sub mul shl lshr ashr and or xor") | DIVISIONS
FLOAT_BINARY = _words("fadd fsub fmul fdiv frem")
BINARY = INTEGER_BINARY | FLOAT_BINARY
UNARY = _words("fneg freeze")
COMPARES = _words("icmp fcmp")
CASTS = _words(
    "trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint ptrtoaddr inttoptr bitcast "
    "addrspacecast"
)
LANE_MOVES = _words("extractelement insertelement shufflevector")
CALLS = _words("call invoke callbr")
TERMINATORS = _words(
    "ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable"
)
PADS = _words("landingpad catchpad cleanuppad catchswitch")
COMPUTATIONS = (
    BINARY | UNARY | COMPARES | CASTS | LANE_MOVES | _words("select getelementptr extractvalue insertvalue")
)
"""Instructions that only compute a value from their operands."""
OPCODES = (
    COMPUTATIONS | CALLS | TERMINATORS | PADS | _words("phi alloca load store fence cmpxchg atomicrmw va_arg")
)

FAST_MATH_FLAGS = _words("fast nnan ninf nsz arcp contract afn reassoc")
POISON_FLAGS = _words("nuw nsw exact disjoint nneg samesign inbounds nusw")
TAIL_FLAGS = _words("tail musttail notail")
INTEGER_PREDICATES = _words("eq ne ugt uge ult ule sgt sge slt sle")
FLOAT_PREDICATES = _words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
ORDERINGS = _words("unordered monotonic acquire release acq_rel seq_cst")

ACCESS_METADATA = _words(
    "tbaa alias.scope noalias nontemporal llvm.access.group llvm.mem.parallel_loop_access"
)
"""Kinds of metadata that stay true of each part of a memory access."""

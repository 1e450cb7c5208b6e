"""LLVM's target-independent intrinsics. Here are their names; the modules have the rows."""

from __future__ import annotations

_FLOAT_MATH = (
    "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow powi ldexp "
    "minnum maxnum minimum maximum floor ceil trunc rint nearbyint round roundeven fma fmuladd "
    "lrint llrint lround llround"
)
_LANEWISE = frozenset(
    (
        f"{_FLOAT_MATH} fabs copysign minimumnum maximumnum canonicalize is.fpclass fptosi.sat fptoui.sat "
        "frexp modf sincos sincospi fptrunc.round arithmetic.fence "
        "convert.from.arbitrary.fp convert.to.arbitrary.fp pdep pext "
        "abs bswap bitreverse ctpop ctlz cttz fshl fshr smin smax umin umax scmp ucmp clmul ptrmask "
        "sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat "
        "smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat "
        "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow "
        "smul.with.overflow umul.with.overflow"
    ).split()
)
_CONSTRAINED = "experimental.constrained."
_LANEWISE_CONSTRAINED = frozenset(
    f"{_FLOAT_MATH} fadd fsub fmul fdiv frem fptosi fptoui sitofp uitofp fptrunc fpext fcmp fcmps".split()
)
_PURE_PREFIXES = ("vector.", "experimental.vector.reduce.", "stepvector", "get.active.lane.mask")
PINNED = frozenset(
    "llvm.localescape llvm.gcroot llvm.experimental.convergence.entry "
    "llvm.experimental.convergence.loop".split()
)
"""Each of these must be in the entry block or in a loop's header, so no block may be split before one."""
_READS = ("masked.load", "masked.gather", "masked.expandload")


def is_lanewise(base: str) -> bool:
    """Whether lane i of the result is the same intrinsic of lane i of each vector argument.

    Arguments that are not vectors are shared by all lanes.
    """
    return base in _LANEWISE or (
        base.startswith(_CONSTRAINED) and base[len(_CONSTRAINED) :] in _LANEWISE_CONSTRAINED
    )


def has_no_effect(base: str) -> bool:
    """Whether a call whose result is unused can go. Constrained operations may raise exceptions."""
    return base in _LANEWISE or base in _READS or base.startswith(_PURE_PREFIXES)

"""Symbolic executors and verifiers, which model each type and each operation by hand."""

from __future__ import annotations

from .consumer import Consumer

INTEGER_INTRINSICS = frozenset(
    (
        "abs smin smax umin umax scmp ucmp bswap bitreverse ctpop ctlz cttz fshl fshr clmul pdep pext "
        "sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat fptosi.sat fptoui.sat "
        "smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat "
        "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow "
        "smul.with.overflow umul.with.overflow"
    ).split()
)

# These have plain forms too, and few such tools know them.
_OTHERS = frozenset(
    "expect expect.with.probability is.constant is.fpclass load.relative threadlocal.address ptrmask".split()
)


def _takes_intrinsic(base: str) -> bool:
    return base not in INTEGER_INTRINSICS and base not in _OTHERS


ROW = Consumer(
    "analysis",
    # A select between two addresses would be a symbolic pointer into two objects.
    masked="branch",
    aggregates=False,
    aggregate_results=False,
    integer_widths=(8, 16, 32, 64),
    intrinsics=_takes_intrinsic,
    constant_expressions=False,
)

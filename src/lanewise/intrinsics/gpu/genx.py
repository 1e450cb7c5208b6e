"""Intel's GenISA intrinsics, as far as they bear on splitting vectors."""

from __future__ import annotations

from ...ir.names import split_intrinsic_name

GENISA_PREFIX = "llvm.genx.GenISA."

# Their operands live in runs of registers, which a split PHI would have to copy on every iteration.
RESULT_IN_REGISTER_BLOCK = frozenset(("vmeSendIME2", "vmeSendFBR2", "vmeSendSIC2"))
OPERAND_IN_REGISTER_BLOCK = frozenset(
    "dpas sub.group.dpas simdBlockWrite simdBlockWriteBindless simdMediaBlockWrite LSC2DBlockWrite "
    "LSC2DBlockWriteAddrPayload LSCStoreBlock".split()
)
_ROUNDED = ("ftof", "itof", "uitof", "ftoi", "ftoui", "add", "mul", "fma")
LANEWISE = frozenset(
    [f"{operation}.{mode}" for operation in _ROUNDED for mode in ("rte", "rtn", "rtp", "rtz")]
    + ["IEEE.Divide.rm", "IEEE.Sqrt.rm"]
)


def genisa_operation(callee: str) -> str:
    """ "dpas" for `llvm.genx.GenISA.dpas.v8i32`; "" for a function of any other family."""
    return (
        split_intrinsic_name(callee)[0].removeprefix("genx.GenISA.")
        if callee.startswith(GENISA_PREFIX)
        else ""
    )

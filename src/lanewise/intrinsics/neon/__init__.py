"""AArch64's NEON intrinsics, by their names after `llvm.aarch64.`, less any `neon.`."""

from __future__ import annotations

from ..generic import split_name
from . import across, conversions, cryptography, floats, integers, memory, shifts, tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rows import Row

ROWS: dict[str, Row] = {
    **across.ROWS,
    **conversions.ROWS,
    **cryptography.ROWS,
    **floats.ROWS,
    **integers.ROWS,
    **memory.ROWS,
    **shifts.ROWS,
    **tables.ROWS,
}


def find_row(name: str) -> Row | None:
    base = split_name(name)[0]
    if base.startswith("aarch64.neon."):
        return ROWS.get(base.removeprefix("aarch64.neon."))
    return ROWS.get(base.removeprefix("aarch64.")) if base.startswith("aarch64.crypto.") else None

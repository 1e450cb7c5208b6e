"""Find the row of a target-independent intrinsic that is not lane-wise."""

from __future__ import annotations

from ...ir.names import split_intrinsic_name
from . import hints, masks, matrices, moves, reductions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rows import Row

ROWS: dict[str, Row] = {
    **hints.ROWS,
    **masks.ROWS,
    **matrices.ROWS,
    **moves.ROWS,
    **reductions.ROWS,
}


def find_row(name: str) -> Row | None:
    if name.startswith("llvm.experimental.vp."):
        from .predicated import find_row as find_predicated

        return find_predicated(name)
    # `v2` would pass for a type.
    base = split_intrinsic_name(name.replace(".experimental.vector.reduce.v2.", ".vector.reduce."))[0]
    return ROWS.get(base) or ROWS.get(base.removeprefix("experimental."))

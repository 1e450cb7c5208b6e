"""The language in which target intrinsics are described.

An intrinsic is described once, by a formula for each lane of its result. Its scalar code and all that it
demands of its arguments follow from those.

    language      formulas, and how they become instructions
    operations    what several families compute, each under one name
    floats        the same for floating point
    polynomials   the same for polynomials over GF(2)
    aes, sha      the steps of those algorithms
    catalog       names, signatures and formulas, and the rows made from them
    demand        what formulas tell without being computed
"""

from __future__ import annotations

from .. import row_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction
    from .demand import CallFormulas


def formulas_of(call: Instruction) -> CallFormulas | None:
    """Those of a call that does nothing but compute them."""
    row = row_of(call)
    return row.formulas(call) if row is not None and row.formulas is not None else None

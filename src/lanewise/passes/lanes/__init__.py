"""The lane table, which every pass that splits vectors shares.

A pass gives `split_vectors` a rule. The rule is shown each instruction that mentions a vector, after those
that define its operands. It asks the table for its operands' lanes, and tells it the lanes of the result.
Nothing is placed until the end: then only what is used goes into the function, and a split vector is put
together again only if something still needs it whole.
"""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from .placement import place
from .table import LaneTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...ir import DebugInfo, Function, Instruction
    from ..trace import Trace

__all__ = ["LaneTable", "split_vectors"]


def split_vectors(
    function: Function,
    rule: Callable[[LaneTable, Instruction], None],
    debug: DebugInfo,
    trace: Trace | None = None,
) -> int:
    """Apply `rule`, and return how many instructions it replaced. Unreachable blocks are not shown to it."""
    order = reverse_post_order(function)
    table = LaneTable(function, set(order))
    for block in order:
        for instruction in [each for each in block.instructions if each.outline.mentions_vector]:
            rule(table, instruction)
        table.visited.add(block)
    table.finish()
    if table.code:
        place(table, debug)
        if trace is not None:
            table.record(trace)
    return len(table.gone)

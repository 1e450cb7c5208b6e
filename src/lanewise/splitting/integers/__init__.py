"""Integers of widths that the consumer lacks, as limbs of widths that it has."""

from __future__ import annotations

from ...analysis.effects import is_removable
from ...ir import DebugInfo
from ..unreachable import empty_unreachable_blocks
from .limbs import Limbs, LimbTable
from .reductions import reduce_operations
from .rules import LimbRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...consumers.consumer import Consumer
    from ...ir import Function, Instruction


def split_integers(
    function: Function, consumer: Consumer, leave: Callable[[Instruction, str], None], volatile: bool = False
) -> int:
    """Returns how many instructions were replaced. `leave` is told why one stays."""
    limbs = Limbs(consumer)
    if not any(map(limbs.concerns, function.summary.one_of_each())):
        return 0
    empty_unreachable_blocks(function, limbs.concerns)
    count = reduce_operations(function, limbs, leave)
    table = LimbTable(function, DebugInfo(function.module), limbs)
    count += table.split(LimbRules(table, leave, volatile).visit)
    if count:
        function.rewriter.remove_dead(is_removable)
    return count

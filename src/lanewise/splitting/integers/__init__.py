"""Integers of widths that the consumer lacks, as limbs of widths that it has."""

from __future__ import annotations

from ...analysis.effects import is_removable
from ...ir import DebugInfo
from ..aggregates import split_aggregates
from ..calls import expand_scalar_calls
from ..leaves import ON_AGGREGATES, TOO_LARGE, Leaves
from ..unreachable import empty_unreachable_blocks
from .limbs import Limbs, LimbTable
from .reductions import reduce_operations
from .rules import LimbRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...consumers.keep import Keep
    from ...ir import Function, Instruction, Module
    from ..trace import Trace


class IntegerSplitter:
    """`keep` has the consumer. `leave` is told why an instruction stays."""

    __slots__ = ("expanded", "_keep", "_limbs", "_leaves", "_debug", "_leave")

    def __init__(self, module: Module, keep: Keep, leave: Callable[[Instruction, str], None]) -> None:
        assert keep.consumer is not None
        self.expanded: set[str] = set()
        """The names of the intrinsics whose calls have been replaced."""
        self._keep = keep
        self._limbs = Limbs(keep.consumer)
        self._leaves = Leaves(module, keep)
        self._debug = DebugInfo(module)
        self._leave = leave

    def _hides_integer(self, instruction: Instruction) -> bool:
        if instruction.opcode not in ON_AGGREGATES:
            return False
        types = (instruction.type, *instruction.form.operand_types[:1])
        return any(self._leaves.is_branch(each) and self._keep.holds_odd_integer(each) for each in types)

    def _concerns(self, instruction: Instruction) -> bool:
        return self._limbs.concerns(instruction) or self._hides_integer(instruction)

    def split(self, function: Function, trace: Trace | None) -> int:
        """Returns how many instructions were replaced."""
        limbs, summary = self._limbs, function.summary
        if not any(map(self._concerns, summary.one_of_each())):
            return 0
        empty_unreachable_blocks(function, self._concerns)
        self.expanded.update(expand_scalar_calls(function, limbs.concerns))
        if any(map(self._hides_integer, summary.one_of_each())):
            for large in filter(
                self._hides_integer, split_aggregates(function, self._leaves, self._leave, trace)[1]
            ):
                self._leave(large, TOO_LARGE)
        count = reduce_operations(function, limbs, self._leave)
        table = LimbTable(function, self._debug, limbs)
        count += table.split(LimbRules(table, self._leave).visit, trace)
        if count:
            function.rewriter.remove_dead(is_removable)
        return count

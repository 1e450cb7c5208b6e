"""Compute on several narrow lanes in one machine word, where that takes fewer instructions.

    %avg = call <8 x i8> @llvm.x86.sse2.pavg.b(%a, %b)    ->    (a | b) - ((a ^ b) >> 1 & 0x7F7F7F7F7F7F7F7F)

Bytes that a shuffle moves inside wider lanes become rotates, swaps and shifts in the same way. What is not
chosen is left for the scalarizer.
"""

from __future__ import annotations

from ..analysis.control_flow import reverse_post_order
from ..analysis.effects import is_removable
from ..consumers.function_target import word_bits_of
from ..ir import DebugInfo, Error, IntType
from ..packing.costs import Costs
from ..packing.graph import Graph
from ..packing.loads import LoadWidths, freeze_stores
from ..packing.look_ups import LookUpTables
from ..packing.table import WordTable
from ..splitting.undef_lanes import freeze_before_cuts
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Block, Function, Instruction
    from .context import Context


class LanePacking(FunctionPass):
    """`force` packs whatever can be, whether or not that pays."""

    __slots__ = ("_word_bits", "_is_assumed", "_is_forced", "_costs")

    def __init__(self, context: Context, word_bits: int, assume_no_poison: bool, force: bool) -> None:
        super().__init__(context)
        if word_bits not in (0, 16, 32, 64):
            raise Error(f"the option 'word-bits' needs 16, 32 or 64, not {word_bits}")
        self._word_bits = word_bits or word_bits_of(context.module)
        self._is_assumed = assume_no_poison
        self._is_forced = force
        self._costs: Costs | None = None

    def run(self, function: Function) -> None:
        context, module = self.context, function.module
        if not (self._word_bits and function.summary.may_have_vectors and context.may_change(function)):
            return
        layout = module.layout
        if (
            layout is None
            or not (self._is_forced or any(map(_may_gain, function.summary.one_of_each())))
            or not module.dialect.has_freeze
        ):
            return
        costs = self._costs = self._costs or Costs(module, self._word_bits, layout)
        freeze_before_cuts(function, context.keep.keeps)
        order = reverse_post_order(function)
        _bypass_lone_phis(function, order)
        loads = LoadWidths(function, order, self._is_assumed)
        chosen = Graph(
            function, order, costs, loads, LookUpTables(function, layout, order).operations
        ).choose(self._is_forced)
        table = WordTable(function, DebugInfo(module), layout, loads, chosen)
        if table.split(table.visit, context.trace(function)):
            context.count("vector instructions packed into words", len(chosen))
            function.rewriter.remove_dead(is_removable)
        if loads.relies_on_assumption:
            freeze_stores(function)


def _bypass_lone_phis(function: Function, order: list[Block]) -> None:
    """A PHI with one entry, as a loop's exit may have, would hide how its value was made."""
    lone = [
        phi for block in order for phi in block.phis if phi.outline.mentions_vector and len(phi.operands) == 2
    ]
    if lone:
        function.rewriter.substitute({phi: phi.inputs[0] for phi in lone})
        function.rewriter.erase_all(lone)


def _may_gain(instruction: Instruction) -> bool:
    if not instruction.outline.mentions_vector or instruction.opcode == "debug":
        return False
    form = instruction.form
    types = [
        each for each in (form.type, *form.operand_types) if each.lanes and isinstance(each.scalar, IntType)
    ]
    if form.opcode == "bitcast":
        return form.type.lanes != form.operand_types[0].lanes
    return any(each.scalar.bits in (8, 16) for each in types) or "perm" in form.callee

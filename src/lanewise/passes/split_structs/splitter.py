"""Take each struct alloca through analysis, plan and rewrite, or say why it stays."""

from __future__ import annotations

from ...analysis.accesses import Obstacle, Unbounded
from ...analysis.addresses import Addresses, address_space
from ...analysis.portability import Portability
from ...ir import DataLayout, DebugInfo, Int
from .byte_map import ByteMap
from .fragments import describe_pieces
from .partitions import MAX_PIECES, Partitions
from .places import Locator
from .plan import StructPlan
from .rewrite import StructRewrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...analysis.addresses import AllocaUses
    from ...ir import Function, Instruction, Type
    from ..context import Context
    from .partitions import Partition

_NO_GAIN = "nothing would be gained"
_UNPORTABLE = "LLVM releases lay out one of its types differently"


class StructSplitter:
    """Holds what the allocas of one module share."""

    __slots__ = (
        "_context",
        "_assume",
        "_profitable_only",
        "_layout",
        "_partitions",
        "_portability",
        "_debug",
        "_maps",
    )

    def __init__(self, context: Context, assume_indices_in_bounds: bool, profitable_only: bool) -> None:
        self._profitable_only = profitable_only
        self._context = context
        self._assume = assume_indices_in_bounds
        self._layout = context.layout or DataLayout()
        self._partitions = Partitions(context.module, self._layout)
        self._portability = Portability(context.module, self._layout)
        self._debug = DebugInfo(context.module)
        self._maps: dict[Partition, ByteMap] = {}

    def split_all(self, function: Function, allocas: list[Instruction]) -> None:
        addresses = Addresses(function, self._layout)
        for alloca in allocas:
            try:
                try:
                    plan, align = self._plan(alloca, addresses)
                except Unbounded:
                    if not addresses.sharpen():
                        raise
                    plan, align = self._plan(alloca, addresses)
            except Obstacle as obstacle:
                self._context.leave(obstacle.instruction, f"{alloca.ref} stays whole: {obstacle.reason}")
                continue
            rewrite = StructRewrite(alloca, align, plan, self._partitions, self._layout)
            if any(self._partitions.is_draft(each.draft) for each in plan.bytes.partition.pieces.values()):
                self._context.uses_new_type()
            describe_pieces(plan, rewrite.pieces, self._debug)
            if trace := self._context.trace(function):
                from .tracing import record_split

                record_split(trace, alloca, plan.bytes.partition, rewrite.pieces)
            rewrite.finish()
            self._context.count("structs split" if plan.bytes.partition.base is None else "structs unwrapped")

    def _plan(self, alloca: Instruction, addresses: Addresses) -> tuple[StructPlan, int]:
        form, layout = alloca.form, self._layout
        if self._context.layout is None:
            raise Obstacle(alloca, "the target's data layout is not known")
        if form.flags:
            raise Obstacle(alloca, f"it is marked {form.flags[0]}")
        if not all(isinstance(count, Int) and count.value == 1 for count in alloca.operands):
            raise Obstacle(alloca, "it has an element count")
        partition = self._partition(alloca)
        if self._profitable_only and partition.base is not None:
            # It would only be unwrapped.
            raise Obstacle(alloca, _NO_GAIN)
        memory = addresses.memory_of(alloca)
        self._check_portability(memory)
        if partition not in self._maps:
            self._maps[partition] = ByteMap(partition)
        bytes, align = self._maps[partition], form.align or layout.preferred_align(partition.type)
        plan = StructPlan(memory, bytes, Locator(bytes, addresses, layout, align, self._assume), layout)
        if self._profitable_only and not _gains(plan):
            raise Obstacle(alloca, _NO_GAIN)
        return plan, align

    def _partition(self, alloca: Instruction) -> Partition:
        type = alloca.form.element
        if type is None or not self._layout.is_sized(type):
            raise Obstacle(alloca, "it has no fixed size")
        if not 0 < self._layout.size(type) < 1 << self._layout.index_bits(address_space(alloca)) - 1:
            raise Obstacle(alloca, "it is empty, or too large to address")
        partition = self._partitions.of(type)
        if not partition.pieces:
            raise Obstacle(alloca, f"it has more than {MAX_PIECES} base types")
        if not partition.members:
            raise Obstacle(alloca, "all of its members have one base type")
        return partition

    def _check_portability(self, memory: AllocaUses) -> None:
        accesses = [access for _, access in memory.uses] + memory.loose_accesses
        for instruction in [*memory.addresses, *memory.loose, *[each.instruction for each in accesses]]:
            form = instruction.form
            type: Type | None = form.element
            if form.opcode in ("load", "store"):
                type = form.type if form.opcode == "load" else form.operand_types[0]
            if type is not None and not self._portability.is_portable(type):
                raise Obstacle(instruction, _UNPORTABLE)


def _gains(plan: StructPlan) -> bool:
    """Dividing accesses pays only around an indexed member or a vector."""
    return not plan.divisions or plan.is_indexed or plan.bytes.partition.has_vector

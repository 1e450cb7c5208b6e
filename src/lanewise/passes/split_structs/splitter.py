"""Take each struct alloca through analysis, plan and rewrite, or say why it stays."""

from __future__ import annotations

from ...analysis.accesses import Obstacle, Unbounded
from ...analysis.addresses import Addresses, address_space
from ...ir import DataLayout, DebugInfo, Int
from .byte_map import ByteMap
from .fragments import describe_pieces
from .places import Locator
from .plan import Plan
from .portability import Portability
from .rewrite import Rewrite
from .shapes import MAX_PIECES, Shapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...analysis.addresses import Memory
    from ...ir import Function, Instruction, Type
    from ..context import Context
    from .shapes import Shape

_NO_GAIN = "nothing would be gained"
_UNPORTABLE = "LLVM releases lay out one of its types differently"


class Splitter:
    """Holds what the allocas of one module share."""

    __slots__ = ("_context", "_assume", "_layout", "_shapes", "_portability", "_debug", "_maps")

    def __init__(self, context: Context, assume_indices_in_bounds: bool) -> None:
        self._context = context
        self._assume = assume_indices_in_bounds
        self._layout = context.layout or DataLayout()
        self._shapes = Shapes(context.module, self._layout)
        self._portability = Portability(context.module, self._layout)
        self._debug = DebugInfo(context.module)
        self._maps: dict[Shape, ByteMap] = {}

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
            rewrite = Rewrite(alloca, align, plan, self._shapes, self._layout)
            describe_pieces(plan, rewrite.pieces, self._debug)
            if trace := self._context.trace(function):
                from .tracing import record_split

                record_split(trace, alloca, plan.bytes.shape, rewrite.pieces)
            rewrite.finish()
            self._context.count("structs split" if plan.bytes.shape.base is None else "structs unwrapped")

    def _plan(self, alloca: Instruction, addresses: Addresses) -> tuple[Plan, int]:
        form, layout = alloca.form, self._layout
        if self._context.layout is None:
            raise Obstacle(alloca, "the target's data layout is not known")
        if form.flags:
            raise Obstacle(alloca, f"it is marked {form.flags[0]}")
        if not all(isinstance(count, Int) and count.value == 1 for count in alloca.operands):
            raise Obstacle(alloca, "it has an element count")
        shape = self._shape(alloca)
        if self._context.lowering and shape.base is not None:
            # It would only be unwrapped.
            raise Obstacle(alloca, _NO_GAIN)
        memory = addresses.memory_of(alloca)
        self._check_portability(memory)
        if shape not in self._maps:
            self._maps[shape] = ByteMap(shape)
        bytes, align = self._maps[shape], form.align or layout.preferred_align(shape.type)
        plan = Plan(memory, bytes, Locator(bytes, addresses, layout, align, self._assume), layout)
        if self._context.lowering and not _gains(plan):
            raise Obstacle(alloca, _NO_GAIN)
        return plan, align

    def _shape(self, alloca: Instruction) -> Shape:
        type = alloca.form.element
        if type is None or not self._layout.is_sized(type):
            raise Obstacle(alloca, "it has no fixed size")
        if not 0 < self._layout.size(type) < 1 << self._layout.index_bits(address_space(alloca)) - 1:
            raise Obstacle(alloca, "it is empty, or too large to address")
        shape = self._shapes.of(type)
        if not shape.pieces:
            raise Obstacle(alloca, f"it has more than {MAX_PIECES} base types")
        if not shape.members:
            raise Obstacle(alloca, "all of its members have one base type")
        return shape

    def _check_portability(self, memory: Memory) -> None:
        accesses = [access for _, access in memory.uses] + memory.loose_accesses
        for instruction in [*memory.addresses, *memory.loose, *[each.instruction for each in accesses]]:
            form = instruction.form
            type: Type | None = form.element
            if form.opcode in ("load", "store"):
                type = form.type if form.opcode == "load" else form.operand_types[0]
            if type is not None and not self._portability.is_portable(type):
                raise Obstacle(instruction, _UNPORTABLE)


def _gains(plan: Plan) -> bool:
    """Dividing accesses pays only around an indexed member or a vector."""
    return not plan.divisions or plan.is_indexed or plan.bytes.shape.has_vector

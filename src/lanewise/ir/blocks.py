"""Basic blocks."""

from __future__ import annotations

from .errors import IRError
from .opcodes import PADS
from .types import LABEL
from .values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .function import Function
    from .instructions import Instruction
    from .types import Type


class Block(Value):
    """A basic block. As a value, it is a label. `Function.add_block` makes one."""

    __slots__ = ("function", "source", "offset", "implicit", "edited", "is_erased", "_listed", "_pending")

    def __init__(self, function: Function, ref: str, source: str | None = None, offset: int = -1) -> None:
        self.function = function
        self._ref = ref
        self.source = source
        """The label's text, with the comments and blank lines above it; None for a new block."""
        self.offset = offset
        """Where that text starts in the input; -1 if it is not there."""
        self.implicit = False
        """Whether the text gives it no label, so that its position numbers it."""
        self.edited = False
        self.is_erased = False
        self._listed: tuple[Instruction, ...] = ()
        # Single edits wait here until the list is next read, which keeps each O(1). New instructions are
        # under the one that they precede, or under None at the end.
        self._pending: dict[Instruction | None, list[Instruction]] | None = None

    @property
    def type(self) -> Type:
        return LABEL

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        """As they are now, so it is safe to edit while looping over them."""
        if self._pending is not None:
            self._listed, self._pending = self._merged(self._pending), None
        return self._listed

    def _merged(self, pending: dict[Instruction | None, list[Instruction]]) -> tuple[Instruction, ...]:
        merged, stack = [], [*self._listed, *pending.pop(None, ())][::-1]
        while stack:
            instruction = stack.pop()
            if pending and instruction in pending:
                stack.append(instruction)
                stack += pending.pop(instruction)[::-1]
            elif instruction._block is self:
                merged.append(instruction)
        return tuple(merged)

    def _fill(self, instructions: tuple[Instruction, ...]) -> None:
        self._listed, self._pending = instructions, None

    def _defer(self, anchor: Instruction | None, new: Instruction | None) -> None:
        """Record an insertion, or with no `new` a removal."""
        if self._pending is None:
            self._pending = {}
        if new is not None:
            self._pending.setdefault(anchor, []).append(new)

    def _last(self) -> Instruction | None:
        appended = None if self._pending is None else self._pending.get(None)
        last = appended[-1] if appended else self._listed[-1] if self._listed else None
        if last is None or last._block is self:
            return last
        return self.instructions[-1] if self.instructions else None

    @property
    def has_terminator(self) -> bool:
        """False while it is being built."""
        last = self._last()
        return last is not None and last.outline.ends_block

    @property
    def terminator(self) -> Instruction:
        """Its last instruction."""
        last = self._last()
        if last is None:
            raise IRError(f"the block {self._ref} is empty")
        return last

    @property
    def successors(self) -> list[Block]:
        """One entry for each edge out of it."""
        last = self._last()
        if last is None or not last.outline.ends_block:
            return []
        return [value for value in last.inputs if isinstance(value, Block)]

    @property
    def predecessors(self) -> list[Block]:
        """One entry for each edge into it."""
        branches = [each for each in self.function.users(self) if each.outline.ends_block]
        return [each._block for each in branches for value in each.inputs if value is self and each._block]

    @property
    def phis(self) -> list[Instruction]:
        """The PHIs that it starts with."""
        found = []
        for instruction in self.instructions:
            if instruction.outline.opcode != "phi":
                break
            found.append(instruction)
        return found

    @property
    def insertion_point(self) -> Instruction | None:
        """The first instruction that other code may precede. A `catchswitch` block has none."""
        instructions, start = self.instructions, len(self.phis)
        for index in range(start, len(instructions)):
            opcode = instructions[index].opcode
            if opcode != "debug":
                start = index + 1 if opcode in PADS else start
                break
        return instructions[start] if start < len(instructions) else None

    def append(self, new: Instruction) -> None:
        """Place an instruction at the end. `Builder.at_end` does this for all that it makes."""
        self.function.rewriter.insert(self, None, new)

    def split_before(self, instruction: Instruction, name: str = "split") -> Block:
        """Move `instruction` and all after it to a new block that this one falls into, and return that."""
        return self.function.rewriter.split_block(self, instruction, name)

    def erase(self) -> None:
        """Remove a block that nothing outside it uses, with its entries in the PHIs of its successors."""
        self.function.rewriter.erase_block(self)

    def _rename(self, name: str) -> None:
        self.function.rewriter.rename(self, name)

"""A bulk edit that replaces instructions by new code, of which only what is used goes into the function."""

from __future__ import annotations

from ..instructions import Instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i32

    from ..blocks import Block
    from ..function import Function
    from ..values import Value


class Patch:
    """Fill in the lists, and `apply` it. A subclass says what stands for a replaced instruction."""

    __slots__ = ("function", "gone", "code", "tops", "bottoms", "effects", "_gone")

    def __init__(self, function: Function) -> None:
        self.function = function
        self.gone: dict[Value, Instruction] = {}
        """The replaced instructions, as an ordered set."""
        self.code: dict[Value, list[Instruction]] = {}
        """New instructions for the place of an old one: instead of it if it is gone, and else after it."""
        self.tops: dict[Block, list[Instruction]] = {}
        """New instructions for each block's insertion point."""
        self.bottoms: dict[Block, list[Instruction]] = {}
        """New instructions for just before each block's terminator."""
        self.effects: list[Instruction] = []
        """New instructions that must stay even if nothing uses them."""
        self._gone: i32 = -1

    def stand_in(self, value: Value) -> Value:
        """What takes the place of a replaced instruction for one of its users. This may add code."""
        raise NotImplementedError

    def update_record(self, record: Instruction) -> list[Instruction] | None:
        """Make a debug record about a replaced instruction true again, or give others for its place."""
        raise NotImplementedError

    def is_placed(self, value: Value) -> bool:
        """For `update_record`: whether a value will be in the function."""
        return not isinstance(value, Instruction) or (value._block is not None and value.mark != self._gone)

    def apply(self) -> None:
        rewriter = self.function.rewriter
        rewriter._touch_in_bulk()
        self._gone = gone = rewriter._marked(self.gone)
        users = [each for each in rewriter._users_of_marked(gone) if each.mark != gone]
        self._keep_inputs([user for user in users if user.outline.opcode != "debug"])
        for record in users:
            made = self.update_record(record) if record.outline.opcode == "debug" else None
            if made is not None:
                self.gone[record], self.code[record], record.mark = record, made, gone
                for each in made:
                    each._block = record._block
        followed = rewriter._marked([each for each in self.code if each not in self.gone])
        for block in self.function.blocks:
            if (
                block in self.tops
                or block in self.bottoms
                or any(each.mark == gone or each.mark == followed for each in block.instructions)
            ):
                self._fill(block, followed)

    def _keep_inputs(self, users: list[Instruction]) -> None:
        """A new instruction is kept by giving it a block. Which one does not matter until `_fill`."""
        used, gone = self.function.blocks[0], self._gone
        for effect in self.effects:
            effect._block = used
        stack = users + self.effects
        while stack:
            user = stack.pop()
            inputs = user.inputs
            for index, value in enumerate(inputs):
                if isinstance(value, Instruction) and value.mark == gone:
                    value = inputs[index] = self.stand_in(value)
                    user.edited = True
                if isinstance(value, Instruction) and value._block is None:
                    value._block = used
                    stack.append(value)

    def _fill(self, block: Block, followed: i32) -> None:
        """`followed` marks the instructions that stay and have new code after them."""
        top, bottom, gone = self.tops.get(block), self.bottoms.get(block), self._gone
        point = block.insertion_point if top else None
        filled: list[Instruction] = []
        for instruction in block.instructions:
            if instruction is point and top:
                _add_kept(filled, top)
            if bottom and instruction.outline.ends_block:
                _add_kept(filled, bottom)
            if instruction.mark != gone:
                filled.append(instruction)
            if instruction.mark == gone or instruction.mark == followed:
                _add_kept(filled, self.code[instruction])
        self.function.rewriter.set_instructions(block, filled)


def _add_kept(filled: list[Instruction], code: list[Instruction]) -> None:
    for new in code:
        if new._block is not None:
            filled.append(new)

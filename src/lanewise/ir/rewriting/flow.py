"""Write a function's blocks anew, in one sweep, with branches between the instructions."""

from __future__ import annotations

from ..blocks import Block
from ..builder import Builder
from ..compiling import mypyc_attr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..function import Function
    from ..values import Value


@mypyc_attr(allow_interpreted_subclasses=True)
class Flow:
    __slots__ = ("function", "builder", "blocks", "block")

    def __init__(self, function: Function) -> None:
        self.function = function
        self.builder = Builder(function.module)
        self.blocks: list[Block] = []
        self.block = function.blocks[0]
        """The block that the builder's instructions will go to."""

    def new_block(self, name: str) -> Block:
        return Block(self.function, f"%{name}")

    def open(self, block: Block) -> None:
        self.block, self.builder.out = block, []
        self.blocks.append(block)

    def close(self) -> Block:
        self.function.rewriter.set_instructions(self.block, self.builder.out)
        return self.block

    def jump(self, target: Block, following: Block | None = None) -> Block:
        """End the open block with a jump and return it. `following`, or else the target, opens next."""
        self.builder.branch(target)
        ended = self.close()
        self.open(following or target)
        return ended

    def fork(
        self, condition: Value, if_true: Block, if_false: Block, following: Block | None = None
    ) -> Block:
        """Like `jump`, with a condition. By default `if_true` opens next."""
        self.builder.branch_if(condition, if_true, if_false)
        ended = self.close()
        self.open(following or if_true)
        return ended

"""A function's natural loops, and how they nest."""

from __future__ import annotations

from .control_flow import Dominators, predecessors, reverse_post_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Block, Function


class Loop:
    """A natural loop: a `header` that dominates its `latches`, which branch back to it.

    `parent` is the loop around it, if there is one, and `children` are those directly inside it.
    """

    __slots__ = ("header", "latches", "parent", "children", "own_blocks")

    def __init__(self, header: Block, latches: list[Block]) -> None:
        self.header = header
        self.latches = latches
        self.parent: Loop | None = None
        self.children: list[Loop] = []
        self.own_blocks: list[Block] = []
        """Those that are in none of its children, the header first."""

    @property
    def blocks(self) -> list[Block]:
        """All of them, the header first."""
        loops, found = [self], []
        for loop in loops:
            found += loop.own_blocks
            loops += loop.children
        return found

    @property
    def depth(self) -> int:
        """1 for an outermost loop."""
        depth, loop = 1, self.parent
        while loop is not None:
            depth, loop = depth + 1, loop.parent
        return depth

    @property
    def exits(self) -> list[Block]:
        """The blocks outside it that it branches to."""
        inside = dict.fromkeys(self.blocks)
        return list({each: None for block in inside for each in block.successors if each not in inside})

    def __repr__(self) -> str:
        return f"<Loop {self.header.ref}>"


class LoopInfo:
    """The loops of a function as it is now. A cycle with several entries is no loop.

    `loops` has each before those inside it.
    """

    __slots__ = ("loops", "_innermost")

    def __init__(self, function: Function) -> None:
        self._innermost: dict[Block, Loop] = {}
        self.loops: list[Loop] = []
        order, sources, dominators = (
            reverse_post_order(function),
            predecessors(function),
            Dominators(function),
        )
        outermost: dict[Loop, Loop] = {}
        for header in reversed(order):
            reachable = [each for each in dict.fromkeys(sources[header]) if dominators.is_reachable(each)]
            latches = [each for each in reachable if dominators.dominates(header, each)]
            if not latches:
                continue
            loop = self._innermost[header] = Loop(header, latches)
            self.loops.append(loop)
            waiting = latches.copy()
            while waiting:
                block = waiting.pop()
                if block not in self._innermost:
                    if dominators.is_reachable(block):
                        self._innermost[block] = loop
                        waiting += sources[block]
                elif (inner := _root(outermost, self._innermost[block])) is not loop:
                    inner.parent = outermost[inner] = loop
                    waiting += sources[inner.header]
        self.loops.reverse()
        for loop in self.loops:
            if loop.parent is not None:
                loop.parent.children.append(loop)
        for block in order:
            if block in self._innermost:
                self._innermost[block].own_blocks.append(block)

    def loop_of(self, block: Block) -> Loop | None:
        """The innermost loop that a block is in, if any."""
        return self._innermost.get(block)


def _root(outermost: dict[Loop, Loop], loop: Loop) -> Loop:
    path = []
    while loop in outermost:
        path.append(loop)
        loop = outermost[loop]
    outermost.update(dict.fromkeys(path, loop))
    return loop

"""The loops of a function, nested, with their blocks in an order in which to run them."""

from __future__ import annotations

from ...analysis.control_flow import Dominators, predecessors, reverse_post_order
from ...ir import Block, Function, Instruction
from ..limits import Undecided, check_limits


class NestedLoop:
    def __init__(self, header: Block) -> None:
        self.header = header
        self.blocks = {header}
        self.items: list[Block | NestedLoop] = []
        """Its own blocks and the loops directly in it, each after all that lead to it."""
        self.live_out: list[Instruction] = []


class LoopNest:
    def __init__(self, function: Function) -> None:
        order = reverse_post_order(function)
        self.all = _natural_loops(function, order)
        """Each before those in it and those after it."""
        self.around: dict[Block, list[NestedLoop]] = {block: [] for block in order}
        """Outermost first."""
        for loop in self.all:
            check_limits()
            for block in loop.blocks:
                self.around[block].append(loop)
        self.items: list[Block | NestedLoop] = []
        for block in order:
            around = self.around[block]
            if around and around[-1].header is block:
                (around[-2].items if len(around) > 1 else self.items).append(around[-1])
            else:
                (around[-1].items if around else self.items).append(block)
            for instruction in block.instructions if around else ():
                check_limits()
                users = [user.block for user in function.users(instruction)]
                for loop in around:
                    if not loop.blocks.issuperset(users):
                        loop.live_out.append(instruction)


def _natural_loops(function: Function, order: list[Block]) -> list[NestedLoop]:
    position = {block: at for at, block in enumerate(order)}
    sources, loops, dominators = predecessors(function), [], None
    for header in order:
        pending = [source for source in sources[header] if position.get(source, -1) >= position[header]]
        if not pending:
            continue
        dominators = dominators or Dominators(function)
        if not all(dominators.dominates(header, latch) for latch in pending):
            raise Undecided("a loop with several entries is not modelled")
        check_limits()
        loops.append(loop := NestedLoop(header))
        while pending:
            block = pending.pop()
            if block not in loop.blocks and block in position:
                loop.blocks.add(block)
                pending += sources[block]
    return loops

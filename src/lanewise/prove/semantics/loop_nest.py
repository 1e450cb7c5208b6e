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
        self.defined: set[object] = set()
        """Its instructions."""
        self.live_out: list[Instruction] = []
        self.from_header: list[Instruction] = []
        """The values that the header gives to the rest of an iteration, if it may also leave the loop."""
        self.parent: NestedLoop | None = None

    @property
    def inner(self) -> list[NestedLoop]:
        return [each for each in self.items if isinstance(each, NestedLoop)]

    @property
    def body(self) -> Block | None:
        """Where an iteration goes on, if the header only tests whether to make one, as in a `while` loop."""
        within = [each for each in self.header.successors if each in self.blocks]
        is_test = len(within) == 1 < len(self.header.successors) and self.header.terminator.opcode == "br"
        return within[0] if is_test and within[0] is not self.header else None

    @property
    def tests_first(self) -> bool:
        """Whether it is not rotated: no block that goes back to the header may also leave."""
        latches = [block for block in self.blocks if self.header in block.successors]
        return all(self.blocks.issuperset(block.successors) for block in latches)


class LoopNest:
    def __init__(self, function: Function, region: list[Block] | None = None) -> None:
        """With `region`, of those blocks alone, which are in order. An edge to the first leaves them."""
        order = region or reverse_post_order(function)
        self.is_whole = region is None
        self.all = _natural_loops(function, order) if len(order) > 1 else []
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
                around[-1].parent = around[-2] if len(around) > 1 else None
                (around[-2].items if len(around) > 1 else self.items).append(around[-1])
            else:
                (around[-1].items if around else self.items).append(block)
            for instruction in block.instructions if around else ():
                check_limits()
                users = [user.block for user in function.users(instruction)]
                is_handed = any(each is not block for each in users) or any(
                    each.opcode == "phi" for each in function.users(instruction)
                )
                if is_handed and around[-1].header is block and around[-1].body:
                    around[-1].from_header.append(instruction)
                for loop in around:
                    loop.defined.add(instruction)
                    if not loop.blocks.issuperset(users):
                        loop.live_out.append(instruction)


def has_cycle(function: Function) -> bool:
    position = {block: at for at, block in enumerate(reverse_post_order(function))}
    return any(position[each] <= at for block, at in position.items() for each in block.successors)


def _natural_loops(function: Function, order: list[Block]) -> list[NestedLoop]:
    position = {block: at for at, block in enumerate(order)}
    sources, loops, dominators = predecessors(function), [], None
    for header in order[1:]:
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

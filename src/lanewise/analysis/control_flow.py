"""The control-flow graph: block order, predecessors, dominance and cycles."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import TypeVar

    from ..ir import Block, Function

    Node = TypeVar("Node")


def reverse_post_order(function: Function) -> list[Block]:
    """The reachable blocks, each after all that dominate it."""
    return _depth_first(function)[1][::-1]


def predecessors(function: Function) -> dict[Block, list[Block]]:
    """For each block, one entry for each edge into it, from unreachable blocks too."""
    found: dict[Block, list[Block]] = {block: [] for block in function.blocks}
    for block in function.blocks:
        for successor in block.successors:
            found[successor].append(block)
    return found


def blocks_in_cycles(function: Function) -> set[Block]:
    """The reachable blocks that can reach themselves."""
    successors = {block: block.successors for block in reverse_post_order(function)}
    groups = components(successors, predecessors(function))
    return {block for block, group in groups.items() if len(group) > 1 or block in successors[block]}


def components(
    successors: Mapping[Node, list[Node]], sources: Mapping[Node, list[Node]]
) -> dict[Node, list[Node]]:
    """Each node's strongly connected component, by Kosaraju's algorithm.

    A component precedes those it leads to.
    """
    finished: list[Node] = []
    seen: set[Node] = set()
    for root in successors:
        stack = [] if root in seen else [(root, successors[root].copy())]
        seen.add(root)
        while stack:
            node, waiting = stack[-1]
            if not waiting:
                finished.append(stack.pop()[0])
            elif (following := waiting.pop()) not in seen:
                seen.add(following)
                stack.append((following, successors[following].copy()))
    found: dict[Node, list[Node]] = {}
    for root in reversed(finished):
        group = found.setdefault(root, [root])
        for node in group if group[0] is root else ():
            for source in sources.get(node, ()):
                if source in seen and source not in found:
                    found[source] = group
                    group.append(source)
    return found


def _depth_first(function: Function) -> tuple[dict[Block, Block], list[Block]]:
    """Each reachable block's parent in a depth-first tree, in pre-order; and the blocks in post-order."""
    entry = function.blocks[0]
    parents, post_order = {entry: entry}, []
    stack = [(entry, entry.successors)]
    while stack:
        block, waiting = stack[-1]
        if not waiting:
            post_order.append(stack.pop()[0])
        elif (successor := waiting.pop()) not in parents:
            parents[successor] = block
            stack.append((successor, successor.successors))
    return parents, post_order


class Dominators:
    """The dominator tree of the reachable blocks, by Lengauer and Tarjan's simple algorithm."""

    __slots__ = ("parent", "_intervals")

    def __init__(self, function: Function) -> None:
        tree = _depth_first(function)[0]
        blocks = list(tree)
        number = {block: index for index, block in enumerate(blocks)}
        sources = predecessors(function)
        dominator = _immediate_dominators(
            [number[tree[block]] for block in blocks],
            [[number[source] for source in sources[block] if source in number] for block in blocks],
        )
        self.parent = {blocks[index]: blocks[dominator[index]] for index in range(1, len(blocks))}
        """The immediate dominator of each reachable block but the entry."""
        sizes = [1] * len(blocks)
        for index in range(len(blocks) - 1, 0, -1):
            sizes[dominator[index]] += sizes[index]
        # Number the tree so that each subtree is one interval.
        starts, free = [0] * len(blocks), [1] * len(blocks)
        for index in range(1, len(blocks)):
            starts[index] = free[dominator[index]]
            free[dominator[index]] += sizes[index]
            free[index] = starts[index] + 1
        self._intervals = {block: (starts[i], starts[i] + sizes[i]) for i, block in enumerate(blocks)}

    def is_reachable(self, block: Block) -> bool:
        """Whether a path from the entry leads to it."""
        return block in self._intervals

    def children(self) -> dict[Block, list[Block]]:
        """For each reachable block, those that it immediately dominates."""
        found: dict[Block, list[Block]] = {block: [] for block in self._intervals}
        for block, parent in self.parent.items():
            found[parent].append(block)
        return found

    def dominates(self, one: Block, other: Block) -> bool:
        """A block dominates itself, and every block dominates an unreachable one."""
        if other not in self._intervals:
            return True
        start, end = self._intervals.get(one, (0, 0))
        return start <= self._intervals[other][0] < end


def _immediate_dominators(parent: list[int], sources: list[list[int]]) -> list[int]:
    count = len(parent)
    semi, best = list(range(count)), list(range(count))
    ancestor, dominator = [-1] * count, [0] * count
    buckets: list[list[int]] = [[] for _ in range(count)]

    def lowest(node: int) -> int:
        """The node with the least semidominator on the linked path above `node`, which is compressed."""
        path, top = [], node
        while ancestor[top] >= 0 and ancestor[ancestor[top]] >= 0:
            path.append(top)
            top = ancestor[top]
        for each in reversed(path):
            above = ancestor[each]
            if semi[best[above]] < semi[best[each]]:
                best[each] = best[above]
            ancestor[each] = ancestor[above]
        return best[node]

    for node in range(count - 1, 0, -1):
        semi[node] = min([semi[lowest(source)] for source in sources[node]])
        buckets[semi[node]].append(node)
        ancestor[node] = parent[node]
        while buckets[parent[node]]:
            waiting = buckets[parent[node]].pop()
            least = lowest(waiting)
            dominator[waiting] = least if semi[least] < semi[waiting] else parent[node]
    for node in range(1, count):
        if dominator[node] != semi[node]:
            dominator[node] = dominator[dominator[node]]
    return dominator

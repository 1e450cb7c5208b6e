"""SPIR-V has rules for the order of blocks and variables, and the translator keeps the one that it finds."""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...analysis.effects import is_static_alloca
from ...ir import Block, Builder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Value


def put_allocas_first(function: Function) -> None:
    entry = function.blocks[0]
    ordered = tuple(sorted(entry.instructions, key=lambda each: not is_static_alloca(each)))
    if ordered != entry.instructions:
        function.rewriter.set_instructions(entry, ordered)


def put_dominators_first(function: Function) -> None:
    """It is enough that each block follows one of its predecessors, since every path to it has them all."""
    reachable = reverse_post_order(function)
    waiting, entered = set(reachable), {function.blocks[0]}
    for block in filter(waiting.__contains__, function.blocks):
        if block not in entered:
            function.rewriter.set_blocks(
                reachable + [each for each in function.blocks if each not in waiting]
            )
            return
        entered.update(block.successors)


def join_parallel_edges(function: Function) -> None:
    """A PHI of SPIR-V has one entry for each predecessor, where LLVM's has one for each edge."""
    blocks: list[Block] = []
    joints: dict[Block, dict[Value, Value]] = {}
    for block in function.blocks:
        blocks.append(block)
        last = block.terminator
        if last.opcode not in ("switch", "br"):
            continue
        edges: dict[Block, int] = {}
        for each in last.inputs:
            if isinstance(each, Block):
                edges[each] = edges.get(each, 0) + 1
        moved: dict[Value, Value] = {}
        for target in [each for each, count in edges.items() if count > 1 and each.phis]:
            joint, builder = Block(function, "%cases"), Builder(function.module)
            builder.attachments = last.location
            function.rewriter.set_instructions(joint, [builder.branch(target)])
            blocks.append(joint)
            moved[target] = joints.setdefault(target, {})[block] = joint
        if moved:
            last.set_inputs([moved.get(each, each) for each in last.operands])
    if joints:
        function.rewriter.set_blocks(blocks)
    for target, sources in joints.items():
        for phi in target.phis:
            values = {sources.get(source, source): value for value, source in phi.incoming}
            kept = [each for source, value in values.items() for each in (value, source)]
            phi.rewrite(phi.form.changed(operand_types=tuple([each.type for each in kept])), kept)


def drop_loop_hints(function: Function) -> None:
    """The translator writes them as structured control flow, which optimised loops do not have."""
    for block in function.blocks:
        last = block.terminator
        if last.has_metadata and "llvm.loop" in last.metadata:
            last.set_attachments(last.attachments_without(("llvm.loop",)))

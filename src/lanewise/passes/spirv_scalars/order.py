"""SPIR-V has rules for the order of blocks and variables, and the translator keeps the one that it finds."""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...analysis.effects import is_static_alloca

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function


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


def drop_loop_hints(function: Function) -> None:
    """The translator writes them as structured control flow, which optimised loops do not have."""
    for block in function.blocks:
        last = block.terminator
        if last.has_metadata and "llvm.loop" in last.metadata:
            last.set_attachments(last.attachments_without(("llvm.loop",)))

"""Divide the target into one region for each block of the source."""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...ir import Block, Function


def paired_regions(source: Function, target: Function) -> list[tuple[Block, list[Block]]] | None:
    """Each block that can be reached, after those that dominate it, with its region; None if there are none.

    A region is entered only at its first block, and left for the regions of that block's successors.
    """
    names, heads = {each.ref for each in source.blocks}, list(target.blocks)
    if len(heads) > len(source.blocks):
        heads = [each for each in heads if each.ref in names or each.ref[1:].isdigit() or each is heads[0]]
    if len(heads) != len(source.blocks):
        return None
    head_of, is_head = dict(zip(source.blocks, heads, strict=True)), set(heads)
    position = {block: at for at, block in enumerate(reverse_post_order(target))}
    found: list[tuple[Block, list[Block]]] = []
    taken: set[Block] = set()
    for block in reverse_post_order(source):
        region, after = [head_of[block]], set()
        for member in region:
            for each in member.successors:
                if each in is_head:
                    after.add(each)
                elif each not in region:
                    region.append(each)
        if after != {head_of[each] for each in block.successors} or not taken.isdisjoint(region):
            return None
        taken.update(region)
        found.append((block, sorted(region, key=position.__getitem__)))
    return found


def is_in_cycle(block: Block) -> bool:
    reached = list(dict.fromkeys(block.successors))
    seen = set(reached)
    for each in reached:
        reached += [successor for successor in each.successors if successor not in seen]
        seen.update(each.successors)
    return block in seen

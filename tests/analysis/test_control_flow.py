"""Dominance and cycles agree with their definitions, on random graphs."""

from hypothesis import given, settings
from hypothesis import strategies as st

import lanewise
from lanewise.analysis.control_flow import Dominators, blocks_in_cycles, reverse_post_order

SIZE = 9


def reached(starts, avoiding=None):
    seen = [block for block in dict.fromkeys(starts) if block is not avoiding]
    for block in seen:
        seen += [
            each for each in dict.fromkeys(block.successors) if each not in seen and each is not avoiding
        ]
    return set(seen)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.integers(1, SIZE - 1), max_size=3), min_size=SIZE, max_size=SIZE))
def test_against_the_definitions(edges):
    body = "".join(
        f"b{index}:\n  indirectbr ptr null, [{', '.join(f'label %b{each}' for each in targets)}]\n"
        for index, targets in enumerate(edges)
    )
    function = lanewise.parse(f"define void @f() {{\n{body}}}\n").functions[0]
    entry, dominators, order = function.blocks[0], Dominators(function), reverse_post_order(function)
    assert set(order) == reached([entry])
    assert blocks_in_cycles(function) == {block for block in order if block in reached(block.successors)}
    for one in order:
        for other in order:
            dominates = other not in reached([entry], avoiding=one)
            assert dominators.dominates(one, other) == dominates
            assert not dominates or order.index(one) <= order.index(other)

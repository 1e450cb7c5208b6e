"""Every 4-bit case of each demand transfer function, against plain arithmetic."""

import itertools
from functools import cache

import pytest

from lanewise.analysis.demand import transfer
from lanewise.analysis.known_bits import KnownBits
from lanewise.ir.opcodes import INTEGER_PREDICATES
from passes.demanded.patterns import patterns
from support import integers


def check(function, concrete, choices, result_width):
    """Fails if changing undemanded bits can change a demanded one. Returns whether no demand could be less.

    `choices` has the known bits to try for each operand. Sets of inputs are bit sets.
    """
    inputs = list(itertools.product(*[range(1 << each[0][0].width) for each in choices]))
    results = [concrete(*each) for each in inputs]

    @cache
    def disturbed(demand, read):
        """The inputs with a result that is not poison, and that is not that of all inputs alike in `read`."""
        keys = [tuple(map(int.__and__, each, read)) for each in inputs]
        outcomes = {}
        for key, result in zip(keys, results, strict=True):
            outcomes.setdefault(key, set()).add(None if result is None else result & demand)
        return sum(
            1 << at for at, key in enumerate(keys) if len(outcomes[key]) > 1 and results[at] is not None
        )

    allowed = [
        [
            (known, sum(1 << at for at, each in enumerate(inputs) if each[side] in values))
            for known, values in listed
        ]
        for side, listed in enumerate(choices)
    ]
    precise = True
    for operands in itertools.product(*allowed):
        known, possible = [each for each, _ in operands], -1
        for _, some in operands:
            possible &= some
        for demand in range(1 << result_width):
            read = function(demand, *known)
            assert not disturbed(demand, read) & possible, (known, demand, read)
            precise = precise and all(
                disturbed(demand, (*read[:side], mask ^ 1 << bit, *read[side + 1 :])) & possible
                for side, mask in enumerate(read)
                for bit in range(4)
                if mask >> bit & 1
            )
    return precise


@pytest.mark.parametrize("name", transfer.BINARY)
def test_binary(name):
    for width in (1, 3, 4):
        choices = [patterns(each) for each in integers.widths(name, width)]
        precise = check(transfer.BINARY[name], integers.meaning(name, width), choices, width)
    assert precise == (name in transfer.PRECISE)


@pytest.mark.parametrize(("name", "width"), [("trunc", 2), ("zext", 6), ("sext", 6), ("bitreverse", 4)])
def test_unary(name, width):
    def function(demand, a):
        return (transfer.UNARY[name](demand, a),)

    assert check(function, integers.meaning(name, 4), [patterns(4)], width) == (name in transfer.PRECISE)


@pytest.mark.parametrize("name", transfer.FUNNELS)
@pytest.mark.parametrize("width", [3, 4])
def test_funnel_shifts(name, width):
    """They are not told what is known of the two values, so those are unknown here."""
    anything = [(KnownBits(width), range(1 << width))]
    choices = [anything, anything, patterns(width)]
    function = transfer.FUNNELS[name]
    assert not check(
        lambda demand, a, b, c: function(demand, c), integers.meaning(name, width), choices, width
    )


@pytest.mark.parametrize("predicate", sorted(INTEGER_PREDICATES))
def test_compares(predicate):
    def function(demand, a, b):
        return transfer.icmp(predicate, a, b)

    assert not check(function, integers.meaning(predicate, 4), [patterns(4)] * 2, 1)


def test_byte_swap():
    assert transfer.bswap(0x0000F001, KnownBits(32)) == 0x01F00000

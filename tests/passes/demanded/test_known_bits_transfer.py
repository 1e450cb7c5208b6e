"""Every 4-bit case of each known-bits transfer function, against plain arithmetic."""

import itertools

import pytest

from lanewise.analysis.known_bits import KnownBits, transfer
from lanewise.ir.opcodes import INTEGER_PREDICATES
from passes.demanded.patterns import patterns
from support import integers


def best_cases(concrete, widths, result_width):
    """Each choice of operands with the best answer, which is built up from those of its two halves."""
    best = {}
    for operands in itertools.product(*[sorted(patterns(w), key=lambda p: len(p[1])) for w in widths]):
        key = tuple((known.zeros, known.ones) for known, _ in operands)
        at = next((at for at, (_, values) in enumerate(operands) if len(values) > 1), None)
        if at is None:
            value = concrete(*[ones for _, ones in key])
            best[key] = (-1, -1) if value is None else (~value, value)
        else:
            zeros, ones = key[at]
            bit = ~(zeros | ones) & (zeros | ones) + 1
            one, other = (
                best[(*key[:at], half, *key[at + 1 :])] for half in ((zeros | bit, ones), (zeros, ones | bit))
            )
            best[key] = (one[0] & other[0], one[1] & other[1])
        yield [known for known, _ in operands], KnownBits(result_width, *best[key])


def is_precise(function, concrete, widths, result_width):
    """Fails if the function is not sound."""
    precise = True
    for operands, best in best_cases(concrete, widths, result_width):
        found = function(*operands)
        assert not (found.zeros & ~best.zeros or found.ones & ~best.ones), (operands, found, best)
        precise &= found.same_as(best) or bool(best.zeros & best.ones)
    return precise


@pytest.mark.parametrize("name", [*transfer.BINARY, *transfer.FUNNELS, "ctpop", "bitreverse"])
def test_sound_and_as_precise_as_marked(name):
    function = {**transfer.BINARY, **transfer.FUNNELS, **transfer.UNARY}[name]
    for width in (1, 3, 4):
        precise = is_precise(function, integers.meaning(name, width), integers.widths(name, width), width)
    assert precise == (name not in transfer.IMPRECISE)


@pytest.mark.parametrize(("name", "width"), [("trunc", 2), ("zext", 7), ("sext", 7)])
def test_resizes(name, width):
    function, concrete = transfer.RESIZES[name], integers.meaning(name, 4)
    assert is_precise(lambda a: function(a, width), concrete, [4], width)


@pytest.mark.parametrize("predicate", sorted(INTEGER_PREDICATES))
def test_compares(predicate):
    assert is_precise(lambda a, b: transfer.icmp(predicate, a, b), integers.meaning(predicate, 4), [4, 4], 1)


@pytest.mark.parametrize("flag", ["nsw", "nuw"])
@pytest.mark.parametrize("name", ["add", "sub", "mul"])
def test_no_wrap_flags(name, flag):
    def function(a, b):
        return transfer.without_wrapping(name, a, b, flag == "nsw")

    assert not is_precise(function, integers.meaning(name, 4, flag), [4, 4], 4)


def test_byte_swap():
    swapped = transfer.bswap(KnownBits(32, 0xF1000000, 0x00000203))
    assert (swapped.zeros, swapped.ones) == (0xF1, 0x03020000)


def test_bounds():
    for known, values in patterns(4):
        signed = [integers.signed(value, 4) for value in values]
        assert (known.minimum, known.maximum) == (min(values), max(values))
        assert (known.signed_minimum, known.signed_maximum) == (min(signed), max(signed))
        assert [value for value in range(20) if known.allows(value)] == values

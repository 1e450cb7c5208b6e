"""Simplifying a term never changes its value, and `Knowledge` refutes only what cannot hold."""

from itertools import product
from random import Random

from lanewise.prove.terms import bits, bounds, table
from lanewise.prove.terms.knowledge import Knowledge
from lanewise.prove.terms.model import Model, TermExpansion
from lanewise.prove.terms.queries import Queries, random_bits
from lanewise.prove.terms.table import const, make, variable

WIDTHS = (1, 1, 3, 8, 11)


def grow(random, pool, width):
    """A term as written, and as simplified."""

    def some(width):
        if random.random() < 0.25:
            return (const(width, random_bits(random, width)),) * 2
        return random.choice(pool[width][-12:])

    op = random.choice(
        "not and or xor sum mul udiv urem sdiv srem shl lshr ashr ite ite resize resize resize".split()
    )
    other, detail = random.choice(WIDTHS), None
    if width == 1 and random.random() < 0.4:
        op, args = random.choice(("eq", "ult", "slt")), [some(other), some(other)]
    elif op == "resize" and other > width:
        op, args, detail = "extract", [some(other)], random.randrange(other - width + 1)
    elif op == "resize" and width - other in WIDTHS:
        op, args = "concat", [some(other), some(width - other)]
    elif op == "resize":
        op, args = "sext" if other < width else "not", [some(other)]
    else:
        args = [some(1)] * (op == "ite") + [some(width) for _ in range(1 if op == "not" else 2)]
        if op == "sum":
            detail = ((1, random_bits(random, width) % (1 << width)), random.getrandbits(width))
    written = make(op, width, tuple(x for x, _ in args), detail)
    return written, table.BUILDERS[op](written, [y for _, y in args])


def test_simplifying_keeps_the_value():
    for seed in range(150):
        table.start_afresh()
        random = Random(seed)
        pool = {width: [(variable(name, width),) * 2 for name in "xyz"] for width in WIDTHS}
        models = [
            Model(TermExpansion(), lambda leaf, random=random: random_bits(random, leaf.width))
            for _ in range(8)
        ]
        for _ in range(120):
            width = random.choice(WIDTHS)
            written, simplified = pair = grow(random, pool, width)
            assert simplified.width == width
            assert all(model[written] == model[simplified] for model in models), (seed, written, simplified)
            pool[width].append(pair)


def test_propagation_refutes_only_what_cannot_hold():
    refuted = 0
    for seed in range(300):
        table.start_afresh()
        random, pool = Random(seed), [variable(name, 1) for name in "abcd"]
        for _ in range(12):
            x, y, z = (random.choice((each, bits.not_(each))) for each in random.sample(pool, 3))
            pool.append(random.choice((bits.and_(x, y), bits.or_(x, y, z), bits.ite(x, y, z))))
        knowledge, excuses = Knowledge(), random.sample(pool[4:], 2)
        for excuse in excuses:
            knowledge.assume_not(excuse)
        for claim in knowledge.refuted(pool):
            refuted += 1
            for values in product((0, 1), repeat=4):
                model = Model(TermExpansion())
                model.leaves.update(zip(pool, values, strict=False))
                assert not model[claim] or any(model[excuse] for excuse in excuses), seed
    assert refuted > 300


def test_what_follows_for_bounds_and_alignment_is_true():
    table.start_afresh()
    random, address, provenance, refuted = Random(0), variable("p", 8), variable("o", 16), 0
    for _ in range(300):
        if random.getrandbits(1):
            places = [
                (bits.plus(address, random.randrange(-70, 70)), const(8, random.randrange(9)))
                for _ in range(3)
            ]
            *sure, claim = (bounds.inside(provenance, *place, 0, False) for place in places)
        else:
            *sure, claim = (
                bounds.aligned(bits.plus(address, random.randrange(-8, 8)), 2 << random.randrange(3))
                for _ in range(2)
            )
        knowledge = Knowledge()
        for each in sure:
            knowledge.assume_not(bits.not_(each))
        if knowledge.refuted([bits.not_(claim)]):
            refuted += 1
            assert Queries().satisfy(bits.and_(*sure, bits.not_(claim)), 60) is None
    assert refuted > 10

"""Terms that are merged as one polynomial have one value."""

from random import Random

from lanewise.prove.terms import bits
from lanewise.prove.terms.polynomials import Polynomials
from lanewise.prove.terms.queries import Queries
from lanewise.prove.terms.table import const, fresh_terms, variable


def random_terms(random):
    terms = [variable(name, width) for name, width in zip("abc", (1, 2, 4), strict=True)]
    for _ in range(40):
        width = random.choice((2, 3, 4, 6))
        x, y = (random.choice((bits.zext, bits.sext))(random.choice(terms), width) for _ in range(2))
        y = random.choice((y, const(width, random.randrange(8))))
        test, op = bits.sign(random.choice(terms)), random.choice(("shl", "lshr", "ashr"))
        shifted = bits.shift(op, x, const(width, 1))
        options = bits.add(x, y), bits.sub(x, y), bits.mul(x, y), bits.not_(x), bits.ite(test, x, y), shifted
        terms.append(random.choice(options))
    return terms


def test_merging_keeps_values():
    random, changed = Random(0), 0
    for _ in range(60):
        with fresh_terms(60):
            terms, queries = random_terms(random), Queries()
            merged = list(map(Polynomials().merged, terms))
            changed += sum(x is not y for x, y in zip(terms, merged, strict=True))
            for model in [queries.random_model(choices=True) for _ in range(12)]:
                assert [model[each] for each in terms] == [model[each] for each in merged]
    assert changed > 20

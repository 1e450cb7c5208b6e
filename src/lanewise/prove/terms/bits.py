"""Build bit-vector terms in a normal form, so that two spellings of one value are mostly one term.

Sums are linear combinations. Constant shifts, masks and extensions are concatenations of slices.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .folding import signed
from .table import BUILDERS, FALSE, FOLDERS, TRUE, SmtTerm, const, make, spend

# Wider operands are nested and not flattened, which keeps long chains linear.
_FLAT = 40


def ones(width: int) -> SmtTerm:
    return const(width, -1)


def _number(term: SmtTerm) -> int:
    return term.number


def not_(x: SmtTerm) -> SmtTerm:
    if x.value >= 0:
        return const(x.width, ~x.value)
    return x.args[0] if x.op == "not" else make("not", x.width, (x,))


def and_(*terms: SmtTerm) -> SmtTerm:
    return _lattice("and", terms) if terms else TRUE


def or_(*terms: SmtTerm) -> SmtTerm:
    return _lattice("or", terms) if terms else FALSE


def _lattice(op: str, terms: Sequence[SmtTerm]) -> SmtTerm:
    width = terms[0].width
    full = (1 << width) - 1
    neutral = value = full if op == "and" else 0
    rest = []
    for term in terms:
        if term.value < 0:
            rest.append(term)
        else:
            value = value & term.value if neutral else value | term.value
    if not rest or value == full ^ neutral:
        return const(width, value)
    if len(rest) == 1 and value == neutral:
        return rest[0]
    if width > 1 and len(terms) == 2 and (sliced := _slicewise(op, terms[0], terms[1])):
        return sliced
    found: set[SmtTerm] = set()
    for term in rest:
        if term.op == op and len(term.args) <= _FLAT:
            found.update(term.args)
        else:
            found.add(term)
    for term in found:
        if term.op == "not":
            inner = term.args[0]
            if inner in found or (inner.op == op and found.issuperset(inner.args)):
                return const(width, full ^ neutral)
    if value != neutral:
        found.add(const(width, value))
    return found.pop() if len(found) == 1 else make(op, width, tuple(sorted(found, key=_number)))


def _plain_runs(term: SmtTerm) -> tuple[int, int]:
    """The bits that are written as constants, and their values."""
    if term.value >= 0:
        return (1 << term.width) - 1, term.value
    known = value = 0
    for part in term.args if term.op == "concat" else ():
        known, value = known << part.width, value << part.width
        if part.value >= 0:
            known, value = known | (1 << part.width) - 1, value | part.value
    return known, value


def _slicewise(op: str, x: SmtTerm, y: SmtTerm) -> SmtTerm | None:
    """A bitwise operation as a concatenation, if each bit is constant in one operand."""
    (known_x, value_x), (known_y, value_y) = _plain_runs(x), _plain_runs(y)
    if known_x | known_y != (1 << x.width) - 1:
        return None
    edges = 0
    for pattern in (known_x, value_x, known_y, value_y):
        edges |= pattern ^ pattern >> 1
    edges |= 1 << x.width - 1
    if edges.bit_count() > 8:
        return None
    parts, low = [], 0
    while edges:
        top = (edges & -edges).bit_length()
        pair = extract(x, low, top - low), extract(y, low, top - low)
        fixed, other = pair if pair[0].value >= 0 else pair[::-1]
        if fixed.value not in (0, (1 << fixed.width) - 1):
            return None
        parts.append(other if bool(fixed.value) == (op == "and") else fixed)
        low, edges = top, edges & edges - 1
    return concat(parts[::-1])


def xor(*terms: SmtTerm) -> SmtTerm:
    width, value = terms[0].width, 0
    found: set[SmtTerm] = set()
    for term in terms:
        if term.op == "not":
            term, value = term.args[0], ~value
        for each in term.args if term.op == "xor" and len(term.args) <= _FLAT else (term,):
            if each.value >= 0:
                value ^= each.value
            else:
                found ^= {each}
    fixed = const(width, value)
    if not found:
        return fixed
    inverted = fixed is ones(width)
    if fixed.value and not inverted:
        found.add(fixed)
    result = found.pop() if len(found) == 1 else make("xor", width, tuple(sorted(found, key=_number)))
    return not_(result) if inverted else result


def linear(width: int, scaled: Iterable[tuple[SmtTerm, int]], offset: int = 0) -> SmtTerm:
    """The sum of `offset` and each term times its factor."""
    mask = (1 << width) - 1
    factors: dict[SmtTerm, int] = {}
    for term, factor in scaled:
        if term.value >= 0:
            offset += term.value * factor
        elif term.op == "sum" and len(term.args) <= _FLAT:
            offset += term.detail[1] * factor
            for inner, inner_factor in zip(term.args, term.detail[0], strict=True):
                factors[inner] = factors.get(inner, 0) + inner_factor * factor
        else:
            factors[term] = factors.get(term, 0) + factor
    args = sorted([term for term, factor in factors.items() if factor & mask], key=_number)
    offset &= mask
    if width == 1:
        return xor(const(1, offset), *args)
    if not args:
        return const(width, offset)
    kept = tuple([factors[term] & mask for term in args])
    return args[0] if kept == (1,) and not offset else make("sum", width, tuple(args), (kept, offset))


def add(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return linear(x.width, ((x, 1), (y, 1)))


def sub(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return linear(x.width, ((x, 1), (y, -1)))


def plus(x: SmtTerm, offset: int) -> SmtTerm:
    return linear(x.width, ((x, 1),), offset) if offset else x


def split_offset(x: SmtTerm) -> tuple[SmtTerm | None, int]:
    """A term without its constant summand, and that summand, signed."""
    if x.value >= 0:
        return None, signed(x.value, x.width)
    if x.op != "sum":
        return x, 0
    if x.split is None:
        factors, offset = x.detail
        base = x.args[0] if factors == (1,) else make("sum", x.width, x.args, (factors, 0))
        x.split = base, signed(offset, x.width)
    return x.split


def mul(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    if x.value >= 0:
        x, y = y, x
    if y.value >= 0:
        return linear(x.width, ((x, y.value),))
    return and_(x, y) if x.width == 1 else make("mul", x.width, (x, y) if x.number < y.number else (y, x))


def _folded(op: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    term = make(op, width, (x, y))
    return const(width, FOLDERS[op](term, [x.value, y.value])) if min(x.value, y.value) >= 0 else term


def divide(op: str, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    """`udiv`, `urem`, `sdiv` or `srem`, with SMT-LIB's results for a zero divisor."""
    if op[0] == "u" and y.value > 0 and y.value.bit_count() == 1:
        if op == "urem":
            return and_(x, plus(y, -1))
        return shift("lshr", x, const(x.width, y.value.bit_length() - 1))
    if op[0] == "s" and x.value < 0 and 1 < y.value < 1 << x.width - 1 and y.value.bit_count() == 1:
        count = y.value.bit_length() - 1
        quotient = shift("ashr", add(x, zext(sext(sign(x), count), x.width)), const(x.width, count))
        return quotient if op == "sdiv" else sub(x, shift("shl", quotient, const(x.width, count)))
    return _folded(op, x.width, x, y)


def shift(op: str, x: SmtTerm, amount: SmtTerm) -> SmtTerm:
    """`shl`, `lshr` or `ashr`. Too large an amount shifts everything out."""
    width, count = x.width, amount.value
    if count < 0:
        return x if x.value == 0 else make(op, width, (x, amount))
    if op == "ashr":
        count = min(count, width - 1)
        return sext(extract(x, count, width - count), width)
    if count == 0 or count >= width:
        return const(width, 0) if count else x
    if op == "shl":
        return concat([extract(x, 0, width - count), const(count, 0)])
    return zext(extract(x, count, width - count), width)


def extract(x: SmtTerm, low: int, width: int) -> SmtTerm:
    if width == x.width:
        return x
    op = x.op
    if op == "const":
        return const(width, x.value >> low)
    if op == "extract":
        return extract(x.args[0], low + x.detail, width)
    if op == "concat":
        spend(len(x.args))
        parts, start = [], x.width
        for part in x.args:
            start -= part.width
            first, last = max(low, start), min(low + width, start + part.width)
            if first < last:
                parts.append(extract(part, first - start, last - first))
        return concat(parts)
    if op == "sext":
        inner = x.args[0]
        first = min(low, inner.width - 1)
        return sext(extract(inner, first, min(width, inner.width - first)), width)
    if op == "not":
        return not_(extract(x.args[0], low, width))
    if op == "ite" and (min(x.args[1].value, x.args[2].value) >= 0 or is_undef_input(x)):
        return ite(x.args[0], extract(x.args[1], low, width), extract(x.args[2], low, width))
    return make("extract", width, (x,), low)


def is_undef_input(term: SmtTerm) -> bool:
    """Whether it is bits of an argument that may be undef. Each slice of one is a term of its own."""
    name = term.args[0].detail if term.op == "ite" else None
    return isinstance(name, str) and name.endswith("(undef)")


def sign(x: SmtTerm) -> SmtTerm:
    return extract(x, x.width - 1, 1)


def concat(parts: Sequence[SmtTerm]) -> SmtTerm:
    """The first part is the highest."""
    if len(parts) == 1:
        return parts[0]
    merged: list[SmtTerm] = []
    for part in parts:
        for each in part.args if part.op == "concat" else (part,):
            joined = _join(merged[-1], each) if merged else None
            if joined is None:
                merged.append(each)
            else:
                merged[-1] = joined
    return merged[0] if len(merged) == 1 else make("concat", sum([p.width for p in merged]), tuple(merged))


def _join(high: SmtTerm, low: SmtTerm) -> SmtTerm | None:
    op, width = high.op, high.width + low.width
    if op == "sext" and high.args[0].width == 1 and high.args[0] is sign(low):
        return sext(low, width)
    if op != low.op:
        return None
    if op == "const":
        return const(width, high.value << low.width | low.value)
    if op == "extract" and high.args == low.args and high.detail == low.detail + low.width:
        return extract(low.args[0], low.detail, width)
    if op == "ite" and high.args[0] is low.args[0] and is_undef_input(high):
        return ite(high.args[0], *[concat([high.args[arm], low.args[arm]]) for arm in (1, 2)])
    if op == "not" and (inner := _join(high.args[0], low.args[0])):
        return not_(inner)
    return None


def zext(x: SmtTerm, width: int) -> SmtTerm:
    """Zero-extend or truncate."""
    return extract(x, 0, width) if width <= x.width else concat([const(width - x.width, 0), x])


def sext(x: SmtTerm, width: int) -> SmtTerm:
    """Sign-extend or truncate."""
    if width <= x.width:
        return extract(x, 0, width)
    if x.value >= 0:
        return const(width, signed(x.value, x.width))
    if x.op == "concat" and x.args[0].value >= 0:
        return concat([sext(x.args[0], width - x.width + x.args[0].width), *x.args[1:]])
    return make("sext", width, x.args if x.op == "sext" else (x,))


def ite(test: SmtTerm, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    if x is y or test is TRUE:
        return x
    if test is FALSE:
        return y
    if test.op == "not":
        test, x, y = test.args[0], y, x
    if x.op == "ite" and x.args[0] is test:
        x = x.args[1]
    if y.op == "ite" and y.args[0] is test:
        y = y.args[2]
    if x.width == 1:
        if x.value >= 0 or x is test:
            return and_(not_(test), y) if x is FALSE else or_(test, y)
        if y.value >= 0 or y is test:
            return or_(not_(test), x) if y is TRUE else and_(test, x)
    return x if x is y else make("ite", x.width, (test, x, y))


def eq(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    if x is y:
        return TRUE
    if x.value >= 0:
        x, y = y, x
    if x.width == 1:
        return not_(xor(x, y))
    if y.value >= 0:
        if x.value >= 0:
            return FALSE
        if x.op == "concat":
            tests, low = [], x.width
            for part in x.args:
                low -= part.width
                tests.append(eq(part, extract(y, low, part.width)))
            return and_(*tests)
        if x.op == "sext":
            narrow = extract(y, 0, x.args[0].width)
            return eq(x.args[0], narrow) if sext(narrow, x.width) is y else FALSE
        if x.op == "not":
            return eq(x.args[0], not_(y))
        if x.op == "xor" and (fixed := [arg for arg in x.args if arg.value >= 0]):
            return eq(xor(x, *fixed), xor(y, *fixed))
        if x.op == "ite" and x.args[1].value >= 0 and x.args[2].value >= 0:
            return ite(x.args[0], eq(x.args[1], y), eq(x.args[2], y))
    if x.op == "sum" or y.op == "sum":
        gap = sub(x, y)
        if gap.value >= 0:
            return FALSE if gap.value else TRUE
    return make("eq", 1, (x, y) if x.number < y.number else (y, x))


def ne(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return not_(eq(x, y))


def is_zero(x: SmtTerm) -> SmtTerm:
    return eq(x, const(x.width, 0))


def upper_bound(x: SmtTerm, depth: int = 4) -> int:
    full = (1 << x.width) - 1
    if x.value >= 0 or not depth:
        return full if x.value < 0 else x.value
    if x.op == "urem" and x.args[1].value > 0:
        return x.args[1].value - 1
    if x.op not in ("concat", "and", "ite", "sum"):
        return full
    bounds = [upper_bound(arg, depth - 1) for arg in x.args]
    if x.op in ("and", "ite"):
        return min(bounds) if x.op == "and" else max(bounds[1:])
    return min(full, FOLDERS[x.op](x, bounds))


def ult(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    if x is y or (x.value >= 0 and upper_bound(y) <= x.value) or y.value == 0:
        return FALSE
    if y.value >= 0 and upper_bound(x) < y.value:
        return TRUE
    if x.value == 0 or y.value == 1:
        return not_(is_zero(y)) if x.value == 0 else is_zero(x)
    return _folded("ult", 1, x, y)


def slt(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    if x is y:
        return FALSE
    if y.value == 0:
        return sign(x)
    return not_(sign(y)) if x is ones(x.width) else _folded("slt", 1, x, y)


def ule(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return not_(ult(y, x))


BUILDERS.update(
    {
        "not": lambda t, a: not_(*a),
        "and": lambda t, a: and_(*a),
        "or": lambda t, a: or_(*a),
        "xor": lambda t, a: xor(*a),
        "sum": lambda t, a: linear(t.width, zip(a, t.detail[0], strict=True), t.detail[1]),
        "mul": lambda t, a: mul(*a),
        **dict.fromkeys(("udiv", "urem", "sdiv", "srem"), lambda t, a: divide(t.op, *a)),
        **dict.fromkeys(("shl", "lshr", "ashr"), lambda t, a: shift(t.op, *a)),
        "extract": lambda t, a: extract(a[0], t.detail, t.width),
        "concat": lambda t, a: concat(a),
        "sext": lambda t, a: sext(a[0], t.width),
        "ite": lambda t, a: ite(*a),
        "eq": lambda t, a: eq(*a),
        "ult": lambda t, a: ult(*a),
        "slt": lambda t, a: slt(*a),
    }
)

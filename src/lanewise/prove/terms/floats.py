"""Terms for floating-point encodings. Tests and comparisons are plain bit arithmetic."""

from __future__ import annotations

from ...ir import Type
from . import ieee
from .bits import and_, concat, eq, extract, is_zero, ite, not_, or_, sign, ult
from .ieee import FORMATS, FloatFormat
from .table import BUILDERS, EXPANDERS, FALSE, FOLDERS, SmtTerm, const, make, unknown


def operation(name: str, form: FloatFormat, width: int, *operands: SmtTerm) -> SmtTerm:
    """One of those in `ieee.compute`."""
    args = list(operands) if name.endswith("tofp") else [_any_nan(operand, form) for operand in operands]
    if name in ("fadd", "fmul", "fma") and args[0].number > args[1].number:
        args[:2] = args[1], args[0]
    term = make("float", width, tuple(args), (name, form))
    return const(width, _fold(term, [a.value for a in args])) if all(a.value >= 0 for a in args) else term


def _fold(term: SmtTerm, values: list[int]) -> int:
    return ieee.compute(term.detail[0], term.detail[1], values, term.args[0].width, term.width)


def with_nan(result: SmtTerm, wish: SmtTerm, form: FloatFormat) -> SmtTerm:
    """`result`, but for a NaN, which has the bits `wish` if those are a NaN too."""
    if result.value >= 0 and (wish.value >= 0 or _is_nan(result, form) is FALSE):
        return _expand_nan(result, wish, form)
    return make("nan", result.width, (result, wish), form)


def _expand_nan(result: SmtTerm, wish: SmtTerm, form: FloatFormat) -> SmtTerm:
    return ite(_is_nan(result, form), ite(_is_nan(wish, form), wish, const(form.width, form.nan)), result)


def _any_nan(x: SmtTerm, form: FloatFormat) -> SmtTerm:
    """A term that differs at most in which NaN it is."""
    if x.op == "concat" and len(x.args) == 2 and x.args[1].op == "extract":
        whole = x.args[1].args[0]
        if whole.op == "nan" and whole.detail == form and x is negate(whole):
            return negate(whole.args[0])
    return x.args[0] if x.op == "nan" and x.detail == form else x


def magnitude(x: SmtTerm) -> SmtTerm:
    return extract(x, 0, x.width - 1)


def with_sign(x: SmtTerm, negative: SmtTerm) -> SmtTerm:
    return concat([negative, magnitude(x)])


def negate(x: SmtTerm) -> SmtTerm:
    return with_sign(x, not_(sign(x)))


def _is_nan(x: SmtTerm, form: FloatFormat) -> SmtTerm:
    return ult(const(x.width - 1, form.infinity), magnitude(_any_nan(x, form)))


def is_nan(x: SmtTerm, type: Type) -> SmtTerm:
    form = FORMATS.get(type.text)
    return _is_nan(x, form) if form else unknown(f"{type} arithmetic (NaN)", 1, x)


def is_infinite(x: SmtTerm, type: Type) -> SmtTerm:
    form = FORMATS.get(type.text)
    if form is None:
        return unknown(f"{type} arithmetic (infinity)", 1, x)
    return eq(magnitude(_any_nan(x, form)), const(x.width - 1, form.infinity))


def is_any_zero(x: SmtTerm, type: Type) -> SmtTerm:
    form = FORMATS.get(type.text)
    return is_zero(magnitude(_any_nan(x, form))) if form else unknown(f"{type} arithmetic (zero)", 1, x)


def precedes(x: SmtTerm, y: SmtTerm) -> SmtTerm:
    """The order of numbers in which -0 is below +0."""
    below, above = ult(magnitude(x), magnitude(y)), ult(magnitude(y), magnitude(x))
    return ite(sign(x), or_(not_(sign(y)), above), and_(not_(sign(y)), below))


def compare(predicate: str, x: SmtTerm, y: SmtTerm, type: Type) -> SmtTerm:
    if predicate in ("true", "false"):
        return const(1, predicate == "true")
    if type.text not in FORMATS:
        return unknown(f"{type} arithmetic ({predicate})", 1, x, y)
    x, y = _any_nan(x, FORMATS[type.text]), _any_nan(y, FORMATS[type.text])
    unordered = or_(is_nan(x, type), is_nan(y, type))
    if predicate in ("ord", "uno"):
        return unordered if predicate == "uno" else not_(unordered)
    zeros, relation = and_(is_any_zero(x, type), is_any_zero(y, type)), predicate[1:]
    if relation in ("eq", "ne"):
        holds = or_(zeros, eq(x, y))
    else:
        holds = and_(not_(zeros), precedes(x, y) if relation in ("lt", "ge") else precedes(y, x))
    if relation in ("ne", "ge", "le"):
        holds = not_(holds)
    return or_(unordered, holds) if predicate[0] == "u" else and_(not_(unordered), holds)


def in_classes(x: SmtTerm, classes: int, type: Type) -> SmtTerm:
    """The test of `llvm.is.fpclass`."""
    form = FORMATS.get(type.text)
    if form is None:
        return unknown(f"{type} arithmetic (classes {classes})", 1, x)
    nan, infinite, zero = is_nan(x, type), is_infinite(x, type), is_any_zero(x, type)
    quiet, tiny = extract(x, form.fraction - 1, 1), is_zero(extract(x, form.fraction, form.exponent))
    sizes = [zero, and_(tiny, not_(zero)), not_(or_(tiny, nan, infinite)), infinite]
    tests = [and_(nan, not_(quiet)), and_(nan, quiet)]
    tests += [and_(sign(x), size) for size in sizes[::-1]] + [and_(not_(sign(x)), size) for size in sizes]
    return or_(*[test for bit, test in enumerate(tests) if classes >> bit & 1])


FOLDERS["float"] = _fold
BUILDERS["float"] = lambda term, args: operation(term.detail[0], term.detail[1], term.width, *args)
BUILDERS["nan"] = lambda term, args: with_nan(args[0], args[1], term.detail)
EXPANDERS["nan"] = lambda term, args: _expand_nan(args[0], args[1], term.detail)

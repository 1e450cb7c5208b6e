"""The one place that talks to Bitwuzla."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable
from typing import Any

import bitwuzla  # type: ignore[import-not-found]
from bitwuzla import Kind, Option, Result, RoundingMode

from .ieee import FORMATS, Format
from .model import Model
from .terms import OutOfTime, Term, check_time, time_left, walk

Native = Any
_PLAIN = {
    "not": Kind.BV_NOT,
    "and": Kind.BV_AND,
    "or": Kind.BV_OR,
    "xor": Kind.BV_XOR,
    "mul": Kind.BV_MUL,
    "udiv": Kind.BV_UDIV,
    "urem": Kind.BV_UREM,
    "sdiv": Kind.BV_SDIV,
    "srem": Kind.BV_SREM,
    "shl": Kind.BV_SHL,
    "lshr": Kind.BV_SHR,
    "ashr": Kind.BV_ASHR,
    "concat": Kind.BV_CONCAT,
}
_LOGIC = {"not": Kind.NOT, "and": Kind.AND, "or": Kind.OR, "xor": Kind.XOR}
_TESTS = {"eq": Kind.EQUAL, "ult": Kind.BV_ULT, "slt": Kind.BV_SLT}
_ARITHMETIC = {
    "fadd": Kind.FP_ADD,
    "fmul": Kind.FP_MUL,
    "fdiv": Kind.FP_DIV,
    "fma": Kind.FP_FMA,
    "sqrt": Kind.FP_SQRT,
}
_ROUNDINGS = {
    "floor": RoundingMode.RTN,
    "ceil": RoundingMode.RTP,
    "trunc": RoundingMode.RTZ,
    "round": RoundingMode.RNA,
    "roundeven": RoundingMode.RNE,
}
_MEMORY_LIMIT_MB = 4096

observer: Callable[[Any], None] | None = None
"""Called with the solver before each query, for a benchmark that gives the same queries to another."""


def solve(formula: Term, model: Model, seconds: float, exact_floats: bool) -> bool:
    """Whether an expanded formula can hold; if so, `model` is filled in. It raises OutOfTime.

    Without `exact_floats`, float operations are unknown functions, so only "no" can be relied on. The
    remainder always is one.
    """
    deadline = time.monotonic() + min(seconds, time_left())
    translation = _Translation(exact_floats)
    options = bitwuzla.Options()
    options.set(Option.PRODUCE_MODELS, True)
    options.set(Option.MEMORY_LIMIT, _MEMORY_LIMIT_MB)
    solver = bitwuzla.Bitwuzla(translation.manager, options)
    terms = walk([formula])
    for term in terms:
        translation.add(term)
    solver.assert_formula(translation.test(formula), *translation.definitions)
    if observer is not None:
        observer(solver)
    result = _check(solver, deadline)
    if result == Result.UNKNOWN:
        check_time()
        raise OutOfTime
    if result == Result.SAT:

        def value(term: Term) -> int:
            return (
                term.value if term.value >= 0 else int(solver.get_value(translation.bits(term)).value(2), 2)
            )

        for term in terms:
            if term.op in ("var", "apply"):
                model.leaves[model.key(term, map(value, term.args))] = value(term)
    return bool(result == Result.SAT)


def _check(solver: Native, deadline: float) -> Native:
    """An exception cannot pass through the solver, so Ctrl-C is noted, and raised once it has stopped."""
    interrupted: list[object] = []
    solver.configure_terminator(lambda: bool(interrupted) or time.monotonic() > deadline)
    listens = threading.current_thread() is threading.main_thread() and callable(
        signal.getsignal(signal.SIGINT)
    )
    if not listens:
        return solver.check_sat()
    handler = signal.signal(signal.SIGINT, lambda number, frame: interrupted.append(number))
    try:
        return solver.check_sat()
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupted:
            signal.raise_signal(signal.SIGINT)


class _Translation:
    """A term of one bit is a Boolean or a bit-vector, whichever is asked for."""

    def __init__(self, exact_floats: bool) -> None:
        self.exact_floats = exact_floats
        self.manager = bitwuzla.TermManager()
        self.make = self.manager.mk_term
        self.definitions: list[Native] = []
        self._bits: dict[Term, Native] = {}
        self._tests: dict[Term, Native] = {}
        self._functions: dict[object, Native] = {}
        self._one, self._zero = self._number(1, 1), self._number(1, 0)

    def _number(self, width: int, value: int) -> Native:
        return self.manager.mk_bv_value(self.manager.mk_bv_sort(width), f"{value:x}", 16)

    def bits(self, term: Term) -> Native:
        if term not in self._bits:
            self._bits[term] = self.make(Kind.ITE, [self._tests[term], self._one, self._zero])
        return self._bits[term]

    def test(self, term: Term) -> Native:
        if term not in self._tests:
            self._tests[term] = self.make(Kind.EQUAL, [self._bits[term], self._one])
        return self._tests[term]

    def add(self, term: Term) -> None:
        op, args = term.op, term.args
        if op in _TESTS:
            self._tests[term] = self.make(_TESTS[op], [self.bits(arg) for arg in args])
        elif term.width == 1 and op in _LOGIC:
            self._tests[term] = self.make(_LOGIC[op], [self.test(arg) for arg in args])
        elif op == "ite":
            self._bits[term] = self.make(
                Kind.ITE, [self.test(args[0]), self.bits(args[1]), self.bits(args[2])]
            )
        else:
            self._bits[term] = self._vector(term, [self.bits(arg) for arg in args])

    def _vector(self, term: Term, args: list[Native]) -> Native:
        op, width = term.op, term.width
        if op in _PLAIN:
            return self.make(_PLAIN[op], args)
        if op == "const":
            return self._number(width, term.value)
        if op == "extract":
            return self.make(Kind.BV_EXTRACT, args, [term.detail + width - 1, term.detail])
        if op == "sext":
            return self.make(Kind.BV_SIGN_EXTEND, args, [width - term.args[0].width])
        if op == "sum":
            return self._sum(term, args)
        if op == "float" and self.exact_floats and term.detail[0] != "frem":
            return self._float(term, args)
        assert op in ("var", "apply", "float"), op
        return self._unknown((op, term.detail, width, *[arg.width for arg in term.args]), term, args)

    def _unknown(self, key: object, term: Term, args: list[Native]) -> Native:
        manager = self.manager
        if key not in self._functions:
            sort = manager.mk_bv_sort(term.width)
            sort = manager.mk_fun_sort([arg.sort() for arg in args], sort) if args else sort
            self._functions[key] = manager.mk_const(sort, f"x{len(self._functions)}")
        function = self._functions[key]
        if term.op == "float" and term.detail[0] in ("fadd", "fmul", "fma"):
            # Operands in the order of their values make the function commutative.
            swapped = self.make(Kind.BV_ULT, args[:2])
            args = [self.make(Kind.ITE, [swapped, args[at], args[1 - at]]) for at in (0, 1)] + args[2:]
        return self.make(Kind.APPLY, [function, *args]) if args else function

    def _sum(self, term: Term, args: list[Native]) -> Native:
        (factors, offset), width = term.detail, term.width
        total = None
        for arg, factor in zip(args, factors, strict=True):
            negative = factor > 1 << width - 1
            size = (1 << width) - factor if negative else factor
            if size.bit_count() > 1:
                arg = self.make(Kind.BV_MUL, [arg, self._number(width, size)])
            elif size > 1:
                arg = self.make(Kind.BV_SHL, [arg, self._number(width, size.bit_length() - 1)])
            if total is None:
                total = self.make(Kind.BV_NEG, [arg]) if negative else arg
            else:
                total = self.make(Kind.BV_SUB if negative else Kind.BV_ADD, [total, arg])
        return self.make(Kind.BV_ADD, [total, self._number(width, offset)]) if offset else total

    def _float(self, term: Term, args: list[Native]) -> Native:
        (name, form), make, mode = term.detail, self.make, self.manager.mk_rm_value
        nearest, result_form = mode(RoundingMode.RNE), FORMATS.get(name, form)
        if name in ("sitofp", "uitofp"):
            kind = Kind.FP_TO_FP_FROM_SBV if name == "sitofp" else Kind.FP_TO_FP_FROM_UBV
            wide = make(Kind.BV_SIGN_EXTEND if name == "sitofp" else Kind.BV_ZERO_EXTEND, args, [1])
            return self._encoded(make(kind, [nearest, wide], _sizes(form)), form)
        numbers = [make(Kind.FP_TO_FP_FROM_BV, [arg], _sizes(form)) for arg in args]
        if name == "toint":
            return make(Kind.FP_TO_SBV, [mode(RoundingMode.RTZ), *numbers], [term.width])
        if name in _ARITHMETIC:
            result = make(_ARITHMETIC[name], [nearest, *numbers])
        elif name in _ROUNDINGS:
            result = make(Kind.FP_RTI, [mode(_ROUNDINGS[name]), *numbers])
        else:
            result = make(Kind.FP_TO_FP_FROM_FP, [nearest, *numbers], _sizes(result_form))
        return self._encoded(result, result_form)

    def _encoded(self, number: Native, form: Format) -> Native:
        bits = self.manager.mk_const(self.manager.mk_bv_sort(form.width), f"f{len(self.definitions)}")
        self.definitions.append(
            self.make(Kind.EQUAL, [self.make(Kind.FP_TO_FP_FROM_BV, [bits], _sizes(form)), number])
        )
        return self.make(
            Kind.ITE, [self.make(Kind.FP_IS_NAN, [number]), self._number(form.width, form.nan), bits]
        )


def _sizes(form: Format) -> list[int]:
    return [form.exponent, form.fraction + 1]

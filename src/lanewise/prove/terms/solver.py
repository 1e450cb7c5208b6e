"""The one place that talks to Bitwuzla."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ...ir import Error
from ..limits import MEMORY_MB, OutOfTime, Undecided, check_limits, memory_usage, out_of_memory, time_left
from .ieee import FORMATS, FloatFormat
from .model import Model
from .table import TRUE, SmtTerm, spend, walk

BitwuzlaObject = Any
_PLAIN = {
    "not": "BV_NOT",
    "and": "BV_AND",
    "or": "BV_OR",
    "xor": "BV_XOR",
    "mul": "BV_MUL",
    "udiv": "BV_UDIV",
    "urem": "BV_UREM",
    "sdiv": "BV_SDIV",
    "srem": "BV_SREM",
    "shl": "BV_SHL",
    "lshr": "BV_SHR",
    "ashr": "BV_ASHR",
    "concat": "BV_CONCAT",
}
_LOGIC = {"not": "NOT", "and": "AND", "or": "OR", "xor": "XOR"}
_TESTS = {"eq": "EQUAL", "ult": "BV_ULT", "slt": "BV_SLT"}
_ARITHMETIC = {
    "fadd": "FP_ADD",
    "fmul": "FP_MUL",
    "fdiv": "FP_DIV",
    "fma": "FP_FMA",
    "sqrt": "FP_SQRT",
}
_ROUNDINGS = {
    "floor": "RTN",
    "ceil": "RTP",
    "trunc": "RTZ",
    "round": "RNA",
    "roundeven": "RNE",
}
# From this width on, a product or a quotient is worked out only as far as a question needs.
_ABSTRACTED_WIDTH = 32
_CAN_MEASURE = memory_usage() is not None

observer: Callable[[Any], None] | None = None
"""Called with the solver before each query, for a benchmark that gives the same queries to another."""


class MissingSolver(Error):
    pass


def load_solver() -> BitwuzlaObject:
    """Its module. It is no dependency where it has no wheel, since all else works without it."""
    try:
        return import_module("bitwuzla")
    except ImportError as error:
        raise MissingSolver(
            f"a proof needs the solver Bitwuzla ({error}). Install it with: pip install 'bitwuzla>=0.11'\n"
            "It has wheels for CPython 3.11 to 3.14 on Linux with glibc, macOS 15 or later, and Windows on "
            "x86-64. Elsewhere pip builds it, which takes a C++ compiler, GMP and MPFR."
        ) from None


def solve(formula: SmtTerm, model: Model | None, seconds: float, exact_floats: bool) -> bool:
    """Whether an expanded formula can hold; if so, `model` is filled in. It raises Undecided.

    Without `exact_floats`, float operations are unknown functions, so only "no" can be relied on. The
    remainder always is one.
    """
    deadline, session = time.monotonic() + seconds, Session(exact_floats, model is not None)
    session.assume(formula)
    return session.solve(TRUE, model, deadline - time.monotonic())


class Session:
    """One solver for many questions under the same assumptions, which keeps what it learns."""

    def __init__(self, exact_floats: bool, gives_models: bool) -> None:
        self._library = library = load_solver()
        self._translation = _Translation(exact_floats)
        options = library.Options()
        options.set(library.Option.PRODUCE_MODELS, gives_models)
        if not exact_floats:
            options.set(library.Option.ABSTRACTION_BV_SIZE, _ABSTRACTED_WIDTH)
        if not _CAN_MEASURE:
            # This limit counts the whole process.
            options.set(library.Option.MEMORY_LIMIT, MEMORY_MB)
        self._solver = library.Bitwuzla(self._translation.manager, options)
        self._terms: dict[SmtTerm, None] = {}
        self._defined = 0

    def _test(self, formula: SmtTerm) -> BitwuzlaObject:
        translation = self._translation
        for term in walk([formula], lambda term: term not in self._terms):
            spend(16)
            translation.add(term)
            self._terms[term] = None
        if fresh := translation.definitions[self._defined :]:
            self._solver.assert_formula(*fresh)
            self._defined += len(fresh)
        return translation.test(formula)

    def assume(self, formula: SmtTerm) -> None:
        self._solver.assert_formula(self._test(formula))

    def solve(self, formula: SmtTerm, model: Model | None, seconds: float) -> bool:
        deadline, solver, results = (
            time.monotonic() + min(seconds, time_left()),
            self._solver,
            self._library.Result,
        )
        tests = [] if formula is TRUE else [self._test(formula)]
        if observer is not None and not tests:
            observer(solver)
        result = _check(solver, tests, deadline)
        if result == results.UNKNOWN:
            raise OutOfTime if time.monotonic() > deadline else out_of_memory()

        def value(term: SmtTerm) -> int:
            bits = self._translation.bits(term)
            return term.value if term.value >= 0 else int(solver.get_value(bits).value(2), 2)

        for term in self._terms if result == results.SAT and model is not None else ():
            if model is not None and term.op in ("var", "apply"):
                model.leaves[model.key(term, map(value, term.args))] = value(term)
        return bool(result == results.SAT)


def _check(solver: BitwuzlaObject, tests: list[BitwuzlaObject], deadline: float) -> BitwuzlaObject:
    """An exception cannot pass through the solver, so a signal or a limit is held back until it has
    stopped."""
    received: list[int] = []
    reached: list[Undecided] = []

    def must_stop() -> bool:
        try:
            if not reached:
                check_limits()
        except Undecided as limit:
            reached.append(limit)
        return bool(received or reached) or time.monotonic() > deadline

    solver.configure_terminator(must_stop)
    handlers = {
        number: signal.signal(number, lambda number, frame: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
        if threading.current_thread() is threading.main_thread() and callable(signal.getsignal(number))
    }
    try:
        result = solver.check_sat(*tests)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in received:
            signal.raise_signal(each)
    if reached or received:
        raise reached[0] if reached else Undecided("a signal stopped the solver")
    return result


class _Translation:
    """A term of one bit is a Boolean or a bit-vector, whichever is asked for."""

    def __init__(self, exact_floats: bool) -> None:
        self.exact_floats = exact_floats
        self._library = load_solver()
        self.manager = self._library.TermManager()
        self.definitions: list[BitwuzlaObject] = []
        self._bits: dict[SmtTerm, BitwuzlaObject] = {}
        self._tests: dict[SmtTerm, BitwuzlaObject] = {}
        self._functions: dict[object, BitwuzlaObject] = {}
        self._one, self._zero = self._number(1, 1), self._number(1, 0)

    def make(self, kind: str, *args: object) -> BitwuzlaObject:
        return self.manager.mk_term(getattr(self._library.Kind, kind), *args)

    def _mode(self, name: str) -> BitwuzlaObject:
        return self.manager.mk_rm_value(getattr(self._library.RoundingMode, name))

    def _number(self, width: int, value: int) -> BitwuzlaObject:
        return self.manager.mk_bv_value(self.manager.mk_bv_sort(width), f"{value:x}", 16)

    def bits(self, term: SmtTerm) -> BitwuzlaObject:
        if term not in self._bits:
            self._bits[term] = self.make("ITE", [self._tests[term], self._one, self._zero])
        return self._bits[term]

    def test(self, term: SmtTerm) -> BitwuzlaObject:
        if term not in self._tests:
            self._tests[term] = self.make("EQUAL", [self._bits[term], self._one])
        return self._tests[term]

    def add(self, term: SmtTerm) -> None:
        op, args = term.op, term.args
        if op in _TESTS:
            self._tests[term] = self.make(_TESTS[op], [self.bits(arg) for arg in args])
        elif term.width == 1 and op in _LOGIC:
            self._tests[term] = self.make(_LOGIC[op], [self.test(arg) for arg in args])
        elif op == "ite":
            self._bits[term] = self.make("ITE", [self.test(args[0]), self.bits(args[1]), self.bits(args[2])])
        else:
            self._bits[term] = self._vector(term, [self.bits(arg) for arg in args])

    def _vector(self, term: SmtTerm, args: list[BitwuzlaObject]) -> BitwuzlaObject:
        op, width = term.op, term.width
        if op in _PLAIN:
            return self.make(_PLAIN[op], args)
        if op == "const":
            return self._number(width, term.value)
        if op == "extract":
            return self.make("BV_EXTRACT", args, [term.detail + width - 1, term.detail])
        if op == "sext":
            return self.make("BV_SIGN_EXTEND", args, [width - term.args[0].width])
        if op == "sum":
            return self._sum(term, args)
        if op == "float" and self.exact_floats and term.detail[0] != "frem":
            return self._float(term, args)
        assert op in ("var", "apply", "float"), op
        return self._unknown((op, term.detail, width, *[arg.width for arg in term.args]), term, args)

    def _unknown(self, key: object, term: SmtTerm, args: list[BitwuzlaObject]) -> BitwuzlaObject:
        manager = self.manager
        if key not in self._functions:
            sort = manager.mk_bv_sort(term.width)
            sort = manager.mk_fun_sort([arg.sort() for arg in args], sort) if args else sort
            self._functions[key] = manager.mk_const(sort, f"x{len(self._functions)}")
        function = self._functions[key]
        if term.op == "float" and term.detail[0] in ("fadd", "fmul", "fma"):
            # Operands in the order of their values make the function commutative.
            swapped = self.make("BV_ULT", args[:2])
            args = [self.make("ITE", [swapped, args[at], args[1 - at]]) for at in (0, 1)] + args[2:]
        return self.make("APPLY", [function, *args]) if args else function

    def _sum(self, term: SmtTerm, args: list[BitwuzlaObject]) -> BitwuzlaObject:
        (factors, offset), width = term.detail, term.width
        total = None
        for arg, factor in zip(args, factors, strict=True):
            negative = factor > 1 << width - 1
            size = (1 << width) - factor if negative else factor
            if size.bit_count() > 1:
                arg = self.make("BV_MUL", [arg, self._number(width, size)])
            elif size > 1:
                arg = self.make("BV_SHL", [arg, self._number(width, size.bit_length() - 1)])
            if total is None:
                total = self.make("BV_NEG", [arg]) if negative else arg
            else:
                total = self.make("BV_SUB" if negative else "BV_ADD", [total, arg])
        return self.make("BV_ADD", [total, self._number(width, offset)]) if offset else total

    def _float(self, term: SmtTerm, args: list[BitwuzlaObject]) -> BitwuzlaObject:
        (name, form), make, mode = term.detail, self.make, self._mode
        nearest, result_form = mode("RNE"), FORMATS.get(name, form)
        if name in ("sitofp", "uitofp"):
            kind = "FP_TO_FP_FROM_SBV" if name == "sitofp" else "FP_TO_FP_FROM_UBV"
            wide = make("BV_SIGN_EXTEND" if name == "sitofp" else "BV_ZERO_EXTEND", args, [1])
            return self._encoded(make(kind, [nearest, wide], _sizes(form)), form)
        numbers = [make("FP_TO_FP_FROM_BV", [arg], _sizes(form)) for arg in args]
        if name == "toint":
            return make("FP_TO_SBV", [mode("RTZ"), *numbers], [term.width])
        if name in _ARITHMETIC:
            result = make(_ARITHMETIC[name], [nearest, *numbers])
        elif name in _ROUNDINGS:
            result = make("FP_RTI", [mode(_ROUNDINGS[name]), *numbers])
        else:
            result = make("FP_TO_FP_FROM_FP", [nearest, *numbers], _sizes(result_form))
        return self._encoded(result, result_form)

    def _encoded(self, number: BitwuzlaObject, form: FloatFormat) -> BitwuzlaObject:
        bits = self.manager.mk_const(self.manager.mk_bv_sort(form.width), f"f{len(self.definitions)}")
        self.definitions.append(
            self.make("EQUAL", [self.make("FP_TO_FP_FROM_BV", [bits], _sizes(form)), number])
        )
        return self.make("ITE", [self.make("FP_IS_NAN", [number]), self._number(form.width, form.nan), bits])


def _sizes(form: FloatFormat) -> list[int]:
    return [form.exponent, form.fraction + 1]

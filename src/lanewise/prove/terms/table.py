"""Terms: shared bit-vector expressions. Equal terms are one object, and a truth value has one bit.

`bits`, `floats` and `contents` build them, simplifying as they go. Only `solver` knows Bitwuzla.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from zlib import crc32

from ..limits import check_limits, limited

# What a term depends on besides the inputs, as bits of `SmtTerm.taint`.
UNDEF = 1
"""A choice that each use makes anew."""
FROZEN = 2
"""A choice made once: by a freeze, or of a NaN's bits."""
PLACEMENT = 4
"""The address of a private alloca."""
INEXACT = 8
"""Something that has one true value, which the model does not know."""
ITERATION = 16
"""The state at the top of some iteration of a loop."""
CHOICE = UNDEF | FROZEN | PLACEMENT

_WORK_BETWEEN_CHECKS = 4096


class SmtTerm:
    """`structure` is a hash that is the same for terms that differ only in which choices they use."""

    __slots__ = ("op", "width", "args", "detail", "number", "taint", "structure", "value", "split")

    def __init__(self, op: str, width: int, args: tuple[SmtTerm, ...], detail: Any, number: int) -> None:
        self.op = op
        self.width = width
        self.args = args
        self.detail = detail
        self.number = number
        """Greater than those of its arguments."""
        self.taint = 0
        self.structure = 0
        self.value: int = detail if op == "const" else -1
        """Of a constant; -1 for any other term."""
        self.split: tuple[SmtTerm, int] | None = None
        """The cache of `bits.split_offset`."""

    def __repr__(self) -> str:
        return self.text(4)

    def text(self, depth: int) -> str:
        if not self.args:
            return f"{self.detail}:{self.width}"
        inner = " ".join(arg.text(depth - 1) for arg in self.args) if depth else f"#{self.number}"
        return f"({self.op}{'' if self.detail is None else [self.detail]} {inner})"


class _TermTable:
    __slots__ = ("terms", "hashes", "work")

    def __init__(self) -> None:
        self.terms: dict[object, SmtTerm] = {}
        self.hashes: dict[object, int] = {}
        self.work = 0
        """What has been done since the limits were last checked."""


_TABLE = _TermTable()
_UNORDERED = frozenset(("and", "or", "xor", "eq", "mul", "sum", "float", "extreme"))

BUILDERS: dict[str, Callable[[SmtTerm, list[SmtTerm]], SmtTerm]] = {}
"""By operator, how to build a term like the given one from other arguments."""
FOLDERS: dict[str, Callable[[SmtTerm, list[int]], int]] = {}
"""By operator, a term's value from those of its arguments. It may exceed the width."""
EXPANDERS: dict[str, Callable[[SmtTerm, list[SmtTerm]], SmtTerm]] = {}
"""By operator, the meaning in plainer terms of one that is kept whole to be recognised."""


def spend(work: int) -> None:
    """Count small steps, and check the limits now and then."""
    _TABLE.work += work
    if _TABLE.work > _WORK_BETWEEN_CHECKS:
        _TABLE.work = 0
        check_limits()


def make(op: str, width: int, args: tuple[SmtTerm, ...] = (), detail: Any = None, taint: int = 0) -> SmtTerm:
    """The term exactly as given."""
    key = (op, width, args, detail)
    terms = _TABLE.terms
    spend(1 + len(args))
    term = terms.get(key)
    if term is None:
        term = terms[key] = SmtTerm(op, width, args, detail, len(terms))
        lane_types = []
        for arg in args:
            taint |= arg.taint
            lane_types.append(arg.structure)
        term.taint = taint
        if op in _UNORDERED:
            if op == "sum":
                lane_types, detail = (
                    [hash(pair) for pair in zip(lane_types, detail[0], strict=True)],
                    detail[1],
                )
            lane_types.sort()
        elif op == "var" and taint & CHOICE:
            detail = taint
        if not isinstance(detail, int):
            detail = _stable_hash(detail)
        term.structure = hash((_stable_hash(op), width, detail, detail >> 60, *lane_types))
    return term


def _stable_hash(detail: object) -> int:
    found = _TABLE.hashes.get(detail)
    if found is None:
        found = _TABLE.hashes[detail] = crc32(repr(detail).encode())
    return found


def const(width: int, value: int) -> SmtTerm:
    return make("const", width, (), value & (1 << width) - 1)


FALSE, TRUE = const(1, 0), const(1, 1)
_LASTING = dict(_TABLE.terms)


def start_afresh() -> None:
    """Forget all terms but TRUE and FALSE."""
    _TABLE.terms = dict(_LASTING)
    _TABLE.hashes = {}


@contextmanager
def fresh_terms(seconds: float) -> Iterator[None]:
    """One piece of work, with its own terms and limits. Reaching a limit raises Undecided."""
    start_afresh()
    # Terms stay until the work ends, so collecting before then is wasted.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with limited(seconds):
            yield
    finally:
        start_afresh()
        if collecting:
            gc.enable()


def variable(name: object, width: int, taint: int = 0) -> SmtTerm:
    return make("var", width, (), name, taint)


def apply(name: str, width: int, *args: SmtTerm, taint: int = 0) -> SmtTerm:
    """An unknown function. The name of an INEXACT one says what is not modelled."""
    return make("apply", width, args, name, taint)


def walk(roots: Iterable[SmtTerm], enter: Callable[[SmtTerm], object] | None = None) -> list[SmtTerm]:
    """The terms under `roots`, each after its arguments, leaving out those that `enter` refuses."""
    seen: set[SmtTerm] = set()
    order = []
    stack = [(root, False) for root in roots][::-1]
    while stack:
        term, finished = stack.pop()
        if finished:
            order.append(term)
        elif term not in seen:
            seen.add(term)
            if enter is None or enter(term):
                stack.append((term, True))
                stack += [(arg, False) for arg in term.args[::-1] if arg not in seen]
    check_limits()
    return order


def rebuild(term: SmtTerm, args: list[SmtTerm]) -> SmtTerm:
    if tuple(args) == term.args:
        return term
    builder = BUILDERS.get(term.op)
    if builder is not None:
        return builder(term, args)
    return make(term.op, term.width, tuple(args), term.detail, own_taint(term))


def own_taint(term: SmtTerm) -> int:
    """INEXACT if the term itself is, and not only an argument of it."""
    return INEXACT if term.op in ("apply", "var") and str(term.detail).startswith("?") else 0


def unknown(what: str, width: int, *args: SmtTerm) -> SmtTerm:
    """A function of `args` that the model does not know. No counterexample may rest on its value."""
    return apply(f"?{what}", width, *args, taint=INEXACT)


class Substitution:
    """Replaces the variables that have some taint. Each is asked about once."""

    __slots__ = ("taint", "replace", "done")

    def __init__(self, taint: int, replace: Callable[[SmtTerm], SmtTerm]) -> None:
        self.taint = taint
        self.replace = replace
        self.done: dict[SmtTerm, SmtTerm] = {}

    def __call__(self, root: SmtTerm) -> SmtTerm:
        taint, done = self.taint, self.done
        if not root.taint & taint:
            return root
        if root not in done:
            for term in walk([root], lambda term: term.taint & taint and term not in done):
                if term.op == "var":
                    done[term] = self.replace(term)
                else:
                    done[term] = rebuild(term, [done.get(arg, arg) for arg in term.args])
        return done[root]


class Replacement:
    """Replaces some terms wherever they occur."""

    __slots__ = ("done", "least")

    def __init__(self, replaced: dict[SmtTerm, SmtTerm]) -> None:
        self.done = dict(replaced)
        self.least = min([term.number for term in replaced], default=float("inf"))

    def __call__(self, root: SmtTerm) -> SmtTerm:
        done = self.done
        if root.number >= self.least and root not in done:
            for term in walk([root], lambda term: term.number >= self.least and term not in done):
                done[term] = rebuild(term, [done.get(arg, arg) for arg in term.args])
        return done.get(root, root)

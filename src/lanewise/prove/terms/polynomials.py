"""Make one term of all that are the same polynomial, however their sums and products are grouped.

An atom stands for its value as an unsigned number, so that sums of different widths can be compared.
"""

from __future__ import annotations

from .bits import upper_bound
from .table import SmtTerm, rebuild, spend, walk

Monomial = tuple[int, ...]
"""The numbers of its atoms, in order."""
Polynomial = dict[Monomial, int]
_MAX_EXPANDED = 256
_MAX_LENGTH = 4096
_ARITHMETIC = ("sum", "mul", "ite", "concat", "extract", "sext", "not")


class Polynomials:
    def __init__(self) -> None:
        self._merged: dict[SmtTerm, SmtTerm] = {}
        self._known: dict[tuple[SmtTerm, int], Polynomial] = {}
        self._first: dict[tuple[int, frozenset[tuple[Monomial, int]]], SmtTerm] = {}
        self._bits: set[int] = set()
        """The atoms that have one bit, and so are their own squares."""

    def merged(self, root: SmtTerm) -> SmtTerm:
        """An equal term, in which each polynomial is spelled as it first was."""
        done = self._merged
        for term in walk([root], lambda term: term.width and term not in done):
            new = rebuild(term, [done.get(arg, arg) for arg in term.args])
            if new.width > 1 and new.value < 0:
                key = (new.width, frozenset(self._of(new, new.width).items()))
                new = self._first.setdefault(key, new)
            done[term] = new
        return done.get(root, root)

    def _of(self, term: SmtTerm, width: int) -> Polynomial:
        """Modulo 2 to the `width`."""
        if (term, width) not in self._known:
            # Deepest first, which keeps a long chain from nesting calls.
            waiting = walk(
                [term],
                lambda t: (
                    t.op in ("sum", "mul", "ite") and t.width >= width and (t, width) not in self._known
                ),
            )
            for each in waiting or [term]:
                found = self._expanded(each, width) if each.op in _ARITHMETIC or each.value >= 0 else None
                if found is None or len(found) > _MAX_LENGTH:
                    found = self._atom(each)
                spend(len(found))
                mask = (1 << width) - 1
                self._known[each, width] = {
                    key: factor & mask for key, factor in found.items() if factor & mask
                }
        return self._known[term, width]

    def _atom(self, term: SmtTerm) -> Polynomial:
        if term.width == 1:
            self._bits.add(term.number)
        return {(term.number,): 1}

    def _expanded(self, term: SmtTerm, width: int) -> Polynomial | None:
        op, args, is_cut = term.op, term.args, width <= term.width
        if op == "const":
            return {(): term.value}
        if op == "not":
            return _sum([(self._of(args[0], width), -1)], (1 << term.width) - 1)
        if op == "extract":
            return (
                self._of(args[0], width)
                if term.detail == 0 and (is_cut or upper_bound(args[0]) >> term.width == 0)
                else None
            )
        if op == "sext":
            return self._signed(args[0], width) if is_cut else None
        if op == "concat":
            parts, low = [], 0
            for part in reversed(args):
                parts += [(self._of(part, width - low), 1 << low)] if low < width else []
                low += part.width
            return _sum(parts)
        if op == "ite":
            other = self._of(args[2], width)
            gap = _sum([(self._of(args[1], width), 1), (other, -1)])
            gap = {key: factor for key, factor in gap.items() if factor & (1 << width) - 1}
            return (
                _sum([(other, 1), (self._product(self._atom(args[0]), gap), 1)]) if len(gap) <= 32 else None
            )
        if not is_cut and not _cannot_wrap(term):
            return None
        if op == "sum":
            return _sum(
                [(self._of(arg, width), factor) for arg, factor in zip(args, term.detail[0], strict=True)],
                term.detail[1],
            )
        factors, pending = [], list(args)
        for each in pending:
            if each.op == "mul" and is_cut and len(pending) < _MAX_EXPANDED:
                pending += each.args
            else:
                factors.append(each)
        return self._product_of(factors, width)

    def _signed(self, term: SmtTerm, width: int) -> Polynomial | None:
        if width <= term.width:
            return self._of(term, width)
        return _sum([(self._atom(term), -1)]) if term.width == 1 else None

    def _product_of(self, factors: list[SmtTerm], width: int) -> Polynomial:
        product: Polynomial = {(): 1}
        for each in factors:
            inner = self._of(each, width)
            if len(product) * len(inner) > _MAX_EXPANDED:
                return {tuple(sorted(factor.number for factor in factors)): 1}
            product = self._product(product, inner)
        return product

    def _product(self, one: Polynomial, other: Polynomial) -> Polynomial:
        found: Polynomial = {}
        for x, x_factor in one.items():
            for y, y_factor in other.items():
                key = tuple(sorted([*x, *[atom for atom in y if atom not in self._bits or atom not in x]]))
                found[key] = found.get(key, 0) + x_factor * y_factor
        return found


def _cannot_wrap(term: SmtTerm) -> bool:
    bounds = [upper_bound(arg) for arg in term.args]
    if term.op == "mul":
        return bounds[0] * bounds[1] >> term.width == 0
    return sum(map(int.__mul__, bounds, term.detail[0]), int(term.detail[1])) >> term.width == 0


def _sum(scaled: list[tuple[Polynomial, int]], offset: int = 0) -> Polynomial:
    found: Polynomial = {(): offset}
    for polynomial, scale in scaled:
        for key, factor in polynomial.items():
            found[key] = found.get(key, 0) + factor * scale
    return found

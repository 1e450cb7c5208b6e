"""Unknown functions that stand for what a term can be, over all its choices of undef.

Each is named for the term with its choices numbered in order, so two sides that spell a term alike share it.
"""

from __future__ import annotations

from collections.abc import Sequence

from .table import FROZEN, UNDEF, SmtTerm, Substitution, apply, variable


class ChoiceSet:
    def __init__(self, roots: Sequence[SmtTerm]) -> None:
        order: dict[SmtTerm, SmtTerm] = {}
        pending, seen = list(roots), set()
        while pending:
            term = pending.pop()
            if term.taint & (UNDEF | FROZEN) and term not in seen:
                seen.add(term)
                pending += sorted(term.args, key=lambda each: each.structure)
                if term.op == "var":
                    order[term] = variable(("placeholder", len(order), term.taint), term.width)
        self.shapes = list(map(Substitution(UNDEF | FROZEN, order.__getitem__), roots))
        self._frozen = [each for each in order if each.taint & FROZEN]

    def unknown(self, what: str, width: int, *args: SmtTerm) -> SmtTerm:
        return apply(f"{what} {[each.number for each in self.shapes]}", width, *args, *self._frozen)

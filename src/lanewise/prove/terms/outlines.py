"""The top of a formula, with a variable for each part below. Where an outline cannot hold, nor can the
whole."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence

from .table import SmtTerm, apply, rebuild, variable, walk

_OPAQUE = frozenset(("apply", "read", "digest", "float", "nan", "inside", "table"))


def is_opaque(term: SmtTerm) -> bool:
    """Whether plain arithmetic on addresses and counters can do without its meaning."""
    return term.op in _OPAQUE


class FormulaOutline:
    """Of the `size` terms nearest some roots. It does not look into a term at which `stops` says to."""

    def __init__(
        self, roots: Sequence[SmtTerm], size: int, stops: Callable[[SmtTerm], bool] | None = None
    ) -> None:
        near, pending, cut = set(roots), deque(dict.fromkeys(roots)), set()
        while pending and len(near) < size:
            term = pending.popleft()
            if stops and stops(term):
                cut.add(term)
                continue
            for arg in term.args:
                if arg.width and arg not in near:
                    near.add(arg)
                    pending.append(arg)
        cut = {term for term in (*cut, *pending) if term.args or term.op == "apply"}
        self.is_whole = not pending
        """Whether the size left nothing out."""
        self.of = done = {
            term: variable(("cut", term.number), term.width) for term in sorted(cut, key=_number)
        }
        self.originals = {outline: term for term, outline in done.items()}
        """What each new variable stands for."""
        for term in walk(roots, lambda term: term.width and term not in cut):
            if term.op in ("read", "digest"):
                name, address = f"{term.op} {term.args[0].number} {term.detail}", term.args[1:]
                done[term] = apply(name, term.width, *[done[arg] for arg in address])
            else:
                done[term] = rebuild(term, [done[arg] for arg in term.args])


def _number(term: SmtTerm) -> int:
    return term.number

"""Values for the variables and unknown functions of terms, and what the terms then come to."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .table import EXPANDERS, FOLDERS, SmtTerm, apply, const, rebuild, walk


class TermExpansion:
    """Rewrites terms into those that have a value of their own: no memory, bounds or NaN choices."""

    def __init__(self, ignores_writes: bool = False) -> None:
        self._ignores_writes = ignores_writes
        """For a guess only: a read then depends on nothing but its address."""
        self._done: dict[SmtTerm, SmtTerm] = {}

    def __call__(self, root: SmtTerm) -> SmtTerm:
        done, stack = self._done, [root]
        meanings: dict[SmtTerm, SmtTerm] = {}
        while stack:
            term = stack[-1]
            if term in done:
                stack.pop()
                continue
            if term.op == "read" and self._ignores_writes:
                meanings[term] = apply(f"read {term.detail}", term.width, term.args[1])
            elif term.op in EXPANDERS and term not in meanings:
                meanings[term] = EXPANDERS[term.op](term, list(term.args))
            parts = (meanings[term],) if term in meanings else term.args
            waiting = [part for part in parts if part not in done]
            if waiting:
                stack += waiting
            else:
                done[term] = done[parts[0]] if term in meanings else rebuild(term, [done[p] for p in parts])
        return done[root]


class Model:
    """What is not listed is filled in by `default`, once, when first needed."""

    def __init__(self, expand: TermExpansion, default: Callable[[SmtTerm], int] = lambda leaf: 0) -> None:
        self.expand = expand
        self.default = default
        self.leaves: dict[object, int] = {}
        self._values: dict[SmtTerm, int] = {}

    @staticmethod
    def key(leaf: SmtTerm, arguments: Iterable[int]) -> object:
        return leaf if leaf.op == "var" else (leaf.detail, leaf.width, *arguments)

    def __getitem__(self, root: SmtTerm) -> int:
        values, root = self._values, self.expand(root)
        if root not in values:
            for term in walk([root], lambda term: term not in values):
                arguments = [values[arg] for arg in term.args]
                if term.op in ("var", "apply"):
                    key = self.key(term, arguments)
                    if key not in self.leaves:
                        self.leaves[key] = self.default(term) & (1 << term.width) - 1
                    values[term] = self.leaves[key]
                else:
                    values[term] = FOLDERS[term.op](term, arguments) & (1 << term.width) - 1
        return values[root]

    def partly(self, root: SmtTerm, is_open: Callable[[SmtTerm], object]) -> SmtTerm:
        """A term with every leaf filled in but the open ones, and the functions of those."""
        done: dict[SmtTerm, SmtTerm] = {}
        root = self.expand(root)
        for term in walk([root]):
            args = [done[arg] for arg in term.args]
            done[term] = built = rebuild(term, args)
            if term.op in ("var", "apply") and not is_open(term) and all(arg.value >= 0 for arg in args):
                done[term] = const(term.width, self[built])
        return done[root]

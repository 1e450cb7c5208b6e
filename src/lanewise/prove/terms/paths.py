"""The conditions under which a block runs, as a tree of branch decisions."""

from __future__ import annotations

from collections.abc import Sequence

from .bits import and_, or_
from .table import FALSE, TRUE, SmtTerm, spend


class PathCondition:
    __slots__ = ("parent", "decision", "guard", "depth", "_children")

    def __init__(self, parent: PathCondition | None = None, decision: SmtTerm = TRUE) -> None:
        self.parent = parent or self
        self.decision = decision
        self.guard: SmtTerm = and_(parent.guard, decision) if parent else TRUE
        self.depth: int = parent.depth + 1 if parent else 0
        self._children: dict[SmtTerm, PathCondition] = {}

    def then(self, decision: SmtTerm) -> PathCondition:
        if decision is TRUE:
            return self
        if decision not in self._children:
            self._children[decision] = PathCondition(self, decision)
        return self._children[decision]

    def below(self, ancestor: PathCondition) -> SmtTerm:
        """The decisions made since `ancestor`."""
        decisions, path = [], self
        while path is not ancestor:
            decisions.append(path.decision)
            path = path.parent
        return and_(*decisions)


def join(paths: Sequence[PathCondition]) -> tuple[PathCondition, list[SmtTerm]]:
    """The path on which one of some exclusive paths is taken, and for each the test that tells it there."""
    ways: dict[PathCondition, list[SmtTerm]] = {path: [TRUE] for path in paths}
    while len(ways) > 1:
        spend(len(ways))
        deepest = max(ways, key=lambda path: path.depth)
        way = and_(deepest.decision, or_(*ways.pop(deepest)))
        ways.setdefault(deepest.parent, []).append(way)
    ((ancestor, below),) = ways.items()
    return ancestor.then(or_(*below)), [path.below(ancestor) for path in paths]


class Given:
    """What is known where a guard holds."""

    __slots__ = ("_true", "_false", "_left")

    def __init__(self, guard: SmtTerm = TRUE) -> None:
        self._true: set[SmtTerm] = set()
        self._left: dict[SmtTerm, SmtTerm] = {}
        pending = [guard]
        while pending:
            term = pending.pop()
            if term not in self._true:
                self._true.add(term)
                if term.op == "and":
                    pending += term.args
        self._false = {term.args[0] for term in self._true if term.op == "not"}

    def reduce(self, guard: SmtTerm) -> SmtTerm:
        """What is left of another guard there."""
        found = self._left.get(guard)
        if found is None:
            parts = guard.args if guard.op == "and" else (guard,)
            left = [] if guard in self._true else [term for term in parts if term not in self._true]
            is_out = any(t in self._false or (t.op == "not" and t.args[0] in self._true) for t in left)
            found = self._left[guard] = FALSE if is_out else and_(*left)
        return found

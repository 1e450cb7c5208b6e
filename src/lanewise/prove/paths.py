"""The conditions under which a block runs, as a tree of branch decisions."""

from __future__ import annotations

from collections.abc import Sequence, Set

from .bits import and_, not_, or_
from .terms import FALSE, TRUE, Term


class Path:
    __slots__ = ("parent", "decision", "guard", "depth", "_children")

    def __init__(self, parent: Path | None = None, decision: Term = TRUE) -> None:
        self.parent = parent or self
        self.decision = decision
        self.guard: Term = and_(parent.guard, decision) if parent else TRUE
        self.depth: int = parent.depth + 1 if parent else 0
        self._children: dict[Term, Path] = {}

    def then(self, decision: Term) -> Path:
        if decision is TRUE:
            return self
        if decision not in self._children:
            self._children[decision] = Path(self, decision)
        return self._children[decision]

    def below(self, ancestor: Path) -> Term:
        """The decisions made since `ancestor`."""
        decisions, path = [], self
        while path is not ancestor:
            decisions.append(path.decision)
            path = path.parent
        return and_(*decisions)


def join(paths: Sequence[Path]) -> tuple[Path, list[Term]]:
    """The path on which one of some exclusive paths is taken, and for each the test that tells it there."""
    ways: dict[Path, list[Term]] = {path: [TRUE] for path in paths}
    while len(ways) > 1:
        deepest = max(ways, key=lambda path: path.depth)
        way = and_(deepest.decision, or_(*ways.pop(deepest)))
        ways.setdefault(deepest.parent, []).append(way)
    ((ancestor, below),) = ways.items()
    return ancestor.then(or_(*below)), [path.below(ancestor) for path in paths]


def conjuncts(guard: Term) -> set[Term]:
    """Terms that hold wherever `guard` does."""
    found, stack = set(), [guard]
    while stack:
        term = stack.pop()
        if term not in found:
            found.add(term)
            if term.op == "and":
                stack += term.args
    return found


def assuming(guard: Term, given: Set[Term]) -> Term:
    """What is left of `guard` where all of `given` hold."""
    if guard is TRUE or guard in given:
        return TRUE
    if len(given) < 2 and given <= {TRUE}:
        return guard
    left = [term for term in (guard.args if guard.op == "and" else (guard,)) if term not in given]
    return FALSE if any(not_(term) in given for term in left) else and_(*left)

"""Compare two values path by path. Where both choose among the same values, only the paths are then in
question."""

from __future__ import annotations

from ..terms.bits import and_, ne, not_, or_
from ..terms.table import FALSE, TRUE, SmtTerm, rebuild

_MAX_CASES = 8
_DEPTH = 5
_PLAIN = frozenset(("sum", "extract", "concat", "sext", "not", "and", "or", "xor", "mul", "extreme"))


class Joins:
    def __init__(self, tests: list[SmtTerm], has_cuts: bool) -> None:
        self._tests = {each.args[0] if each.op == "not" else each for each in tests}
        self._has_cuts = has_cuts

    def unequal(self, x: SmtTerm, y: SmtTerm) -> SmtTerm:
        """It means `ne(x, y)`."""
        if x is y or not self._tests or x.width == 1:
            return ne(x, y)
        ours, theirs = self._cases(x), self._cases(y)
        if not (self._has_cuts or any(each.args for each in ours.keys() & theirs.keys())):
            return ne(x, y)
        return or_(*[and_(ours[one], theirs[other], ne(one, other)) for one in ours for other in theirs])

    def _cases(self, root: SmtTerm) -> dict[SmtTerm, SmtTerm]:
        """The values that a term chooses among, each with when it does."""
        found: dict[SmtTerm, SmtTerm] = {}
        pending = [(root, TRUE)]
        for term, when in pending:
            test = self._first_test(term) if len(pending) < 2 * _MAX_CASES else None
            if test is None:
                found[term] = or_(found.get(term, FALSE), when)
            else:
                pending.append((_chosen(term, test, 1, _DEPTH, {}), and_(when, test)))
                pending.append((_chosen(term, test, 2, _DEPTH, {}), and_(when, not_(test))))
        return found

    def _first_test(self, root: SmtTerm) -> SmtTerm | None:
        level = [root]
        for _ in range(_DEPTH if self._has_cuts else 1):
            for term in level:
                if term.op == "ite" and term.args[0] in self._tests:
                    return term.args[0]
            level = list({arg: None for term in level if term.op in _PLAIN for arg in term.args})
        return None


def _chosen(term: SmtTerm, test: SmtTerm, arm: int, depth: int, done: dict[SmtTerm, SmtTerm]) -> SmtTerm:
    """The term where a test is known: true for arm 1, false for arm 2."""
    if term.op == "ite" and term.args[0] is test:
        return term.args[arm]
    if depth and term.op in _PLAIN and term not in done:
        done[term] = rebuild(term, [_chosen(arg, test, arm, depth - 1, done) for arg in term.args])
    return done.get(term, term)

"""Settle easy goals without the solver, by propagating truth values through `and`, `or` and `not`.

It also knows that an object has no gaps, and what alignment one address gives another. That is enough to
see that the lanes of a vector access are as safe as the whole.
"""

from __future__ import annotations

from ..limits import check_limits
from .bits import split_offset
from .table import TRUE, SmtTerm, walk

_CONNECTIVES = ("and", "or", "not", "ite")


class Knowledge:
    def __init__(self) -> None:
        self.truth: dict[SmtTerm, bool] = {}
        self._trail: list[SmtTerm] = []
        self._users: dict[SmtTerm, list[SmtTerm]] = {}
        self._kin: dict[object, list[SmtTerm]] = {}
        """Bounds and alignment terms, by what their addresses have in common."""
        self._places: dict[SmtTerm, tuple[object, int]] = {}
        self.is_absurd = False

    def assume_not(self, condition: SmtTerm) -> None:
        self._add(condition)
        self.is_absurd = self.is_absurd or not self._set(condition, False)

    def refuted(self, conditions: list[SmtTerm]) -> set[SmtTerm]:
        """Those that cannot hold. What follows from the parts that one shares with the last is kept."""
        for condition in conditions:
            self._add(condition)
        if self.is_absurd:
            return set(conditions)
        found, start = set(), len(self._trail)
        held: list[tuple[SmtTerm, int]] = []
        for condition, following in zip(conditions, [*conditions[1:], TRUE], strict=False):
            check_limits()
            parts = condition.args if condition.op == "and" else ()
            kept = next((at for at, (part, _) in enumerate(held) if part not in parts), len(held))
            if kept < len(held):
                self._undo(held[kept][1])
                del held[kept:]
            for part in [each for each in parts if each in following.args and each not in self.truth]:
                mark = len(self._trail)
                if not self._set(part, True):
                    self._undo(mark)
                    break
                held.append((part, mark))
            mark = len(self._trail)
            if not self._set(condition, True) or self._no_case_holds(condition):
                found.add(condition)
            self._undo(mark)
        self._undo(start)
        return found

    def consequences(self, condition: SmtTerm, about: list[SmtTerm]) -> dict[SmtTerm, bool] | None:
        """What is known of some terms, and of bounds near theirs, if `condition` holds; None if it cannot."""
        self._add(condition)
        if self.is_absurd:
            return None
        mark, found = len(self._trail), None
        if self._set(condition, True) and not self._no_case_holds(condition):
            objects = {term.args[0] for term in about if term.op == "inside"}
            aligns = any(term.op == "aligned" for term in about)
            near = [t for t in self._places if (t.args[0] in objects if t.op == "inside" else aligns)]
            found = {term: self.truth[term] for term in about + near[:64] if term in self.truth}
        self._undo(mark)
        return found

    def _no_case_holds(self, condition: SmtTerm) -> bool:
        for part in condition.args if condition.op == "and" else (condition,):
            wanted, inner = (False, part.args[0]) if part.op == "not" else (True, part)
            if inner.op == ("or" if wanted else "and"):
                for case in inner.args:
                    if case not in self.truth:
                        mark = len(self._trail)
                        possible = self._set(case, wanted)
                        self._undo(mark)
                        if possible:
                            break
                        if not self._set(case, not wanted):
                            return True
        return False

    def _undo(self, mark: int) -> None:
        while len(self._trail) > mark:
            del self.truth[self._trail.pop()]

    def _add(self, root: SmtTerm) -> None:
        """Learn of new terms, and what already follows for them."""
        users = self._users
        fresh: list[SmtTerm] = []

        def enter(term: SmtTerm) -> bool:
            if term not in users and term.op not in _CONNECTIVES:
                fresh.append(term)
            return term not in users and term.op in _CONNECTIVES

        connectives = walk([root], enter)
        for term in fresh + connectives:
            users[term] = []
        for term in connectives:
            for arg in term.args:
                users[arg].append(term)
        for term in fresh:
            self._add_place(term)
        for term in fresh + connectives:
            for each, value in self._deduce(term):
                self.is_absurd = self.is_absurd or not self._set(each, value)

    def _add_place(self, term: SmtTerm) -> None:
        key: object
        if term.op == "aligned":
            key, offset = split_offset(term.args[0])
        elif term.op == "inside" and term.args[2].value >= 0:
            base, offset = split_offset(term.args[1])
            key = (term.args[0], base, term.detail)
            # Only between near addresses is the way without a wrap the one that stays in the object.
            if (abs(offset) + term.args[2].value) >> term.args[1].width - 3:
                return
        else:
            return
        self._places[term] = (key, offset)
        self._kin.setdefault(key, []).append(term)

    def _set(self, term: SmtTerm, value: bool) -> bool:
        """Whether no contradiction follows."""
        truth, pending = self.truth, [(term, value)]
        while pending:
            term, value = pending.pop()
            if term in truth:
                if truth[term] != value:
                    return False
                continue
            truth[term] = value
            self._trail.append(term)
            pending += self._deduce(term)
            for user in self._users[term]:
                # A conjunction that is false because of this term says nothing more.
                if truth.get(user) is not value or user.op != ("or" if value else "and"):
                    pending += self._deduce(user)
        return True

    def _deduce(self, term: SmtTerm) -> list[tuple[SmtTerm, bool]]:
        truth, op, args = self.truth, term.op, term.args
        own = truth.get(term)
        if op in ("and", "or"):
            decisive = op == "or"
            if own is (not decisive):
                return [(arg, own) for arg in args if truth.get(arg) is not own]
            unknown = []
            for arg in args:
                value = truth.get(arg)
                if value is decisive:
                    return [(term, decisive)]
                if value is None:
                    unknown.append(arg)
            if not unknown:
                return [(term, not decisive)]
            return [(unknown[0], decisive)] if own is decisive and len(unknown) == 1 else []
        if op == "not":
            if own is not None:
                return [(args[0], not own)]
            return [(term, not truth[args[0]])] if args[0] in truth else []
        if op == "ite":
            test, x, y = map(truth.get, args)
            if test is None:
                return [(term, x)] if x is y and x is not None else []
            taken = args[1] if test else args[2]
            return [(taken, own)] if own is not None else [(term, truth[taken])] if taken in truth else []
        if op == "const":
            return [(term, bool(term.value))]
        return self._deduce_places(term) if own is not False and term in self._places else []

    def _deduce_places(self, term: SmtTerm) -> list[tuple[SmtTerm, bool]]:
        truth, places = self.truth, self._places
        kin = self._kin[places[term][0]]
        sure = [each for each in kin if truth.get(each)]
        if not sure:
            return []
        if term.op == "aligned":
            best = max(sure, key=lambda each: int(each.detail))
            start = places[best][1]
            follow = [e for e in kin if e.detail <= best.detail and (places[e][1] - start) % e.detail == 0]
        else:
            low = min(places[each][1] for each in sure)
            high = max(places[each][1] + each.args[2].value for each in sure)
            follow = [e for e in kin if low <= places[e][1] and places[e][1] + e.args[2].value <= high]
        return [(each, True) for each in follow if not truth.get(each)]

"""Many questions under one growing set of premises, put to one solver."""

from __future__ import annotations

from collections.abc import Callable

from ..limits import OutOfTime, check_limits
from .model import TermExpansion
from .solver import Session
from .table import FALSE, SmtTerm, rebuild, variable, walk


class Premises:
    """Floats are unknown functions here, and a term at which `stops` says so is a variable."""

    def __init__(self, expand: TermExpansion, stops: Callable[[SmtTerm], bool] | None = None) -> None:
        self._expand = expand
        self._stops = stops
        self._session: Session | None = None
        self._waiting: list[SmtTerm] = []
        self._rough: dict[SmtTerm, SmtTerm] = {}
        self._answers: dict[SmtTerm, bool] = {}

    def assume(self, premise: SmtTerm) -> None:
        self._waiting.append(premise)
        self._answers = {formula: True for formula, is_refuted in self._answers.items() if is_refuted}

    def refutes(self, formula: SmtTerm, seconds: float) -> bool:
        """False also if it takes too long."""
        if formula not in self._answers:
            plain = self._plain(formula)
            if plain is FALSE:
                return True
            self._session = self._session or Session(exact_floats=False, gives_models=False)
            while self._waiting:
                self._session.assume(self._plain(self._waiting[-1]))
                self._waiting.pop()
            try:
                self._answers[formula] = not self._session.solve(plain, None, seconds)
            except OutOfTime:
                check_limits()
                self._answers[formula] = False
        return self._answers[formula]

    def _plain(self, formula: SmtTerm) -> SmtTerm:
        rough, stops = self._rough, self._stops

        def enter(term: SmtTerm) -> bool:
            if term not in rough and stops and stops(term):
                rough[term] = variable(("cut", term.number), term.width)
            return term not in rough

        for term in walk([formula], enter) if stops else ():
            rough[term] = rebuild(term, [rough[arg] for arg in term.args])
        return self._expand(rough.get(formula, formula))

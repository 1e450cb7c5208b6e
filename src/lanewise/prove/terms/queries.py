"""Ask whether a formula can hold, the cheap ways first. Every model is checked by evaluating the formula."""

from __future__ import annotations

from random import Random

from ..limits import OutOfTime, Undecided, time_left
from . import solver
from .ieee import FORMATS
from .model import Model, TermExpansion
from .outlines import FormulaOutline
from .polynomials import Polynomials
from .table import CHOICE, FALSE, TRUE, SmtTerm, walk

_HARD = frozenset(("float", "mul", "udiv", "urem", "sdiv", "srem"))
_SAMPLED_TERMS = 40_000
_FORMATS_BY_WIDTH = {form.width: form for name, form in FORMATS.items() if name != "bfloat"}


def is_poison_flag(leaf: SmtTerm) -> bool:
    name = leaf.detail[-1] if leaf.op == "var" and isinstance(leaf.detail, tuple) else leaf.detail
    return isinstance(name, str) and name.endswith(("(poison)", "(undef)"))


def random_bits(random: Random, width: int) -> int:
    """Biased towards where integers and floats behave unusually."""
    kind, form = random.randrange(8), _FORMATS_BY_WIDTH.get(width)
    if kind == 0:
        return random.choice((0, 0, 1, -1, 1 << width - 1, (1 << width - 1) - 1))
    if kind == 1:
        return random.randrange(-4, width + 2)
    if kind == 2 and form:
        return random.choice((form.infinity, form.nan, form.encode(1), 0)) | form.sign * random.getrandbits(1)
    if kind in (3, 4) and form:
        return form.encode(random.randrange(-40, 40)) ^ random.getrandbits(form.fraction) * (kind == 4)
    return random.getrandbits(width)


class Queries:
    def __init__(self) -> None:
        self.expand = TermExpansion()
        self.polynomials = Polynomials()
        self.lemmas: dict[SmtTerm, None] = {}
        """Formulas that have been shown never to hold, and that goals are likely to repeat."""
        self._random = Random(0)
        self._refuted: set[object] = set()
        self._unrefuted: set[object] = set()

    def roughly_refutes(self, formula: SmtTerm, size: int, exact_floats: bool = False) -> bool:
        """Whether a formula is false whatever its deeper parts, floats and memory reads are."""
        if formula.value >= 0:
            return formula is FALSE
        rough = self.expand(FormulaOutline([formula], size).of[formula])
        key = _canonical(rough), exact_floats
        if rough is FALSE or key in self._refuted:
            return True
        if rough is TRUE or key in self._unrefuted:
            return False
        try:
            holds = solver.solve(
                rough, None, min(0.5, time_left() / 12) * (1 + 3 * exact_floats), exact_floats
            )
        except OutOfTime:
            holds = True
        (self._unrefuted if holds else self._refuted).add(key)
        return not holds

    def example(self, outline: SmtTerm) -> Model | None:
        """A model of a formula without floats, or None if there is none. It raises OutOfTime early."""
        plain, model = self.expand(outline), Model(self.expand)
        if plain.value >= 0:
            return model if plain is TRUE else None
        return model if solver.solve(plain, model, min(1.0, time_left() / 8), exact_floats=False) else None

    def satisfy(self, formula: SmtTerm, seconds: float) -> Model | None:
        """A model, or None if there is none. It raises Undecided."""
        plain, model = self.expand(formula), Model(self.expand)
        if plain.value >= 0:
            return model if plain is TRUE else None
        terms, stop = walk([plain]), time_left() - seconds
        key, operators = _canonical(plain), {term.op for term in terms}
        if key in self._refuted:
            return None
        if not _HARD.isdisjoint(operators) and (found := self._sample(plain, len(terms), {})):
            return found
        for exact_floats in (False, True) if "float" in operators else (False,):
            model = Model(self.expand)
            if not solver.solve(plain, model, time_left() - stop, exact_floats):
                self._refuted.add(key)
                return None
            if model[plain]:
                return model
            operands = set(walk([term for term in terms if term.op == "float"]))
            steering = set(walk([arg for term in terms if term.op == "apply" for arg in term.args]))
            varied = {
                model.key(t, [model[a] for a in t.args])
                for t in operands - steering
                if t.op in ("var", "apply")
            }
            kept = {key: value for key, value in model.leaves.items() if key not in varied}
            if found := self._sample(plain, len(terms), kept):
                return found
        raise Undecided("the remainder of floats is not modelled")

    def _sample(self, formula: SmtTerm, size: int, kept: dict[object, int]) -> Model | None:
        for _ in range(min(48, _SAMPLED_TERMS // size + 2)):
            model = self.random_model(choices=True)
            model.leaves.update(kept)
            if model[formula]:
                return model
        return None

    def random_model(self, choices: bool, expand: TermExpansion | None = None) -> Model:
        """No input is poison in it. Without `choices`, every choice is 0."""

        def default(leaf: SmtTerm) -> int:
            if is_poison_flag(leaf) or (leaf.op == "var" and leaf.taint & CHOICE and not choices):
                return 0
            return random_bits(self._random, leaf.width)

        return Model(expand or self.expand, default)


def _canonical(formula: SmtTerm) -> object:
    """Equal for formulas that differ only in the names of variables, as those of two lanes often do."""
    position: dict[SmtTerm, int] = {}
    rows: list[object] = []
    for term in walk([formula]):
        position[term] = len(rows)
        rows.append(
            (
                term.op,
                term.width,
                None if term.op == "var" else term.detail,
                *[position[a] for a in term.args],
            )
        )
    return tuple(rows)

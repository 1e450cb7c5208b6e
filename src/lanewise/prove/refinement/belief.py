"""Whether a model of a failed goal is a counterexample that could really happen."""

from __future__ import annotations

from collections.abc import Container

from ..limits import Undecided, time_left
from ..semantics.behaviour import Behaviour, Doubt
from ..semantics.machine import ANSWER, MEMORY_AFTER, TRAPS
from ..semantics.memory import JUNK
from ..semantics.world import World
from ..terms.bits import and_, is_zero, not_
from ..terms.model import Model
from ..terms.queries import Queries, is_poison_flag
from ..terms.table import CHOICE, INEXACT, TRUE, SmtTerm, own_taint, walk
from .goals import Goal

MANY_CHOICES = "the choices of undef, freeze or NaN could not be matched"


class Belief:
    """For one goal, or with None for any."""

    def __init__(
        self, world: World, source: Behaviour, target: Behaviour, queries: Queries, goal: Goal | None
    ) -> None:
        self.world = world
        self.source = source
        self.target = target
        self.queries = queries
        self.goal = goal

    def doubts(self) -> list[Doubt]:
        found = self.source.doubts + self.target.doubts
        if self.goal is None:
            return found
        subject = self.goal.subject
        aspects = {subject.aspect, subject.instruction}
        if subject.kind == "argument" and _calls(self.source) != _calls(self.target):
            aspects.add("event")
        return [each for each in found if not each.kinds or not aspects.isdisjoint(each.kinds)]

    def model(self, formula: SmtTerm, context: SmtTerm) -> Model:
        """One in which nothing happens that the real world would rule out. It raises Undecided."""
        queries, doubts = self.queries, self.doubts()
        roots = [formula, context, *[doubt.condition for doubt in doubts]]
        facts, more = self.world.layout_rules(roots, compares=bool(self.target.blocks))
        doubts, formula = doubts + more, and_(formula, *facts)
        doubts += [Doubt(term, unmodelled(term)) for term in walk([formula, context]) if _is_trap(term)]
        believable = and_(formula, *[not_(doubt.condition) for doubt in doubts])
        leaves = [term for term in walk([queries.expand(believable)]) if term.op in ("var", "apply")]
        if vague := self.source.vague or self.target.vague:
            terms = walk([queries.expand(context)])
            spoiled = (
                [each for each in terms if is_poison_flag(each)] if any(map(self._is_answer, terms)) else []
            )
            doubts += [Doubt(each, vague) for each in spoiled]
            believable = and_(believable, *map(not_, spoiled))
        # Plain inputs make a counterexample that can be run, and exact arithmetic one that is sure.
        plain = [is_zero(leaf) for leaf in leaves if is_poison_flag(leaf) or "licence" in str(leaf.detail)]
        model = queries.satisfy(and_(believable, *plain), time_left()) if plain else None
        model = model or queries.satisfy(believable, time_left())
        if model is None:
            raise Undecided(self._reason(formula, doubts))
        return model

    def _reason(self, formula: SmtTerm, doubts: list[Doubt]) -> str:
        sure = next((doubt.reason for doubt in doubts if doubt.condition is TRUE), None)
        model = None if sure else self.queries.satisfy(formula, time_left())
        return sure or next(
            (doubt.reason for doubt in doubts if model and model[doubt.condition]), MANY_CHOICES
        )

    def rule_out_the_unmodelled(self, fails: SmtTerm, model: Model, choices: Container[SmtTerm]) -> None:
        """The failure must stand whatever the value of all that is not known. It raises Undecided."""
        expanded, vague = self.queries.expand(fails), self.source.vague or self.target.vague
        if not (expanded.taint & INEXACT or vague):
            return
        is_junk_free = any(map(_is_junk, walk([expanded]))) and not self._source_reads_junk(model)

        def is_open(leaf: SmtTerm) -> bool:
            if _is_trap(leaf) or (is_junk_free and _is_junk(leaf)):
                return False
            is_answer = vague and self._is_answer(leaf) and not is_poison_flag(leaf)
            return bool(leaf in choices or own_taint(leaf) or is_answer)

        rest = model.partly(fails, is_open)
        if self.queries.satisfy(not_(rest), time_left()):
            raise Undecided(unmodelled(rest) if rest.taint & INEXACT else vague or MANY_CHOICES)

    def _is_answer(self, term: SmtTerm) -> bool:
        """Whether it is something vague that a call hands back."""
        has_results = self.source.has_vague_results or self.target.has_vague_results
        return term.op == "apply" and term.detail.startswith((MEMORY_AFTER, *[ANSWER] * has_results))

    def _source_reads_junk(self, model: Model) -> bool:
        """If it does not, the target may find anything in an alloca that it has not written."""
        if self.goal is None or self.goal.source is None:
            return True
        roots = [self.goal.source.bits, self.goal.source.poison, *self.source.blocks.values()]
        roots += [each.condition for each in self.source.undefined]
        left = [model.partly(each, lambda leaf: _is_junk(leaf) or leaf.taint & CHOICE) for each in roots]
        return any(map(_is_junk, walk(left)))


def _calls(side: Behaviour) -> list[object]:
    return [(each.label, each.instruction.callee) for each in side.events]


def _is_trap(term: SmtTerm) -> bool:
    return term.op == "apply" and term.detail.endswith(TRAPS)


def _is_junk(term: SmtTerm) -> bool:
    return term.op == "apply" and term.detail.startswith(JUNK)


def unmodelled(formula: SmtTerm) -> str:
    """A reason that names something unmodelled in a formula."""
    names = [str(term.detail)[1:] for term in walk([formula]) if own_taint(term)]
    return f"{names[-1].partition(' (')[0].partition(' [')[0]} is not modelled" if names else MANY_CHOICES

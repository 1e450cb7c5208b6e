"""Decide whether one behaviour refines another.

For every input and every choice of the target, the source must have choices under which it is undefined
or does the same. One guess at those choices is tried first, goal by goal. A failure is a counterexample
only if no other choices of the source, and no value of anything unmodelled, would explain it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ...ir import Block
from ..limits import OutOfTime, Undecided, check_limits, time_left
from ..semantics.behaviour import Behaviour, UndefinedBehaviour
from ..semantics.world import World
from ..terms.bits import and_, ne, not_, or_
from ..terms.knowledge import Knowledge
from ..terms.model import Model
from ..terms.premises import Premises
from ..terms.queries import Queries
from ..terms.samples import Samples
from ..terms.table import (
    CHOICE,
    FALSE,
    FROZEN,
    INEXACT,
    PLACEMENT,
    TRUE,
    UNDEF,
    Replacement,
    SmtTerm,
    Substitution,
    const,
    variable,
    walk,
)
from .belief import MANY_CHOICES, Belief, unmodelled
from .goals import LAST_STAGE, Goal, Goals
from .matching import match_choices, may_become

_ROUNDS = 12
_MAX_COUNTED = 8
_SAMPLES = 8
_ABOUT_VALUES = ("result", "memory")
_MANY_GOALS = 4
_OUTLINES = (60, 600)


class Failure(NamedTuple):
    """A counterexample. `source` is the behaviour with one way of making its choices."""

    goal: Goal
    model: Model
    source: Behaviour
    target: Behaviour


class Refinement:
    """Executions in which a loop overflows are left out, unless `more_goals` rules that out."""

    def __init__(
        self,
        world: World,
        source: Behaviour,
        target: Behaviour,
        queries: Queries,
        more_goals: Callable[[Goals, Behaviour, Behaviour], None] | None = None,
    ) -> None:
        self.world = world
        self.free_source = source
        self.source = source
        self.target = target
        self.queries = queries
        self.more_goals = more_goals
        self.guess: dict[SmtTerm, SmtTerm] = {}
        self._met: set[tuple[SmtTerm, int]] = set()
        self.is_by_guess = True
        """False if it took several guesses together, so that nothing more follows about `source`."""

    def first_unproved(self) -> Goal | None:
        """Try to prove it, without looking for a counterexample."""
        if self._holds_for_each_mask():
            return None
        for exact in (False, True):
            failed = next((goal for goal in self._open_goals(exact) if not self._proves(goal)), None)
            if failed is None or not failed.is_loose:
                break
        return failed

    def decide(self) -> Failure | None:
        """A counterexample, or None if it holds. It raises Undecided."""
        if self._holds_for_each_mask():
            return None
        if all(self._settles(goal) for goal in self._open_goals(exact=False) if goal.is_loose):
            goals = self._open_goals(exact=False)
        else:
            goals = self._open_goals(exact=True)
        # A goal that fails for some sample is likely to give a counterexample, and at little cost.
        samples = Samples([{}] * _SAMPLES)
        goals.sort(key=lambda goal: goal.subject.kind not in _ABOUT_VALUES or not any(samples[goal.failure]))
        trouble: Undecided | None = None
        is_telling = False
        # A hard goal must not use up the time in which a later one would fail at once.
        for share in (0.1, 1.0):
            slow = []
            for goal in goals:
                try:
                    if not self._proves(goal, share if len(goals) > 1 else 1.0):
                        if goal.subject.doubt:
                            raise Undecided(goal.subject.doubt)
                        found = self._search(goal)
                        if found or not any(each.subject.doubt for each in goals):
                            return found
                        raise Undecided(MANY_CHOICES)
                except OutOfTime:
                    if trouble and time_left() <= 0:
                        raise trouble from None
                    check_limits()
                    slow.append(goal)
                except Undecided as reason:
                    # A goal that is in doubt tends to fail with another, whose reason says more.
                    if goal.subject.doubt:
                        trouble = trouble or reason
                    elif not is_telling:
                        trouble, is_telling = reason, True
            goals = slow
        if trouble or goals:
            raise trouble or OutOfTime
        return None

    def _holds_for_each_mask(self) -> bool:
        """Try each value of a short mask whose lanes move the addresses of others. They are then plain."""
        if not self.world.counted or not self._open_goals(exact=False):
            return False
        tests = list(dict.fromkeys(map(following(self.guess), self.world.counted)))
        if len(tests) > _MAX_COUNTED:
            return False
        # Which undef of the target is seen may depend on the case, so those are matched in each.
        frozen = self.free_source.mapped(
            following({x: y for x, y in self.guess.items() if not x.taint & UNDEF})
        )
        loose = {choice: loop for choice, loop in self.free_source.choices.items() if choice.taint & UNDEF}
        for values in product((FALSE, TRUE), repeat=len(tests)):
            fix = Replacement(
                {test: value for test, value in zip(tests, values, strict=True) if test.value < 0}
            )
            source = frozen.mapped(fix)
            other = or_(*map(ne, tests, values))
            source = replace(
                source, undefined=[*source.undefined, UndefinedBehaviour(other, None, "", 0)], choices=loose
            )
            case = Refinement(self.world, source, self.target.mapped(fix), self.queries, self.more_goals)
            if not all(map(case._settles, case._open_goals(exact=True))):
                return False
        return True

    def _goals(self, source: Behaviour, exact: bool) -> Goals:
        goals = Goals(self.world, source, self.target, exact)
        if self.more_goals:
            self.more_goals(goals, source, self.target)
        return goals

    def _open_goals(self, exact: bool) -> list[Goal]:
        """Those that take a solver."""
        goals = self._goals(self.source, exact)
        found = self._unsettled(goals)
        if found and self.source is self.free_source and self.source.choices:
            self.guess = match_choices(goals.pairs, self.source, self.target)
            self.source = self.source.mapped(following(self.guess))
            if self.guess:
                self._met.clear()
                found = self._unsettled(self._goals(self.source, exact))
        return found

    def _excuses(self, source: Behaviour, stage: int) -> list[SmtTerm]:
        """The conditions under which nothing is asked of the target."""
        found = [
            undefined.condition
            for undefined in source.undefined + source.supposed
            if undefined.stage <= stage
        ]
        return found if self.more_goals else [*found, source.overflow, self.target.overflow]

    def _unsettled(self, goals: Goals) -> list[Goal]:
        knowledge, stage, found = self._fresh_knowledge(), -1, []
        waiting = [each for each in goals.all if (each.failure, each.subject.stage) not in self._met]
        for stage in sorted({each.subject.stage for each in waiting}):
            for excuse in self._excuses(self.source, stage):
                knowledge.assume_not(excuse)
            own = [each for each in waiting if each.subject.stage == stage]
            refuted = knowledge.refuted([each.failure for each in own])
            self._met.update((each, stage) for each in refuted)
            found += [each for each in own if each.failure not in refuted]
        self._knowledge = {stage: knowledge}
        self._premises: tuple[int, set[SmtTerm], Premises] | None = None
        self._has_many_goals = len(found) >= _MANY_GOALS
        return found

    def _fresh_knowledge(self) -> Knowledge:
        knowledge = Knowledge()
        for lemma in self.queries.lemmas:
            knowledge.assume_not(lemma)
        return knowledge

    def _settles(self, goal: Goal) -> bool:
        try:
            return self._proves(goal, 0.25)
        except Undecided:
            check_limits()
            return False

    def _proves(self, goal: Goal, share: float = 1.0) -> bool:
        stage = goal.subject.stage
        if (goal.failure, stage) not in self._met:
            is_easy = self._roughly_proves(goal.failure, stage) or self._follows(goal.failure, stage, share)
            if not is_easy and self._model(goal.failure, stage, share):
                return False
            self._met.add((goal.failure, stage))
        return True

    def _follows(self, failure: SmtTerm, stage: int, share: float) -> bool:
        """Goals come by stage, so one solver can be told the excuses of each in turn."""
        if not self._has_many_goals:
            return False
        if self._premises is None or self._premises[0] > stage:
            self._premises = stage, set(), Premises(self.queries.expand)
        _, told, premises = self._premises
        self._premises = stage, told, premises
        for excuse in self._excuses(self.source, stage):
            if excuse not in told:
                told.add(excuse)
                premises.assume(self.queries.polynomials.merged(not_(excuse)))
        return premises.refutes(self.queries.polynomials.merged(failure), min(share, 0.25) * time_left())

    def _roughly_proves(self, failure: SmtTerm, stage: int) -> bool:
        if stage not in self._knowledge:
            self._knowledge[stage] = self._fresh_knowledge()
            for excuse in self._excuses(self.source, stage):
                self._knowledge[stage].assume_not(excuse)
        tests = [term for term in walk([failure], lambda term: term.width) if term.width == 1]
        known = self._knowledge[stage].consequences(failure, tests)
        if known is None:
            return True
        leaves = [
            term if value else not_(term)
            for term, value in known.items()
            if term.op not in ("and", "or", "not")
        ]
        formula = self.queries.polynomials.merged(and_(failure, *leaves))
        return any(self.queries.roughly_refutes(formula, size + 3 * len(leaves)) for size in _OUTLINES)

    def _unexcused(self, condition: SmtTerm, source: Behaviour, stage: int = LAST_STAGE) -> SmtTerm:
        return and_(condition, *map(not_, self._excuses(source, stage)))

    def _model(self, condition: SmtTerm, stage: int, share: float) -> Model | None:
        formula = self._unexcused(condition, self.source, stage)
        facts, _ = self.world.layout_rules([formula])
        return self.queries.satisfy(and_(formula, *facts), share * time_left())

    def covers_all_executions(self) -> bool:
        """After `decide` found no failure: whether no loop can go past the bound."""
        overflow = or_(self.source.overflow, self.target.overflow)
        if overflow is FALSE or not self.is_by_guess:
            return overflow is FALSE
        formula = and_(overflow, *[not_(undefined.condition) for undefined in self.source.undefined])
        return not self.queries.satisfy(and_(formula, *self.world.layout_rules([formula])[0]), time_left())

    def blocks_entered(self, wanted: Collection[Block]) -> set[Block]:
        """Those of some blocks that one execution within the bound enters; none only if no execution does."""
        guards = {**self.source.blocks, **self.target.blocks}
        guards = {block: guard for block, guard in guards.items() if block in wanted}
        model = self._model(or_(*guards.values()), LAST_STAGE, 1.0)
        return {block for block, guard in guards.items() if model and model[guard]}

    def _search(self, goal: Goal) -> Failure | None:
        """Turn the failure of a goal into a counterexample, or find better choices for the source."""
        open_choices: dict[SmtTerm, SmtTerm] = {}

        def rename(choice: SmtTerm) -> SmtTerm:
            renamed = variable(("source", choice.detail), choice.width, choice.taint)
            open_choices[renamed] = choice
            return renamed

        source = self.free_source.mapped(Substitution(CHOICE, rename))
        if not open_choices:
            fails = self._unexcused(goal.failure, source)
            belief = self._belief(goal)
            model = belief.model(fails, fails)
            belief.rule_out_the_unmodelled(fails, model, ())
            return self._failure(model, goal)
        goals = self._goals(source, exact=True)
        firm = [
            each for each in goals.all if not each.subject.doubt and not self._is_more_in_doubt(each, goal)
        ]
        fails = self._unexcused(or_(*[each.failure for each in firm]), source)
        guess = {renamed: self.guess.get(choice, choice) for renamed, choice in open_choices.items()}
        is_complete = not goals.has_probe and len(firm) == len(goals.all)
        leaves = [term for term in walk([fails], lambda term: term.taint & CHOICE) if term.op == "var"]
        if any(t.taint & FROZEN and t in guess for t in leaves) and any(
            t.taint & UNDEF and t not in guess for t in leaves
        ):
            fails, is_complete = or_(fails, _second_look(fails, guess)), False
        first = following(guess)
        tried = [first(fails)]
        for attempt in range(2 if fails.taint & INEXACT else _ROUNDS):
            if attempt and not self.queries.satisfy(
                and_(*tried, *self.world.layout_rules(tried)[0]), time_left()
            ):
                if not is_complete:
                    break
                self.is_by_guess = False
                return None
            belief = self._belief(None if attempt else goal)
            model = belief.model(and_(*tried, TRUE if attempt else goal.failure), fails)
            defence = self.queries.satisfy(not_(model.partly(fails, guess.__contains__)), time_left())
            if defence is None:
                belief.rule_out_the_unmodelled(fails, model, guess)
                return self._failure(model, goal)
            better = following(_generalised(fails, guess, defence, model, goals))(fails)
            if better in tried or model[better]:
                has_placement = any(t.taint & PLACEMENT and t in guess for t in leaves)
                raise Undecided("where allocas lie is not modelled" if has_placement else unmodelled(fails))
            tried.append(better)
        raise Undecided(unmodelled(fails))

    def _belief(self, goal: Goal | None) -> Belief:
        return Belief(self.world, self.source, self.target, self.queries, goal)

    def _is_more_in_doubt(self, goal: Goal, other: Goal) -> bool:
        return not set(self._belief(other).doubts()).issuperset(self._belief(goal).doubts())

    def _failure(self, model: Model, first: Goal) -> Failure:
        goals = [first, *self._goals(self.source, exact=True).all]
        if first.subject.kind != "undefined":
            # A call that only one side makes also changes memory and results, and is what to show.
            goals = [each for each in goals[1:] if each.subject.kind == "event"] + goals
        goal = next(
            (
                each
                for each in goals
                if not each.subject.doubt and model[each.failure] and not self._is_more_in_doubt(each, first)
            ),
            first,
        )
        return Failure(goal, model, self.source, self.target)


def following(guess: dict[SmtTerm, SmtTerm]) -> Substitution:
    return Substitution(CHOICE, lambda choice: guess.get(choice, choice))


def _second_look(fails: SmtTerm, guess: dict[SmtTerm, SmtTerm]) -> SmtTerm:
    """The failure as a second use of the results sees it: undef is chosen again, frozen values are not."""

    def again(choice: SmtTerm) -> SmtTerm:
        return variable(("again", choice.detail), choice.width, UNDEF)

    renaming = Substitution(UNDEF, again)
    guess.update({again(choice): renaming(value) for choice, value in guess.items() if choice.taint & UNDEF})
    return renaming(fails)


def _generalised(
    fails: SmtTerm, guess: dict[SmtTerm, SmtTerm], defence: Model, model: Model, goals: Goals
) -> dict[SmtTerm, SmtTerm]:
    """Choices that make the same defence, as terms of the target where some have the same value."""
    is_free: dict[SmtTerm, bool] = {}
    candidates: dict[tuple[int, int], SmtTerm] = {}
    for term in walk([*[y for _, y in goals.pairs], fails]):
        is_free[term] = (
            term not in guess and term.detail != "probe" and all(is_free[arg] for arg in term.args)
        )
    for term in [y for _, y in goals.pairs] + list(is_free):
        if is_free[term] and term.width and term.value < 0:
            candidates.setdefault((term.width, model[term]), term)
    better = dict(guess)
    for choice in guess:
        if choice in defence.leaves and not choice.taint & PLACEMENT:
            value = defence.leaves[choice]
            found = candidates.get((choice.width, value)) if choice.width > 1 else None
            if model[guess[choice]] != value:
                better[choice] = found if found and may_become(choice, found) else const(choice.width, value)
    return better

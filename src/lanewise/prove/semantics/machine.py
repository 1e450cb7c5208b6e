"""The state of one side while it is run on terms, and what any instruction may do to it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import partial
from typing import Protocol
from zlib import crc32

from ...ir import Function, Instruction, PointerType, Type
from ..terms.bits import and_, ite, ne, or_, plus, split_offset, zext
from ..terms.choice_sets import ChoiceSet
from ..terms.contents import Apart
from ..terms.paths import Given, PathCondition
from ..terms.provenance import PROVENANCE_BITS
from ..terms.table import (
    FALSE,
    FROZEN,
    ITERATION,
    TRUE,
    UNDEF,
    SmtTerm,
    Substitution,
    apply,
    const,
    variable,
    walk,
)
from .annotations import Annotation, named
from .behaviour import Behaviour, Doubt, Event, UndefinedBehaviour
from .lanes import Lanes, LaneTypes, SmtLane, pick
from .releases import ReleaseRules
from .world import AllocatedObject, World

State = dict[object, Lanes]
"""What flows along an edge besides the PHIs. It is replaced, never changed."""
EVENTS = "events"
"""In the state: how many events there have been."""
RUNNING = "running"
"""In the state: whether every call so far has come back."""
DECLARED_SCOPES = "declared scopes"
"""In the state: a number that stands for the alias scopes that have been declared, in their order."""
ANSWER, MEMORY_AFTER = "result of event", "memory after event"
"""These start the names of what the world hands back."""
TRAPS = " (traps)"
"""This ends the name of whether a call that only computes is undefined."""
STAYS_POISON = "stays poison"
"""A kind of choice that the source does best to leave at 0, unless the target has it too."""
# Each use of a result that depends on undef may see another outcome of these choices, too.
_OF_A_RESULT = ("NaN", "sign of zero", "signalling", "licence", "fusing")
_TRIED_CHOICES = 2


class Guide(Protocol):
    """Proves things while a side runs, which keeps its terms small."""

    def merged(self, lane: SmtLane, guard: SmtTerm) -> SmtLane: ...

    def excluded(self, poison: SmtTerm, guard: SmtTerm) -> None: ...

    def decided(self, test: SmtLane, guard: SmtTerm) -> SmtTerm: ...

    def apart(self, guard: SmtTerm) -> Apart: ...

    def is_shared(self, term: SmtTerm) -> bool: ...


class Machine:
    def __init__(self, world: World, function: Function) -> None:
        self.world = world
        self.side = int(function is world.target and function is not world.source)
        """0 for the source, and 1 for the target."""
        self.lane_types = LaneTypes(function.module.layout) if self.side else world.lane_types
        self.rules = ReleaseRules(function.module, (world.target, world.source)[self.side].module)
        self.escapes = world.escapes[self.side]
        self.function = function
        self.module = function.module
        self.reader = world.modules.readers[self.side]
        self.header = self.reader.of_function(function)
        self.behaviour = Behaviour()
        self.path = PathCondition()
        self.state: State = {
            EVENTS: [SmtLane(const(32, 0))],
            RUNNING: [SmtLane(TRUE)],
            DECLARED_SCOPES: [SmtLane(const(64, 0))],
        }
        self.instruction: Instruction | None = None
        self.annotations: list[Annotation] = []
        """Those of the instruction."""
        self.modelled: set[Annotation] = set()
        """Those of them whose whole meaning has been taken into account."""
        self.inherited: set[Annotation] = set()
        """Those of them that the header of its callee has."""
        self.guide: Guide | None = None
        self.rival: Container[SmtTerm] | None = None
        """The target's choices, if the source is to repeat one where the target has made it only once.

        That takes freedom from the source, so it is sound for a proof but not for a counterexample.
        """
        self.summarises = False
        """Whether what depends on undef is known only by its expression. That is for proofs, not
        counterexamples."""
        self.may_allocate = True
        """False where an alloca could be run many times and is run once here."""
        self.stage = 0
        self.cut_loop = -1
        """The innermost cut loop."""
        self.null_is_valid = bool(named(self.header, "null_pointer_is_valid"))
        self.flushes_denormals = any(
            "denormal" in each.name and not {"ieee", "float"}.issuperset(re.findall(r"[-\w]+", each.value))
            for each in self.header
        )
        """In which way, and for which types, is left open. Both sides must have the same attributes."""
        self.copies: dict[SmtTerm, SmtTerm] = {}
        """By the provenance of each `byval` copy, that of the argument."""
        self.nan_sources: dict[SmtTerm, list[SmtTerm]] = {}
        """The operands of each arithmetic result that may be a NaN."""
        self.occurrences: Counter[object] = Counter()
        self._given: tuple[PathCondition | None, Given] = (None, Given())
        self._zeroed = Substitution(UNDEF, lambda choice: const(choice.width, 0))

    @property
    def guard(self) -> SmtTerm:
        """Whether control gets here."""
        return self.guard_at(self.path, self.state)

    @staticmethod
    def guard_at(path: PathCondition, state: State) -> SmtTerm:
        return and_(path.guard, state[RUNNING][0].bits)

    @property
    def events(self) -> SmtTerm:
        """How many there have been."""
        return self.state[EVENTS][0].bits

    def model(self, annotations: Iterable[Annotation]) -> list[Annotation]:
        """The caller takes the whole meaning of these into account, so the two sides may differ in them."""
        found = list(annotations)
        self.modelled.update(found)
        return found

    def model_named(self, *names: str) -> list[Annotation]:
        """As `model`, for those of the instruction that have one of these names."""
        return self.model(named(self.annotations, *names)) if self.annotations else []

    @property
    def given(self) -> Given:
        if self._given[0] is not self.path:
            self._given = (self.path, Given(self.path.guard))
        return self._given[1]

    def place_object(
        self, key: object, name: str, kind: int, size: SmtTerm, align: int, space: int
    ) -> AllocatedObject:
        return self.world.place_object(key, name, kind, size, align, space, bool(self.side))

    def set_state(self, key: object, term: SmtTerm) -> None:
        self.state = {**self.state, key: [SmtLane(term)]}

    def undefined_if(self, condition: SmtTerm, why: str) -> None:
        if condition is not FALSE and (reached := and_(self.guard, condition)) is not FALSE:
            self.behaviour.undefined.append(UndefinedBehaviour(reached, self.instruction, why, self.stage))

    def doubt(self, reason: str, condition: SmtTerm = TRUE, kinds: tuple[object, ...] = ()) -> None:
        """Record that from here on the model allows more than can happen."""
        self.behaviour.doubts.append(Doubt(and_(self.guard, condition), reason, kinds))

    def occurrence(self, key: object) -> int:
        self.occurrences[key] += 1
        return self.occurrences[key]

    def choose(self, kind: str, width: int, *about: SmtTerm, taint: int = FROZEN) -> SmtTerm:
        """A free choice. The other side's choice about like terms has the same name, as a first guess."""
        if kind.startswith(_OF_A_RESULT) and any(term.taint & UNDEF for term in about):
            taint = UNDEF
        return self._choose((kind, width, self.cut_loop, topic(*about)), taint)

    def _choose(self, key: tuple[str, int, int, int], taint: int) -> SmtTerm:
        choice = variable((*key, self.occurrence(key)), key[1], taint)
        if (
            taint == FROZEN
            and self.rival
            and choice not in self.rival
            and (first := variable((*key, 1), key[1], taint)) in self.rival
        ):
            choice = first
        self.behaviour.choices[choice] = self.cut_loop
        return choice

    def settle(self, kind: str, undef: SmtTerm, about: SmtTerm) -> SmtTerm:
        """A choice that is made once, in place of one use of an undef."""
        choice = variable((kind, undef.width, self.cut_loop, topic(about), undef.detail), undef.width, FROZEN)
        self.behaviour.choices[choice] = self.cut_loop
        return choice

    def any_lane(self, scalar: Type, taint: int, *about: SmtTerm) -> SmtLane:
        """Any value but poison."""
        return self._any_like(self.lane_types.width(scalar), isinstance(scalar, PointerType), taint, about)

    def unknown_lane(self, cut: int, name: str, like: SmtLane, is_loose: bool) -> SmtLane:
        """What a lane may hold after a cut. If `is_loose`, each use sees any one of an unknown set."""
        width, label = like.bits.width, (cut, name)
        free = (
            self._choose(
                ("undef", width + PROVENANCE_BITS, self.cut_loop, crc32(repr(label).encode())), UNDEF
            )
            if is_loose
            else None
        )

        def part(suffix: str, width: int) -> SmtTerm:
            if free:
                return apply(f"lane {label}{suffix}", width, free, variable((cut, "clock"), 64, ITERATION))
            return variable((cut, name + suffix), width, ITERATION)

        provenance = like.provenance and zext(part(" (provenance)", PROVENANCE_BITS - 1), PROVENANCE_BITS)
        return SmtLane(part("", width), part(" (poison)", 1), provenance)

    def undef_if(self, condition: SmtTerm, lane: SmtLane) -> SmtLane:
        return lane._replace(
            bits=ite(condition, self.choose("undef", lane.bits.width, lane.bits, taint=UNDEF), lane.bits)
        )

    def _any_like(self, width: int, is_pointer: bool, taint: int, about: tuple[SmtTerm, ...]) -> SmtLane:
        kind = "undef" if taint == UNDEF else "freeze"
        provenance = (
            zext(self.choose(kind, PROVENANCE_BITS - 1, *about, taint=taint), PROVENANCE_BITS)
            if is_pointer
            else None
        )
        return SmtLane(self.choose(kind, width, *about, taint=taint), FALSE, provenance)

    def anew(self, lanes: Lanes, taint: int = UNDEF) -> Lanes:
        """The lanes as another use sees them, with each undef chosen again."""
        if not any(lane.taint & UNDEF for lane in lanes):
            return lanes
        again = self.chooser(taint)
        return [_changed(lane, again) for lane in lanes]

    def chooser(self, taint: int = UNDEF) -> Substitution:
        kind = "undef" if taint == UNDEF else "freeze"
        return Substitution(UNDEF, lambda choice: self._again(kind, choice, taint))

    def _again(self, kind: str, choice: SmtTerm, taint: int) -> SmtTerm:
        """It is about what the first choice was about, so that the two sides count their uses alike."""
        kind = choice.detail[0] if choice.detail[0].startswith(_OF_A_RESULT) else kind
        return self._choose((kind, choice.width, self.cut_loop, choice.detail[3]), taint)

    def freeze(self, lanes: Lanes) -> Lanes:
        frozen = []
        for lane in self.anew(lanes, FROZEN):
            if lane.poison is not FALSE:
                free = self._any_like(lane.bits.width, lane.provenance is not None, FROZEN, (lane.bits,))
                lane = pick(lane.poison, free, SmtLane(lane.bits, FALSE, lane.provenance))
            frozen.append(lane)
        return frozen

    def defined(self, lane: SmtLane, what: str, when: SmtTerm = TRUE) -> SmtLane:
        """The one value of a lane that must be neither poison nor undef."""
        poison, base = lane.poison, split_offset(lane.bits)[0]
        if self.summarises and poison.taint & UNDEF:
            parts = poison.args if poison.op == "or" else (poison,)
            poison = or_(
                *[
                    ChoiceSet([x]).unknown("some choice makes true", 1) if x.taint & UNDEF else x
                    for x in parts
                ]
            )
        self.undefined_if(and_(when, poison), f"{what} is poison")
        if self.guide and when is TRUE and poison is not FALSE:
            self.guide.excluded(poison, self.guard)
        if not lane.taint & UNDEF:
            return SmtLane(lane.bits, FALSE, lane.provenance)
        settled = _changed(SmtLane(lane.bits, FALSE, lane.provenance), self._zeroed)
        varies = ne(lane.bits, settled.bits)
        if self.summarises and base and base.taint & UNDEF:
            varies = ChoiceSet([base]).unknown("the choices change", 1)
        elif not self.world.undef_arguments:
            varies = or_(varies, *[ne(each, settled.bits) for each in _other_values(lane.bits)])
        self.undefined_if(and_(when, varies), f"{what} is undef")
        return settled

    def event(self, label: tuple[object, ...], arguments: Lanes, memory: SmtTerm | None) -> SmtTerm:
        """Record something that the world sees, and return its index."""
        assert self.instruction is not None
        index = self.events
        label = (*label, *[(lane.bits.width, lane.provenance is None) for lane in arguments])
        self.behaviour.events.append(Event(self.guard, index, label, arguments, memory, self.instruction))
        self.set_state(EVENTS, plus(index, 1))
        return index


def topic(*terms: SmtTerm) -> int:
    """The part of a choice's name that says what it is about."""
    return hash(tuple([term.structure for term in terms]))


def _changed(lane: SmtLane, change: Substitution) -> SmtLane:
    return SmtLane(change(lane.bits), change(lane.poison), lane.provenance and change(lane.provenance))


def _other_values(bits: SmtTerm) -> list[SmtTerm]:
    """With one of its first choices of undef at 1 and the rest at 0, so that no guess need find them."""
    choices = [each for each in walk([bits], lambda term: term.taint & UNDEF) if each.op == "var"]
    return [Substitution(UNDEF, partial(_one_for, each))(bits) for each in choices[:_TRIED_CHOICES]]


def _one_for(chosen: SmtTerm, choice: SmtTerm) -> SmtTerm:
    return const(choice.width, choice is chosen)

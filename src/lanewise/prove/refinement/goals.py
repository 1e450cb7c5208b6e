"""Refinement as a list of goals, each a condition under which the target does what the source may not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ...ir import Instruction
from ..limits import Undecided
from ..semantics.annotations import Annotation
from ..semantics.behaviour import Behaviour, Breach, Event, Footprint
from ..semantics.encoding import is_padding
from ..semantics.lanes import Lanes, SmtLane
from ..semantics.memory import PUBLIC
from ..semantics.world import World
from ..terms import contents
from ..terms.bits import (
    and_,
    concat,
    eq,
    is_zero,
    ite,
    ne,
    not_,
    or_,
    plus,
    sign,
    split_offset,
    sub,
    ult,
    xor,
)
from ..terms.contents import PLANES, SmtByte
from ..terms.paths import Given
from ..terms.provenance import no_provenance
from ..terms.table import FALSE, TRUE, UNDEF, SmtTerm, const, variable
from .joins import Joins

LAST_STAGE = 1 << 30
_MAX_LISTED = 1024
_OTHER_OBJECT = "a pointer has the same address but may belong to another object"


class Subject(NamedTuple):
    """What a goal is about."""

    kind: str
    """undefined, exit, result, event, argument, memory, write or loop."""
    text: str
    instruction: Instruction | None = None
    address: SmtTerm | None = None
    stage: int = LAST_STAGE
    """The source's undefined behaviour excuses a failure only up to this stage."""
    doubt: str = ""
    """If set, a failure gives this reason for `undecided` and is no counterexample."""
    guess: object = None
    """What was guessed of a loop, if a failure may only show that to be wrong."""

    @property
    def aspect(self) -> str:
        """Its kind, but "seen" for the memory that a callee sees, and "loaded" for what a load is given."""
        if self.kind == "argument" and self.instruction and self.instruction.opcode == "load":
            return "loaded"
        return "seen" if self.kind == "memory" and self.instruction else self.kind


class Goal(NamedTuple):
    failure: SmtTerm
    subject: Subject
    source: SmtLane | None = None
    target: SmtLane | None = None
    is_loose: bool = False
    """Whether it may fail although the target refines the source."""


class Goals:
    """With `exact`, no goal is loose. Loose ones follow the order of writes, and are far easier."""

    def __init__(self, world: World, source: Behaviour, target: Behaviour, exact: bool) -> None:
        self.world = world
        self.exact = exact
        self.pairs: list[tuple[SmtTerm, SmtTerm]] = []
        """Terms of the source and of the target that ought to be equal."""
        self.has_probe = False
        """Whether a goal is about one unknown address, where it should be about all at once."""
        self._joins = Joins(source.joins + target.joins, bool(source.crossings))
        self._found: dict[SmtTerm, Goal] = {}
        excused = {undefined.condition for undefined in source.undefined}
        alike = {undefined.condition.structure: undefined.condition for undefined in target.undefined}
        self.pairs += [
            (x, alike[x.structure])
            for x in (each.condition for each in source.undefined)
            if x.structure in alike
        ]
        for undefined in target.undefined:
            if undefined.condition not in excused:
                self.add(undefined.condition, Subject("undefined", undefined.why, undefined.instruction))
        self._breaches(source.breaches, target.breaches)
        self._footprints(source.footprints, _without_harmless_reads(world, target), "adds")
        kept, required = (list(filter(_is_required, behaviour.footprints)) for behaviour in (target, source))
        self._footprints(kept, required, "drops")
        self._exits(source, target)
        self._events(source.events, target.events)

    @property
    def all(self) -> list[Goal]:
        return list(self._found.values())

    def add(
        self,
        failure: SmtTerm,
        subject: Subject,
        source: SmtLane | None = None,
        target: SmtLane | None = None,
        loose: bool = False,
    ) -> None:
        if failure is FALSE:
            return
        goal, old = Goal(failure, subject, source, target, loose), self._found.get(failure)
        if old is None or _strictness(goal) < _strictness(old):
            self._found[failure] = goal

    def same(self, source: SmtTerm, target: SmtTerm, subject: Subject) -> None:
        self.pairs.append((source, target))
        self.add(ne(source, target), subject, SmtLane(source), SmtLane(target))

    def lane(
        self, guard: SmtTerm, source: SmtLane, target: SmtLane, subject: Subject, loose: bool = False
    ) -> None:
        self.pairs += [(x, y) for x, y in zip(source, target, strict=True) if x and y]
        if source == target:
            return
        defined = and_(guard, not_(source.poison))
        self.add(
            and_(defined, not_(target.poison), self._joins.unequal(source.bits, target.bits)),
            subject,
            source,
            target,
            loose,
        )
        self.add(and_(defined, target.poison), subject, source, target, loose)
        if source.provenance and target.provenance and source.provenance is not target.provenance:
            moved = and_(defined, ne(source.provenance, target.provenance))
            if subject.kind != "loop":
                moved = and_(moved, not_(and_(is_zero(source.bits), is_zero(source.provenance))))
            self.add(moved, subject._replace(doubt=_OTHER_OBJECT), loose=loose)

    def _lanes(self, guard: SmtTerm, source: Lanes, target: Lanes, subject: Subject) -> None:
        for at, (x, y) in enumerate(zip(source, target, strict=True)):
            text = f"lane {at} of {subject.text}" if len(source) > 1 else subject.text
            self.lane(guard, x, y, subject._replace(text=text))

    def _breaches(self, source: list[Breach], target: list[Breach]) -> None:
        for breach in target:
            excused = or_(*[each.condition for each in source if each.claim == breach.claim])
            doubt = "" if breach.is_sure else f"whether {breach.why} holds is not known"
            subject = Subject("undefined", f"it breaks its own {breach.why}", breach.instruction, doubt=doubt)
            self.add(and_(breach.condition, not_(excused)), subject)

    def _exits(self, source: Behaviour, target: Behaviour) -> None:
        for kind, verb in (("ret", "returns"), ("resume", "throws")):
            before, after = source.exits.get(kind), target.exits.get(kind)
            if (
                before
                and after
                and [x.bits.width for x in before.result] != [x.bits.width for x in after.result]
            ):
                raise Undecided("the two functions throw values of different types")
            if before and after:
                guard = and_(before.guard, after.guard)
                self._lanes(guard, before.result, after.result, Subject("result", "the result"))
                self.memory(
                    guard, source.memory, target.memory, Subject("memory", "on leaving"), leaving=True
                )
            self.same(
                before.guard if before else FALSE, after.guard if after else FALSE, Subject("exit", verb)
            )

    def _events(self, source: list[Event], target: list[Event]) -> None:
        twins = {(event.guard, event.number, event.label): event for event in source}
        kin: dict[object, list[Event]] = {}
        for event in source:
            kin.setdefault(event.label, []).append(event)
        in_step = [event.label for event in source] == [event.label for event in target]
        answered: dict[int, list[SmtTerm]] = {id(event): [] for event in source}
        for position, event in enumerate(target):
            twin = twins.get((event.guard, event.number, event.label))
            loose = twin is None and in_step and not self.exact
            ways = []
            for other in [twin] if twin else [source[position]] if loose else kin.get(event.label, ()):
                together = and_(event.guard, other.guard, eq(event.number, other.number))
                self.pairs.append((other.guard, event.guard))
                if together is not FALSE:
                    ways.append(together)
                    answered[id(other)].append(together)
                    self._event(together, other, event)
            subject = Subject("event", "only the rewritten function does this here", event.instruction)
            self.add(and_(event.guard, not_(or_(*ways))), subject, loose=loose)
        for event in source:
            subject = Subject("event", "only the original function does this here", event.instruction)
            self.add(
                and_(event.guard, not_(or_(*answered[id(event)]))), subject, loose=in_step and not self.exact
            )

    def _event(self, guard: SmtTerm, source: Event, target: Event) -> None:
        instruction = target.instruction
        self._lanes(
            guard, source.arguments, target.arguments, Subject("argument", "what is passed", instruction)
        )
        if source.memory and target.memory:
            self.memory(guard, source.memory, target.memory, Subject("memory", "at this call", instruction))

    def memory(
        self, guard: SmtTerm, source: SmtTerm, target: SmtTerm, subject: Subject, leaving: bool = False
    ) -> None:
        """When `leaving`, the contents of allocas do not matter."""
        self.pairs.append((source, target))
        if source is target:
            return
        given = Given(guard)
        (before, under_before), (after, under_after) = (
            contents.changes(source, given),
            contents.changes(target, given),
        )
        if under_before is under_after:
            if not self.exact and self._in_step(guard, given, before, after, subject, leaving):
                return
            alike = 0
            while alike < min(len(before), len(after)) and before[alike].args[1:] == after[alike].args[1:]:
                alike += 1
            addresses = _addresses(before[alike:] + after[alike:])
        if under_before is not under_after or addresses is None:
            addresses, self.has_probe = {(variable("probe", 64), None): [TRUE]}, True
        rows = []
        only_numbers = under_before is under_after and all(
            change.op == "write" and change.args[5] is no_provenance()
            for change in before[alike:] + after[alike:]
        )
        # A byte that may be undef is compared as a use sees it, or a frozen value could pass for it.
        is_loose = any(
            x.op == "memory" and contents.MAYBE_UNDEF in x.detail for x in (under_before, under_after)
        )
        use = variable(("blank", 8, -1, 0, 0), 8, UNDEF) if is_loose else None
        for (address, classes), guards in addresses.items():
            sides = [self.world.aliasing.visible(each, classes) for each in (source, target)]
            old, new = (
                SmtByte(*contents.read(each, address, PLANES, given, is_loose, use)) for each in sides
            )
            if only_numbers:
                new = new._replace(provenance=old.provenance)
            # What is left out cannot matter only where the byte is indeed written.
            when = guard if sides == [source, target] else and_(guard, or_(*guards))
            rows.append(
                (and_(when, not_(self.world.on_stack(address))) if leaving else when, address, old, new)
            )
        self._bytes(rows, subject, loose=False)

    def _in_step(
        self,
        guard: SmtTerm,
        given: Given,
        before: list[SmtTerm],
        after: list[SmtTerm],
        subject: Subject,
        leaving: bool,
    ) -> bool:
        """Compare the writes one by one, if both sides make them at the same addresses."""
        before, after = _in_order(before), _in_order(after)
        if len(before) != len(after):
            return False
        rows, guards = [], []
        for x, y in zip(before, after, strict=True):
            shared = slice(2, 3) if x.op == "write" else slice(2, None)
            if x.op != y.op or x.args[shared] != y.args[shared]:
                return False
            happens = given.reduce(y.args[1])
            guards.append((given.reduce(x.args[1]), happens))
            if x.op == "write" and x.args[3:] != y.args[3:]:
                seen = not_(self.world.on_stack(x.args[2])) if leaving else TRUE
                rows.append(
                    (and_(guard, happens, seen), x.args[2], SmtByte(*x.args[3:]), SmtByte(*y.args[3:]))
                )
        for x, y in dict.fromkeys(guards):
            self.pairs.append((x, y))
            self.add(and_(guard, ne(x, y)), subject, loose=True)
        self._bytes(rows, subject, loose=True)
        return True

    def _bytes(
        self, rows: Sequence[tuple[SmtTerm, SmtTerm, SmtByte, SmtByte]], subject: Subject, loose: bool
    ) -> None:
        """Neighbours that are poison together, as those of one lane are, make one goal."""
        order = 1 if self.world.lane_types.layout.big_endian else -1
        runs: list[tuple[tuple[SmtTerm, ...], SmtTerm, list[SmtTerm], list[SmtTerm]]] = []
        for guard, address, old, new in rows:
            self.pairs += zip(old, new, strict=True)
            # Storing members one by one leaves the padding as it was, even if that is poison.
            if old == new or is_padding(old.bits):
                continue
            here = subject._replace(address=address)
            # A number may be read as a pointer into any object, so it can stand for a pointer.
            lost = and_(ne(old.provenance, new.provenance), ne(new.provenance, no_provenance()))
            self.add(
                and_(guard, not_(eq(old.poison, const(8, -1))), lost),
                here._replace(doubt=_OTHER_OBJECT),
                loose=loose,
            )
            spoiled, spoils = _whole(old.poison), _whole(new.poison)
            if spoiled is None or spoils is None:
                wrong = and_(not_(old.poison), or_(new.poison, xor(old.bits, new.bits)))
                sides = [SmtLane(byte.bits, not_(is_zero(byte.poison))) for byte in (old, new)]
                self.add(and_(guard, not_(is_zero(wrong))), here, sides[0], sides[1], loose)
                continue
            key = (guard, spoiled, spoils)
            if not (
                runs
                and runs[-1][0] == key
                and len(runs[-1][2]) < 8
                and address is plus(runs[-1][1], len(runs[-1][2]))
            ):
                runs.append((key, address, [], []))
            runs[-1][2].append(old.bits)
            runs[-1][3].append(new.bits)
        for (guard, spoiled, spoils), address, olds, news in runs:
            lanes = SmtLane(concat(olds[::order]), spoiled), SmtLane(concat(news[::order]), spoils)
            self.lane(guard, *lanes, subject._replace(address=address), loose)

    def _footprints(self, source: list[Footprint], target: list[Footprint], verb: str) -> None:
        """Each of `target` must lie within those of `source`."""
        alike: dict[object, list[Footprint]] = {}
        near: dict[object, list[Footprint]] = {}
        covered: set[tuple[object, ...]] = set()
        for footprint in source:
            base, offset = split_offset(footprint.address)
            alike.setdefault(footprint.label, []).append(footprint)
            near.setdefault((footprint.label, base), []).append(footprint)
            covered.add(footprint[:4])
            covered.update(
                (footprint.label, footprint.guard, base, offset + at) for at in range(_listed(footprint.size))
            )
        for footprint in target:
            if footprint[:4] in covered:
                continue
            label, (base, offset) = footprint.label, split_offset(footprint.address)
            others, (annotation, kind) = (
                alike.get(label, []) if self.exact else near.get((label, base), []),
                label,
            )
            doubt = f"the rewrite {verb} a use of {annotation}, which is not modelled" if annotation else ""
            if not _listed(footprint.size):
                probe, self.has_probe = variable("probe", 64), True
                places = [(and_(footprint.guard, _holds(footprint, probe)), probe)]
            else:
                steps = [
                    at
                    for at in range(footprint.size.value)
                    if (label, footprint.guard, base, offset + at) not in covered
                ]
                places = [(footprint.guard, plus(footprint.address, at)) for at in steps]
            for guard, address in places:
                allowed = or_(
                    *[
                        and_(other.guard, held)
                        for other in others
                        if (held := _holds(other, address)) is not FALSE
                    ]
                )
                subject = Subject(
                    "write", "the original does not write", footprint.instruction, address, doubt=doubt
                )
                spares_allocas = kind == PUBLIC and annotation in (None, Annotation("noalias"))
                is_own = self.world.on_stack(address) if spares_allocas else FALSE
                self.add(and_(guard, not_(allowed), not_(is_own)), subject, loose=not self.exact)


def _without_harmless_reads(world: World, target: Behaviour) -> list[Footprint]:
    """The target's footprints. `noalias` allows any read in a function that writes nothing."""
    if not world.unaliased or target.events or target.is_part or target.crossings:
        return target.footprints
    if any(each.label == (None, PUBLIC) for each in target.footprints):
        return target.footprints
    return [each for each in target.footprints if each.label != (Annotation("noalias"), PUBLIC)]


def _in_order(changes: list[SmtTerm]) -> list[SmtTerm]:
    """With each run of writes at constant distances sorted by address, which changes nothing."""
    found: list[SmtTerm] = []
    for _, run in groupby(
        changes, lambda each: split_offset(each.args[2])[0] if each.op == "write" else each
    ):
        found += sorted(run, key=lambda each: split_offset(each.args[2])[1] if each.op == "write" else 0)
    return found


def _is_required(footprint: Footprint) -> bool:
    annotation = footprint.label[0]
    return annotation is not None and not annotation.is_droppable


def _strictness(goal: Goal) -> tuple[int, bool, bool]:
    return goal.subject.stage, bool(goal.subject.doubt), goal.is_loose


def _listed(size: SmtTerm) -> int:
    """The number of bytes, if they are few enough to take one by one; else 0."""
    return size.value if 0 < size.value <= _MAX_LISTED else 0


def _holds(footprint: Footprint, address: SmtTerm) -> SmtTerm:
    return ult(sub(address, footprint.address), footprint.size)


def _addresses(changes: Iterable[SmtTerm]) -> dict[tuple[SmtTerm, int | None], list[SmtTerm]] | None:
    """All that some changes may write, if they are few: each with the classes and the guards of those."""
    found: dict[tuple[SmtTerm, int | None], list[SmtTerm]] = {}
    for change in changes:
        count = 1 if change.op == "write" else _listed(change.args[3]) if change.op == "copy" else 0
        if not count or len(found) > _MAX_LISTED:
            return None
        for at in range(count):
            found.setdefault((plus(change.args[2], at), change.detail), []).append(change.args[1])
    return found


def _whole(mask: SmtTerm, depth: int = 8) -> SmtTerm | None:
    """Whether a byte is poison, if its bits are plainly all alike in that."""
    if mask.value in (0, 255) or (mask.op == "sext" and mask.args[0].width == 1):
        return sign(mask)
    if (
        mask.op == "ite"
        and depth
        and (x := _whole(mask.args[1], 1))
        and (y := _whole(mask.args[2], depth - 1))
    ):
        return ite(mask.args[0], x, y)
    return None

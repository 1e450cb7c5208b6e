"""Each use of a value that depends on undef sees a choice of its own.

New choices make new terms, which are slow to build and hard to pair with the other side's. So the first use
of a lane on each path takes the choices that it was made with, and to move a lane is no use of it.
"""

from __future__ import annotations

from collections import Counter
from itertools import compress

from ..limits import Undecided, check_limits
from ..terms.bits import and_
from ..terms.choice_sets import ChoiceSet
from ..terms.table import FALSE, UNDEF, SmtTerm, spend
from .lanes import Lanes, SmtLane
from .machine import Machine

Group = tuple[SmtLane, ...]
"""A lane, or those of one value that share a choice."""


def undef_choices(lane: SmtLane) -> set[SmtTerm]:
    found, pending = set(), [each for each in lane if each and each.taint & UNDEF]
    seen = set(pending)
    for term in pending:
        if term.op == "var":
            found.add(term)
        for arg in term.args:
            if arg.taint & UNDEF and arg not in seen:
                seen.add(arg)
                pending.append(arg)
    spend(len(pending))
    return found


class UndefUses:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._taken: dict[Group, tuple[SmtTerm, ...]] = {}
        """The guards of the uses that have taken each."""
        self._next: dict[tuple[Group, int], Group] = {}
        """Each with new choices, in a cut loop or block."""
        self._latest: dict[tuple[Group, int, SmtTerm], Group] = {}
        """Where the search for a version ended, under a guard."""
        self._groups: dict[SmtLane, Group] = {}
        """For a lane that shares a choice with others of its value, all of them."""

    def made(self, lanes: Lanes, is_move: bool = False, is_phi: bool = False) -> Lanes:
        """The result of an instruction. A choice that was moved into it twice is made twice.

        Lanes that a PHI has joined may share one rightly.
        """
        if is_move:
            lanes, seen = list(lanes), set[object]()
            for at, lane in enumerate(lanes):
                marks = set() if lane in self._groups else {lane} if is_phi else {*undef_choices(lane)}
                if not seen.isdisjoint(marks):
                    lanes[at] = self.machine.anew([lane])[0]
                seen.update(marks)
        choices = [set() if is_move and lane in self._groups else undef_choices(lane) for lane in lanes]
        counts = Counter(choice for own in choices for choice in own)
        is_tied = [any(counts[each] > 1 for each in own) for own in choices]
        group = tuple(compress(lanes, is_tied))
        self._groups.update(dict.fromkeys(group, group))
        if is_move or not self.machine.summarises:
            return lanes
        return [
            self._summary(lane) if len(own) > 1 and not tied else lane
            for lane, own, tied in zip(lanes, choices, is_tied, strict=True)
        ]

    def spread(self, lanes: Lanes, operands: list[Lanes]) -> Lanes:
        """The result of what LLVM defines by a shuffle, so that each lane reads its operands for itself."""
        if any(lane in self._groups for operand in operands for lane in operand):
            return lanes
        made, seen = [], set[SmtTerm]()
        for lane in lanes:
            choices = undef_choices(lane)
            made.append(lane if seen.isdisjoint(choices) else self.machine.anew([lane])[0])
            seen |= choices
        return made

    def use(self, lanes: Lanes, guard: SmtTerm, is_move: bool = False) -> Lanes:
        if not any(lane.taint & UNDEF for lane in lanes):
            return lanes
        seen: dict[SmtLane, SmtLane] = {}
        for lane in lanes:
            if lane.taint & UNDEF and lane not in seen:
                group = self._groups.get(lane, (lane,))
                seen.update(zip(group, self._take(group, guard, is_move and len(group) == 1), strict=True))
        return [seen.get(lane, lane) for lane in lanes]

    def _take(self, group: Group, guard: SmtTerm, is_move: bool) -> Group:
        """The first version of some lanes that nothing on this path has used."""
        scope = self.machine.cut_loop
        start = group, scope, guard
        group = group if is_move else self._latest.get(start, group)
        # A choice from before a cut is made once, however often the code after it runs.
        is_local = all(each.detail[2] == scope for lane in group for each in undef_choices(lane))
        while not is_local or not (
            is_move or all(and_(each, guard) is FALSE for each in self._taken.get(group, ()))
        ):
            if (group, scope) not in self._next:
                self._next[group, scope] = tuple(self.machine.anew(list(group)))
            group, is_local = self._next[group, scope], True
            check_limits()
        self._groups.update(dict.fromkeys(group if len(group) > 1 else (), group))
        if not is_move:
            self._latest[start] = group
            self._taken[group] = (*self._taken.get(group, ()), guard)
        return group

    def copy(self) -> UndefUses:
        other = UndefUses(self.machine)
        other._taken, other._next, other._groups = dict(self._taken), dict(self._next), dict(self._groups)
        other._latest = dict(self._latest)
        return other

    def _summary(self, lane: SmtLane) -> SmtLane:
        """The lane as any member of a set that is known only by the expression that gives it.

        That keeps terms from doubling at each use, and loses what they mean.
        """
        if lane.provenance and lane.provenance.taint & UNDEF:
            return lane
        values = ChoiceSet([lane.poison, lane.bits])
        free = self.machine.choose("undef", lane.bits.width + 1, *values.shapes, taint=UNDEF)
        return SmtLane(
            values.unknown("one of", lane.bits.width, free) if lane.bits.taint & UNDEF else lane.bits,
            values.unknown("the poison of one of", 1, free) if lane.poison.taint & UNDEF else lane.poison,
            lane.provenance,
        )


def check_undef_is_independent(lanes: Lanes) -> None:
    """After a cut each lane chooses its undef alone, which must not give the source more freedom."""
    choices = list(map(undef_choices, lanes))
    if sum(map(len, choices)) > len(set().union(*choices)):
        raise Undecided("lanes that share an undef cross a cut")

"""The terms that stand for any one iteration of a cut loop, and what a trial of one shows."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from ...ir import Value
from ..semantics.behaviour import Behaviour
from ..semantics.lanes import Lanes
from ..semantics.memory import MemoryAccess
from ..semantics.slot_accesses import VALUE
from ..terms.bits import add, extract, linear, mul, sub, zext
from ..terms.folding import signed
from ..terms.table import CHOICE, ITERATION, UNDEF, SmtTerm, const, variable, walk


class Carried(NamedTuple):
    """What a carried lane belongs to."""

    key: object
    """A PHI, or a key of the machine's state."""
    size: int
    """How many lanes that has."""

    @property
    def holder(self) -> Value | None:
        """The value or the slot of the function, unless the lane is the machine's own."""
        key = self.key[1] if isinstance(self.key, tuple) and self.key[0] == VALUE else self.key
        return key if isinstance(key, Value) else None


def clock_of(number: int) -> SmtTerm:
    """A number that moves by one in each iteration of a cut loop."""
    return loop_variable(number, "clock", 64)


class Clock(NamedTuple):
    """It starts so that the loop's main counter is a plain multiple of it, which a solver finds far
    easier."""

    now: SmtTerm
    start: SmtTerm
    tick: int = 1
    """1 or -1."""

    @staticmethod
    def set_by(number: int, entry: SmtTerm, step: SmtTerm) -> Clock:
        size = signed(step.value, step.width)
        low = abs(size).bit_length() - 1
        if abs(size) != 1 << low or entry.value >= 0:
            return Clock(clock_of(number), const(64, 0))
        return Clock(clock_of(number), zext(extract(entry, low, entry.width - low), 64), size >> low)

    def counted(self, entry: SmtTerm, step: SmtTerm) -> SmtTerm:
        """What starts at `entry` and grows by `step` in each iteration."""
        width, step = step.width, linear(step.width, [(step, self.tick)])
        start, low = zext(self.start, width), step.value.bit_length() - 1
        if (
            step.value > 0
            and step.value == 1 << low
            and start is zext(extract(entry, low, width - low), width)
        ):
            return add(
                mul(step, zext(self.now, width)),
                zext(extract(entry, 0, low), width) if low else const(width, 0),
            )
        return add(entry, mul(step, sub(zext(self.now, width), start)))


def loop_variable(number: int, name: str, width: int) -> SmtTerm:
    return variable((number, name), width, ITERATION)


def is_invariant(root: SmtTerm, number: int, but: Container[SmtTerm] = ()) -> bool:
    """Whether a term is the same in all iterations of a cut loop, if those in `but` are."""
    for term in walk([root], lambda term: term.taint & (ITERATION | CHOICE) and term not in but):
        is_scoped = term.op == "var" and isinstance(term.detail, tuple)
        if is_scoped and (term.taint & UNDEF or term.detail[0 if term.taint & ITERATION else 2] >= number):
            return False
    return True


@dataclass
class Probe:
    """What one trial of a loop's body shows. `steps` and `clean` are guesses, which the proof checks."""

    number: int
    top: Lanes
    back: Lanes
    guard: SmtTerm
    """Whether it goes round again."""
    steps: list[SmtTerm | None]
    """For each lane, what an iteration adds to it, if that is always the same."""
    regions: dict[str, int | None]
    """Those that it changes, with the classes of the changes."""
    clean: set[str]
    """Those that hold no poison on entry, and get none."""
    memory: SmtTerm
    """The shared memory at its end."""
    accesses: list[MemoryAccess]
    behaviour: Behaviour

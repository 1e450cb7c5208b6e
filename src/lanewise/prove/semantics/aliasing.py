"""Which changes to memory an access can see.

Each change is labelled with the classes of the accesses that it stands for. A read leaves out the changes
that it could meet only by undefined behaviour: those to another object, across `noalias`, or against alias
metadata.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..terms.contents import CHANGES
from ..terms.table import SmtTerm, make
from .alias_metadata import AliasClaims


class PointerOrigin(NamedTuple):
    """What a pointer is based on. `number` tells apart globals, allocas and `noalias` arguments."""

    kind: str
    number: int = 0

    def rules_out(self, other: PointerOrigin) -> bool:
        kinds = {self.kind, other.kind}
        if self == other:
            return False
        return NOALIAS in kinds or (OUTSIDE not in kinds and kinds != {ARGUMENT, GLOBAL})


GLOBAL, ALLOCA, NOALIAS, ARGUMENT = "global", "alloca", "noalias", "argument"
OUTSIDE = "outside"
"""Anything but a `noalias` argument."""


class Aliasing:
    """A set of classes is an integer with a bit for each."""

    def __init__(self) -> None:
        self._classes: dict[tuple[PointerOrigin, AliasClaims], int] = {}
        self._meeting: dict[int, int] = {}
        self._visible: dict[int, dict[SmtTerm, SmtTerm]] = {}

    def classes(self, origins: Iterable[PointerOrigin], claims: AliasClaims) -> int:
        found = 0
        for origin in origins:
            if (origin, claims) not in self._classes:
                self._classes[origin, claims] = 1 << len(self._classes)
                self._meeting.clear()
            found |= self._classes[origin, claims]
        return found

    def meeting(self, classes: int) -> int:
        """All that may touch a byte that one of these touches."""
        if classes not in self._meeting:
            own = [each for each, bit in self._classes.items() if classes & bit]
            self._meeting[classes] = sum(
                bit
                for (origin, claims), bit in self._classes.items()
                if not all(origin.rules_out(one) or claims.rules_out(other) for one, other in own)
            )
        return self._meeting[classes]

    def visible(self, contents: SmtTerm, classes: int | None) -> SmtTerm:
        """The contents as an access of these classes sees them. None stands for any access."""
        if classes is None or (meeting := self.meeting(classes)) + 1 >> len(self._classes):
            return contents
        done, above = self._visible.setdefault(classes, {}), []
        while contents not in done and contents.op in CHANGES:
            above.append(contents)
            contents = contents.args[0]
        kept = done.get(contents, contents)
        for change in reversed(above):
            if change.detail is None or change.detail & meeting:
                kept = make(change.op, 0, (kept, *change.args[1:]), change.detail)
            done[change] = kept
        return kept

"""Guess which lane of the target's PHIs each lane of the source's is. The proof checks it on every edge."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from ...ir import Instruction
from ..semantics.lanes import SmtLane
from ..terms.bits import extract
from ..terms.samples import Samples
from ..terms.table import TRUE, UNDEF
from .running import Departure, Place

_MAX_WORD = 128


class Counterpart(NamedTuple):
    """Some bits of a lane of the target."""

    place: Place
    low: int
    width: int

    def of(self, lanes: Mapping[Place, SmtLane]) -> SmtLane:
        lane = lanes[self.place]
        return lane._replace(bits=extract(lane.bits, self.low, self.width))


def counterparts(
    ours: Mapping[Place, SmtLane],
    theirs: Mapping[Place, SmtLane],
    edges: list[tuple[Departure, Departure]],
    samples: Samples,
    banned: Container[tuple[Place, Counterpart]],
) -> dict[Place, Counterpart]:
    """`ours` and `theirs` show the shapes of the lanes. `edges` are the source's and the target's that are
    known."""
    found: dict[Place, Counterpart] = {}
    by_name = {_name(place): place for place in theirs}

    def fits(place: Place, other: Counterpart) -> bool:
        own, lane = ours[place], theirs[other.place]
        if (
            (place, other) in banned
            or bool(own.provenance) != bool(lane.provenance)
            or other.low + other.width > lane.bits.width
        ):
            return False
        pairs = [
            (x.lanes[place], other.of(y.lanes))
            for x, y in edges
            if place in x.lanes and other.place in y.lanes
        ]
        return all(
            x.bits is y.bits or x.poison is TRUE or x.taint & UNDEF or samples[x.bits] == samples[y.bits]
            for x, y in pairs
        )

    split = set()
    for place, lane in ours.items():
        key, at = place
        # The lanes of a vector `%x` are mostly called `%x.i0` and so on.
        spelled = [f"{stem}.i{at}" for stem in _stems(key)]
        for other in [
            by_name[each] for each in (_name(place), *[(each, 0) for each in spelled]) if each in by_name
        ]:
            whole = Counterpart(other, 0, lane.bits.width)
            if theirs[other].bits.width == whole.width and fits(place, whole):
                found[place] = whole
                split.add(key)
                break
    taken = set(found.values())
    for place, lane in ours.items():
        if place not in found and isinstance(place[0], Instruction):
            candidates = sorted(
                _slices(theirs, lane.bits.width),
                key=lambda each: (
                    each in taken,
                    not _is_kin(place[0], each.place[0]),
                    theirs[each.place].bits.width != each.width,
                ),
            )
            # A lane that its neighbours' names pass over is most likely unused, or a copy.
            may_be_any = place[0] not in split or all(x.lanes[place].poison is not TRUE for x, _ in edges)
            if other_lane := next((each for each in candidates if may_be_any and fits(place, each)), None):
                found[place] = other_lane
                taken.add(other_lane)
    return found


def _name(place: Place) -> tuple[object, int]:
    """The same on both sides for a PHI with a name of its own, and for the machine's own state."""
    key, at = place
    if isinstance(key, Instruction):
        return key if key.ref[1:].isdigit() else key.ref, at
    return (key[0], key[1].ref) if isinstance(key, tuple) else key, at


def _stems(key: object) -> list[str]:
    return [key.ref, f"%v{key.ref[1:]}"] if isinstance(key, Instruction) and key.type.lanes else []


def _is_kin(ours: object, theirs: object) -> bool:
    return isinstance(theirs, Instruction) and any(
        re.match(rf"{re.escape(each)}\.", theirs.ref) for each in _stems(ours)
    )


def _slices(lanes: Mapping[Place, SmtLane], width: int) -> Iterator[Counterpart]:
    for place, lane in lanes.items():
        if isinstance(place[0], Instruction) and width <= lane.bits.width <= max(width, _MAX_WORD):
            yield from (
                Counterpart(place, low, width) for low in range(0, lane.bits.width - width + 1, width)
            )

"""Values for the arguments that make loops go round often enough to enter vector bodies and their
remainders."""

from __future__ import annotations

from collections.abc import Iterator

from ..semantics.world import World
from ..terms.table import SmtTerm, walk

# Each is a few more than a multiple of the usual widths.
_TRIP_COUNTS = (19, 71, 32, 151)
_FAR = 1 << 20
_ELEMENT = 4


def examples(world: World, overflow: SmtTerm) -> Iterator[dict[int, int]]:
    """By position. Pointers get places too, far apart or overlapping, so that no read has to ask what it
    aliases."""
    steering = set(walk([overflow], lambda term: term.width and term.op not in ("inside", "aligned")))
    scalars = {at: lanes[0] for at, lanes in enumerate(world.arguments) if len(lanes) == 1}
    pointers = [at for at, lane in scalars.items() if lane.provenance and lane.bits.width >= 32]
    counts = [
        at
        for at, lane in scalars.items()
        if lane.bits in steering and not lane.provenance and lane.bits.width >= 8
    ]
    if not counts and sum(scalars[at].bits in steering for at in pointers) < 2:
        return
    for trips in _TRIP_COUNTS:
        sizes = [dict.fromkeys(counts, trips)] + [
            {**dict.fromkeys(counts, 1), at: trips} for at in counts[1:][-2:]
        ]
        gaps = (_FAR, _ELEMENT, -_ELEMENT)[: 3 if len(pointers) > 1 and trips == _TRIP_COUNTS[0] else 1]
        for gap in gaps if counts else (_FAR, 2 * _ELEMENT * trips):
            for each in sizes:
                yield each | {at: 16 * _FAR + gap * place for place, at in enumerate(pointers)}

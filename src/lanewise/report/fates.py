"""Where in the output each lane of each value is.

A lane is followed through what the passes made of it. If that ends in nothing and the lane is demanded, a
pass has looked through it, as through the shuffle in a shift. It is then followed to the code for its users.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from .uses import LaneUse, overlap

Target = int | str | None
"""What a value became: the id of another, the text of a constant, or None if it was never emitted."""

Lane = tuple[int, int]
"""The id of a value and one of its lanes. A value that has no picture counts as one lane."""

Fate = tuple[str, list[int | str]]
"""A kind, and the values of the output or the constants that it speaks of."""

SPLIT, PACKED, LOOPED, KEPT, FOLDED = "split", "packed", "looped", "kept", "folded"


@dataclass
class Lineage:
    """All that is known of what the values of one function became, by id."""

    output: set[int]
    demands: dict[int, tuple[int, int]]
    """For a value that has a picture: its number of lanes, and a bit for each of which any is demanded."""
    uses: dict[int, list[LaneUse]]
    """Of each value that was removed, just before that."""
    replaced: dict[int, Target] = field(default_factory=dict)
    pieces: dict[int, tuple[int, list[Target]]] = field(default_factory=dict)
    words: dict[int, list[Target]] = field(default_factory=dict)
    looped: dict[int, Target] = field(default_factory=dict)
    origins: dict[int, int] = field(default_factory=dict)


class Fates:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._held: dict[Lane, Fate | None] = {}
        self._folded: dict[Lane, list[int | str]] = {}
        self._code: dict[int, list[int]] = {}
        for new, old in sorted(lineage.origins.items()):
            self._code.setdefault(old, []).append(new)

    def of(self, id: int) -> list[Fate | None]:
        """For each lane. It is None only for one that is not demanded and is nowhere in the output."""
        lanes = [(id, lane) for lane in range(self._count(id))]
        if len(lanes) == 1 and id not in self._lineage.uses:
            # The analysis demands an alloca even if nothing uses it.
            return [self._holder(lanes[0])]
        return [
            self._holder(lane) or ((FOLDED, self._folded_into(lane)) if self._is_demanded(lane) else None)
            for lane in lanes
        ]

    def _count(self, id: int) -> int:
        return self._lineage.demands.get(id, (1, 1))[0]

    def _is_demanded(self, lane: Lane) -> bool:
        return bool(self._lineage.demands.get(lane[0], (1, 1))[1] >> lane[1] & 1)

    def _successors(self, lane: Lane) -> Iterator[tuple[str, list[Lane | str]]]:
        """Each thing that a pass made of a lane, the most telling first."""
        lineage, (id, at), count = self._lineage, lane, self._count(lane[0])

        def among(parts: list[Target]) -> list[Lane | str]:
            return self._lanes_of([parts[each] for each in overlap(at, count, len(parts))], 0)

        if id in lineage.looped:
            yield LOOPED, self._lanes_of([lineage.looped[id]], 0)
        if words := lineage.words.get(id):
            yield PACKED if len(words) < count or id not in lineage.demands else SPLIT, among(words)
        if id in lineage.pieces:
            width, pieces = lineage.pieces[id]
            is_by_lane = width and id in lineage.demands
            yield SPLIT, self._lanes_of([pieces[at // width]], at % width) if is_by_lane else among(pieces)
        if id in lineage.replaced:
            yield SPLIT, self._lanes_of([lineage.replaced[id]], at)

    def _lanes_of(self, targets: list[Target], at: int) -> list[Lane | str]:
        return [
            each if isinstance(each, str) else (each, min(at, self._count(each) - 1))
            for each in targets
            if each is not None
        ]

    def _holder(self, start: Lane) -> Fate | None:
        """What holds the lane in the output, if anything does."""
        held, stack = self._held, [(start, False)]
        while stack:
            lane, is_ready = stack.pop()
            if is_ready:
                held[lane] = self._from_successors(lane)
            elif lane not in held:
                # A lane may lead back to itself, through an extract that was put into the vector again.
                held[lane] = None
                stack.append((lane, True))
                for _, parts in self._successors(lane):
                    stack += [(each, False) for each in parts if not isinstance(each, str)]
        return held[start]

    def _from_successors(self, lane: Lane) -> Fate | None:
        for kind, parts in self._successors(lane):
            found: list[Fate | None] = [
                (SPLIT, [each]) if isinstance(each, str) else self._held[each] for each in parts
            ]
            if fates := [each for each in found if each]:
                targets = dict.fromkeys([target for _, each in fates for target in each])
                return fates[0][0] if kind == SPLIT else kind, list(targets)
        if lane[0] in self._lineage.output:
            return KEPT if self._count(lane[0]) > 1 else SPLIT, [lane[0]]
        return None

    def _folded_into(self, start: Lane) -> list[int | str]:
        """The nearest code for something that used the lane; none if all such code went too."""
        previous: dict[Lane, Lane | None] = {start: None}
        queue = [start]
        for lane in queue:
            found = self._folded.get(lane)
            if found is None:
                found = self._code_for(lane)
                for each in () if found else self._readers(lane):
                    if each not in previous:
                        previous[each] = lane
                        queue.append(each)
            if found:
                on_path: Lane | None = lane
                while on_path is not None:
                    self._folded[on_path], on_path = found, previous[on_path]
                return found
        self._folded.update({lane: [] for lane in queue})
        return []

    def _code_for(self, lane: Lane) -> list[int | str]:
        """A constant is no code. Lane -1 stands for any part of the instruction."""
        lanes = [lane] if lane[1] >= 0 else [(each, 0) for each in self._code.get(lane[0], ())]
        for each in lanes:
            fate = self._holder(each)
            if fate and (code := [target for target in fate[1] if isinstance(target, int)]):
                return [*code]
        return []

    def _readers(self, lane: Lane) -> list[Lane]:
        """What the lane became, and the demanded lanes that are made from it."""
        (id, at), count = lane, self._count(lane[0])
        if at < 0:
            return [(id, each) for each in range(count) if self._is_demanded((id, each))]
        found = [each for _, parts in self._successors(lane) for each in parts if not isinstance(each, str)]
        for use in self._lineage.uses.get(id, ()):
            user, has_pictures = use.user, {id, use.user} <= self._lineage.demands.keys()
            if not (use.by_lane and has_pictures):
                found += [(user, -1)] * bool(self._lineage.demands.get(user, (1, 1))[1])
            elif at != use.overwritten:
                places = overlap(at, count, self._count(user)) if use.moves is None else use.moves.get(at, ())
                found += [(user, each) for each in places if self._is_demanded((user, each))]
        return found

"""The versions of one function, and which values in them are the same."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..ir import Block, Constant, Error, Function, Instruction, Value
from ..splitting.trace import StructSplit, Trace
from .fates import Fate, Fates, Lineage, Target
from .listing import KINDS, Facts, Listing, demanded_lanes, visible
from .uses import LaneUse, use_of


@dataclass
class Version:
    """A function from `stage` on, where 0 is the input. `header` is "" while it has no definition."""

    stage: int
    header: str = ""
    arguments: int = 0
    lines: list[str] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    facts: list[int] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    problem: str = ""


class History:
    """An id names one value in all versions, however the printer names or numbers it in each."""

    def __init__(self, function: Function) -> None:
        self.name = function.name
        self.ref = function.ref
        self.versions: list[Version] = []
        self.text = ""
        """That of the last version."""
        self.functions = {function: None}
        """Those that have had this name."""
        self._facts: dict[Facts | None, int] = {None: 0}
        self._ids: dict[Value | str | int, int] = {}
        self._count = 0
        self._start = function.start
        self._copies: dict[int, Value] = {}
        """The last version's values, by id."""
        self._replaced: dict[int, Target] = {}
        self._namesakes: dict[int, Target] = {}
        self._uses: dict[int, list[LaneUse]] = {}

    def add(self, stage: int, function: Function, text: str, listing: Listing) -> None:
        """`listing` is of a copy of `function`, and so has the same values in the same order."""
        self.functions[function] = None
        if stage and not self.versions:
            self.versions.append(Version(0))
        live: list[Value] = []
        if listing.values and (stage or function.changed):
            live = [*function.arguments, *[v for b in function.blocks for v in (b, *b.instructions)]]
        first_new = self._count
        if live and len(live) == len(listing.lines):
            ids = [self._id(self._key(value)) for value in live]
            self._infer_replacements(dict(zip(ids, listing.values, strict=True)), live, first_new)
        else:
            self._count += len(listing.lines)
            ids = list(range(first_new, self._count))
            for id, copy in zip(ids, [] if stage else listing.values, strict=False):
                self._ids[copy.offset - listing.start if isinstance(copy, Instruction) else copy.ref] = id
        facts = [self._facts.setdefault(each, len(self._facts)) for each in listing.facts]
        self.versions.append(
            Version(
                stage,
                listing.header,
                listing.arguments,
                listing.lines,
                ids,
                facts,
                listing.counts,
                listing.problem,
            )
        )
        self.text, self._copies = text, dict(zip(ids, listing.values, strict=False))

    def remove(self, stage: int) -> None:
        self.versions.append(Version(stage))
        self.text, self._copies = "", {}

    def _key(self, value: Value) -> Value | str | int:
        """What was in the input goes by its name or its place, which a copy of the function has too."""
        if isinstance(value, Instruction):
            return value if value.offset < 0 else value.offset - self._start
        return value if isinstance(value, Block) and value.offset < 0 and not value.implicit else value.ref

    def _id(self, key: Value | str | int) -> int:
        if key not in self._ids:
            self._ids[key] = self._count
            self._count += 1
        return self._ids[key]

    def id_of(self, value: Value) -> int | None:
        return self._ids.get(self._key(value))

    def _infer_replacements(self, now: dict[int, Value], live: list[Value], first_new: int) -> None:
        """Any pass may replace a value without saying so. What its users use now tells by what. If none of
        them is left, it is taken to be the last new value of its type that is named after it."""
        gone = {copy: id for id, copy in self._copies.items() if id not in now}
        if not gone:
            return
        ids = {copy: id for id, copy in now.items()}
        try:
            namesakes: dict[tuple[str, str], int] = {}
            for value, (id, copy) in zip(live, now.items(), strict=True):
                if id >= first_new and isinstance(value, Instruction) and value.ref:
                    for stem in (value.stem, value.stem.rpartition(".")[0]):
                        namesakes[stem, copy.type.text] = id
            for id, old in self._copies.items():
                new = now.get(id)
                if isinstance(old, Instruction) and old.opcode != "debug":
                    self._note_uses(id, old, gone)
                if isinstance(old, Instruction) and isinstance(new, Instruction):
                    for was, value in _changed_operands(old, new, gone):
                        self._replaced[gone[was]] = ids.get(value, visible(value.ref))
                elif new is None and old.ref and (old.stem, old.type.text) in namesakes:
                    self._namesakes[id] = namesakes[old.stem, old.type.text]
        except Error:
            # The listing has the reason why this function cannot be decoded.
            return

    def _note_uses(self, id: int, user: Instruction, gone: dict[Value, int]) -> None:
        if not gone.keys().isdisjoint(user.inputs):
            for at, operand in enumerate(user.operands):
                if operand in gone:
                    self._uses.setdefault(gone[operand], []).append(use_of(user, id, at))

    def as_json(self, traces: dict[Function, Trace]) -> dict[str, object]:
        own = [traces[function] for function in self.functions if function in traces]
        lineage = self._lineage(own)
        return {
            "versions": [vars(each) for each in self.versions],
            "facts": list(self._facts),
            "replaced": lineage.replaced,
            "pieces": lineage.pieces,
            "origins": lineage.origins,
            "fates": self._fates(lineage),
            "structs": [self._struct(each) for trace in own for each in trace.structs],
        }

    def _lineage(self, traces: list[Trace]) -> Lineage:
        lineage = Lineage(set(self.versions[-1].ids), self._demands(), self._uses, dict(self._replaced))
        for trace in traces:
            for old, new in trace.replacements.items():
                if (id := self.id_of(old)) is not None:
                    lineage.replaced[id] = self._target(new, trace)
                    # What stands for it may have been made and put in a loop by one pass.
                    if new in trace.looped and self.id_of(new) is None:
                        lineage.looped[id] = self._target(trace.looped[new], trace)
            for old, new in trace.looped.items():
                if (id := self.id_of(old)) is not None:
                    lineage.looped[id] = self._target(new, trace)
            for old, (width, made) in trace.pieces.items():
                if (id := self.id_of(old)) is not None:
                    lineage.pieces[id] = (width, [self._target(each, trace) for each in made])
            for old, made in trace.words.items():
                if (id := self.id_of(old)) is not None:
                    lineage.words[id] = [self._target(each, trace) for each in made]
            for new, old in trace.origins.items():
                if new in self._ids and (id := self.id_of(old)) is not None:
                    lineage.origins[self._ids[new]] = id
        for id, namesake in self._namesakes.items():
            if not (id in lineage.pieces or id in lineage.words or id in lineage.looped):
                lineage.replaced.setdefault(id, namesake)
        return lineage

    def _demands(self) -> dict[int, tuple[int, int]]:
        """A lane counts as demanded if it is in any version, since the picture may be of any."""
        by_facts = [demanded_lanes(each) for each in self._facts] if self.versions[1:] else []
        demands: dict[int, tuple[int, int]] = {}
        for version in self.versions if by_facts else ():
            for id, facts in zip(version.ids, version.facts, strict=True):
                if found := by_facts[facts]:
                    earlier = demands.get(id, found)
                    demands[id] = found if earlier == found else (earlier[0], earlier[1] | found[1])
        return demands

    def _fates(self, lineage: Lineage) -> dict[int, list[Fate | None]]:
        """Of each value that was removed or taken apart."""
        values = {
            id
            for version in self.versions[:-1]
            for id, facts in zip(version.ids, version.facts, strict=True)
            if facts and (id not in lineage.output or id in lineage.pieces)
        }
        fates = Fates(lineage)
        return {id: fates.of(id) for id in sorted(values)}

    def _target(self, value: Value, trace: Trace) -> Target:
        # An instruction may stand for another that is replaced in the same sweep.
        for _ in range(len(trace.replacements)):
            if self._key(value) in self._ids or value not in trace.replacements:
                break
            value = trace.replacements[value]
        return visible(value.ref) if isinstance(value, Constant) else self.id_of(value)

    def _struct(self, split: StructSplit) -> dict[str, object]:
        places: dict[Value | None, int] = {piece: at for at, (piece, _, _) in enumerate(split.pieces)}
        return {
            "id": self.id_of(split.alloca),
            "type": visible(split.type),
            "size": split.size,
            "members": [
                (visible(each.type), each.start, each.size, places.get(each.piece), each.moved)
                for each in split.members
            ],
            "pieces": [(self.id_of(piece), visible(type), size) for piece, type, size in split.pieces],
        }


def _changed_operands(
    old: Instruction, new: Instruction, gone: dict[Value, int]
) -> list[tuple[Value, Value]]:
    if gone.keys().isdisjoint(old.inputs) or old.opcode in ("debug", "phi") or old.opcode != new.opcode:
        return []
    if len(old.operands) != len(new.operands):
        return []
    pairs = zip(old.operands, new.operands, strict=True)
    return [(was, now) for was, now in pairs if was in gone and was.type.text == now.type.text]

"""The versions of one function, and which values in them are the same."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..ir import Block, Constant, Error, Function, Instruction, Value
from ..splitting.trace import StructSplit, Trace
from .listing import KINDS, Facts, Listing, visible

Target = int | str | None
"""What a value became: the id of another, the text of a constant, or None if it was never emitted."""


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
                if isinstance(old, Instruction) and isinstance(new, Instruction):
                    for was, value in _changed_operands(old, new, gone):
                        self._replaced[gone[was]] = ids.get(value, visible(value.ref))
                elif new is None and old.ref and (old.stem, old.type.text) in namesakes:
                    self._namesakes[id] = namesakes[old.stem, old.type.text]
        except Error:
            # The listing has the reason why this function cannot be decoded.
            return

    def as_json(self, traces: dict[Function, Trace]) -> dict[str, object]:
        replaced, pieces, origins, structs = dict(self._replaced), {}, {}, []
        for trace in [traces[function] for function in self.functions if function in traces]:
            for old, new in trace.replacements.items():
                if (id := self.id_of(old)) is not None:
                    replaced[id] = self._target(new, trace)
            for old, (width, made) in trace.pieces.items():
                if (id := self.id_of(old)) is not None:
                    pieces[id] = (width, [self._target(each, trace) for each in made])
            for new, old in trace.origins.items():
                if new in self._ids and (id := self.id_of(old)) is not None:
                    origins[self._ids[new]] = id
            structs += [self._struct(each) for each in trace.structs]
        return {
            "versions": [vars(each) for each in self.versions],
            "facts": list(self._facts),
            "replaced": {id: new for id, new in self._namesakes.items() if id not in pieces} | replaced,
            "pieces": pieces,
            "origins": origins,
            "structs": structs,
        }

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

"""A value is a flat list of lanes, one for each integer, float or pointer in it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ...ir import DataLayout, FloatType, IntType, PointerType, SequenceType, StructType, Type
from ..limits import Undecided
from ..terms.bits import and_, concat, extract, is_zero, ite, ne, not_, or_, sext, zext
from ..terms.provenance import PROVENANCE_BITS
from ..terms.table import FALSE, TRUE, SmtTerm, const

MAX_LANES = 1 << 13
_MAX_CAUSES = 400
MAX_BITS = 1 << 16


class SmtLane(NamedTuple):
    """For a pointer, `bits` is the address. The bits of a poison lane mean nothing."""

    bits: SmtTerm
    poison: SmtTerm = FALSE
    provenance: SmtTerm | None = None

    def poisoned(self, *conditions: SmtTerm) -> SmtLane:
        return SmtLane(self.bits, or_(self.poison, *conditions), self.provenance)

    @property
    def taint(self) -> int:
        return self.bits.taint | self.poison.taint | (self.provenance.taint if self.provenance else 0)


Lanes = list[SmtLane]


def pick(test: SmtTerm, x: SmtLane, y: SmtLane) -> SmtLane:
    if test is TRUE or test is FALSE:
        return x if test is TRUE else y
    provenance = ite(test, x.provenance, y.provenance) if x.provenance and y.provenance else None
    return SmtLane(ite(test, x.bits, y.bits), ite(test, x.poison, y.poison), provenance)


def poison_like(lane: SmtLane) -> SmtLane:
    return SmtLane(const(lane.bits.width, 0), TRUE, lane.provenance and const(PROVENANCE_BITS, 0))


def in_shared_memory(provenance: SmtTerm) -> SmtTerm:
    """The same provenance, unless it is that of a private alloca."""
    return zext(zext(provenance, PROVENANCE_BITS - 1), PROVENANCE_BITS)


def poison_causes(poison: SmtTerm) -> dict[SmtTerm, None]:
    """Conditions that are all false where a lane is not poison: it, and the parts of each that is an `or`."""
    found, pending = {poison: None}, [poison]
    for term in pending:
        if term.op == "or" and len(found) < _MAX_CAUSES:
            fresh = [each for each in term.args if each not in found]
            found.update(dict.fromkeys(fresh))
            pending += fresh
    return found


def plainly_refines(target: SmtLane, source: SmtLane) -> bool:
    causes, parts = (
        poison_causes(source.poison),
        target.poison.args if target.poison.op == "or" else [target.poison],
    )
    is_same = target.bits is source.bits and target.provenance is source.provenance
    return is_same and all(each is FALSE or each in causes for each in parts)


def any_poison(lanes: Sequence[SmtLane]) -> SmtTerm:
    return or_(*[lane.poison for lane in lanes])


def differ(given: Lanes, result: Lanes) -> SmtTerm:
    """Whether a result is something other than what was given, where that is not poison."""
    if [lane.bits.width for lane in given] != [lane.bits.width for lane in result]:
        return TRUE
    tests = []
    for x, y in zip(given, result, strict=True):
        is_moved = ne(x.provenance, y.provenance) if x.provenance and y.provenance else FALSE
        tests.append(and_(not_(x.poison), or_(y.poison, ne(x.bits, y.bits), is_moved)))
    return or_(*tests)


def recut(lanes: Lanes, width: int, big_endian: bool) -> Lanes:
    """The same bits as lanes of another width, as by a bitcast."""
    old = lanes[0].bits.width
    result = []
    for start in range(0, old * len(lanes), width):
        touched = range(start // old, (start + width - 1) // old + 1)
        parts = []
        for index in touched:
            first, last = max(start - index * old, 0), min(start + width - index * old, old)
            parts.append(extract(lanes[index].bits, old - last if big_endian else first, last - first))
        poison = any_poison([lanes[index] for index in touched])
        result.append(SmtLane(concat(parts if big_endian else parts[::-1]), poison))
    return result


def poison_mask(lane: SmtLane) -> SmtTerm:
    return sext(lane.poison, lane.bits.width)


def any_set(masks: Sequence[SmtTerm]) -> SmtTerm:
    return or_(*[not_(is_zero(mask)) for mask in masks])


class LaneTypes:
    """How the values of each type divide into lanes."""

    def __init__(self, layout: DataLayout | None) -> None:
        self._layout = layout
        self._scalars: dict[Type, list[Type]] = {}

    @property
    def layout(self) -> DataLayout:
        if self._layout is None:
            raise Undecided("the target's data layout is not known")
        return self._layout

    def size(self, type: Type) -> int:
        if not self.layout.is_sized(type):
            raise Undecided(f"the type {type} is not modelled")
        return self.layout.size(type)

    def width(self, scalar: Type) -> int:
        return scalar.bits or self.layout.bits(scalar)

    def scalars(self, type: Type) -> list[Type]:
        """The type of each lane."""
        found = self._scalars.get(type)
        if found is None:
            if isinstance(type, (IntType, FloatType, PointerType)) and type.bits <= MAX_BITS:
                found = [type]
            elif isinstance(type, StructType):
                inner_lanes = (scalar for field in type.fields for scalar in self.scalars(field))
                found = list(islice(inner_lanes, MAX_LANES + 1))
            elif isinstance(type, SequenceType) and not type.text.startswith("<vscale"):
                inner = self.scalars(type.element)
                found = inner * min(type.count, MAX_LANES // max(len(inner), 1) + 1)
            elif type.text == "void":
                found = []
            else:
                raise Undecided(f"the type {type} is not modelled")
            if len(found) > MAX_LANES:
                raise Undecided(f"a value has more than {MAX_LANES} lanes")
            self._scalars[type] = found
        return found

    def member(self, type: Type, indices: Sequence[int]) -> slice:
        """The lanes that `extractvalue` takes."""
        start = 0
        for index in indices:
            if isinstance(type, StructType):
                start += sum(len(self.scalars(field)) for field in type.fields[:index])
                type = type.fields[index]
            else:
                type = type.parts[0]
                start += index * len(self.scalars(type))
        return slice(start, start + len(self.scalars(type)))

    def pieces(self, type: Type, offset: int = 0) -> list[tuple[int, Type]]:
        """The scalars and vectors in a type, each with its byte offset."""
        if not self.scalars(type):
            return []
        if isinstance(type, StructType):
            places = zip(self.layout.field_offsets(type), type.fields, strict=True)
            return [piece for at, field in places for piece in self.pieces(field, offset + at)]
        if isinstance(type, SequenceType) and not type.lanes:
            step, inner = self.size(type.element), self.pieces(type.element, offset)
            return [(at + i * step, piece) for i in range(type.count) for at, piece in inner]
        return [(offset, type)]

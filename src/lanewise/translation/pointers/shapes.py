"""Record accesses in shapes, and join the shapes that agree."""

from __future__ import annotations

from ...ir import I8, ArrayType, FunctionType, StructType
from .places import Shape, is_pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Type
    from .places import Places, TypedPlace

# A failed join costs as many steps as the smaller shape has fields, so only some are looked at.
_MOST_COMPARED: Final = 64


class Shapes:
    __slots__ = ("_places", "_joins", "_later", "_inner")

    def __init__(self, places: Places) -> None:
        self._places = places
        self._joins: list[tuple[Shape, Shape]] = []
        self._later: list[tuple[Shape, Shape]] = []
        self._inner: list[tuple[Shape, int, Shape]] = []

    def flow(self, outer: Shape, offset: int, other: Shape) -> None:
        """A pointer of the other shape may be one that is `offset` bytes into the first."""
        if not offset:
            self._later.append((outer, other))
        elif outer is other:
            outer.steps_by(abs(offset))
        else:
            self._inner.append((outer, offset, other))

    def load(self, slot: Shape, loaded: Shape) -> None:
        """A slot is loaded from more often than it is stored to, so what is loaded has the first say."""
        self._joins.append((slot, loaded))

    def find(self, shape: Shape, offset: int, type: Type) -> TypedPlace | None:
        """The place of a type that a shape is known to have at an offset."""
        places = self._places
        field = shape.place if shape.is_fixed and not offset else shape.fields.get(offset)
        if field is not None and (found := places.descend(field, 0, type)) is not None:
            return found
        first = shape.place if shape.is_fixed else shape.fields.get(0)
        size = places.size(first.type) if first is not None and offset else 0
        if first is None or not size or not (0 <= offset < size or shape.stride == size):
            return None
        return places.descend(first, offset % size, type)

    def _clashes(self, shape: Shape, offset: int, place: TypedPlace) -> bool:
        """Whether something else is there. The place has not been found."""
        old, first, places = shape.fields.get(offset), shape.fields.get(0), self._places
        if old is not None:
            return places.descend(place, 0, old.type) is None
        return shape.is_fixed or (first is not None and 0 < offset < places.size(first.type))

    def access(self, shape: Shape, offset: int, type: Type) -> TypedPlace:
        """The place of an access, which becomes a field unless another is in its way."""
        found = self.find(shape, offset, type)
        if found is None:
            found = self._places.new(type)
            self._add(shape, offset, found)
        return found

    def put(self, shape: Shape, offset: int, place: TypedPlace) -> None:
        """As `access`, for a place that there is already."""
        found = self.find(shape, offset, place.type)
        if found is None:
            self._add(shape, offset, place)
        elif found is not place:
            self._link(found, place)

    def _add(self, shape: Shape, offset: int, place: TypedPlace) -> None:
        old, places = shape.fields.get(offset), self._places
        if self._clashes(shape, offset, place):
            # One wide access often stands for several narrow ones.
            is_plain = old is not None and (old.type.lanes > 0 or not old.type.parts)
            if old is not None and is_plain and 0 < places.size(place.type) < places.size(old.type):
                shape.fields[offset] = place
            return
        shape.fields[offset] = place
        if isinstance(place.type, (ArrayType, StructType)):
            end = offset + places.size(place.type)
            covered = [(at, each) for at, each in shape.fields.items() if 0 < at < end] if not offset else []
            for at, each in [*covered, *([(offset, old)] if old is not None else [])]:
                inner = places.descend(place, at - offset, each.type)
                if inner is not None:
                    self._link(inner, each)
                if at != offset:
                    del shape.fields[at]

    def _link(self, one: TypedPlace, other: TypedPlace) -> None:
        """Two places of one type are the same memory."""
        places, type = self._places, one.type
        if one is other or not places.has_pointers(type):
            return
        if is_pointer(type):
            self._joins.append((places.target(one), places.target(other)))
        elif isinstance(type, (ArrayType, FunctionType)):
            for pair in zip(places.members(one), places.members(other), strict=True):
                self._link(*pair)

    def solve(self) -> None:
        self._join_all()
        self._joins += self._later
        self._join_all()
        for outer, offset, other in self._inner:
            outer, other = outer.root(), other.root()
            if outer is other:
                outer.steps_by(abs(offset))
                continue
            there = self._outermost(outer, offset)
            first = other.place if other.is_fixed else other.fields.get(0)
            if there is not None and isinstance(there.type, StructType) and self._fits(other, there):
                self.put(other, 0, there)
            elif first is not None and not outer.is_fixed:
                self.put(outer, offset, first)
            elif there is not None:
                self.put(other, 0, there)
        self._join_all()

    def _outermost(self, shape: Shape, offset: int) -> TypedPlace | None:
        first = shape.place if shape.is_fixed else shape.fields.get(0)
        is_inside = first is not None and 0 < offset < self._places.size(first.type)
        return (
            self._places.descend(first, offset, None)
            if first is not None and is_inside
            else shape.fields.get(offset)
        )

    def _fits(self, shape: Shape, struct: TypedPlace) -> bool:
        whole = Shape()
        whole.fields[0] = struct
        return not shape.is_fixed and self._agree(whole, shape)

    def _agree(self, kept: Shape, other: Shape) -> bool:
        for compared, (offset, place) in enumerate(other.fields.items()):
            if self.find(kept, offset, place.type) is None and self._clashes(kept, offset, place):
                old = kept.fields.get(offset)
                if not (place.type.lanes or (old is not None and old.type.lanes)):
                    return False
            if compared > _MOST_COMPARED:
                break
        return True

    def _join_all(self) -> None:
        at, joins = 0, self._joins
        while at < len(joins):
            one, other = joins[at][0].root(), joins[at][1].root()
            at += 1
            if one is other or (one.is_fixed and other.is_fixed):
                continue
            if other.is_fixed or (not one.is_fixed and self._weight(other) > self._weight(one)):
                one, other = other, one
            if one.is_fixed:
                # Bytes say nothing, since a `void *` is spelled so too.
                if one.place is not None and one.place is not self._places.bytes and not _is_bytes(one.place):
                    self.put(other, 0, one.place)
            elif self._agree(one, other):
                other.parent = one
                one.steps_by(other.stride)
                for offset, place in other.fields.items():
                    self.put(one, offset, place)
                other.fields = {}
        joins.clear()

    def _weight(self, shape: Shape) -> int:
        """The fields of the lighter shape move. A struct at the start stands for all of its own."""
        first = shape.fields.get(0)
        is_whole = first is not None and isinstance(first.type, (ArrayType, StructType))
        return len(shape.fields) + (self._places.size(first.type) if first is not None and is_whole else 0)


def _is_bytes(place: TypedPlace) -> bool:
    return isinstance(place.type, ArrayType) and place.type.element is I8

"""Choose the place that each shape stands for, and spell places with typed pointers."""

from __future__ import annotations

from ...ir import (
    I8,
    ArrayType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    array_type,
    function_type,
    pointer_type,
    shaped_like,
    struct_type,
)
from ...ir.types import StructBody
from .handles import handle_pointer, is_handle
from .places import TypedPlace, is_pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Module, Type
    from .places import Places, Shape

# A pointer to more pointers or functions than this points to bytes.
_DEEPEST: Final = 8
_LONGEST_TYPE: Final = 400
# Integers this near the start of bytes are read from a buffer, and are no fields after an array.
_BUFFER: Final = 64


class Pointees:
    __slots__ = ("_module", "_places", "_open", "_structs", "_made")

    def __init__(self, module: Module, places: Places) -> None:
        self._module = module
        self._places = places
        self._open: set[TypedPlace] = set()
        """The pointers whose pointees are being spelled."""
        self._structs: list[TypedPlace] = []
        """The named structs that have yet to be given typed fields."""
        self._made: dict[tuple[object, ...], TypedPlace] = {}

    def type_structs(self, structs: list[StructType]) -> None:
        for each in structs:
            place = self._places.plain(each)
            self._places.members(place)
            self._structs.append(place)
        self._define()

    def _define(self) -> None:
        """Nothing that is spelled depends on a struct's fields, so these can wait."""
        while self._structs and not self._open:
            place = self._structs.pop()
            struct = place.type
            assert isinstance(struct, StructType)
            self._open.add(place)
            fields = tuple([self._typed(each) for each in self._places.members(place)])
            self._open.remove(place)
            if fields != struct.fields:
                self._module.redefine_struct(struct, StructBody(fields, struct.packed))

    def of_shape(self, shape: Shape) -> TypedPlace:
        found = self._place_of(shape)
        self._define()
        return found

    def typed(self, place: TypedPlace) -> Type:
        found = place.typed
        if found is None:
            found = self._typed(place)
            self._define()
        return found

    def pointee(self, pointer: TypedPlace) -> TypedPlace:
        self.typed(pointer)
        assert pointer.pointee is not None
        return pointer.pointee

    def pointer(self, type: Type, pointee: TypedPlace) -> Type:
        """`type` is a pointer or a vector of them."""
        scalar = type.scalar
        assert isinstance(scalar, PointerType)
        made = pointer_type(scalar.address_space, self.typed(pointee))
        return made if scalar is type else shaped_like(type, made)

    def _typed(self, place: TypedPlace) -> Type:
        if place.typed is not None:
            return place.typed
        places, type = self._places, place.type
        if not places.has_pointers(type):
            made = type
        elif is_pointer(type):
            return self._typed_pointer(place)
        elif is_handle(type):
            made = handle_pointer(self._module, type)
        else:
            members = [self._typed(each) for each in places.members(place)]
            if isinstance(type, ArrayType):
                made = array_type(members[0], type.count)
            elif isinstance(type, FunctionType):
                made = function_type(members[0], members[1:], type.variadic)
            else:
                made = struct_type(members, type.packed) if isinstance(type, StructType) else type
        place.typed = place.typed or made
        return place.typed

    def _typed_pointer(self, place: TypedPlace) -> Type:
        """One that leads back to itself, other than through a named struct, is settled on the way as
        bytes."""
        places, scalar = self._places, place.type.scalar
        assert isinstance(scalar, PointerType)
        target, pointee = places.target(place).root(), places.bytes
        if target.is_fixed or (place not in self._open and len(self._open) < _DEEPEST):
            self._open.add(place)
            pointee = self._place_of(target)
            if len(str(self._typed(pointee))) > _LONGEST_TYPE and not target.is_fixed:
                pointee = places.bytes
            self._open.discard(place)
        if place.typed is None:
            place.pointee = pointee
            place.typed = shaped_like(place.type, pointer_type(scalar.address_space, self._typed(pointee)))
        return place.typed

    def _place_of(self, shape: Shape) -> TypedPlace:
        shape = shape.root()
        if shape.place is None:
            shape.place = self._choose(shape)
        return shape.place

    def _choose(self, shape: Shape) -> TypedPlace:
        places = self._places
        fields = sorted(shape.fields.items(), key=lambda each: each[0])
        if not fields:
            return places.bytes
        first = fields[0][1] if 0 not in shape.fields else shape.fields[0]
        size = places.size(first.type)
        if not size:
            return self._decayed(first, shape) if 0 in shape.fields else places.bytes
        is_buffer = all(isinstance(each.type.scalar, IntType) and at < _BUFFER for at, each in fields)
        if shape.stride == 1 and is_buffer:
            return places.bytes
        is_uniform = all(places.descend(first, at % size, each.type) is not None for at, each in fields)
        is_alone = len(fields) == 1 and 0 in shape.fields
        is_array = is_uniform and (is_alone or not is_pointer(first.type) or shape.stride == size)
        if is_array and not (shape.stride > size and shape.stride % size):
            return self._decayed(first, shape)
        return self._decayed(self._struct([each for each in fields if each[0] >= 0], shape.stride), shape)

    def _decayed(self, place: TypedPlace, shape: Shape) -> TypedPlace:
        """A pointer to an array points to its element, unless it steps by whole arrays."""
        while isinstance(place.type, ArrayType) and not 0 < shape.stride == self._places.size(place.type):
            place = self._places.members(place)[0]
        return place

    def _struct(self, fields: list[tuple[int, TypedPlace]], stride: int) -> TypedPlace:
        """A struct with a field for each place that fits, and bytes between them."""
        places, layout = self._places, self._places.layout
        members: list[TypedPlace] = []
        end, is_packed, align = 0, False, 1
        for at, (offset, place) in enumerate(fields):
            size = places.size(place.type)
            covers_next = at + 1 < len(fields) and offset + size > fields[at + 1][0] and not place.type.parts
            if layout is None or not size or offset < end or covers_next:
                continue
            members += [places.plain(array_type(I8, offset - end))] * (offset > end) + [place]
            is_packed |= offset % layout.preferred_align(place.type) != 0 or layout.align(place.type) > 8
            end, align = offset + size, max(align, layout.preferred_align(place.type))
        if not members:
            return places.bytes
        members += [places.plain(array_type(I8, stride - end))] * (stride > end)
        if len(members) == 1:
            return members[0]
        is_packed |= stride >= end and stride % align != 0
        key = (is_packed, *members)
        if key not in self._made:
            struct = self._module.add_struct("struct.anon", [each.type for each in members], is_packed)
            made = self._made[key] = places.plain(struct)
            made.members = members
            self._structs.append(made)
        return self._made[key]

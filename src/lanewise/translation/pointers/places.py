"""Places: what a pointer points to, as a type of the input and a shape for each pointer in it."""

from __future__ import annotations

from ...analysis.portability import Portability
from ...ir import I8, ArrayType, FunctionType, PointerType, StructType
from .handles import is_handle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Module, Type


class Shape:
    """What is known of the memory behind some pointers. Shapes are joined, so ask `root` first."""

    __slots__ = ("parent", "fields", "stride", "is_fixed", "place")

    def __init__(self, fixed: TypedPlace | None = None) -> None:
        self.parent: Shape | None = None
        self.fields: dict[int, TypedPlace] = {}
        """By offset."""
        self.stride = 0
        """The fewest bytes that a pointer is seen to step by; 0 if it is not."""
        self.is_fixed = fixed is not None
        self.place = fixed
        """The one that it stands for, once that is chosen."""

    def steps_by(self, size: int) -> None:
        self.stride = min(self.stride or size, size or self.stride)

    def root(self) -> Shape:
        shape = self
        while shape.parent is not None:
            shape.parent = shape.parent.parent or shape.parent
            shape = shape.parent
        return shape


class TypedPlace:
    __slots__ = ("type", "members", "target", "pointee", "typed")

    def __init__(self, type: Type, target: Shape | None = None) -> None:
        self.type = type
        self.members: list[TypedPlace] | None = None
        """The element of an array, the fields of a struct, or the result and parameters of a function."""
        self.target = target
        """For a pointer, or a vector or an array of them."""
        self.pointee: TypedPlace | None = None
        self.typed: Type | None = None


def is_pointer(type: Type) -> bool:
    """Or a vector of them."""
    return isinstance(type.scalar, PointerType)


class Places:
    """Makes places, and finds one inside another."""

    __slots__ = ("layout", "bytes", "_portability", "_plain", "_has_pointers", "_sizes", "_to_bytes")

    def __init__(self, module: Module) -> None:
        layout = self.layout = module.layout
        # A module that names no target is compiled with the host's layout.
        also = "" if module.layout_text or module.triple else "i64:64"
        self._portability = Portability(module, layout, also) if layout else None
        self.bytes = TypedPlace(I8)
        self._plain: dict[Type, TypedPlace] = {I8: self.bytes}
        self._has_pointers: dict[Type, bool] = {}
        self._sizes: dict[Type, int] = {}
        self._to_bytes = Shape(self.bytes)

    def has_pointers(self, type: Type) -> bool:
        """Whether it spells `ptr`, or a handle that becomes one. A named struct does not."""
        found = self._has_pointers.get(type)
        if found is None:
            is_named = isinstance(type, StructType) and type.named
            found = (
                isinstance(type, PointerType)
                or is_handle(type)
                or (not is_named and any(map(self.has_pointers, type.subtypes)))
            )
            self._has_pointers[type] = found
        return found

    def plain(self, type: Type) -> TypedPlace:
        """The one in which each pointer points to bytes, but for those in named structs."""
        found = self._plain.get(type)
        if found is None:
            found = self._plain[type] = TypedPlace(type, self._to_bytes)
        return found

    def new(self, type: Type) -> TypedPlace:
        """One whose pointers are yet to be typed.

        All values of one literal struct must have the same type.
        """
        return (
            TypedPlace(type)
            if self.has_pointers(type) and not isinstance(type, StructType)
            else self.plain(type)
        )

    def of_value(self, type: Type) -> TypedPlace:
        """As `new`, for a value, of which only a pointer can be cast."""
        return TypedPlace(type) if is_pointer(type) else self.plain(type)

    def fix(self, pointer: TypedPlace, pointee: TypedPlace) -> None:
        pointer.target = self._to_bytes if pointee is self.bytes else Shape(pointee)

    def target(self, pointer: TypedPlace) -> Shape:
        if pointer.target is None:
            pointer.target = Shape()
        return pointer.target

    def members(self, place: TypedPlace) -> list[TypedPlace]:
        if place.members is None:
            type = place.type
            is_plain = place.target is self._to_bytes and not (isinstance(type, StructType) and type.named)
            make = self.plain if is_plain else self.of_value if isinstance(type, FunctionType) else self.new
            place.members = [make(each) for each in type.subtypes]
        return place.members

    def size(self, type: Type) -> int:
        """0 if it has none that every reader agrees on."""
        found = self._sizes.get(type)
        if found is None:
            layout, portability = self.layout, self._portability
            is_sure = (
                layout is not None
                and portability is not None
                and layout.is_sized(type)
                and portability.is_portable(type)
            )
            found = self._sizes[type] = layout.size(type) if layout is not None and is_sure else 0
        return found

    def descend(
        self, place: TypedPlace, offset: int, type: Type | None, path: list[int] | None = None
    ) -> TypedPlace | None:
        """The place of a type at an offset in another, or else the outermost one there.

        `path` is given an index for each step.
        """
        while offset or not (type is None or place.type is type):
            outer = place.type
            if isinstance(outer, ArrayType):
                size = self.size(outer.element)
                index = offset // size if size else 0
                if offset and not (size and index < outer.count):
                    return None
                place, offset = self.members(place)[0], offset - index * size
            elif isinstance(outer, StructType) and outer.fields:
                index = self._field_at(outer, offset)
                if index < 0:
                    return None
                offset -= self.offsets(outer)[index] if offset else 0
                place = self.members(place)[index]
            else:
                return None
            if path is not None:
                path.append(index)
        return place

    def offsets(self, struct: StructType) -> tuple[int, ...]:
        assert self.layout is not None
        return self.layout.field_offsets(struct)

    def _field_at(self, struct: StructType, offset: int) -> int:
        if not self.size(struct):
            return -1 if offset else 0
        offsets, low, high = self.offsets(struct), 0, len(struct.fields)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if offsets[middle] <= offset else (low, middle)
        return low

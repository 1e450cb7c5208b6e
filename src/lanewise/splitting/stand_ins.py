"""For each type that leads to a vector or to an odd integer, one without it, of the same size and offsets."""

from __future__ import annotations

from ..analysis.portability import Portability
from ..analysis.vector_uses import Reach
from ..ir import (
    I8,
    ArrayType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    VectorType,
    array_type,
    int_type,
    pointer_type,
    shaped_like,
    struct_type,
)
from ..ir.types import StructBody, TargetType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..consumers.keep import Keep
    from ..ir import DataLayout, Module, Type

# The alignment of wider integers depends on the LLVM that reads the module.
_PORTABLE_BITS = 64
# A module that names no target is compiled with the host's layout, which differs from the default in this.
_USUAL_LAYOUT = "i64:64"


class StandIns:
    """A stand-in is never more aligned than its original, so padding alone keeps all that holds it in place.

    Function types have none: they say how to call.
    """

    __slots__ = ("_module", "_keep", "_layout", "_portability", "_reach", "_types", "_padding", "_undefined")

    def __init__(self, module: Module, keep: Keep) -> None:
        self._module = module
        self._keep = keep
        self._layout = layout = module.layout
        also = "" if self._names_target else _USUAL_LAYOUT
        self._portability = Portability(module, layout, also) if layout else None
        self._reach = Reach(self._is_lowered, self._is_open)
        self._types: dict[Type, Type] = {}
        self._padding: dict[StructType, tuple[list[int], list[int]]] = {}
        self._undefined: list[StructType] = []

    @property
    def layout(self) -> DataLayout:
        """There is one wherever a type changes."""
        assert self._layout is not None
        return self._layout

    @property
    def _names_target(self) -> bool:
        return bool(self._module.layout_text or self._module.triple)

    def changes(self, type: Type) -> bool:
        return self._reach.leads(type)

    def of(self, type: Type) -> Type:
        """The type for memory that held `type`."""
        found = self._of(type)
        while self._undefined:
            old = self._undefined.pop()
            self._named(old).define(self._body(old))
        return found

    def of_value(self, type: Type) -> Type:
        """The type for a value. Only a typed pointer's changes."""
        if isinstance(type.scalar, PointerType) and type.scalar.pointee is not None:
            return shaped_like(type, self.of(type.scalar))
        return type

    def field(self, struct: StructType, index: int) -> int:
        """Where a field is in the stand-in."""
        return self._plan(struct)[1][index] if self.changes(struct) else index

    def has_lanes(self, vector: VectorType) -> bool:
        """Whether the stand-in is an array of the lanes. If not, it holds their bits."""
        layout, lane = self.layout, vector.element
        size, align = layout.size(lane), layout.align(vector)
        is_aligned = layout.align(lane) <= align and (lane.bits <= _PORTABLE_BITS or align >= 16)
        return layout.bits(lane) == 8 * size and layout.size(vector) % size == 0 and is_aligned

    def is_portable(self, type: Type) -> bool:
        return self._portability is not None and self._portability.is_portable(type)

    def obstacle(self, type: Type) -> str:
        """Why a type that holds a vector has no stand-in; "" if it has one."""
        layout = self._layout
        if any(vector.scalable for vector in self._keep.vectors_in(type)):
            return "a scalable vector has no fixed lanes"
        if layout is None:
            return "the data layout is unknown"
        if not layout.is_sized(type):
            return "its type has no fixed size"
        if not self.is_portable(type):
            cause = "the LLVM version" if self._names_target else "the target, and the module names none"
            return f"the layout of its type depends on {cause}"
        return ""

    def _is_lowered(self, type: Type) -> bool:
        return not self._keep.keeps_type(type) and not self.obstacle(type)

    def _is_open(self, type: Type) -> bool:
        if self._layout is None or isinstance(type, (FunctionType, VectorType, TargetType)):
            return False
        return self._keep.keeps_type(type) or not self.obstacle(type)

    def _of(self, type: Type) -> Type:
        if type not in self._types:
            self._types[type] = self._make(type) if self.changes(type) else type
        return self._types[type]

    def _make(self, type: Type) -> Type:
        if isinstance(type, PointerType) and type.pointee:
            return pointer_type(type.address_space, self._of(type.pointee))
        if isinstance(type, VectorType):
            return self._of_vector(type)
        if isinstance(type, IntType):
            return self._of_integer(type)
        if isinstance(type, ArrayType):
            return array_type(self._of(type.element), type.count)
        assert isinstance(type, StructType)
        if not type.named:
            return struct_type(self._body(type).fields, type.packed)
        return self._named(type)

    def _named(self, struct: StructType) -> StructType:
        """Each pass of a run gets the same one."""
        module, key = self._module, ("stand-in", struct, self._keep)
        found = module.caches.get(key)
        if not isinstance(found, StructType) or module.types.get(str(found)) is not found:
            # Its body waits, since named structs nest to any depth and may point to themselves.
            found = module.caches[key] = module.add_opaque_struct(f"{struct.name}.scalar")
            self._undefined.append(struct)
        return found

    def _of_vector(self, vector: VectorType) -> Type:
        layout, size = self.layout, self.layout.size(vector)
        if self.has_lanes(vector):
            return array_type(self._of(vector.element), size // layout.size(vector.element))
        if vector.bits % 8 and vector.bits < _PORTABLE_BITS:
            # It will be read as this integer, which must then be what was written.
            word = int_type(vector.bits)
            if layout.size(word) == size and layout.align(word) <= layout.align(vector):
                return self._of(word)
        return array_type(I8, size)

    def _of_integer(self, odd: IntType) -> Type:
        """One of the consumer's integers, or else an array of the widest that fits."""
        layout, size = self.layout, self.layout.size(odd)
        for word in map(int_type, (64, 32, 16)):
            step = layout.size(word)
            fits = 8 * step == word.bits and size % step == 0 and layout.align(word) <= layout.align(odd)
            if fits and self._keep.keeps_type(word):
                return word if step == size else array_type(word, size // step)
        return I8 if size == 1 else array_type(I8, size)

    def _body(self, struct: StructType) -> StructBody:
        fields: list[Type] = []
        for gap, field in zip(self._plan(struct)[0], (*struct.fields, None), strict=True):
            fields += [array_type(I8, gap)] if gap else []
            fields += [self._of(field)] if field else []
        return StructBody(tuple(fields), struct.packed)

    def _plan(self, struct: StructType) -> tuple[list[int], list[int]]:
        """The bytes of padding to write before each field and at the end, and each field's new index."""
        if struct not in self._padding:
            gaps, keeps = [0] * (len(struct.fields) + 1), self._keep.keeps_type
            if not keeps(struct):
                layout, end = self.layout, 0
                for index, offset in enumerate(layout.field_offsets(struct)):
                    field = struct.fields[index]
                    gaps[index], end = 0 if keeps(field) else offset - end, offset + layout.size(field)
                gaps[-1] = layout.bits(struct) // 8 - end
            indices, pads = [], 0
            for index, gap in enumerate(gaps[:-1]):
                pads += bool(gap)
                indices.append(index + pads)
            self._padding[struct] = (gaps, indices)
        return self._padding[struct]


def added_stand_ins(module: Module) -> set[Type]:
    """The named structs that have been added to take the place of others."""
    return {
        each
        for key, each in module.caches.items()
        if isinstance(each, StructType) and isinstance(key, tuple) and key[0] == "stand-in"
    }

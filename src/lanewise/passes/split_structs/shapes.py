"""How a type falls into pieces, one for each base type.

The base of a type is what is left once arrays, vectors, and structs whose members all have one base are
peeled off. Padding has a base of its own, since a copy carries it and a union may keep data there.
"""

from __future__ import annotations

from ...ir import I8, VOID, ArrayType, IntType, PointerType, StructType, array_type
from ...ir.names import name_of
from ...ir.types import StructBody, inner_types_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Module, Type

PADDING = VOID
"""The base of the bytes between and after members."""
MAX_PIECES = 64
_TAGS = {
    "half": "h",
    "bfloat": "bf",
    "float": "f",
    "double": "d",
    "x86_fp80": "x86fp",
    "fp128": "fp",
    "ppc_fp128": "ppcfp",
    "x86_mmx": "mmx",
    "void": "pad",
}


def tag_of(base: Type) -> str:
    if isinstance(base, (IntType, PointerType)):
        return "i" if isinstance(base, IntType) else "p"
    return _TAGS.get(base.text, "unnamed")


class Piece:
    """The bytes of one base in a type. `draft` has their layout; the module gets it only if it is used."""

    __slots__ = ("draft", "size", "parts", "members", "offsets")

    def __init__(self, draft: Type, size: int) -> None:
        self.draft = draft
        self.size = size
        self.parts: list[Piece] = []
        self.members: list[int] = []
        """For the piece of a struct, which members the parts are from."""
        self.offsets: tuple[int, ...] = ()


class Shape:
    """A type is a leaf, which moves whole; or an array of `count` mixed members; or a struct of members."""

    __slots__ = ("type", "size", "base", "pieces", "members", "starts", "count", "leaves", "has_vector")

    def __init__(self, type: Type, size: int) -> None:
        self.type = type
        self.size = size
        self.base: Type | None = None
        """The one base of all its data, if there is one."""
        self.pieces: dict[Type, Piece] = {}
        """By base, in order of first appearance. Empty if there would be too many."""
        self.members: list[Shape] = []
        """In order, padding included. A member without bytes is left out, since nothing can be in it."""
        self.starts: list[int] = []
        self.count = 0
        self.leaves = 1
        self.has_vector = bool(type.lanes)


class Shapes:
    """The shapes of one module's types. Each is worked out once, however widely it is shared."""

    __slots__ = ("_module", "_layout", "_shapes", "_names", "_defined", "_home")

    def __init__(self, module: Module, layout: DataLayout) -> None:
        self._module = module
        self._layout = layout
        self._shapes: dict[Type, Shape] = {}
        self._names: dict[Type, str] = {}
        self._defined: dict[Type, Type] = {}
        self._home: dict[object, Type] = {}

    def of(self, type: Type) -> Shape:
        """The type must be sized."""
        if type not in self._shapes:
            for inner in inner_types_first(type, self._shapes.__contains__):
                self._shapes[inner] = self._make(inner)
        return self._shapes[type]

    def define(self, draft: Type) -> Type:
        """The type for a draft, whose new structs are now added to the module."""
        for inner in inner_types_first(
            draft, lambda each: each.home is not self._home or each in self._defined
        ):
            parts = [self._defined.get(part, part) for part in inner.parts]
            if isinstance(inner, ArrayType):
                self._defined[inner] = array_type(parts[0], inner.count)
            else:
                self._defined[inner] = self._module.add_struct(self._names[inner], parts)
        return self._defined.get(draft, draft)

    def _make(self, type: Type) -> Shape:
        shape = Shape(type, self._layout.size(type))
        if not isinstance(type, (ArrayType, StructType)):
            return _as_leaf(shape, type.scalar)
        inner = [self._shapes[part] for part in type.parts if shape.size and self._shapes[part].size]
        shape.has_vector = any(each.has_vector for each in inner)
        if not inner or not all(each.pieces for each in inner):
            return shape
        if all(each.base is inner[0].base for each in inner):
            shape.base = inner[0].base
        if shape.base is not None and (len(inner) > 1 or isinstance(type, ArrayType)):
            return _as_leaf(shape, shape.base)
        if isinstance(type, ArrayType):
            self._repeat(shape, inner[0], type.count)
        else:
            self._list_members(shape, type)
            self._group(shape)
        return shape

    def _repeat(self, shape: Shape, element: Shape, count: int) -> None:
        shape.members, shape.count, shape.leaves = [element], count, count * element.leaves
        for base, part in element.pieces.items():
            draft = array_type(part.draft, count) if count > 1 else part.draft
            shape.pieces[base] = Piece(draft, count * part.size)

    def _list_members(self, shape: Shape, type: StructType) -> None:
        fields = [self._shapes[field] for field in type.fields]
        end = 0
        for start, field in [*zip(self._layout.field_offsets(type), fields, strict=True), (shape.size, None)]:
            if start > end:
                shape.starts.append(end)
                shape.members.append(_as_leaf(Shape(array_type(I8, start - end), start - end), PADDING))
            end = start
            if field is not None and field.size:
                shape.starts.append(start)
                shape.members.append(field)
                end += field.size
        shape.leaves = sum([member.leaves for member in shape.members])

    def _group(self, shape: Shape) -> None:
        groups: dict[Type, list[int]] = {}
        for index, member in enumerate(shape.members):
            for base in member.pieces:
                groups.setdefault(base, []).append(index)
        if len(groups) > MAX_PIECES:
            return
        for base, members in groups.items():
            parts = [shape.members[index].pieces[base] for index in members]
            piece = Piece(parts[0].draft, parts[0].size)
            piece.offsets = (0,)
            if len(parts) > 1:
                draft = StructType("%draft", self._home)
                draft.define(StructBody(tuple([part.draft for part in parts]), False))
                self._names[draft] = f"{_name(shape.type)}.{tag_of(base)}.split"
                piece = Piece(draft, self._layout.size(draft))
                piece.offsets = self._layout.field_offsets(draft)
            piece.parts, piece.members = parts, members
            shape.pieces[base] = piece


def _as_leaf(shape: Shape, base: Type) -> Shape:
    shape.base = base
    shape.pieces = {base: Piece(shape.type, shape.size)}
    return shape


def _name(struct: Type) -> str:
    return name_of(struct.text) if struct.text[0] == "%" else "literal"

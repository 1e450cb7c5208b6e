"""How a type falls into pieces, one for each base type.

The base of a type is what is left once arrays, vectors, and structs whose members all have one base are
peeled off. Padding has a base of its own, since a copy carries it and a union may keep data there.
"""

from __future__ import annotations

from ...ir import I8, VOID, ArrayType, IntType, PointerType, StructType, array_type
from ...ir.types import (
    BFLOAT,
    DOUBLE,
    FLOAT,
    FP128,
    HALF,
    PPC_FP128,
    X86_FP80,
    X86_MMX,
    StructBody,
    inner_types_first,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Module, Type

PADDING = VOID
"""The base of the bytes between and after members."""
MAX_PIECES = 64
_TAGS: dict[Type, str] = {
    HALF: "h",
    BFLOAT: "bf",
    FLOAT: "f",
    DOUBLE: "d",
    X86_FP80: "x86fp",
    FP128: "fp",
    PPC_FP128: "ppcfp",
    X86_MMX: "mmx",
    PADDING: "pad",
}


def tag_of(base: Type) -> str:
    if isinstance(base, (IntType, PointerType)):
        return "i" if isinstance(base, IntType) else "p"
    return _TAGS.get(base, "unnamed")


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


class Partition:
    """A type is a leaf, which moves whole; or an array of `count` mixed members; or a struct of members."""

    __slots__ = ("type", "size", "base", "pieces", "members", "starts", "count", "leaves", "has_vector")

    def __init__(self, type: Type, size: int) -> None:
        self.type = type
        self.size = size
        self.base: Type | None = None
        """The one base of all its data, if there is one."""
        self.pieces: dict[Type, Piece] = {}
        """By base, in order of first appearance. Empty if there would be too many."""
        self.members: list[Partition] = []
        """In order, padding included. A member without bytes is left out, since nothing can be in it."""
        self.starts: list[int] = []
        self.count = 0
        self.leaves = 1
        self.has_vector = bool(type.lanes)


class Partitions:
    """The partitions of one module's types. Each is worked out once, however widely it is shared."""

    __slots__ = ("_module", "_layout", "_partitions", "_names", "_defined")

    def __init__(self, module: Module, layout: DataLayout) -> None:
        self._module = module
        self._layout = layout
        self._partitions: dict[Type, Partition] = {}
        self._names: dict[Type, str] = {}
        self._defined: dict[Type, Type] = {}

    def of(self, type: Type) -> Partition:
        """The type must be sized."""
        if type not in self._partitions:
            for inner in inner_types_first(type, self._partitions.__contains__):
                self._partitions[inner] = self._make(inner)
        return self._partitions[type]

    def define(self, draft: Type) -> Type:
        """The type for a draft, whose new structs are now added to the module."""
        for inner in inner_types_first(draft, lambda each: each in self._defined or not self.is_draft(each)):
            parts = [self._defined.get(part, part) for part in inner.parts]
            if isinstance(inner, ArrayType):
                self._defined[inner] = array_type(parts[0], inner.count)
            else:
                self._defined[inner] = self._module.add_struct(self._names[inner], parts)
        return self._defined.get(draft, draft)

    def is_draft(self, type: Type) -> bool:
        """Whether it has a struct that the module is to get."""
        while isinstance(type, ArrayType):
            type = type.element
        return type in self._names

    def _make(self, type: Type) -> Partition:
        partition = Partition(type, self._layout.size(type))
        if not isinstance(type, (ArrayType, StructType)):
            return _as_leaf(partition, type.scalar)
        inner = [
            self._partitions[part] for part in type.parts if partition.size and self._partitions[part].size
        ]
        partition.has_vector = any(each.has_vector for each in inner)
        if not inner or not all(each.pieces for each in inner):
            return partition
        if all(each.base is inner[0].base for each in inner):
            partition.base = inner[0].base
        if partition.base is not None and (len(inner) > 1 or isinstance(type, ArrayType)):
            return _as_leaf(partition, partition.base)
        if isinstance(type, ArrayType):
            self._repeat(partition, inner[0], type.count)
        else:
            self._list_members(partition, type)
            self._group(partition)
        return partition

    def _repeat(self, partition: Partition, element: Partition, count: int) -> None:
        partition.members, partition.count, partition.leaves = [element], count, count * element.leaves
        for base, part in element.pieces.items():
            draft = array_type(part.draft, count) if count > 1 else part.draft
            partition.pieces[base] = Piece(draft, count * part.size)

    def _list_members(self, partition: Partition, type: StructType) -> None:
        fields = [self._partitions[field] for field in type.fields]
        end = 0
        for start, field in [
            *zip(self._layout.field_offsets(type), fields, strict=True),
            (partition.size, None),
        ]:
            if start > end:
                partition.starts.append(end)
                partition.members.append(
                    _as_leaf(Partition(array_type(I8, start - end), start - end), PADDING)
                )
            end = start
            if field is not None and field.size:
                partition.starts.append(start)
                partition.members.append(field)
                end += field.size
        partition.leaves = sum([member.leaves for member in partition.members])

    def _group(self, partition: Partition) -> None:
        groups: dict[Type, list[int]] = {}
        for index, member in enumerate(partition.members):
            for base in member.pieces:
                groups.setdefault(base, []).append(index)
        if len(groups) > MAX_PIECES:
            return
        for base, members in groups.items():
            parts = [partition.members[index].pieces[base] for index in members]
            piece = Piece(parts[0].draft, parts[0].size)
            piece.offsets = (0,)
            if len(parts) > 1:
                draft = StructType("%draft")
                draft.define(StructBody(tuple([part.draft for part in parts]), False))
                self._names[draft] = f"{_name(partition.type)}.{tag_of(base)}.split"
                piece = Piece(draft, self._layout.size(draft))
                piece.offsets = self._layout.field_offsets(draft)
            piece.parts, piece.members = parts, members
            partition.pieces[base] = piece


def _as_leaf(partition: Partition, base: Type) -> Partition:
    partition.base = base
    partition.pieces = {base: Piece(partition.type, partition.size)}
    return partition


def _name(struct: Type) -> str:
    return (struct.name if isinstance(struct, StructType) else "") or "literal"

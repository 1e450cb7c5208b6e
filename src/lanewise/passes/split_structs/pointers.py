"""Make the pointer to a place, with the piece's own fields and elements as far as they go."""

from __future__ import annotations

from ...analysis.addresses import address_space
from ...ir import I8, I32, I64, ArrayType, PointerType, StructType, array_type, integer, shaped_like
from .places import field_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, DataLayout, Instruction, Type, Value
    from .places import Place

# Deeper than this, a byte offset keeps the text short.
_MAX_LEVELS = 16


def pointer_to_place(
    builder: Builder, piece: Instruction, place: Place, wanted: Type, name: str, layout: DataLayout
) -> Value:
    """The result has the type `wanted`, which is a vector if some index is."""
    root = piece.form.element
    assert root is not None
    flags = ("inbounds",) if place.in_bounds else ()
    terms = list(place.terms)
    pointee = wanted.scalar.pointee if isinstance(wanted.scalar, PointerType) else None
    indices, offset = _descend(root, place.offset, terms, pointee, layout)
    result: Value = builder.gep(root, piece, [_count(0), *indices], name, flags) if indices else piece
    if offset:
        terms.insert(0, (_count(offset), 1))
    for index, stride in terms:
        step = I8 if stride == 1 else array_type(I8, stride)
        result = builder.gep(step, _as_pointer_to(builder, step, result), [index], name, flags)
    return as_type(builder, result, wanted, name)


def as_type(builder: Builder, pointer: Value, wanted: Type, name: str) -> Value:
    is_elsewhere = isinstance(wanted.scalar, PointerType) and wanted.scalar.address_space != address_space(
        pointer
    )
    return builder.cast("addrspacecast" if is_elsewhere else "bitcast", pointer, wanted, name)


def _as_pointer_to(builder: Builder, type: Type, pointer: Value) -> Value:
    wanted = shaped_like(pointer.type, builder.dialect.pointer_to(type, address_space(pointer)))
    return builder.cast("bitcast", pointer, wanted, f"{pointer.stem}.cast")


def _count(number: int) -> Value:
    return integer(I32 if abs(number) < 1 << 31 else I64, number)


def _descend(
    type: Type, offset: int, terms: list[tuple[Value, int]], pointee: Type | None, layout: DataLayout
) -> tuple[list[Value], int]:
    """GEP indices into `type`, and the bytes that remain. The terms that become indices leave `terms`."""
    indices: list[Value] = []
    useful = 0
    while len(indices) < _MAX_LEVELS and 0 <= offset < layout.size(type):
        if not (offset or terms) and (pointee is None or type is pointee):
            break
        before = (offset, len(terms))
        if isinstance(type, StructType):
            field = field_at(type, offset, layout)
            indices.append(_count(field))
            offset, type = offset - layout.field_offsets(type)[field], type.fields[field]
        elif isinstance(type, ArrayType):
            size, type = layout.size(type.element), type.element
            term = next((term for term in terms if term[1] == size), None) if offset < size else None
            indices.append(term[0] if term else _count(offset // size))
            offset %= size
            if term:
                terms.remove(term)
        else:
            break
        if before != (offset, len(terms)) or type is pointee:
            useful = len(indices)
    return indices[:useful], offset

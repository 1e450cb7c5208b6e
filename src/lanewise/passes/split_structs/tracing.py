"""Tell an observer where each member of a struct went."""

from __future__ import annotations

from ..trace import Member, StructSplit
from .byte_map import ByteMap
from .shapes import PADDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Type
    from ..trace import Trace
    from .shapes import Shape

# An array of mixed structs has any number of members.
_MAX_MEMBERS = 64


def record_split(trace: Trace, alloca: Instruction, shape: Shape, pieces: dict[Type, Instruction]) -> None:
    split, bytes, offset = StructSplit(alloca, shape.type.text, shape.size), ByteMap(shape), 0
    while offset < shape.size and len(split.members) < _MAX_MEMBERS:
        leaf = bytes.leaf_at(offset)
        ((base, moved),) = leaf.moved.items()
        type = "" if base is PADDING else leaf.shape.type.text
        split.members.append(Member(type, leaf.start, leaf.shape.size, pieces.get(base), moved))
        offset = leaf.end
    for base, piece in pieces.items():
        split.pieces.append((piece, str(piece.form.element), shape.pieces[base].size))
        trace.origins[piece] = alloca
    trace.pieces[alloca] = (0, list(pieces.values()))
    trace.structs.append(split)

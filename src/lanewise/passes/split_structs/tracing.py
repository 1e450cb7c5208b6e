"""Tell an observer where each member of a struct went."""

from __future__ import annotations

from ...splitting.trace import Member, StructSplit
from .byte_map import ByteMap
from .partitions import PADDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Type
    from ...splitting.trace import Trace
    from .partitions import Partition

# An array of mixed structs has any number of members.
_MAX_MEMBERS = 64


def record_split(
    trace: Trace, alloca: Instruction, partition: Partition, pieces: dict[Type, Instruction]
) -> None:
    split, bytes, offset = StructSplit(alloca, str(partition.type), partition.size), ByteMap(partition), 0
    while offset < partition.size and len(split.members) < _MAX_MEMBERS:
        leaf = bytes.leaf_at(offset)
        ((base, moved),) = leaf.moved.items()
        type = "" if base is PADDING else str(leaf.partition.type)
        split.members.append(Member(type, leaf.start, leaf.partition.size, pieces.get(base), moved))
        offset = leaf.end
    for base, piece in pieces.items():
        split.pieces.append((piece, str(piece.form.element), partition.pieces[base].size))
        trace.origins[piece] = alloca
    trace.pieces[alloca] = (0, list(pieces.values()))
    trace.structs.append(split)

"""Decide what becomes of each use of one alloca. Nothing is edited here."""

from __future__ import annotations

from ...analysis.accesses import Obstacle, Unbounded
from ...ir import ArrayType, StructType, Zero
from .partitions import PADDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...analysis.accesses import Access
    from ...analysis.addresses import AllocaUses
    from ...ir import DataLayout, Instruction, Type
    from .byte_map import ByteMap
    from .places import ByteRange, Locator, Place

MAX_PARTS = 64
"""The most instructions that one access may become."""
_MAX_MEMBERS = 1024
_SPANS = "an access spans members that would part"
_TOO_LARGE = f"an access would become more than {MAX_PARTS} parts"


class Move:
    """An access that stays one instruction. `place` is where its pointer goes."""

    __slots__ = ("pointer", "access", "place")

    def __init__(self, pointer: Instruction, access: Access, place: Place) -> None:
        self.pointer = pointer
        self.access = access
        self.place = place


class Part:
    """`size` bytes at `offset` in an access. Of a load or store, that is the member at `path`."""

    __slots__ = ("offset", "size", "places", "path")

    def __init__(self, offset: int, size: int, places: dict[int, Place], path: tuple[int, ...] = ()) -> None:
        self.offset = offset
        self.size = size
        self.places = places
        """By operand. A copy within the struct has two."""
        self.path = path


class Division:
    """An access that is done in parts. Its kind is `load`, `store`, `copy` or `fill`."""

    __slots__ = ("access", "kind", "parts")

    def __init__(self, access: Access, kind: str, parts: list[Part]) -> None:
        self.access = access
        self.kind = kind
        self.parts = parts


class StructPlan:
    """Making one raises Obstacle if the alloca must stay whole."""

    __slots__ = ("memory", "bytes", "moves", "divisions", "markers", "keeps_padding", "is_indexed", "_layout")

    def __init__(self, memory: AllocaUses, bytes: ByteMap, locator: Locator, layout: DataLayout) -> None:
        self.memory = memory
        self.bytes = bytes
        self.moves: list[Move] = []
        self.divisions: list[Division] = []
        self.markers: list[Access] = []
        self._layout = layout
        by_instruction: dict[Instruction, list[tuple[Instruction, Access, ByteRange]]] = {}
        for pointer, access in sorted(memory.uses, key=lambda use: memory.addresses[use[0]].offset):
            address = memory.addresses[pointer]
            if access.kind != "lifetime":
                use = (pointer, access, locator.extent(address, access))
                by_instruction.setdefault(access.instruction, []).append(use)
            elif address.offset or address.terms or access.end < bytes.partition.size:
                raise Obstacle(access.instruction, "a lifetime marker covers only a part of it")
            else:
                self.markers.append(access)
        for uses in by_instruction.values():
            self._decide(uses)
        self._check_merges()
        self.is_indexed = any(memory.addresses[pointer].terms for pointer, _ in memory.uses)
        self.keeps_padding = any(move.place.base is PADDING for move in self.moves) or any(
            place.base is PADDING and (division.kind == "load" or (division.kind, operand) == ("copy", 2))
            for division in self.divisions
            for part in division.parts
            for operand, place in part.places.items()
        )
        """Padding that nothing reads needs no place."""

    def _decide(self, uses: list[tuple[Instruction, Access, ByteRange]]) -> None:
        wholes = [self.bytes.one_run(extent.start, extent.end) for _, _, extent in uses]
        if not all(wholes):
            self.divisions.append(self._divide(uses))
            return
        for (pointer, access, extent), run in zip(uses, filter(None, wholes), strict=True):
            place = extent.place(run, extent.origin)
            kept = place.kept_align if access.kind == "loose" else max(place.align, place.kept_align)
            if kept < access.needed_align:
                raise Obstacle(access.instruction, "an access would lose the alignment that it needs")
            self.moves.append(Move(pointer, access, place))

    def _divide(self, uses: list[tuple[Instruction, Access, ByteRange]]) -> Division:
        _, access, extent = uses[0]
        instruction, kind = access.instruction, access.kind
        if kind == "copy":
            return Division(access, kind, self._copy_parts(uses))
        if kind == "fill" or (
            kind == "store" and access.end > MAX_PARTS and _stores_zero_aggregate(instruction)
        ):
            spans = self.bytes.spans(extent.start, extent.end)
            parts = [Part(0, run.size, {access.operand: extent.place(run, run.start)}) for run in spans]
            return Division(access, "fill", parts)
        if kind == "loose":
            raise Unbounded(instruction, "what is reached through an address spans members that would part")
        if kind == "whole":
            raise Obstacle(instruction, f"{_SPANS}, and cannot be done in parts")
        return Division(access, kind, self._member_parts(access, extent))

    def _copy_parts(self, uses: list[tuple[Instruction, Access, ByteRange]]) -> list[Part]:
        instruction, size = uses[0][1].instruction, uses[0][1].end
        if instruction.callee.startswith("llvm.memmove") and (
            len(uses) > 1 or any(operand in self.memory.loose for operand in instruction.operands)
        ):
            raise Obstacle(instruction, f"{_SPANS}, and may overlap itself")
        parts: list[Part] = []
        offset = 0
        while offset < size:
            firsts = [self.bytes.run_from(e.origin + offset, e.origin + size) for _, _, e in uses]
            places = {
                access.operand: extent.place(run, run.start)
                for (_, access, extent), run in zip(uses, firsts, strict=True)
            }
            parts.append(Part(offset, min([run.size for run in firsts]), places))
            offset += parts[-1].size
            if len(parts) > MAX_PARTS:
                raise Obstacle(instruction, _TOO_LARGE)
        return parts

    def _member_parts(self, access: Access, extent: ByteRange) -> list[Part]:
        """The largest members of a loaded or stored value that each lie in one run."""
        instruction, layout = access.instruction, self._layout
        whole = instruction.type if access.kind == "load" else instruction.operands[0].type
        waiting: list[tuple[Type, int, tuple[int, ...]]] = [(whole, 0, ())]
        parts, seen = [], 0
        while waiting:
            type, offset, path = waiting.pop()
            start, size = extent.origin + offset, layout.store_size(type)
            run = self.bytes.one_run(start, start + size) if size else None
            if run:
                parts.append(Part(offset, size, {access.operand: extent.place(run, start)}, path))
            elif size:
                if not isinstance(type, (ArrayType, StructType)):
                    raise Obstacle(instruction, _SPANS)
                seen += type.count if isinstance(type, ArrayType) else len(type.fields)
                if seen > _MAX_MEMBERS:
                    raise Obstacle(instruction, _TOO_LARGE)
                members = _members(type, layout)
                waiting += [(inner, offset + at, (*path, n)) for n, (at, inner) in enumerate(members)][::-1]
        if len(parts) > MAX_PARTS:
            raise Obstacle(instruction, _TOO_LARGE)
        return parts

    def _check_merges(self) -> None:
        """A choice between pieces would keep both of them in memory."""
        bases: dict[Instruction, Type] = {}
        for move in self.moves:
            merge = move.access.instruction
            if (
                merge.opcode in ("phi", "select")
                and bases.setdefault(merge, move.place.base) is not move.place.base
            ):
                raise Obstacle(merge, "an address may be in either of two pieces")


def _stores_zero_aggregate(store: Instruction) -> bool:
    value = store.operands[0]
    return isinstance(value, Zero) and isinstance(value.type, (ArrayType, StructType))


def _members(type: ArrayType | StructType, layout: DataLayout) -> list[tuple[int, Type]]:
    if isinstance(type, StructType):
        return list(zip(layout.field_offsets(type), type.fields, strict=True))
    return [(index * layout.size(type.element), type.element) for index in range(type.count)]

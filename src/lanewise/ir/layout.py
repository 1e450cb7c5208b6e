"""Sizes, alignments and offsets, by a module's data layout. All are in bytes unless named bits."""

from __future__ import annotations

from .errors import IRError
from .types import (
    ArrayType,
    ByteType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    VectorType,
    inner_types_first,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .types import Type

_DEFAULTS: Final = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-a:0:64"
# Mangling, the stack's alignment, and the address spaces of functions and globals bear on no size.
_NO_BEARING: Final = ("", "m", "S", "s", "P", "G")


class _Measure:
    __slots__ = ("bits", "align", "preferred", "offsets")

    def __init__(self, bits: int, align: int, preferred: int, offsets: tuple[int, ...] = ()) -> None:
        self.bits = bits
        self.align = align
        self.preferred = preferred
        self.offsets = offsets


class DataLayout:
    """Asking for the size of a type that has no fixed one raises IRError; `is_sized` tells beforehand."""

    __slots__ = (
        "big_endian",
        "alloca_address_space",
        "non_integral_spaces",
        "native_widths",
        "is_understood",
        "_aligns_vectors_by_lane",
        "_alignments",
        "_pointers",
        "_measures",
    )

    def __init__(self, text: str = "") -> None:
        self.big_endian = False
        self.alloca_address_space = 0
        self.non_integral_spaces: list[int] = []
        self.native_widths: list[int] = []
        """Of the integers that the target's registers hold; none if the layout does not say."""
        self.is_understood = True
        """False if an entry is not known here, which may bear on any size."""
        self._aligns_vectors_by_lane = False
        self._alignments: dict[str, dict[int, tuple[int, int]]] = {"i": {}, "f": {}, "v": {}, "a": {}}
        self._pointers: dict[int, tuple[_Measure, int]] = {}
        self._measures: dict[Type, _Measure | None] = {}
        for entry in f"{_DEFAULTS}-{text}".split("-"):
            try:
                self._read(entry)
            except (ValueError, IndexError):
                raise IRError(f"invalid data layout entry '{entry}'") from None

    def _read(self, entry: str) -> None:
        head, *rest = entry.split(":")
        kind, number = head[:1], head[1:] if head[1:].isdecimal() else ""
        if head in ("e", "E"):
            self.big_endian = head == "E"
        elif head == "ni":
            self.non_integral_spaces += [int(space) for space in rest]
        elif head == "ve":
            self._aligns_vectors_by_lane = True
        elif kind == "n" and number:
            self.native_widths = [int(each) for each in (number, *rest)]
        elif kind == "A" and number:
            self.alloca_address_space = int(head[1:])
        elif kind == "p" and not head[1:].partition("(")[0].lstrip("uenzo").strip("0123456789"):
            bits = [int(number) for number in rest]
            if not all(0 < each < 1 << 24 for each in bits):
                raise ValueError(entry)
            # Letters before the address space mark its pointers as more than an address.
            marked = head[1:].partition("(")[0]
            space = int(marked.lstrip("uenzo") or 0)
            if any(letter in marked for letter in "uen"):
                self.non_integral_spaces.append(space)
            measure = _Measure(bits[0], max(1, bits[1] // 8), max(1, bits[:3][-1] // 8))
            self._pointers[space] = (measure, bits[3] if len(bits) > 3 else bits[0])
        elif kind in self._alignments and rest and (number or head == "a"):
            align, preferred = max(1, int(rest[0]) // 8), max(1, int(rest[:2][-1]) // 8)
            self._alignments[kind][int(head[1:] or 0)] = (align, preferred)
        elif (
            head not in _NO_BEARING and not (kind in _NO_BEARING and number) and head[:2] not in ("Fi", "Fn")
        ):
            self.is_understood = False

    def index_bits(self, address_space: int = 0) -> int:
        """The width in which a GEP computes offsets."""
        return self._pointers.get(address_space, self._pointers[0])[1]

    def is_sized(self, type: Type) -> bool:
        """Whether it has a fixed size."""
        if type not in self._measures:
            for inner in inner_types_first(type, self._measures.__contains__):
                self._measures[inner] = self._measure(inner)
        return self._measures[type] is not None

    def bits(self, type: Type) -> int:
        """The width of a value. The lanes of a vector are this far apart, whatever their `size`."""
        return self._measured(type).bits

    def store_size(self, type: Type) -> int:
        """The bytes that a load or store touches."""
        return (self._measured(type).bits + 7) // 8

    def size(self, type: Type) -> int:
        """The distance between elements of an array."""
        measure = self._measured(type)
        return _round_up((measure.bits + 7) // 8, measure.align)

    def align(self, type: Type) -> int:
        """The ABI alignment, which a load or store without `align` claims."""
        return self._measured(type).align

    def preferred_align(self, type: Type) -> int:
        """The alignment of an alloca without `align`."""
        return self._measured(type).preferred

    def field_offsets(self, type: StructType) -> tuple[int, ...]:
        """Where each field of a struct starts."""
        return self._measured(type).offsets

    def _measured(self, type: Type) -> _Measure:
        measure = self._measures.get(type) or (self._measures[type] if self.is_sized(type) else None)
        if measure is None:
            raise IRError(f"{type} has no fixed size")
        return measure

    def _measure(self, type: Type) -> _Measure | None:
        if any(self._measures[part] is None for part in type.parts):
            return None
        if isinstance(type, PointerType):
            return self._pointers.get(type.address_space, self._pointers[0])[0]
        if isinstance(type, ArrayType):
            element = self._measured(type.element)
            return _Measure(8 * type.count * self.size(type.element), element.align, element.preferred)
        if isinstance(type, StructType):
            return self._measure_struct(type) if type.body else None
        bits = type.lanes * self.bits(type.scalar) if isinstance(type, VectorType) else type.bits
        if not bits:
            return None
        if isinstance(type, (IntType, ByteType)):
            table = self._alignments["i"]
            return _Measure(
                bits, *table[min((width for width in table if width >= bits), default=max(table))]
            )
        natural = 1 << ((bits + 7) // 8 - 1).bit_length()
        table = self._alignments["f" if isinstance(type, FloatType) else "v"]
        if self._aligns_vectors_by_lane and isinstance(type, VectorType) and bits not in table:
            return _Measure(bits, self.align(type.element), self.preferred_align(type.element))
        return _Measure(bits, *table.get(bits, (natural, natural)))

    def _measure_struct(self, type: StructType) -> _Measure:
        offsets, end, align = [], 0, 1
        for field in type.fields:
            field_align = 1 if type.packed else self.align(field)
            offsets.append(_round_up(end, field_align))
            end, align = offsets[-1] + self.size(field), max(align, field_align)
        least, preferred = self._alignments["a"][0]
        abi = 1 if type.packed else max(align, least)
        return _Measure(8 * _round_up(end, align), abi, max(align, preferred), tuple(offsets))


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def align_at(align: int, offset: int) -> int:
    """The alignment of an address `offset` bytes from one aligned to `align`."""
    return min(align, offset & -offset) if offset else align

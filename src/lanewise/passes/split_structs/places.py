"""Turn an address in the struct into one in a piece, for every value that its indices can have."""

from __future__ import annotations

from bisect import bisect_right

from ...analysis.accesses import Obstacle, Unbounded
from ...analysis.addresses import Address, ScaledIndex
from ...analysis.ranges import constant_range
from ...ir import Constant, Instruction, Int, SequenceType, StructType, aggregate, align_at, integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...analysis.accesses import Access
    from ...analysis.addresses import Addresses
    from ...ir import DataLayout, Type, Value
    from .byte_map import ByteMap, ByteRun, Spot

_MAX_UNFOLDING = 4
# How clang names them.
_UNION = "union."


class Index:
    """A term of an address, with its range. It steps over whole elements of `array`, if that is set."""

    __slots__ = ("value", "stride", "low", "high", "array")

    def __init__(self, value: Value, stride: int, low: int, high: int) -> None:
        self.value = value
        self.stride = stride
        self.low = low
        self.high = high
        self.array: Spot | None = None

    def stride_in(self, base: Type) -> int:
        if self.array is None:
            return self.stride
        element = self.array.partition.members[0]
        return self.stride // element.size * element.pieces[base].size


class Place:
    """An address in the piece of `base`: `offset` plus each value times its stride."""

    __slots__ = ("base", "offset", "terms", "in_bounds", "align", "kept_align")

    def __init__(
        self, base: Type, offset: int, terms: tuple[tuple[Value, int], ...], in_bounds: bool
    ) -> None:
        self.base = base
        self.offset = offset
        self.terms = terms
        self.in_bounds = in_bounds
        """Whether each sum on the way to it is inside the piece."""
        self.align = 1
        """What is sure of the address."""
        self.kept_align = 1
        """The new address and the old leave the same remainder by this."""


class ByteRange:
    """The bytes that an access touches when each index is at its lowest, and how the indices move them.

    Moving by whole elements of an array changes nothing about which piece a byte is in. Any other index makes
    the extent longer by all that it can add, and is called stray.
    """

    __slots__ = ("origin", "start", "end", "indices", "_align")

    def __init__(self, origin: int, access: Access, indices: list[Index], align: int) -> None:
        self.origin = origin + sum([index.low * index.stride for index in indices])
        """Where the pointer points."""
        self.start = self.origin + access.start
        self.end = max(self.origin + access.end, self.start + 1)
        self.end += sum([(index.high - index.low) * index.stride for index in indices])
        self.indices = indices
        self._align = align

    def place(self, run: ByteRun, offset: int) -> Place:
        """The address of the byte at `offset` in the struct, were it to move along with `run`."""
        terms = tuple([(index.value, index.stride_in(run.base)) for index in self.indices])
        moved = run.moved + offset - run.start
        align, kept = align_at(self._align, moved), align_at(self._align, moved - offset)
        for index, (_, stride) in zip(self.indices, terms, strict=True):
            moved -= index.low * stride
            align, kept = align_at(align, stride), align_at(kept, stride - index.stride)
        place = Place(run.base, moved, terms, moved >= 0 and all(index.low >= 0 for index in self.indices))
        place.align, place.kept_align = align, kept
        return place


class Locator:
    """Finds the extents of the accesses to one alloca."""

    __slots__ = ("_bytes", "_addresses", "_layout", "_align", "_assume")

    def __init__(
        self, bytes: ByteMap, addresses: Addresses, layout: DataLayout, align: int, assume: bool
    ) -> None:
        self._bytes = bytes
        self._addresses = addresses
        self._layout = layout
        self._align = align
        self._assume = assume

    def extent(self, address: Address, access: Access) -> ByteRange:
        """It lies inside the struct, and is one run if it has a stray index. Else this raises Obstacle."""
        found = self._try(address, access, False)
        if found is None and address.terms:
            unfolded = _unfold(address)
            found = self._try(unfolded, access, False)
            if found is None and self._assume:
                found = self._try(unfolded, access, True)
                # A scaled byte offset indexes what its scale says, not an array of bytes.
                if found is None and [t.stride for t in address.terms] == [t.stride for t in unfolded.terms]:
                    found = self._try(address, access, True)
        if found is not None:
            return found
        if address.terms or access.kind == "loose":
            raise Unbounded(access.instruction, "an index or offset is not known to stay inside its member")
        raise Obstacle(access.instruction, "an access reaches outside it")

    def _try(self, address: Address, access: Access, assume: bool) -> ByteRange | None:
        indices = []
        for term in address.terms:
            low, high = self._addresses.range_of(term.index, access.instruction)
            if assume:
                least, most = self._assumed_range(term, address.offset) or (low, high)
                if max(low, least) <= min(high, most):
                    low, high = max(low, least), min(high, most)
            indices.append(Index(term.index, term.stride, low, high))
        extent = ByteRange(address.offset, access, indices, self._align)
        if extent.start < 0 or extent.end > self._bytes.partition.size:
            return None
        for array in self._bytes.leaf_at(extent.start).arrays() if indices else ():
            if extent.end <= array.end:
                for index in indices:
                    if index.array is None and index.stride % array.partition.members[0].size == 0:
                        index.array = array
                        extent.end -= (index.high - index.low) * index.stride
        has_stray_index = any(index.array is None for index in indices)
        if has_stray_index and self._bytes.one_run(extent.start, extent.end) is None:
            return None
        return extent

    def _assumed_range(self, term: ScaledIndex, offset: int) -> tuple[int, int] | None:
        """The values that keep an address inside the array that a term indexes. An access may go on past it.

        That is the outermost array, at the address to which the term was added, whose elements it steps over.
        Constants may have been moved across the term, so the rest of the address must name the same array.
        A union's type shows only one of its members, so there the address is only kept inside the union.
        """
        type, start = self._bytes.partition.type, 0
        while term.stride and start <= term.anchor < start + self._layout.size(type):
            if isinstance(type, StructType):
                if type.name.startswith(_UNION):
                    return _steps_within(start, start + self._layout.size(type), offset, term.stride)
                field = field_at(type, term.anchor - start, self._layout)
                start, type = start + self._layout.field_offsets(type)[field], type.fields[field]
            elif isinstance(type, SequenceType):
                size = self._layout.size(type.element)
                end = start + min(type.count * size, self._layout.store_size(type))
                if term.stride % size == 0:
                    is_plain = term.is_anchored or term.anchor < start + size
                    return _steps_within(start, end, offset, term.stride) if is_plain else None
                type, start = type.element, term.anchor - (term.anchor - start) % size
            else:
                break
        return None


def _steps_within(start: int, end: int, offset: int, stride: int) -> tuple[int, int] | None:
    """How many strides from `offset` stay between `start` and `end`; None if it is not there itself."""
    return (-((offset - start) // stride), (end - 1 - offset) // stride) if start <= offset < end else None


def field_at(struct: StructType, offset: int, layout: DataLayout) -> int:
    """The last field that starts at or before an offset."""
    return bisect_right(layout.field_offsets(struct), offset) - 1


def _unfold(address: Address) -> Address:
    """The same address with the arithmetic of its indices, such as `12 * i + 4`, taken into the terms."""
    offset, terms = address.offset, []
    for term in address.terms:
        index, stride = term.index, term.stride
        for _ in range(_MAX_UNFOLDING):
            found = _as_linear(index)
            if found is None:
                break
            index, factor, addend = found
            offset, stride = offset + addend * stride, stride * factor
        terms.append(ScaledIndex(index, stride, term.anchor, term.is_anchored))
    return Address(offset, tuple(terms))


def _as_linear(index: Value) -> tuple[Value, int, int] | None:
    """A value, a positive factor and an addend that give the same address as `index`."""
    if isinstance(index, Constant):
        numbers = [lane.signed for lane in index.members() or () if isinstance(lane, Int)]
        if not numbers or len(numbers) != index.type.lanes or min(numbers) < 0:
            return None
        least = min(numbers)
        from math import gcd

        factor = gcd(*[number - least for number in numbers]) or 1
        lanes = [integer(index.type.scalar, (number - least) // factor) for number in numbers]
        return aggregate(index.type, lanes), factor, least
    if not isinstance(index, Instruction) or index.opcode not in ("add", "or", "mul", "shl", "sext", "zext"):
        return None
    inner, flags = index.operands[0], index.form.flags
    if index.opcode in ("sext", "zext"):
        return (inner, 1, 0) if index.opcode == "sext" or "nneg" in flags else None
    constant = index.operands[1]
    number, most = constant_range(constant) if isinstance(constant, Constant) else (0, 1)
    # Offsets wrap at 64 bits or fewer, so it does no harm if an index of that width does.
    is_exact = "disjoint" in flags if index.opcode == "or" else "nsw" in flags or index.type.scalar.bits >= 64
    if number != most or not is_exact:
        return None
    if index.opcode in ("add", "or"):
        return inner, 1, number
    if index.opcode == "shl":
        return (inner, 1 << number, 0) if 0 <= number < 63 else None
    return (inner, number, 0) if number > 0 else None

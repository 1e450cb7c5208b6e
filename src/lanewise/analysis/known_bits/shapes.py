"""Masks over all lanes of a value, packed into one integer with lane 0 lowest."""

from __future__ import annotations

from ...ir import FloatType, IntType, PointerType, VectorType
from .bits import KnownBits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Type, Value

# Work on a packed mask grows with the square of its lanes, so longer vectors are not looked into.
MAX_LANES: Final = 1024
MAX_VECTOR_BITS: Final = 1 << 17


class LaneShape:
    """A scalar has one lane. A pointer counts as one bit, which stands for all of it."""

    __slots__ = ("lanes", "width", "total", "mask", "lane_mask", "all_lanes", "unknown", "_starts", "_lows")

    def __init__(self, lanes: int, width: int) -> None:
        self.lanes = lanes
        self.width = width
        self.total = lanes * width
        self.mask = (1 << self.total) - 1
        self.lane_mask = (1 << width) - 1
        self.all_lanes = (1 << lanes) - 1
        self.unknown = KnownBits(self.total)
        self._starts = list(range(0, self.total, width))
        self._lows = self.mask // self.lane_mask

    def repeat(self, bits: int) -> int:
        """The same bits in every lane."""
        return (bits & self.lane_mask) * self._lows

    def split(self, packed: int) -> list[int]:
        mask = self.lane_mask
        return [packed >> start & mask for start in self._starts]

    def join(self, lanes: list[int]) -> int:
        packed, width, mask = 0, self.width, self.lane_mask
        for lane in reversed(lanes):
            packed = packed << width | lane & mask
        return packed

    def union(self, packed: int) -> int:
        """The bits that are set in any lane."""
        found = 0
        for lane in self.split(packed):
            found |= lane
        return found

    def spread(self, lanes: int) -> int:
        """All bits of a set of lanes."""
        if lanes == self.all_lanes:
            return self.mask
        return self.join([-(lanes >> lane & 1) for lane in range(self.lanes)]) if lanes else 0

    def touched(self, packed: int) -> int:
        """The set of lanes that have a bit set."""
        return sum([1 << lane for lane, bits in enumerate(self.split(packed)) if bits]) if packed else 0

    def reversed(self, packed: int) -> int:
        return self.join(self.split(packed)[::-1])

    def lane(self, known: KnownBits, lane: int) -> KnownBits:
        return KnownBits(self.width, known.zeros >> lane * self.width, known.ones >> lane * self.width)

    def split_known(self, known: KnownBits) -> list[KnownBits]:
        """Lanes that are all alike are one object."""
        if self.lanes == 1:
            return [known]
        if self.is_uniform(known.zeros) and self.is_uniform(known.ones):
            return [self.lane(known, 0)] * self.lanes
        return [self.lane(known, lane) for lane in range(self.lanes)]

    def join_known(self, lanes: list[KnownBits]) -> KnownBits:
        zeros, ones = self.join([lane.zeros for lane in lanes]), self.join([lane.ones for lane in lanes])
        return KnownBits(self.total, zeros, ones)

    def common(self, known: KnownBits) -> KnownBits:
        """What holds of every lane that is not poison; nothing if all are."""
        if self.lanes > 1:
            known = KnownBits(self.width, ~self.union(~known.zeros), ~self.union(~known.ones))
        return KnownBits(self.width) if known.zeros & known.ones else known

    def is_uniform(self, packed: int) -> bool:
        return packed == self.repeat(packed)


_SHAPES: dict[tuple[int, int], LaneShape] = {}
_MOST_SHAPES = 500


def shape_of(type: Type) -> LaneShape | None:
    """None for a type whose bits are not followed."""
    scalar = type.scalar
    if not isinstance(scalar, (IntType, FloatType, PointerType)) or type.lanes > MAX_LANES:
        return None
    if isinstance(type, VectorType) and (type.scalable or type.bits > MAX_VECTOR_BITS):
        return None
    key = (type.lanes or 1, scalar.bits or 1)
    found = _SHAPES.get(key)
    if found is None:
        if len(_SHAPES) > _MOST_SHAPES:
            _SHAPES.clear()
        found = _SHAPES[key] = LaneShape(*key)
    return found


def check_integer_lane(value: Value, lane: int | None) -> None:
    """Raise ValueError unless a user may ask about the bits of this value, or of this lane of it."""
    type = value.type
    if not isinstance(type.scalar, IntType):
        raise ValueError(f"{type} {value.ref} is neither an integer nor a vector of integers")
    if lane is not None and not 0 <= lane < (type.lanes or 1):
        raise ValueError(f"{type} has no lane {lane}")


def recast(packed: int, source: LaneShape, result: LaneShape, big_endian: bool) -> int:
    """Move a mask across a bitcast."""
    return result.reversed(source.reversed(packed)) if big_endian else packed

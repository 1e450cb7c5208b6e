"""A demand is one integer, so that `|` unites two: the packed bits, and above them one flag for each lane.

A lane with its flag set is live: it must not become poison, even if none of its bits is demanded. The same
layout describes how a value may have changed, and there a flag means that the lane may have become poison.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..known_bits.shapes import LaneShape

ALL: Final = -1
"""All of a value of any type."""


def demand_of(shape: LaneShape, bits: int, live: int) -> int:
    return ALL if bits == shape.mask and live == shape.all_lanes else live << shape.total | bits


def whole_lanes(shape: LaneShape, live: int) -> int:
    return demand_of(shape, shape.spread(live), live)


def live_lanes(shape: LaneShape, demand: int) -> int:
    return demand >> shape.total & shape.all_lanes


def outside(shape: LaneShape, demand: int) -> int:
    """All that is not demanded."""
    return ~demand & (shape.all_lanes << shape.total | shape.mask)


def lane_numbers(lanes: int) -> list[int]:
    return [lane for lane in range(lanes.bit_length()) if lanes >> lane & 1]

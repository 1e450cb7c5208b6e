"""What the x86 catalogs share: the widths of registers, the letters in names, and blocks of 128 bits."""

from __future__ import annotations

from ..formulas.language import groups

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..formulas.language import Formula

WIDTHS = (128, 256, 512)
# The suffixes of names, with the lane types that they stand for.
INTEGERS = {"b": "i8", "w": "i16", "d": "i32", "q": "i64"}
FLOATS = {"s": "f32", "d": "f64"}
NARROWINGS = ("wb", "db", "dw", "qb", "qw", "qd")


def blocks(lanes: Sequence[Formula]) -> list[Sequence[Formula]]:
    """Most wide instructions work on each 128 bits apart."""
    return groups(lanes, 128 // lanes[0].type.bits)


def block_by_block(first: Sequence[Formula], second: Sequence[Formula]) -> list[Formula]:
    """For each block in turn, the lanes of the first vector and then those of the second."""
    return [lane for low, high in zip(blocks(first), blocks(second), strict=True) for lane in (*low, *high)]

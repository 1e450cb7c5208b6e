"""Count and reverse the bits of an integer of any width, with no branch and no table.

Each function uses its value more than once, so that must not be undef.
"""

from __future__ import annotations

from ...ir import int_type, shaped_like
from ..scalar_code import combine_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...ir import Builder, Value


def _every_other(group: int, bits: int) -> int:
    """Ones in the first group of bits, the third, the fifth and so on."""
    return sum([(1 << group) - 1 << at for at in range(0, bits, 2 * group)]) & (1 << bits) - 1


def population(builder: Builder, value: Value) -> Value:
    bits, group = value.type.scalar.bits, 1
    while group < bits:
        mask = _every_other(group, bits)
        high = builder.binary("and", builder.binary("lshr", value, group, "count"), mask, "count")
        value = builder.binary("add", builder.binary("and", value, mask, "count"), high, "count")
        group *= 2
    return value


def leading_zeros(builder: Builder, value: Value) -> Value:
    distance = 1
    while distance < value.type.scalar.bits:
        value = builder.binary("or", value, builder.binary("lshr", value, distance, "spread"), "spread")
        distance *= 2
    return population(builder, builder.binary("xor", value, -1, "zeros"))


def trailing_zeros(builder: Builder, value: Value) -> Value:
    below = builder.binary("add", value, -1, "below")
    return population(
        builder, builder.binary("and", builder.binary("xor", value, -1, "zeros"), below, "zeros")
    )


def swapped_bytes(builder: Builder, value: Value) -> Value:
    bits, moved = value.type.scalar.bits, []
    for at in range(0, bits, 8):
        distance = bits - 8 - 2 * at
        byte = builder.binary("and", value, 255 << at, "byte")
        moved.append(builder.binary("shl" if distance > 0 else "lshr", byte, abs(distance), "byte"))
    return combine_all(builder, "or", moved, "swapped")


def reversed_bits(builder: Builder, value: Value) -> Value:
    type, bits = value.type, value.type.scalar.bits
    whole, group = 1 << (bits - 1).bit_length(), 1
    value = builder.resize(value, shaped_like(type, int_type(whole)), "wide")
    while group < whole:
        mask = _every_other(group, whole)
        down = builder.binary("and", builder.binary("lshr", value, group, "down"), mask, "down")
        up = builder.binary("shl", builder.binary("and", value, mask, "up"), group, "up")
        value = builder.binary("or", down, up, "reversed")
        group *= 2
    return builder.resize(builder.binary("lshr", value, whole - bits, "reversed"), type, "reversed")


EXPANSIONS: dict[str, Callable[[Builder, Value], Value]] = {
    "ctpop": population,
    "ctlz": leading_zeros,
    "cttz": trailing_zeros,
    "bswap": swapped_bytes,
    "bitreverse": reversed_bits,
}

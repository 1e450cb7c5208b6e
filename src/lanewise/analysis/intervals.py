"""Arithmetic on ranges of integers. A range is signed and inclusive."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    Range = tuple[int, int]


def whole_range(bits: int) -> Range:
    return -(1 << bits - 1), (1 << bits - 1) - 1


def hull(ranges: list[Range]) -> Range:
    return min([low for low, _ in ranges]), max([high for _, high in ranges])


def meet(one: Range, other: Range) -> Range:
    """Where the two have nothing in common, the code cannot run, and either will do."""
    low, high = max(one[0], other[0]), min(one[1], other[1])
    return (low, high) if low <= high else one


def fit(exact: Range | None, bits: int, overflow_is_poison: bool = False) -> Range:
    everything = whole_range(bits)
    if exact is None:
        return everything
    fits = everything[0] <= exact[0] and exact[1] <= everything[1]
    return meet(everything, exact) if fits or overflow_is_poison else everything


def unsigned(signed: Range, bits: int) -> Range:
    if signed[1] < 0:
        return signed[0] + (1 << bits), signed[1] + (1 << bits)
    return signed if signed[0] >= 0 else (0, (1 << bits) - 1)


def arithmetic(opcode: str, left: Range, right: Range, bits: int) -> Range | None:
    """The range of a result before it wraps; None if nothing is known."""
    if opcode == "add":
        return left[0] + right[0], left[1] + right[1]
    if opcode == "sub":
        return left[0] - right[1], left[1] - right[0]
    if opcode in ("shl", "lshr", "ashr"):
        # A larger amount makes poison.
        right = meet((0, bits - 1), right)
    if opcode in ("lshr", "udiv", "urem"):
        left, right = unsigned(left, bits), unsigned(right, bits)
    if opcode in ("udiv", "urem"):
        right = max(right[0], 1), max(right[1], 1)
    if opcode == "urem":
        return 0, min(left[1], right[1] - 1)
    if opcode == "srem":
        most = max(abs(right[0]), abs(right[1]), 1) - 1
        return max(min(left[0], 0), -most), min(max(left[1], 0), most)
    if opcode == "and":
        highs = [high for low, high in (left, right) if low >= 0]
        return (0, min(highs)) if highs else None
    if opcode in ("or", "xor"):
        filled = (1 << max(left[1], right[1]).bit_length()) - 1
        return (0, min(filled, left[1] + right[1])) if min(left[0], right[0]) >= 0 else None
    if opcode == "sdiv" and right[0] <= 0:
        return None
    corners = [_at_corner(opcode, a, b) for a in left for b in right]
    return min(corners), max(corners)


def _at_corner(opcode: str, a: int, b: int) -> int:
    if opcode in ("udiv", "sdiv"):
        return a // b if a >= 0 else -(-a // b)
    return a * b if opcode == "mul" else a << b if opcode == "shl" else a >> b


def extremum(operation: str, left: Range, right: Range, bits: int) -> Range:
    """`operation` is "smin", "smax", "umin" or "umax"."""
    if operation[0] == "u":
        left, right = unsigned(left, bits), unsigned(right, bits)
    if operation.endswith("min"):
        return fit((min(left[0], right[0]), min(left[1], right[1])), bits)
    return fit((max(left[0], right[0]), max(left[1], right[1])), bits)

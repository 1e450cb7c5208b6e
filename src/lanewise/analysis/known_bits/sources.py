"""Facts that come from no operand: constants, ranges, alignments, and being defined."""

from __future__ import annotations

from ...ir import (
    Argument,
    Constant,
    Instruction,
    Int,
    IntType,
    Poison,
    Splat,
    Zero,
    is_defined,
)
from .bits import KnownBits, between, exactly, lowest_bit, never

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Attributes, Value
    from .shapes import LaneShape

_DEPTH: Final = 4
_NEVER_MAKE_POISON: Final = frozenset("and or xor add sub mul trunc zext sext icmp select".split())


def of_constant(constant: Constant, shape: LaneShape) -> KnownBits:
    """Nothing is known of undef, since each use of it may see another value."""
    if isinstance(constant, Int):
        return exactly(shape.width, constant.value)
    if isinstance(constant, Poison):
        return never(shape.total)
    if isinstance(constant, Zero) and constant.type.bits:
        return exactly(shape.total, 0)
    zeros, ones = [], []
    for lane in (constant.members() if constant.type.lanes else None) or ():
        zeros.append(~lane.value if isinstance(lane, Int) else -isinstance(lane, Poison))
        ones.append(lane.value if isinstance(lane, Int) else -isinstance(lane, Poison))
    return KnownBits(shape.total, shape.join(zeros), shape.join(ones))


def _of_ranges(bounds: list[int], shape: LaneShape) -> KnownBits:
    """Each pair of bounds is a half-open range, which may wrap."""
    known = never(shape.width)
    for start, end in zip(bounds[::2], bounds[1::2], strict=False):
        low, high = start & shape.lane_mask, end - 1 & shape.lane_mask
        known = known.either(between(shape.width, low, high) if low <= high else KnownBits(shape.width))
    if len(bounds) < 2:
        return shape.unknown
    return KnownBits(shape.total, shape.repeat(known.zeros), shape.repeat(known.ones))


def of_attributes(attributes: Attributes, shape: LaneShape) -> KnownBits:
    words = (attributes.get("range") or "").replace(",", " ").split()[1:]
    if len(words) != 2 or not all(word.removeprefix("-").isdecimal() and len(word) < 999 for word in words):
        return shape.unknown
    return _of_ranges([int(word) for word in words], shape)


def of_annotations(instruction: Instruction, shape: LaneShape) -> KnownBits:
    """From `!range` and a call's `range`."""
    known = shape.unknown
    if instruction.attachments_among(("range",)):
        bounds = instruction.metadata["range"].operands
        numbers = [bound.value for bound in bounds if isinstance(bound, Int)]
        if len(numbers) == len(bounds) and isinstance(instruction.type.scalar, IntType):
            known = _of_ranges(numbers, shape)
    if (
        instruction.opcode in ("call", "invoke")
        and (call := instruction.form.call)
        and call.result_attributes
    ):
        known = known.both(of_attributes(call.result_attributes, shape))
    return known


def aligned_bits(pointer: Value, depth: int = _DEPTH) -> int:
    """How many low bits of an address are zero."""
    align = 1
    if isinstance(pointer, Argument):
        align = pointer.attributes.number("align") or 1
    elif isinstance(pointer, Instruction) and pointer.opcode == "alloca":
        align = pointer.form.align
    elif isinstance(pointer, Instruction) and pointer.callee.startswith("llvm.ptrmask") and depth:
        arguments = pointer.arguments
        if len(arguments) == 2:
            mask = arguments[1].lane if isinstance(arguments[1], Splat) else arguments[1]
            cleared = lowest_bit(mask.value) if isinstance(mask, Int) else 0
            return max(cleared, aligned_bits(arguments[0], depth - 1))
    return max(lowest_bit(align), 0)


def is_never_undefined(value: Value, depth: int = _DEPTH) -> bool:
    """Whether no bit of a value can be undef or poison."""
    if is_defined(value):
        return True
    if isinstance(value, Constant):
        lanes = value.members() if value.type.lanes else None
        return lanes is not None and all(map(is_defined, lanes))
    if not (depth and isinstance(value, Instruction) and value.opcode in _NEVER_MAKE_POISON):
        return False
    return not value.form.flags and all(is_never_undefined(each, depth - 1) for each in value.operands)

"""A bitcast between lanes of different widths, as shifts. A scalar counts as one lane."""

from __future__ import annotations

from ..ir import FloatType, Instruction, Int, IntType, Poison, Undef, int_type, integer, zero
from ..ir.types import PPC_FP128

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Builder, Type, Value


def can_regroup(lane: Type) -> bool:
    """The halves of a `ppc_fp128` are ordered by the target, not by the data layout."""
    return isinstance(lane, (IntType, FloatType)) and lane is not PPC_FP128


def group_sizes(source: Type, result: Type) -> tuple[int, int]:
    """The fewest lanes of each type that have the same number of bits."""
    from math import gcd

    shared = gcd(source.bits, result.bits)
    return result.bits // shared, source.bits // shared


def regroup(builder: Builder, lanes: list[Value], result: Type, big_endian: bool, stem: str) -> list[Value]:
    """The same bits as lanes of type `result`. As in a bitcast, a lane is poison if any of its bits is.

    A literal undef or poison counts as zero. Clang pads vectors with those and LLVM's code generator keeps
    the other bits, so programs rely on it.
    """
    old_bits, new_bits = lanes[0].type.bits, result.bits
    old, new = int_type(old_bits), int_type(new_bits)
    # Lowest bits first: on a big-endian target, lane 0 is the high part.
    ordered = lanes[::-1] if big_endian else lanes
    words = [
        zero(old) if isinstance(x, (Undef, Poison)) else builder.cast("bitcast", x, old, f"{stem}.bits")
        for x in ordered
    ]
    known = _constant_digits(words)
    made: list[Value] = []
    name = f"{stem}.part"
    for start in range(0, len(words) * old_bits, new_bits):
        parts = []
        for index in range(start // old_bits, (start + new_bits - 1) // old_bits + 1):
            shift, part = index * old_bits - start, words[index]
            if not isinstance(part, Int):
                part = _resized(builder, builder.binary("lshr", part, max(0, -shift), name), new, name)
                parts.append(builder.binary("shl", part, shift, name) if shift > 0 else part)
        if known:
            parts.append(integer(new, int(known[len(known) - start - new_bits : len(known) - start], 2)))
        # In pairs, so that the chain of dependences is short.
        while len(parts) > 1:
            joined = [builder.binary("or", parts[at - 1], parts[at], name) for at in range(1, len(parts), 2)]
            parts = joined + parts[len(parts) & ~1 :]
        made.append(builder.cast("bitcast", parts[0], result, name))
    return made[::-1] if big_endian else made


def _constant_digits(words: list[Value]) -> str:
    """The constant words in binary, the last first, with zeros for the others; "" if none is constant.

    Text is cut in linear time. A very wide number would be copied by each shift.
    """
    if not any(isinstance(word, Int) for word in words):
        return ""
    width = words[0].type.bits
    return "".join([f"{word.value if isinstance(word, Int) else 0:b}".zfill(width) for word in words[::-1]])


def _resized(builder: Builder, part: Value, type: IntType, name: str) -> Value:
    """A part that was cut from a word of this type is masked out of that word."""
    if isinstance(part, Instruction) and part.opcode == "trunc" and part.operands[0].type is type:
        word, bits = part.inputs[0], part.type.bits
        shift = word.operands[1] if isinstance(word, Instruction) and word.opcode == "lshr" else None
        is_top = isinstance(shift, Int) and shift.value + bits >= type.bits
        return word if is_top else builder.binary("and", word, (1 << bits) - 1, name)
    return builder.resize(part, type, name)

"""Intrinsics on general registers: BMI, `crc32`, and sums with a carry. None has a select, which a target
may turn into a branch."""

from __future__ import annotations

from ...ir import I8, I32
from ..formulas.catalog import Catalog
from ..formulas.language import Formula
from ..formulas.polynomials import crc_step

CATALOG = Catalog()
_CASTAGNOLI = 0x82F63B78


def _crc(state: Formula, data: Formula) -> Formula:
    """The state has 32 bits, even where it is kept in an i64."""
    return crc_step(_CASTAGNOLI, state.resize(I32), data)


def _is_below_width(count: Formula) -> Formula:
    """All ones or zero, for a count of up to 255."""
    return (count - count.type.bits).shift_right(count.type.bits - 1, True)


def _low_bits(value: Formula, control: Formula) -> Formula:
    count = control.frozen() & 0xFF
    return value & ~(_is_below_width(count) << (count & value.type.bits - 1))


def _field(value: Formula, control: Formula) -> Formula:
    start = control.frozen() & 0xFF
    return _low_bits(value >> (start & value.type.bits - 1) & _is_below_width(start), control.frozen() >> 8)


def _moves(mask: Formula) -> list[tuple[int, Formula]]:
    """Gathering moves each bit of a mask down by the number of zeros below it, one power of two at a time.

    For each power, where the bits that move by it then stand. A literal mask folds all this away.
    """
    powers = [1 << each for each in range(mask.type.bits.bit_length() - 1)]
    zeros, moves = ~mask << 1, []
    for distance in powers:
        # Bit i of this is the parity of the zeros below i that are still to be counted.
        odd = zeros
        for step in powers:
            odd ^= odd << step
        moving = mask & odd
        mask, zeros = mask ^ moving | moving >> distance, zeros & ~odd
        moves.append((distance, moving))
    return moves


def _gathered(value: Formula, mask: Formula) -> Formula:
    mask = mask.frozen()
    value = value.frozen() & mask
    for distance, moving in _moves(mask):
        leaving = value & moving
        value = value ^ leaving | leaving >> distance
    return value


def _scattered(value: Formula, mask: Formula) -> Formula:
    value, mask = value.frozen(), mask.frozen()
    for distance, moving in reversed(_moves(mask)):
        value ^= (value ^ value << distance) & moving
    return value & mask


def with_carry(opcode: str, carry: Formula, left: Formula, right: Formula) -> list[Formula]:
    """The carry or the borrow, and the result."""
    left, right = left.frozen(), right.frozen()
    partial = left.binary(opcode, right)
    total = partial.binary(opcode, carry.frozen().icmp("ne", 0).resize(left.type))
    predicate = "ult" if opcode == "add" else "ugt"
    return [(partial.icmp(predicate, left) | total.icmp(predicate, partial)).resize(I8), total]


for _state, _data in ((32, 8), (32, 16), (32, 32), (64, 64)):
    CATALOG.lanewise(f"sse42.crc32.{_state}.{_data}", f"i{_state} <- i{_state} i{_data}", _crc)
for _bits in (32, 64):
    _word = f"i{_bits}"
    for _name, _function in (
        ("bzhi", _low_bits),
        ("bextr", _field),
        ("pext", _gathered),
        ("pdep", _scattered),
    ):
        CATALOG.lanewise(f"bmi.{_name}.{_bits}", f"{_word} <- {_word} {_word}", _function)
    for _name, _opcode in (("addcarry", "add"), ("subborrow", "sub")):
        CATALOG.whole(f"{_name}.{_bits}", f"i8,{_word} <- i8 {_word} {_word}", with_carry, _opcode)

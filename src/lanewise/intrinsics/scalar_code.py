"""Pieces of scalar code that several families of intrinsics need, in the spelling of the module's dialect.

Each folds constants. A Python integer stands for a constant of the type that is needed.
"""

from __future__ import annotations

from ..ir import (
    DOUBLE,
    FLOAT,
    HALF,
    I1,
    I32,
    Instruction,
    Int,
    Undef,
    float_of_bits,
    int_type,
    integer,
    mangle,
    zero,
)
from ..ir.builder.core import as_value
from .environment import changed_modes
from .steadiness import steady

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    from ..ir import Builder, Type, Value

    Item = TypeVar("Item")


def frozen(builder: Builder, value: Value) -> Value:
    """`value`, neither undef nor poison."""
    return zero(value.type) if isinstance(value, Undef) else builder.frozen(value)


def integer_range(bits: int, signed: bool) -> tuple[int, int]:
    """The least and the greatest integer of a width."""
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)


def extremum(builder: Builder, operation: str, left: Value, right: Value | int) -> Value:
    """`operation` is "smin", "smax", "umin" or "umax"."""
    right = as_value(right, left.type)
    if builder.dialect.has_intrinsic(operation) and not _are_known(left, right):
        return builder.intrinsic(operation, [left, right])
    return extremum_by_select(builder, operation, left, right)


def extremum_by_select(builder: Builder, operation: str, left: Value, right: Value) -> Value:
    left, right = steady(builder, left), steady(builder, right)
    predicate = operation[0] + ("lt" if operation.endswith("min") else "gt")
    return builder.select(builder.icmp(predicate, left, right, "wins"), left, right, operation)


def minimum(builder: Builder, left: Value, right: Value | int, signed: bool) -> Value:
    return extremum(builder, "smin" if signed else "umin", left, right)


def maximum(builder: Builder, left: Value, right: Value | int, signed: bool) -> Value:
    return extremum(builder, "smax" if signed else "umax", left, right)


def clamp(builder: Builder, value: Value, low: int, high: int, signed: bool) -> Value:
    """The nearest integer from `low` to `high`. A bound that `value` plainly keeps costs nothing."""
    least, greatest = _plain_range(value, signed)
    if low > least:
        value = maximum(builder, value, low, signed)
    return minimum(builder, value, high, signed) if high < greatest else value


def _plain_range(value: Value, signed: bool) -> tuple[int, int]:
    """What its type allows, or less if it is an extension or a shift to the right."""
    bits = value.type.bits
    if isinstance(value, Instruction) and value.opcode in ("sext", "ashr", "zext", "lshr"):
        last, is_shift = value.operands[-1], value.opcode.endswith("shr")
        kept = last.type.bits if not is_shift else bits - last.value if isinstance(last, Int) else bits
        fills_with_sign = value.opcode in ("sext", "ashr")
        if 0 < kept < bits and (signed or not fills_with_sign):
            return integer_range(kept, fills_with_sign)
    return integer_range(bits, signed)


def saturating_narrow(
    builder: Builder, value: Value, type: Type, from_signed: bool, to_signed: bool
) -> Value:
    """The nearest integer of a type that is no wider."""
    low, high = integer_range(type.bits, to_signed)
    return builder.resize(clamp(builder, value, low, high, from_signed), type, "narrow")


def saturating(builder: Builder, opcode: str, left: Value, right: Value, signed: bool) -> Value:
    """A saturating "add" or "sub"."""
    base = f"{'s' if signed else 'u'}{opcode}.sat"
    if builder.dialect.has_intrinsic(base) and not _are_known(left, right):
        return builder.intrinsic(base, [left, right])
    return saturating_by_extrema(builder, opcode, left, right, signed)


def saturating_by_extrema(builder: Builder, opcode: str, left: Value, right: Value, signed: bool) -> Value:
    """`right` is first limited to the room that `left` leaves, so no wider type is needed."""
    left = steady(builder, left)
    if not signed:
        room = builder.binary("xor", left, -1, "room") if opcode == "add" else left
        return builder.binary(opcode, left, minimum(builder, right, room, False), "saturated")
    least, greatest = [as_value(each, left.type) for each in integer_range(left.type.scalar.bits, True)]
    if opcode == "add":
        low = builder.binary("sub", least, minimum(builder, left, 0, True), "room")
        high = builder.binary("sub", greatest, maximum(builder, left, 0, True), "room")
    else:
        low = builder.binary("sub", maximum(builder, left, -1, True), greatest, "room")
        high = builder.binary("sub", minimum(builder, left, -1, True), least, "room")
    limited = minimum(builder, maximum(builder, right, low, True), high, True)
    return builder.binary(opcode, left, limited, "saturated")


def float_to_integer(builder: Builder, value: Value, type: Type, signed: bool) -> Value:
    """Toward zero, to the nearest integer of a type. A NaN gives 0."""
    base = "fptosi.sat" if signed else "fptoui.sat"
    if builder.dialect.has_intrinsic(base):
        return builder.call(f"llvm.{base}.{mangle(type)}.{mangle(value.type)}", type, [value], "whole")
    return float_to_integer_by_selects(builder, value, type, signed)


def float_to_integer_by_selects(builder: Builder, value: Value, type: Type, signed: bool) -> Value:
    # A half cannot hold the bounds.
    value = steady(builder, builder.cast("fpext", value, FLOAT, "wide") if value.type is HALF else value)
    low, high = integer_range(type.bits, signed)
    result = builder.cast("fptosi" if signed else "fptoui", value, type, "whole")
    for predicate, bound, instead in (("ole", low, low), ("oge", high + 1, high)):
        is_past = builder.fcmp(predicate, value, _power_of_two(value.type, bound), "past")
        result = builder.select(is_past, integer(type, instead), result, "whole")
    return builder.select(builder.fcmp("uno", value, value), zero(type), result, "whole")


def _power_of_two(type: Type, number: int) -> Value:
    """Or its negative, or zero. One that is too large for the type is an infinity."""
    from ..ir.float_literals import rounded_bits

    return float_of_bits(
        type,
        rounded_bits(
            type, f"{'-' * (number < 0)}0x{int(number != 0)}p{min(abs(number).bit_length() - 1, 1 << 14)}"
        )
        or 0,
    )


def round_to_integral(builder: Builder, direction: str, value: Value) -> Value:
    """What `llvm.<direction>` gives, for "rint", "roundeven", "round", "floor", "ceil" or "trunc".

    `llvm.roundeven` becomes a call of a function that many C libraries lack, so `rint` stands in for it. Back
    ends compute `llvm.round` with an inexact sum. So both are right only in the default rounding mode.
    """
    if direction in ("roundeven", "round") and changed_modes(builder.module):
        return _round_in_any_mode(builder, direction == "roundeven", steady(builder, value))
    return builder.intrinsic("rint" if direction == "roundeven" else direction, [value])


def _round_in_any_mode(builder: Builder, ties_to_even: bool, value: Value) -> Value:
    """To the nearest integer. Each step whose result is used is exact."""
    one, two = [builder.cast("sitofp", integer(I32, each), value.type) for each in (1, 2)]
    whole, half = builder.intrinsic("trunc", [value]), builder.binary("fdiv", one, two)
    fraction = builder.intrinsic("fabs", [builder.binary("fsub", value, whole, "fraction")])
    goes_away = builder.fcmp("oge", fraction, half, "away")
    if ties_to_even:
        halved = builder.binary("fmul", whole, half, "halved")
        is_odd = builder.fcmp("one", builder.intrinsic("trunc", [halved]), halved, "odd")
        goes_away = builder.select(is_odd, goes_away, builder.fcmp("ogt", fraction, half, "away"), "away")
    away = builder.binary("fadd", whole, builder.intrinsic("copysign", [one, value]), "away")
    return builder.select(goes_away, away, whole, "rounded")


def float_extremum(builder: Builder, operation: str, left: Value, right: Value) -> Value:
    """The least or the greatest, where -0.0 is less than 0.0. The operation starts with "min" or "max".

    "minimum" gives a NaN if either is one, "minnum" passes over a quiet NaN, and "minimumnum" over any.
    `llvm.minnum` promises less, and the other two may become calls of functions that many C libraries lack.
    """
    left, right, type = steady(builder, left), steady(builder, right), left.type
    is_max, bits = operation.startswith("max"), int_type(type.bits)
    if operation.endswith("num"):
        only_quiet = not operation.endswith("imumnum")
        left = builder.select(_is_nan(builder, left, only_quiet), right, left, "number")
        right = builder.select(_is_nan(builder, right, only_quiet), left, right, "number")
    chosen = builder.select(builder.fcmp("ogt" if is_max else "olt", left, right), left, right, operation)
    # Equal numbers differ at most in the sign of a zero.
    first, second = builder.cast("bitcast", left, bits, "bits"), builder.cast("bitcast", right, bits, "bits")
    tie = builder.cast(
        "bitcast", builder.binary("and" if is_max else "or", first, second, "tie"), type, "tie"
    )
    chosen = builder.select(builder.fcmp("oeq", left, right), tie, chosen, operation)
    has_literal = type in (HALF, FLOAT, DOUBLE)
    nan = exact_number(type, float("nan")) if has_literal else builder.binary("fadd", left, right, "nan")
    return builder.select(builder.fcmp("uno", left, right), nan, chosen, operation)


def _is_nan(builder: Builder, value: Value, only_quiet: bool) -> Value:
    if not only_quiet:
        return builder.fcmp("uno", value, value, "nan")
    from ..ir.floats import FRACTION_BITS

    pattern = (1 << value.type.bits - 1) - (1 << FRACTION_BITS[value.type] - 1)
    bits = builder.cast("bitcast", value, int_type(value.type.bits), "bits")
    return builder.icmp("eq", builder.binary("and", bits, pattern), pattern, "quiet")


def exact_number(type: Type, value: float) -> Value:
    """A constant of a floating-point type that holds `value` exactly."""
    from ..ir.floats import from_python

    bits = from_python(value, type)
    assert bits is not None
    return float_of_bits(type, bits)


def absolute(builder: Builder, value: Value) -> Value:
    """The most negative integer stays as it is."""
    if builder.dialect.has_intrinsic("abs") and not _are_known(value):
        return builder.intrinsic("abs", [value, integer(I1, 0)])
    return absolute_by_select(builder, value)


def absolute_by_select(builder: Builder, value: Value) -> Value:
    value = steady(builder, value)
    negated = builder.binary("sub", zero(value.type), value, "negated")
    return builder.select(builder.icmp("slt", value, 0, "negative"), negated, value, "abs")


def select_entry(builder: Builder, table: Sequence[Value], index: Value) -> Value:
    """The entry at a run-time index, by a tree of selects: one level for each bit of the index.

    Only as many low bits count as the table needs, so the index wraps if the length is a power of two.
    For another length, an index past the end gives some entry. Entries that are not chosen may be poison.
    """
    level = list(table[: 1 << min(index.type.bits, 32)])
    if len(level) > 2:
        index = frozen(builder, index)
    bit = 1
    while len(level) > 1:
        is_set = builder.icmp("ne", builder.binary("and", index, bit, "bit"), 0, "bit")
        pairs = zip(level[::2], level[1::2], strict=False)
        level = [builder.select(is_set, odd, even, "entry") for even, odd in pairs] + level[len(level) & ~1 :]
        bit *= 2
    return level[0]


def reduce_balanced(combine: Callable[[Item, Item], Item], values: Sequence[Item]) -> Item:
    """Combine neighbours, then neighbouring results, and so on: `(a, b), (c, d)`."""
    level = list(values)
    while len(level) > 1:
        level = [*map(combine, level[::2], level[1::2]), *level[len(level) & ~1 :]]
    return level[0]


def combine_all(builder: Builder, opcode: str, values: Sequence[Value], name: str = "") -> Value:
    """A balanced reduction by a binary instruction."""
    return reduce_balanced(lambda left, right: builder.binary(opcode, left, right, name), values)


def _are_known(*values: Value) -> bool:
    return all(isinstance(value, Int) for value in values)

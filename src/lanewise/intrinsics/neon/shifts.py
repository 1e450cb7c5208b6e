"""Shifts by a register, narrowing shifts, and shifts that insert."""

from __future__ import annotations

from ...ir import I8, Constant, Int, integer, zero
from ..scalar_code import maximum, minimum, saturating_narrow, steady
from .forms import INTEGERS, SIGNS, WIDE, half_of, lanewise, last_is_in, shift_right, taking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value
    from ..rows import Row


def _shift(builder: Builder, opcode: str, value: Value, count: Value) -> Value:
    """By any unsigned count, where LLVM's own shifts end at the width."""
    bits = value.type.bits
    if opcode == "ashr":
        return builder.binary(opcode, value, minimum(builder, count, bits - 1, False), "shifted")
    fits = builder.icmp("ult", count, bits, "fits")
    return builder.select(fits, builder.binary(opcode, value, count, "shifted"), zero(value.type), "shifted")


def _rounding_shift(builder: Builder, signed: bool, value: Value, count: Value) -> Value:
    """The last bit to leave is added afterwards, so that nothing overflows."""
    one_less = builder.binary("sub", count, 1, "count")
    almost = steady(builder, _shift(builder, "ashr" if signed else "lshr", value, one_less))
    last = builder.binary("and", almost, 1, "carry")
    return builder.binary("add", shift_right(builder, almost, 1, signed), last, "rounded")


def _saturating_shift(builder: Builder, signed: bool, value: Value, count: Value) -> Value:
    """Nothing is lost if shifting back gives the value again."""
    bits, shifted = value.type.bits, _shift(builder, "shl", value, count)
    is_exact = builder.icmp(
        "eq", _shift(builder, "ashr" if signed else "lshr", shifted, count), value, "exact"
    )
    limit: Value = integer(value.type, -1)
    if signed:
        limit = builder.binary(
            "xor", shift_right(builder, value, bits - 1, True), (1 << bits - 1) - 1, "limit"
        )
    return builder.select(is_exact, shifted, limit, "shifted")


def _by_register(
    builder: Builder, signed: bool, saturates: bool, rounds: bool, value: Value, by: Value
) -> Value:
    """The count is the signed low byte of its lane, and a negative one shifts right."""
    value, type = steady(builder, value), value.type
    count = builder.resize(builder.resize(steady(builder, by), I8, "count"), type, "count", signed=True)
    opposite = builder.binary("sub", zero(type), count, "count")
    if rounds:
        right = _rounding_shift(builder, signed, value, opposite)
    else:
        right = _shift(builder, "ashr" if signed else "lshr", value, opposite)
    left = (
        _saturating_shift(builder, signed, value, count)
        if saturates
        else _shift(builder, "shl", value, count)
    )
    return builder.select(builder.icmp("slt", count, 0, "rightwards"), right, left, "shifted")


def _to_unsigned(builder: Builder, value: Value, count: Value) -> Value:
    return _saturating_shift(builder, False, steady(builder, maximum(builder, value, 0, True)), count)


def _has_small_counts(call: Instruction) -> bool:
    counts = call.arguments[1]
    known = counts.members() if isinstance(counts, Constant) else None
    return known is not None and all(isinstance(each, Int) and each.value < each.type.bits for each in known)


def _narrowing(builder: Builder, signs: str, rounds: bool, value: Value, by: Value) -> Value:
    """`signs` has an `s` or a `u` for the source and for the result, or nothing if it does not saturate."""
    count, signed, half = builder.resize(by, value.type), signs.startswith("s"), half_of(value.type)
    if rounds:
        shifted = _rounding_shift(builder, signed, value, count)
    else:
        shifted = shift_right(builder, value, count, signed)
    if not signs:
        return builder.resize(shifted, half, "narrow")
    return saturating_narrow(builder, shifted, half, signed, signs.endswith("s"))


def _inserting(builder: Builder, opcode: str, old: Value, value: Value, by: Value) -> Value:
    count = builder.resize(by, value.type)
    kept = builder.binary("xor", _shift(builder, opcode, integer(old.type, -1), count), -1)
    new = _shift(builder, opcode, value, count)
    return builder.binary("or", builder.binary("and", old, kept, "kept"), new, "inserted")


_FROM_0, _FROM_1 = last_is_in(range), last_is_in(lambda bits: range(1, bits + 1))
_NARROWING = taking("H:Tc", WIDE, _FROM_1)

ROWS: dict[str, Row] = {
    **{
        f"{s}{q}{r}shl": lanewise(taking("T:TT", INTEGERS), _by_register, signed, bool(q), bool(r))
        for s, signed in SIGNS
        for q in ("", "q")
        for r in ("", "r")
    },
    "sqshlu": lanewise(taking("T:TT", INTEGERS, _has_small_counts), _to_unsigned),
    "rshrn": lanewise(_NARROWING, _narrowing, "", True),
    **{f"sq{r}shrn": lanewise(_NARROWING, _narrowing, "ss", bool(r)) for r in ("", "r")},
    **{f"uq{r}shrn": lanewise(_NARROWING, _narrowing, "uu", bool(r)) for r in ("", "r")},
    **{f"sq{r}shrun": lanewise(_NARROWING, _narrowing, "su", bool(r)) for r in ("", "r")},
    "vsli": lanewise(taking("T:TTc", INTEGERS, _FROM_0), _inserting, "shl"),
    "vsri": lanewise(taking("T:TTc", INTEGERS, _FROM_1), _inserting, "lshr"),
}

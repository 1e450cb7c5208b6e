"""Plainer code for the intrinsics that compute on numbers, for a reader that does not know them.

The code may call simpler intrinsics, never in a circle. It works on a fixed-width vector as a whole.
"""

from __future__ import annotations

from ...ir import I1, FloatType, Int, IntType, VectorType, int_type, shaped_like, undef, zero
from ...ir.builder.core import as_value
from ...ir.names import split_intrinsic_name
from ...ir.types import PPC_FP128, X86_FP80
from .. import scalar_code
from ..steadiness import steady
from . import bit_counts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...ir import Builder, Instruction, Type, Value

    Expansion = Callable[[Builder, str, Sequence[Value], Type], Value]


def expand_scalar(call: Instruction, builder: Builder) -> Value | None:
    """The result of a call, in code that `builder` makes; None if there is no expansion for it."""
    base = split_intrinsic_name(call.callee)[0]
    return _EXPANSIONS[base][1](builder, base, call.arguments, call.type) if has_expansion(call) else None


def has_expansion(call: Instruction) -> bool:
    """Whether `expand_scalar` has one."""
    found = _EXPANSIONS.get(split_intrinsic_name(call.callee)[0]) if call.opcode == "call" else None
    site = call.form.call
    if found is None or site is None or site.bundles or len(call.arguments) != len(found[0]):
        return False
    first = call.arguments[0].type
    if isinstance(first, VectorType) and (first.scalable or found[0][0] == "F"):
        return False
    return all(_is_kind(kind, each, first) for kind, each in zip(found[0], call.arguments, strict=True))


def _is_kind(kind: str, argument: Value, first: Type) -> bool:
    """An (i)nteger or a (f)loat like the first argument, a (F)loat that is no vector, or a (c)onstant."""
    if kind == "c":
        return isinstance(argument, Int)
    is_float = isinstance(first.scalar, FloatType) and first.scalar is not PPC_FP128
    return argument.type is first and (isinstance(first.scalar, IntType) if kind == "i" else is_float)


def _extremum(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    return scalar_code.extremum_by_select(builder, base, arguments[0], arguments[1])


def _absolute(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    return scalar_code.absolute_by_select(builder, arguments[0])


def _three_way(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    left, right = steady(builder, arguments[0]), steady(builder, arguments[1])
    above, below = [
        builder.cast("zext", builder.icmp(base[0] + each, left, right, each), type, each)
        for each in ("gt", "lt")
    ]
    return builder.binary("sub", above, below, base)


def _saturating(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    return scalar_code.saturating_by_extrema(builder, base[1:4], arguments[0], arguments[1], base[0] == "s")


def _saturating_shift(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    value, count, signed = steady(builder, arguments[0]), steady(builder, arguments[1]), base[0] == "s"
    shifted = builder.binary("shl", value, count, "shifted")
    fits = builder.icmp(
        "eq", builder.binary("ashr" if signed else "lshr", shifted, count, "back"), value, "fits"
    )
    low, high = [as_value(each, type) for each in scalar_code.integer_range(type.scalar.bits, signed)]
    limit = builder.select(builder.icmp("slt", value, 0, "negative"), low, high, "limit") if signed else high
    return builder.select(fits, shifted, limit, "saturated")


def _wide_product(builder: Builder, left: Value, right: Value, signed: bool) -> Value:
    wide = shaped_like(left.type, int_type(2 * left.type.scalar.bits))
    factors = [builder.resize(each, wide, "wide", signed) for each in (left, right)]
    return builder.binary("mul", factors[0], factors[1], "product")


def _fixed_product(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    signed, scale = base[0] == "s", arguments[2]
    assert isinstance(scale, Int)
    product = _wide_product(builder, arguments[0], arguments[1], signed)
    scaled = builder.binary("ashr" if signed else "lshr", product, scale.value, "scaled")
    if base.endswith(".sat"):
        low, high = scalar_code.integer_range(type.scalar.bits, signed)
        scaled = scalar_code.minimum(builder, scaled, high, signed)
        scaled = scalar_code.maximum(builder, scaled, low, signed) if signed else scaled
    return builder.resize(scaled, type, "fixed")


def _with_overflow(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    left, right = steady(builder, arguments[0]), steady(builder, arguments[1])
    opcode, signed = base[1:4], base[0] == "s"
    if opcode == "mul":
        product = _wide_product(builder, left, right, signed)
        result = builder.resize(product, left.type, "low")
        overflows = builder.icmp(
            "ne", builder.resize(result, product.type, "wide", signed), product, "overflow"
        )
    else:
        result = builder.binary(opcode, left, right, opcode)
        if signed:
            went_down = builder.icmp("slt", result, left, "down")
            should = builder.icmp("slt" if opcode == "add" else "sgt", right, 0, "should")
            overflows = builder.binary("xor", went_down, should, "overflow")
        else:
            pair = (result, left) if opcode == "add" else (left, right)
            overflows = builder.icmp("ult", pair[0], pair[1], "overflow")
    return builder.insert_value(
        builder.insert_value(undef(type), result, (0,), opcode), overflows, (1,), opcode
    )


def _funnel_shift(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    high, low, count = arguments
    bits, is_left = type.scalar.bits, base == "fshl"
    if bits == 1:
        return high if is_left else low
    count = steady(builder, count)
    count = (
        builder.binary("urem", count, bits, "count")
        if bits & bits - 1
        else builder.binary("and", count, bits - 1, "count")
    )
    # The other half goes in two steps, since no shift may be by the whole width.
    rest = builder.binary("sub", as_value(bits - 1, type), count, "rest")
    if isinstance(rest, Int) and rest.value < bits - 1:
        other = builder.binary(
            "lshr" if is_left else "shl", low if is_left else high, rest.value + 1, "other"
        )
    else:
        other = builder.binary("lshr" if is_left else "shl", low if is_left else high, 1, "other")
        other = builder.binary("lshr" if is_left else "shl", other, rest, "other")
    own = builder.binary("shl" if is_left else "lshr", high if is_left else low, count, "own")
    return builder.binary("or", own, other, base)


def _carryless_product(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    left, right = steady(builder, arguments[0]), arguments[1]
    terms = [
        builder.binary("mul", left, builder.binary("and", right, 1 << at, "bit"), "term")
        for at in range(type.scalar.bits)
    ]
    return scalar_code.combine_all(builder, "xor", terms, base)


def _on_bits(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    return bit_counts.EXPANSIONS[base](builder, steady(builder, arguments[0]))


def _to_integer(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    return scalar_code.float_to_integer_by_selects(builder, arguments[0], type, base[4] == "s")


def _float_extremum(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    return scalar_code.float_extremum(builder, base, arguments[0], arguments[1])


def _round_to_even(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    return scalar_code.round_to_integral(builder, base, arguments[0])


def _round_to_integer(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    """Out of range, the result is any value, but not poison."""
    whole = scalar_code.round_to_integral(builder, base.lstrip("l"), arguments[0])
    return scalar_code.float_to_integer(builder, whole, type, True)


def _is_in_class(builder: Builder, base: str, arguments: Sequence[Value], type: Type) -> Value:
    """The classes are ranges of the encoding without its sign, and the mask has a bit for each, by sign."""
    from ...ir.float_literals import fraction_bits_of

    value, mask = arguments
    assert isinstance(mask, Int)
    width, one = value.type.scalar.bits, 1 << fraction_bits_of(value.type.scalar)
    bits = builder.cast("bitcast", steady(builder, value), shaped_like(value.type, int_type(width)), "bits")
    if value.type.scalar is X86_FP80:
        bits, width = _without_leading_digit(builder, bits), width - 1
    sign = 1 << width - 1
    starts = [0, 1, one, sign - one, sign - one + 1, sign - one // 2, sign]
    ranges: list[tuple[int, int]] = []
    for offset, flags in ((0, (6, 7, 8, 9, 0, 1)), (sign, (5, 4, 3, 2, 0, 1))):
        for at, flag in enumerate(flags):
            if mask.value >> flag & 1:
                start = (
                    ranges.pop()[0]
                    if ranges and ranges[-1][1] == offset + starts[at]
                    else offset + starts[at]
                )
                ranges.append((start, offset + starts[at + 1]))
    tests = [
        builder.icmp("ule", builder.binary("sub", bits, start, "class"), end - start - 1, "class")
        for start, end in ranges
    ]
    return scalar_code.combine_all(builder, "or", tests, "class") if tests else zero(shaped_like(type, I1))


def _without_leading_digit(builder: Builder, bits: Value) -> Value:
    """An `x86_fp80` as the other types are encoded. Where the digit is wrong, it is a signalling NaN."""
    top = builder.binary("shl", builder.binary("lshr", bits, 64, "top"), 63, "top")
    packed = builder.binary("or", top, builder.binary("and", bits, (1 << 63) - 1, "fraction"), "packed")
    is_small = builder.icmp("eq", builder.binary("and", bits, 0x7FFF << 64, "exponent"), 0, "small")
    has_digit = builder.icmp("ne", builder.binary("and", bits, 1 << 63, "digit"), 0, "digit")
    is_right = builder.binary("xor", is_small, has_digit, "right")
    return builder.select(is_right, packed, as_value(0x7FFF << 63 | 1, bits.type), "packed")


def _each(bases: str, kinds: str, expansion: Expansion) -> dict[str, tuple[str, Expansion]]:
    return dict.fromkeys(bases.split(), (kinds, expansion))


# By base name: the kinds of the arguments, and the code.
_EXPANSIONS: dict[str, tuple[str, Expansion]] = {
    **_each("smin smax umin umax", "ii", _extremum),
    **_each("abs", "ic", _absolute),
    **_each("scmp ucmp", "ii", _three_way),
    **_each("sadd.sat uadd.sat ssub.sat usub.sat", "ii", _saturating),
    **_each("sshl.sat ushl.sat", "ii", _saturating_shift),
    **_each("smul.fix umul.fix smul.fix.sat umul.fix.sat", "iic", _fixed_product),
    **_each(
        " ".join([f"{s}{each}.with.overflow" for s in "su" for each in ("add", "sub", "mul")]),
        "ii",
        _with_overflow,
    ),
    **_each("fshl fshr", "iii", _funnel_shift),
    **_each("clmul", "ii", _carryless_product),
    **_each("bswap bitreverse ctpop", "i", _on_bits),
    **_each("ctlz cttz", "ic", _on_bits),
    **_each("fptosi.sat fptoui.sat", "F", _to_integer),
    **_each("minimum maximum minimumnum maximumnum", "FF", _float_extremum),
    **_each("roundeven", "F", _round_to_even),
    **_each("lrint llrint lround llround", "F", _round_to_integer),
    **_each("is.fpclass", "fc", _is_in_class),
}

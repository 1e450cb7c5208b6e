"""Lane-wise integer intrinsics."""

from __future__ import annotations

from ...terms import bits
from ...terms.bits import (
    and_,
    concat,
    eq,
    extract,
    is_zero,
    ite,
    ne,
    not_,
    ones,
    or_,
    sext,
    shift,
    sign,
    sub,
    ult,
    zext,
)
from ...terms.table import FALSE, UNDEF, SmtTerm, const, unknown
from ..integers import extreme_of, holds, overflows
from ..lanes import SmtLane, any_poison
from .table import IntrinsicCall, lanewise


def _of(result: SmtTerm, *operands: SmtLane) -> SmtLane:
    return SmtLane(result, any_poison(operands))


def extreme(name: str, x: SmtLane, y: SmtLane) -> SmtLane:
    return _of(extreme_of(name, [x.bits, y.bits]), x, y)


@lanewise("smin smax umin umax")
def _extreme(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> SmtLane:
    return extreme(call.name, x, y)


@lanewise("scmp ucmp")
def _three_way(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> SmtLane:
    below, above = (holds(call.name[0] + relation, x.bits, y.bits) for relation in ("lt", "gt"))
    width = call.type.scalar.bits
    return _of(ite(below, ones(width), zext(above, width)), x, y)


@lanewise("abs")
def _absolute(call: IntrinsicCall, x: SmtLane, least_is_poison: SmtLane) -> SmtLane:
    width = x.bits.width
    result = _of(ite(sign(x.bits), sub(const(width, 0), x.bits), x.bits), x)
    return result.poisoned(and_(least_is_poison.bits, eq(x.bits, const(width, 1 << width - 1))))


@lanewise("bswap bitreverse")
def _reverse(call: IntrinsicCall, x: SmtLane) -> SmtLane:
    step = 8 if call.name == "bswap" else 1
    return _of(concat([extract(x.bits, low, step) for low in range(0, x.bits.width, step)]), x)


def count_set(tests: list[SmtTerm], width: int) -> SmtTerm:
    narrow = max(len(tests).bit_length(), 1)
    return zext(bits.linear(narrow, [(zext(test, narrow), 1) for test in tests]), width)


@lanewise("ctpop")
def _population(call: IntrinsicCall, x: SmtLane) -> SmtLane:
    return _of(count_set([extract(x.bits, at, 1) for at in range(x.bits.width)], x.bits.width), x)


@lanewise("ctlz cttz")
def _zeros(call: IntrinsicCall, x: SmtLane, zero_is_poison: SmtLane) -> SmtLane:
    width = x.bits.width
    narrow = width.bit_length()
    result = const(narrow, width)
    for at in reversed(range(width)):
        bit = extract(x.bits, at if call.name == "cttz" else width - 1 - at, 1)
        result = ite(bit, const(narrow, at), result)
    count, is_open = _of(zext(result, width), x), and_(zero_is_poison.bits, is_zero(x.bits))
    if call.machine.rules.counts_of_zero_make_poison or is_open is FALSE:
        return count.poisoned(is_open)
    return count._replace(bits=ite(is_open, call.machine.choose("undef", width, taint=UNDEF), count.bits))


@lanewise("fshl fshr")
def _funnel(call: IntrinsicCall, high: SmtLane, low: SmtLane, amount: SmtLane) -> SmtLane:
    width = high.bits.width
    count = zext(bits.divide("urem", amount.bits, const(width, width)), 2 * width)
    moved = shift("shl" if call.name == "fshl" else "lshr", concat([high.bits, low.bits]), count)
    return _of(extract(moved, width if call.name == "fshl" else 0, width), high, low, amount)


def _limit(x: SmtTerm, is_signed: bool) -> SmtTerm:
    """Where an operation that overflows away from zero, starting at `x`, saturates."""
    half = 1 << x.width - 1
    return ite(sign(x), const(x.width, half), const(x.width, half - 1)) if is_signed else ones(x.width)


def saturating(name: str, x: SmtLane, y: SmtLane) -> SmtLane:
    """`name` is sadd, uadd, ssub or usub."""
    opcode, is_signed = name[1:4], name[0] == "s"
    limit = const(x.bits.width, 0) if name.startswith("usub") else _limit(x.bits, is_signed)
    exact = (bits.add if opcode == "add" else sub)(x.bits, y.bits)
    return _of(ite(overflows(opcode, x.bits, y.bits, is_signed), limit, exact), x, y)


@lanewise("sadd.sat uadd.sat ssub.sat usub.sat")
def _saturating(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> SmtLane:
    return saturating(call.name, x, y)


@lanewise("sshl.sat ushl.sat")
def _saturating_shift(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> SmtLane:
    is_signed, moved, width = call.name[0] == "s", shift("shl", x.bits, y.bits), x.bits.width
    lost = ne(shift("ashr" if is_signed else "lshr", moved, y.bits), x.bits)
    return _of(ite(lost, _limit(x.bits, is_signed), moved), x, y).poisoned(
        not_(ult(y.bits, const(width, width)))
    )


@lanewise(" ".join(f"{kind}{opcode}.with.overflow" for kind in "su" for opcode in ("add", "sub", "mul")))
def _with_overflow(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> tuple[SmtLane, SmtLane]:
    opcode = call.name[1:4]
    result = {"add": bits.add, "sub": sub, "mul": bits.mul}[opcode](x.bits, y.bits)
    return _of(result, x, y), _of(overflows(opcode, x.bits, y.bits, call.name[0] == "s"), x, y)


@lanewise("smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat")
def _fixed_point(call: IntrinsicCall, x: SmtLane, y: SmtLane, scale: SmtLane) -> SmtLane:
    """The rounding is unspecified, so all that is known is that lanes are computed alike and apart."""
    what, terms = f"@llvm.{call.name}", (x.bits, y.bits, sext(scale.bits, 32))
    if "div" in call.name:
        call.machine.undefined_if(or_(y.poison, is_zero(y.bits)), "the divisor is zero or poison")
    if not call.name.endswith("sat"):
        call.machine.undefined_if(unknown(f"{what} (overflows)", 1, *terms), "the result may not fit")
    return _of(unknown(what, x.bits.width, *terms), x, y)


@lanewise("clmul")
def _carryless_product(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> SmtLane:
    width = x.bits.width
    rows = [
        and_(shift("shl", x.bits, const(width, at)), sext(extract(y.bits, at, 1), width))
        for at in range(width)
    ]
    return _of(bits.xor(*rows), x, y)


@lanewise("ptrmask")
def _mask_pointer(call: IntrinsicCall, pointer: SmtLane, mask: SmtLane) -> SmtLane:
    if mask.bits.width != pointer.bits.width:
        raise NotImplementedError
    return SmtLane(and_(pointer.bits, mask.bits), or_(pointer.poison, mask.poison), pointer.provenance)

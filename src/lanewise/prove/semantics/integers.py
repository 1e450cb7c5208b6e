"""The meaning of integer instructions, on one lane."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..terms import bits
from ..terms.bits import (
    and_,
    eq,
    extract,
    is_zero,
    ne,
    not_,
    ones,
    or_,
    sext,
    shift,
    sign,
    slt,
    ult,
    xor,
    zext,
)
from ..terms.folding import signed
from ..terms.table import BUILDERS, EXPANDERS, FALSE, SmtTerm, const, make
from .lanes import SmtLane
from .machine import Machine

_MAX_SET = 64
_PLAIN: dict[str, Callable[[SmtTerm, SmtTerm], SmtTerm]] = {
    "add": bits.add,
    "sub": bits.sub,
    "mul": bits.mul,
    "and": and_,
    "or": or_,
    "xor": xor,
}


def overflows(opcode: str, x: SmtTerm, y: SmtTerm, is_signed: bool) -> SmtTerm:
    """Whether `add`, `sub` or `mul` wraps."""
    width = x.width
    most = bits.upper_bound(x), bits.upper_bound(y)
    if (
        opcode != "sub"
        and not (most[0] * most[1] if opcode == "mul" else sum(most)) >> width - is_signed
        and not max(most) >> width - is_signed
    ):
        return FALSE
    if opcode == "mul":
        extend = sext if is_signed else zext
        product = bits.mul(extend(x, 2 * width), extend(y, 2 * width))
        if x.value >= 0 or y.value >= 0:
            return _outside_quotients(*((x, y) if y.value >= 0 else (y, x)), is_signed)
        return ne(product, extend(extract(product, 0, width), 2 * width))
    if opcode == "add" and (x.structure, x.number) > (y.structure, y.number):
        x, y = y, x
    result = _PLAIN[opcode](x, y)
    if not is_signed:
        return ult(not_(x), y) if opcode == "add" else ult(x, y)
    alike = eq(sign(x), sign(y))
    return and_(alike if opcode == "add" else not_(alike), ne(sign(result), sign(x)))


def _outside_quotients(x: SmtTerm, factor: SmtTerm, is_signed: bool) -> SmtTerm:
    """Whether `x` times a constant wraps: two comparisons in place of a wide product."""
    width = x.width
    if factor.value == 0:
        return FALSE
    if not is_signed:
        return ult(const(width, ((1 << width) - 1) // factor.value), x)
    half, scale = 1 << width - 1, signed(factor.value, width)
    down, up = (half, half - 1) if scale > 0 else (half - 1, half)
    least, most = -(down // abs(scale)), min(up // abs(scale), half - 1)
    narrow = x.args[0].width if x.op == "sext" else bits.upper_bound(x).bit_length() + 1
    if least <= -(1 << narrow - 1) and (1 << narrow - 1) - 1 <= most:
        return FALSE
    return or_(slt(x, const(width, least)), slt(const(width, most), x))


def binary(machine: Machine, opcode: str, flags: Sequence[str], left: SmtLane, right: SmtLane) -> SmtLane:
    x, y, width = left.bits, right.bits, left.bits.width
    poison = [left.poison, right.poison]
    if opcode in _PLAIN:
        result = _PLAIN[opcode](x, y)
        poison += [overflows(opcode, x, y, flag == "nsw") for flag in flags if flag in ("nsw", "nuw")]
        if "disjoint" in flags:
            poison.append(not_(is_zero(and_(x, y))))
    elif opcode in ("shl", "lshr", "ashr"):
        result = shift(opcode, x, y)
        poison.append(not_(ult(y, const(width, width))))
        undoing = {"nuw": "lshr", "nsw": "ashr", "exact": "shl"}
        poison += [ne(shift(undoing[flag], result, y), x) for flag in flags]
    else:
        machine.undefined_if(right.poison, "the divisor is poison")
        machine.undefined_if(is_zero(y), "the divisor is zero")
        if opcode[0] == "s":
            least = or_(left.poison, eq(x, const(width, 1 << width - 1)))
            machine.undefined_if(and_(least, eq(y, ones(width))), "the division overflows")
        result, poison = bits.divide(opcode, x, y), [left.poison]
        if "exact" in flags:
            poison.append(not_(is_zero(bits.divide(opcode[0] + "rem", x, y))))
    return SmtLane(result, or_(*poison))


def holds(predicate: str, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    if predicate in ("eq", "ne"):
        return eq(x, y) if predicate == "eq" else ne(x, y)
    less = slt if predicate[0] == "s" else ult
    strict = less(x, y) if predicate[1:] in ("lt", "ge") else less(y, x)
    return strict if predicate[2] == "t" else not_(strict)


def compare(predicate: str, flags: Sequence[str], x: SmtLane, y: SmtLane) -> SmtLane:
    differ = ne(sign(x.bits), sign(y.bits)) if "samesign" in flags else FALSE
    return SmtLane(holds(predicate, x.bits, y.bits), or_(x.poison, y.poison, differ))


def resize(opcode: str, flags: Sequence[str], x: SmtLane, width: int) -> SmtLane:
    """`trunc`, `zext` or `sext`."""
    result = sext(x.bits, width) if opcode == "sext" else zext(x.bits, width)
    poison = [x.poison]
    for flag in flags:
        back = (sext if flag == "nsw" else zext)(result, x.bits.width)
        poison.append(sign(x.bits) if flag == "nneg" else ne(back, x.bits))
    return SmtLane(result, or_(*poison))


def extreme_of(name: str, values: Sequence[SmtTerm]) -> SmtTerm:
    """`smin`, `smax`, `umin` or `umax` of a set, so that the order of a reduction does not show."""
    found: set[SmtTerm] = set()
    for x in values:
        found.update(x.args if x.op == "extreme" and x.detail == name and len(x.args) <= _MAX_SET else (x,))
    args = sorted(found, key=lambda x: x.number)
    if len(args) == 1 or all(x.value >= 0 for x in args):
        return _expand_extreme(name, args)
    return make("extreme", args[0].width, tuple(args), name)


def _expand_extreme(name: str, args: Sequence[SmtTerm]) -> SmtTerm:
    result = args[0]
    for x in args[1:]:
        result = bits.ite(holds(name[0] + ("lt" if name.endswith("min") else "gt"), x, result), x, result)
    return result


def as_extreme(test: SmtTerm, x: SmtTerm, y: SmtTerm) -> SmtTerm | None:
    """The minimum or maximum that a select spells, if it does."""
    if test.op == "not":
        test, x, y = test.args[0], y, x
    if test.op not in ("ult", "slt") or test.args not in ((x, y), (y, x)):
        return None
    return extreme_of(test.op[0] + ("min" if test.args[0] is x else "max"), [x, y])


BUILDERS["extreme"] = lambda term, args: extreme_of(term.detail, args)
EXPANDERS["extreme"] = lambda term, args: _expand_extreme(term.detail, args)

"""AArch64's integer NEON intrinsics. A result lane is poison only if a lane that it is computed from is."""

from __future__ import annotations

from collections.abc import Callable

from ....ir import IntType
from ...terms.bits import (
    add,
    and_,
    concat,
    extract,
    is_zero,
    ite,
    linear,
    mul,
    ne,
    not_,
    ones,
    or_,
    plus,
    sext,
    shift,
    sign,
    sub,
    ult,
    xor,
    zext,
)
from ...terms.table import SmtTerm, const, unknown
from ..integers import extreme_of
from ..lanes import Lanes, SmtLane, pick
from ..memory import space_of
from .exact import chosen, clamped, distance, made_from, total, widened
from .integer import saturating
from .table import IntrinsicCall, family

neon = family("aarch64.neon")
Formula = Callable[..., SmtTerm]


def _name(call: IntrinsicCall) -> str:
    """It raises NotImplementedError unless all lanes are integers."""
    if not all(isinstance(each.scalar, IntType) for each in (call.type, *call.types)):
        raise NotImplementedError
    return call.name.removeprefix("aarch64.neon.")


def _by_lane(names: str) -> Callable[[Formula], Formula]:
    """Register a function of the name, the width of the result, and the bits of one lane of each argument."""

    def register(formula: Formula) -> Formula:
        def meaning(call: IntrinsicCall) -> Lanes:
            name, count = _name(call), call.type.lanes or 1
            columns = [each * count if len(each) == 1 else each for each in call.arguments]
            rows = list(zip(*columns, strict=True))
            found = [
                made_from(formula(name, call.type.scalar.bits, *[x.bits for x in row]), *row) for row in rows
            ]
            if len(found) != count or found[0].bits.width != call.type.scalar.bits:
                raise NotImplementedError
            return found

        neon(names)(meaning)
        return formula

    return register


def _count(immediate: SmtTerm, least: int, most: int) -> int:
    if not least <= immediate.value <= most:
        raise NotImplementedError
    return immediate.value


@_by_lane("{s,u}{hadd,rhadd,hsub}")
def _halving(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    wide = [widened(each, width + 1, name[0] == "s") for each in (x, y)]
    return extract(sub(*wide) if "sub" in name else plus(add(*wide), name[1] == "r"), 1, width)


@_by_lane("sabd uabd")
def _distance(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return distance(x, y, name[0] == "s")


@_by_lane("{s,u}{min,max}")
def _extreme(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return extreme_of(name, [x, y])


@_by_lane("{s,u}q{add,sub}")
def _saturating(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return saturating(name[0] + name[2:], SmtLane(x), SmtLane(y)).bits


@_by_lane("suqadd usqadd")
def _mixed_sum(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    is_signed = name[0] == "s"
    return clamped(
        add(widened(x, width + 2, is_signed), widened(y, width + 2, not is_signed)), width, is_signed
    )


@_by_lane("abs sqabs sqneg")
def _negating(name: str, width: int, x: SmtTerm) -> SmtTerm:
    wide = x if name == "abs" else sext(x, width + 1)
    opposite = linear(wide.width, [(wide, -1)])
    exact = opposite if name == "sqneg" else ite(sign(x), opposite, wide)
    return exact if name == "abs" else clamped(exact, width, True)


@_by_lane("smull umull")
def _long_product(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return mul(widened(x, width, name[0] == "s"), widened(y, width, name[0] == "s"))


@_by_lane("sqdmulh sqrdmulh sqdmull")
def _doubled_product(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    size = x.width
    product = mul(sext(x, 2 * size), sext(y, 2 * size))
    if name == "sqdmull":
        return clamped(concat([product, const(1, 0)]), width, True)
    return clamped(extract(plus(product, (name[2] == "r") << size - 2), size - 1, size + 1), width, True)


@_by_lane("pmul pmull")
def _carryless_product(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    wide = zext(x, width)
    return xor(
        *[and_(shift("shl", wide, const(width, at)), sext(extract(y, at, 1), width)) for at in range(y.width)]
    )


@_by_lane("{,r}{add,sub}hn")
def _high_half(name: str, width: int, x: SmtTerm, y: SmtTerm) -> SmtTerm:
    return extract(plus((add if "add" in name else sub)(x, y), (name[0] == "r") << width - 1), width, width)


@_by_lane("sqxtn uqxtn sqxtun")
def _narrowing(name: str, width: int, x: SmtTerm) -> SmtTerm:
    return clamped(x if name[0] == "s" else zext(x, x.width + 1), width, name == "sqxtn")


@_by_lane("rshrn {s,u}q{,r}shrn sq{,r}shrun")
def _narrowing_shift(name: str, width: int, x: SmtTerm, immediate: SmtTerm) -> SmtTerm:
    count = _count(immediate, 1, width)
    wide = plus(widened(x, x.width + 2, name[0] == "s"), ("rshr" in name) << count - 1)
    moved = shift("ashr", wide, const(wide.width, count))
    return (
        zext(moved, width) if name == "rshrn" else clamped(moved, width, name[0] == "s" and name[-2] != "u")
    )


@_by_lane("{s,u}{,q}{,r}shl sqshlu")
def _shift(name: str, width: int, x: SmtTerm, amount: SmtTerm) -> SmtTerm:
    """The low byte of the amount counts, and a negative one shifts right."""
    is_signed, count = name[0] == "s", zext(amount, 8)
    if name == "sqshlu":
        _count(amount, 0, width - 1)
    wide = widened(x, width + 2, is_signed)
    # All but the last step to the right come first, so that the last can round.
    almost = shift("ashr", wide, zext(not_(count), width + 2))
    right = extract(plus(almost, "rshl" in name), 1, width)
    left = shift("shl", x, zext(count, width))
    if "q" in name:
        keeps_sign = is_signed and name != "sqshlu"
        lost = ne(shift("ashr" if keeps_sign else "lshr", left, zext(count, width)), x)
        lost = or_(lost, and_(not_(is_zero(x)), is_zero(left)))
        limit = xor(sext(sign(x), width), const(width, (1 << width - 1) - 1)) if keeps_sign else ones(width)
        left = ite(lost, limit, left)
        left = ite(sign(x), const(width, 0), left) if name == "sqshlu" else left
    return ite(sign(count), right, left)


@_by_lane("vsli vsri")
def _shift_and_insert(name: str, width: int, kept: SmtTerm, x: SmtTerm, immediate: SmtTerm) -> SmtTerm:
    is_left = name == "vsli"
    count = const(width, _count(immediate, 1 - is_left, width - is_left))
    opcode = "shl" if is_left else "lshr"
    return or_(shift(opcode, x, count), and_(kept, not_(shift(opcode, ones(width), count))))


@neon("addp {s,u}{min,max}p {s,u}addlp")
def _pairwise(call: IntrinsicCall) -> Lanes:
    name, lanes, found = _name(call), [lane for each in call.arguments for lane in each], []
    for x, y in zip(lanes[::2], lanes[1::2], strict=True):
        pair = [x.bits, y.bits]
        bits = (
            total(pair, call.type.scalar.bits, name[0] == "s")
            if "add" in name
            else extreme_of(name[:4], pair)
        )
        found.append(made_from(bits, x, y))
    return found


@neon("{s,u}{add,addl,min,max}v")
def _across(call: IntrinsicCall) -> Lanes:
    name, (lanes,) = _name(call), call.arguments
    terms, width = [lane.bits for lane in lanes], lanes[0].bits.width << name.endswith("lv")
    bits = total(terms, width, name[0] == "s") if "add" in name else extreme_of(name[:4], terms)
    if name[0] == "s" and width < call.type.bits:
        # LLVM's two instruction selectors fill the upper bits differently.
        bits = concat(
            [unknown("what lies above a signed NEON reduction", call.type.bits - width, bits), bits]
        )
    return [made_from(zext(bits, call.type.bits), *lanes)]


@neon("sdot udot usdot")
def _dot_products(call: IntrinsicCall) -> Lanes:
    name, (sums, a, b), found = _name(call), call.arguments, []
    products = [
        mul(widened(x.bits, 32, name == "sdot"), widened(y.bits, 32, name != "udot"))
        for x, y in zip(a, b, strict=True)
    ]
    for at, start in enumerate(sums):
        four = slice(4 * at, 4 * at + 4)
        found.append(made_from(total([start.bits, *products[four]], 32, False), start, *a[four], *b[four]))
    return found


@neon("tb{l,x}{1,2,3,4}")
def _look_up(call: IntrinsicCall) -> Lanes:
    *tables, indices = call.arguments
    rest = tables.pop(0) if _name(call)[2] == "x" else [SmtLane(const(8, 0))] * len(indices)
    table = [lane for each in tables for lane in each]
    if len(table) != 16 * int(call.name[-1]):
        raise NotImplementedError
    size, table = const(8, len(table)), table + table[:16] * (len(tables) == 3)
    return [
        pick(ult(index.bits, size), chosen(table, index.bits), other).poisoned(index.poison)
        for index, other in zip(indices, rest, strict=True)
    ]


def _elements(call: IntrinsicCall, count: int, lanes: int) -> list[SmtLane]:
    """The address of each lane of each register. `ld2` and its kin interleave them, and `ld1x2` does not."""
    (pointer,), layout = call.arguments[-1], call.machine.lane_types.layout
    scalar = (call.types[0] if len(call.arguments) > 1 else call.type.parts[0]).scalar
    if layout.big_endian or not scalar.bits or scalar.bits % 8:
        raise NotImplementedError
    is_interleaved = "x" not in call.name.rpartition(".")[2]
    order = [
        lane * count + at if is_interleaved else at * lanes + lane
        for at in range(count)
        for lane in range(lanes)
    ]
    pointer = call.machine.defined(pointer, "the address")
    return [pointer._replace(bits=plus(pointer.bits, each * scalar.bits // 8)) for each in order]


@neon("ld{2,3,4} ld1x{2,3,4}")
def _load(call: IntrinsicCall) -> Lanes:
    type, space = call.type.parts[0], space_of(call.types[0])
    places = _elements(call, int(call.name[-1]), type.lanes)
    return [call.memory.load(place, space, type.scalar, 1)[0] for place in places]


@neon("st{2,3,4} st1x{2,3,4}")
def _store(call: IntrinsicCall) -> Lanes:
    type, space = call.types[0], space_of(call.types[-1])
    values = [lane for each in call.arguments[:-1] for lane in each]
    for place, lane in zip(_elements(call, int(call.name[-1]), type.lanes), values, strict=True):
        call.memory.store(place, space, type.scalar, [lane], 1)
    return []

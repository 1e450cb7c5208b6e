"""x86 integer intrinsics. A result lane is poison only if a lane that it is computed from is."""

from __future__ import annotations

from ...terms.bits import (
    add,
    and_,
    concat,
    extract,
    is_zero,
    ite,
    linear,
    mul,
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
from ...terms.table import UNDEF, const
from ..lanes import Lanes, SmtLane, pick, recut
from .exact import chosen, clamped, distance, made_from
from .integer import saturating
from .table import IntrinsicCall, family

x86 = family("x86")

_CASTAGNOLI = 0x82F63B78


@x86("mmx.pmovmskb sse.movmsk.ps sse2.movmsk.pd sse2.pmovmskb.128 avx.movmsk.{ps,pd}.256 avx2.pmovmskb")
def _sign_mask(call: IntrinsicCall) -> Lanes:
    lanes = recut(call.arguments[0], 8, False) if "mmx" in call.name else call.arguments[0]
    return [made_from(zext(concat([sign(lane.bits) for lane in lanes[::-1]]), 32), *lanes)]


@x86("sse42.crc32.{32.8,32.16,32.32,64.64}")
def _crc(call: IntrinsicCall) -> Lanes:
    (start,), (data,) = call.arguments
    state = zext(start.bits, 32)
    for bit in range(data.bits.width):
        feedback = xor(extract(state, 0, 1), extract(data.bits, bit, 1))
        state = xor(zext(extract(state, 1, 31), 32), ite(feedback, const(32, _CASTAGNOLI), const(32, 0)))
    return [made_from(zext(state, start.bits.width), start, data)]


@x86("sse41.pmuldq sse2.pmulu.dq avx2.pmul{,u}.dq avx512.pmul{,u}.dq.512")
def _even_products(call: IntrinsicCall) -> Lanes:
    extend, (a, b) = zext if "pmulu" in call.name else sext, call.arguments
    return [
        made_from(mul(extend(x.bits, 64), extend(y.bits, 64)), x, y)
        for x, y in zip(a[::2], b[::2], strict=True)
    ]


@x86("{sse2,avx2}.pmulh{,u}.w avx512.pmulh{,u}.w.512")
@x86("ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw avx512.pmul.hr.sw.512")
def _high_products(call: IntrinsicCall) -> Lanes:
    extend, found = zext if "pmulhu" in call.name else sext, []
    for x, y in zip(*call.arguments, strict=True):
        product = mul(extend(x.bits, 32), extend(y.bits, 32))
        high = extract(plus(product, 1 << 14), 15, 16) if ".hr." in call.name else extract(product, 16, 16)
        found.append(made_from(high, x, y))
    return found


@x86("{sse2,avx2}.pmadd.wd avx512.pmadd{w.d,ubs.w}.512 ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw")
def _sums_of_products(call: IntrinsicCall) -> Lanes:
    (a, b), found = call.arguments, []
    of_bytes = a[0].bits.width == 8
    products = [
        mul((zext if of_bytes else sext)(x.bits, 32), sext(y.bits, 32)) for x, y in zip(a, b, strict=True)
    ]
    for at in range(0, len(a), 2):
        total = add(products[at], products[at + 1])
        found.append(
            made_from(clamped(total, 16, True) if of_bytes else total, *a[at : at + 2], *b[at : at + 2])
        )
    return found


@x86("{sse2,avx2}.psad.bw avx512.psad.bw.512")
def _sums_of_distances(call: IntrinsicCall) -> Lanes:
    (a, b), found = call.arguments, []
    distances = [zext(distance(x.bits, y.bits), 16) for x, y in zip(a, b, strict=True)]
    for at in range(0, len(a), 8):
        total = linear(16, [(each, 1) for each in distances[at : at + 8]])
        found.append(made_from(zext(total, 64), *a[at : at + 8], *b[at : at + 8]))
    return found


@x86("{sse2,avx2}.pavg.{b,w} avx512.pavg.{b,w}.512")
def _averages(call: IntrinsicCall) -> Lanes:
    width = call.type.scalar.bits
    return [
        made_from(extract(plus(add(zext(x.bits, width + 1), zext(y.bits, width + 1)), 1), 1, width), x, y)
        for x, y in zip(*call.arguments, strict=True)
    ]


@x86("{sse2,avx2}.p{add,sub}{s,us}.{b,w}")
def _saturating(call: IntrinsicCall) -> Lanes:
    name = ("u" if "us." in call.name else "s") + ("add" if "add" in call.name else "sub")
    return [saturating(name, x, y) for x, y in zip(*call.arguments, strict=True)]


@x86("ssse3.ph{add,sub}.{w,d,sw}.128 avx2.ph{add,sub}.{w,d,sw}")
def _horizontal(call: IntrinsicCall) -> Lanes:
    lanes, is_sum = _by_blocks(*call.arguments), "add" in call.name
    return [
        saturating("sadd" if is_sum else "ssub", x, y)
        if ".sw" in call.name
        else made_from((add if is_sum else sub)(x.bits, y.bits), x, y)
        for x, y in zip(lanes[::2], lanes[1::2], strict=True)
    ]


@x86("ssse3.psign.{b,w,d}.128 avx2.psign.{b,w,d}")
def _apply_sign(call: IntrinsicCall) -> Lanes:
    zero = const(call.type.scalar.bits, 0)
    return [
        made_from(ite(sign(y.bits), sub(zero, x.bits), ite(is_zero(y.bits), zero, x.bits)), x, y)
        for x, y in zip(*call.arguments, strict=True)
    ]


@x86("sse41.ptest{z,c,nzc} avx.ptest{z,c,nzc}.256 avx.vtest{z,c,nzc}.{ps,pd}{,.256}")
def _test_bits(call: IntrinsicCall) -> Lanes:
    a, b = ([sign(x.bits) if "vtest" in call.name else x.bits for x in each] for each in call.arguments)
    none_shared = and_(*[is_zero(and_(x, y)) for x, y in zip(a, b, strict=True)])
    none_alone = and_(*[is_zero(and_(not_(x), y)) for x, y in zip(a, b, strict=True)])
    flag = (
        not_(or_(none_shared, none_alone))
        if "nzc" in call.name
        else none_alone
        if "testc" in call.name
        else none_shared
    )
    return [made_from(zext(flag, 32), *call.arguments[0], *call.arguments[1])]


@x86("avx512.vpdp{busd,wssd}{,s}.{128,256,512}")
def _dot_products(call: IntrinsicCall) -> Lanes:
    size, width = 8 if "busd" in call.name else 16, 34 if "sds." in call.name else 32
    sums, (a, b), found = call.arguments[0], (recut(each, size, False) for each in call.arguments[1:]), []
    extend = zext if size == 8 else sext
    products = [sext(mul(extend(x.bits, 32), sext(y.bits, 32)), width) for x, y in zip(a, b, strict=True)]
    for at, start in enumerate(sums):
        own = slice(at * 32 // size, (at + 1) * 32 // size)
        exact = linear(width, [(each, 1) for each in (sext(start.bits, width), *products[own])])
        found.append(made_from(exact if width == 32 else clamped(exact, 32, True), start, *a[own], *b[own]))
    return found


@x86("bmi.{pext,pdep}.{32,64}")
def _gather_bits(call: IntrinsicCall) -> Lanes:
    (x,), (mask,) = call.arguments
    width, rest, bits = x.bits.width, x.bits, []
    if "pext" in call.name:
        packed = const(width, 0)
        for at in reversed(range(width)):
            packed = ite(
                extract(mask.bits, at, 1), concat([zext(packed, width - 1), extract(rest, at, 1)]), packed
            )
        return [made_from(packed, x, mask)]
    for at in range(width):
        bits.append(and_(extract(mask.bits, at, 1), extract(rest, 0, 1)))
        rest = ite(extract(mask.bits, at, 1), shift("lshr", rest, const(width, 1)), rest)
    return [made_from(concat(bits[::-1]), x, mask)]


@x86("avx512.pternlog.{d,q}.{128,256,512}")
def _truth_table(call: IntrinsicCall) -> Lanes:
    table, found = call.immediate(3), []
    for lanes in zip(*call.arguments[:3], strict=True):
        rows = [
            and_(*[x.bits if row & bit else not_(x.bits) for x, bit in zip(lanes, (4, 2, 1), strict=True)])
            for row in range(8)
            if table >> row & 1
        ]
        found.append(made_from(or_(const(lanes[0].bits.width, 0), *rows), *lanes))
    return found


@x86("sse2.pack{sswb,ssdw,uswb}.128 sse41.packusdw avx2.pack{ss,us}{wb,dw} avx512.pack{ss,us}{wb,dw}.512")
def _pack(call: IntrinsicCall) -> Lanes:
    ordered = _by_blocks(*call.arguments)
    return [
        made_from(clamped(lane.bits, lane.bits.width // 2, "packss" in call.name), lane) for lane in ordered
    ]


def _by_blocks(a: Lanes, b: Lanes) -> Lanes:
    """128 bits of one and 128 of the other, in turn."""
    step = 128 // a[0].bits.width
    return [lane for at in range(0, len(a), step) for side in (a, b) for lane in side[at : at + step]]


def _block(lanes: Lanes, lane: int) -> Lanes:
    """The 128 bits that hold a lane."""
    count = 128 // lanes[0].bits.width
    return lanes[lane - lane % count :][:count]


@x86("ssse3.pshuf.b.128 avx2.pshuf.b avx512.pshuf.b.512")
def _byte_shuffle(call: IntrinsicCall) -> Lanes:
    table, control = call.arguments
    return [
        pick(sign(index.bits), SmtLane(const(8, 0)), chosen(_block(table, at), index.bits)).poisoned(
            index.poison
        )
        for at, index in enumerate(control)
    ]


@x86("avx.vpermilvar.{ps,pd}{,.256} avx512.vpermilvar.{ps,pd}.512")
def _permute_in_blocks(call: IntrinsicCall) -> Lanes:
    table, control = call.arguments
    low = int(".pd" in call.name)
    return [
        chosen(_block(table, at), index.bits, low).poisoned(index.poison) for at, index in enumerate(control)
    ]


@x86("avx2.perm{d,ps} avx512.permvar.{df,di}.{256,512} avx512.permvar.{sf,si}.512")
@x86("avx512.permvar.{hi,qi}.{128,256,512} avx512.vpermi2var.{d,q,ps,pd,hi,qi}.{128,256,512}")
def _permute(call: IntrinsicCall) -> Lanes:
    first, control, *second = call.arguments
    table = first + (second[0] if second else [])
    return [chosen(table, index.bits).poisoned(index.poison) for index in control]


@x86("sse41.{pblendvb,blendvps,blendvpd} avx.blendv.{ps,pd}.256 avx2.pblendvb")
def _blend(call: IntrinsicCall) -> Lanes:
    return [pick(sign(c.bits), b, a).poisoned(c.poison) for a, b, c in zip(*call.arguments, strict=True)]


def _shifted(call: IntrinsicCall, x: SmtLane, count: SmtLane) -> SmtLane:
    """Too large a count shifts all out."""
    opcode = "shl" if ".psll" in call.name else "lshr" if ".psrl" in call.name else "ashr"
    width = x.bits.width
    amount = ite(
        ult(count.bits, const(count.bits.width, width)), zext(count.bits, width), const(width, width)
    )
    return made_from(shift(opcode, x.bits, amount), x, count)


@x86("avx2.ps{ll,rl}v.{d,q}{,.256} avx2.psrav.d{,.256} avx512.psrav.q.{128,256}")
@x86("avx512.ps{ll,rl,ra}v.{d,q,w}.512 avx512.ps{ll,rl,ra}v.w.{128,256}")
def _shift_each(call: IntrinsicCall) -> Lanes:
    return [_shifted(call, x, count) for x, count in zip(*call.arguments, strict=True)]


@x86("{sse2,avx2}.ps{ll,rl}{,i}.{w,d,q} {sse2,avx2}.psra{,i}.{w,d}")
@x86("avx512.ps{ll,rl,ra}{,i}.{w,d,q}.512 avx512.psra{,i}.q.{128,256}")
def _shift_all(call: IntrinsicCall) -> Lanes:
    lanes, count = call.arguments
    return [_shifted(call, x, count[0] if len(count) == 1 else recut(count, 64, False)[0]) for x in lanes]


@x86("pclmulqdq{,.256,.512}")
def _carryless_products(call: IntrinsicCall) -> Lanes:
    (a, b, _), which, found = call.arguments, call.immediate(2), []
    for at in range(0, len(a), 2):
        x, y = a[at + (which & 1)], b[at + (which >> 4 & 1)]
        wide = zext(x.bits, 128)
        parts = [
            and_(shift("shl", wide, const(128, bit)), sext(extract(y.bits, bit, 1), 128)) for bit in range(64)
        ]
        found += recut([made_from(xor(*parts), x, y)], 64, False)
    return found


@x86("sse4a.{extrq,insertq}{,i}")
def _bit_field(call: IntrinsicCall) -> Lanes:
    """The upper half, and a field that runs past bit 63, are undef, as LLVM folds them, but not poison."""
    arguments, is_insert = call.arguments, "insert" in call.name
    if call.name.endswith("i"):
        length, start = arguments[-2][0], arguments[-1][0]
    else:
        length, start = recut(arguments[1][1:], 8, False)[:2] if is_insert else arguments[1][:2]
    size, place = (zext(extract(each.bits, 0, 6), 64) for each in (length, start))
    size = ite(is_zero(size), const(64, 64), size)
    mask, x = shift("lshr", ones(64), sub(const(64, 64), size)), arguments[0][0]
    if is_insert:
        field = shift("shl", and_(arguments[1][0].bits, mask), place)
        low = made_from(or_(and_(x.bits, not_(shift("shl", mask, place))), field), x, arguments[1][0])
    else:
        low = made_from(and_(shift("lshr", x.bits, place), mask), x)
    bits = ite(
        ult(const(64, 64), add(size, place)),
        call.machine.choose("bit field", 64, low.bits, taint=UNDEF),
        low.bits,
    )
    return [made_from(bits, low, length, start), SmtLane(call.machine.choose("upper half", 64, taint=UNDEF))]

"""x86 floating-point intrinsics. Most compute lane 0 and copy the others."""

from __future__ import annotations

from ....ir import HALF, Type
from ...terms import floats
from ...terms.bits import and_, extract, ite, not_, or_, sext, zext
from ...terms.table import SmtTerm, const, unknown
from ..float_operations import binary, convert, evaluate, exactly, to_integer
from ..lanes import Lanes, SmtLane, any_poison, pick
from .table import IntrinsicCall
from .x86_integer import x86

_CURRENT_ROUNDING = 4
_PREDICATES = "oeq olt ole uno une uge ugt ord ueq ult ule false one oge ogt true".split()
_ROUNDINGS = ("roundeven", "floor", "ceil", "trunc")


def _scalar(call: IntrinsicCall) -> Type:
    """The type of the lanes. Fast-math flags and flushed denormals are not modelled here."""
    if call.flags or call.machine.flushes_denormals:
        raise NotImplementedError
    return call.types[0].scalar


def _in_default_mode(call: IntrinsicCall) -> Type:
    """As `_scalar`, for an operation that rounds as MXCSR says. LLVM's own operations assume the default."""
    if call.machine.world.may_set_rounding:
        raise NotImplementedError
    return _scalar(call)


def _exact(call: IntrinsicCall, name: str, *operands: SmtLane) -> SmtLane:
    type = _scalar(call) if name in _ROUNDINGS else _in_default_mode(call)
    return evaluate(call.machine, name, (), operands, type, exactly(name, type))


def _not_modelled(call: IntrinsicCall, detail: int, *operands: SmtLane) -> SmtLane:
    """All that is known of it is which lanes it is a function of."""
    bits = unknown(f"@llvm.{call.name} ({detail})", _scalar(call).bits, *[each.bits for each in operands])
    return SmtLane(bits, any_poison(operands))


def _lowest(call: IntrinsicCall, count: int) -> Lanes:
    return [argument[0] for argument in call.arguments[:count]]


@x86("xop.vfrcz.{ss,sd}")
def _fraction(call: IntrinsicCall) -> Lanes:
    low = _not_modelled(call, 0, *_lowest(call, 1))
    return [low] + [SmtLane(const(low.bits.width, 0))] * (call.type.lanes - 1)


def _estimate(call: IntrinsicCall, x: SmtLane) -> SmtLane:
    """A processor has one table for each, whatever the number of lanes."""
    return SmtLane(unknown(f"x86's estimate {call.name.split('.')[2]}", _scalar(call).bits, x.bits), x.poison)


@x86("sse.{rcp,rsqrt,sqrt}.ss sse2.sqrt.sd")
def _root_or_estimate(call: IntrinsicCall) -> Lanes:
    low, *others = call.arguments[0]
    return [_exact(call, "sqrt", low) if ".sqrt" in call.name else _estimate(call, low), *others]


@x86("sse.{rcp,rsqrt}.ps avx.{rcp,rsqrt}.ps.256")
def _estimates(call: IntrinsicCall) -> Lanes:
    return [_estimate(call, x) for x in call.arguments[0]]


def _extreme(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> SmtLane:
    """The second operand wins a tie, and wins if either is a NaN."""
    first = floats.compare("olt" if ".min." in call.name else "ogt", x.bits, y.bits, _scalar(call))
    return SmtLane(ite(first, x.bits, y.bits), any_poison((x, y)))


@x86("sse.{min,max}.ss sse2.{min,max}.sd")
def _scalar_extreme(call: IntrinsicCall) -> Lanes:
    return [_extreme(call, *_lowest(call, 2)), *call.arguments[0][1:]]


@x86("sse.{add,sub,mul,div}.ss sse2.{add,sub,mul,div}.sd")
def _scalar_arithmetic(call: IntrinsicCall) -> Lanes:
    (x, y), opcode = _lowest(call, 2), "f" + call.name.split(".")[2]
    return [binary(call.machine, opcode, (), x, y, _in_default_mode(call)), *call.arguments[0][1:]]


@x86("sse.{min,max}.ps sse2.{min,max}.pd avx.{min,max}.{ps,pd}.256")
def _packed_extreme(call: IntrinsicCall) -> Lanes:
    return [_extreme(call, x, y) for x, y in zip(*call.arguments, strict=True)]


def _compared(call: IntrinsicCall, predicate: str) -> SmtLane:
    x, y = _lowest(call, 2)
    return SmtLane(floats.compare(predicate, x.bits, y.bits, _scalar(call)), any_poison((x, y)))


@x86("sse.cmp.ss sse2.cmp.sd")
def _scalar_compare(call: IntrinsicCall) -> Lanes:
    holds = _compared(call, _PREDICATES[call.immediate(2) % 16])
    return [SmtLane(sext(holds.bits, _scalar(call).bits), holds.poison), *call.arguments[0][1:]]


@x86("avx512.mask.cmp.{ss,sd}")
def _compare_to_mask(call: IntrinsicCall) -> Lanes:
    holds, mask = _compared(call, _PREDICATES[call.immediate(2) % 16]), call.arguments[3][0]
    return [SmtLane(zext(and_(holds.bits, extract(mask.bits, 0, 1)), 8), or_(holds.poison, mask.poison))]


@x86("sse.{,u}comi{eq,lt,le,gt,ge,neq}.ss sse2.{,u}comi{eq,lt,le,gt,ge,neq}.sd")
def _compare_to_integer(call: IntrinsicCall) -> Lanes:
    relation = call.name.partition("comi")[2].partition(".")[0]
    holds = _compared(call, "une" if relation == "neq" else f"o{relation}")
    return [SmtLane(zext(holds.bits, 32), holds.poison)]


@x86("avx512.vcomi.{ss,sd}")
def _compare_by_predicate(call: IntrinsicCall) -> Lanes:
    holds = _compared(call, _PREDICATES[call.immediate(2) % 16])
    return [SmtLane(zext(holds.bits, 32), holds.poison)]


def _rounding(call: IntrinsicCall, control: int) -> str:
    if control & _CURRENT_ROUNDING:
        _in_default_mode(call)
    return _ROUNDINGS[0 if control & _CURRENT_ROUNDING else control & 3]


@x86("sse41.round.{ss,sd}")
def _scalar_round(call: IntrinsicCall) -> Lanes:
    return [_exact(call, _rounding(call, call.immediate(2)), call.arguments[1][0]), *call.arguments[0][1:]]


@x86("sse41.round.{ps,pd} avx.round.{ps,pd}.256")
def _packed_round(call: IntrinsicCall) -> Lanes:
    return [_exact(call, _rounding(call, call.immediate(1)), x) for x in call.arguments[0]]


def _converted(call: IntrinsicCall, x: SmtLane, control: int, is_signed: bool) -> SmtLane:
    """What does not fit gives the least signed number, or the greatest unsigned one."""
    type, width = _scalar(call), call.type.scalar.bits
    whole = x.bits if "cvtt" in call.name else exactly(_rounding(call, control), type)(x.bits)
    value, fits = to_integer(whole, type, width, is_signed)
    return SmtLane(ite(fits, value, const(width, 1 << width - 1 if is_signed else -1)), x.poison)


@x86("sse2.cvt{,t}{ps,pd}2dq avx.cvt{,t}.{ps,pd}2dq.256")
def _to_integers(call: IntrinsicCall) -> Lanes:
    found = [_converted(call, x, _CURRENT_ROUNDING, True) for x in call.arguments[0]]
    return found + [SmtLane(const(32, 0))] * (call.type.lanes - len(found))


@x86("sse.cvt{,t}ss2si{,64} sse2.cvt{,t}sd2si{,64} avx512.{vcvt,cvtt}s{s,d}2{,u}si{,32,64}")
def _to_integer(call: IntrinsicCall) -> Lanes:
    control = call.immediate(1) if len(call.arguments) > 1 else _CURRENT_ROUNDING
    return [_converted(call, call.arguments[0][0], control, "2si" in call.name)]


@x86("sse2.cvt{sd2ss,ss2sd}")
def _change_precision(call: IntrinsicCall) -> Lanes:
    opcode = "fptrunc" if call.name.endswith("ss") else "fpext"
    type = _scalar(call) if opcode == "fpext" else _in_default_mode(call)
    low = convert(call.machine, opcode, (), call.arguments[1][0], call.types[1].scalar, type)
    return [low, *call.arguments[0][1:]]


@x86("vcvtph2ps.{128,256}")
def _from_halves(call: IntrinsicCall) -> Lanes:
    halves = call.arguments[0][: call.type.lanes]
    return [convert(call.machine, "fpext", (), half, HALF, call.type.scalar) for half in halves]


def _under(mask: SmtLane, enabled: SmtLane, disabled: SmtLane) -> SmtLane:
    off: SmtTerm = not_(extract(mask.bits, 0, 1))
    return pick(off, disabled, enabled).poisoned(mask.poison)


def _arithmetic(call: IntrinsicCall, opcode: str, rounding: int, x: SmtLane, y: SmtLane) -> SmtLane:
    if rounding == _CURRENT_ROUNDING:
        return binary(call.machine, opcode, (), x, y, _in_default_mode(call))
    return _not_modelled(call, rounding, x, y)


@x86("avx512.mask.{add,sub,mul,div,min,max}.{ss,sd}.round")
def _masked_arithmetic(call: IntrinsicCall) -> Lanes:
    (x, y, through, mask), rounding, name = _lowest(call, 4), call.immediate(4), call.name.split(".")[3]
    low = _extreme(call, x, y) if name in ("min", "max") else _arithmetic(call, f"f{name}", rounding, x, y)
    return [_under(mask, low, through), *call.arguments[0][1:]]


def _fused(call: IntrinsicCall, rounding: int) -> SmtLane:
    x, y, z = _lowest(call, 3)
    x = SmtLane(floats.negate(x.bits), x.poison) if ".vfnm" in call.name else x
    z = SmtLane(floats.negate(z.bits), z.poison) if "msub" in call.name else z
    return (
        _exact(call, "fma", x, y, z)
        if rounding == _CURRENT_ROUNDING
        else _not_modelled(call, rounding, x, y, z)
    )


@x86("fma.vf{,n}m{add,sub}.{ss,sd}")
def _scalar_fused(call: IntrinsicCall) -> Lanes:
    return [_fused(call, _CURRENT_ROUNDING), *call.arguments[0][1:]]


@x86("avx512.mask{,z}.vfmadd.{ss,sd} avx512.mask3.vf{madd,msub,nmsub}.{ss,sd}")
def _masked_fused(call: IntrinsicCall) -> Lanes:
    through, *others = call.arguments[2 if "mask3" in call.name else 0]
    if "maskz" in call.name:
        through = SmtLane(const(through.bits.width, 0))
    return [_under(call.arguments[3][0], _fused(call, call.immediate(4)), through), *others]


@x86("sse3.addsub.{ps,pd} avx.addsub.{ps,pd}.256")
def _add_and_subtract(call: IntrinsicCall) -> Lanes:
    pairs = enumerate(zip(*call.arguments, strict=True))
    return [
        binary(call.machine, "fadd" if at % 2 else "fsub", (), x, y, _in_default_mode(call))
        for at, (x, y) in pairs
    ]


@x86("avx512.{add,sub,mul,div}.{ps,pd}.512")
def _packed_arithmetic(call: IntrinsicCall) -> Lanes:
    rounding, opcode = call.immediate(2), "f" + call.name.split(".")[2]
    return [_arithmetic(call, opcode, rounding, x, y) for x, y in zip(*call.arguments[:2], strict=True)]


@x86("sse41.dp{ps,pd} avx.dp.ps.256")
def _dot_product(call: IntrinsicCall) -> Lanes:
    """In each 128 bits, the chosen products are added in pairs. The others count as +0."""
    (a, b, _), control, type, found = call.arguments, call.immediate(2), _in_default_mode(call), []
    count, zero = 128 // type.bits, SmtLane(const(type.bits, 0))
    for start in range(0, len(a), count):
        parts = [
            binary(call.machine, "fmul", (), a[start + at], b[start + at], type)
            if control & 16 << at
            else zero
            for at in range(count)
        ]
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [binary(call.machine, "fadd", (), x, y, type) for x, y in pairs]
        # Each lane has a sum of its own, so they may hold different NaNs.
        found += [
            evaluate(call.machine, "dp", (), parts, type, lambda bits: bits) if control & 1 << at else zero
            for at in range(count)
        ]
    return found

"""`llvm.vp.*`: an operation on the lanes that are on in a mask and below a length. The rest are poison."""

from __future__ import annotations

from copy import copy

from ....ir.opcodes import DIVISIONS, FLOAT_BINARY, INTEGER_BINARY
from ...terms.bits import and_, not_, ult
from ...terms.table import SmtTerm, const
from .. import float_operations, integers
from ..lanes import Lanes, SmtLane, pick
from ..operations import select
from . import masked, vector
from .table import LANE_MEANINGS, IntrinsicCall, means

_FLOAT_CASTS = "fptrunc fpext fptoui fptosi uitofp sitofp".split()
_INTRINSICS = (
    "smin smax umin umax abs bswap bitreverse ctpop ctlz cttz fshl fshr sadd.sat uadd.sat ssub.sat usub.sat "
    "sqrt fma fmuladd fabs copysign minnum maxnum minimum maximum floor ceil round roundeven roundtozero "
    "rint nearbyint lrint llrint is.fpclass"
).split()


def _named(*names: str) -> str:
    return " ".join(f"vp.{name}" for name in names)


def _below_length(call: IntrinsicCall, count: int) -> list[SmtTerm]:
    length = call.machine.defined(call.arguments[-1][0], "the vector length").bits
    call.machine.undefined_if(ult(const(32, count), length), "the vector length exceeds the lane count")
    return [ult(const(32, at), length) for at in range(count)]


def _active(call: IntrinsicCall) -> list[SmtTerm]:
    mask = call.arguments[-2]
    return list(map(and_, masked.enabled(call, mask), _below_length(call, len(mask))))


def _only(call: IntrinsicCall, tests: list[SmtTerm], lanes: Lanes) -> Lanes:
    return [x.poisoned(not_(on), m.poison) for x, on, m in zip(lanes, tests, call.arguments[-2], strict=True)]


def _one_lane(call: IntrinsicCall, name: str, on: SmtTerm, operands: Lanes) -> SmtLane:
    machine, source, target = call.machine, call.types[0].scalar, call.type.scalar
    if name in INTEGER_BINARY:
        divisor = pick(on, operands[1], SmtLane(const(source.bits, 1))) if name in DIVISIONS else operands[1]
        dividend = pick(on, operands[0], SmtLane(const(source.bits, 0))) if name in DIVISIONS else operands[0]
        return integers.binary(machine, name, (), dividend, divisor)
    if name in FLOAT_BINARY:
        return float_operations.binary(machine, name, call.flags, operands[0], operands[1], source)
    if name == "fneg":
        return float_operations.negate(machine, call.flags, operands[0], source)
    if name in _FLOAT_CASTS:
        return float_operations.convert(machine, name, call.flags, operands[0], source, target)
    if name in ("trunc", "zext", "sext"):
        return integers.resize(name, (), operands[0], target.bits)
    plain = copy(call)
    plain.name = "trunc" if name == "roundtozero" else name
    result = LANE_MEANINGS[plain.name](plain, *operands)
    assert isinstance(result, SmtLane)
    return result


@means(_named(*INTEGER_BINARY, *FLOAT_BINARY, *_FLOAT_CASTS, *_INTRINSICS, "fneg", "trunc", "zext", "sext"))
def _lanewise(call: IntrinsicCall) -> Lanes:
    tests, operands = _active(call), call.arguments[:-2]
    rows = [[lanes[at % len(lanes)] for lanes in operands] for at in range(len(tests))]
    return _only(
        call, tests, [_one_lane(call, call.name[3:], on, row) for on, row in zip(tests, rows, strict=True)]
    )


@means(_named("icmp", "fcmp"))
def _compare(call: IntrinsicCall) -> Lanes:
    predicate, type = call.instruction.arguments[2].ref.strip('!"'), call.types[0].scalar
    pairs = list(zip(call.arguments[0], call.arguments[1], strict=True))
    if call.name == "vp.icmp":
        return _only(call, _active(call), [integers.compare(predicate, (), x, y) for x, y in pairs])
    lanes = [float_operations.compare(call.machine, predicate, call.flags, x, y, type) for x, y in pairs]
    return _only(call, _active(call), lanes)


@means(_named("select", "merge"))
def _select(call: IntrinsicCall) -> Lanes:
    if call.flags or not call.types[0].lanes:
        raise NotImplementedError
    rows = zip(_below_length(call, call.type.lanes), *call.arguments[:3], strict=True)
    if call.name == "vp.merge":
        return [pick(below, select(test, x, y), y) for below, test, x, y in rows]
    return [select(test, x, y).poisoned(not_(below)) for below, test, x, y in rows]


@means(_named(*[f"reduce.{name}" for name in vector.REDUCTIONS]))
def _reduce(call: IntrinsicCall) -> Lanes:
    (result,), name = call.arguments[0], call.name.rpartition(".")[2]
    for on, lane in zip(_active(call), call.arguments[1], strict=True):
        result = pick(on, vector.reduce(call.machine, name, call.flags, [result, lane], call.type), result)
    if name[0] == "f":
        call.machine.doubt("the neutral element of a predicated float reduction is not modelled")
        result = float_operations.pass_through(call.machine, call.flags, result, call.type)
    return [result]


def _alignment(call: IntrinsicCall, at: int, whole: bool) -> int:
    data = call.types[0] if at else call.type
    return call.alignment(at, call.machine.lane_types.layout.align(data if whole else data.scalar))


@means(_named("load", "gather"))
def _load(call: IntrinsicCall) -> Lanes:
    tests, whole = _active(call), call.name == "vp.load"
    load = masked.load_lanes if whole else masked.gather_lanes
    return _only(call, tests, load(call, 0, tests, call.type, _alignment(call, 0, whole)))


@means(_named("store", "scatter"))
def _store(call: IntrinsicCall) -> Lanes:
    whole = call.name == "vp.store"
    store = masked.store_lanes if whole else masked.scatter_lanes
    store(call, 1, _active(call), call.arguments[0], call.types[0], _alignment(call, 1, whole))
    return []

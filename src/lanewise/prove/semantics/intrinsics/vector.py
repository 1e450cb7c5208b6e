"""Reductions, and the intrinsics that move lanes."""

from __future__ import annotations

from collections.abc import Sequence

from ....ir import Type
from ...terms import floats
from ...terms.bits import add, and_, eq, extract, ite, or_, ult, zext
from ...terms.folding import signed
from ...terms.table import FALSE, TRUE, const, unknown
from .. import float_operations, integers
from ..lanes import Lanes, SmtLane, any_poison, pick
from ..machine import Machine
from . import floating, integer
from .table import IntrinsicCall, means

REDUCTIONS = "add mul and or xor smin smax umin umax fadd fmul fmin fmax fminimum fmaximum".split()
_WITHOUT_PREDICATED_FORM = "fminimumnum fmaximumnum v2.fadd v2.fmul".split()


def _both(names: str) -> str:
    return " ".join(f"vector.{name} experimental.vector.{name}" for name in names.split())


def reduce(machine: Machine, name: str, flags: Sequence[str], lanes: Lanes, type: Type) -> SmtLane:
    """Combine lanes from first to last."""
    result = lanes[0]
    if len(lanes) == 1 and name[0] == "f":
        return float_operations.pass_through(machine, flags, result, type)
    for lane in lanes[1:]:
        if name in ("fadd", "fmul"):
            result = float_operations.binary(machine, name, flags, result, lane, type)
        elif name[0] == "f":
            result = floating.extreme(machine, name[1:] + "num" * (len(name) == 4), flags, result, lane, type)
        elif name[1:] in ("min", "max"):
            result = integer.extreme(name, result, lane)
        else:
            result = integers.binary(machine, name, (), result, lane)
    return result


@means(_both(" ".join(f"reduce.{name}" for name in REDUCTIONS + _WITHOUT_PREDICATED_FORM)))
def _reduce(call: IntrinsicCall) -> Lanes:
    name, lanes = call.name.rpartition(".")[2], [lane for each in call.arguments for lane in each]
    if call.type is not call.types[-1].scalar:
        raise NotImplementedError
    # The oldest form ignores its start value under some flags and not under others.
    if (
        call.name.startswith(("experimental.vector.reduce.fadd", "experimental.vector.reduce.fmul"))
        and call.flags
    ):
        raise NotImplementedError
    machine = call.machine
    result = reduce(machine, name, call.flags if name[0] == "f" else (), lanes, call.type)
    if name in ("fmin", "fmax") and len(lanes) > 2:
        # The lanes may be met in any order, which shows only if one is a signalling NaN.
        signalling = or_(*[floats.in_classes(lane.bits, 1, call.type) for lane in lanes])
        reorders = and_(
            signalling, floating.has_new_extremes(), machine.choose("licence to reorder", 1, result.bits)
        )
        what = "the order in which a reduction meets a signalling NaN"
        other = unknown(f"{what} ({name} {call.type})", result.bits.width, *[lane.bits for lane in lanes])
        machine.doubt(f"{what} is not modelled", signalling)
        result = result._replace(bits=ite(reorders, other, result.bits))
    return [result]


@means(_both("reverse"))
def _reverse(call: IntrinsicCall) -> Lanes:
    return call.arguments[0][::-1]


@means(_both("splice"))
def _splice(call: IntrinsicCall) -> Lanes:
    first, second, _ = call.arguments
    count, offset = len(first), signed(call.immediate(2), 32)
    start = offset + count * (offset < 0)
    if not 0 <= start <= count:
        raise NotImplementedError
    return (first + second)[start : start + count]


@means("vector.splice.left vector.splice.right")
def _slide(call: IntrinsicCall) -> Lanes:
    """The offset is unsigned, and need not be a constant. One above the lane count gives poison."""
    first, second, (offset,) = call.arguments
    count, order = len(first), 1 if call.name.endswith("left") else -1
    lanes = (first + second)[::order]
    for bit in range(count.bit_length()):
        test, last = extract(offset.bits, bit, 1), len(lanes) - 1
        lanes = [pick(test, lanes[min(at + (1 << bit), last)], lane) for at, lane in enumerate(lanes)]
    is_bad = or_(offset.poison, ult(const(offset.bits.width, count), offset.bits))
    return [lane.poisoned(is_bad) for lane in lanes[:count][::order]]


@means(_both("insert"))
def _insert(call: IntrinsicCall) -> Lanes:
    whole, part, _ = call.arguments
    start = call.immediate(2)
    if start + len(part) > len(whole):
        raise NotImplementedError
    return whole[:start] + part + whole[start + len(part) :]


@means(_both("extract"))
def _extract(call: IntrinsicCall) -> Lanes:
    lanes = call.arguments[0][call.immediate(1) :][: call.type.lanes]
    if len(lanes) < call.type.lanes:
        raise NotImplementedError
    return lanes


@means(_both(" ".join(f"interleave{count}" for count in range(2, 9))))
def _interleave(call: IntrinsicCall) -> Lanes:
    return [lane for row in zip(*call.arguments, strict=True) for lane in row]


@means(_both(" ".join(f"deinterleave{count}" for count in range(2, 9))))
def _deinterleave(call: IntrinsicCall) -> Lanes:
    count = int(call.name[-1])
    return [lane for start in range(count) for lane in call.arguments[0][start::count]]


@means("stepvector experimental.stepvector")
def _steps(call: IntrinsicCall) -> Lanes:
    width = call.type.scalar.bits
    if call.type.lanes > 1 << width:
        raise NotImplementedError
    return [SmtLane(const(width, at)) for at in range(call.type.lanes)]


@means("get.active.lane.mask")
def _active_lanes(call: IntrinsicCall) -> Lanes:
    (base,), (count,) = call.arguments
    width, poison = base.bits.width + 32, any_poison([base, count])
    call.machine.doubt("releases differ on a lane mask for no elements", eq(count.bits, const(width - 32, 0)))
    start, end = zext(base.bits, width), zext(count.bits, width)
    return [SmtLane(ult(add(start, const(width, at)), end), poison) for at in range(call.type.lanes)]


@means("experimental.vector.compress")
def _compress(call: IntrinsicCall) -> Lanes:
    values, mask, result = call.arguments
    tests = [lane.bits for lane in call.machine.freeze(mask)]
    for at, lane in enumerate(values):
        place = integer.count_set(tests[:at], 32)
        result = [pick(and_(tests[at], eq(place, const(32, to))), lane, old) for to, old in enumerate(result)]
    call.machine.doubt("a poison mask of a compress is not modelled", any_poison(mask))
    return result


@means("experimental.cttz.elts")
def _first_set(call: IntrinsicCall) -> Lanes:
    lanes, width = call.arguments[0], call.type.bits
    if len(lanes) >> width:
        raise NotImplementedError
    result = SmtLane(const(width, len(lanes)), TRUE if call.immediate(1) else FALSE)
    for at in reversed(range(len(lanes))):
        result = pick(eq(lanes[at].bits, const(lanes[at].bits.width, 0)), result, SmtLane(const(width, at)))
    return [result.poisoned(any_poison(lanes))]

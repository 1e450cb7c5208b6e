"""x86 loads and stores under the sign bits of a mask."""

from __future__ import annotations

from ...terms.bits import add, and_, mul, not_, sext, sign
from ...terms.table import const
from ..lanes import Lanes, SmtLane
from ..memory import space_of
from .masked import blend, enabled, load_lanes, store_lanes
from .table import IntrinsicCall
from .x86_integer import x86


def _signs(mask: Lanes) -> Lanes:
    return [SmtLane(sign(lane.bits), lane.poison) for lane in mask]


@x86("avx.maskload.{ps,pd}{,.256} avx2.maskload.{d,q}{,.256}")
def _load(call: IntrinsicCall) -> Lanes:
    mask = _signs(call.arguments[1])
    tests, zeros = enabled(call, mask), [SmtLane(const(call.type.scalar.bits, 0))] * len(mask)
    return blend(call, mask, tests, load_lanes(call, 0, tests, call.type, 1), zeros)


@x86("avx.maskstore.{ps,pd}{,.256} avx2.maskstore.{d,q}{,.256}")
def _store(call: IntrinsicCall) -> Lanes:
    store_lanes(call, 0, enabled(call, _signs(call.arguments[1])), call.arguments[2], call.types[2], 1)
    return []


@x86("sse3.ldu.dq avx.ldu.dq.256")
def _load_unaligned(call: IntrinsicCall) -> Lanes:
    return call.memory.load(call.arguments[0][0], space_of(call.types[0]), call.type, 1)


@x86("sse2.maskmov.dqu")
def _store_bytes(call: IntrinsicCall) -> Lanes:
    store_lanes(call, 2, enabled(call, _signs(call.arguments[1])), call.arguments[0], call.types[0], 1)
    return []


@x86("avx2.gather.{d,q}.{d,q,ps,pd}{,.256}")
def _gather(call: IntrinsicCall) -> Lanes:
    """An index as wide as a pointer, or one from null, may reach any object. Others stay in the base's."""
    rest, (base,), indices, mask, _ = call.arguments
    memory, scalar, space = call.memory, call.type.scalar, space_of(call.types[1])
    width, count = base.bits.width, min(len(rest), len(indices))
    scale, mask, loaded = const(width, call.immediate(4)), _signs(mask[:count]), []
    tests = enabled(call, mask)
    for index, on in zip(indices, tests, strict=False):
        address = add(base.bits, mul(sext(index.bits, width), scale))
        is_absolute = index.bits.width >= width or base.bits.value == 0
        pointer = memory.pointer_from(address) if is_absolute else base._replace(bits=address)
        is_outside = not_(memory.in_bounds(pointer, space, 0, scalar.bits // 8))
        call.machine.doubt("which objects an x86 gather may reach is not modelled", and_(on, is_outside))
        loaded += memory.load(pointer.poisoned(base.poison, index.poison), space, scalar, 1, on)
    return blend(call, mask, tests, loaded, rest[:count]) + [SmtLane(const(scalar.bits, 0))] * (
        len(rest) - count
    )

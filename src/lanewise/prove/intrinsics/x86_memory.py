"""x86 loads and stores under the sign bits of a mask."""

from __future__ import annotations

from ..bits import sign
from ..lanes import Lane, Lanes
from ..terms import const
from .masked import blend, enabled, load_lanes, store_lanes
from .table import Call
from .x86_integer import x86


def _signs(mask: Lanes) -> Lanes:
    return [Lane(sign(lane.bits), lane.poison) for lane in mask]


@x86("avx.maskload.{ps,pd}{,.256} avx2.maskload.{d,q}{,.256}")
def _load(call: Call) -> Lanes:
    mask = _signs(call.arguments[1])
    tests, zeros = enabled(call, mask), [Lane(const(call.type.scalar.bits, 0))] * len(mask)
    return blend(call, mask, tests, load_lanes(call, 0, tests, call.type, 1), zeros)


@x86("avx.maskstore.{ps,pd}{,.256} avx2.maskstore.{d,q}{,.256}")
def _store(call: Call) -> Lanes:
    store_lanes(call, 0, enabled(call, _signs(call.arguments[1])), call.arguments[2], call.types[2], 1)
    return []


@x86("sse2.maskmov.dqu")
def _store_bytes(call: Call) -> Lanes:
    store_lanes(call, 2, enabled(call, _signs(call.arguments[1])), call.arguments[0], call.types[0], 1)
    return []

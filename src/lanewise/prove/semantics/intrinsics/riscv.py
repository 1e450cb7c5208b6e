"""The vector length that RISC-V grants. The size of a register is an unknown power of two."""

from __future__ import annotations

from ...terms.bits import add, and_, ite, not_, plus, shift, ule, zext
from ...terms.table import apply, const, variable
from ..annotations import named
from ..lanes import Lanes, SmtLane
from .table import IntrinsicCall, family

riscv = family("riscv")

_LEAST_BITS, _MOST_BITS, _BITS_PER_VSCALE = 32, 1 << 16, 64
_RESERVED_GROUPING = 4


@riscv("vsetvli vsetvlimax")
def _vector_length(call: IntrinsicCall) -> Lanes:
    machine, width = call.machine, call.type.bits
    element, grouping = call.immediate(-2), call.immediate(-1)
    if element > 3 or grouping > 7 or grouping == _RESERVED_GROUPING or width < 32:
        raise NotImplementedError
    least, most = _LEAST_BITS, _MOST_BITS
    for attribute in named(machine.header, "vscale_range"):
        low, high, *_ = [_BITS_PER_VSCALE * int(each) for each in attribute.value.split(",")] * 2
        least, most = max(least, low), min(most, high or most)
    register = shift("shl", const(width, 1), zext(variable("logarithm of VLEN", 5), width))
    possible = and_(ule(const(width, least), register), ule(register, const(width, most)))
    machine.doubt("the size of a vector register is not modelled", not_(possible))
    register = ite(possible, register, const(width, least))
    # Groupings 5 to 7 are an eighth, a quarter and a half of a register.
    doublings = grouping - 8 * (grouping > _RESERVED_GROUPING)
    limit = shift("lshr", register, const(width, 3 + element - doublings))
    is_supported = apply("supported vector type", 1, const(2, element), const(3, grouping))
    machine.doubt("which vector types a processor supports is not modelled", not_(is_supported))
    limit = ite(is_supported, limit, const(width, 0))
    if call.name.endswith("max"):
        return [SmtLane(limit)]
    (wanted,) = call.arguments[0]
    # Up to twice the limit, a processor may grant anything from half of what is wanted, but always the same.
    granted = apply("granted vector length", width, wanted.bits, limit)
    half = shift("lshr", plus(wanted.bits, 1), const(width, 1))
    is_shared = and_(not_(ule(add(limit, limit), wanted.bits)), ule(half, granted), ule(granted, limit))
    return [SmtLane(ite(ule(wanted.bits, limit), wanted.bits, ite(is_shared, granted, limit)), wanted.poison)]

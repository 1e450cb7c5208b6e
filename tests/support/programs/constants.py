"""Constants, in every spelling that the dialect has."""

import math
import struct

from support.programs.values import Type, Value, integer, vector, zero

_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.5, 3.0, 100.0, 1024.0, math.inf, -math.inf, math.nan)


def number(f, value, type):
    """A scalar constant. A float must be exact in its type."""
    if type.kind == "int":
        return integer(value, type)
    if type.lane == "half":
        return Value(type, f"0xH{struct.pack('>e', value).hex().upper()}")
    if math.isfinite(value) and float(f"{value:e}") == value and f.chance(0.7):
        return Value(type, f"{value:e}")
    return Value(type, f"0x{struct.pack('>d', value).hex().upper()}")


def uniform(f, value, type):
    """`value` in every lane."""
    lane = number(f, value, type.scalar)
    return _repeated(f, lane, type.count) if type.count else lane


def constant(f, type):
    """Any constant with no undefined lane."""
    if not type.count:
        return _lane(f, type)
    if f.chance(0.12):
        return zero(type)
    if f.chance(0.3):
        return _repeated(f, _lane(f, type.scalar), type.count)
    if type.kind == "int" and type.bits in (8, 16, 32) and type.total_bits <= 128 and f.chance(0.2):
        whole = integer(f.random.getrandbits(type.total_bits), Type(f"i{type.total_bits}"))
        return Value(type, f"bitcast ({whole} to {type})")
    return vector([_lane(f, type.scalar) for _ in range(type.count)])


def _repeated(f, lane, count):
    if f.version >= 18 and f.chance(0.6):
        return Value(lane.type.times(count), f"splat ({lane})")
    return vector([lane] * count)


def _lane(f, type):
    if type.kind == "pointer":
        return Value(type, f.one_of("null", f"inttoptr (i64 {f.random.randint(1, 9999)} to {type})"))
    if type.kind == "float":
        return number(f, f.one_of(*_FLOATS, *(f.random.randint(-999, 999) / 8 for _ in range(9))), type)
    sign = 1 << (type.bits - 1)
    value = f.one_of(
        0, 1, -1, 2, sign, sign - 1, f.random.randrange(17), *[f.random.getrandbits(type.bits)] * 4
    )
    if type.bits > 1 and f.chance(0.03):
        return Value(type, f"add ({integer(value, type)}, {integer(1, type)})")
    # LLVM also reads an integer written unsigned.
    return Value(type, str(value % (2 * sign))) if f.chance(0.1) else integer(value, type)

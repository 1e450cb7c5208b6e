"""Masked memory operations on the arena, a page between guards. Disabled lanes often lie in the guards."""

import math

from support.programs import masked_model
from support.programs.builder import ARENA_BYTES, MASK_BYTES
from support.programs.constants import uniform
from support.programs.operands import below, exact, observe, operand, some_type, variable
from support.programs.values import I1, I8, I32, Type, integer, vector, zero


def _data_type(f, packed):
    """LLVM's own expansion misplaces lanes narrower than their allocation, so those are a feature apart."""
    type = some_type(f)
    if packed and "masked-packed" in f.module.features and f.chance(0.2):
        return type.of(f.one_of("i24", "i24", "i48", "x86_fp80"))
    return type if type.bits in (8, 16, 32, 64, 128) else type.of(f.one_of("i8", "i16", "i32", "i64"))


def _data(f, type):
    if type.lane == "x86_fp80":
        return f.cast("sitofp", variable(f, type.of("i32")), type)
    return exact(f, operand(f, type))


def _mask_bytes(f, type):
    size = type.total_bits // 8
    start = f.random.randrange(MASK_BYTES - size * f.repeats)
    return f.load(type, f.slot(f.masks, start, size), 1)


def _mask(f, count):
    type = I1.times(count)
    kind = f.one_of("on", "off", "constant", "constant", "splat", "splat", "tail", "shared", *["read"] * 9)
    if kind in ("on", "off"):
        return zero(type) if kind == "off" and f.chance(0.7) else uniform(f, kind == "on", type)
    if kind == "constant":
        return vector([integer(f.chance(0.5), I1) for _ in range(count)])
    if kind == "splat":
        return f.splat(f.resize(_mask_bytes(f, I8), "i1"), count)
    if kind == "tail":
        lanes = vector([integer(lane, I32) for lane in range(count)])
        return f.compare(f.one_of("icmp ult", "icmp uge"), lanes, f.splat(below(f, count + 1), count))
    if kind == "shared" or (any(value.type == type for value in f.pool) and f.chance(0.3)):
        return variable(f, type)
    if f.chance(0.25):
        bits = f.resize(_mask_bytes(f, Type(f"i{8 * math.ceil(count / 8)}")), f"i{count}")
        mask = f.bitcast(bits, type)
    else:
        flags = _mask_bytes(f, I8.times(count))
        mask = f.compare(f.one_of("icmp ne", "icmp slt"), flags, zero(flags.type))
    f.pool.append(mask)
    f.used.add(mask)
    return mask


def _count(f, name, mask):
    """ctpop, ctlz or cttz of the mask's bits, as an i64."""
    bits = f.cast("bitcast", mask, Type(f"i{mask.type.count}"))
    flag = [] if name == "ctpop" else [integer(0, I1)]
    return f.resize(f.intrinsic(bits.type, f"{name}.{bits.type}", bits, *flag), "i64")


def _start(f, type, mask, compact):
    """A pointer and its alignment. Most put the first or last enabled lane right against a guard."""
    size = type.bits // 8
    place = f.one_of("upper", "upper", "lower", "inside", "inside")
    if place == "inside":
        align = f.one_of(1, 2, 4, 8, 16, 32, 64)
        room = ARENA_BYTES - size * type.count
        # Neighbouring operations overlap more often in a small window.
        return f.advance(f.arena, integer(f.random.randrange(0, f.one_of(128, room), align))), align
    if place == "lower":
        edge, lanes = 0, integer(0) if compact else _count(f, "cttz", mask)
    elif compact:
        edge, lanes = ARENA_BYTES, _count(f, "ctpop", mask)
    else:
        edge, lanes = ARENA_BYTES, f.binary("sub", integer(type.count), _count(f, "ctlz", mask))
    offset = f.binary("sub", integer(edge), f.binary("mul", lanes, integer(size)))
    return f.advance(f.arena, offset), f.one_of(1, size & -size)


def _pointers(f, type, mask, align):
    """Pointers that often overlap where the mask is on, and are mostly unusable where it is off."""
    size = type.bits // 8
    spots = f.one_of(1, 2, 4, 16, 64)
    step = f.one_of(align, math.ceil(size / align) * align)
    first = f.one_of(0, (ARENA_BYTES - size - (spots - 1) * step) // align * align)
    index = type.of(f.one_of("i16", "i32", "i64"))
    offsets = f.binary("mul", below(f, spots, index), uniform(f, step, index))
    offsets = f.binary("add", offsets, uniform(f, first, index))
    disabled = f.one_of("guard", "guard", "null", "undefined", "mapped")
    if disabled == "guard":
        offsets = f.select(mask, offsets, uniform(f, f.one_of(-16 * size, ARENA_BYTES), index))
    pointers = f.point_at(f.advance(f.arena, offsets), type.lane)
    if disabled in ("null", "undefined"):
        return f.select(mask, pointers, (zero if disabled == "null" else f.undefined)(pointers.type))
    return pointers


def _call(f, operation, type, pointer, align, mask, data):
    """Call the intrinsic in the dialect's signature. `data` is what is stored, or the pass-through."""
    reads = operation in masked_model.READS
    compact = operation in masked_model.COMPACT
    name = f"masked.{operation}.{type.suffix}" + ("" if compact else f".{pointer.type.suffix}")
    address, attributed = [pointer], pointer
    if f.version < 22 and not compact:
        address.append(integer(align, I32))
    elif f.version >= (17 if compact else 22) and (align > 1 or f.chance(0.5)):
        attributed = f"{pointer.type} align {align} {pointer.name}"
    arguments = [*address, mask, data] if reads else [data, *address, mask]
    spelled = list(arguments)
    spelled[0 if reads else 1] = attributed
    masked_model.define(f.module, name, operation, type, arguments)
    return f.intrinsic(type if reads else "void", name, *arguments, spelled=spelled)


def access(f):
    operation = f.one_of("load", "store", "gather", "scatter", "expandload", "compressstore")
    compact = operation in masked_model.COMPACT
    type = _data_type(f, packed=not compact)
    if compact and type.kind == "pointer" and f.module.typed:
        type = type.of("i64")
    mask = _mask(f, type.count)
    if operation in ("gather", "scatter"):
        size = type.bits // 8
        align = f.one_of(1, size & -size)
        pointer = _pointers(f, type, mask, align)
    else:
        pointer, align = _start(f, type, mask, compact)
        pointer = f.point_at(pointer, type.lane if compact else type)
    if operation not in masked_model.READS:
        return _call(f, operation, type, pointer, align, mask, _data(f, type))
    kind = f.one_of("value", "value", "zero", "undefined")
    through = _data(f, type) if kind == "value" else zero(type) if kind == "zero" else f.undefined(type)
    result = _call(f, operation, type, pointer, align, mask, through)
    if type.lane == "x86_fp80":
        result = f.cast("bitcast", result, type.of("i80"))
    if kind == "undefined":
        result = f.select(mask, result, operand(f, result.type))
    if result.type.bits == 80:
        return observe(f, result)
    return result


def histogram(f):
    if f.version < 19:
        return access(f)
    operation = f.one_of("add", *f.since(21, "uadd.sat", "umin", "umax"))
    type = some_type(f).of(f.one_of("i8", "i16", "i32", "i64"))
    mask = _mask(f, type.count)
    pointers = _pointers(f, type, mask, type.bits // 8)
    name = f"experimental.vector.histogram.{operation}.{pointers.type.suffix}.{type.lane}"
    arguments = [pointers, operand(f, type.scalar), mask]
    masked_model.define(f.module, name, operation, type, arguments)
    return f.intrinsic("void", name, *arguments)


STEPS = (access,) * 10
HISTOGRAM_STEPS = (histogram,) * 3

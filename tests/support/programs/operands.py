"""Where operands come from (earlier results, constants, the input) and how results reach the output."""

import math

from support.programs.builder import INPUT_BYTES
from support.programs.constants import constant, uniform
from support.programs.values import I1, I32, I64, integer

KINDS = ("int", "int", "int", "float", "float", "pointer")


def some_type(f, *kinds):
    """A vector type, by preference that of a recent result."""
    kinds = kinds or KINDS
    recent = [value.type for value in f.pool[-4:] if value.type.count and value.type.kind in kinds]
    if recent and f.chance(0.65):
        return f.random.choice(recent)
    return I1.of(some_lane(f, *kinds)).times(f.random.choice(f.module.counts))


def some_lane(f, *kinds):
    return f.random.choice(f.module.lanes[f.random.choice(kinds or KINDS)])


def operand(f, type):
    return constant(f, type) if f.chance(0.2) else variable(f, type)


def variable(f, type):
    """A value that is not a literal."""
    known = [value for value in f.pool if value.type == type]
    if known and f.chance(0.8):
        fresh = [value for value in known if value not in f.used]
        value = f.random.choice(fresh or known)
    else:
        value = read(f, type)
        f.pool.append(value)
    f.used.add(value)
    return value


def read(f, type):
    """Load a value from the input."""
    if not type.storable:
        return f.resize(read(f, type.of(_whole_bytes(type))), type.lane)
    align = f.one_of(1, 2, 4, 8, 16, 32)
    stride = align * f.random.randint(1, 3)
    start = f.random.randrange(0, INPUT_BYTES - type.total_bits // 8 - stride * f.repeats, align)
    return f.load(type, f.slot(f.input, start, stride), align, _volatility(f))


def below(f, limit, type=I32):
    """A run-time integer, or vector of them, under `limit`."""
    value = variable(f, type)
    if limit >> type.bits:
        return value
    if limit & (limit - 1):
        return f.binary("urem", value, uniform(f, limit, type))
    return f.binary("and", value, uniform(f, limit - 1, type))


def condition(f):
    return f.compare(f"icmp {f.one_of('slt', 'ult', 'sge')}", variable(f, I32), read(f, I32))


def exact(f, value):
    """`value` with every NaN replaced, so that its bits are specified."""
    if value.type.kind != "float" or value.type.lane == "x86_fp80":
        return value
    return f.select(f.compare("fcmp ord", value, value), value, uniform(f, 77.0, value.type))


def observe(f, value):
    """Store `value`, or some of its lanes, in a part of the output that nothing else writes."""
    count = value.type.count
    if count and f.chance(0.2):
        for lane in f.random.sample(range(count), min(count, f.random.randint(1, 3))):
            _write(f, f.extract(value, integer(lane, f.one_of(I32, I64))))
    else:
        _write(f, value)


def observe_since(f, mark):
    """Drop the values that joined the pool after `mark`, and observe nearly all that nothing has read."""
    for value in f.pool[mark:]:
        if f.chance(0.2 if value in f.used else 0.95):
            observe(f, value)
    del f.pool[mark:]


def _write(f, value):
    value = exact(f, value)
    if not value.type.storable:
        value = f.resize(value, _whole_bytes(value.type), f.one_of("zext", "sext"))
    align = f.one_of(1, 4, 16, 32)
    # The gap shows a store that is too wide.
    stride = math.ceil((value.type.total_bits // 8 + 1) / align) * align
    start = (math.ceil(f.module.output_bytes / align) + f.one_of(0, 1)) * align
    f.module.output_bytes = start + stride * f.repeats
    f.store(value, f.slot(f.output, start, stride), align, _volatility(f))


def _volatility(f):
    return "volatile " if f.chance(0.03) and "volatile" in f.module.features else ""


def _whole_bytes(type):
    return f"i{max(8, 1 << (type.bits - 1).bit_length())}"

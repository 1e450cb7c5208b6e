"""Calls of lane-wise, struct-returning and reducing intrinsics."""

from support.programs.arithmetic import small_float
from support.programs.constants import uniform
from support.programs.operands import below, exact, operand, some_lane, some_type, variable
from support.programs.values import I1, I32, integer

# Name: the first LLVM that has it, and its operand count.
_INTEGER = {
    **dict.fromkeys(("ctpop", "bitreverse", "bswap", "ctlz", "cttz"), (7, 1)),
    **dict.fromkeys(("fshl", "fshr"), (7, 3)),
    **dict.fromkeys(("sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"), (8, 2)),
    **dict.fromkeys(("smin", "smax", "umin", "umax"), (12, 2)),
    "abs": (12, 1),
    **dict.fromkeys(("scmp", "ucmp"), (19, 2)),
}
_FLOAT = {
    **dict.fromkeys(("fabs", "sqrt", "floor", "ceil", "trunc", "rint", "nearbyint", "round"), (7, 1)),
    **dict.fromkeys(("copysign", "minnum", "maxnum", "powi"), (7, 2)),
    **dict.fromkeys(("fma", "fmuladd"), (7, 3)),
    **dict.fromkeys(("minimum", "maximum"), (17, 2)),
    **dict.fromkeys(("fptosi.sat", "fptoui.sat"), (12, 1)),
    "is.fpclass": (15, 1),
    "ldexp": (17, 1),
}


def _choose(f, table):
    name = f.random.choice([name for name, (version, _) in table.items() if version <= f.version])
    return name, table[name][1]


def integer_intrinsic(f):
    type = some_type(f, "int")
    name, arity = _choose(f, _INTEGER)
    if name == "bswap" and type.bits % 16:
        type = type.of("i32")
    arguments = [operand(f, type) for _ in range(arity)]
    if name in ("ctlz", "cttz", "abs"):
        # The flag makes zero, or the least integer, poison. An odd number wider than a bit is neither.
        flag = type.bits > 1 and f.chance(0.3)
        value = f.binary("or", arguments[0], uniform(f, 1, type)) if flag else arguments[0]
        arguments = [value, integer(flag, I1)]
    if name in ("scmp", "ucmp"):
        return f.intrinsic(type.of("i8"), f"{name}.{type.of('i8').suffix}.{type.suffix}", *arguments)
    return f.intrinsic(type, f"{name}.{type.suffix}", *arguments)


def float_intrinsic(f):
    type = some_type(f, "float")
    name, arity = _choose(f, _FLOAT)
    if name == "powi":
        suffix = ".i32" if f.version >= 13 else ""
        return f.intrinsic(type, f"powi.{type.suffix}{suffix}", small_float(f, type), below(f, 3))
    # These may give either of two results for signed zeros, signalling NaNs or inexact products.
    loose = name in ("minnum", "maxnum", "fmuladd") or (name == "fma" and type.lane == "half")
    arguments = [small_float(f, type) if loose else operand(f, type) for _ in range(arity)]
    if name == "copysign":
        arguments[1] = exact(f, arguments[1])
    if name == "is.fpclass":
        classes = integer(f.random.getrandbits(8) << 2 | f.one_of(0, 3), I32)
        return f.intrinsic(type.of("i1"), f"{name}.{type.suffix}", *arguments, classes)
    if name == "ldexp":
        powers = below(f, 8, type.of("i32"))
        return f.intrinsic(type, f"ldexp.{type.suffix}.{powers.type.suffix}", *arguments, powers)
    if name.endswith(".sat"):
        target = type.of(some_lane(f, "int"))
        return f.intrinsic(target, f"{name}.{target.suffix}.{type.suffix}", *arguments)
    return f.intrinsic(type, f"{name}.{type.suffix}", *arguments)


def struct_intrinsic(f):
    if f.version < 9:
        return None
    if f.version >= 17 and f.chance(0.3):
        # LLVM cannot compile frexp of a vector of doubles.
        type = some_type(f, "float").of("float")
        fields = (type, type.of("i32"))
        name, arguments = f"frexp.{type.suffix}.{fields[1].suffix}", [small_float(f, type)]
    else:
        type = some_type(f, "int")
        fields = (type, type.of("i1"))
        name = f"{f.one_of('s', 'u')}{f.one_of('add', 'sub', 'mul')}.with.overflow.{type.suffix}"
        arguments = [operand(f, type), operand(f, type)]
    pair = f.intrinsic(f"{{ {fields[0]}, {fields[1]} }}", name, *arguments)
    if f.chance(0.2):
        # A use of the struct as a whole.
        pair = f.emit(pair.type, f"insertvalue {pair}, {operand(f, type)}, 0")
    for index in f.one_of((0,), (1,), (0, 1), (1, 0), (0, 1, 0)):
        f.pool.append(f.emit(fields[index], f"extractvalue {pair}, {index}"))
    return None


def reduction(f):
    type = some_type(f, "int", "int", "float") if f.version >= 12 else some_type(f, "int")
    if type.kind == "int":
        name = f.one_of("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
        value = variable(f, type)
        if name == "mul":
            value = f.binary("or", value, uniform(f, 1, type))
        arguments = [value]
    else:
        name = f.one_of("fadd", "fmul", "fmin", "fmax", *f.since(17, "fminimum", "fmaximum"))
        arguments = [small_float(f, type) if name in ("fmin", "fmax") else variable(f, type)]
        if name in ("fadd", "fmul"):
            arguments.insert(0, operand(f, type.scalar))
    if f.version >= 12:
        return f.intrinsic(type.scalar, f"vector.reduce.{name}.{type.suffix}", *arguments)
    result = f".{type.lane}" if f.version < 9 else ""
    return f.intrinsic(type.scalar, f"experimental.vector.reduce.{name}{result}.{type.suffix}", *arguments)


STEPS = (*[integer_intrinsic, float_intrinsic] * 2, struct_intrinsic, reduction)

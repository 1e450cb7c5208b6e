"""Lane-wise instructions. Operands are first narrowed until the flags hold and nothing is undefined."""

from support.programs.constants import uniform
from support.programs.operands import condition, operand, some_lane, some_type, variable
from support.programs.values import I1

_INT_PREDICATES = ("eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle")
_FLOAT_PREDICATES = (
    *("false", "true", "ord", "uno"),
    *(order + test for order in "ou" for test in ("eq", "ne", "gt", "ge", "lt", "le")),
)


def low_bits(f, value, count):
    return f.binary("and", value, uniform(f, (1 << count) - 1, value.type))


def small_float(f, type):
    """Whole numbers from 1 to 32, either sign: sums and products of two are exact even in a half."""
    signed = f.binary("ashr", variable(f, type.of("i8")), uniform(f, 2, type.of("i8")))
    return f.cast("sitofp", f.binary("or", signed, uniform(f, 1, signed.type)), type)


def integer_binary(f):
    type = some_type(f, "int")
    left, right = operand(f, type), operand(f, type)
    opcode = f.one_of("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "div", "rem")
    if opcode in ("div", "rem"):
        return _divide(f, opcode, left, right) if type.bits > 2 else f.binary("xor", left, right)
    if opcode in ("shl", "lshr", "ashr"):
        return _shift(f, opcode, left, right)
    if opcode == "or" and f.version >= 18 and f.chance(0.5):
        rest = f.binary("and", right, f.binary("xor", left, uniform(f, -1, type)))
        return f.binary("or disjoint", left, rest)
    if opcode in ("add", "sub", "mul") and type.bits > 2 and f.chance(0.4):
        width = (type.bits - 1) // 2 if opcode == "mul" else type.bits - 2
        left, right = low_bits(f, left, width), low_bits(f, right, width)
        if opcode == "sub":
            left = f.binary("or", left, uniform(f, 1 << width, type))
        opcode += f.one_of(" nuw", " nsw", " nuw nsw")
    return f.binary(opcode, left, right)


def _divide(f, opcode, left, right):
    type = left.type
    opcode = f.one_of("s", "u") + opcode
    risky = f.compare("icmp ult", f.binary("add", right, uniform(f, 1, type)), uniform(f, 2, type))
    right = f.select(risky, uniform(f, 3, type), right)
    if opcode.endswith("div") and f.chance(0.3):
        multiple = f.binary("sub", left, f.binary(opcode[0] + "rem", left, right))
        return f.binary(f"{opcode} exact", multiple, right)
    return f.binary(opcode, left, right)


def _shift(f, opcode, left, right):
    bits = left.type.bits
    if bits < 4 or f.chance(0.6):
        return f.binary(opcode, left, low_bits(f, right, bits.bit_length() - 1))
    amount = low_bits(f, right, bits.bit_length() - 2)
    if opcode == "shl":
        return f.binary(f"shl {f.one_of('nuw', 'nsw', 'nuw nsw')}", low_bits(f, left, bits // 2), amount)
    return f.binary(f"{opcode} exact", f.binary("shl", left, amount), amount)


def float_binary(f):
    type = some_type(f, "float")
    opcode = f.one_of("fadd", "fsub", "fmul", "fdiv", "frem", *f.since(8, "fneg"))
    if opcode == "fneg":
        return f.emit(type, f"fneg {operand(f, type)}")
    if f.chance(0.7):
        return f.binary(opcode, operand(f, type), operand(f, type))
    # A product of these operands is exact and not zero, so no flag can change it.
    flags = f.one_of(
        "nnan", "ninf", "nnan ninf", *(("fast", "nsz arcp contract") if opcode == "fmul" else ())
    )
    return f.binary(f"{opcode} {flags}", small_float(f, type), small_float(f, type))


def compare(f):
    type = some_type(f)
    if type.kind == "float":
        predicate = f.one_of(*_FLOAT_PREDICATES)
        if f.chance(0.2):
            return f.compare(f"fcmp nnan ninf {predicate}", small_float(f, type), small_float(f, type))
        return f.compare(f"fcmp {predicate}", operand(f, type), operand(f, type))
    left, right, flag = operand(f, type), operand(f, type), ""
    if type.kind == "int" and f.version >= 20 and f.chance(0.2):
        left, right, flag = low_bits(f, left, type.bits - 1), low_bits(f, right, type.bits - 1), "samesign "
    return f.compare(f"icmp {flag}{f.one_of(*_INT_PREDICATES)}", left, right)


def select(f):
    type = some_type(f)
    chooser = f.one_of(condition, lambda f: operand(f, I1), *[lambda f: operand(f, type.of("i1"))] * 3)(f)
    if type.kind == "float" and f.version >= 9 and f.chance(0.2):
        return f.emit(type, f"select nnan {chooser}, {small_float(f, type)}, {small_float(f, type)}")
    return f.select(chooser, operand(f, type), operand(f, type))


def freeze(f):
    value = operand(f, some_type(f))
    return f.emit(value.type, f"freeze {value}") if f.version >= 10 else None


def cast(f):
    value = operand(f, some_type(f))
    source = value.type
    if source.kind == "pointer":
        if f.chance(0.3):
            far = source.of("i8 addrspace(1)*" if f.module.typed else "ptr addrspace(1)")
            return f.cast("addrspacecast", f.cast("addrspacecast", value, far), source)
        return f.cast("ptrtoint", value, source.of(some_lane(f, "int")))
    target = source.of(some_lane(f) if source.kind == "int" else some_lane(f, "int", "float"))
    if target == source:
        target = source.of("i16" if source.lane == "i32" else "i32")
    if target.kind == "pointer":
        return f.cast("inttoptr", value, target)
    if source.kind == "float":
        if target.kind == "int":
            return _float_to_integer(f, value, target)
        return f.cast("fpext" if target.bits > source.bits else "fptrunc", value, target)
    if target.kind == "int" and target.bits < source.bits:
        if f.version >= 19 and f.chance(0.3):
            return f.cast(
                f"trunc {f.one_of('nuw', 'nsw', 'nuw nsw')}", low_bits(f, value, target.bits - 1), target
            )
        return f.cast("trunc", value, target)
    unsigned, signed = ("zext", "sext") if target.kind == "int" else ("uitofp", "sitofp")
    if f.version >= 19 and f.chance(0.2):
        return f.cast(f"{unsigned} nneg", low_bits(f, value, source.bits - 1), target)
    return f.cast(f.one_of(unsigned, signed), value, target)


def _float_to_integer(f, value, target):
    type, signed = value.type, f.chance(0.5)
    limit = float(1 << min(target.bits - 1, 15 if type.lane == "half" else 62))
    above = f.compare("fcmp oge", value, uniform(f, -limit if signed else 0.0, type))
    fits = f.binary("and", above, f.compare("fcmp olt", value, uniform(f, limit, type)))
    opcode = "fptosi" if signed else "fptoui"
    if f.chance(0.5):
        # Lanes that do not fit are poison, and are not chosen.
        return f.select(fits, f.cast(opcode, value, target), operand(f, target))
    return f.cast(opcode, f.select(fits, value, uniform(f, 0.0, type)), target)


STEPS = (*[integer_binary] * 4, *[float_binary, compare, select] * 2, *[cast] * 3, freeze)

"""LLVM's integer operations on Python numbers. None stands for poison or undefined behaviour."""

import operator
from fractions import Fraction

_COMPARES = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def signed(value, width):
    return value - (value >> width - 1 << width)


def widths(name, width):
    """Those of the operands."""
    if name in ("abs", "ctlz", "cttz"):
        return [width, 1]
    return [width] * {"fshl": 3, "fshr": 3, "ctpop": 1, "bitreverse": 1}.get(name, 2)


def meaning(name, width, flag=""):
    """An opcode, an intrinsic or a compare's predicate, on unsigned operands. Results are not wrapped."""
    top, half = (1 << width) - 1, 1 << width - 1

    def s(value):
        return signed(value, width)

    def digits(value):
        return format(value, f"0{width}b")

    def quotient(a, b):
        return None if b == 0 or (a, b) == (half, top) else int(Fraction(s(a), s(b)))

    if name[-2:] in _COMPARES and len(name) <= 3:
        read = s if name[0] == "s" else int
        return lambda a, b: int(_COMPARES[name[-2:]](read(a), read(b)))
    if flag:
        read, floor, exact = (
            (s, -half, getattr(operator, name)) if flag == "nsw" else (int, 0, getattr(operator, name))
        )
        return lambda a, b: result if floor <= (result := exact(read(a), read(b))) <= floor + top else None
    return {
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "add": operator.add,
        "sub": operator.sub,
        "mul": operator.mul,
        "udiv": lambda a, b: a // b if b else None,
        "urem": lambda a, b: a % b if b else None,
        "sdiv": quotient,
        "srem": lambda a, b: None if quotient(a, b) is None else a - quotient(a, b) * b,
        "shl": lambda a, b: a << b if b < width else None,
        "lshr": lambda a, b: a >> b if b < width else None,
        "ashr": lambda a, b: s(a) >> b if b < width else None,
        "fshl": lambda a, b, c: (a << width | b) << c % width >> width,
        "fshr": lambda a, b, c: (a << width | b) >> c % width,
        "umin": min,
        "umax": max,
        "smin": lambda a, b: min(s(a), s(b)),
        "smax": lambda a, b: max(s(a), s(b)),
        "uadd.sat": lambda a, b: min(a + b, top),
        "usub.sat": lambda a, b: max(a - b, 0),
        "sadd.sat": lambda a, b: max(min(s(a) + s(b), half - 1), -half),
        "ssub.sat": lambda a, b: max(min(s(a) - s(b), half - 1), -half),
        "abs": lambda a, strict: None if strict and a == half else abs(s(a)),
        "ctlz": lambda a, strict: None if strict and not a else width - a.bit_length(),
        "cttz": lambda a, strict: None if strict and not a else width - len(digits(a).rstrip("0")),
        "ctpop": lambda a: digits(a).count("1"),
        "bitreverse": lambda a: int(digits(a)[::-1], 2),
        "trunc": int,
        "zext": int,
        "sext": s,
    }[name]

"""The types and values of generated programs."""

from typing import NamedTuple

FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "x86_fp80": 80}


class Type(NamedTuple):
    """A lane type as IR spells it, and a lane count that is 0 for a scalar."""

    lane: str
    count: int = 0

    def __str__(self):
        return f"<{self.count} x {self.lane}>" if self.count else self.lane

    @property
    def kind(self):
        if self.lane == "ptr" or self.lane.endswith("*"):
            return "pointer"
        return "float" if self.lane in FLOAT_BITS else "int"

    @property
    def bits(self):
        """The width of one lane."""
        return 64 if self.kind == "pointer" else FLOAT_BITS.get(self.lane) or int(self.lane[1:])

    @property
    def total_bits(self):
        return self.bits * (self.count or 1)

    @property
    def storable(self):
        """Whether memory holds just these bits. LLVM's x86 code for a packed <N x i12> is wrong, too."""
        return self.total_bits % 8 == 0 and (self.bits % 8 == 0 or self.bits in (1, 2, 4))

    @property
    def scalar(self):
        return Type(self.lane)

    @property
    def suffix(self):
        """The type as it appears in an intrinsic's name."""
        if self.count:
            return f"v{self.count}{self.scalar.suffix}"
        if self.lane.endswith("*"):
            count, _, lane = self.lane[:-1].strip("<>").rpartition(" x ")
            return "p0" + Type(lane, int(count or 0)).suffix
        return {"int": self.lane, "float": f"f{self.bits}", "pointer": "p0"}[self.kind]

    def of(self, lane):
        """The same shape with another lane type."""
        return Type(lane, self.count)

    def times(self, count):
        return Type(self.lane, count)


class Value(NamedTuple):
    """An operand. It prints with its type; `name` is the local or the literal alone."""

    type: Type
    name: str

    def __str__(self):
        return f"{self.type} {self.name}"


I1, I8, I32, I64 = Type("i1"), Type("i8"), Type("i32"), Type("i64")


def integer(value, type=I64):
    """A scalar integer constant, spelled signed as LLVM prints it."""
    value &= (1 << type.bits) - 1
    if type.bits == 1:
        return Value(type, "true" if value else "false")
    return Value(type, str(value - (value >> (type.bits - 1) << type.bits)))


def vector(lanes):
    """A constant made of scalar constants."""
    return Value(lanes[0].type.times(len(lanes)), f"<{', '.join(map(str, lanes))}>")


def zero(type):
    return Value(type, "zeroinitializer")

"""The notation for the result and parameters of an x86 intrinsic, at any register width.

    "*f32 <- *f32:in+upper *f32 *f32:pass k round"

Types:
    i32, ptr, void, 4xi32    as in LLVM
    *i16     a whole register of i16
    Nxf32    one lane for each that a register holds of the signature's widest type
    Pxi8     the same, padded to 128 bits
    k        an integer with a mask bit for each of those lanes, and at least 8 bits
    A?       only at 512 bits
    A,B      a struct
Roles, after a colon:
    in       an operand of the formula; the default
    low      an operand, of which only lane 0 counts
    upper    the formula gives only lane 0, and the other lanes are copied from here
    pass     where disabled lanes come from; without one they are zero
    mask     which lanes are enabled; the default for `k`
    index    the offsets of a gather or scatter
Parameters that must be literals are named in IMMEDIATES.
"""

from __future__ import annotations

from ...ir import I8, I32, PTR, VOID, Int, int_type, struct_type, vector_type
from ...ir.types import BFLOAT, DOUBLE, FLOAT, compatible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Instruction, Type

CURRENT_ROUNDING = 4
# The type of each, and the values that have scalar code.
IMMEDIATES: dict[str, tuple[Type, Sequence[int]]] = {
    "imm8": (I8, range(256)),
    "imm32": (I32, range(256)),
    "nibble32": (I32, range(16)),
    "predicate8": (I8, range(32)),
    "predicate32": (I32, range(32)),
    "scale8": (I8, (1, 2, 4, 8)),
    "scale32": (I32, (1, 2, 4, 8)),
    # 8 is to nearest with no exceptions, 9 to 11 are down, up and towards zero.
    "mode": (I32, (CURRENT_ROUNDING, 8, 9, 10, 11)),
    # These two change nothing, so a formula is not told of them.
    "round": (I32, (CURRENT_ROUNDING, 8)),
    "sae": (I32, (CURRENT_ROUNDING, 8)),
}
_NAMED: dict[str, Type] = {"f32": FLOAT, "f64": DOUBLE, "bf16": BFLOAT, "ptr": PTR, "void": VOID}


class Parameter:
    __slots__ = ("type", "roles", "immediate")

    def __init__(self, type: Type, roles: list[str], immediate: str = "") -> None:
        self.type = type
        self.roles = roles
        self.immediate = immediate
        """A key of IMMEDIATES, or ""."""


class Signature:
    __slots__ = ("result", "parameters")

    def __init__(self, text: str, width: int) -> None:
        words = [each.removesuffix("?") for each in text.split() if width == 512 or each[-1] != "?"]
        sized = [each.partition(":")[0] for each in words if each[0] in "*NP" and "," not in each]
        count = width // max((_scalar(each.lstrip("*NPx")).bits for each in sized), default=width)
        members = [_type(each, width, count) for each in words[0].split(",")]
        self.result = members[0] if len(members) == 1 else struct_type(members)
        self.parameters = [_parameter(each, width, count) for each in words[2:]]

    def index_of(self, role: str) -> int | None:
        return next((at for at, each in enumerate(self.parameters) if role in each.roles), None)

    def fits(self, call: Instruction) -> bool:
        """Whether a call has these types, and a known value for each immediate but the rounding mode."""
        arguments = call.arguments
        if call.type is not self.result or len(arguments) != len(self.parameters):
            return False
        for parameter, argument in zip(self.parameters, arguments, strict=True):
            kind = parameter.immediate
            if not compatible(parameter.type, argument.type) or (kind and not isinstance(argument, Int)):
                return False
            if isinstance(argument, Int) and kind not in ("", "round") and not _allows(kind, argument):
                return False
        return True

    def rounds_to_nearest(self, call: Instruction) -> bool:
        return all(
            isinstance(argument, Int) and _allows("round", argument)
            for parameter, argument in zip(self.parameters, call.arguments, strict=True)
            if parameter.immediate == "round"
        )


def _allows(kind: str, argument: Int) -> bool:
    return argument.value in IMMEDIATES[kind][1]


def _parameter(word: str, width: int, count: int) -> Parameter:
    if word in IMMEDIATES:
        return Parameter(IMMEDIATES[word][0], [] if word in ("round", "sae") else ["in"], word)
    type, _, roles = word.partition(":")
    return Parameter(_type(type, width, count), (roles or ("mask" if type == "k" else "in")).split("+"))


def _type(word: str, width: int, count: int) -> Type:
    if word == "k":
        return int_type(max(8, count))
    length, _, name = word.replace("*", "*x").rpartition("x")
    lane = _scalar(name)
    if not length:
        return lane
    lengths = {"*": width // lane.bits, "N": count, "P": max(count, 128 // lane.bits)}
    return vector_type(lane, lengths.get(length) or int(length))


def _scalar(name: str) -> Type:
    return _NAMED.get(name) or int_type(int(name[1:]))

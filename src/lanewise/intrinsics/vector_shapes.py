"""Say in a few letters which types a row describes.

A signature is the result, a colon and the arguments, such as "T:TTml". The first `T` is a fixed-width vector,
and the other letters are relative to it.
"""

from __future__ import annotations

from ..ir import I1, I32, VOID, FloatType, Int, IntType, PointerType, Type
from ..ir.opcodes import FAST_MATH_FLAGS
from ..ir.types import compatible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..ir import Instruction

    Test = Callable[[Instruction], bool]


def _has_integer_lanes(type: Type, lanes: int, bits: int) -> bool:
    return type.lanes == lanes and isinstance(type.scalar, IntType) and type.scalar.bits == bits


_LETTERS: dict[str, Callable[[Type, Type], bool]] = {
    "T": compatible,
    # An element; a mask.
    "e": lambda type, model: compatible(type, model.scalar),
    "m": lambda type, model: _has_integer_lanes(type, model.lanes, 1),
    # As many lanes: of any type, of pointers, or of integers that are as wide, twice or half as wide.
    "S": lambda type, model: type.lanes == model.lanes,
    "P": lambda type, model: type.lanes == model.lanes and isinstance(type.scalar, PointerType),
    "I": lambda type, model: _has_integer_lanes(type, model.lanes, model.scalar.bits),
    "W": lambda type, model: _has_integer_lanes(type, model.lanes, 2 * model.scalar.bits),
    "H": lambda type, model: _has_integer_lanes(type, model.lanes, model.scalar.bits // 2),
    # Any number of lanes: of the same type, or of any.
    "E": lambda type, model: type.lanes > 0 and compatible(type.scalar, model.scalar),
    "V": lambda type, _: type.lanes > 0,
    # An integer; a constant one; a vector length; a boolean; a pointer; nothing; anything.
    "n": lambda type, _: isinstance(type, IntType),
    "c": lambda type, _: isinstance(type, IntType),
    "l": lambda type, _: type is I32,
    "b": lambda type, _: type is I1,
    "p": lambda type, _: isinstance(type, PointerType),
    "-": lambda type, _: type is VOID,
    "?": lambda *_: True,
}
_KINDS: dict[str, type[Type]] = {"": Type, "int": IntType, "float": FloatType}


def shape(signature: str, kind: str = "", also: Test | None = None) -> Test:
    """An `accepts` for a signature. The lanes of `T` may have to be "int" or "float"."""
    letters = signature.replace(":", "")

    def accepts(call: Instruction) -> bool:
        values = [call, *call.arguments]
        if len(values) != len(letters):
            return False
        model = values[letters.index("T")].type
        if not model.lanes or not isinstance(model.scalar, _KINDS[kind]):
            return False
        return all(
            _LETTERS[letter](value.type, model) and (letter != "c" or isinstance(value, Int))
            for letter, value in zip(letters, values, strict=True)
        ) and (also is None or also(call))

    return accepts


def immediate(call: Instruction, index: int) -> int:
    """The signed value of an argument that the signature has as `c`."""
    argument = call.arguments[index]
    assert isinstance(argument, Int)
    return argument.signed


def lane_count(call: Instruction, index: int = 0) -> int:
    return call.arguments[index].type.lanes


def fast_math(call: Instruction) -> tuple[str, ...]:
    return tuple([flag for flag in call.form.flags if flag in FAST_MATH_FLAGS])


def same_lane(call: Instruction, lane: int) -> Iterable[tuple[int, int]]:
    """The `reads` of a lane-wise operation."""
    return [(at, lane) for at, argument in enumerate(call.arguments) if argument.type.lanes]


def stated_alignment(call: Instruction, index: int) -> int:
    """The `align` attribute of an argument; 0 if it has none."""
    site = call.form.call
    return site.argument_attributes[index].number("align") if site else 0

"""The notation for the result and the parameters of an intrinsic.

    "*f32 <- *f32:in+upper *f32 *f32:pass k round"     for a name that tells the width of its register
    "NxW <- NxT NxT for i8 i16 i32"                    for an overloaded name

A type is an element, or a count of lanes, an `x` and an element. `A,B` is a struct.

Elements:
    i32, f16, bf16, f32, f64, ptr, void, mmx     as in LLVM
    anyint, anyptr, any                          any integer, any pointer, anything
    T          that of the first type with a T. What follows `for` says which it may be, or `anyfloat`
    I, W, H    the integer that is as wide as T, twice as wide, or half as wide
Counts:
    4          as in LLVM
    N          that of the first type with a plain N. `2N` and `4N` are multiples
    M          any
Where the name tells the register, N is how many of the signature's widest element it holds, and also:
    *i16       a whole register of i16
    Pxi8       N lanes, padded to 128 bits
    k          an integer with a mask bit for each of N lanes, and at least 8 bits
    A?         only at 512 bits
Roles, after a colon, for a formula:
    in         an operand; the default
    low        an operand, of which only lane 0 counts
    upper      the formula gives only lane 0, and the other lanes are copied from here
    pass       where disabled lanes come from; without one they are zero
    mask       which lanes are enabled; the default for `k`
    index      the offsets of a gather or scatter
    signed     on a scalar result: a narrower formula is extended by its sign, and not by zeros
Parameters that must be literals:
    imm        any integer
    left       a count from 0 to below the width of the result's lanes
    right      a count from 1 to that width
    lane       the number of a lane of the argument before it
    and those in IMMEDIATES.
"""

from __future__ import annotations

from ..ir import (
    I8,
    I32,
    PTR,
    VOID,
    FloatType,
    Int,
    IntType,
    PointerType,
    StructType,
    int_type,
    struct_type,
    vector_type,
)
from ..ir.types import BFLOAT, DOUBLE, FLOAT, HALF, X86_MMX, compatible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Final

    from ..ir import Instruction, Type, Value

    Test = Callable[[Instruction], bool]

CURRENT_ROUNDING: Final = 4
# The type of each, and the values that it may have.
IMMEDIATES: Final[dict[str, tuple[Type, Sequence[int]]]] = {
    "imm8": (I8, range(256)),
    "imm32": (I32, range(256)),
    "nibble32": (I32, range(16)),
    "predicate8": (I8, range(32)),
    "predicate32": (I32, range(32)),
    "scale8": (I8, (1, 2, 4, 8)),
    "scale32": (I32, (1, 2, 4, 8)),
    # 8 is to nearest with no exceptions, 9 to 11 are down, up and towards zero.
    "mode": (I32, (CURRENT_ROUNDING, 8, 9, 10, 11)),
    # A formula is not told of these two. A `round` may have other values, but then has no scalar code.
    "round": (I32, (CURRENT_ROUNDING, 8)),
    "sae": (I32, (CURRENT_ROUNDING, 8)),
}
_OF_ANY_WIDTH: Final = ("imm", "left", "right", "lane")
_ELEMENTS: Final[dict[str, Type]] = {
    "f16": HALF, "bf16": BFLOAT, "f32": FLOAT, "f64": DOUBLE, "ptr": PTR, "void": VOID,
    "mmx": X86_MMX,
}  # fmt: skip
# The width of each, in halves of T's.
_HALVES: Final = {"H": 1, "I": 2, "W": 4}


class TypePattern:
    """One word of a signature."""

    __slots__ = ("count", "element", "type", "roles", "immediate")

    def __init__(self, word: str, width: int = 0, lanes: int = 0) -> None:
        """`lanes` is N, if the name tells the `width` of its register."""
        word, _, roles = word.partition(":")
        self.immediate = word if word in IMMEDIATES or word in _OF_ANY_WIDTH else ""
        default = "" if word in ("round", "sae") else "mask" if word == "k" else "in"
        self.roles = (roles or default).split("+")
        self.count, self.element = _split(
            "anyint" if self.immediate else f"i{max(8, lanes)}" if word == "k" else word
        )
        self.type = (
            IMMEDIATES[word][0] if word in IMMEDIATES else _fixed(self.count, self.element, width, lanes)
        )
        """None if the pattern matches more than one."""

    def matches(self, type: Type, lanes: int, model: Type) -> bool:
        """`lanes` is N, and `model` is T."""
        if self.type is not None:
            return compatible(self.type, type)
        count, element = self.count, self.element
        if count:
            if not type.lanes or (count != "M" and type.lanes != _counted(count, lanes)):
                return False
            type = type.scalar
        if element in _HALVES:
            return isinstance(type, IntType) and 2 * type.bits == _HALVES[element] * model.bits
        return compatible(type, model) if element == "T" else _is_one(element, type)


class Prototype:
    """A signature that has been read."""

    __slots__ = ("results", "parameters", "_models")

    def __init__(self, text: str, width: int = 0) -> None:
        """`width` is that of the register, if the name tells it."""
        text, _, models = text.partition(" for ")
        words = [each.removesuffix("?") for each in text.split() if width == 512 or each[-1] != "?"]
        lanes = 0
        if width:
            sized = [
                _split(each.partition(":")[0])[1] for each in words if each[0] in "*NP" and "," not in each
            ]
            lanes = width // max([_bits(each) for each in sized], default=width)
        self.results = [TypePattern(each, width, lanes) for each in words[0].split(",")]
        """The members of a struct, or else one."""
        self.parameters = [TypePattern(each, width, lanes) for each in words[2:]]
        self._models = models.split() or ["any"]

    @property
    def result(self) -> Type | None:
        """None if it may be more than one."""
        members = [each.type for each in self.results if each.type is not None]
        if len(members) < len(self.results):
            return None
        return members[0] if len(members) == 1 else struct_type(members)

    def index_of(self, role: str) -> int | None:
        return next((at for at, each in enumerate(self.parameters) if role in each.roles), None)

    def fits(self, call: Instruction) -> bool:
        """Whether a call has these types, and an allowed value for each immediate."""
        arguments, result = call.arguments, call.type
        types = list(result.fields) if isinstance(result, StructType) and len(self.results) > 1 else [result]
        if len(types) != len(self.results) or len(arguments) != len(self.parameters):
            return False
        types += [each.type for each in arguments]
        patterns, lanes, model = self.results + self.parameters, 0, VOID
        for at, pattern in enumerate(patterns):
            if not lanes and pattern.count == "N":
                lanes = types[at].lanes
            if model is VOID and pattern.element == "T":
                model = types[at].scalar if pattern.count else types[at]
                if model is VOID or not any(_is_one(each, model) for each in self._models):
                    return False
        for at, pattern in enumerate(patterns):
            if not pattern.matches(types[at], lanes, model):
                return False
        for at, pattern in enumerate(self.parameters):
            if pattern.immediate and not _allows(pattern.immediate, result, arguments, at):
                return False
        return True

    def rounds_to_nearest(self, call: Instruction) -> bool:
        """Whether no `round` asks for another direction."""
        for at, pattern in enumerate(self.parameters):
            if pattern.immediate == "round" and immediate(call, at) not in IMMEDIATES["round"][1]:
                return False
        return True


class _LazyTest:
    """Few signatures are ever needed, so each is read when it is first asked."""

    __slots__ = ("_text", "_also", "_prototype")

    def __init__(self, text: str, also: Test | None) -> None:
        self._text = text
        self._also = also
        self._prototype: Prototype | None = None

    def accepts(self, call: Instruction) -> bool:
        if self._prototype is None:
            self._prototype = Prototype(self._text)
        return self._prototype.fits(call) and (self._also is None or self._also(call))


def matching(text: str, also: Test | None = None) -> Test:
    """An `accepts` for an overloaded name. `also` is asked only of a call that has the signature."""
    return _LazyTest(text, also).accepts


def immediate(call: Instruction, index: int) -> int:
    """The signed value of an argument that the signature has as a literal."""
    argument = call.arguments[index]
    assert isinstance(argument, Int)
    return argument.signed


def _allows(kind: str, result: Type, arguments: Sequence[Value], at: int) -> bool:
    argument = arguments[at]
    if not isinstance(argument, Int):
        return False
    if kind == "lane":
        return 0 <= argument.signed < arguments[at - 1].type.lanes
    if kind in ("left", "right"):
        return 0 <= argument.signed - (kind == "right") < result.scalar.bits
    return kind in ("imm", "round") or argument.value in IMMEDIATES[kind][1]


def _split(word: str) -> tuple[str, str]:
    """The count, which is "" for a scalar, and the element."""
    if word[0] == "*":
        return "*", word[1:]
    count, _, element = word.partition("x")
    return (count, element) if element else ("", word)


def _element(name: str) -> Type | None:
    return int_type(int(name[1:])) if name[0] == "i" else _ELEMENTS.get(name)


def _bits(name: str) -> int:
    element = _element(name)
    assert element is not None
    return element.bits


def _is_one(name: str, type: Type) -> bool:
    if name == "anyint":
        return isinstance(type, IntType)
    if name == "anyfloat":
        return isinstance(type, FloatType)
    if name == "anyptr":
        return isinstance(type, PointerType)
    return name == "any" or type is _element(name)


def _counted(count: str, lanes: int) -> int:
    return int(count[:-1] or "1") * lanes if count[-1] == "N" else int(count)


def _fixed(count: str, name: str, width: int, lanes: int) -> Type | None:
    element = _element(name)
    if element is None or not count:
        return element
    if count == "*":
        return vector_type(element, width // element.bits)
    if count == "P":
        return vector_type(element, max(lanes, 128 // element.bits))
    length = 0 if count == "M" else _counted(count, lanes)
    return vector_type(element, length) if length else None

"""Constants. They are interned by spelling, on their type or in their module; get them from here."""

from __future__ import annotations

from .errors import IRError
from .types import FloatType, IntType, PointerType, SequenceType, StructType, VectorType, member_type
from .values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from .forms import Form
    from .types import Type


class Constant(Value):
    """A constant that is only passed through, such as inline asm or `none`, and the base of all others."""

    __slots__ = ("_type",)

    def __init__(self, type: Type, ref: str) -> None:
        self._type = type
        self.ref = ref

    @property
    def type(self) -> Type:
        return self._type

    def member(self, index: int) -> Constant | None:
        """A lane, element or field; None if only running code can tell."""
        return None

    def members(self) -> list[Constant] | None:
        """All lanes, elements or fields; None if only running code can tell."""
        outer = self._type
        if isinstance(outer, VectorType) and outer.scalable:
            return None
        count = outer.count if isinstance(outer, SequenceType) else len(outer.parts)
        known = [member for member in map(self.member, range(count)) if member is not None]
        return known if len(known) == count and isinstance(outer, (SequenceType, StructType)) else None


class Int(Constant):
    """An integer. `value` is unsigned."""

    __slots__ = ("value", "signed")
    __match_args__: Final = ("value",)

    def __init__(self, type: IntType, value: int) -> None:
        self.value = value
        self.signed = signed = value - (value >> type.bits - 1 << type.bits)
        if type.bits == 1:
            super().__init__(type, "true" if value else "false")
        else:
            # Python refuses to write thousands of decimal digits.
            super().__init__(type, str(signed) if signed.bit_length() < 8192 else f"u0x{value:X}")


class Float(Constant):
    """A floating-point literal, kept as it was written."""

    __slots__ = ()

    @property
    def bits(self) -> int | None:
        """The encoding in the type's own width; None for a spelling that is not understood."""
        from .floats import literal_bits

        return literal_bits(self._type, self.ref)


class Null(Constant):
    """The null pointer."""

    __slots__ = ()


class Zero(Constant):
    """`zeroinitializer`, of a type that has no plainer zero."""

    __slots__ = ()

    def member(self, index: int) -> Constant | None:
        return zero(member_type(self._type, index))


class Undef(Constant):
    __slots__ = ()

    def member(self, index: int) -> Constant | None:
        return undef(member_type(self._type, index))


class Poison(Constant):
    __slots__ = ()

    def member(self, index: int) -> Constant | None:
        return poison(member_type(self._type, index))


class Aggregate(Constant):
    """A vector, array or struct, given member by member."""

    __slots__ = ("_members",)

    def __init__(self, type: Type, members: tuple[Constant, ...]) -> None:
        listed = ", ".join([f"{member._type.text} {member.ref}" for member in members])
        if isinstance(type, StructType):
            listed = f"{{ {listed} }}" if members else "{}"
            super().__init__(type, f"<{listed}>" if type.packed else listed)
        else:
            super().__init__(type, f"<{listed}>" if isinstance(type, VectorType) else f"[{listed}]")
        self._members = members

    def member(self, index: int) -> Constant | None:
        return self._members[index]

    def members(self) -> list[Constant] | None:
        return list(self._members)


class Splat(Constant):
    """A vector written `splat (i8 1)`. Only the parser makes these, since older LLVMs cannot read them."""

    __slots__ = ("lane",)

    def __init__(self, type: Type, lane: Constant) -> None:
        super().__init__(type, f"splat ({lane._type.text} {lane.ref})")
        self.lane = lane

    def member(self, index: int) -> Constant | None:
        return self.lane


class Bytes(Constant):
    """An array written `c"text"`."""

    __slots__ = ("data",)

    def __init__(self, type: Type, ref: str, data: bytes) -> None:
        super().__init__(type, ref)
        self.data = data

    def member(self, index: int) -> Constant | None:
        element = member_type(self._type, index)
        return integer(element, self.data[index]) if isinstance(element, IntType) else None


class Symbol(Constant):
    """The address of a function or global variable. `Module.symbols` says what it names."""

    __slots__ = ()


class Expression(Constant):
    """A constant expression. These are read and never made: each LLVM accepts fewer of them."""

    __slots__ = ("form", "operands")

    def __init__(self, ref: str, form: Form, operands: list[Constant]) -> None:
        super().__init__(form.type, ref)
        self.form = form
        self.operands = operands


def _interned(constant: Constant) -> Constant:
    return constant._type.constants.setdefault(constant.ref, constant)


def integer(type: Type, value: int) -> Int:
    """`value`, wrapped to the width of an integer type."""
    found = type.constants.get(value)
    if isinstance(found, Int):
        return found
    if not isinstance(type, IntType):
        raise IRError(f"{type} is not an integer type")
    made = type.constants[value] = (
        integer(type, value & type.mask) if value >> type.bits else Int(type, value)
    )
    return made


def float_literal(type: Type, text: str) -> Constant:
    return type.constants.get(text) or _interned(Float(type, text))


def float_of_bits(type: Type, bits: int) -> Constant:
    from .floats import bits_literal

    return float_literal(type, bits_literal(type, bits))


def undef(type: Type) -> Constant:
    return type.constants.get("undef") or _interned(Undef(type, "undef"))


def poison(type: Type) -> Constant:
    """The `poison` literal. Passes take theirs from `Dialect.unused`, since older LLVMs lack it."""
    return type.constants.get("poison") or _interned(Poison(type, "poison"))


def zero(type: Type) -> Constant:
    if isinstance(type, IntType):
        return integer(type, 0)
    if isinstance(type, PointerType):
        return _interned(Null(type, "null"))
    if isinstance(type, FloatType):
        return float_literal(type, "0.000000e+00") if type.bits <= 64 else float_of_bits(type, 0)
    return _interned(Zero(type, "zeroinitializer"))


def aggregate(type: Type, members: Sequence[Constant]) -> Constant:
    """A vector, array or struct of these members."""
    key = tuple(members)
    found = type.constants.get(key)
    if found is None:
        found = type.constants[key] = Aggregate(type, key)
    return found


def splat(type: Type, lane: Constant) -> Constant:
    """`lane` in every lane of a fixed-width vector type; `lane` itself for a scalar type."""
    return aggregate(type, [lane] * type.lanes) if type.lanes else lane

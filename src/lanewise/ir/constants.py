"""Constants. They are interned, so `is` compares them; get them from the functions below.

A constant lives only as long as a module or the program holds it. Those that name something, such as a
symbol or an expression, are in their module's own table.
"""

from __future__ import annotations

from .compiling import mypyc_attr, seal
from .errors import IRError
from .names import quoted, unescape
from .opcodes import CASTS, DIVISIONS
from .types import (
    I8,
    FloatType,
    IntType,
    PointerType,
    SequenceType,
    StructType,
    VectorType,
    array_type,
    compatible,
    member_type,
)
from .values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Final

    from .forms import Form
    from .types import Type

# Integers of a magnitude below this live as long as their type.
_SMALL: Final = 300


@mypyc_attr(weakrefs=True)
class Constant(Value):
    """A constant that is only passed through, such as `none` or a `blockaddress`, and the base of all
    others."""

    __slots__ = ("_type", "__weakref__")

    def __init__(self, type: Type, ref: str) -> None:
        self._type = type
        self._ref = ref

    @property
    def type(self) -> Type:
        return self._type

    @property
    def holds_expression(self) -> bool:
        """False only if it is no constant expression, and has none among its members."""
        return "(" in self._ref

    @property
    def may_be_poison(self) -> bool:
        """False only if no part of it is poison."""
        return "poison" in self._ref or (self.holds_expression and not isinstance(self, (Splat, Bytes)))

    @property
    def may_name_type_or_symbol(self) -> bool:
        """False only if it spells no named type, no vector type and no symbol."""
        return "@" in self._ref or "%" in self._ref or "<" in self._ref

    def inner_types(self) -> list[Type]:
        """Its own type, and those of all that its expressions are made of."""
        parts, found = [self], []
        for part in parts:
            found.append(part._type)
            if isinstance(part, Expression):
                found += [part.form.element] if part.form.element else []
                parts += part.operands
            elif isinstance(part, Aggregate) and (part.holds_expression or "*" in part._ref):
                parts += dict.fromkeys(part.members() or ())
        return found

    @property
    def may_trap(self) -> bool:
        """Whether it holds a division, as constant expressions could before LLVM 15."""
        parts = [self]
        for part in parts:
            if isinstance(part, Expression):
                if part.form.opcode in DIVISIONS:
                    return True
                parts += part.operands
            elif part.holds_expression:
                parts += dict.fromkeys(part.members() or ())
        return False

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
    """An integer. `value` is unsigned, and `signed` is not. `integer` makes one."""

    __slots__ = ("value", "signed")
    __match_args__: Final = ("value",)

    def __init__(self, type: IntType, value: int) -> None:
        signed = value - (value >> type.bits - 1 << type.bits)
        self.value = value
        self.signed = signed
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
    """`undef`."""

    __slots__ = ()

    def member(self, index: int) -> Constant | None:
        return undef(member_type(self._type, index))


class Poison(Constant):
    """`poison`."""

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
    """The address of a function or global variable. `Module.lookup` says what it names."""

    __slots__ = ()


class InlineAsm(Constant):
    """The callee of a call to inline assembly."""

    __slots__ = ()

    @property
    def assembly(self) -> str:
        """Its instructions."""
        return unescape('"' + self._ref.split('"')[1] + '"').decode("utf-8", "surrogateescape")

    @property
    def constraints(self) -> str:
        """Such as "=r,r,~{memory}"."""
        return self._ref.split('"')[3]


class Expression(Constant):
    """A constant expression, with a `form` and `operands` as an instruction has.

    Each release of LLVM accepts fewer of them. So a pass makes only casts, GEPs and opcodes that its input
    has. Translation also writes a scalable splat as older releases do.
    """

    __slots__ = ("form", "operands")

    def __init__(self, ref: str, form: Form, operands: Sequence[Constant]) -> None:
        super().__init__(form.type, ref)
        self.form = form
        self.operands = tuple(operands)


seal(Constant, "value signed lane data form operands")


def spell_expression(form: Form, operands: Sequence[Constant]) -> str:
    listed = [form.element.text] if form.element else []
    listed += [f"{operand.type.text} {operand.ref}" for operand in operands]
    listed += [] if form.element else [str(index) for index in form.indices]
    # The old `inrange` marked one index, and the form does not say which. It may be left out.
    words = [form.opcode, *[flag for flag in form.flags if flag != "inrange"], form.predicate]
    result = f" to {form.type.text}" if form.opcode in CASTS else ""
    return f"{' '.join(filter(None, words))} ({', '.join(listed)}{result})"


def _added(key: object, made: Constant) -> Any:
    return made._type.interned.add(key, made)


def _kept(made: Constant) -> Constant:
    return made._type.constants.setdefault(made._ref, made)


def integer(type: Type, value: int) -> Int:
    """`value`, wrapped to the width of an integer type."""
    found: object = type.constants.get(value)
    if isinstance(found, Int):
        return found
    if not isinstance(type, IntType):
        raise IRError(f"{type} is not an integer type")
    wrapped = value & type.mask if value >> type.bits else value
    found = type.interned.get(wrapped)
    made: Int = found if isinstance(found, Int) else _added(wrapped, Int(type, wrapped))
    if -_SMALL < value < _SMALL:
        type.constants[value] = made
    return made


def float_literal(type: Type, text: str) -> Constant:
    made: Constant = type.interned.get(text) or _added(text, Float(type, text))  # type: ignore[assignment]
    return made


def float_of_bits(type: Type, bits: int) -> Constant:
    """The floating-point constant with this encoding."""
    from .floats import bits_literal

    return float_literal(type, bits_literal(type, bits))


def floating(type: Type, value: float) -> Constant:
    """A `half`, `bfloat`, `float` or `double`, which must hold `value` exactly."""
    from .floats import FRACTION_BITS, from_python

    bits = from_python(value, type) if type in FRACTION_BITS else None
    if bits is None:
        raise IRError(f"{value!r} is not a constant of type {type}; `float_of_bits` takes an encoding")
    return float_of_bits(type, bits)


def undef(type: Type) -> Constant:
    """The `undef` of a type."""
    return type.constants.get("undef") or _kept(Undef(type, "undef"))


def poison(type: Type) -> Constant:
    """The `poison` literal. Passes take theirs from `Dialect.unused`, since older LLVMs lack it."""
    return type.constants.get("poison") or _kept(Poison(type, "poison"))


def zero(type: Type) -> Constant:
    """0, 0.0, `null` or `zeroinitializer`."""
    if isinstance(type, IntType):
        return integer(type, 0)
    if isinstance(type, PointerType):
        return _kept(Null(type, "null"))
    if isinstance(type, FloatType):
        return float_literal(type, "0.000000e+00") if type.bits <= 64 else float_of_bits(type, 0)
    return _kept(Zero(type, "zeroinitializer"))


def aggregate(type: Type, members: Sequence[Constant]) -> Constant:
    """A vector, array or struct of these members."""
    key = tuple([id(member) for member in members])
    found = type.interned.get(key)
    if isinstance(found, Constant):
        return found
    parts = type.parts
    count = type.count if isinstance(type, SequenceType) else len(parts)
    if len(members) != count or not isinstance(type, (SequenceType, StructType)):
        raise IRError(f"{type} does not have {len(members)} members")
    for index, member in enumerate(members):
        if not compatible(member._type, parts[index % len(parts)]):
            raise IRError(f"{member._type} {member._ref} cannot be member {index} of {type}")
    made: Constant = _added(key, Aggregate(type, tuple(members)))
    return made


def written_splat(type: Type, lane: Constant) -> Constant:
    made: Constant = _added(id(lane), Splat(type, lane))
    return made


def splat(type: Type, lane: Constant) -> Constant:
    """`lane` in every lane of a fixed-width vector type; `lane` itself for a scalar type."""
    return aggregate(type, [lane] * type.lanes) if type.lanes else lane


def byte_string(data: bytes, spelled: str = "") -> Constant:
    """An array of `i8`, written `c"text"`."""
    made = Bytes(array_type(I8, len(data)), spelled or "c" + quoted(data), data)
    found: Constant = _added(data, made)
    return found

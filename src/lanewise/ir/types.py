"""Types. They are interned, so `is` compares them; get them from the functions below."""

from __future__ import annotations

from .compiling import mypyc_attr, seal
from .errors import Error, IRError
from .interning import InternTable
from .names import name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Final

    from .constants import Constant

_TYPES: Final = InternTable()


@mypyc_attr(weakrefs=True)
class Type:
    """A type with no parts, such as `void` or `label`, and the base of all others. `str(type)` spells it."""

    __slots__ = ("text", "bits", "lanes", "scalar", "constants", "interned", "__weakref__")

    def __init__(self, text: str, bits: int = 0, lanes: int = 0, scalar: Type | None = None) -> None:
        self.text = text
        self.bits = bits
        """The width, or 0 where only a data layout knows it."""
        self.lanes = lanes
        """The lane count of a fixed-width vector; 0 for any other type, scalable vectors included."""
        self.scalar: Type = scalar or self
        """The element of a vector; the type itself otherwise."""
        # The few constants that live as long as their type, and all others.
        self.constants: dict[object, Constant] = {}
        self.interned = InternTable()

    def __repr__(self) -> str:
        return self.text

    @property
    def parts(self) -> Sequence[Type]:
        """The distinct places for a type directly inside a value of this one."""
        return ()

    @property
    def subtypes(self) -> Sequence[Type]:
        """All that it is directly made of: its parts, a pointee, a result and parameters."""
        return self.parts


class ByteType(Type):
    """`b8` and its kin, from LLVM 23: raw memory, which may hold a pointer, and is poison bit by bit."""

    __slots__ = ()


class TargetType(Type):
    """`target("name", ...)`, which is only passed through."""

    __slots__ = ("parameters",)

    def __init__(self, text: str, parameters: tuple[Type, ...]) -> None:
        super().__init__(text)
        self.parameters = parameters

    @property
    def subtypes(self) -> Sequence[Type]:
        return self.parameters


class IntType(Type):
    """`i1`, `i32` and so on. `int_type` makes one."""

    __slots__ = ()

    def __init__(self, bits: int) -> None:
        super().__init__(f"i{bits}", bits)

    @property
    def mask(self) -> int:
        """The number with all of its bits set."""
        return (1 << self.bits) - 1


class FloatType(Type):
    """`half`, `bfloat`, `float`, `double`, `x86_fp80`, `fp128` or `ppc_fp128`."""

    __slots__ = ()


class PointerType(Type):
    """`ptr`, or a typed pointer if it has a pointee."""

    __slots__ = ("address_space", "pointee")

    def __init__(self, address_space: int, pointee: Type | None) -> None:
        space = f" addrspace({address_space})" if address_space else ""
        super().__init__(f"ptr{space}" if pointee is None else f"{pointee.text}{space}*")
        self.address_space = address_space
        self.pointee = pointee

    @property
    def subtypes(self) -> Sequence[Type]:
        return () if self.pointee is None else (self.pointee,)


class SequenceType(Type):
    """A vector or an array."""

    __slots__ = ("element", "count")

    def __init__(
        self, text: str, element: Type, count: int, lanes: int = 0, scalar: Type | None = None
    ) -> None:
        super().__init__(text, lanes * element.bits, lanes, scalar)
        self.element = element
        self.count = count

    @property
    def parts(self) -> Sequence[Type]:
        return (self.element,)


class VectorType(SequenceType):
    """`<4 x i32>`, or `<vscale x 4 x i32>` if it is `scalable`. `vector_type` makes one."""

    __slots__ = ("scalable",)

    def __init__(self, element: Type, count: int, scalable: bool) -> None:
        text = f"<{'vscale x ' if scalable else ''}{count} x {element.text}>"
        super().__init__(text, element, count, 0 if scalable else count, element)
        self.scalable = scalable


class ArrayType(SequenceType):
    """`[4 x i32]`. `array_type` makes one."""

    __slots__ = ()


class StructType(Type):
    """A literal struct, or a named one, whose body is read on first use."""

    __slots__ = ("named", "_body", "_read")

    def __init__(self, text: str, read: Callable[[], StructBody | None] | None = None) -> None:
        super().__init__(text)
        self.named = text[0] == "%"
        self._body: StructBody | None = None
        self._read = read

    @property
    def name(self) -> str:
        """Without the `%`; "" for a literal struct."""
        return name_of(self.text) if self.named else ""

    @property
    def body(self) -> StructBody | None:
        """The fields and packedness; None for an opaque struct."""
        if self._read is not None:
            self._body = self._read()
            self._read = None
        return self._body

    def define(self, body: StructBody) -> None:
        """Give a struct from `Module.add_opaque_struct` its body."""
        if self._body is not None or self._read is not None:
            raise IRError(f"{self} is defined already")
        self._body = body

    @property
    def fields(self) -> tuple[Type, ...]:
        """An opaque struct has none."""
        body = self.body
        return body.fields if body else ()

    @property
    def packed(self) -> bool:
        """Whether it has no padding, as `<{ i8, i32 }>`."""
        body = self.body
        return body is not None and body.packed

    @property
    def parts(self) -> Sequence[Type]:
        return self.fields


class StructBody:
    __slots__ = ("fields", "packed")

    def __init__(self, fields: tuple[Type, ...], packed: bool) -> None:
        self.fields = fields
        self.packed = packed

    @property
    def text(self) -> str:
        inner = "{ " + ", ".join([field.text for field in self.fields]) + " }" if self.fields else "{}"
        return f"<{inner}>" if self.packed else inner


class FunctionType(Type):
    """`result`, `parameters`, and whether it is `variadic`. `function_type` makes one."""

    __slots__ = ("result", "parameters", "variadic")

    def __init__(self, result: Type, parameters: tuple[Type, ...], variadic: bool) -> None:
        listed = [parameter.text for parameter in parameters] + ["..."] * variadic
        super().__init__(f"{result.text} ({', '.join(listed)})")
        self.result = result
        self.parameters = parameters
        self.variadic = variadic

    @property
    def subtypes(self) -> Sequence[Type]:
        return (self.result, *self.parameters)


seal(Type, "text bits lanes scalar address_space pointee element count scalable result parameters variadic")


def _added(key: object, made: Type) -> Any:
    return _TYPES.add(key, made)


def int_type(bits: int) -> IntType:
    """The integer type of a width."""
    found = _TYPES.get(bits)
    if isinstance(found, IntType):
        return found
    if not 0 < bits < 1 << 24:
        raise IRError(f"an integer type cannot have {bits} bits")
    made: IntType = _added(bits, IntType(bits))
    return made


def byte_type(bits: int) -> Type:
    made: Type = _added(("b", bits), ByteType(f"b{bits}", bits))
    return made


def target_type(text: str, parameters: Sequence[Type]) -> Type:
    made: Type = _added((text, *map(id, parameters)), TargetType(text, tuple(parameters)))
    return made


def pointer_type(address_space: int = 0, pointee: Type | None = None) -> PointerType:
    """`ptr`, or with a `pointee` a typed pointer. `Dialect.pointer_to` gives the kind that a module has."""
    key = ("*", address_space, id(pointee))
    found = _TYPES.get(key)
    if isinstance(found, PointerType):
        return found
    made: PointerType = _added(key, PointerType(address_space, pointee))
    return made


def vector_type(element: Type, count: int, scalable: bool = False) -> VectorType:
    """`<count x element>`."""
    key = (id(element), count, scalable)
    found = _TYPES.get(key)
    if isinstance(found, VectorType):
        return found
    if count < 1:
        raise IRError("a vector needs at least one lane")
    if element in (VOID, LABEL) or isinstance(element, (SequenceType, StructType, FunctionType)):
        raise IRError(f"a vector cannot hold {element}")
    made: VectorType = _added(key, VectorType(element, count, scalable))
    return made


def array_type(element: Type, count: int) -> ArrayType:
    """`[count x element]`."""
    key = (id(element), count)
    found = _TYPES.get(key)
    if isinstance(found, ArrayType):
        return found
    made: ArrayType = _added(key, ArrayType(f"[{count} x {element.text}]", element, count))
    return made


def struct_type(fields: Sequence[Type], packed: bool = False) -> StructType:
    """A literal struct. `Module.add_struct` makes a named one."""
    key = ("{", packed, *[id(field) for field in fields])
    found = _TYPES.get(key)
    if isinstance(found, StructType):
        return found
    body = StructBody(tuple(fields), packed)
    made = StructType(body.text)
    made.define(body)
    added: StructType = _added(key, made)
    return added


def function_type(result: Type, parameters: Sequence[Type], variadic: bool = False) -> FunctionType:
    """The type of a function. With `variadic`, it ends in `...`."""
    key = ("(", variadic, id(result), *[id(parameter) for parameter in parameters])
    found = _TYPES.get(key)
    if isinstance(found, FunctionType):
        return found
    made: FunctionType = _added(key, FunctionType(result, tuple(parameters), variadic))
    return made


def shaped_like(model: Type, scalar: Type) -> Type:
    """`scalar`, or a vector of it if `model` is a vector."""
    return vector_type(scalar, model.count, model.scalable) if isinstance(model, VectorType) else scalar


def member_type(outer: Type, index: int) -> Type:
    """The type at `index` in a struct, an array or a vector."""
    if isinstance(outer, SequenceType):
        return outer.element
    if isinstance(outer, StructType) and 0 <= index < len(outer.fields):
        return outer.fields[index]
    raise IRError(f"{outer} has no member {index}")


def compatible(one: Type, other: Type) -> bool:
    """Whether two types are equal but for their pointees, which LLVM 16 and later read and ignore."""
    if one is other:
        return True
    if isinstance(one, PointerType):
        return isinstance(other, PointerType) and one.address_space == other.address_space
    if type(one) is not type(other) or "*" not in one.text:
        return False
    if isinstance(one, SequenceType) and isinstance(other, SequenceType):
        return (one.count, one.lanes) == (other.count, other.lanes) and compatible(one.element, other.element)
    if isinstance(one, StructType) and isinstance(other, StructType) and not (one.named or other.named):
        same_shape = one.packed == other.packed and len(one.fields) == len(other.fields)
        return same_shape and all(map(compatible, one.fields, other.fields))
    return False


def inner_types_first(root: Type, known: Callable[[Type], bool]) -> list[Type]:
    """`root` and the types inside it that are not yet `known`, each after its parts.

    Named structs nest to any depth, so whatever is computed from parts is computed in this order.
    """
    done: dict[Type, None] = {}
    open_types: set[Type] = set()
    stack = [(root, False)]
    while stack:
        current, finished = stack.pop()
        if finished:
            done[current] = None
        elif current not in done and not known(current):
            if current in open_types:
                raise Error(f"the type {current} contains itself")
            open_types.add(current)
            stack.append((current, True))
            stack += [(part, False) for part in current.parts]
    return list(done)


VOID: Final = Type("void")
LABEL: Final = Type("label")
TOKEN: Final = Type("token")
METADATA: Final = Type("metadata")
X86_MMX: Final = Type("x86_mmx", 64)
X86_AMX: Final = Type("x86_amx", 8192)
I1: Final = int_type(1)
I8: Final = int_type(8)
I16: Final = int_type(16)
I32: Final = int_type(32)
I64: Final = int_type(64)
HALF: Final = FloatType("half", 16)
BFLOAT: Final = FloatType("bfloat", 16)
FLOAT: Final = FloatType("float", 32)
DOUBLE: Final = FloatType("double", 64)
X86_FP80: Final = FloatType("x86_fp80", 80)
FP128: Final = FloatType("fp128", 128)
PPC_FP128: Final = FloatType("ppc_fp128", 128)
PTR: Final = pointer_type()

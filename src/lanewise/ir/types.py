"""Types. They are interned, so `is` compares them; get them from the functions below."""

from __future__ import annotations

from .errors import Error, IRError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Final

    from .constants import Constant

_SHARED: dict[object, Type] = {}


class Type:
    """A type with no parts, such as `void` or `label`, and the base of all others."""

    __slots__ = ("text", "bits", "lanes", "scalar", "home", "constants")

    def __init__(self, text: str, bits: int = 0, home: dict[object, Type] = _SHARED) -> None:
        self.text = text
        self.bits = bits
        """The width, or 0 where only a data layout knows it."""
        self.lanes = 0
        """The lane count of a fixed-width vector; 0 for any other type, scalable vectors included."""
        self.scalar: Type = self
        """The element of a vector; the type itself otherwise."""
        # Types made from a named struct are interned with it, so they die with its module.
        self.home = home
        self.constants: dict[object, Constant] = {}

    def __repr__(self) -> str:
        return self.text

    @property
    def parts(self) -> Sequence[Type]:
        """The distinct places for a type directly inside a value of this one."""
        return ()


class IntType(Type):
    __slots__ = ()

    def __init__(self, bits: int) -> None:
        super().__init__(f"i{bits}", bits)

    @property
    def mask(self) -> int:
        """Not kept, since it can take a megabyte."""
        return (1 << self.bits) - 1


class FloatType(Type):
    __slots__ = ()


class PointerType(Type):
    """`ptr`, or a typed pointer if it has a pointee."""

    __slots__ = ("address_space", "pointee")

    def __init__(self, address_space: int, pointee: Type | None) -> None:
        space = f" addrspace({address_space})" if address_space else ""
        if pointee is None:
            super().__init__(f"ptr{space}")
        else:
            super().__init__(f"{pointee.text}{space}*", 0, pointee.home)
        self.address_space = address_space
        self.pointee = pointee


class SequenceType(Type):
    """A vector or an array."""

    __slots__ = ("element", "count")

    def __init__(self, text: str, element: Type, count: int) -> None:
        super().__init__(text, 0, element.home)
        self.element = element
        self.count = count

    @property
    def parts(self) -> Sequence[Type]:
        return (self.element,)


class VectorType(SequenceType):
    __slots__ = ("scalable",)

    def __init__(self, element: Type, count: int, scalable: bool) -> None:
        super().__init__(f"<{'vscale x ' if scalable else ''}{count} x {element.text}>", element, count)
        self.scalable = scalable
        self.scalar = element
        if not scalable:
            self.lanes = count
            self.bits = count * element.bits


class ArrayType(SequenceType):
    __slots__ = ()


class StructType(Type):
    """A literal struct, or a named one, whose body is read on first use."""

    __slots__ = ("named", "_body", "_read")

    def __init__(
        self, text: str, home: dict[object, Type], read: Callable[[], StructBody | None] | None = None
    ) -> None:
        super().__init__(text, 0, home)
        self.named = text[0] == "%"
        self._body: StructBody | None = None
        self._read = read

    @property
    def body(self) -> StructBody | None:
        """The fields and packedness; None for an opaque struct."""
        if self._read is not None:
            self._body = self._read()
            self._read = None
        return self._body

    def define(self, body: StructBody) -> None:
        self._body, self._read = body, None

    @property
    def fields(self) -> tuple[Type, ...]:
        body = self.body
        return body.fields if body else ()

    @property
    def packed(self) -> bool:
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
    __slots__ = ("result", "parameters", "variadic")

    def __init__(self, result: Type, parameters: tuple[Type, ...], variadic: bool) -> None:
        listed = [parameter.text for parameter in parameters] + ["..."] * variadic
        super().__init__(f"{result.text} ({', '.join(listed)})", 0, _home((result, *parameters)))
        self.result = result
        self.parameters = parameters
        self.variadic = variadic


def _home(parts: Sequence[Type]) -> dict[object, Type]:
    for part in parts:
        if part.home is not _SHARED:
            return part.home
    return _SHARED


def int_type(bits: int) -> IntType:
    found = _SHARED.get(bits)
    if not isinstance(found, IntType):
        if not 0 < bits < 1 << 24:
            raise IRError(f"an integer type cannot have {bits} bits")
        found = _SHARED[bits] = IntType(bits)
    return found


def opaque_type(text: str, bits: int = 0) -> Type:
    """A type that is only passed through, such as `x86_amx`, `b8` or `target("spirv.Image")`."""
    return _SHARED.setdefault(text, Type(text, bits))


def pointer_type(address_space: int = 0, pointee: Type | None = None) -> PointerType:
    home, key = _SHARED if pointee is None else pointee.home, ("*", address_space, pointee)
    found = home.get(key)
    if not isinstance(found, PointerType):
        found = home[key] = PointerType(address_space, pointee)
    return found


def vector_type(element: Type, count: int, scalable: bool = False) -> VectorType:
    key = (element, count, scalable)
    found = element.home.get(key)
    if not isinstance(found, VectorType):
        if count < 1:
            raise IRError("a vector needs at least one lane")
        if element in (VOID, LABEL) or isinstance(element, (SequenceType, StructType, FunctionType)):
            raise IRError(f"a vector cannot hold {element}")
        found = element.home[key] = VectorType(element, count, scalable)
    return found


def array_type(element: Type, count: int) -> ArrayType:
    found = element.home.get((element, count))
    if not isinstance(found, ArrayType):
        found = element.home[element, count] = ArrayType(f"[{count} x {element.text}]", element, count)
    return found


def struct_type(fields: Sequence[Type], packed: bool = False) -> StructType:
    """A literal struct. `Module.add_struct` makes a named one."""
    home, key = _home(fields), ("{", packed, *fields)
    found = home.get(key)
    if not isinstance(found, StructType):
        body = StructBody(tuple(fields), packed)
        found = home[key] = StructType(body.text, home)
        found.define(body)
    return found


def function_type(result: Type, parameters: Sequence[Type], variadic: bool = False) -> FunctionType:
    home, key = _home((result, *parameters)), ("(", variadic, result, *parameters)
    found = home.get(key)
    if not isinstance(found, FunctionType):
        found = home[key] = FunctionType(result, tuple(parameters), variadic)
    return found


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


VOID: Final = opaque_type("void")
LABEL: Final = opaque_type("label")
TOKEN: Final = opaque_type("token")
METADATA: Final = opaque_type("metadata")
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

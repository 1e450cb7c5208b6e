"""What a consumer cannot pass goes through a struct in the caller's frame, which the last argument points to.

    { i32, i32 } @f(i64 %a, ..., i64 %f)    ->    void @f(i64 %a, ..., i64 %d, ptr %spilled)

The callee loads its arguments first and stores its results last, and the caller does the reverse, with
nothing in between. So all the calls in one function can share a struct, and recursion does no harm.
"""

from __future__ import annotations

from ...ir import ArrayType, Builder, PointerType, StructType, struct_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeVar

    from ...consumers.consumer import Consumer
    from ...ir import Argument, Attributes, Module, Type, Value

    Item = TypeVar("Item")

# These mean something only on an argument of its own.
_PINNING = frozenset("byval byref sret nest swiftself swiftasync swifterror inreg".split())


class Spill:
    """`types` and `attributes` are those of the arguments once they are split.

    `results` go through memory.
    """

    __slots__ = ("places", "struct", "pointer", "_module")

    def __init__(
        self,
        module: Module,
        consumer: Consumer | None,
        types: Sequence[Type],
        attributes: Sequence[Attributes],
        results: Sequence[Type],
    ) -> None:
        self._module = module
        self.places = _places(module, consumer, types, attributes, bool(results)) if consumer else {}
        """For each argument that is spilled, by position, its field."""
        self.struct = struct_type([*[types[at] for at in self.places], *results])
        space = module.layout.alloca_address_space if module.layout else 0
        self.pointer = [module.dialect.pointer_to(self.struct, space)] if self.struct.fields else []
        """The type of the further argument, if there is one."""

    def passed(self, listed: Sequence[Item]) -> list[Item]:
        """Those of the arguments' types, attributes or values that are not spilled."""
        return [each for at, each in enumerate(listed) if at not in self.places]

    def _align(self, type: Type) -> int:
        """0, which leaves it to the reader, unless every LLVM agrees."""
        layout = self._module.layout
        return (
            layout.align(type)
            if layout and type.bits <= 64 and not type.parts and layout.is_sized(type)
            else 0
        )

    def _store(self, builder: Builder, room: Value, field: int, value: Value) -> None:
        builder.store(
            value, builder.gep(self.struct, room, (0, field), f"spilled.{field}"), self._align(value.type)
        )

    def _load(self, builder: Builder, room: Value, field: int, name: str) -> Value:
        type = self.struct.fields[field]
        return builder.load(
            type, builder.gep(self.struct, room, (0, field), f"spilled.{field}"), self._align(type), name
        )

    def send_arguments(self, builder: Builder, room: Value, values: Sequence[Value]) -> list[Value]:
        """The arguments of the call."""
        for at, field in self.places.items():
            self._store(builder, room, field, values[at])
        return [*self.passed(values), room]

    def receive_argument(self, builder: Builder, room: Value, at: int, name: str) -> Value:
        return self._load(builder, room, self.places[at], name)

    def send_results(self, builder: Builder, room: Value, values: Sequence[Value]) -> None:
        for field, value in enumerate(values, len(self.places)):
            self._store(builder, room, field, value)

    def receive_results(self, builder: Builder, room: Value, name: str) -> list[Value]:
        fields = range(len(self.places), len(self.struct.fields))
        return [self._load(builder, room, field, f"{name}.{at}") for at, field in enumerate(fields)]


class SpillRooms:
    """One caller's structs. `builder` has their allocas, for its entry block."""

    __slots__ = ("builder", "_rooms")

    def __init__(self, module: Module) -> None:
        self.builder = Builder(module)
        self._rooms: dict[Type, Value] = {}

    def room_for(self, spill: Spill) -> Value:
        if spill.struct not in self._rooms:
            self._rooms[spill.struct] = _alloca(self.builder, spill.struct, 0, "spilled")
        return self._rooms[spill.struct]


def _alloca(builder: Builder, type: Type, align: int, name: str) -> Value:
    layout = builder.module.layout
    return builder.alloca(type, align, name, layout.alloca_address_space if layout else 0)


def copied_type(argument: Argument) -> Type | None:
    """What a `byval` argument points to, if a copy of it in the callee's frame can take its place."""
    layout, pointer, byval = argument.function.module.layout, argument.type, argument.attributes.find("byval")
    if layout is None or byval is None or not isinstance(pointer, PointerType):
        return None
    # Before LLVM 12, the pointer's type may say it.
    type = byval.type or pointer.pointee
    return (
        type
        if type and layout.is_sized(type) and pointer.address_space == layout.alloca_address_space
        else None
    )


def copy_of(builder: Builder, pointer: Value, argument: Argument) -> Value:
    """The copy that the call used to make for a `byval` argument."""
    from ...splitting.rules.bulk import call_on_bytes

    type, layout = copied_type(argument), builder.module.layout
    assert type is not None and layout is not None
    known = argument.attributes.number("align")
    copy = _alloca(builder, type, max(known, layout.align(type)), f"{argument.stem}.copy")
    call_on_bytes(builder, "memcpy", copy, pointer, layout.size(type), known)
    return copy


def _places(
    module: Module,
    consumer: Consumer,
    types: Sequence[Type],
    attributes: Sequence[Attributes],
    has_results: bool,
) -> dict[int, int]:
    """Each aggregate that it does not take, and then the last arguments, until there is room."""
    layout = module.layout
    free = [
        at
        for at, each in enumerate(types)
        if not attributes[at].among(_PINNING) and (layout is None or layout.is_sized(each))
    ]
    spilled = {
        at for at in free if isinstance(types[at], (ArrayType, StructType)) and not consumer.aggregates
    }
    most = consumer.max_arguments
    while free and most is not None and len(types) - len(spilled) + (has_results or bool(spilled)) > most:
        spilled.add(free.pop())
    return {at: field for field, at in enumerate(sorted(spilled))}

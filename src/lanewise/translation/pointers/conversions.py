"""Make a pointer of one type from a pointer of another: by a GEP where there is a path, and else by a
cast."""

from __future__ import annotations

from ...ir import (
    I32,
    I64,
    Builder,
    Constant,
    Null,
    Poison,
    StructType,
    Undef,
    Zero,
    integer,
    poison,
    undef,
    zero,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Form, Instruction, Module, Type, Value
    from .places import Places, TypedPlace
    from .pointees import Pointees


class Pointer:
    """A typed pointer, or a vector of them."""

    __slots__ = ("value", "place", "origin", "others")

    def __init__(self, value: Value, place: TypedPlace, origin: Value) -> None:
        self.value = value
        self.place = place
        self.origin = origin
        """The value that it was made from, after which each conversion goes."""
        self.others: dict[Type, Pointer] | None = None
        """Its conversions, by pointee."""


class Converter:
    __slots__ = ("following", "builder", "_module", "_places", "_pointees")

    def __init__(self, module: Module, places: Places, pointees: Pointees) -> None:
        self.following: dict[Value, list[Instruction]] = {}
        """The new instructions that go after each value of the function."""
        self.builder = Builder(module)
        self._module = module
        self._places = places
        self._pointees = pointees

    def _make(self, form: Form, operands: list[Value], origin: Value, suffix: str) -> Value:
        constants = [each for each in operands if isinstance(each, Constant)]
        if len(constants) == len(operands):
            return self._module.expression(form, constants)
        self.builder.out = self.following.setdefault(origin, [])
        return self.builder.add(form, operands, f"%{origin.stem}.{suffix}")

    def to(self, pointer: Pointer, place: TypedPlace) -> Pointer:
        """A pointer to the same address whose type is that of a pointer to `place`."""
        pointees = self._pointees
        wanted = pointees.typed(place)
        if pointees.typed(pointer.place) is wanted:
            return pointer
        if pointer.others is None:
            pointer.others = {}
        found = pointer.others.get(wanted)
        if found is None:
            found = pointer.others[wanted] = Pointer(self._converted(pointer, place), place, pointer.origin)
        return found

    def _converted(self, pointer: Pointer, place: TypedPlace) -> Value:
        value, pointees, path = pointer.value, self._pointees, [0]
        type = pointees.pointer(value.type, place)
        if isinstance(value, (Null, Zero, Undef, Poison)):
            return filler_like(value, type)
        inner = self._places.descend(pointer.place, 0, place.type, path) if not value.type.lanes else None
        if inner is not None and pointees.typed(inner) is pointees.typed(place):
            # The address of an object is in bounds, and libraries look for that word.
            form, operands = self.address(pointer, path, ("inbounds",) * isinstance(value, Constant))
            return self._make(form, operands, pointer.origin, "first")
        return self._make(self.builder.form("bitcast", (value,), type), [value], pointer.origin, "cast")

    def address(self, base: Pointer, path: Sequence[int], flags: tuple[str, ...]) -> tuple[Form, list[Value]]:
        """A GEP with constant indices."""
        element = self._pointees.typed(base.place)
        operands: list[Value] = [base.value, integer(I64, path[0])]
        place, fields = base.place, []
        for index in path[1:]:
            is_field = isinstance(place.type, StructType)
            operands.append(integer(I32 if is_field else I64, index))
            fields.append(index if is_field else -1)
            place = self._places.members(place)[index if is_field else 0]
        return self.builder.form(
            "getelementptr", operands, None, flags, "", element, 0, tuple(fields)
        ), operands


def filler_like(constant: Value, type: Type) -> Constant:
    """Zero, undef or poison."""
    return (
        undef(type)
        if isinstance(constant, Undef)
        else poison(type)
        if isinstance(constant, Poison)
        else zero(type)
    )

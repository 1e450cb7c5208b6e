"""The typed form of each instruction and constant."""

from __future__ import annotations

from ...ir import (
    I8,
    Aggregate,
    ArrayType,
    Constant,
    Expression,
    Form,
    Int,
    Null,
    Poison,
    Splat,
    Symbol,
    Undef,
    Zero,
    aggregate,
)
from .conversions import Converter, Pointer, filler_like
from .evidence import is_scaled_by_bytes, member_place
from .places import is_pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ...ir import Module, Type, Value
    from .evidence import Evidence
    from .places import Places, TypedPlace
    from .pointees import Pointees

_LARGEST_OFFSET: Final = 1 << 31
# The operands and the result of these that are pointers have one pointee.
_MOVES: Final = (
    "select",
    "freeze",
    "bitcast",
    "addrspacecast",
    "extractelement",
    "insertelement",
    "shufflevector",
)


class Retyped:
    __slots__ = ("form", "operands", "place")

    def __init__(self, form: Form, operands: list[Value], place: TypedPlace | None = None) -> None:
        self.form = form
        self.operands = operands
        self.place = place
        """What the result points to, if it is a pointer."""


class Operations:
    __slots__ = ("module", "places", "pointees", "evidence", "converter", "pointers", "renamed", "_constants")

    def __init__(self, module: Module, places: Places, pointees: Pointees, evidence: Evidence) -> None:
        self.module = module
        self.places = places
        self.pointees = pointees
        self.evidence = evidence
        self.converter = Converter(module, places, pointees)
        self.pointers: dict[Value, Pointer] = {}
        """What each pointer of the input has become."""
        self.renamed: dict[Value, Value] = {}
        """The arguments that hold pointers and are none."""
        self._constants: dict[tuple[Constant, TypedPlace], Constant] = {}

    def pointer(self, value: Value) -> Pointer:
        found = self.pointers.get(value)
        if found is None:
            assert isinstance(value, Constant)
            found = self.pointers[value] = self._constant_pointer(value)
        return found

    def chosen(self, value: Value) -> TypedPlace:
        """What its own uses say that a pointer points to."""
        spot = self.evidence.spots.get(value)
        return self.places.bytes if spot is None or spot.offset else self.pointees.of_shape(spot.shape)

    def natural(self, value: Value) -> Value:
        """A value in the type that it has come to have."""
        found = self.pointers.get(value)
        if found is not None:
            return found.value
        if not isinstance(value, Constant):
            return self.renamed.get(value, value) if self.renamed else value
        return (
            self.pointer(value).value
            if is_pointer(value.type)
            else self.constant(value, self.places.plain(value.type))
        )

    def pointing_to(self, value: Value, pointee: TypedPlace) -> Value:
        if isinstance(value, (Aggregate, Splat)):
            members = [self.pointing_to(each, pointee) for each in value.members() or ()]
            return aggregate(
                self.pointees.pointer(value.type, pointee),
                [each for each in members if isinstance(each, Constant)],
            )
        pointer = self.pointer(value)
        if self.pointees.typed(pointer.place) is self.pointees.typed(pointee):
            return pointer.value
        return self.converter.to(self._view(value, pointee.type, pointee), pointee).value

    def held_in(self, value: Value, place: TypedPlace) -> Value:
        """A value in the type of a place."""
        if is_pointer(place.type):
            return self.pointing_to(value, self.pointees.pointee(place))
        return self.constant(value, place) if isinstance(value, Constant) else self.natural(value)

    def constant(self, value: Constant, place: TypedPlace) -> Constant:
        if isinstance(value, Int) or not (
            "ptr" in value.ref or "null" in value.ref or self.places.has_pointers(value.type)
        ):
            return value
        found = self._constants.get((value, place))
        if found is None:
            found = self._constants[value, place] = self._constant(value, place)
        return found

    def _constant(self, value: Constant, place: TypedPlace) -> Constant:
        type = self.pointees.typed(place)
        if isinstance(value, (Null, Zero, Undef, Poison)):
            return filler_like(value, type)
        made: Value = value
        if is_pointer(value.type):
            made = self.held_in(value, place)
        elif isinstance(value, Expression):
            made = self._expression(value).value
        elif isinstance(value, (Aggregate, Splat)) and (members := value.members()) is not None:
            inner = [self.places.plain(type.scalar)] if type.lanes else self.places.members(place)
            made = aggregate(
                type, [self.constant(each, inner[at % len(inner)]) for at, each in enumerate(members)]
            )
        assert isinstance(made, Constant)
        return made

    def _expression(self, expression: Expression) -> Pointer:
        new = self.retyped(expression, expression.form, expression.operands)
        made = self.module.expression(new.form, [each for each in new.operands if isinstance(each, Constant)])
        return Pointer(made, new.place or self.places.bytes, made)

    def _constant_pointer(self, value: Constant) -> Pointer:
        if isinstance(value, Expression):
            return self._expression(value)
        place, module = self.places.bytes, self.module
        if isinstance(value, Symbol) or value.ref.startswith(("dso_local_equivalent", "no_cfi")):
            place = self.evidence.symbols.get(value.ref[value.ref.index("@") :], place)
        type = self.pointees.pointer(value.type, place)
        if isinstance(value, (Null, Zero, Undef, Poison)):
            made: Value = filler_like(value, type)
        elif isinstance(value, (Aggregate, Splat)):
            made = self.pointing_to(value, place)
        else:
            made = module.interned((Symbol if isinstance(value, Symbol) else Constant)(type, value.ref))
        return Pointer(made, place, made)

    def _view(self, value: Value, type: Type, exactly: TypedPlace | None) -> Pointer:
        """The pointer as it is, or as its uses would have it, if a type is at the start of only that."""
        pointer, places = self.pointer(value), self.places
        if isinstance(value, Constant) or places.descend(pointer.place, 0, type) is not None:
            return pointer
        chosen = self.chosen(value)
        inner = places.descend(chosen, 0, type)
        fits = inner is not None and (
            exactly is None or self.pointees.typed(inner) is self.pointees.typed(exactly)
        )
        return self.converter.to(pointer, chosen) if fits and not pointer.value.type.lanes else pointer

    def _reach(self, user: Value, value: Value, type: Type, is_value: bool) -> Pointer:
        """A pointer to a type. The pointers in that have whatever pointees they have there."""
        places = self.places
        if isinstance(value, (Aggregate, Splat)):
            made = self.pointing_to(value, places.plain(type))
            return Pointer(made, places.plain(type), made)
        view = self._view(value, type, None)
        place = places.descend(view.place, 0, type) or self.evidence.accessed.get(user) or places.plain(type)
        return self.converter.to(view, places.plain(type) if is_value and not is_pointer(type) else place)

    def retyped(self, user: Value, form: Form, operands: Sequence[Value]) -> Retyped:
        """Of anything but a call, a PHI or a `ret`."""
        opcode, places, pointees = form.opcode, self.places, self.pointees
        if opcode == "getelementptr":
            return self._address(user, form, operands)
        if opcode == "load" or opcode == "va_arg":
            source = (
                self._reach(user, operands[0], form.type, True)
                if opcode == "load"
                else self.converter.to(self.pointer(operands[0]), places.bytes)
            )
            held = source.place if opcode == "load" else places.plain(form.type)
            return self._result(
                form,
                [source.value],
                pointees.typed(held),
                pointees.pointee(held) if is_pointer(form.type) else None,
            )
        if opcode == "store":
            target = self._reach(user, operands[1], form.operand_types[0], True)
            return self._result(form, [self.held_in(operands[0], target.place), target.value], None, None)
        if opcode == "atomicrmw" or opcode == "cmpxchg":
            plain = places.plain(form.operand_types[1])
            new = [
                self.pointing_to(operands[0], plain),
                *[self.held_in(each, plain) for each in operands[1:]],
            ]
            return self._result(form, new, None, places.bytes if is_pointer(form.type) else None)
        if opcode == "alloca":
            assert form.element is not None
            place = self.evidence.accessed.get(user) or places.plain(form.element)
            new = [self.natural(each) for each in operands]
            return Retyped(
                self._form(form, new, pointees.pointer(form.type, place), pointees.typed(place)), new, place
            )
        if opcode == "extractvalue" or opcode == "insertvalue":
            member = member_place(places, form.operand_types[0], form.indices)
            new = [self.natural(operands[0]), *[self.held_in(each, member) for each in operands[1:]]]
            return self._result(form, new, None, pointees.pointee(member) if is_pointer(form.type) else None)
        if is_pointer(form.type) or (opcode == "icmp" and is_pointer(form.operand_types[0])):
            return self._move(user, form, operands)
        if opcode == "landingpad":
            new = [self.held_in(each, places.plain(each.type)) for each in operands]
        else:
            new = [self.natural(each) for each in operands]
        return self._result(form, new, pointees.typed(places.plain(form.type)), None)

    def _move(self, user: Value, form: Form, operands: Sequence[Value]) -> Retyped:
        """A compare of pointers, or what makes a pointer from others or from an integer."""
        typed, types = self.pointees.typed, form.operand_types
        given = [
            self.pointer(each).place
            for at, each in enumerate(operands)
            if is_pointer(types[at]) and not (isinstance(each, Constant) and "@" not in each.ref)
        ]
        agree = bool(given) and all(typed(each) is typed(given[0]) for each in given)
        place = given[0] if agree or (given and form.opcode == "icmp") else self.chosen(user)
        new = [
            self.pointing_to(each, place) if is_pointer(types[at]) else self.natural(each)
            for at, each in enumerate(operands)
        ]
        if form.opcode == "icmp":
            return self._result(form, new, None, None)
        return self._result(form, new, self.pointees.pointer(form.type, place), place)

    def _form(
        self, form: Form, operands: list[Value], type: Type | None, element: Type | None = None
    ) -> Form:
        return self.converter.builder.form(
            form.opcode, operands, type, form.flags, form.predicate, element, form.align, form.indices
        )

    def _result(
        self, form: Form, operands: list[Value], type: Type | None, place: TypedPlace | None
    ) -> Retyped:
        return Retyped(self._form(form, operands, type), operands, place)

    def _address(self, user: Value, form: Form, operands: Sequence[Value]) -> Retyped:
        places, element, base = self.places, form.element, operands[0]
        assert element is not None
        indices, fields = [self.natural(each) for each in operands[1:]], form.indices
        flags = tuple([each for each in form.flags if each == "inbounds"])
        source: Pointer | None = None
        if is_scaled_by_bytes(form) and isinstance(indices[0], Int):
            found = self._constant_offset(user, base, indices[0].signed * places.size(element), flags)
            if found is not None and places.size(element):
                return found
        elif len(indices) == 1 and not form.type.lanes:
            source = self._of_size(base, element)
        # An array that only its first index names need not be pointed to as a whole.
        while (
            source is None
            and isinstance(element, ArrayType)
            and len(indices) > 1
            and isinstance(indices[0], Int)
            and indices[0].value == 0
            and not isinstance(base, (Aggregate, Splat))
            and places.descend(self._view(base, element, None).place, 0, element) is None
        ):
            element, indices, fields = element.element, indices[1:], fields[1:]
        source = source or self._reach(user if element is form.element else base, base, element, False)
        place, new = source.place, [source.value, *indices]
        for field in fields:
            place = (
                places.plain(place.type.scalar)
                if place.type.lanes and not is_pointer(place.type)
                else self._member(place, field)
            )
        made = self.converter.builder.form(
            "getelementptr", new, None, flags, "", self.pointees.typed(source.place), 0, fields
        )
        return Retyped(made, new, place)

    def _member(self, outer: TypedPlace, field: int) -> TypedPlace:
        if not outer.type.lanes:
            return self.places.members(outer)[max(field, 0)]
        lane = self.places.new(outer.type.scalar)
        self.places.fix(lane, self.pointees.pointee(outer))
        return lane

    def _of_size(self, base: Value, element: Type) -> Pointer | None:
        """A pointer that steps as far as one to `element` does, if there is one without another cast."""
        places, pointer, size = self.places, self.pointer(base), self.places.size(element)
        if not size or places.descend(pointer.place, 0, element) is not None:
            return None
        is_bytes = isinstance(element, ArrayType) and element.element is I8
        for view in (pointer.place, self.chosen(base)) if is_bytes else ():
            place = view
            while places.size(place.type) > size and place.type.parts and not place.type.lanes:
                place = places.members(place)[0]
            if places.size(place.type) == size:
                return self.converter.to(self.converter.to(pointer, view), place)
        return None

    def _constant_offset(
        self, user: Value, base: Value, offset: int, flags: tuple[str, ...]
    ) -> Retyped | None:
        """A path of fields and elements in place of a number of bytes."""
        places, pointer, spot = self.places, self.pointer(base), self.evidence.spots.get(user)
        wanted = spot.wanted if spot is not None else None
        views = [pointer.place] if isinstance(base, Constant) else [pointer.place, self.chosen(base)]
        for type in (wanted, None) if wanted is not None else (None,):
            for view in views if abs(offset) < _LARGEST_OFFSET else ():
                size = places.size(view.type)
                path = [offset // size if size else 0]
                # Each step of an `inbounds` path must be in bounds too.
                if not size or (offset < 0 and offset % size) or (type is None and path[0] and offset % size):
                    continue
                place = places.descend(view, offset % size, type, path)
                if place is not None and not (
                    type is None and place is places.bytes and view is not views[-1]
                ):
                    form, operands = self.converter.address(self.converter.to(pointer, view), path, flags)
                    return Retyped(form, operands, place)
        return None

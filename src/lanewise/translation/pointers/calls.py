"""The typed form of a call."""

from __future__ import annotations

from ...ir import PTR, FunctionType, InlineAsm, int_type, struct_type, vector_type
from ...ir.types import DOUBLE, FLOAT, X86_MMX
from .evidence import named_type
from .operations import Retyped
from .places import TypedPlace, is_pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import CallSite, Instruction, Type
    from ..attributes import AttributeSpeller
    from ..catalog import IntrinsicSignature
    from ..intrinsic_calls import IntrinsicCalls
    from .operations import Operations


class CallRetyper:
    __slots__ = ("_operations", "_attributes", "_calls", "_intrinsics")

    def __init__(self, operations: Operations, attributes: AttributeSpeller, calls: IntrinsicCalls) -> None:
        self._operations = operations
        self._attributes = attributes
        self._calls = calls
        self._intrinsics: dict[tuple[str, FunctionType], TypedPlace] = {}

    def retyped(self, call: Instruction) -> Retyped:
        operations, form, old = self._operations, call.form, call.inputs
        places, pointees, site, callee = operations.places, operations.pointees, form.call, old[0]
        assert site is not None
        stated = [named_type(each) for each in site.argument_attributes]
        place = self._with_stated(self._called(call, site), stated)
        type, members = pointees.typed(place), places.members(place)
        assert isinstance(type, FunctionType)
        operands, attributes = [callee], list(site.argument_attributes)
        for at in range(1, len(old)):
            given = stated[at - 1] if at <= len(stated) else None
            if at < len(members) and "metadata" not in attributes[at - 1]:
                operands.append(operations.held_in(old[at], members[at]))
            else:
                operands.append(
                    operations.pointing_to(old[at], places.plain(given))
                    if given
                    else operations.natural(old[at])
                )
            if given is not None:
                attributes[at - 1] = self._attributes.with_pointee(
                    attributes[at - 1], pointees.typed(places.plain(given)), isinstance(callee, InlineAsm)
                )
        if isinstance(callee, InlineAsm):
            operands[0] = operations.module.interned(
                InlineAsm(pointees.pointer(form.operand_types[0], place), callee.ref)
            )
        elif form.callee.startswith("llvm."):
            operands[0] = self._calls.callee(self._name(form.callee, type), type)
        else:
            operands[0] = operations.pointing_to(callee, place)
        new = form.changed(
            operand_types=tuple([each.type for each in operands]),
            call=site.changed(type=type, argument_attributes=tuple(attributes)),
            callee=operands[0].name if operands[0].ref[0] == "@" else "",
        )
        return Retyped(new, operands, pointees.pointee(members[0]) if is_pointer(form.type) else None)

    def _name(self, name: str, type: FunctionType) -> str:
        """A vendor's intrinsic is in no table, so its name is mended by its own suffixes."""
        if self._calls.prototype(name) is not None:
            return name
        return ".".join(
            [
                each + "i8" * (each.lstrip("v0123456789")[:1] == "p" and each.rpartition("p")[2].isdigit())
                for each in name.split(".")
            ]
        )

    def _called(self, call: Instruction, site: CallSite) -> TypedPlace:
        operations, name = self._operations, call.form.callee
        if name.startswith("llvm."):
            if (name, site.type) not in self._intrinsics:
                self._intrinsics[name, site.type] = self._intrinsic(self._calls.prototype(name), site.type)
            return self._intrinsics[name, site.type]
        known = None if isinstance(call.inputs[0], InlineAsm) else operations.pointer(call.inputs[0]).place
        if known is not None and known.type is site.type:
            return known
        return operations.evidence.accessed.get(call) or operations.places.plain(site.type)

    def _with_stated(self, function: TypedPlace, stated: list[Type | None]) -> TypedPlace:
        """An argument with `byval(T)` or its kin points to T."""
        places, pointees = self._operations.places, self._operations.pointees
        members = list(places.members(function))
        for at, type in enumerate(stated[: len(members) - 1], 1):
            if type is not None and pointees.typed(pointees.pointee(members[at])) is not pointees.typed(
                places.plain(type)
            ):
                members[at] = TypedPlace(members[at].type)
                places.fix(members[at], places.plain(type))
                function = TypedPlace(function.type)
                function.members = members
        return function

    def _intrinsic(self, prototype: IntrinsicSignature | None, type: FunctionType) -> TypedPlace:
        places, place = self._operations.places, TypedPlace(type)
        place.members = [places.plain(each) for each in type.subtypes]
        if prototype is not None and prototype.slots(type) is not None:
            overloads, entries = (
                prototype.overloads(type),
                (prototype.results[:1] or [""]) + prototype.parameters,
            )
            for at, entry in enumerate(entries):
                pointee = _pointee(entry.partition("*")[2], overloads)
                if pointee is not None and is_pointer(type.subtypes[at]):
                    place.members[at] = TypedPlace(type.subtypes[at])
                    places.fix(place.members[at], places.plain(pointee))
        return place


def _pointee(entry: str, overloads: list[Type]) -> Type | None:
    """As the table of intrinsics writes it; None for bytes."""
    if entry[:1] in ("=", "e"):
        whole = overloads[int(entry[1:])]
        return whole if entry[0] == "=" else whole.scalar
    if entry[:1] == "v":
        count, _, bits = entry[1:].partition("i")
        return vector_type(int_type(int(bits)), int(count))
    if entry[:1] == "i":
        return int_type(int(entry[1:]))
    named: dict[str, Type] = {"*": PTR, "{}": struct_type(()), "f32": FLOAT, "f64": DOUBLE, "x86mmx": X86_MMX}
    return named.get(entry)

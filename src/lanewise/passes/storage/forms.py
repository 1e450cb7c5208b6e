"""The form that an instruction or a constant expression has once storage has its stand-in types."""

from __future__ import annotations

from ...ir import I32, Form, PointerType, StructType, VectorType, integer, shaped_like, splat
from ...ir.types import member_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Constant, Dialect, Type
    from ...splitting.stand_ins import StandIns

# These care nothing for what a pointer points to.
_ON_ANY_POINTER = ("bitcast", "addrspacecast", "ptrtoint", "inttoptr", "icmp", "select", "phi", "freeze")


class FormRetyper:
    """A form that has no new one stays, and typed pointers are cast to and from it."""

    __slots__ = ("_stand_ins", "_dialect", "_forms")

    def __init__(self, stand_ins: StandIns, dialect: Dialect) -> None:
        self._stand_ins = stand_ins
        self._dialect = dialect
        self._forms: dict[Form, Form] = {}

    def of(self, form: Form) -> Form:
        if form not in self._forms:
            new = self._retyped(form)
            is_same = (new.type, new.element, new.operand_types) == (
                form.type,
                form.element,
                form.operand_types,
            )
            self._forms[form] = form if is_same else new
        return self._forms[form]

    def obstacle(self, form: Form) -> str:
        """Why an alloca or a GEP keeps its type."""
        assert form.element is not None
        if form.opcode == "alloca":
            return self._stand_ins.obstacle(form.element) or f"it is marked {' '.join(form.flags)}"
        return self._stand_ins.obstacle(form.element) or "it indexes lanes that have no address of their own"

    def _retyped(self, form: Form) -> Form:
        stand_ins, opcode, element = self._stand_ins, form.opcode, form.element
        if element is not None:
            if not stand_ins.changes(element):
                return form
            return self._alloca(form, element) if opcode == "alloca" else self._address(form, element)
        if not self._dialect.typed_pointers or not (opcode in _ON_ANY_POINTER or opcode in ("load", "store")):
            return form
        types, result = (
            [stand_ins.of_value(type) for type in form.operand_types],
            stand_ins.of_value(form.type),
        )
        if opcode in ("load", "store"):
            types[-1] = self._dialect.pointer_like(types[-1], result if opcode == "load" else types[0])
        return form.changed(operand_types=tuple(types), type=result)

    def _alloca(self, form: Form, element: Type) -> Form:
        if form.flags:
            return form
        new = self._stand_ins.of(element)
        align = form.align or self._stand_ins.layout.preferred_align(element)
        return form.changed(type=self._dialect.pointer_like(form.type, new), element=new, align=align)

    def _address(self, form: Form, element: Type) -> Form:
        stand_ins, fields, inner = self._stand_ins, [], element
        for field in form.indices:
            if isinstance(inner, VectorType) and stand_ins.changes(inner) and not stand_ins.has_lanes(inner):
                return form
            fields.append(stand_ins.field(inner, field) if isinstance(inner, StructType) else field)
            inner = member_type(inner, field)
        new, (base, *indices) = stand_ins.of(element), form.operand_types
        if isinstance(base.scalar, PointerType) and base.scalar.pointee:
            base = shaped_like(base, self._dialect.pointer_like(base.scalar, new))
        return Form("getelementptr", (base, *indices), None, form.flags, "", new, 0, tuple(fields))


def moved_fields(old: Form, new: Form) -> dict[int, Constant]:
    """The operands of a GEP that must skip padding, by position."""
    return {
        at: splat(new.operand_types[at], integer(I32, field))
        for at, field in enumerate(new.indices, 2)
        if field != old.indices[at - 2]
    }

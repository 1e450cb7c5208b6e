"""Constants in the stand-in types, and constants that name a variable whose type has changed."""

from __future__ import annotations

from ...ir import (
    Aggregate,
    ArrayType,
    Expression,
    Float,
    Form,
    Int,
    Null,
    PointerType,
    Poison,
    Splat,
    StructType,
    Symbol,
    Undef,
    VectorType,
    Zero,
    aggregate,
    integer,
    poison,
    undef,
    zero,
)
from ...ir.types import PPC_FP128
from .forms import FormRetyper, moved_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from ...ir import Constant, Module, Type
    from ...splitting.stand_ins import StandIns


class ConstantRetyper:
    __slots__ = ("stand_ins", "forms", "variables", "_module", "_done")

    def __init__(self, module: Module, stand_ins: StandIns) -> None:
        self.stand_ins = stand_ins
        self.forms = FormRetyper(stand_ins, module.dialect)
        self.variables: dict[str, Type] = {}
        """The new type of each variable that has one. It must be complete before anything is converted."""
        self._module = module
        self._done: dict[tuple[Constant, Type], Constant] = {}

    def has_stand_in(self, constant: Constant) -> bool:
        """Whether it can be written in the stand-in for its type."""
        type = constant.type
        if isinstance(constant, (Zero, Undef, Poison)) or isinstance(type, PointerType):
            return True
        if not self.stand_ins.changes(type):
            return True
        members = constant.members()
        if members is None:
            return isinstance(constant, Int)
        if isinstance(type, VectorType) and not self.stand_ins.has_lanes(type):
            return None not in map(_bits, members)
        return all(map(self.has_stand_in, dict.fromkeys(members)))

    def convert(self, constant: Constant, wanted: Type) -> Constant:
        """`wanted` is its own type, that type as a value's, or its stand-in."""
        if wanted is constant.type and not constant.may_name_type_or_symbol:
            return constant
        key = (constant, wanted)
        if key not in self._done:
            self._done[key] = self._converted(constant, wanted)
        return self._done[key]

    def _converted(self, constant: Constant, wanted: Type) -> Constant:
        if isinstance(constant, (Zero, Null)):
            return zero(wanted)
        if isinstance(constant, (Undef, Poison)):
            return undef(wanted) if isinstance(constant, Undef) else poison(wanted)
        if isinstance(constant, (Aggregate, Splat)):
            return self._members(constant, wanted)
        if isinstance(constant, Int) and wanted is not constant.type:
            return self._stored(constant.value, constant.type, wanted)
        return self._cast(self._natural(constant), wanted)

    def _natural(self, constant: Constant) -> Constant:
        """A symbol or an expression, in whatever type it now has."""
        if isinstance(constant, Expression):
            form = self.forms.of(constant.form)
            if form.opcode == "bitcast" and isinstance(form.operand_types[0], PointerType):
                operand = self._natural(constant.operands[0])
                is_same = operand is constant.operands[0] and form is constant.form
                return constant if is_same else self._cast(operand, form.type)
            fields = moved_fields(constant.form, form) if form.element else {}
            operands = [
                fields.get(at) or self.convert(operand, form.operand_types[at])
                for at, operand in enumerate(constant.operands)
            ]
            is_same = form is constant.form and tuple(operands) == constant.operands
            return constant if is_same else self._module.expression(form, operands)
        if isinstance(constant, Symbol) and constant.ref in self.variables:
            type = self._module.dialect.pointer_like(constant.type, self.variables[constant.ref])
            return self._module.interned(Symbol(type, constant.ref))
        if isinstance(constant, (Null, Undef, Poison)):
            return self._converted(constant, self.stand_ins.of_value(constant.type))
        return constant

    def _cast(self, pointer: Constant, type: Type) -> Constant:
        if pointer.type is type or not self._module.dialect.typed_pointers:
            return pointer
        return self._module.expression(Form("bitcast", (pointer.type,), type), [pointer])

    def _members(self, constant: Constant, wanted: Type) -> Constant:
        old, members = constant.type, constant.members()
        if members is None:
            return constant if wanted is old else self._cast(constant, wanted)
        if isinstance(old, StructType) and isinstance(wanted, StructType):
            fields = [zero(field) for field in wanted.fields]
            for index, member in enumerate(members):
                at = index if wanted is old else self.stand_ins.field(old, index)
                fields[at] = self.convert(member, wanted.fields[at])
            return constant if wanted is old and fields == members else aggregate(wanted, fields)
        if isinstance(old, VectorType) and not wanted.lanes and not self.stand_ins.has_lanes(old):
            return self._packed(members, old, wanted)
        (element,) = wanted.parts
        converted = [self.convert(member, element) for member in members]
        if isinstance(wanted, ArrayType):
            converted += [zero(element)] * (wanted.count - len(members))
        return constant if wanted is old and converted == members else aggregate(wanted, converted)

    def _packed(self, lanes: list[Constant], vector: VectorType, wanted: Type) -> Constant:
        """A vector is stored as the integer that a bitcast makes of it."""
        layout = self.stand_ins.layout
        width = layout.bits(vector.element)
        ordered = lanes if layout.big_endian else lanes[::-1]
        word = int("".join([f"{_bits(lane) or 0:0{width}b}" for lane in ordered]), 2)
        return integer(wanted, word) if wanted.bits == vector.bits else self._stored(word, vector, wanted)

    def _stored(self, number: int, type: Type, wanted: Type) -> Constant:
        """An integer, or an array of them, with the bytes that a store of `number` as a `type` leaves."""
        layout, word = self.stand_ins.layout, wanted.element if isinstance(wanted, ArrayType) else wanted
        order: Literal["big", "little"] = "big" if layout.big_endian else "little"
        data, step = (
            number.to_bytes(layout.store_size(type), order).ljust(layout.size(type), b"\0"),
            word.bits // 8,
        )
        words = [
            integer(word, int.from_bytes(data[at : at + step], order)) for at in range(0, len(data), step)
        ]
        return words[0] if word is wanted else aggregate(wanted, words)


def _bits(lane: Constant) -> int | None:
    if isinstance(lane, Int):
        return lane.value
    if isinstance(lane, Float):
        return None if lane.type is PPC_FP128 else lane.bits
    return 0 if isinstance(lane, (Undef, Poison)) else None

"""What an address is made from, and whether two accesses can touch the same bytes."""

from __future__ import annotations

from ..ir import Argument, Expression, GlobalVariable, Instruction, Int, StructType, Symbol
from ..ir.types import member_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import DataLayout, Module, Value

_MOST_STEPS: Final = 24


def base_of(pointer: Value) -> Value:
    """The pointer before all GEPs and casts."""
    for _ in range(_MOST_STEPS):
        if not isinstance(pointer, (Instruction, Expression)) or not _is_step(pointer):
            break
        pointer = pointer.operands[0]
    return pointer


def _is_step(pointer: Instruction | Expression) -> bool:
    opcode = pointer.opcode if isinstance(pointer, Instruction) else pointer.form.opcode
    return opcode in ("getelementptr", "bitcast")


def constant_offset(step: Instruction | Expression, layout: DataLayout) -> int | None:
    """What a GEP or a cast adds, if that is known."""
    type, offset = step.form.element, 0
    if type is None:
        return 0
    if not layout.is_sized(type):
        return None
    for position, index in enumerate(step.operands[1:]):
        if not isinstance(index, Int):
            return None
        if position and isinstance(type, StructType):
            offset, type = offset + layout.field_offsets(type)[index.value], type.fields[index.value]
        elif position and type.lanes:
            return None
        else:
            type = member_type(type, 0) if position else type
            offset += index.signed * layout.size(type)
    return offset


class Place:
    """An address, as `offset` bytes from `start`, inside the object that `base` points into."""

    __slots__ = ("start", "offset", "base", "is_object", "is_constant")

    def __init__(self, module: Module, start: Value, offset: int) -> None:
        self.start = start
        self.offset = offset
        self.base = base = base_of(start)
        found = module.lookup(base.ref) if isinstance(base, Symbol) else None
        variable = (
            found
            if isinstance(found, GlobalVariable) and found.definition.kind in ("global", "constant")
            else None
        )
        is_alloca = isinstance(base, Instruction) and base.opcode == "alloca"
        self.is_object = (
            variable is not None or is_alloca or (isinstance(base, Argument) and "noalias" in base.attributes)
        )
        """Whether no other such base leads to the same memory."""
        self.is_constant = variable is not None and variable.is_constant


class Places:
    __slots__ = ("_module", "_layout", "_found")

    def __init__(self, module: Module, layout: DataLayout) -> None:
        self._module = module
        self._layout = layout
        self._found: dict[Value, Place] = {}

    def of(self, pointer: Value) -> Place:
        found = self._found.get(pointer)
        if found is None:
            start, offset = pointer, 0
            for _ in range(_MOST_STEPS):
                if not isinstance(start, (Instruction, Expression)) or not _is_step(start):
                    break
                step = constant_offset(start, self._layout)
                if step is None or abs(step) >> self._layout.index_bits() - 8:
                    break
                start, offset = start.operands[0], offset + step
            found = self._found[pointer] = Place(self._module, start, offset)
        return found


def are_apart(one: Value, one_is_object: bool, other: Value, other_is_object: bool) -> bool:
    """Whether two bases surely lead to different objects. An argument cannot point into the frame."""
    if one is other or (isinstance(one, Symbol) and one.ref == other.ref):
        return False
    if one_is_object and other_is_object:
        return True
    local, outer = (one, other) if one_is_object else (other, one)
    return (
        (one_is_object or other_is_object) and isinstance(outer, Argument) and not isinstance(local, Symbol)
    )

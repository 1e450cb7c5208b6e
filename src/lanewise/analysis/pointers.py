"""What an address is made from, and whether two accesses can touch the same bytes."""

from __future__ import annotations

from ..ir import Argument, Expression, GlobalVariable, Instruction, Int, PointerType, StructType, Symbol
from ..ir.types import member_type
from .control_flow import reverse_post_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import DataLayout, Function, Value

_MOST_STEPS: Final = 24
_ACCESSES: Final = ("llvm.lifetime.", "llvm.memcpy.", "llvm.memset.", "llvm.memmove.")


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


class Pointers:
    """Answers for one function, while it stays as it is."""

    __slots__ = ("_function", "_layout", "_starts", "_private")

    def __init__(self, function: Function, layout: DataLayout) -> None:
        self._function = function
        self._layout = layout
        self._starts: dict[Value, tuple[Value, int]] = {}
        self._private: set[Value] | None = None

    def start_of(self, pointer: Value) -> tuple[Value, int]:
        """Another pointer, and how many bytes after it this one is."""
        found = self._starts.get(pointer)
        if found is None:
            start, offset, type = pointer, 0, pointer.type
            index_bits = self._layout.index_bits(type.address_space if isinstance(type, PointerType) else 0)
            for _ in range(_MOST_STEPS):
                if not isinstance(start, (Instruction, Expression)) or not _is_step(start):
                    break
                step = constant_offset(start, self._layout)
                # Offsets this small cannot wrap around.
                if step is None or abs(step) >> max(0, min(24, index_bits - 6)):
                    break
                start, offset = start.operands[0], offset + step
            found = self._starts[pointer] = (start, offset)
        return found

    def are_apart(self, one: Value, other: Value) -> bool:
        """Whether two results of `base_of` surely lead to different objects."""
        if one is other or (isinstance(one, Symbol) and one.ref == other.ref):
            return False
        if any(isinstance(each, (Instruction, Expression)) and _is_step(each) for each in (one, other)):
            return False
        for mine, theirs in ((one, other), (other, one)):
            if isinstance(mine, Instruction) and mine.opcode == "alloca":
                if (
                    isinstance(theirs, (Argument, Symbol))
                    or _is_alloca(theirs)
                    or mine in self._private_allocas()
                ):
                    return True
            elif (
                isinstance(mine, Argument)
                and "noalias" in mine.attributes
                and isinstance(theirs, (Argument, Symbol))
            ):
                return True
        return self._variable(one) is not None and self._variable(other) is not None

    def is_constant(self, base: Value) -> bool:
        variable = self._variable(base)
        return variable is not None and variable.is_constant

    def _variable(self, base: Value) -> GlobalVariable | None:
        """One that is defined here for good, and is no alias."""
        found = self._function.module.variable(base.name) if isinstance(base, Symbol) else None
        is_plain = found is not None and found.definition.kind in ("global", "constant")
        return found if is_plain and found is not None and found.linkage in ("private", "internal") else None

    def _private_allocas(self) -> set[Value]:
        """Those whose address is only ever indexed and accessed."""
        if self._private is None:
            bases: dict[Value, Value] = {}
            instructions = [
                each for block in reverse_post_order(self._function) for each in block.instructions
            ]
            for each in instructions:
                if each.opcode == "alloca":
                    bases[each] = each
                elif _is_step(each) and each.inputs and each.inputs[0] in bases:
                    bases[each] = bases[each.inputs[0]]
            self._private = set(bases.values())
            for user in instructions:
                if not (
                    user in bases or user.opcode in ("load", "debug") or user.callee.startswith(_ACCESSES)
                ):
                    used = user.operands[:1] if user.opcode == "store" else user.inputs
                    self._private.difference_update([bases[each] for each in used if each in bases])
        return self._private


def _is_alloca(value: Value) -> bool:
    return isinstance(value, Instruction) and value.opcode == "alloca"

"""Addresses, and instructions that access memory."""

from __future__ import annotations

from ..attachments import NO_ATTACHMENTS
from ..compiling import mypyc_attr
from ..constants import Constant, Int, integer
from ..errors import IRError
from ..names import lane_ref
from ..types import I8, I32, I64, FloatType, IntType, PointerType, StructType, VectorType, member_type
from .core import as_value
from .values import ValueBuilder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ..attachments import Attachments
    from ..instructions import Instruction
    from ..types import Type
    from ..values import Value

_INTEGER_UPDATES: Final = (
    "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
)
_FLOAT_UPDATES: Final = "xchg fadd fsub fmax fmin fmaximum fminimum"


@mypyc_attr(allow_interpreted_subclasses=True)
class MemoryBuilder(ValueBuilder):
    __slots__ = ()

    def alloca(
        self, type: Type, align: int, name: str = "", address_space: int = 0, count: Value | None = None
    ) -> Instruction:
        """Room on the stack for one `type`, or for `count` of them."""
        pointer, operands = self.dialect.pointer_to(type, address_space), [] if count is None else [count]
        return self.emit(self.form("alloca", operands, pointer, element=type, align=align), operands, name)

    def pointer_to(self, type: Type, pointer: Value) -> Value:
        """`pointer` as a pointer to `type`, which takes a cast only where pointers are typed."""
        old = pointer.type
        if not isinstance(old, PointerType):
            raise IRError(f"{old} {pointer.ref} is not a pointer")
        if old.pointee is None:
            return pointer
        return self.cast(
            "bitcast", pointer, self.dialect.pointer_to(type, old.address_space), f"{pointer.stem}.cast"
        )

    def gep(
        self,
        element: Type,
        pointer: Value,
        indices: Sequence[Value | int],
        name: str = "",
        flags: tuple[str, ...] = (),
    ) -> Value:
        """`getelementptr`. Typed pointers are cast as needed, here and in `load` and `store`."""
        base = pointer if isinstance(pointer.type, VectorType) else self.pointer_to(element, pointer)
        if len(indices) == 1 and indices[0] == 0:
            return base
        operands = [
            base,
            *[as_value(i, I32 if isinstance(i, int) and abs(i) < 1 << 31 else I64) for i in indices],
        ]
        fields = field_indices(element, operands[2:])
        return self.emit(
            self.form("getelementptr", operands, None, flags, "", element, 0, fields), operands, name
        )

    def lane_pointer(self, lane_type: Type, pointer: Value, lane: Value | int, name: str = "") -> Value:
        """The address of a lane of the vector at `pointer`. The lanes must be whole bytes."""
        layout = self.module.layout
        if layout is None or layout.bits(lane_type) % 8:
            raise IRError(f"lanes of {lane_type} have no address of their own")
        stride = layout.store_size(lane_type)
        if stride == layout.size(lane_type):
            return self.gep(lane_type, pointer, (lane,), name)
        offset = lane * stride if isinstance(lane, int) else self.binary("mul", lane, stride, "offset")
        return self.pointer_to(lane_type, self.gep(I8, pointer, (offset,), name))

    def lane_pointers(self, lane_type: Type, pointer: Value, count: int) -> list[Value]:
        """`lane_pointer` of each of the first `count` lanes."""
        base, stem, layout = self.pointer_to(lane_type, pointer), pointer.stem, self.module.layout
        if layout is None or layout.bits(lane_type) != 8 * layout.size(lane_type):
            return [self.lane_pointer(lane_type, base, lane, f"{stem}.i{lane}") for lane in range(count)]
        form, found = self.form("getelementptr", (base, integer(I32, 0)), element=lane_type), [base]
        prefix = f"%{stem}"
        for lane in range(1, count):
            found.append(self.add(form, [base, integer(I32, lane)], lane_ref(prefix, lane)))
        return found

    def load(
        self,
        type: Type,
        pointer: Value,
        align: int,
        name: str = "",
        metadata: Attachments = NO_ATTACHMENTS,
        flags: tuple[str, ...] = (),
    ) -> Instruction:
        """`metadata` is from `Instruction.attachments_among`. `flags` are such as ("atomic", "acquire")."""
        operands = [self.pointer_to(type, pointer)]
        return self._attaching(
            metadata, self.emit(self.form("load", operands, type, flags, align=align), operands, name)
        )

    def store(
        self,
        value: Value,
        pointer: Value,
        align: int,
        metadata: Attachments = NO_ATTACHMENTS,
        flags: tuple[str, ...] = (),
    ) -> Instruction:
        """As `load`."""
        operands = [value, self.pointer_to(value.type, pointer)]
        return self._attaching(
            metadata, self.emit(self.form("store", operands, None, flags, align=align), operands)
        )

    def _attaching(self, metadata: Attachments, access: Instruction) -> Instruction:
        if metadata:
            access.set_attachments(access.attached + metadata)
        return access

    def fence(self, ordering: str = "seq_cst") -> Instruction:
        """`fence`."""
        return self.emit(self.form("fence", (), None, (ordering,)), [])

    def atomic_rmw(
        self, operation: str, pointer: Value, value: Value, ordering: str = "seq_cst", name: str = ""
    ) -> Instruction:
        """`atomicrmw`, such as "add" or "xchg", on naturally aligned memory. It gives the old value."""
        type = value.type
        known = (
            _INTEGER_UPDATES
            if isinstance(type, IntType)
            else _FLOAT_UPDATES
            if isinstance(type, FloatType)
            else "xchg"
        )
        if operation not in known.split():
            raise IRError(f"atomicrmw on {type} has these operations: {known}")
        operands = [self.pointer_to(type, pointer), value]
        return self.emit(self.form("atomicrmw", operands, None, (ordering,), operation), operands, name)

    def compare_exchange(
        self,
        pointer: Value,
        expected: Value,
        new: Value,
        success: str = "seq_cst",
        failure: str = "monotonic",
        name: str = "",
    ) -> Instruction:
        """`cmpxchg` on naturally aligned memory. It gives the old value, and whether that was `expected`."""
        operands = [self.pointer_to(new.type, pointer), expected, new]
        return self.emit(self.form("cmpxchg", operands, None, (success, failure)), operands, name)

    def va_arg(self, arguments: Value, type: Type, name: str = "") -> Instruction:
        """The next of a variadic function's arguments, from a `va_list`."""
        return self.emit(self.form("va_arg", (arguments,), type), [arguments], name)


def field_indices(element: Type, indices: Sequence[Value | None]) -> tuple[int, ...]:
    """`Form.indices` for a GEP, from its indices after the first."""
    fields = []
    for index in indices:
        field = -1
        if isinstance(element, StructType):
            if isinstance(index, Constant) and isinstance(index.type, VectorType):
                index = index.member(0)
            if not isinstance(index, Int):
                raise IRError(f"an index into {element} must be a constant")
            field = index.value
        fields.append(field)
        element = member_type(element, field)
    return tuple(fields)

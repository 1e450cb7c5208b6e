"""Which instructions can be a step in a loop over lanes."""

from __future__ import annotations

from ...intrinsics.generic import has_no_effect
from ...intrinsics.generic.masked import masked_call
from ...ir import Constant, Float, Instruction, Int, Null, Poison, Undef
from ...ir.names import split_intrinsic_name
from ...splitting.rules.calls import call_pieces
from ...splitting.rules.lanewise import LANEWISE
from ...splitting.rules.splitter import LANE_FLAGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import DataLayout, Type, Value

_REDUCTIONS: Final = frozenset("add mul and or xor smin smax umin umax fadd fmul".split())


class Step:
    """One that touches memory has a `pointer`, and says what it `moves` there in each lane."""

    __slots__ = ("instruction", "kind", "lanes", "pointer", "mask", "data", "moves", "align")

    def __init__(self, instruction: Instruction, kind: str, lanes: int) -> None:
        self.instruction = instruction
        self.kind = kind
        """One of "lanewise", "insert", "shuffle", "load", "store", or the operation of a reduction."""
        self.lanes = lanes
        self.pointer: Value | None = None
        self.mask: Value | None = None
        self.data: Value | None = None
        """What is stored, or what a masked load gives in a disabled lane."""
        self.moves = instruction.type.scalar
        self.align = 0

    @property
    def is_reduction(self) -> bool:
        return self.kind in _REDUCTIONS


def has_addresses(vector: Type, layout: DataLayout) -> bool:
    """Whether its lanes lie in memory as those of an array do."""
    return layout.is_sized(vector) and layout.bits(vector.scalar) == 8 * layout.size(vector.scalar)


def splat_of(value: Value) -> Value | None:
    """The scalar that is in every lane."""
    if isinstance(value, Constant):
        members = set(value.members() or ())
        return members.pop() if len(members) == 1 else None
    if not isinstance(value, Instruction) or value.opcode != "shufflevector":
        return None
    first, pick = value.operands[0], splat_of(value.operands[2])
    if not (isinstance(pick, Int) and isinstance(first, Instruction) and first.opcode == "insertelement"):
        return None
    index = first.operands[2]
    return (
        first.inputs[1] if isinstance(index, Int) and index.value == pick.value < first.type.lanes else None
    )


def step_of(instruction: Instruction, layout: DataLayout, fewest: int, masked: bool) -> Step | None:
    if not instruction.outline.mentions_vector or instruction.opcode == "debug":
        return None
    form, operands = instruction.form, instruction.operands
    if any(isinstance(each, Constant) and each.type.lanes and not _is_literal(each) for each in operands):
        return None
    if not all(layout.is_sized(each) for each in (form.type, *form.operand_types) if each.lanes):
        return None
    found = _call(instruction, layout, masked) if form.opcode == "call" else _other(instruction, layout)
    return found if found is not None and found.lanes >= fewest else None


def _is_literal(constant: Constant) -> bool:
    """A splat, or what a global can hold. The address of a thread-local or imported symbol is not that."""
    members = set(constant.members() or ())
    if len(members) == 1:
        return not members.pop().holds_expression
    return bool(members) and all(isinstance(each, (Int, Float, Null, Undef, Poison)) for each in members)


def _other(instruction: Instruction, layout: DataLayout) -> Step | None:
    form, lanes = instruction.form, instruction.type.lanes
    if form.opcode in ("load", "store"):
        vector = form.type if form.opcode == "load" else form.operand_types[0]
        if not (form.is_simple_access and vector.lanes and has_addresses(vector, layout)):
            return None
        step = Step(instruction, form.opcode, vector.lanes)
        step.pointer, step.moves, step.align = (
            instruction.inputs[-1],
            vector.scalar,
            form.align or layout.align(vector),
        )
        step.data = instruction.inputs[0] if form.opcode == "store" else None
        return step
    if form.opcode == "insertelement":
        # A chain of these would take a compare for each in every lane.
        return None if isinstance(instruction.inputs[2], Constant) else Step(instruction, "insert", lanes)
    if form.opcode == "shufflevector":
        return None if splat_of(instruction) else Step(instruction, "shuffle", lanes)
    is_lanewise = form.opcode in LANEWISE and {each.lanes for each in form.operand_types} <= {0, lanes}
    if form.opcode == "bitcast" and form.operand_types[0].lanes != lanes:
        return None
    return Step(instruction, "lanewise", lanes) if is_lanewise and LANE_FLAGS.issuperset(form.flags) else None


def _call(call: Instruction, layout: DataLayout, masked: bool) -> Step | None:
    base, access = split_intrinsic_name(call.callee)[0], masked_call(call)
    if access is not None:
        if (
            not masked
            or access.is_packed
            or access.operation == "histogram"
            or not has_addresses(access.data.type, layout)
        ):
            return None
        step = Step(call, "load" if access.reads else "store", access.mask.type.lanes)
        step.pointer, step.mask, step.data, step.moves = (
            access.pointer,
            access.mask,
            access.data,
            access.data.type.scalar,
        )
        step.align = access.align or layout.align(step.moves)
        return step
    operation, arguments = base.removeprefix("vector.reduce."), call.arguments
    if operation != base and operation in _REDUCTIONS and len(arguments) == 1 + (operation[0] == "f"):
        return Step(call, operation, arguments[-1].type.lanes)
    is_lanewise = call.type.lanes and has_no_effect(base) and LANE_FLAGS.issuperset(call.flags)
    return (
        Step(call, "lanewise", call.type.lanes)
        if is_lanewise and call_pieces(call.function.module, call.form, 1)
        else None
    )

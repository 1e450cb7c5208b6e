"""Retype one function's instructions in place, casting typed pointers wherever old and new types meet."""

from __future__ import annotations

from ...analysis.effects import is_removable
from ...ir import Argument, Block, Builder, Constant, Instruction, PointerType
from .forms import moved_fields
from .records import retype_records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Type, Value
    from ..context import Context
    from .constants import ConstantRetyper

_FUNCLET_PADS = ("catchswitch", "catchpad", "cleanuppad")
_MAX_CAST_CHAIN = 16


def retype_body(
    context: Context, constants: ConstantRetyper, function: Function, found: list[Instruction]
) -> None:
    """`found` has every instruction that spells a type that changes."""
    code = [each for each in found if each.opcode != "debug"]
    # Decoding checks the operands' types, so it must come before any of them changes.
    old_forms = [each.form for each in code]
    typed = context.module.dialect.typed_pointers
    fixed = _without_room_for_casts(function, code) if typed else set()
    retyped = []
    for instruction, old in zip(code, old_forms, strict=True):
        form = old if instruction in fixed else constants.forms.of(old)
        fields = moved_fields(old, form) if form.element else {}
        inputs = [
            fields.get(at) or constants.convert(value, form.operand_types[at])
            if isinstance(value, Constant)
            else value
            for at, value in enumerate(instruction.inputs)
        ]
        if form is not old or inputs != instruction.inputs:
            function.rewriter.retype(instruction, form, inputs)
            retyped.append(instruction)
        elif old.element is not None and not context.keep.keeps_type(old.element):
            context.leave(
                instruction,
                "there is no place for a cast" if instruction in fixed else constants.forms.obstacle(old),
            )
    context.count("instructions retyped", len(retyped))
    if typed and retyped:
        _cast_operands(function, code)
        function.rewriter.remove_dead(is_removable)
    if len(code) < len(found):
        retype_records(context, constants, function, [each for each in found if each.opcode == "debug"])


def _without_room_for_casts(function: Function, code: list[Instruction]) -> set[Instruction]:
    """Nothing may stand before a pad, between an invoke and its PHI, or after a `musttail` call's cast.
    A `swifterror` pointer may not be cast at all."""
    fixed: set[Instruction] = set()
    for block in function.blocks:
        instructions = block.instructions
        if instructions[len(block.phis)].opcode in _FUNCLET_PADS:
            return set(code)
        if (
            len(instructions) > 2
            and instructions[-1].opcode == "ret"
            and instructions[-2].opcode == "bitcast"
        ):
            calls = [each for each in instructions if each.opcode == "call"]
            if calls and "musttail" in calls[-1].form.flags:
                fixed.add(instructions[-2])
    accesses = {
        each for each in code if each.opcode in ("load", "store") and _is_swift_error(each.inputs[-1])
    }
    for phi in code:
        if phi.opcode == "phi" and any(isinstance(v, Instruction) and v.is_terminator for v in phi.inputs):
            fixed.add(phi)
    return fixed | accesses


def _is_swift_error(pointer: Value) -> bool:
    if isinstance(pointer, Argument):
        return "swifterror" in pointer.attributes
    return (
        isinstance(pointer, Instruction) and pointer.opcode == "alloca" and "swifterror" in pointer.form.flags
    )


def _cast_operands(function: Function, code: list[Instruction]) -> None:
    needless: dict[Value, Value] = {}
    on_edges: dict[tuple[Value, Value, Type], Value] = {}
    casts = [each for each in code if _is_pointer_cast(each)]
    # All are looked through before any is edited, so that the order does not matter.
    for cast, source in [(each, _uncast(each)) for each in casts]:
        if source is cast:
            source = cast.inputs[0]
        elif source.type is cast.type:
            needless[cast] = source
        if source is not cast.inputs[0] or source.type is not cast.form.operand_types[0]:
            function.rewriter.retype(cast, cast.form.changed(operand_types=(source.type,)), [source])
    for instruction in code:
        inputs = instruction.inputs.copy()
        for at, wanted in enumerate(instruction.form.operand_types):
            value = inputs[at]
            if (
                value.type is wanted
                or isinstance(value, Constant)
                or not isinstance(wanted.scalar, PointerType)
            ):
                continue
            edge = inputs[at + 1] if instruction.opcode == "phi" else None
            if not isinstance(edge, Block):
                inputs[at] = _cast(value, wanted, instruction)
                continue
            if (value, edge, wanted) not in on_edges:
                on_edges[value, edge, wanted] = _cast(value, wanted, edge.terminator)
            inputs[at] = on_edges[value, edge, wanted]
        if inputs != instruction.inputs:
            instruction.set_inputs(inputs)
    function.rewriter.substitute(needless)


def _cast(value: Value, wanted: Type, before: Instruction) -> Value:
    return Builder.before(before).cast("bitcast", _uncast(value), wanted, f"{value.stem}.cast")


def _is_pointer_cast(instruction: Instruction) -> bool:
    if instruction.opcode != "bitcast" or not isinstance(instruction.type, PointerType):
        return False
    return isinstance(instruction.operands[0].type, PointerType)


def _uncast(pointer: Value) -> Value:
    """The pointer that a chain of bitcasts starts from. In code that never runs, there may be none."""
    value = pointer
    for _ in range(_MAX_CAST_CHAIN):
        if not (isinstance(value, Instruction) and _is_pointer_cast(value)):
            return value
        value = value.inputs[0]
    return pointer

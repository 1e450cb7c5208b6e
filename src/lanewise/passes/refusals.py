"""Why a consumer rejects something, apart from the vectors and the odd integers in its types."""

from __future__ import annotations

from ..ir import Aggregate, ArrayType, Expression, FloatType, Function, Instruction, StructType
from ..ir.names import split_intrinsic_name
from ..ir.opcodes import CALLS, PADS
from ..splitting.expressions import is_address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..consumers.consumer import Consumer
    from ..ir import Attributes, GlobalVariable, Type, Value

# These only take an aggregate apart or put it together where it must be whole, which is listed instead.
_AT_EDGES = PADS | {"extractvalue", "insertvalue", "ret", "resume", "cmpxchg"}


def refusal(consumer: Consumer, subject: Instruction | Function | GlobalVariable) -> str:
    """The reason, or "" if there is none."""
    if isinstance(subject, Instruction):
        if subject.opcode == "debug":
            return ""
        found = _of_instruction(consumer, subject)
    elif not isinstance(subject, Function):
        found = _of_floats(consumer, [subject.value_type])
    elif subject.name.startswith("llvm."):
        # Its calls are listed.
        return ""
    else:
        attributes = [each.attributes for each in subject.arguments]
        found = _of_signature(consumer, subject.type.result, subject.type.parameters, attributes)
    return found or (consumer.objection(subject) if consumer.objection else "")


def _is_aggregate(type: Type) -> bool:
    return isinstance(type, (ArrayType, StructType))


def _of_floats(consumer: Consumer, types: Sequence[Type]) -> str:
    for type in types if consumer.floats is not None else ():
        if isinstance(type.scalar, FloatType) and str(type.scalar) not in (consumer.floats or ()):
            return f"{consumer.name} has no {type.scalar}"
    return ""


def _of_signature(
    consumer: Consumer, result: Type, parameters: Sequence[Type], attributes: Sequence[Attributes]
) -> str:
    name, most = consumer.name, consumer.max_arguments
    if _is_aggregate(result) and not consumer.aggregate_results:
        return f"{name} takes no aggregate as a result"
    if not consumer.aggregates and any(map(_is_aggregate, parameters)):
        return f"{name} takes no aggregate as an argument"
    if most is not None and len(parameters) > most:
        return f"{name} takes at most {most} arguments"
    if not consumer.memory_arguments and any("byval" in each or "sret" in each for each in attributes):
        return f"{name} takes no byval or sret argument"
    return _of_floats(consumer, [result, *parameters])


def _of_instruction(consumer: Consumer, instruction: Instruction) -> str:
    form, name, opcode = instruction.form, consumer.name, instruction.opcode
    types = [form.type, *form.operand_types]
    if not consumer.constant_expressions and any(map(_computes, instruction.inputs)):
        return f"{name} takes no constant expression but an address"
    if opcode in CALLS and form.call is not None:
        base = split_intrinsic_name(instruction.callee)[0]
        if base and not consumer.takes_intrinsic(base):
            return f"{name} lacks llvm.{base}, and no plainer form of it is known"
        if not base:
            attributes = form.call.argument_attributes
            return _of_signature(consumer, form.type, types[2 : 2 + len(attributes)], attributes)
    if opcode in ("sdiv", "srem") and not consumer.signed_division:
        return f"{name} has no signed division"
    if not consumer.aggregates and opcode not in _AT_EDGES and any(map(_is_aggregate, types)):
        return f"{name} takes no aggregate as a value"
    return _of_floats(consumer, [*types, *([form.element] if form.element else [])])


def _computes(value: Value) -> bool:
    if isinstance(value, Expression):
        return not is_address(value)
    return (
        isinstance(value, Aggregate) and value.holds_expression and any(map(_computes, value.members() or ()))
    )

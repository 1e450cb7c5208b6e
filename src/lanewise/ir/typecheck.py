"""The typing rule of each opcode."""

from __future__ import annotations

from . import opcodes
from .errors import IRError
from .types import (
    I1,
    I32,
    LABEL,
    TOKEN,
    VOID,
    ByteType,
    FloatType,
    FunctionType,
    IntType,
    PointerType,
    SequenceType,
    StructType,
    Type,
    VectorType,
    compatible,
    member_type,
    pointer_type,
    shaped_like,
    struct_type,
    vector_type,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .forms import CallSite

# The kinds of the source and the result, and the sign of the change in width that the cast needs.
_CASTS: dict[str, tuple[type[Type], type[Type], int]] = {
    "trunc": (IntType, IntType, -1),
    "zext": (IntType, IntType, 1),
    "sext": (IntType, IntType, 1),
    "fptrunc": (FloatType, FloatType, -1),
    "fpext": (FloatType, FloatType, 1),
    "fptoui": (FloatType, IntType, 0),
    "fptosi": (FloatType, IntType, 0),
    "uitofp": (IntType, FloatType, 0),
    "sitofp": (IntType, FloatType, 0),
    "ptrtoint": (PointerType, IntType, 0),
    "ptrtoaddr": (PointerType, IntType, 0),
    "inttoptr": (IntType, PointerType, 0),
    "addrspacecast": (PointerType, PointerType, 0),
}
_OPERAND_COUNTS: Final = {
    **dict.fromkeys(opcodes.UNARY | opcodes.CASTS | {"load", "extractvalue", "va_arg", "resume"}, 1),
    **dict.fromkeys(opcodes.BINARY | opcodes.COMPARES | {"extractelement", "insertvalue"}, 2),
    **dict.fromkeys(("store", "atomicrmw"), 2),
    **dict.fromkeys(("select", "insertelement", "shufflevector", "cmpxchg"), 3),
}


def result_type(
    opcode: str,
    operands: tuple[Type, ...],
    stated: Type | None,
    predicate: str,
    element: Type | None,
    indices: tuple[int, ...],
    call: CallSite | None,
) -> Type:
    """The type of an instruction's result. `stated` counts only where the operands do not decide it."""
    if len(operands) != _OPERAND_COUNTS.get(opcode, len(operands)):
        raise IRError(f"{opcode} takes {_OPERAND_COUNTS[opcode]} operands, not {len(operands)}")
    result: Type | None
    if call is not None:
        result = _call(call, operands)
    elif opcode == "getelementptr":
        result = _address(element, operands, indices) if element and operands else None
    elif opcode in opcodes.CASTS:
        if stated is None or not _can_cast(opcode, operands[0], stated):
            raise IRError(f"cannot {opcode} {operands[0]} to {stated}")
        result = stated
    elif opcode in ("extractvalue", "insertvalue"):
        result = _member(operands, indices)
    elif opcode in opcodes.COMPUTATIONS:
        result = _computation(opcode, operands, predicate)
    else:
        result = _effect(opcode, operands, stated)
    if result is None or VOID in operands:
        listed = ", ".join([operand.text for operand in operands[:8]])
        raise IRError(f"invalid operands for {opcode} {predicate}".rstrip() + f": {listed or 'none'}")
    return result


def _computation(opcode: str, operands: tuple[Type, ...], predicate: str) -> Type | None:
    first, last = operands[0], operands[-1]
    if opcode == "freeze":
        return first
    if opcode == "select":
        valid = first in (I1, shaped_like(last, I1)) and compatible(operands[1], last)
        return last if valid else None
    if opcode in opcodes.LANE_MOVES:
        if not isinstance(first, VectorType):
            return None
        if opcode == "shufflevector":
            if not (isinstance(last, VectorType) and last.element is I32 and compatible(first, operands[1])):
                return None
            return vector_type(first.element, last.count, last.scalable)
        if not isinstance(last, IntType):
            return None
        if opcode == "extractelement":
            return first.element
        return first if compatible(first.element, operands[1]) else None
    if not compatible(first, last):
        return None
    if opcode == "icmp":
        valid = predicate in opcodes.INTEGER_PREDICATES and not isinstance(first.scalar, FloatType)
        return shaped_like(first, I1) if valid and not first.scalar.parts else None
    if opcode in opcodes.INTEGER_BINARY:
        return first if isinstance(first.scalar, IntType) else None
    if not isinstance(first.scalar, FloatType):
        return None
    if opcode == "fcmp":
        return shaped_like(first, I1) if predicate in opcodes.FLOAT_PREDICATES else None
    return first


def _can_cast(opcode: str, source: Type, result: Type) -> bool:
    same_shape = shaped_like(source, I1) is shaped_like(result, I1)
    one, other = source.scalar, result.scalar
    if opcode != "bitcast":
        source_kind, result_kind, growth = _CASTS[opcode]
        right_way = not growth or (other.bits - one.bits) * growth > 0
        return same_shape and isinstance(one, source_kind) and isinstance(other, result_kind) and right_way
    if isinstance(one, PointerType) or isinstance(other, PointerType):
        # The byte types of LLVM 23 convert to and from pointers.
        if isinstance(one, ByteType) or isinstance(other, ByteType):
            return True
        return compatible(one, other) and (same_shape or source.lanes + result.lanes == 1)
    if isinstance(one, (SequenceType, StructType)) or isinstance(other, (SequenceType, StructType)):
        return False
    widths = [
        (each.count * each.element.bits, each.scalable)
        if isinstance(each, VectorType)
        else (each.bits, False)
        for each in (source, result)
    ]
    return widths[0] == widths[1]


def _address(element: Type, operands: tuple[Type, ...], fields: tuple[int, ...]) -> Type | None:
    base = operands[0].scalar
    if not isinstance(base, PointerType) or not all(isinstance(i.scalar, IntType) for i in operands[1:]):
        return None
    shapes = {shaped_like(operand, I1) for operand in operands} - {I1}
    if len(shapes) > 1 or len(fields) != max(0, len(operands) - 2):
        return None
    for field in fields:
        element = member_type(element, field)
    result = base if base.pointee is None else pointer_type(base.address_space, element)
    return shaped_like(shapes.pop(), result) if shapes else result


def _member(operands: tuple[Type, ...], indices: tuple[int, ...]) -> Type | None:
    inner = operands[0]
    for index in indices:
        if isinstance(inner, VectorType) or (isinstance(inner, SequenceType) and index >= inner.count):
            raise IRError(f"{inner} has no member {index}")
        inner = member_type(inner, index)
    if not indices:
        return None
    if len(operands) == 1:
        return inner
    return operands[0] if compatible(inner, operands[1]) else None


def _call(call: CallSite, operands: tuple[Type, ...]) -> Type | None:
    parameters, count = call.type.parameters, len(call.argument_attributes)
    if count < len(parameters) or (count > len(parameters) and not call.type.variadic):
        raise IRError(f"{call.type} cannot be called with {count} arguments")
    for parameter, argument, attributes in zip(
        parameters, operands[1:], call.argument_attributes, strict=False
    ):
        if not compatible(parameter, argument) and "metadata" not in attributes:
            raise IRError(f"{call.type} cannot take an argument of type {argument}")
    return call.type.result if isinstance(operands[0], PointerType) else None


def _effect(opcode: str, operands: tuple[Type, ...], stated: Type | None) -> Type | None:
    if opcode in ("load", "store", "cmpxchg", "atomicrmw"):
        if not isinstance(operands[opcode == "store"], PointerType):
            return None
        if opcode == "cmpxchg":
            return struct_type((operands[1], I1)) if compatible(operands[1], operands[2]) else None
        if opcode == "load":
            return None if stated is VOID or isinstance(stated, FunctionType) else stated
        return VOID if opcode == "store" else operands[1]
    if opcode == "br":
        return VOID if operands in ((LABEL,), (I1, LABEL, LABEL)) else None
    if opcode == "switch":
        paired = len(operands) > 1 and operands == (operands[0], LABEL) * (len(operands) // 2)
        return VOID if paired and isinstance(operands[0], IntType) else None
    if opcode == "phi":
        return stated if operands == (stated, LABEL) * (len(operands) // 2) else None
    if opcode == "alloca":
        return stated if all(isinstance(count, IntType) for count in operands) else None
    if opcode in ("landingpad", "va_arg"):
        return stated
    return TOKEN if opcode in opcodes.PADS else VOID

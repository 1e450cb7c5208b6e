"""Account for every vector that is still there after `lower`, and that the user did not ask to keep."""

from __future__ import annotations

from ..intrinsics import row_of
from ..ir import Instruction, VectorType
from ..ir.opcodes import CALLS
from .context import Remark
from .keep import types_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function
    from ..ir.function import Global
    from .context import Result
    from .keep import Keep

# These only carry lanes to and from an instruction or a signature that stays, which is listed instead.
_CARRIERS = ("extractelement", "insertelement", "extractvalue", "insertvalue", "ret")


def find_leftovers(result: Result, keep: Keep) -> list[Remark]:
    reasons = {
        remark.subject: remark.reason for remark in result.remarks if remark.pass_name != "split-structs"
    }
    left = []
    for function in result.module.functions:
        if function.may_spell_vector():
            left += _in_function(function, keep, reasons)
    return left


def _in_function(function: Function, keep: Keep, reasons: dict[Instruction | Global, str]) -> list[Remark]:
    left, carriers = [], []
    if not all(map(keep.keeps_type, (function.type.result, *function.type.parameters))):
        left.append(Remark("lower", function, reasons.get(function, "its signature has a vector")))
    for instruction in [each for each in function.instructions if each.outline.mentions_vector]:
        if instruction.opcode == "debug" or keep.keeps(instruction):
            continue
        if any(map(keep.vectors_in, types_in(instruction))):
            if instruction.opcode in _CARRIERS and instruction not in reasons:
                carriers.append(instruction)
            else:
                left.append(Remark("lower", instruction, _reason(instruction, reasons)))
    return left or [Remark("lower", each, _reason(each, reasons)) for each in carriers]


def _reason(instruction: Instruction, reasons: dict[Instruction | Global, str]) -> str:
    if instruction in reasons:
        return reasons[instruction]
    if any(isinstance(type, VectorType) and type.scalable for type in types_in(instruction)):
        return "a scalable vector has no fixed lanes"
    if instruction.opcode not in CALLS:
        return f"this {instruction.opcode} has no scalar form"
    if instruction.operands[0].ref.startswith("asm "):
        return "inline asm needs its vectors"
    if not instruction.callee.startswith("llvm."):
        return "the signature of the function that it calls has a vector"
    row = row_of(instruction)
    return (row.stays if row else "") or "no scalar form of this intrinsic is known"

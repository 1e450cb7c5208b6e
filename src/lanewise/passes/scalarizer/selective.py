"""Which instructions stay whole because splitting them would only mean putting them together again."""

from __future__ import annotations

from ...intrinsics.gpu.genx import OPERAND_IN_REGISTER_BLOCK, RESULT_IN_REGISTER_BLOCK, genisa_operation
from ...ir import Instruction, Int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Value

_GROWS_THROUGH = {"intrinsics": ("phi", "insertelement", "shufflevector"), "calls": ("phi", "bitcast")}


def kept_whole(function: Function, selective: str) -> set[Instruction]:
    vectors = [
        each for each in function.instructions if each.outline.mentions_vector and each.opcode != "debug"
    ]
    kept = _register_block_phis(vectors)
    if selective:
        members = {
            each for each in vectors if each.opcode in _GROWS_THROUGH[selective] and _moves_vector(each)
        }
        neighbours: dict[Value, list[Instruction]] = {member: [] for member in members}
        for member in members:
            for operand in member.inputs:
                if isinstance(operand, Instruction) and operand in members:
                    neighbours[member].append(operand)
                    neighbours[operand].append(member)
        for start in [start for instruction in vectors for start in _starts(instruction, selective)]:
            group = [start] if isinstance(start, Instruction) and start in members else []
            members.difference_update(group)
            for member in group:
                fresh = members.intersection(neighbours[member])
                members -= fresh
                group += fresh
            if selective == "calls" or any(member.opcode == "phi" for member in group):
                kept.update(group)
        kept.update([each for each in vectors if _has_variable_index(each) and each.operands[0] in kept])
    return kept


def _register_block_phis(vectors: list[Instruction]) -> set[Instruction]:
    phis = {each for each in vectors if each.opcode == "phi"}
    kept = {phi for phi in phis if any(_operation(value) in RESULT_IN_REGISTER_BLOCK for value in phi.inputs)}
    users = [each for each in vectors if _operation(each) in OPERAND_IN_REGISTER_BLOCK]
    for user in users:
        reached = phis.intersection(user.inputs)
        phis -= reached
        kept |= reached
        users += reached
    return kept


def _operation(value: Value) -> str:
    return genisa_operation(value.callee) if isinstance(value, Instruction) else ""


def _moves_vector(instruction: Instruction) -> bool:
    return bool(instruction.type.lanes or instruction.operands[0].type.lanes)


def _has_variable_index(instruction: Instruction) -> bool:
    moves_lane = instruction.opcode in ("extractelement", "insertelement")
    return moves_lane and not isinstance(instruction.operands[-1], Int)


def _starts(instruction: Instruction, selective: str) -> list[Value]:
    """The vectors that an instruction needs whole."""
    opcode = instruction.opcode
    if _has_variable_index(instruction):
        return [
            instruction if opcode == "insertelement" and selective == "intrinsics" else instruction.inputs[0]
        ]
    if opcode == "call" and (selective == "calls" or _operation(instruction)):
        return [argument for argument in instruction.arguments if argument.type.lanes]
    if opcode == "bitcast" and selective == "calls":
        lanes = instruction.operands[0].type.lanes
        return [instruction] if lanes and lanes != instruction.type.lanes else []
    return []

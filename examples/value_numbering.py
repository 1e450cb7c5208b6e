"""Value numbering: an instruction that repeats one which dominates it is replaced by that one.

lanewise opt --load examples/value_numbering.py -passes=number-values --verify examples/calls.ll
"""

from lanewise import Context, register_pass
from lanewise.analysis import Dominators, reverse_post_order
from lanewise.ir import Instruction

COMMUTATIVE = {"add", "mul", "and", "or", "xor"}
PURE = COMMUTATIVE | {"sub", "shl", "lshr", "ashr", "icmp", "select", "trunc", "zext", "getelementptr"}


def number(instruction: Instruction) -> object:
    """What equal instructions share. Flags are left out, since they can be dropped."""
    form, operands = instruction.form, instruction.operands
    inputs = frozenset(operands) if instruction.opcode in COMMUTATIVE else operands
    return instruction.opcode, form.type, form.predicate, form.element, inputs


@register_pass("number-values")
def number_values(context: Context) -> None:
    """remove the instructions that compute a value again"""
    for function in context.functions():
        dominators = Dominators(function)
        seen: dict[object, list[Instruction]] = {}
        for block in reverse_post_order(function):
            for instruction in [each for each in block.instructions if each.opcode in PURE]:
                equal = seen.setdefault(number(instruction), [])
                first = next((e for e in equal if e.block and dominators.dominates(e.block, block)), None)
                if first is None:
                    equal.append(instruction)
                    continue
                # The one that stays may be poison only where both were.
                first.flags = [flag for flag in first.flags if flag in instruction.flags]
                instruction.replace_with(first)
                context.count("repeated instructions removed")

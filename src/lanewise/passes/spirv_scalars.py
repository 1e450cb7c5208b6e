"""Respell the scalar code that the SPIR-V translator of LLVM 15 rejects.

    %x = freeze i32 %a                     ->    (gone)
    %s = llvm.uadd.sat(%x, %b)                   %s = add i32 %a, umin(%b, ~%a)
    %m = zext i1 %c to i4                        %m = zext i1 %c to i8

Dropping a `freeze` is right for SPIR-V, which has no poison, and is not right for LLVM's own optimiser.
"""

from __future__ import annotations

from ..analysis.control_flow import reverse_post_order
from ..analysis.effects import is_static_alloca
from ..consumers.keep import policy
from ..consumers.spirv import ROW
from ..ir import I1, I8, ArrayType, Builder, StructType, shaped_like
from ..ir.names import split_intrinsic_name
from ..ir.opcodes import INTEGER_BINARY
from ..splitting.aggregates import split_aggregates
from ..splitting.calls import expand_scalar_calls, remove_unused_intrinsics, replace_calls
from ..splitting.integers import IntegerSplitter
from ..splitting.leaves import Leaves
from ..splitting.unreachable import empty_unreachable_blocks
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Block, Function, Instruction, Value
    from .context import Context

_ON_NUMBERS = (INTEGER_BINARY - {"and", "or", "xor"}) | {"icmp"}


class SpirvRespelling(FunctionPass):
    __slots__ = ("_integers", "_scalars")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        module = context.module
        self._integers = IntegerSplitter(module, policy("none", module, ROW), context.leave)
        self._scalars = Leaves(module, policy("none", module, ROW.changed(aggregates=False)))

    def run(self, function: Function) -> None:
        if not self.context.may_change(function):
            return
        empty_unreachable_blocks(function, lambda each: each.opcode == "freeze")
        names = expand_scalar_calls(function, _is_lacking)
        self._integers.expanded.update(names)
        count = len(names) + self._integers.split(function)
        if any(map(_selects_aggregate, function.summary.one_of_each())):
            count += split_aggregates(function, self._scalars, self.context.leave)[0]
        count += replace_calls(list(filter(_counts_with_booleans, function.instructions)), _on_bytes)
        freezes = [
            each
            for block in reverse_post_order(function)
            for each in block.instructions
            if each.opcode == "freeze"
        ]
        count += replace_calls(freezes, lambda freeze, _: freeze.operands[0])
        self.context.count("instructions respelled for SPIR-V", count)
        _put_allocas_first(function.blocks[0])

    def finish(self) -> None:
        remove_unused_intrinsics(self.context.module, self._integers.expanded)


def _is_lacking(call: Instruction) -> bool:
    return not ROW.takes_intrinsic(split_intrinsic_name(call.callee)[0])


def _selects_aggregate(instruction: Instruction) -> bool:
    """That needs SPIR-V 1.4, which the translator does not ask for."""
    return instruction.opcode == "select" and isinstance(instruction.type, (ArrayType, StructType))


def _counts_with_booleans(instruction: Instruction) -> bool:
    """SPIR-V's booleans are no numbers."""
    return instruction.opcode in _ON_NUMBERS and instruction.form.operand_types[0].scalar is I1


def _on_bytes(instruction: Instruction, builder: Builder) -> Value:
    opcode, predicate, name = instruction.opcode, instruction.form.predicate, instruction.stem
    signed, wide = predicate.startswith("s"), shaped_like(instruction.type, I8)
    left, right = [builder.resize(each, wide, name, signed) for each in instruction.operands]
    if opcode == "icmp":
        return builder.icmp(predicate, left, right, name)
    return builder.resize(builder.binary(opcode, left, right, name), instruction.type, name)


def _put_allocas_first(entry: Block) -> None:
    """SPIR-V wants its variables first, and the translator keeps the order that it finds."""
    ordered = tuple(sorted(entry.instructions, key=lambda each: not is_static_alloca(each)))
    if ordered != entry.instructions:
        entry.function.rewriter.set_instructions(entry, ordered)

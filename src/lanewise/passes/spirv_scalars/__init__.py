"""Respell the scalar code that the SPIR-V translator of LLVM 15 rejects.

    %x = freeze i32 %a                     ->    (gone)
    %s = llvm.uadd.sat(%x, %b)                   %s = add i32 %a, umin(%b, ~%a)
    %m = zext i1 %c to i4                        %m = zext i1 %c to i8

Dropping a `freeze` is right for SPIR-V, which has no poison, and is not right for LLVM's own optimiser.
"""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...consumers.keep import policy
from ...consumers.spirv import ROW
from ...ir import (
    I1,
    I8,
    VOID,
    ArrayType,
    Builder,
    Int,
    Poison,
    StructType,
    Undef,
    array_type,
    byte_string,
    mangle,
    shaped_like,
    zero,
)
from ...ir.builder.core import as_value
from ...ir.names import split_intrinsic_name
from ...ir.opcodes import INTEGER_BINARY
from ...ir.releases import OLDEST_VERSION
from ...splitting.aggregates import split_aggregates
from ...splitting.calls import expand_scalar_calls, remove_unused_intrinsics, replace_calls
from ...splitting.integers import IntegerSplitter
from ...splitting.leaves import Leaves
from ...splitting.unreachable import empty_unreachable_blocks
from ...translation.atomics import can_expand, expand_updates, is_too_new
from ..context import FunctionPass
from .order import drop_loop_hints, join_parallel_edges, put_allocas_first, put_dominators_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction, Value
    from ..context import Context

_ON_NUMBERS = (INTEGER_BINARY - {"and", "or", "xor"}) | {"icmp"}
# The address space of OpenCL's `constant`.
_CONSTANT = 2
_LONGEST_FILLING = 1 << 16


class SpirvRespelling(FunctionPass):
    __slots__ = ("_integers", "_scalars", "_fillings")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        module = context.module
        self._integers = IntegerSplitter(module, policy("none", module, ROW), context.leave)
        self._scalars = Leaves(module, policy("none", module, ROW.changed(aggregates=False)))
        self._fillings: dict[tuple[int, int], Value] = {}

    def run(self, function: Function) -> None:
        if not self.context.may_change(function):
            return
        empty_unreachable_blocks(function, lambda each: each.opcode == "freeze")
        updates = set(filter(_updates_in_a_loop, function.instructions))
        if updates:
            expand_updates(function, updates)
        names = expand_scalar_calls(function, _is_lacking)
        names += expand_scalar_calls(function, lambda call: call.arguments[0].type.scalar is I1, True)
        self._integers.expanded.update(names)
        count = len(updates) + len(names) + self._integers.split(function, self.context.trace(function))
        if any(map(_selects_aggregate, function.summary.one_of_each())):
            count += split_aggregates(function, self._scalars, self.context.leave)[0]
        count += replace_calls(list(filter(_counts_with_booleans, function.instructions)), _on_bytes)
        count += replace_calls(list(filter(_fills_from_constant, function.instructions)), self._as_copy)
        freezes = [
            each
            for block in reverse_post_order(function)
            for each in block.instructions
            if each.opcode == "freeze"
        ]
        count += replace_calls(freezes, lambda freeze, _: freeze.operands[0])
        self.context.count("instructions respelled for SPIR-V", count)
        drop_loop_hints(function)
        join_parallel_edges(function)
        put_dominators_first(function)
        put_allocas_first(function)

    def _as_copy(self, fill: Instruction, builder: Builder) -> None:
        """The translator does the same, and then omits its constant from the kernel's interface."""
        target, byte, length, volatile = fill.arguments
        assert isinstance(length, Int)
        key, module = (byte.value if isinstance(byte, Int) else 0, length.value), builder.module
        if key not in self._fillings:
            data = byte_string(bytes(key[:1]) * key[1]) if key[0] else zero(array_type(I8, key[1]))
            name = module.unused_name("filling")
            self._fillings[key] = module.add_variable(
                name, data.type, data, constant=True, linkage="private", address_space=_CONSTANT
            ).address
        source = builder.pointer_to(I8, self._fillings[key])
        name = ".".join(["llvm.memcpy", *[mangle(each.type) for each in (target, source, length)]])
        builder.call(name, VOID, [target, source, length, volatile])

    def finish(self) -> None:
        remove_unused_intrinsics(self.context.module, self._integers.expanded)


def _is_lacking(call: Instruction) -> bool:
    return not ROW.takes_intrinsic(split_intrinsic_name(call.callee)[0])


def _updates_in_a_loop(update: Instruction) -> bool:
    """Without extensions, SPIR-V has only the atomic operations on integers that LLVM has always had."""
    return update.opcode == "atomicrmw" and is_too_new(update.form, OLDEST_VERSION) and can_expand(update)


def _fills_from_constant(call: Instruction) -> bool:
    if not (call.callee.startswith("llvm.memset.p") and call.function.module.triple.startswith("spir")):
        return False
    arguments = call.arguments
    is_known = len(arguments) == 4 and isinstance(arguments[1], (Int, Undef, Poison))
    return is_known and isinstance(arguments[2], Int) and 0 < arguments[2].value <= _LONGEST_FILLING


def _selects_aggregate(instruction: Instruction) -> bool:
    """That needs SPIR-V 1.4, which the translator does not ask for."""
    return instruction.opcode == "select" and isinstance(instruction.type, (ArrayType, StructType))


def _counts_with_booleans(instruction: Instruction) -> bool:
    """SPIR-V's booleans are no numbers, and it has no compare whose result is known."""
    if instruction.opcode in ("fptoui", "fptosi"):
        return instruction.type.scalar is I1
    if instruction.opcode == "fcmp":
        return instruction.form.predicate in ("true", "false")
    return instruction.opcode in _ON_NUMBERS and instruction.form.operand_types[0].scalar is I1


def _on_bytes(instruction: Instruction, builder: Builder) -> Value:
    opcode, predicate, name = instruction.opcode, instruction.form.predicate, instruction.stem
    signed, wide = predicate.startswith("s"), shaped_like(instruction.type, I8)
    if opcode == "fcmp":
        return as_value(int(predicate == "true"), instruction.type)
    if opcode in ("fptoui", "fptosi"):
        return builder.resize(
            builder.cast(opcode, instruction.operands[0], wide, name), instruction.type, name
        )
    left, right = [builder.resize(each, wide, name, signed) for each in instruction.operands]
    if opcode == "icmp":
        return builder.icmp(predicate, left, right, name)
    return builder.resize(builder.binary(opcode, left, right, name), instruction.type, name)

"""`freeze` for an LLVM before 10, which has none: a volatile store, and a volatile load of what it stored.

No optimiser looks through the pair, and a machine has no poison. The load is marked, so that the prover can
tell it from an access that the program wants.
"""

from __future__ import annotations

from .. import attachments
from ..builder import Builder
from ..constants import undef
from ..types import ArrayType, IntType, StructType, int_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..attachments import Attachments
    from ..blocks import Block
    from ..function import Function
    from ..instructions import Instruction
    from ..types import Type
    from ..values import Value

MARK: Final = "lanewise.freeze"
_VOLATILE: Final = ("volatile",)


class _Freezer:
    __slots__ = ("entry", "_slots")

    def __init__(self, entry: Builder) -> None:
        self.entry = entry
        self._slots: dict[Type, Instruction] = {}

    def frozen(self, builder: Builder, value: Value) -> Value:
        type, name = value.type, f"{value.stem}.fr"
        whole: Value = undef(type)
        if type.lanes:
            lanes = [self.frozen(builder, builder.extract(value, at, name)) for at in range(type.lanes)]
            return builder.vector(type, lanes, name)
        if isinstance(type, (ArrayType, StructType)):
            for at in range(type.count if isinstance(type, ArrayType) else len(type.fields)):
                member = self.frozen(builder, builder.extract_value(value, (at,), name))
                whole = builder.insert_value(whole, member, (at,), name)
            return whole
        # A back end trusts the spare bits of a byte that holds an `i1`.
        held = int_type(-(-type.bits // 8) * 8) if isinstance(type, IntType) else type
        slot = self._slot(held)
        builder.store(builder.cast("zext", value, held, name), slot, 0, flags=_VOLATILE)
        mark = attachments.with_node(attachments.NO_ATTACHMENTS, MARK, "!{}")
        return builder.cast("trunc", builder.load(held, slot, 0, name, mark, _VOLATILE), type, name)

    def _slot(self, type: Type) -> Instruction:
        if type not in self._slots:
            layout = self.entry.module.layout
            self._slots[type] = self.entry.alloca(
                type, 0, "freeze", layout.alloca_address_space if layout else 0
            )
        return self._slots[type]


def freeze_in_place(block: Block, anchor: Instruction | None, value: Value, attached: Attachments) -> Value:
    """Freeze a value before `anchor`, or else at the end of a block."""
    first = block.function.blocks[0]
    entry = Builder.before(first.instructions[0]) if first.instructions else Builder.at_end(first)
    entry.attachments = attachments.NO_ATTACHMENTS
    builder = Builder.at_end(block) if anchor is None else Builder.before(anchor)
    builder.attachments = attached
    return _Freezer(entry).frozen(builder, value)


def respell_freezes(function: Function) -> None:
    """Replace each `freeze` of a function."""
    freezer, rewriter = _Freezer(Builder(function.module)), function.rewriter
    results: dict[Value, Value] = {}
    for block in function.blocks:
        if any(each.opcode == "freeze" for each in block.instructions):
            builder = Builder(function.module)
            for instruction in block.instructions:
                if instruction.opcode == "freeze":
                    builder.attachments = instruction.location
                    results[instruction] = freezer.frozen(builder, instruction.operands[0])
                else:
                    builder.out.append(instruction)
            rewriter.set_instructions(block, builder.out)
    if results:
        entry = function.blocks[0]
        rewriter.set_instructions(entry, [*freezer.entry.out, *entry.instructions])
        rewriter.substitute(results)

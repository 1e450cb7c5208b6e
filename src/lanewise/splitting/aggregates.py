"""Replace aggregate values by their leaves.

    %p = phi { <2 x float>, i32 } [ %a, %x ], [ %b, %y ]    ->    %p.0 = phi <2 x float> [ %a.0, %x ], ...
    %n = extractvalue { <2 x float>, i32 } %p, 1                  %p.1 = phi i32 [ %a.1, %x ], ...

An aggregate is put together again only for a call or a return that needs it whole.
"""

from __future__ import annotations

from ..analysis.effects import is_removable
from ..analysis.tail_calls import CARRIES_TAIL_CALL, carriers
from ..ir import LABEL, Constant, DebugInfo, Form, align_at
from ..ir.opcodes import ACCESS_METADATA
from .leaves import LeafTable, member, offset_of
from .table import NO_ROOM, has_room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import Function, Instruction, Type
    from .leaves import Leaves
    from .trace import Trace

# Where layouts differ between LLVM versions, offsets differ by a multiple of this.
_PORTABLE_ALIGN = 4


def split_aggregates(
    function: Function, leaves: Leaves, leave: Callable[[Instruction, str], None], trace: Trace | None = None
) -> tuple[int, list[Instruction]]:
    """How many instructions were replaced, and those whose aggregate has too many leaves.

    `leave` is told why any other stays.
    """
    rules = _AggregateRules(leave, LeafTable(function, DebugInfo(function.module), leaves))
    if leaves.splits(function.type.result):
        rules.kept.update(carriers(function))
    count = rules.table.split(rules.visit, trace)
    if count:
        function.rewriter.remove_dead(is_removable)
    return count, [each for each in rules.large if each.block is not None]


class _AggregateRules:
    __slots__ = ("leave", "table", "leaves", "large", "kept")

    def __init__(self, leave: Callable[[Instruction, str], None], table: LeafTable) -> None:
        self.leave = leave
        self.table = table
        self.leaves = table.leaves
        self.large: list[Instruction] = []
        """Those whose aggregate has too many leaves."""
        self.kept: set[Instruction] = set()

    def visit(self, instruction: Instruction) -> None:
        form, opcode = instruction.form, instruction.opcode
        type = form.operand_types[0] if opcode in ("extractvalue", "store") else form.type
        if not self.leaves.splits(type):
            self.large += [instruction] if self.leaves.is_branch(type) else []
        elif instruction in self.kept:
            self.leave(instruction, CARRIES_TAIL_CALL)
        elif opcode == "extractvalue":
            self._extract(instruction, type)
        elif opcode == "insertvalue":
            self._insert(instruction, type)
        elif opcode == "phi":
            self._phi(instruction, type)
        elif opcode in ("load", "store"):
            self._access(instruction, type)
        else:
            self._leaf_by_leaf(instruction)

    def _span(self, type: Type, path: tuple[int, ...]) -> tuple[int, int, tuple[int, ...]]:
        """The range of the leaves that `path` covers, and the rest of it if it goes on inside one."""
        paths = [each for each, _ in self.leaves.of(type)]
        covered = [at for at, each in enumerate(paths) if each[: len(path)] == path[: len(each)]]
        return (covered[0], covered[-1] + 1, path[len(paths[covered[0]]) :]) if covered else (0, 0, ())

    def _extract(self, extract: Instruction, type: Type) -> None:
        table, outer, path = self.table, extract.inputs[0], extract.form.indices
        if outer in table.gone or isinstance(outer, Constant):
            builder, (start, end, rest) = table.replace(extract), self._span(type, path)
            chosen = table.parts(outer)[start:end]
            table.define(extract, [member(builder, chosen[0], rest)] if rest else chosen)
        elif self.leaves.is_branch(extract.type):
            builder = table.replace(extract)
            table.define(
                extract, [member(builder, outer, path + rest) for rest, _ in self.leaves.of(extract.type)]
            )

    def _insert(self, insert: Instruction, type: Type) -> None:
        table, (start, end, rest) = self.table, self._span(type, insert.form.indices)
        builder, new = table.replace(insert), insert.inputs[1]
        values = table.parts(insert.inputs[0]).copy()
        if rest:
            values[start] = builder.insert_value(values[start], table.scalar(new), rest, insert.stem)
        else:
            values[start:end] = table.parts(new)
        table.define(insert, values)

    def _phi(self, phi: Instruction, type: Type) -> None:
        if not has_room(phi):
            self.leave(phi, NO_ROOM)
        elif phi.inputs:
            types, count = [leaf for _, leaf in self.leaves.of(type)], len(phi.inputs) // 2
            forms = [Form("phi", (leaf, LABEL) * count, leaf) for leaf in types]
            names = [f"{phi.stem}.{at}" for at in range(len(types))]
            self.table.define(phi, self.table.split_phi(phi, forms, names))

    def _leaf_by_leaf(self, instruction: Instruction) -> None:
        """A select or a freeze."""
        table, operands, stem = self.table, instruction.inputs, instruction.stem
        builder = table.replace(instruction)
        if instruction.opcode == "freeze":
            table.define(instruction, [builder.frozen(each) for each in table.parts(operands[0])])
            return
        # An undef condition could choose differently for each leaf.
        condition = builder.frozen(table.scalar(operands[0]))
        pairs = zip(table.parts(operands[1]), table.parts(operands[2]), strict=True)
        table.define(
            instruction, [builder.select(condition, *pair, f"{stem}.{at}") for at, pair in enumerate(pairs)]
        )

    def _access(self, access: Instruction, type: Type) -> None:
        table, layout, form = self.table, self.table.function.module.layout, access.form
        if not form.is_simple_access:
            self.leave(access, f"it is marked {' '.join(form.flags)}, so it must stay one access")
            return
        if layout is None or not layout.is_sized(type):
            self.leave(access, "the data layout is unknown")
            return
        align = form.align or layout.align(type)
        if not self.leaves.stand_ins.is_portable(type):
            align = min(align, _PORTABLE_ALIGN)
        builder, pointer = table.replace(access), table.scalar(access.inputs[-1])
        stored = table.parts(access.inputs[0]) if form.opcode == "store" else None
        metadata, loaded = access.attachments_among(ACCESS_METADATA), []
        for at, (path, leaf) in enumerate(self.leaves.of(type)):
            address = builder.gep(type, pointer, (0, *path), f"{pointer.stem}.{at}")
            leaf_align = align_at(align, offset_of(layout, type, path))
            if stored is None:
                loaded.append(builder.load(leaf, address, leaf_align, f"{access.stem}.{at}", metadata))
            else:
                table.effects.append(builder.store(stored[at], address, leaf_align, metadata))
        table.define(access, list(loaded))

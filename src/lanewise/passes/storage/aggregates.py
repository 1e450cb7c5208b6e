"""Replace each aggregate value that holds a vector by its leaves.

    %p = phi { <2 x float>, i32 } [ %a, %x ], [ %b, %y ]    ->    %p.0 = phi <2 x float> [ %a.0, %x ], ...
    %n = extractvalue { <2 x float>, i32 } %p, 1                  %p.1 = phi i32 [ %a.1, %x ], ...

An aggregate is put together again only for a call or a return that needs it whole.
"""

from __future__ import annotations

from ...analysis.effects import is_removable
from ...analysis.tail_calls import CARRIES_TAIL_CALL, carriers
from ...ir import LABEL, Builder, Constant, DebugInfo, Form, align_at
from ...ir.opcodes import ACCESS_METADATA
from ...splitting.leaves import TOO_LARGE, LeafTable, member, offset_of
from ...splitting.table import NO_ROOM, has_room
from .constants import ConstantRetyper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Instruction, Type, Value
    from ...splitting.leaves import Leaves
    from ..context import Context

# Where layouts differ between LLVM versions, offsets differ by a multiple of this.
_PORTABLE_ALIGN = 4


def split_aggregates(context: Context, function: Function, leaves: Leaves) -> int:
    """Returns how many instructions were replaced."""
    rules = _AggregateRules(context, LeafTable(function, DebugInfo(context.module), leaves))
    if leaves.splits(function.type.result):
        rules.kept.update(carriers(function))
    count = rules.table.split(rules.visit) + _retype_copies(context, leaves, function, rules.large)
    if count:
        function.rewriter.remove_dead(is_removable)
    return count


class _AggregateRules:
    __slots__ = ("context", "table", "leaves", "large", "kept")

    def __init__(self, context: Context, table: LeafTable) -> None:
        self.context = context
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
            self.context.leave(instruction, CARRIES_TAIL_CALL)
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
            self.context.leave(phi, NO_ROOM)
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
        table, layout, form = self.table, self.context.layout, access.form
        if not form.is_simple_access:
            self.context.leave(access, f"it is marked {' '.join(form.flags)}, so it must stay one access")
            return
        if layout is None or not layout.is_sized(type):
            self.context.leave(access, "the data layout is unknown")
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


def _retype_copies(context: Context, leaves: Leaves, function: Function, large: list[Instruction]) -> int:
    """A large aggregate that only goes from memory or a constant to memory does so in its stand-in type."""
    stand_ins = leaves.stand_ins
    constants, stores = ConstantRetyper(context.module, stand_ins), []
    values: dict[Value, Value] = {}
    for access in large:
        old = access.inputs[0] if access.opcode == "store" else access
        is_copy = stand_ins.changes(old.type) and (
            (
                _is_simple(access, "store")
                and (old in values or (isinstance(old, Constant) and constants.has_stand_in(old)))
            )
            or (
                _is_simple(access, "load")
                and all(_is_simple(user, "store") for user in function.users(access))
            )
        )
        if not is_copy:
            context.leave(access, TOO_LARGE)
            continue
        builder, metadata = Builder.before(access), access.attachments_among(ACCESS_METADATA)
        type, align = stand_ins.of(old.type), access.form.align or stand_ins.layout.align(old.type)
        if old is access:
            values[access] = builder.load(type, access.inputs[0], align, access.stem, metadata)
        else:
            new = constants.convert(old, type) if isinstance(old, Constant) else values[old]
            builder.store(new, access.inputs[1], align, metadata)
            stores.append(access)
    for store in stores:
        store.erase()
    return len(stores)


def _is_simple(access: Instruction, opcode: str) -> bool:
    return access.opcode == opcode and access.form.is_simple_access

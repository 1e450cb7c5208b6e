"""Replace each aggregate value that holds a vector by its leaves.

    %p = phi { <2 x float>, i32 } [ %a, %x ], [ %b, %y ]    ->    %p.0 = phi <2 x float> [ %a.0, %x ], ...
    %n = extractvalue { <2 x float>, i32 } %p, 1                  %p.1 = phi i32 [ %a.1, %x ], ...

An aggregate is put together again only for a call or a return that needs it whole.
"""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...ir import ArrayType, Block, Builder, Constant, DebugInfo, Instruction, StructType, align_at, undef
from ...ir.opcodes import ACCESS_METADATA
from ...ir.types import member_type
from ..dead_code import sweep
from . import ON_AGGREGATES
from .constants import Constants
from .leaves import TOO_LARGE, lacks_room, member
from .notes import describe_parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Function, Type, Value
    from ..context import Context
    from .leaves import Leaves

# Where layouts differ between LLVM versions, offsets differ by a multiple of this.
_PORTABLE_ALIGN = 4


def split_aggregates(context: Context, function: Function, leaves: Leaves) -> int:
    """Returns how many instructions were replaced."""
    order = reverse_post_order(function)
    splitter, large = _Splitter(context, leaves, set(order)), []
    for instruction in [
        each for block in order for each in block.instructions if each.opcode in ON_AGGREGATES
    ]:
        form = instruction.form
        type = form.operand_types[0] if form.opcode in ("extractvalue", "store") else form.type
        if leaves.splits(type):
            splitter.visit(instruction, type)
        elif leaves.is_branch(type):
            large.append(instruction)
    splitter.finish(function)
    copies = _retype_copies(context, leaves, function, large)
    if splitter.gone or copies:
        sweep(function)
    return len(splitter.gone) + copies


class _Splitter:
    __slots__ = ("context", "leaves", "reachable", "gone", "parts", "plain", "phis")

    def __init__(self, context: Context, leaves: Leaves, reachable: set[Block]) -> None:
        self.context = context
        self.leaves = leaves
        self.reachable = reachable
        self.gone: dict[Value, Instruction] = {}
        self.parts: dict[Value, list[Value]] = {}
        """The leaves of each replaced aggregate."""
        self.plain: dict[Value, Value] = {}
        """What stands for each replaced instruction as a whole."""
        self.phis: dict[Instruction, list[Instruction]] = {}

    def visit(self, instruction: Instruction, type: Type) -> None:
        opcode, builder = instruction.opcode, Builder.before(instruction)
        if opcode == "extractvalue":
            if instruction.inputs[0] in self.parts or isinstance(instruction.inputs[0], Constant):
                self._extract(builder, instruction, type)
            elif self.leaves.is_branch(instruction.type):
                path, outer = instruction.form.indices, instruction.inputs[0]
                inner = self.leaves.of(instruction.type)
                self._define(instruction, [member(builder, outer, path + rest) for rest, _ in inner])
        elif opcode == "insertvalue":
            self._insert(builder, instruction, type)
        elif opcode == "phi":
            self._phi(builder, instruction, type)
        elif opcode in ("load", "store"):
            self._access(builder, instruction, type)
        else:
            self._leaf_by_leaf(builder, instruction)

    def _parts(self, builder: Builder, value: Value) -> list[Value]:
        return self.parts[value] if value in self.parts else self.leaves.take_apart(builder, value)

    def _define(self, instruction: Instruction, values: list[Value]) -> None:
        self.gone[instruction] = instruction
        if self.leaves.is_branch(instruction.type):
            self.parts[instruction] = values
        elif values:
            self.plain[instruction] = values[0]

    def _span(self, type: Type, path: tuple[int, ...]) -> tuple[int, int, tuple[int, ...]]:
        """The range of the leaves that `path` covers, and the rest of it if it goes on inside one."""
        paths = [each for each, _ in self.leaves.of(type)]
        covered = [at for at, each in enumerate(paths) if each[: len(path)] == path[: len(each)]]
        return (covered[0], covered[-1] + 1, path[len(paths[covered[0]]) :]) if covered else (0, 0, ())

    def _extract(self, builder: Builder, extract: Instruction, type: Type) -> None:
        start, end, rest = self._span(type, extract.form.indices)
        chosen = self._parts(builder, extract.inputs[0])[start:end]
        self._define(extract, [member(builder, chosen[0], rest)] if rest else chosen)

    def _insert(self, builder: Builder, insert: Instruction, type: Type) -> None:
        start, end, rest = self._span(type, insert.form.indices)
        values, new = self._parts(builder, insert.inputs[0]).copy(), insert.inputs[1]
        if rest:
            values[start] = builder.insert_value(values[start], new, rest, insert.stem)
        else:
            values[start:end] = self._parts(builder, new)
        self._define(insert, values)

    def _phi(self, builder: Builder, phi: Instruction, type: Type) -> None:
        if lacks_room(phi):
            self.context.leave(phi, "there is no place to take an incoming value apart")
            return
        made = []
        for at, (_, leaf) in enumerate(self.leaves.of(type)):
            placeholders = [(undef(leaf), block) for block in phi.inputs[1::2] if isinstance(block, Block)]
            made.append(builder.phi(leaf, placeholders, f"{phi.stem}.{at}"))
        self.phis[phi] = made
        self._define(phi, list(made))

    def _leaf_by_leaf(self, builder: Builder, instruction: Instruction) -> None:
        """A select or a freeze."""
        operands, stem = instruction.inputs, instruction.stem
        if instruction.opcode == "freeze":
            self._define(instruction, [builder.frozen(each) for each in self._parts(builder, operands[0])])
            return
        # An undef condition could choose differently for each leaf.
        condition = builder.frozen(operands[0])
        pairs = zip(self._parts(builder, operands[1]), self._parts(builder, operands[2]), strict=True)
        self._define(
            instruction, [builder.select(condition, *pair, f"{stem}.{at}") for at, pair in enumerate(pairs)]
        )

    def _access(self, builder: Builder, access: Instruction, type: Type) -> None:
        layout, form, pointer = self.context.layout, access.form, access.inputs[-1]
        if not form.is_simple_access:
            self.context.leave(access, f"it is marked {' '.join(form.flags)}, so it must stay one access")
            return
        if layout is None or not layout.is_sized(type):
            self.context.leave(access, "the data layout is unknown")
            return
        align = form.align or layout.align(type)
        if not self.leaves.stand_ins.is_portable(type):
            align = min(align, _PORTABLE_ALIGN)
        stored = self._parts(builder, access.inputs[0]) if form.opcode == "store" else None
        metadata, loaded = access.metadata_among(ACCESS_METADATA), []
        for at, (path, leaf) in enumerate(self.leaves.of(type)):
            address = builder.gep(type, pointer, (0, *path), f"{pointer.stem}.{at}")
            leaf_align = align_at(align, _offset(layout, type, path))
            if stored is None:
                loaded.append(builder.load(leaf, address, leaf_align, f"{access.stem}.{at}", metadata))
            else:
                builder.store(stored[at], address, leaf_align, metadata)
        self._define(access, list(loaded))

    def finish(self, function: Function) -> None:
        if not self.gone:
            return
        self._fill_phis()
        notes: dict[Instruction, list[Instruction]] = {}
        # Found before anything is inserted, since each insertion makes the next search start over.
        blocks = dict.fromkeys([phi.block for phi in self.phis])
        tops = {block: block.insertion_point for block in blocks if block}
        for user in function.instructions:
            if user not in self.gone and not self.parts.keys().isdisjoint(user.inputs):
                if user.opcode == "debug":
                    notes[user] = self._describe(user)
                for value in user.inputs:
                    if value in self.parts and value not in self.plain and not notes.get(user):
                        self.plain[value] = self._rebuild(self.gone[value], tops)
        for block in function.blocks:
            kept = [each for each in block.instructions if each not in self.gone]
            block.set_instructions([new for each in kept for new in notes.get(each) or (each,)])
        function.substitute(self.plain)

    def _fill_phis(self) -> None:
        taken: dict[tuple[Value, Value], list[Value]] = {}
        for phi, made in self.phis.items():
            for at in range(0, len(phi.inputs), 2):
                value, block = phi.inputs[at : at + 2]
                if isinstance(block, Block) and block in self.reachable:
                    if (value, block) not in taken:
                        taken[value, block] = self._parts(Builder.before(block.terminator), value)
                    for piece, leaf in zip(made, taken[value, block], strict=True):
                        piece.inputs[at] = leaf

    def _rebuild(self, old: Instruction, tops: dict[Block, Instruction | None]) -> Value:
        place = (tops[old.block] or old) if old.opcode == "phi" and old.block else old
        return self.leaves.put_together(Builder.before(place), old.type, self.parts[old], old.stem)

    def _describe(self, note: Instruction) -> list[Instruction]:
        whole, layout = note.inputs[0], self.context.layout
        if whole not in self.parts or layout is None or not layout.is_sized(whole.type):
            return []
        parts = [
            (value, 8 * _offset(layout, whole.type, path), layout.bits(leaf))
            for value, (path, leaf) in zip(self.parts[whole], self.leaves.of(whole.type), strict=True)
        ]
        return describe_parts(DebugInfo(self.context.module), note, parts)


def _offset(layout: DataLayout, type: Type, path: tuple[int, ...]) -> int:
    offset = 0
    for index in path:
        if isinstance(type, StructType):
            offset += layout.field_offsets(type)[index]
        elif isinstance(type, ArrayType):
            offset += index * layout.size(type.element)
        type = member_type(type, index)
    return offset


def _retype_copies(context: Context, leaves: Leaves, function: Function, large: list[Instruction]) -> int:
    """A large aggregate that only goes from memory or a constant to memory does so in its stand-in type."""
    stand_ins = leaves.stand_ins
    constants, stores = Constants(context.module, stand_ins), []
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
        builder, metadata = Builder.before(access), access.metadata_among(ACCESS_METADATA)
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

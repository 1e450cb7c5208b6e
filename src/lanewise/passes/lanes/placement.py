"""Put the lane table's code into the function: only what is used, and whole vectors only where needed."""

from __future__ import annotations

from ...ir import Constant, Instruction, Poison, StructType, undef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i32

    from ...ir import Block, Builder, DebugInfo, Type, Value
    from .table import LaneTable


def place(table: LaneTable, debug: DebugInfo) -> None:
    function = table.function
    function.uses, gone = None, function.marked(table.gone)
    users = [each for each in function.users_of_marked(gone) if each.mark != gone]
    placement = _Placement(table, gone)
    placement.keep_inputs([user for user in users if user.outline.opcode != "debug"], table.effects)
    for note in users:
        if note.outline.opcode == "debug":
            placement.describe(note, debug)
    placement.fill_blocks()


class _Placement:
    """A new instruction is kept by giving it a block. Which one does not matter until `_fill`."""

    __slots__ = ("table", "gone", "wholes")

    def __init__(self, table: LaneTable, gone: i32) -> None:
        self.table = table
        self.gone = gone
        """The mark of the replaced instructions."""
        self.wholes: dict[Value, Value] = {}

    def keep_inputs(self, users: list[Instruction], effects: list[Instruction]) -> None:
        used = self.table.function.blocks[0]
        for effect in effects:
            effect.block = used
        stack = users + effects
        while stack:
            user = stack.pop()
            inputs = user.inputs
            for index, value in enumerate(inputs):
                if self._is_gone(value):
                    value = inputs[index] = self._stand_in(value)
                    user.edited = True
                if isinstance(value, Instruction) and value.block is None:
                    value.block = used
                    stack.append(value)

    def _stand_in(self, value: Value) -> Value:
        """What takes the place of a replaced instruction for a user that needs all of it."""
        table, replaced = self.table, value
        for _ in range(len(table.scalars) + 1):
            if value not in table.scalars:
                break
            value = table.scalars[value]
        else:
            raise table.function.error(replaced, f"{replaced.ref} is defined by itself")
        if value not in table.gone:
            return value
        if value not in self.wholes:
            self.wholes[value] = self._rebuild(table.gone[value])
        return self.wholes[value]

    def _rebuild(self, old: Instruction) -> Value:
        table = self.table
        builder, width, type = table.after(old) or table.builder, table.widths.get(old, 1), old.type
        count = len(builder.out)
        if isinstance(type, StructType):
            whole: Value = builder.dialect.unused(type)
            for index, pieces in enumerate(table.structs[old]):
                member = self._vector(builder, type.fields[index], pieces, width, old.stem)
                whole = builder.insert_value(whole, member, (index,), old.stem)
        else:
            whole = self._vector(builder, type, table.pieces(old, width), width, old.stem)
        if len(builder.out) > count and whole is builder.out[-1]:
            whole.ref = old.ref
        return whole

    def _vector(self, builder: Builder, type: Type, pieces: list[Value], width: int, stem: str) -> Value:
        if not type.lanes:
            return pieces[0]
        if width > 1:
            return _concatenate(builder, type, pieces, width, stem)
        source = self.table.whole_source(pieces, type)
        if source is not None:
            held = self.table.lanes(source)
            changed = [
                i for i, lane in enumerate(pieces) if lane is not held[i] and not isinstance(lane, Poison)
            ]
            if len(changed) <= sum(not isinstance(lane, Constant) for lane in pieces):
                for index in changed:
                    source = builder.insert(source, pieces[index], index, f"{stem}.upto{index}")
                return source
        return builder.vector(type, pieces, stem)

    def describe(self, instruction: Instruction, debug: DebugInfo) -> None:
        """Make a debug note true again. It never keeps code alive."""
        table = self.table
        values = [self._surviving(value) for value in instruction.inputs]
        note = debug.note(instruction) if None in values else None
        vector = note.value if note and note.kind != "declare" and not note.operations else None
        if note and vector and values[0] is None and vector.type.lanes and debug.described_bits(note):
            parts = self._parts(vector)
            if parts:
                fragments = [debug.describe_part(note, value, offset, bits) for value, offset, bits in parts]
                table.gone[instruction], instruction.mark = instruction, self.gone
                table.code[instruction] = made = [each for each in fragments if each is not None]
                for fragment in made:
                    fragment.block = instruction.block
                return
        instruction.set_inputs(
            [new or undef(old.type) for new, old in zip(values, instruction.inputs, strict=True)]
        )

    def _surviving(self, value: Value) -> Value | None:
        """The value that will be in the function for this one, if there will be one."""
        while self._is_gone(value) and value in self.table.scalars:
            value = self.table.scalars[value]
        if self._is_gone(value):
            value = self.wholes.get(value, value)
        return None if self._is_gone(value) or (isinstance(value, Instruction) and not value.block) else value

    def _is_gone(self, value: Value) -> bool:
        return isinstance(value, Instruction) and value.mark == self.gone

    def _parts(self, vector: Value) -> list[tuple[Value, int, int]]:
        """Each piece with its offset and size in bits. Neighbouring unused pieces become one unknown part."""
        layout, width = self.table.function.module.layout, self.table.widths.get(vector, 1)
        if layout is None or not layout.is_sized(vector.type) or layout.bits(vector.type.scalar) % 8:
            return []
        parts: list[tuple[Value, int, int]] = []
        offset, after_unknown = 0, False
        for piece in self.table.pieces(vector, width):
            value, bits = self._surviving(piece), layout.bits(piece.type)
            if value is None and after_unknown:
                parts[-1] = (parts[-1][0], parts[-1][1], parts[-1][2] + bits)
            else:
                parts.append((value or undef(piece.type), offset, bits))
            offset, after_unknown = offset + bits, value is None
        return parts

    def fill_blocks(self) -> None:
        table = self.table
        followed = table.function.marked([each for each in table.code if each not in table.gone])
        for block in table.function.blocks:
            if block in table.tops or any(
                i.mark == self.gone or i.mark == followed for i in block.instructions
            ):
                self._fill(block, followed)

    def _fill(self, block: Block, followed: i32) -> None:
        """`followed` marks the instructions that stay and have new code after them."""
        top = self.table.tops.get(block)
        point = block.insertion_point if top else None
        filled: list[Instruction] = []
        for instruction in block.instructions:
            if instruction is point and top:
                _add_kept(filled, top)
            if instruction.mark != self.gone:
                filled.append(instruction)
            if instruction.mark == self.gone or instruction.mark == followed:
                _add_kept(filled, self.table.code[instruction])
        block.set_instructions(filled)


def _add_kept(filled: list[Instruction], code: list[Instruction]) -> None:
    for new in code:
        if new.block is not None:
            filled.append(new)


def _concatenate(builder: Builder, type: Type, pieces: list[Value], width: int, stem: str) -> Value:
    whole: Value = builder.dialect.unused(type)
    for index, piece in enumerate(pieces):
        start, count, name = index * width, piece.type.lanes, f"{stem}.upto{index}"
        if not count:
            whole = builder.insert(whole, piece, start, name)
            continue
        # A shuffle's operands must be equally long, so the piece is stretched first.
        stretched = builder.shuffle(piece, None, [*range(count), *[-1] * (type.lanes - count)], name)
        picks = [
            type.lanes + lane - start if start <= lane < start + count else lane for lane in range(type.lanes)
        ]
        whole = builder.shuffle(whole, stretched, picks, name) if index else stretched
    return whole

"""Shuffles with a run-time control, as loads from a table.

A constant table becomes a global, and any other is copied to the stack. Each lies within one aligned 64
bytes, so the time of a load tells nothing of its index.
"""

from __future__ import annotations

from ..intrinsics import row_of
from ..ir import (
    I1,
    I8,
    I64,
    VOID,
    Builder,
    Constant,
    Instruction,
    array_type,
    byte_string,
    integer,
    mangle,
    zero,
)
from ..splitting.constant_tables import constant_table
from ..splitting.table import has_place_after
from .operations import WordOperation, numbers_of, root_of, short_name
from .table import is_plain_load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Block, DataLayout, Function, Module, Value

_LINE: Final = 64
_BLOCK: Final = 16
_FAMILIES: Final = ("llvm.x86.", "llvm.aarch64.", "llvm.arm.neon.vtb", "llvm.wasm.")


class _Shuffle:
    """`parts` are the vectors that make the table. A control of `limit` or more gives the lane of `other`."""

    __slots__ = ("call", "parts", "control", "has_blocks", "limit", "other")

    def __init__(self, call: Instruction, parts: list[Value], control: Value) -> None:
        self.call = call
        self.parts = parts
        self.control = control
        self.has_blocks = False
        """Each 16 bytes are a table of their own, and a control with its top bit set gives zero."""
        self.limit = 0
        self.other: Value = zero(call.type)

    @property
    def size(self) -> int:
        """Of one table, in bytes."""
        return (
            2 * _BLOCK
            if self.has_blocks
            else 1 << (sum([each.type.bits for each in self.parts]) // 8 - 1).bit_length()
        )


def _shuffle_of(call: Instruction) -> _Shuffle | None:
    name, arguments = short_name(call.callee), list(call.arguments)
    name = "tbl1" if name in ("wasm.swizzle", "wasm.relaxed.swizzle") else name.removeprefix("arm.neon.v")
    if name[:-1] in ("tbl", "tbx"):
        found = _Shuffle(call, arguments[name[2] == "x" : -1], arguments[-1])
        found.limit = sum([each.type.lanes for each in found.parts])
        found.other = arguments[0] if name[2] == "x" else found.other
    elif name in ("pshuf.b", "permd", "permps") or name.startswith(("permvar.", "vpermi2var.")):
        found = _Shuffle(call, arguments[::2], arguments[1])
        found.has_blocks = name == "pshuf.b"
    else:
        return None
    is_known = row_of(call) is not None and all(has_place_after(root_of(each)) for each in arguments)
    return found if is_known and not isinstance(found.control, Constant) and found.size <= _LINE else None


class LookUpTables:
    """Of one function. It adds the code that fills them, and leaves the calls to be replaced."""

    __slots__ = ("function", "layout", "operations", "_filled", "_free", "_fills", "_follows")

    def __init__(self, function: Function, layout: DataLayout, order: list[Block]) -> None:
        self.function = function
        self.layout = layout
        self.operations: dict[Value, WordOperation] = {}
        self._filled: dict[tuple[object, ...], list[Value]] = {}
        self._free: dict[int, list[Value]] = {}
        self._fills: dict[Block, Instruction | None] = {}
        self._follows: dict[Value, Instruction] = {}
        summary = function.summary
        if "naked" not in function.attributes and any(summary.may_call(each) for each in _FAMILIES):
            for block in order:
                self._follows.update(zip(block.instructions, block.instructions[1:], strict=False))
            for block in order:
                self._visit(block)

    def _visit(self, block: Block) -> None:
        calls = [each for each in block.instructions if each.callee.startswith(_FAMILIES)]
        position = {each: at for at, each in enumerate(block.instructions)} if calls else {}
        busy: list[tuple[int, int, list[Value]]] = []
        shuffles = [each for each in map(_shuffle_of, calls) if each is not None]
        last = {self._key(each): position[each.call] for each in shuffles}
        for shuffle in shuffles:
            key, size = self._key(shuffle), shuffle.size
            if key not in self._filled:
                places = [
                    position.get(root, -1)
                    for root in map(root_of, shuffle.parts)
                    if isinstance(root, Instruction)
                ]
                is_local = len(places) == len(shuffle.parts) and min(places) >= 0
                # Room is used again once the last look-up in it has passed.
                while is_local and busy and busy[0][0] < min(places):
                    self._free.setdefault(busy[0][1], []).extend(busy.pop(0)[2])
                self._filled[key] = self._constant(shuffle) or self._copy(shuffle, is_local)
                busy += [(last[key], size, self._filled[key])] if is_local else []
            self._describe(shuffle, self._filled[key])
        for _, size, rooms in busy:
            self._free.setdefault(size, []).extend(rooms)

    def _key(self, shuffle: _Shuffle) -> tuple[object, ...]:
        """A table that is made in a block may share its room, so other blocks have one of their own."""
        roots, block = [root_of(each) for each in shuffle.parts], shuffle.call.block
        is_local = all(isinstance(each, Instruction) and each.block is block for each in roots)
        return (shuffle.has_blocks, is_local, shuffle.call.type.scalar.bits, *roots)

    def _constant(self, shuffle: _Shuffle) -> list[Value]:
        listed = [numbers_of(each) for each in shuffle.parts]
        if not all(listed):
            return []
        size = shuffle.call.type.scalar.bits // 8
        numbers = [max(0, number) for each in listed for number in each or ()]
        data = b"".join(
            [each.to_bytes(size, "big" if self.layout.big_endian else "little") for each in numbers]
        )
        step = _BLOCK if shuffle.has_blocks else len(data)
        if size == 1 and step == _BLOCK:
            # A table for each byte of 32 bits, with the entries already in their place.
            tables = [data[at : at + step] for at in range(0, len(data), step)]
            listed_bytes = [
                [
                    (entry << 8 * at).to_bytes(4, "big" if self.layout.big_endian else "little")
                    for at in range(4)
                    for entry in each
                ]
                for each in tables
            ]
            return [_global(self.function.module, b"".join(each)) for each in listed_bytes]
        return [
            _global(self.function.module, data[at : at + step].ljust(shuffle.size, b"\0"))
            for at in range(0, len(data), step)
        ]

    def _copy(self, shuffle: _Shuffle, is_local: bool) -> list[Value]:
        """Each part is stored where it is made, so a loop does not store a table that it does not change."""
        count = shuffle.parts[0].type.lanes // _BLOCK if shuffle.has_blocks else 1
        rooms, offset = [self._room(shuffle.size, is_local) for _ in range(count)], 0
        for part in shuffle.parts:
            root, size = root_of(part), part.type.bits // 8 // count
            builder = self._after(root)
            for at, room in enumerate(rooms):
                place = builder.gep(I8, room, (offset,), "table.part")
                if isinstance(root, Instruction) and is_plain_load(root):
                    _copy_bytes(
                        builder, place, builder.gep(I8, root.inputs[0], (at * size,), "table.from"), size
                    )
                else:
                    whole = builder.cast("bitcast", root, part.type, "table")
                    block = (
                        builder.shuffle(whole, None, range(at * size, at * size + size))
                        if count > 1
                        else whole
                    )
                    builder.store(block, place, min(size, _BLOCK))
                for zeros in range(_BLOCK, 2 * _BLOCK, 8) if shuffle.has_blocks else ():
                    builder.store(integer(I64, 0), builder.gep(I8, room, (zeros,), "table.zeros"), 8)
            offset += size
        return rooms

    def _after(self, value: Value) -> Builder:
        block = value.block if isinstance(value, Instruction) else None
        if isinstance(value, Instruction) and value.opcode != "phi":
            builder = Builder.before(self._follows[value])
            builder.attachments = value.location
            return builder
        block = block or self.function.blocks[0]
        anchor = self._fills.setdefault(block, block.insertion_point)
        assert anchor is not None
        return Builder.before(anchor)

    def _room(self, size: int, is_shared: bool) -> Value:
        if is_shared and self._free.get(size):
            return self._free[size].pop()
        entry = self.function.blocks[0]
        self._fills.setdefault(entry, entry.insertion_point)
        builder = Builder.before(entry.instructions[0])
        return builder.alloca(array_type(I8, size), size, "table", self.layout.alloca_address_space)

    def _describe(self, shuffle: _Shuffle, tables: list[Value]) -> None:
        call, lane = shuffle.call, shuffle.call.type.scalar.bits
        is_placed = (
            isinstance(tables[0], Constant) and lane == 8 and (shuffle.has_blocks or shuffle.size == _BLOCK)
        )
        name, setting = "look up in place" if is_placed else "look up", "blocks" * shuffle.has_blocks
        operation = WordOperation(name, lane, [shuffle.control], setting, (shuffle.size * 8 // lane,))
        operation.tables, self.operations[call] = tables, operation
        if shuffle.limit and _upper_bound(shuffle.control) >= shuffle.limit:
            # The loads wrap the index, and this select puts that right. With the call it changes nothing.
            control = Builder.before(call).frozen(shuffle.control)
            operation.inputs.clear()
            operation.inputs.append(control)
            wrapped = Builder.before(call).emit(call.form, [*call.inputs[:-1], control], call.stem)
            is_inside = Builder.before(call).icmp("ult", control, shuffle.limit)
            select = [is_inside, wrapped, shuffle.other]
            self.function.rewriter.retype(call, Builder.before(call).form("select", select), select)
            self.operations[wrapped] = self.operations.pop(call)


def _upper_bound(control: Value) -> int:
    numbers = (
        numbers_of(control.operands[1])
        if isinstance(control, Instruction) and control.opcode in ("and", "lshr")
        else None
    )
    if not numbers or min(numbers) < 0 or not isinstance(control, Instruction):
        return 255
    return max(numbers) if control.opcode == "and" else 255 >> min(numbers)


def _global(module: Module, data: bytes) -> Value:
    return constant_table(module, byte_string(data), min(len(data), _LINE)).address


def _copy_bytes(builder: Builder, target: Value, source: Value, size: int) -> None:
    """Unlike a wide load, this keeps poison in its own byte."""
    name = f"llvm.memcpy.{mangle(target.type)}.{mangle(source.type)}.i64"
    builder.call(
        name,
        VOID,
        [target, source, integer(I64, size), integer(I1, 0)],
        attributes=(f"align {min(size, _BLOCK)}", "", "", ""),
    )

"""An aggregate value's leaves: the vectors and odd integers in it, and the largest parts that lead to none.

For a consumer that takes no aggregate, they are all its scalars.
"""

from __future__ import annotations

from ..ir import ArrayType, Constant, Instruction, StructType
from ..ir.types import inner_types_first, member_type
from .stand_ins import StandIns
from .table import PieceTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..consumers.keep import Keep
    from ..ir import Builder, DataLayout, DebugInfo, Function, Module, Type, Value

    Leaf = tuple[tuple[int, ...], Type]

ON_AGGREGATES = frozenset(("extractvalue", "insertvalue", "load", "store", "phi", "select", "freeze"))
MAX_PARTS = 256
TOO_LARGE = f"an aggregate of more than {MAX_PARTS} parts is not taken apart"


class Leaves:
    __slots__ = ("stand_ins", "_keep", "_leaves", "_weights")

    def __init__(self, module: Module, keep: Keep) -> None:
        self.stand_ins = StandIns(module, keep)
        self._keep = keep
        self._leaves: dict[Type, list[Leaf]] = {}
        self._weights: dict[Type, int] = {}

    def is_branch(self, type: Type) -> bool:
        """Whether a type is an aggregate that should be taken apart."""
        if not isinstance(type, (ArrayType, StructType)):
            return False
        if any(vector.scalable for vector in self._keep.vectors_in(type)):
            return False
        if self._keep.consumer is not None and not self._keep.consumer.aggregates:
            return True
        return not self._keep.keeps_type(type) or self.stand_ins.changes(type)

    def is_too_large(self, type: Type) -> bool:
        if type not in self._weights:
            for inner in inner_types_first(type, self._weights.__contains__):
                weight = sum([self._weights[part] for part in inner.parts]) if self.is_branch(inner) else 0
                repeats = inner.count if isinstance(inner, ArrayType) else 1
                self._weights[inner] = min(1 + repeats * weight, MAX_PARTS + 2)
        return self._weights[type] > MAX_PARTS + 1

    def splits(self, type: Type) -> bool:
        return self.is_branch(type) and not self.is_too_large(type)

    def of(self, type: Type) -> list[Leaf]:
        """Each leaf's path and type, in order. What is no branch is its own leaf."""
        if type not in self._leaves:
            found: list[Leaf] = []
            waiting: list[Leaf] = [((), type)]
            while waiting:
                path, inner = waiting.pop()
                if self.is_branch(inner):
                    count = inner.count if isinstance(inner, ArrayType) else len(inner.parts)
                    waiting += [((*path, at), member_type(inner, at)) for at in reversed(range(count))]
                else:
                    found.append((path, inner))
            self._leaves[type] = found
        return self._leaves[type]

    def take_apart(self, builder: Builder, value: Value) -> list[Value]:
        return [member(builder, value, path) for path, _ in self.of(value.type)]

    def put_together(self, builder: Builder, type: Type, values: Sequence[Value], stem: str) -> Value:
        return assemble(builder, type, [path for path, _ in self.of(type)], values, stem)


def member(builder: Builder, outer: Value, path: tuple[int, ...]) -> Value:
    while path and isinstance(outer, Constant) and (known := outer.member(path[0])):
        outer, path = known, path[1:]
    name = ".".join([outer.stem, *map(str, path)])
    return builder.extract_value(outer, path, name) if path else outer


def assemble(
    builder: Builder, type: Type, paths: Sequence[tuple[int, ...]], values: Sequence[Value], stem: str
) -> Value:
    """A value that has each of `values` at its path. The paths cover the type."""
    whole: Value = builder.dialect.unused(type)
    for at, (path, value) in enumerate(zip(paths, values, strict=True)):
        whole = builder.insert_value(whole, value, path, f"{stem}.upto{at}") if path else value
    return whole


def offset_of(layout: DataLayout, type: Type, path: tuple[int, ...]) -> int:
    offset = 0
    for index in path:
        if isinstance(type, StructType):
            offset += layout.field_offsets(type)[index]
        elif isinstance(type, ArrayType):
            offset += index * layout.size(type.element)
        type = member_type(type, index)
    return offset


class LeafTable(PieceTable):
    """What each aggregate of one function has become."""

    __slots__ = ("leaves",)

    def __init__(self, function: Function, debug: DebugInfo, leaves: Leaves) -> None:
        super().__init__(function, debug)
        self.leaves = leaves

    def concerns(self, instruction: Instruction) -> bool:
        return instruction.outline.opcode in ON_AGGREGATES

    def growth(self, instruction: Instruction) -> int:
        form = instruction.form
        type = form.operand_types[0] if form.opcode == "store" else form.type
        moves_all = not form.opcode.endswith("value") and self.leaves.splits(type)
        return len(self.leaves.of(type)) if moves_all else 1

    def define(self, instruction: Instruction, parts: list[Value]) -> None:
        """Give the result of a replaced instruction. What is no branch is its one part."""
        if self.leaves.is_branch(instruction.type):
            self._parts[instruction] = parts
        elif parts:
            self.scalars[instruction] = parts[0]

    def parts(self, value: Value) -> list[Value]:
        """The list is not to be changed."""
        found = self._parts.get(value)
        if found is None:
            value = self.scalar(value)
            if not self.leaves.is_branch(value.type):
                return [value]
            builder = self.after(value)
            found = self.leaves.take_apart(builder or self.here(), value)
            if builder is not None:
                self._parts[value] = found
        return found

    def parts_like(self, value: Value, model: Value) -> list[Value]:
        return self.parts(value)

    def put_together(self, builder: Builder, old: Instruction) -> Value:
        return self.leaves.put_together(builder, old.type, self._parts[old], old.stem)

    def placed_parts(self, value: Value) -> list[tuple[Value, int, int]]:
        layout, type = self.function.module.layout, value.type
        if layout is None or value not in self._parts or not layout.is_sized(type):
            return []
        pairs = zip(self._parts[value], self.leaves.of(type), strict=True)
        return [(part, 8 * offset_of(layout, type, path), layout.bits(leaf)) for part, (path, leaf) in pairs]

"""An odd integer is one whose width the consumer lacks. Its limbs hold its bits, the lowest first.

One that is narrower than the widest limb has a single limb, of the next width. Any other has several of the
widest. The spare bits of the last limb are zero, unless the integer is poison, which any limbs refine.
"""

from __future__ import annotations

from ...ir import Int, IntType, Poison, Undef, int_type, integer, zero
from ..table import PieceTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...consumers.consumer import Consumer
    from ...ir import Builder, DebugInfo, Function, Instruction, Type, Value

_WIDEST_LIMB = 64


class Limbs:
    __slots__ = ("consumer", "widths", "widest")

    def __init__(self, consumer: Consumer) -> None:
        self.consumer = consumer
        self.widths = [
            each for each in consumer.integer_widths or (8, 16, 32, 64) if 1 < each <= _WIDEST_LIMB
        ]
        self.widest = int_type(self.widths[-1])

    def is_odd(self, type: Type) -> bool:
        return self.consumer.lacks_integer(type)

    def concerns(self, instruction: Instruction) -> bool:
        """Whether it makes or takes an odd integer, or is a division that the consumer lacks."""
        if instruction.opcode == "debug":
            return False
        if instruction.opcode in ("sdiv", "srem") and not self.consumer.signed_division:
            return True
        form = instruction.form
        return any(map(self.is_odd, (form.type, *form.operand_types)))

    def count(self, type: Type) -> int:
        return -(-type.bits // self.widest.bits)

    def types(self, type: Type) -> list[IntType]:
        """Of the limbs of any integer. One that is neither odd nor wider than a limb is its own."""
        if type.bits > self.widest.bits:
            return [self.widest] * self.count(type)
        return [int_type(next(each for each in (1, *self.widths) if each >= type.bits))]

    def cut(self, builder: Builder, value: Value) -> list[Value]:
        """The limbs of a whole integer. Zero stands for undef and for poison."""
        types = self.types(value.type)
        if isinstance(value, (Undef, Poison)):
            return [zero(each) for each in types]
        if len(types) == 1:
            return [builder.resize(value, types[0], f"{value.stem}.wide")]
        step = self.widest.bits
        if isinstance(value, Int):
            # A very wide number would be copied by each shift.
            data, size = value.value.to_bytes(len(types) * step // 8, "little"), step // 8
            pieces = [data[at : at + size] for at in range(0, len(data), size)]
            return [integer(self.widest, int.from_bytes(each, "little")) for each in pieces]
        names = [f"{value.stem}.{at}" for at in range(len(types))]
        return [
            builder.resize(builder.binary("lshr", value, at * step, name), self.widest, name)
            for at, name in enumerate(names)
        ]

    def join(self, builder: Builder, type: Type, limbs: Sequence[Value], stem: str) -> Value:
        """The whole integer that has these limbs."""
        whole = builder.resize(limbs[0], type, stem)
        for at, limb in enumerate(limbs[1:], 1):
            placed = builder.binary("shl", builder.resize(limb, type, stem), at * self.widest.bits, stem)
            whole = builder.binary("or", whole, placed, stem)
        return whole


class LimbTable(PieceTable):
    """What each odd integer of one function has become."""

    __slots__ = ("limbs",)

    def __init__(self, function: Function, debug: DebugInfo, limbs: Limbs) -> None:
        super().__init__(function, debug)
        self.limbs = limbs

    def concerns(self, instruction: Instruction) -> bool:
        return self.limbs.concerns(instruction)

    def growth(self, instruction: Instruction) -> int:
        form = instruction.form
        count = max([self.limbs.count(each) for each in (form.type, *form.operand_types[:2])])
        if form.opcode == "mul":
            return 12 * count * count
        return count * (len(form.operand_types) + count.bit_length() + 4)

    def define(self, instruction: Instruction, parts: list[Value]) -> None:
        """Give the limbs of a replaced instruction's result, or its one value if that is no integer."""
        type = instruction.type
        if self.limbs.is_odd(type):
            self._parts[instruction] = parts
        elif len(parts) == 1:
            self.scalars[instruction] = parts[0]
        else:
            self.scalars[instruction] = self.limbs.join(self.here(), type, parts, instruction.stem)

    def parts(self, value: Value) -> list[Value]:
        """The limbs of any integer. The list is not to be changed."""
        found = self._parts.get(value)
        if found is None:
            value = self.scalar(value)
            if not self.limbs.is_odd(value.type):
                return self.limbs.cut(self.here(), value)
            builder = self.after(value)
            found = self.limbs.cut(builder or self.here(), value)
            if builder is not None:
                self._parts[value] = found
        return found

    def parts_like(self, value: Value, model: Value) -> list[Value]:
        return self.parts(value)

    def put_together(self, builder: Builder, old: Instruction) -> Value:
        return self.limbs.join(builder, old.type, self._parts[old], old.stem)

    def placed_parts(self, value: Value) -> list[tuple[Value, int, int]]:
        layout, parts = self.function.module.layout, self._parts.get(value, [])
        if len(parts) > 1 and (layout is None or layout.big_endian):
            return []
        return [(part, at * part.type.bits, part.type.bits) for at, part in enumerate(parts)]

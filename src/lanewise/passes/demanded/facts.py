"""What rules ask besides known bits: use counts, idioms, sign bits, and where lanes come from."""

from __future__ import annotations

from ...analysis.known_bits.shapes import shape_of
from ...ir import Constant, Instruction, Int, poison, undef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...analysis.known_bits import KnownBits, KnownBitsAnalysis
    from ...analysis.known_bits.shapes import LaneShape
    from ...ir import Value

SCALAR: Final = -1
"""In place of a lane number: the value is itself the lane."""
_SIGN_DEPTH: Final = 5


def _lane_of(vector: Value, lane: int) -> tuple[Value, int]:
    member = vector.member(lane) if isinstance(vector, Constant) else None
    return (vector, lane) if member is None else (member, SCALAR)


class Facts:
    """Each is worked out when it is first asked for, and holds until the function is edited."""

    __slots__ = ("known", "module", "_uses", "_compares", "_origins")

    def __init__(self, known: KnownBitsAnalysis) -> None:
        self.known = known
        self.module = known.function.module
        self._uses: dict[Value, int] | None = None
        self._compares: set[Value] | None = None
        self._origins: dict[tuple[Value, int], tuple[Value, int]] = {}

    def packed(self, value: Value) -> tuple[LaneShape, KnownBits]:
        """Of an operand of an instruction that is followed."""
        shape = shape_of(value.type)
        assert shape is not None
        return shape, self.known.packed(value, shape)

    def has_one_use(self, value: Value) -> bool:
        """Debug records do not count, and `add %a, %a` counts twice."""
        if self._uses is None:
            self._uses = self._count_uses()
        return self._uses.get(value) == 1

    def _count_uses(self) -> dict[Value, int]:
        """Of the instructions that are followed."""
        function, counts = self.known.function, dict.fromkeys(self.known.operations, 0)
        for user in function.rewriter.users_of(counts):
            for value in user.inputs:
                if value in counts and user.outline.opcode != "debug":
                    counts[value] += 1
        return counts

    def compare_of(self, select: Instruction) -> Instruction | None:
        condition = select.inputs[0]
        operation = self.known.operations.get(condition)
        return (
            condition
            if isinstance(condition, Instruction) and operation and operation.name == "icmp"
            else None
        )

    def is_idiom(self, select: Instruction) -> bool:
        """Whether a select picks a value by that value's order, as a minimum, a maximum or an `abs` does."""
        compare = self.compare_of(select)
        if compare is None or compare.form.predicate in ("eq", "ne"):
            return False
        return any(arm in compare.inputs and not isinstance(arm, Constant) for arm in select.inputs[1:])

    def is_in_idiom(self, compare: Instruction) -> bool:
        if self._compares is None:
            selects = [each for each in self.known.order if each.outline.opcode == "select"]
            self._compares = {
                each.operands[0] for each in selects if len(each.operands) == 3 and self.is_idiom(each)
            }
        return compare in self._compares

    def sign_bits(self, value: Value, depth: int = _SIGN_DEPTH) -> int:
        """How many top bits of each lane are sure to equal its sign."""
        shape, known = self.packed(value)
        lanes = [known] if shape.lanes == 1 else list(dict.fromkeys(shape.split_known(known)))
        found = min([lane.sign_bits for lane in lanes])
        operation = self.known.operations.get(value)
        if not (depth and operation and isinstance(value, Instruction)):
            return found
        name, width, operands = operation.name, shape.width, value.inputs[operation.start :]
        if name in ("sext", "trunc"):
            derived = self.sign_bits(operands[0], depth - 1) + width - operation.shapes[0].width
        elif name in ("and", "or", "xor", "select", "smin", "smax", "add", "sub"):
            derived = min([self.sign_bits(each, depth - 1) for each in operands[-2:]]) - (
                name in ("add", "sub")
            )
        elif name in ("ashr", "shl", "srem"):
            right, derived = shape.common(self.packed(operands[1])[1]), self.sign_bits(operands[0], depth - 1)
            if name == "srem":
                largest = max(-right.signed_minimum, right.signed_maximum, 1) - 1
                derived = max(derived, width - largest.bit_length())
            else:
                derived += right.minimum if name == "ashr" else -right.maximum
        else:
            return found
        return max(found, min(derived, width))

    def source(self, vector: Value, lane: int) -> tuple[Value, int]:
        """Where a constant, an insert or a shuffle takes a lane from. Any other vector is its own source."""
        if not isinstance(vector, Instruction) or vector not in self.known.operations:
            return _lane_of(vector, lane)
        opcode, inputs = vector.outline.opcode, vector.inputs
        if opcode == "insertelement" and isinstance(inputs[2], Int):
            return (inputs[1], SCALAR) if inputs[2].value == lane else _lane_of(inputs[0], lane)
        mask = self.known.tables.shuffle_mask(vector) if opcode == "shufflevector" else None
        if mask is None:
            return vector, lane
        if mask[lane] < 0:
            scalar = vector.type.scalar
            return poison(scalar) if self.module.dialect.shuffles_make_poison else undef(scalar), SCALAR
        side, index = divmod(mask[lane], self.known.operations[vector].shapes[0].lanes)
        return _lane_of(inputs[side], index)

    def origin(self, vector: Value, lane: int) -> tuple[Value, int]:
        """The end of the chain of sources. Each step is taken once, however many ask."""
        path: dict[tuple[Value, int], None] = {}
        place = (vector, lane)
        while place[1] != SCALAR and place not in path and place not in self._origins:
            path[place] = None
            place = self.source(place[0], place[1])
        place = self._origins.get(place, place)
        for each in path:
            self._origins[each] = place
        return place

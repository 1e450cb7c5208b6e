"""Demand for a whole function: one backward sweep, and a sparse fixed point round its loops."""

from __future__ import annotations

from ...ir import Instruction
from ..known_bits import KnownBitsAnalysis
from ..known_bits.bits import low_bits
from ..known_bits.shapes import check_integer_lane, shape_of
from .backward import operand_demands, phi_demand
from .masks import ALL, lane_numbers, live_lanes, whole_lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ...ir import Function, Value
    from ..known_bits.operations import Operation

# A value's demand can grow one bit at a time. After this many visits it grows by whole lanes, and after
# twice as many it is everything, which keeps the fixed point linear.
_PATIENCE: Final = 20


class DemandAnalysis:
    """The least demand that keeps a function's effects, as it is now.

    Any bits outside the demand may change, in all values at once, and any lane outside it may become poison.
    Flags, `range` and `noundef` demand nothing, so an edit must drop those that it makes false.
    """

    __slots__ = ("known", "order", "demands")

    def __init__(self, function: Function, known: KnownBitsAnalysis | None = None) -> None:
        self.known = known or KnownBitsAnalysis(function)
        self.order = self.known.order
        """All instructions, the unreachable ones last."""
        self.demands: dict[Value, int] = {}
        """In the layout of `masks`. A value that nothing needs has no entry, or 0."""
        reachable = len(self.order)
        if self.known.part is not None:
            self._expose(function)
        elif reachable < function.size:
            self.order = list(dict.fromkeys([*self.order, *function.instructions]))
        self._settle(self._sweep(reachable))

    def _expose(self, function: Function) -> None:
        """Whatever is outside the analysed part may read all of its operands."""
        inside = set(self.order)
        for user in function.rewriter.users_of(self.order):
            if user not in inside and user.outline.opcode != "debug":
                for value in user.inputs:
                    if value in inside:
                        self.demands[value] = ALL

    def is_needed(self, value: Value) -> bool:
        """Whether an argument or instruction has an effect or leads to one."""
        return bool(self.demands.get(value))

    def lanes(self, value: Value) -> list[int]:
        """The lanes that must not become poison. A scalar has the one lane 0."""
        shape, demand = shape_of(value.type), self.demands.get(value, 0)
        if shape is None:
            return list(range(value.type.lanes or 1)) if demand else []
        return lane_numbers(live_lanes(shape, demand))

    def bits(self, value: Value, lane: int | None = None) -> int:
        """A mask: of an integer, of one lane of an integer vector, or else the union over its lanes."""
        type, demand = value.type, self.demands.get(value, 0)
        check_integer_lane(value, lane)
        shape = shape_of(type)
        if shape is None:
            return low_bits(type.scalar.bits) if demand else 0
        return shape.union(demand) if lane is None else shape.split(demand)[lane]

    def reads(
        self, instruction: Instruction, operation: Operation, demand: int
    ) -> tuple[Sequence[Value], Sequence[int]]:
        """The values that an instruction reads, and how much of each."""
        inputs = instruction.inputs
        if operation.name == "phi":
            return inputs, [phi_demand(operation, demand)] * len(inputs)
        known = self.known.of_operands(instruction, operation)
        return inputs[operation.start :], operand_demands(
            self.known.tables, instruction, operation, demand, known
        )

    def _sweep(self, reachable: int) -> list[int]:
        """Visit each instruction once, users first. Returns the places of those that need another visit."""
        demands, operations, order = self.demands, self.known.operations, self.order
        late: list[tuple[int, Value]] = []
        for at in range(len(order) - 1, -1, -1):
            instruction = order[at]
            opcode, demand = instruction.outline.opcode, demands.get(instruction)
            if not demand:
                if opcode == "debug" or self.can_go(instruction):
                    continue
                demand = demands[instruction] = ALL
            if opcode == "phi" or at >= reachable:
                late += [(at, value) for value in self._visit(instruction, demand)]
            elif (operation := operations.get(instruction)) is None:
                for value in instruction.inputs:
                    demands[value] = ALL
            else:
                values, read = self.reads(instruction, operation, demand)
                for index, value in enumerate(values):
                    demands[value] = demands.get(value, 0) | read[index]
        if not late:
            return []
        places = self._places()
        return sorted({places[value] for at, value in late if places.get(value, -1) >= at})

    def _places(self) -> dict[Value, int]:
        return dict(zip(self.order, range(len(self.order)), strict=True))

    def can_go(self, instruction: Instruction) -> bool:
        """Whether an instruction is needed only for its value. Here no access to memory is."""
        if instruction.outline.opcode == "call":
            operation = self.known.operations.get(instruction)
            return operation is not None and operation.name not in ("masked", "formula", "amdgcn")
        return instruction.outline.computes or instruction.outline.opcode == "phi"

    def _visit(self, instruction: Instruction, demand: int) -> list[Value]:
        """Returns the values whose demand grew."""
        demands, operation = self.demands, self.known.operations.get(instruction)
        values: Sequence[Value] = instruction.inputs
        read: Sequence[int] = [ALL] * len(values)
        if operation is not None:
            values, read = self.reads(instruction, operation, demand)
        grown: list[Value] = []
        for index, value in enumerate(values):
            old = demands.get(value, 0)
            if read[index] & ~old:
                demands[value] = old | read[index]
                if isinstance(value, Instruction):
                    grown.append(value)
        return grown

    def _settle(self, pending: list[int]) -> None:
        if not pending:
            return
        from heapq import heapify, heappop, heappush

        demands, places = self.demands, self._places()
        queued, visits = set(pending), [0] * len(places)
        waiting = [-at for at in pending]
        heapify(waiting)
        while waiting:
            at = -heappop(waiting)
            queued.remove(at)
            instruction = self.order[at]
            visits[at] += 1
            if visits[at] > _PATIENCE:
                shape = shape_of(instruction.type) if visits[at] <= 2 * _PATIENCE else None
                demands[instruction] = (
                    whole_lanes(shape, live_lanes(shape, demands[instruction])) if shape else ALL
                )
            for value in self._visit(instruction, demands[instruction]):
                if places[value] not in queued:
                    queued.add(places[value])
                    heappush(waiting, -places[value])

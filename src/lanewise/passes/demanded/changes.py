"""Which values a plan changes, and where. Nothing demanded does, but flags and debug records see all."""

from __future__ import annotations

from ...analysis.demand.masks import ALL, live_lanes, outside, whole_lanes
from ...ir import Instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...analysis.known_bits.operations import Operation
    from ...ir import Value
    from .planner import RoundPlan

# How often a value is visited before its change is taken to be all that is not demanded.
_PATIENCE: Final = 4
_BITWISE: Final = ("and", "or", "xor", "phi")


class Changes:
    """Changes have the layout of demands."""

    __slots__ = ("values", "users", "_plan")

    def __init__(self, plan: RoundPlan) -> None:
        self.values: dict[Value, int] = {}
        """How each value that changes does."""
        self.users: dict[Instruction, list[int]] = {}
        """For each instruction or draft that stays and has a changed input, how each input changes."""
        self._plan = plan
        waiting = [each for each, rewrite in plan.rewrites.items() if rewrite.differs] + list(plan.swaps)
        users = self._partial_users() if waiting else {}
        queued, visits = set(waiting), dict.fromkeys(waiting, 0)
        for instruction in waiting:
            queued.remove(instruction)
            visits[instruction] = count = visits.get(instruction, 0) + 1
            old, limit = self.values.get(instruction, 0), self._limit(instruction)
            # A PHI may have any number of inputs, and no flag that needs to know how they change.
            is_spent = count > _PATIENCE and instruction.outline.opcode == "phi"
            new = limit if is_spent else old | self._change(instruction) & limit
            if new != old:
                self.values[instruction] = new if count < _PATIENCE else limit
                for user in users.get(instruction, ()):
                    if user not in queued:
                        queued.add(user)
                        waiting.append(user)

    def operation(self, instruction: Instruction) -> Operation:
        return self._plan.drafts.get(instruction) or self._plan.known.operations[instruction]

    def _limit(self, instruction: Instruction) -> int:
        return outside(self.operation(instruction).shape, self._plan.demands[instruction])

    def _inputs(self, instruction: Instruction) -> list[Value]:
        """As they will be."""
        rewrite, swaps = self._plan.rewrites.get(instruction), self._plan.swaps.get(instruction)
        if rewrite is not None:
            return [rewrite.value]
        if swaps is None:
            return instruction.inputs
        return [swaps[at].value if at in swaps else value for at, value in enumerate(instruction.inputs)]

    def _partial_users(self) -> dict[Value, list[Instruction]]:
        """The users of each value that is not demanded in full, since only such a value can change."""
        plan, demands = self._plan, self._plan.demands
        users: dict[Value, list[Instruction]] = {}
        drafts = [draft for rewrite in plan.rewrites.values() for draft in rewrite.drafts]
        for instruction in [*plan.known.operations, *drafts]:
            if isinstance(instruction, Instruction) and demands.get(instruction):
                for value in self._inputs(instruction):
                    if demands.get(value, ALL) != ALL:
                        users.setdefault(value, []).append(instruction)
        return users

    def _change(self, instruction: Instruction) -> int:
        plan = self._plan
        changes = [self.values.get(value, 0) for value in self._inputs(instruction)]
        if instruction in plan.rewrites:
            return changes[0] | plan.rewrites[instruction].differs
        for at, swap in plan.swaps.get(instruction, {}).items():
            changes[at] |= swap.differs
        self.users[instruction] = changes
        operation = self.operation(instruction)
        shape = operation.shape
        live = whole_lanes(shape, live_lanes(shape, plan.demands[instruction]))
        # A flag or an argument's `range` can make a lane poison by bits that its value does not depend on.
        call = instruction.form.call
        makes_poison = bool(operation.flags) or (call is not None and any(call.argument_attributes))
        found = outside(shape, live) if makes_poison or self._reaches(instruction, ALL, changes) else 0
        if self._reaches(instruction, live, changes):
            if operation.name not in _BITWISE:
                return ALL
            for change in changes:
                found |= change
        return found

    def _reaches(self, instruction: Instruction, demand: int, changes: list[int]) -> bool:
        read = self._plan.plain_reads(instruction, self.operation(instruction), demand)
        return any(part & change for part, change in zip(read, changes, strict=True))

"""The least and greatest value that an integer can have in a block.

A range is signed and inclusive, covers all lanes of a vector, and says nothing of poison. It comes from
arithmetic, known bits, the compares that guard the block, and loop counters.
"""

from __future__ import annotations

from ..ir import Argument, Block, Constant, Instruction, Int, Poison, Splat, Zero
from ..ir.names import split_intrinsic_name
from ..ir.opcodes import INTEGER_BINARY
from .guards import Guards
from .intervals import arithmetic, extremum, fit, hull, meet, unsigned, whole_range
from .slots import Merge, Slots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..ir import Function, Value
    from .guards import Guard
    from .intervals import Range
    from .known_bits import KnownBitsAnalysis

_MAX_DEPTH = 12
_MAX_VALUES = 256
_MAX_INCOMING = 16


class Ranges:
    """The answers stay true while the control flow and the meaning of each value do."""

    __slots__ = ("_function", "_slots", "_guards", "_known", "_found", "_open")

    def __init__(self, function: Function) -> None:
        self._function = function
        self._slots = Slots(function)
        self._guards = Guards(function, self._slots)
        self._known: KnownBitsAnalysis | None = None
        self._found: dict[tuple[Value, Block], Range] = {}
        self._open: set[Value] = set()

    def sharpen(self) -> bool:
        """Use known bits from now on, which takes a sweep over the function. False if they are in use."""
        if self._known is not None:
            return False
        from . import known_bits

        self._known = known_bits.KnownBitsAnalysis(self._function)
        return True

    def of(self, value: Value, block: Block) -> Range:
        """`block` must be one where the value is available."""
        found = self._range(value, block, 0)
        # What was found on the way may have been cut short by the depth limit or by a cycle.
        self._found.clear()
        return found

    def _range(self, value: Value, block: Block, depth: int) -> Range:
        value = self._slots.resolve(value)
        if isinstance(value, Constant):
            return constant_range(value)
        if depth > _MAX_DEPTH or value in self._open or len(self._found) > _MAX_VALUES:
            return whole_range(value.type.scalar.bits)
        if (value, block) not in self._found:
            self._open.add(value)
            found = self._by_definition(value, block, depth + 1)
            found = self._guarded(self._by_bits(found, value), value, block, None, depth + 1)
            self._found[value, block] = self._by_bits(found, value)
            self._open.remove(value)
        return self._found[value, block]

    def _by_bits(self, found: Range, value: Value) -> Range:
        if self._known is None or not isinstance(value, Instruction) or value.block is None:
            return found
        known = self._known.of(value)
        low, high = meet(found, (known.signed_minimum, known.signed_maximum))
        return _whole_steps((low, high), 0, 1 << known.trailing_zeros)

    def _on_edge(self, value: Value, source: Block, target: Block, depth: int) -> Range:
        value = self._slots.resolve(value)
        return self._guarded(self._range(value, source, depth), value, source, target, depth)

    def _guarded(self, found: Range, value: Value, block: Block, to: Block | None, depth: int) -> Range:
        guards = self._guards.of(value, block, to)
        bounds = [self._range(guard.bound, block, depth) for guard in guards]
        # An unsigned or `ne` guard may only say something once another has been applied.
        for guard, bound in list(zip(guards, bounds, strict=True)) * 2:
            found = _apply_guard(found, guard, bound)
        return found

    def _by_definition(self, value: Value, block: Block, depth: int) -> Range:
        bits = value.type.scalar.bits
        if isinstance(value, Merge):
            return self._merge(value, value.block, value.incoming, depth)
        if isinstance(value, Argument):
            return _declared(value.attributes.get("range"), bits)
        if not isinstance(value, Instruction) or value.block is None:
            return whole_range(bits)
        opcode, operands = value.opcode, value.operands
        if opcode == "phi":
            sources = [source for source in operands[1::2] if isinstance(source, Block)]
            return self._merge(value, value.block, list(zip(operands[::2], sources, strict=True)), depth)
        if opcode in INTEGER_BINARY:
            left, right = [self._range(operand, block, depth) for operand in operands]
            return fit(arithmetic(opcode, left, right, bits), bits, "nsw" in value.form.flags)
        if opcode in ("sext", "zext", "trunc"):
            source = self._range(operands[0], block, depth)
            if opcode == "zext" and "nneg" in value.form.flags:
                source = meet(source, (0, source[1]))
            return unsigned(source, operands[0].type.scalar.bits) if opcode == "zext" else fit(source, bits)
        moved = _moved_operands(value)
        if moved:
            return hull([self._range(operand, block, depth) for operand in moved])
        return self._result_of_call(value, block, depth) if opcode == "call" else whole_range(bits)

    def _result_of_call(self, call: Instruction, block: Block, depth: int) -> Range:
        base, bits, site = split_intrinsic_name(call.callee)[0], call.type.scalar.bits, call.form.call
        if base not in ("smin", "smax", "umin", "umax") or len(call.arguments) != 2:
            return _declared(site.result_attributes.get("range") if site else None, bits)
        left, right = [self._range(argument, block, depth) for argument in call.arguments]
        return extremum(base, left, right, bits)

    def _merge(self, phi: Value, home: Block, incoming: list[tuple[Value, Block]], depth: int) -> Range:
        everything = whole_range(phi.type.scalar.bits)
        if len(incoming) > _MAX_INCOMING:
            return everything
        starts, steps = [], []
        for value, source in incoming:
            value = self._slots.resolve(value)
            if isinstance(value, Instruction) and self._step(value, phi):
                steps.append((value, source))
            elif value is not phi:
                starts.append(self._on_edge(value, source, home, depth))
        if not starts:
            return everything
        start = hull(starts)
        if not steps:
            return start
        # Guess that a counter never passes its start nor what its guards allow. Then check by induction.
        upward = self._step(steps[0][0], phi) > 0
        loose = hull([start, *[self._stepped(everything, phi, home, *step, depth) for step in steps]])
        guess = (start[0], loose[1]) if upward else (loose[0], start[1])
        reached = hull([start, *[self._stepped(guess, phi, home, *step, depth) for step in steps]])
        found = reached if guess[0] <= reached[0] and reached[1] <= guess[1] else loose
        if len(steps) == 1:
            found = meet(found, self._until_equal(start, phi, home, *steps[0], depth))
            step = abs(self._step(steps[0][0], phi))
            # A counter that cannot wrap stays a whole number of steps from its start.
            if start[0] == start[1] and everything[0] <= found[0] - step and found[1] + step <= everything[1]:
                found = _whole_steps(found, start[0], step)
        return found

    def _step(self, value: Instruction, phi: Value) -> int:
        """The constant by which a value exceeds `phi`, or 0."""
        if value.opcode not in ("add", "sub") or value.block is None:
            return 0
        left, right = value.operands
        if self._slots.resolve(left) is not phi or not isinstance(right, Int):
            return 0
        return right.signed if value.opcode == "add" else -right.signed

    def _stepped(
        self, now: Range, phi: Value, home: Block, following: Instruction, source: Block, depth: int
    ) -> Range:
        """The range of a counter after one more step from `now`."""
        low, high = self._guarded(now, phi, source, home, depth)
        step = self._step(following, phi)
        after = fit((low + step, high + step), phi.type.scalar.bits, "nsw" in following.form.flags)
        return self._guarded(after, following, source, home, depth)

    def _until_equal(
        self, start: Range, phi: Value, home: Block, following: Instruction, source: Block, depth: int
    ) -> Range:
        """The range of a counter that goes on only while it differs from a limit that it cannot skip."""
        step = self._step(following, phi)
        for tested, ahead in ((following, step), (phi, 0)):
            for guard in self._guards.of(tested, source, home):
                if guard.relation != "ne" or guard.offset or guard.through:
                    continue
                if self._is_fixed_before(guard.bound, home):
                    low, high = self._range(guard.bound, home, depth)
                    low, high = low - ahead, high - ahead
                    is_exact = start[0] == start[1] and low == high and (low - start[0]) % step == 0
                    if is_exact or abs(step) == 1:
                        if step > 0 and start[1] <= low:
                            return start[0], high
                        if step < 0 and start[0] >= high:
                            return low, start[1]
        return whole_range(phi.type.scalar.bits)

    def _is_fixed_before(self, value: Value, block: Block) -> bool:
        if not isinstance(value, (Instruction, Merge)):
            return True
        home = value.block
        return home is not None and home is not block and self._guards.dominators.dominates(home, block)


def constant_range(constant: Constant) -> Range:
    if isinstance(constant, Zero):
        return 0, 0
    lanes = [constant.lane] if isinstance(constant, Splat) else constant.members() or [constant]
    numbers = [lane.signed for lane in lanes if isinstance(lane, Int)]
    if numbers and all(isinstance(lane, (Int, Poison)) for lane in lanes):
        return min(numbers), max(numbers)
    return whole_range(constant.type.scalar.bits)


def _moved_operands(instruction: Instruction) -> Sequence[Value]:
    """The values among whose lanes each lane of the result is found, if there are such."""
    opcode, operands = instruction.opcode, instruction.operands
    if opcode == "select":
        return operands[1:]
    if opcode == "extractelement":
        return operands[:1]
    if opcode == "insertelement":
        return operands[1:2] if isinstance(operands[0], Poison) else operands[:2]
    if opcode != "shufflevector" or not isinstance(operands[2], Constant):
        return ()
    first, mask = operands[0], operands[2].members()
    if mask is None or not all(isinstance(lane, Int) for lane in mask):
        return ()
    low, high = constant_range(operands[2])
    if low == high and isinstance(first, Instruction) and first.opcode == "insertelement":
        lane = first.operands[2]
        if isinstance(lane, Int) and lane.value == low < first.type.lanes:
            return first.operands[1:2]
    return operands[:1] if high < first.type.lanes else operands[:2]


def _whole_steps(found: Range, start: int, step: int) -> Range:
    return meet(found, (found[0] + (start - found[0]) % step, found[1] - (found[1] - start) % step))


def _declared(text: str | None, bits: int) -> Range:
    """From the inside of an attribute such as `range(i8 0, 4)`."""
    numbers = (text or "").replace(",", " ").split()[1:]
    if len(numbers) != 2 or not all(each.removeprefix("-").isdecimal() for each in numbers):
        return whole_range(bits)
    low, high = int(numbers[0]), int(numbers[1]) - 1
    return fit((low, high) if low <= high else None, bits)


def _apply_guard(now: Range, guard: Guard, bound: Range) -> Range:
    relation, everything = guard.relation, whole_range(guard.bound.type.bits)
    # Whether the compared value is the guarded one, read as signed.
    is_same = not guard.offset and (guard.through != "zext" or now[0] >= 0)
    if relation == "ne":
        excluded = bound[0] if is_same and bound[0] == bound[1] else None
        return meet(now, (now[0] + (now[0] == excluded), now[1] - (now[1] == excluded)))
    if guard.unsigned and relation[0] == "g" and not (is_same and now[0] >= 0):
        return now
    if guard.unsigned and bound[0] < 0:
        return now
    low, high = 0 if guard.unsigned else everything[0], everything[1]
    if relation[0] != "l":
        low = bound[0] + (relation == "gt")
    if relation[0] != "g":
        high = bound[1] - (relation == "lt")
    if guard.through == "zext" and not is_same:
        return meet(now, (max(low, 0), high)) if high <= now[1] else now
    low, high = low - guard.offset, high - guard.offset
    return meet(now, (low, high)) if everything[0] <= low and high <= everything[1] else now

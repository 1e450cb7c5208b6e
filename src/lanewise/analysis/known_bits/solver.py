"""Known bits for a whole function: one forward sweep, and a sparse fixed point round its loops."""

from __future__ import annotations

from ...intrinsics.formulas import formulas_of
from ...ir import Argument, Constant, Instruction, Int, IntType, Poison, Undef
from ..control_flow import reverse_post_order
from . import forward, sources
from .bits import KnownBits, low_bits, lowest_bit
from .operations import OPAQUE, classify, may_be_followed
from .shapes import check_integer_lane, shape_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ...ir import Function, Module, Value
    from ...ir.forms import Outline
    from .operations import Operation
    from .shapes import LaneShape

# How often one value may be visited before nothing is known of it. This keeps the fixed point linear.
_MAX_VISITS: Final = 24
_FROM_OPERANDS: Final = frozenset("select bitcast extractelement insertelement shufflevector reduce".split())


class Tables:
    """What the analyses of one module's functions can share. Equal facts are one object, to serve as keys."""

    __slots__ = (
        "module",
        "big_endian",
        "operations",
        "results",
        "_shared",
        "_constants",
        "_interned",
        "_masks",
    )

    def __init__(self, module: Module) -> None:
        self.module = module
        self.big_endian = module.layout is not None and module.layout.big_endian
        self.operations: dict[Outline, Operation] = {}
        self.results: dict[tuple[object, ...], KnownBits] = {}
        self._shared: dict[tuple[object, ...], Operation] = {}
        self._constants: dict[Value, KnownBits] = {}
        self._interned: dict[tuple[int, int, int], KnownBits] = {}
        self._masks: dict[tuple[Value, int], list[int] | None] = {}

    def operation(self, instruction: Instruction) -> Operation:
        """An instruction that is not OPAQUE is decoded after this, so its `inputs` are its operands."""
        outline = instruction.outline
        found = self.operations.get(outline)
        if found is None:
            if not may_be_followed(outline.opcode, outline.callee, outline.mentions_vector):
                self.operations[outline] = OPAQUE
                return OPAQUE
            form = instruction.form
            types = () if form.opcode == "phi" else form.operand_types
            key = (
                form.opcode,
                form.type,
                types,
                form.flags,
                form.predicate,
                form.indices,
                form.call,
                form.callee,
            )
            found = self._shared.get(key)
            if found is None:
                found = self._shared[key] = classify(form, self.module)
            self.operations[form] = found
            if found is OPAQUE:
                self.operations[outline] = OPAQUE
        return found

    def of_constant(self, constant: Constant, shape: LaneShape) -> KnownBits:
        """Each constant has an object of its own."""
        found = self._constants.get(constant)
        if found is None:
            found = self._constants[constant] = sources.of_constant(constant, shape)
        return found

    def interned(self, known: KnownBits) -> KnownBits:
        """Never the object of a constant: what is remembered for one may not hold of a computed value."""
        key = (known.width, known.zeros, known.ones)
        found = self._interned.get(key)
        if found is None:
            found = self._interned[key] = KnownBits(known.width, known.zeros, known.ones)
        return found

    def shuffle_mask(self, shuffle: Instruction) -> list[int] | None:
        """The lanes that a shuffle selects, with -1 for an undefined one; None if they cannot be read."""
        mask, count = shuffle.operands[2], shuffle.form.operand_types[0].lanes
        if (mask, count) not in self._masks:
            members = (mask.members() if isinstance(mask, Constant) else None) or ()
            lanes = [
                m.value if isinstance(m, Int) else -1 for m in members if isinstance(m, (Int, Undef, Poison))
            ]
            is_valid = lanes and len(lanes) == len(members) and max(lanes) < 2 * count
            self._masks[mask, count] = lanes if is_valid else None
        return self._masks[mask, count]


class KnownBitsAnalysis:
    """The known bits of a function as it is now. They hold for a lane whenever that lane is not poison.

    Undef counts as unknown. Branch conditions and `llvm.assume` are not used, so a fact holds wherever
    its value can be named. Given a `part` of the function, it looks into no other instruction.
    """

    __slots__ = ("function", "tables", "part", "order", "operations", "values", "operands")

    def __init__(
        self, function: Function, tables: Tables | None = None, part: set[Value] | None = None
    ) -> None:
        self.function = function
        self.tables = tables or Tables(function.module)
        self.part = part
        self.order: list[Instruction] = []
        """The reachable instructions, each after its operands unless it is a PHI."""
        self.operations: dict[Value, Operation] = {}
        """Of each reachable instruction that is not OPAQUE."""
        self.values: dict[Value, KnownBits] = {}
        """Packed, for each of those and for every other value that has been asked about."""
        self.operands: dict[Value, list[KnownBits]] = {}
        """What `of_operands` last gave while solving, where that still holds."""
        if not function.is_declaration:
            for block in reverse_post_order(function):
                for each in block.instructions:
                    if part is None or each in part:
                        self.order.append(each)
            self._solve()

    def of(self, value: Value, lane: int | None = None) -> KnownBits:
        """Of an integer, of one lane of an integer vector, or else what holds of all its lanes."""
        type = value.type
        check_integer_lane(value, lane)
        shape = shape_of(type)
        if shape is None:
            return KnownBits(type.scalar.bits)
        packed = self.packed(value, shape)
        known = shape.common(packed) if lane is None else shape.lane(packed, lane)
        return KnownBits(shape.width) if known.zeros & known.ones else known

    def packed(self, value: Value, shape: LaneShape) -> KnownBits:
        """All lanes side by side. A lane with a bit known both ways is poison."""
        known = self.values.get(value)
        if known is None:
            if isinstance(value, Constant):
                known = self.tables.of_constant(value, shape)
            elif isinstance(value, Argument) and value.attributes:
                known = self.tables.interned(sources.of_attributes(value.attributes, shape))
            elif isinstance(value, Instruction) and (value.has_metadata or value.outline.opcode != "load"):
                known = self.tables.interned(sources.of_annotations(value, shape))
            else:
                known = self.tables.interned(shape.unknown)
            self.values[value] = known
        return known

    def of_operands(self, instruction: Instruction, operation: Operation) -> list[KnownBits]:
        """One entry for each of `operation.shapes`."""
        known, inputs, at, found = self.values, instruction.inputs, operation.start, []
        for shape in operation.shapes:
            found.append(known.get(inputs[at]) or self.packed(inputs[at], shape))
            at += 1
        return found

    def _solve(self) -> None:
        tables, operations, known = self.tables, self.operations, self.values
        by_outline = tables.operations
        for instruction in self.order:
            operation = by_outline.get(instruction.outline) or tables.operation(instruction)
            if operation is not OPAQUE:
                operations[instruction] = operation
        phis = []
        for value, operation in operations.items():
            assert isinstance(value, Instruction)
            known[value] = self._evaluate(value, operation)
            if operation.name == "phi":
                phis.append(value)
        unsettled = [phi for phi in phis if not self._merge(phi, operations[phi]).same_as(known[phi])]
        if unsettled:
            self._settle(unsettled)

    def _settle(self, phis: list[Instruction]) -> None:
        """PHIs began by ignoring the edges that close loops. Weaken them until those edges agree."""
        from heapq import heappop, heappush

        operations, known = self.operations, self.values
        members = [each for each in self.order if each in operations]
        places: dict[Value, int] = {each: at for at, each in enumerate(members)}
        users: dict[Value, list[int]] = {}
        for at, each in enumerate(members):
            for value in each.inputs:
                if value in places:
                    users.setdefault(value, []).append(at)
        visits, later = [0] * len(members), [places[phi] for phi in phis]
        # Once all agree, whatever follows from true facts is true: a second phase wins back some bits.
        for weakening in (True, False):
            queued, widened = set(later), set()
            waiting: list[int] = []
            while waiting or later:
                if not waiting:
                    waiting, later = sorted(later), []
                at = heappop(waiting)
                queued.remove(at)
                instruction = members[at]
                old, operation = known[instruction], operations[instruction]
                visits[at] += 1
                if visits[at] > _MAX_VISITS:
                    self.operands.pop(instruction, None)
                    new = operation.shape.unknown if weakening else old
                elif not weakening:
                    new = self._evaluate(instruction, operation).both(old)
                elif operation.name == "phi":
                    new = self._merge(instruction, operation).either(old)
                    if not new.same_as(old) and (visits[at] > 2 or _counts(instruction)):
                        new = _widened(operation.shape, old, new)
                        widened.add(at)
                else:
                    new = self._evaluate(instruction, operation)
                if not new.same_as(old):
                    known[instruction] = self.tables.interned(new)
                    for user in users.get(instruction, ()):
                        # A PHI waits for the end of the sweep, and then sees all its edges at once.
                        if user not in queued:
                            queued.add(user)
                            heappush(waiting if user > at else later, user)
            later = sorted(widened)

    def _merge(self, phi: Instruction, operation: Operation) -> KnownBits:
        shape, zeros, ones = operation.shape, -1, -1
        for value in phi.inputs[::2]:
            if value in self.values or value not in self.operations:
                incoming = self.packed(value, shape)
                zeros, ones = zeros & incoming.zeros, ones & incoming.ones
        return KnownBits(shape.total, zeros, ones) if operation.moves_bits else shape.unknown

    def _evaluate(self, instruction: Instruction, operation: Operation) -> KnownBits:
        name, tables = operation.name, self.tables
        if operation.is_arithmetic or name in _FROM_OPERANDS:
            operands = self.operands[instruction] = self.of_operands(instruction, operation)
            key = (operation, *operands)
            known = tables.results.get(key)
            if known is None:
                known = tables.results[key] = tables.interned(
                    self._computed(instruction, operation, operands)
                )
            if not operation.start:
                return known
        elif name == "phi":
            return tables.interned(self._merge(instruction, operation))
        else:
            known = self._looked_up(instruction, operation, instruction.inputs)
        if operation.start and operation.is_integer:
            known = known.both(sources.of_annotations(instruction, operation.shape))
        return tables.interned(known)

    def _computed(
        self, instruction: Instruction, operation: Operation, operands: list[KnownBits]
    ) -> KnownBits:
        name, first = operation.name, operands[0]
        if name in ("ctlz", "cttz") and not self.tables.module.dialect.counts_of_zero_make_poison:
            return forward.count_or_undef(operation, operands)
        if operation.is_arithmetic:
            return forward.arithmetic(operation, operands)
        if name == "select":
            return forward.select(operation, first, operands[1], operands[2])
        if name == "bitcast":
            return forward.bitcast(operation, first, self.tables.big_endian)
        if name == "extractelement":
            return forward.extract(operation.shapes[0], first, operands[1])
        if name == "insertelement":
            return forward.insert(operation.shape, first, operands[1], operands[2])
        if name == "reduce":
            return forward.reduce(operation, first)
        mask = self.tables.shuffle_mask(instruction)
        if mask is None:
            return operation.shape.unknown
        makes_poison = -1 in mask and self.tables.module.dialect.shuffles_make_poison
        return forward.shuffle(operation, first, operands[1], mask, makes_poison)

    def _looked_up(
        self, instruction: Instruction, operation: Operation, inputs: Sequence[Value]
    ) -> KnownBits:
        name, shape = operation.name, operation.shape
        if name == "freeze" and sources.is_never_undefined(inputs[0]):
            known = self.packed(inputs[0], shape)
            return shape.unknown if known.zeros & known.ones else known
        if name == "ptrtoint":
            return KnownBits(shape.total, shape.repeat(low_bits(sources.aligned_bits(inputs[0]))))
        if (
            name == "formula"
            and isinstance(instruction.type, IntType)
            and (found := formulas_of(instruction))
        ):
            return KnownBits(shape.total, ~low_bits(found.width))
        return shape.unknown


def _counts(phi: Instruction) -> bool:
    return any(isinstance(value, Instruction) and value.opcode in ("add", "sub") for value in phi.inputs)


def _widened(shape: LaneShape, old: KnownBits, new: KnownBits) -> KnownBits:
    """A counter loses one bit each turn. Give up all from the lowest that it lost, except the sign."""
    lost = shape.split(old.zeros ^ new.zeros | old.ones ^ new.ones)
    kept = shape.join([low_bits(lowest_bit(bits)) | 1 << shape.width - 1 if bits else -1 for bits in lost])
    return KnownBits(shape.total, new.zeros & kept, new.ones & kept)

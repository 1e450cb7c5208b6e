"""The values and operations of a function, as the vertices that `choice` works on."""

from __future__ import annotations

from ..analysis.loops import LoopInfo
from ..consumers.function_target import splits_unaligned_accesses
from ..ir import Constant, Instruction
from ..splitting.table import has_place_after, has_room
from .choice import Use, Vertex, choose
from .costs import Choice, facts_of, in_pieces, unknown
from .liveness import EVERY_PART, live_parts, share
from .operations import Recognizer, has_words, is_mask, root_of
from .table import constant_words, is_plain_load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Block, Function, Value
    from .costs import Costs, Facts
    from .loads import LoadWidths
    from .operations import WordOperation

_TRIPS: Final = 8.0
_DEEPEST: Final = 4
# How often the integer of a mask is needed if it is only needed past a branch.
_PAST_A_BRANCH: Final = 0.3


class Graph:
    __slots__ = (
        "costs",
        "loads",
        "operations",
        "vertices",
        "_facts",
        "_weights",
        "_live",
        "_needs_alignment",
    )

    def __init__(
        self,
        function: Function,
        order: list[Block],
        costs: Costs,
        loads: LoadWidths,
        look_ups: dict[Value, WordOperation],
    ) -> None:
        self.costs = costs
        self.loads = loads
        self.vertices: dict[Value, Vertex] = {}
        self._facts: dict[Value, Facts] = {}
        self._weights = _weights(function, order)
        self._needs_alignment = splits_unaligned_accesses(function)
        recognizer = Recognizer(look_ups)
        instructions = [each for block in order for each in block.instructions if each.opcode != "debug"]
        for instruction in instructions:
            recognizer.visit(instruction)
        self.operations: dict[Value, WordOperation] = {
            value: found
            for value, found in recognizer.found.items()
            if isinstance(value, Instruction) and _has_room(value, found)
        }
        self._live = live_parts(instructions)
        needed = self._needed(instructions)
        for instruction in instructions:
            if instruction in self.operations:
                self._add_operation(instruction, needed.get(instruction, 0.0))
            elif instruction.outline.mentions_vector and instruction.type.lanes:
                self._vertex(root_of(instruction))
        for instruction in instructions:
            if instruction in self.operations:
                self._connect(instruction)
            elif instruction.outline.mentions_vector and root_of(instruction) is instruction:
                self._demand_plain(instruction)

    def _needed(self, instructions: list[Instruction]) -> dict[Value, float]:
        """How often, for each time that it runs, an operation's result is needed. Another may bypass it."""
        found: dict[Value, float] = {}
        for user in instructions:
            operation = self.operations.get(user)
            if operation is not None and operation.name == "store":
                found[user] = 1.0
            for value in user.inputs if operation is None else operation.inputs:
                used = self.operations.get(value)
                if used is not None and isinstance(value, Instruction):
                    is_late = used.name in ("bits", "signs") and value.block is not user.block
                    found[value] = max(found.get(value, 0.0), _PAST_A_BRANCH if is_late else 1.0)
        return found

    def _weight(self, value: Value) -> float:
        block = value.block if isinstance(value, Instruction) else None
        return 1.0 if block is None else self._weights.get(block, 1.0)

    def _add_operation(self, instruction: Instruction, needed: float) -> None:
        operation = self.operations[instruction]
        inputs = [self._facts_of(each, operation) for each in operation.inputs]
        choices, self._facts[instruction] = self.costs.of(operation, inputs, instruction.type)
        if operation.name == "store" and self._needs_alignment:
            stored, piece = instruction.inputs[0].type, self._piece(instruction)
            choices = [
                Choice(
                    e.takes, e.gives, e.cost + in_pieces(stored.bits, e.takes or stored.scalar.bits, piece)
                )
                for e in choices
            ]
        parts, type = self._live.get(instruction, EVERY_PART), instruction.type
        if parts != EVERY_PART:
            bits = type.lanes * operation.lane if is_mask(instruction) else type.bits
            shares = [share(parts, bits // each.gives if each.takes else type.lanes) for each in choices]
            choices = [
                Choice(e.takes, e.gives, e.cost * part) for e, part in zip(choices, shares, strict=True)
            ]
        self._new(instruction, choices, self._weight(instruction) * needed).mask_lane = (
            operation.lane * is_mask(instruction)
        )

    def _piece(self, access: Instruction) -> int:
        """The most bits that the machine moves at once for a load or a store."""
        align = access.form.align
        return 8 * align if align and self._needs_alignment else self.costs.word_bits

    def _facts_of(self, value: Value, user: WordOperation) -> Facts:
        root, bits = root_of(value), value.type.lanes * user.lane if is_mask(value) else value.type.bits
        words = constant_words(self.costs.writer, root, user.lane) if isinstance(root, Constant) else None
        found = facts_of(words) if words else self._facts.get(root)
        return found if found is not None and found[0] == bits and user.name != "phi" else unknown(bits)

    def _new(self, value: Value, choices: list[Choice], weight: float) -> Vertex:
        vertex = self.vertices[value] = Vertex(choices, value.type.bits, weight)
        vertex.live = self._live.get(value, EVERY_PART)
        return vertex

    def _vertex(self, root: Value) -> Vertex | None:
        found = self.vertices.get(root)
        if found is None and not isinstance(root, Constant) and (has_words(root.type) or is_mask(root)):
            found = self._new(root, [Choice(0, root.type.scalar.bits, 0.0)], self._weight(root))
            found.mask_lane = int(is_mask(root))
            if isinstance(root, Instruction) and is_plain_load(root):
                found.loadable = min(self.loads.most_bits(root), self.costs.word_bits)
                found.piece = self._piece(root)
        return found

    def _connect(self, instruction: Instruction) -> None:
        vertex, operation = self.vertices[instruction], self.operations[instruction]
        for value in operation.inputs:
            source = self._vertex(root_of(value))
            if source is not None and vertex.weight:
                vertex.sources.append(Use(source, value.type.scalar.bits, operation.lane * is_mask(value)))
                source.users += 1
                source.use_weight = max(source.use_weight, vertex.weight)

    def _demand_plain(self, user: Instruction) -> None:
        for value in user.operands:
            source = self.vertices.get(root_of(value)) if value.type.lanes else None
            if source is not None:
                form = value.type.scalar.bits
                source.demands[form] = source.demands.get(form, 0) + 1
                source.users += 1
                source.use_weight = max(source.use_weight, self._weight(user))

    def choose(self, always_packs: bool) -> dict[Value, tuple[WordOperation, Choice]]:
        """The operations that are to be done on words."""
        vertices = sorted(self.vertices.values(), key=lambda each: bool(each.sources))
        choose(vertices, always_packs)
        for vertex in vertices:
            # The cycles of a loop would wait for the collector.
            vertex.sources, vertex.web = [], None
        chosen = [(value, self.vertices[value].chosen) for value in self.operations]
        return {value: (self.operations[value], choice) for value, choice in chosen if choice.takes}


def _has_room(instruction: Instruction, operation: WordOperation) -> bool:
    if instruction.opcode == "phi" and not (has_room(instruction) and has_place_after(instruction)):
        return False
    return all(has_place_after(root_of(each)) for each in operation.inputs)


def _weights(function: Function, order: list[Block]) -> dict[Block, float]:
    found: dict[Block, float] = {}
    for loop in LoopInfo(function).loops if len(order) > 1 else ():
        outer = found[loop.parent.header] if loop.parent else 1.0
        found.update(dict.fromkeys(loop.own_blocks, min(outer * _TRIPS, _TRIPS**_DEEPEST)))
    return found

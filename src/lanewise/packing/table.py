"""Replace the chosen operations of a function by code on words.

Lanes are made again where they are needed.
"""

from __future__ import annotations

from ..ir import I8, Constant, Float, Form, Instruction, Int, Poison, Undef, align_at, int_type
from ..ir.opcodes import ACCESS_METADATA
from ..ir.types import LABEL
from ..splitting.table import PartTable
from . import masks
from .formulas import compute
from .operations import has_words, is_mask, root_of
from .slices import regrouped, resized_lanes
from .words import WordWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Builder, DataLayout, DebugInfo, Function, Value
    from ..splitting.trace import Trace
    from .costs import Choice
    from .loads import LoadWidths
    from .operations import WordOperation
    from .words import Word

_KEPT: Final = ACCESS_METADATA | {"invariant.load", "noundef"}


def is_plain_load(value: Instruction) -> bool:
    return (
        value.opcode == "load"
        and value.type.lanes > 0
        and has_words(value.type)
        and value.form.is_simple_access
    )


def constant_words(writer: WordWriter, constant: Constant, mask_lane: int) -> list[Word] | None:
    """One for each lane, if all are literals."""
    members, found = constant.members() if constant.type.lanes else [constant], []
    for member in members or ():
        number = (
            member.value if isinstance(member, Int) else member.bits if isinstance(member, Float) else None
        )
        if number is None and not isinstance(member, (Undef, Poison)):
            return None
        bits = mask_lane if is_mask(constant) else member.type.bits
        found.append(writer.constant(bits, -(number or 0) if is_mask(constant) else number or 0))
    return found or None


class WordTable(PartTable):
    __slots__ = ("layout", "loads", "chosen", "writer", "_made", "_regrouped")

    def __init__(
        self,
        function: Function,
        debug: DebugInfo,
        layout: DataLayout,
        loads: LoadWidths,
        chosen: dict[Value, tuple[WordOperation, Choice]],
    ) -> None:
        super().__init__(function, debug)
        self.layout = layout
        self.loads = loads
        self.chosen = chosen
        self.writer = WordWriter(self.builder, layout)
        self._made: dict[Value, list[Word]] = {}
        """Of each replaced instruction."""
        self._regrouped: dict[tuple[Value, int, int], list[Word]] = {}

    def concerns(self, instruction: Instruction) -> bool:
        return instruction in self.chosen or (
            instruction.opcode == "bitcast" and instruction.outline.mentions_vector
        )

    def growth(self, instruction: Instruction) -> int:
        return 1

    def visit(self, instruction: Instruction) -> None:
        if instruction not in self.chosen:
            self._cast(instruction)
            return
        (operation, choice), writer = self.chosen[instruction], self.writer
        if operation.name == "phi":
            self._phi(instruction, choice.gives)
            return
        operands = [self.words(each, choice.takes, operation.lane) for each in operation.inputs]
        builder = self._enter(instruction)
        if operation.name == "store":
            self._store(instruction, operands[0])
        elif operation.name == "choose":
            condition = builder.frozen(self.scalar(instruction.inputs[0]))
            pairs = zip(operands[0], operands[1], strict=True)
            made = [
                builder.select(condition, a.settled().value, b.settled().value, writer.name) for a, b in pairs
            ]
            self._define(instruction, [writer.word(each) for each in made])
        else:
            self._define(instruction, compute(operation, operands, instruction.type, choice.gives))

    def _enter(self, instruction: Instruction) -> Builder:
        writer, last = self.writer, self._current
        if last is None or last.block is not instruction.block or last.opcode == "phi":
            writer.move_to(self.builder)
        writer.name = instruction.stem or "word"
        return self.replace(instruction)

    def _define(self, instruction: Instruction, words: list[Word]) -> None:
        self._made[instruction] = words
        if not instruction.type.lanes:
            self.scalars[instruction] = words[0].settled().value

    def _cast(self, cast: Instruction) -> None:
        """Its users get their lanes straight from the words, or from memory."""
        root = root_of(cast)
        is_loaded = isinstance(root, Instruction) and is_plain_load(root)
        if root is not cast and (root in self._made or (is_loaded and root.type.lanes != cast.type.lanes)):
            self._enter(cast)

    def _phi(self, phi: Instruction, bits: int) -> None:
        count, type = phi.type.bits // bits, int_type(bits)
        form = Form("phi", (type, LABEL) * (len(phi.inputs) // 2), type)
        made = self.split_phi(phi, [form] * count, [f"{phi.stem}.w{at}" for at in range(count)])
        self._made[phi] = [self.writer.word(each) for each in made]

    def parts_like(self, value: Value, model: Value) -> list[Value]:
        words = self.words(value, self.chosen[model][1].gives, 0)
        if any(each.is_loose for each in words):
            before = self.writer.move_to(self.after(root_of(value)) or self.here())
            words = [each.settled() for each in words]
            self.writer.return_to(before)
        return [each.value for each in words]

    def _places(
        self, builder: Builder, access: Instruction, size: int, count: int
    ) -> list[tuple[Value, int]]:
        pointer, type = access.inputs[-1], access.inputs[0].type if access.opcode == "store" else access.type
        align = access.form.align or self.layout.align(type)
        places = [builder.gep(I8, pointer, (at * size,), f"{pointer.stem}.w{at}") for at in range(count)]
        return [(place, align_at(align, at * size)) for at, place in enumerate(places)]

    def _store(self, store: Instruction, words: list[Word]) -> None:
        builder, metadata = self.builder, store.attachments_among(_KEPT)
        places = self._places(builder, store, words[0].bits // 8, len(words))
        for word, (place, align) in zip(words, places, strict=True):
            self.effects.append(builder.store(word.settled().value, place, align, metadata))

    def _load(self, load: Instruction, wanted: int) -> list[Word]:
        bits = min(wanted, self.loads.most_bits(load))
        if bits < wanted:
            return self.words(load, bits, 0)
        self.loads.relies_on_assumption |= bits > self.loads.exact_bits(load)
        builder, metadata = self.writer.builder, load.attachments_among(_KEPT)
        places = enumerate(self._places(builder, load, bits // 8, load.type.bits // bits))
        made = [
            builder.load(int_type(bits), place, align, f"{load.stem}.w{at}", metadata)
            for at, (place, align) in places
        ]
        return [self.writer.word(each) for each in made]

    def words(self, value: Value, bits: int, lane: int) -> list[Word]:
        """In words of a width, or in one if it is shorter. For a mask, `lane` is the width of its lanes."""
        root, lane = root_of(value), lane * is_mask(value)
        key = (root, bits if lane else min(bits, root.type.bits), lane)
        found = self._regrouped.get(key)
        if found is None:
            writer, name = self.writer, self.writer.name
            before, writer.name = writer.move_to(self.after(root) or self.here()), root.stem or name
            found = self._regrouped[key] = (
                self._mask(root, key[1], lane) if lane else self._words(root, key[1])
            )
            writer.return_to(before)
            writer.name = name
        return found

    def _words(self, root: Value, bits: int) -> list[Word]:
        if isinstance(root, Instruction) and is_plain_load(root):
            return regrouped(self._load(root, bits), bits)
        return regrouped(self._made.get(root) or self._lanes(root, 0), bits)

    def _lanes(self, root: Value, mask_lane: int) -> list[Word]:
        writer, builder = self.writer, self.writer.builder
        found = constant_words(writer, root, mask_lane) if isinstance(root, Constant) else None
        if found is not None:
            return found
        lanes = [builder.extract(root, at, f"{root.stem}.i{at}") for at in range(root.type.lanes)] or [root]
        if mask_lane:
            lanes = [
                builder.resize(builder.frozen(each), int_type(mask_lane), writer.name, True) for each in lanes
            ]
        made = [
            writer.word(builder.cast("bitcast", each, int_type(each.type.bits), writer.name))
            for each in lanes
        ]
        return [each.frozen() for each in made] if mask_lane else made

    def _mask(self, mask: Value, bits: int, lane: int) -> list[Word]:
        words = self._made.get(mask)
        if words is None:
            return regrouped(self._lanes(mask, lane), bits)
        own = self.chosen[mask][0].lane
        if own == lane:
            return (
                words
                if words[0].bits == bits
                else regrouped([masks.true_tops(each, lane) for each in words], bits)
            )
        made = resized_lanes([masks.filled(each, own) for each in words], own, lane, bits)
        return [each << max(0, lane - own) for each in made]

    def put_together(self, builder: Builder, old: Instruction) -> Value:
        type, before = old.type, self.writer.move_to(builder)
        if is_mask(old):
            lane = self.chosen[old][0].lane
            tops = regrouped([masks.true_tops(each, lane) for each in self._made[old]], lane)
            lanes = [builder.icmp("slt", each.value, 0, old.stem) for each in tops]
        else:
            words = self.words(old, type.scalar.bits, 0)
            lanes = [builder.cast("bitcast", each.settled().value, type.scalar, old.stem) for each in words]
        self.writer.return_to(before)
        return builder.vector(type, lanes, old.stem) if type.lanes else lanes[0]

    def placed_parts(self, value: Value) -> list[tuple[Value, int, int]]:
        words = [] if is_mask(value) else self._made.get(root_of(value), [])
        if any(each.is_loose for each in words):
            return []
        return [(each.value, at * each.bits, each.bits) for at, each in enumerate(words)]

    def record(self, trace: Trace) -> None:
        super().record(trace)
        held = dict(self._made)
        for (root, _, _), words in self._regrouped.items():
            is_loaded = isinstance(root, Instruction) and is_plain_load(root)
            if is_loaded and any(self.is_placed(each.value) for each in words):
                held.setdefault(root, words)
        for value in [*held, *self.gone]:
            root = value if value in held else root_of(value)
            if value.type.lanes and root in held:
                trace.words[value] = [each.value for each in held[root]]

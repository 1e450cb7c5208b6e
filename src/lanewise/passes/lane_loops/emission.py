"""Write the loops, and the code that takes vectors to and from the stack."""

from __future__ import annotations

from ...intrinsics import scalar_code
from ...intrinsics.generic.calls import fast_math
from ...ir import (
    I32,
    Builder,
    Constant,
    Instruction,
    Int,
    Poison,
    Undef,
    aggregate,
    align_at,
    array_type,
    int_type,
    integer,
    zero,
)
from ...ir.opcodes import ACCESS_METADATA
from ...ir.rewriting.flow import Flow
from ...splitting.constant_tables import constant_table
from ...splitting.rules.calls import call_pieces, declare_piece
from ...splitting.rules.lanewise import LANE_METADATA
from ...splitting.rules.splitter import narrowed
from .steps import has_addresses, splat_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Block, DataLayout, Function, Type, Value
    from ...splitting.trace import Trace
    from .steps import Step


class LoopWriter:
    __slots__ = (
        "function",
        "layout",
        "steps",
        "flow",
        "results",
        "_frame",
        "_arrays",
        "_whole",
        "_lane",
        "_lanes",
    )

    def __init__(
        self, function: Function, layout: DataLayout, steps: dict[Value, Step], groups: list[list[Step]]
    ) -> None:
        self.function = function
        self.layout = layout
        self.steps = steps
        self.flow = Flow(function)
        self.results: dict[Value, Value] = {}
        """What stands for a step outside all loops."""
        self._frame = Builder(function.module)
        self._arrays: dict[Value, Value] = {}
        """The address of the lanes of each vector that a loop reads and does not make."""
        self._whole: set[Value] = set()
        """The steps that something needs as a vector."""
        self._lane: Value = integer(I32, 0)
        self._lanes: dict[Value, Value] = {}
        for group in groups:
            own = {step.instruction for step in group}
            for step in group:
                is_shuffle = step.kind == "shuffle"
                for value in step.instruction.inputs[:2] if is_shuffle else step.instruction.inputs:
                    if (
                        value.type.lanes
                        and value not in own
                        and not isinstance(value, Constant)
                        and (is_shuffle or not splat_of(value))
                    ):
                        self._array(value)
        for user in function.instructions:
            for value in user.inputs if user not in steps and user.opcode != "debug" else ():
                if value in steps and value.type.lanes:
                    self._array(value)
                    self._whole.add(value)

    def _array(self, vector: Value) -> Value:
        if vector not in self._arrays:
            lane, module = vector.type.scalar, self.function.module
            type, name = array_type(lane, vector.type.lanes), f"{vector.stem}.lanes"
            if isinstance(vector, Constant):
                members = [
                    zero(lane) if isinstance(e, (Undef, Poison)) else e for e in vector.members() or ()
                ]
                self._arrays[vector] = constant_table(module, aggregate(type, members)).address
            else:
                self._arrays[vector] = self._frame.alloca(
                    type, self.layout.align(lane), name, self.layout.alloca_address_space
                )
        return self._arrays[vector]

    def write(self, plans: dict[Block, list[Instruction | list[Step]]], trace: Trace | None) -> None:
        function, flow, ends = self.function, self.flow, {}
        for block in function.blocks:
            point = block.insertion_point
            waiting: list[Value] = [*function.arguments] if block is function.blocks[0] else []
            flow.open(block)
            for item in plans.get(block) or block.instructions:
                if item is point or (point in self.steps and isinstance(item, list)):
                    point = None
                for value in [each for each in waiting if each in self._arrays] if point is None else ():
                    self._put_away(value)
                waiting = waiting if point is not None else []
                if isinstance(item, list):
                    self._loop(item)
                    if trace is not None:
                        self._record(item, trace)
                else:
                    flow.builder.out.append(item)
                    waiting.append(item)
            ends[block] = flow.close()
        rewriter, entry = function.rewriter, function.blocks[0]
        rewriter.set_blocks(flow.blocks)
        rewriter.set_instructions(entry, [*self._frame.out, *entry.instructions])
        rewriter.redirect_phis({block: end for block, end in ends.items() if end is not block})

    def _record(self, group: list[Step], trace: Trace) -> None:
        """Of the loop that was just written."""
        for step in group:
            old = step.instruction
            made = trace.looped[old] = self.results[old] if step.is_reduction else self._lanes[old]
            if isinstance(made, Instruction) and made.block is None:
                trace.origins.setdefault(made, old)

    def _put_away(self, vector: Value) -> None:
        """Store a vector that a loop needs and does not make."""
        array, builder, lane = self._arrays[vector], self.flow.builder, vector.type.scalar
        if has_addresses(vector.type, self.layout):
            builder.store(vector, array, self.layout.align(lane))
        else:
            for at in range(vector.type.lanes):
                builder.store(
                    builder.extract(vector, at), builder.gep(lane, array, (at,)), self.layout.align(lane)
                )

    def _take_out(self, vector: Value) -> Value:
        array, builder, type = self._arrays[vector], self.flow.builder, vector.type
        if has_addresses(type, self.layout):
            return builder.load(type, array, self.layout.align(type.scalar), vector.stem)
        return builder.vector(
            type,
            [self._element(array, type.scalar, integer(I32, at)) for at in range(type.lanes)],
            vector.stem,
        )

    def _element(self, array: Value, lane: Type, index: Value) -> Value:
        builder = self.flow.builder
        return builder.load(
            lane, builder.gep(lane, array, (index,), "place"), self.layout.align(lane), "element"
        )

    def _loop(self, group: list[Step]) -> None:
        flow, builder, index_type = self.flow, self.flow.builder, int_type(max(32, self.layout.index_bits()))
        builder.attachments = group[0].instruction.location
        # An undef condition could choose differently in each lane.
        conditions = [each.instruction.inputs[0] for each in group if each.instruction.opcode == "select"]
        conditions += [each.instruction.inputs[2] for each in group if each.kind == "insert"]
        self._lanes = {each: builder.frozen(each) for each in conditions if not each.type.lanes}
        head, done = flow.new_block("lanes"), flow.new_block("lanes.done")
        before = flow.jump(head)
        self._lane = counter = builder.phi(
            index_type, [(zero(index_type), before), (zero(index_type), before)], "lane"
        )
        sums = {
            step: builder.phi(
                step.moves, [(self._start(step), before), (self._start(step), before)], step.instruction.stem
            )
            for step in group
            if step.is_reduction
        }
        following: dict[Instruction, Value] = {}
        for step in group:
            old = step.instruction
            builder.attachments = old.location
            if step in sums:
                following[sums[step]] = self.results[old] = self._reduce(step, sums[step])
                continue
            made = self._lanes[old] = self._access(step) if step.pointer else self._compute(step)
            if old in self._arrays:
                builder.store(
                    made,
                    builder.gep(made.type, self._arrays[old], (counter,), "place"),
                    self.layout.align(made.type),
                )
        following[counter] = builder.binary("add", counter, 1, "lane.next", ("nuw", "nsw"))
        last = flow.fork(builder.icmp("eq", following[counter], group[0].lanes, "lane.last"), done, head)
        for phi, value in following.items():
            phi.set_inputs([*phi.inputs[:2], value, last])
        for step in [each for each in group if each.instruction in self._whole]:
            self.results[step.instruction] = self._take_out(step.instruction)

    def _of(self, value: Value) -> Value:
        """Its lane in this round."""
        found = self._lanes.get(value)
        if found is None and value.type.lanes:
            found = self._lanes[value] = (
                splat_of(value) or self._counted(value) or self._read(value, self._lane)
            )
        return found or value

    def _read(self, vector: Value, index: Value) -> Value:
        is_splat = splat_of(vector) if isinstance(vector, Constant) else None
        return is_splat or self._element(self._array(vector), vector.type.scalar, index)

    def _counted(self, vector: Value) -> Value | None:
        """The lane of a constant that goes up or down by steps."""
        members, builder = vector.members() if isinstance(vector, Constant) else None, self.flow.builder
        numbers = [each.value for each in members or () if isinstance(each, Int)]
        if len(numbers) != vector.type.lanes:
            return None
        type, step = vector.type.scalar, numbers[1] - numbers[0]
        if any((numbers[0] + at * step - number) % (1 << type.bits) for at, number in enumerate(numbers)):
            return None
        return builder.binary(
            "add", builder.binary("mul", builder.resize(self._lane, type, "lane"), step), numbers[0]
        )

    def _compute(self, step: Step) -> Value:
        old, builder, module = step.instruction, self.flow.builder, self.function.module
        if step.kind == "shuffle":
            return self._shuffle(old)
        if step.kind == "insert":
            vector, value, index = [self._of(each) for each in old.inputs]
            wide = int_type(max(index.type.bits, self._lane.type.bits))
            is_chosen = builder.icmp("eq", builder.resize(index, wide), builder.resize(self._lane, wide))
            return builder.select(is_chosen, value, vector, old.stem)
        operands = [self._of(each) for each in old.inputs]
        form = call_pieces(module, old.form, 1)[0] if old.opcode == "call" else narrowed(old.form, 1)
        operands[0] = declare_piece(module, form, old.callee) if old.opcode == "call" else operands[0]
        made = builder.emit(form, operands, old.stem)
        made.set_attachments(old.attachments_among(LANE_METADATA))
        return made

    def _shuffle(self, old: Instruction) -> Value:
        builder, (first, second, mask) = self.flow.builder, old.inputs
        count, picks = first.type.lanes, mask.members() if isinstance(mask, Constant) else None
        if any(isinstance(each, Int) and each.value >= 2 * count for each in picks or ()):
            raise self.function.error(old, f"a shuffle's mask must hold lane numbers below {2 * count}")
        known = [each if isinstance(each, Int) else integer(I32, 0) for each in picks or ()]
        pick = self._of(aggregate(mask.type, known))
        if all(each.value < count for each in known):
            return self._read(first, pick)
        is_first, index = builder.icmp("ult", pick, count), builder.binary("urem", pick, count)
        return builder.select(is_first, self._read(first, index), self._read(second, index), old.stem)

    def _access(self, step: Step) -> Value:
        assert step.pointer is not None
        flow, builder, old = self.flow, self.flow.builder, step.instruction
        data, place, align = self._of(step.data) if step.data else old, self._of(step.pointer), step.align
        if not step.pointer.type.lanes:
            place, align = (
                builder.gep(step.moves, place, (self._lane,), "place"),
                align_at(align, self.layout.size(step.moves)),
            )
        enabled, after = flow.new_block("lane.on"), flow.new_block("lane.after")
        skipped = flow.fork(builder.frozen(self._of(step.mask)), enabled, after) if step.mask else None
        metadata = old.attachments_among(ACCESS_METADATA)
        is_load = step.kind == "load"
        made = (
            builder.load(step.moves, place, align, old.stem, metadata)
            if is_load
            else builder.store(data, place, align, metadata)
        )
        if skipped is not None:
            ran = flow.jump(after)
            return builder.phi(step.moves, [(made, ran), (data, skipped)], old.stem) if is_load else made
        return made

    def _start(self, step: Step) -> Value:
        """What changes nothing, or what the call starts from."""
        kind, type = step.kind, step.moves
        if kind[0] == "f":
            return step.instruction.arguments[0]
        low, high = scalar_code.integer_range(type.bits, kind[0] == "s")
        return integer(type, {"mul": 1, "and": -1, "min": high, "max": low}.get(kind[-3:], 0))

    def _reduce(self, step: Step, total: Value) -> Value:
        old, builder = step.instruction, self.flow.builder
        lane = self._of(old.arguments[-1])
        if step.kind[1:] in ("min", "max"):
            return scalar_code.extremum(builder, step.kind, total, lane)
        return builder.binary(
            step.kind, total, lane, old.stem, tuple([each for each in fast_math(old) if each == "reassoc"])
        )

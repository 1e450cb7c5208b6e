"""Run a function on terms: all paths at once, with each loop either unrolled or cut."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from ...ir import Block, Constant, Function, Instruction, Int, Type, Value
from ...ir.opcodes import COMPUTATIONS
from ..limits import Undecided, check_limits
from ..terms.bits import eq, mul, not_, or_, zext
from ..terms.paths import PathCondition, join
from ..terms.table import FALSE, TRUE, UNDEF, SmtTerm, apply, const
from . import atomics, calls, operations, signatures
from .annotations import RESULT
from .arguments import receive
from .behaviour import Behaviour, Doubt, ExecutedInstruction, Exit
from .callees import is_value
from .constants import ConstantEvaluator
from .constraints import constrain, constraints_at
from .header_claims import HeaderClaims
from .integers import overflows
from .lanes import Lanes, SmtLane, pick, poison_like
from .loop_nest import LoopNest, NestedLoop
from .machine import ANSWER, Machine, State
from .memory import PUBLIC, SmtMemory, space_of
from .slot_accesses import use_slot
from .undef_uses import UndefUses
from .unmodelled import Unmodelled
from .world import World

_PERMUTES = (".pshuf.b", "perm")
_MODELLED = COMPUTATIONS | set(
    "phi call invoke callbr alloca load store fence cmpxchg atomicrmw landingpad "
    "ret resume unreachable br switch".split()
)


class Edge(NamedTuple):
    path: PathCondition
    state: State
    values: list[Lanes]
    """One for each PHI at its end, or the result if it leaves the function."""


class Cuts(Protocol):
    """Runs some loops in a way of its own."""

    def run(self, executor: SymbolicExecutor, loop: NestedLoop) -> bool:
        """False for a loop that is to be unrolled."""


class LoopBound(NamedTuple):
    """How often a loop that is not cut may go round."""

    open: int
    """Counting the iterations that only some executions make."""
    sure: int = 0
    """How many are not counted if all executions that enter the loop make them."""


class SymbolicExecutor:
    def __init__(
        self, world: World, function: Function, loops: LoopNest, bound: LoopBound, cuts: Cuts | None = None
    ) -> None:
        self.function = function
        self.loops = loops
        self.bound = bound
        self.cuts = cuts
        self.machine = Machine(world, function)
        self.memory = SmtMemory(self.machine, holds_undef=cuts is None)
        self.constants = ConstantEvaluator(self.memory)
        self.unmodelled = Unmodelled(self.memory)
        self.claims = HeaderClaims(self.memory)
        self.values: dict[Value, Lanes] = {}
        self._slots = self.machine.escapes.slots
        self.undef = UndefUses(self.machine)
        self._arriving: dict[Block | str, list[Edge]] = {}
        self._thrown: Type | None = None

    def run(self) -> Behaviour:
        self.begin()
        self.run_items(self.loops.items)
        return self.finish()

    def begin(self) -> None:
        machine, function, behaviour = self.machine, self.function, self.machine.behaviour
        given = signatures.regroup(machine.lane_types, machine.world.arguments, function)
        flags = machine.world.undef_flags()
        for at, (argument, lanes) in enumerate(zip(function.arguments, given, strict=True), 1):
            lanes = [machine.undef_if(flags[each], each) if each in flags else each for each in lanes]
            self.values[argument] = receive(self.memory, argument, at, lanes)
        behaviour.doubts += [
            Doubt(TRUE, f"{each} is not modelled", each.bears_on)
            for each in machine.header
            if each.may_excuse
        ]
        self.put(function.blocks[0], Edge(machine.path, machine.state, []))

    def finish(self) -> Behaviour:
        machine, behaviour = self.machine, self.machine.behaviour
        for kind, type in (("ret", self.function.type.result), ("resume", self._thrown)):
            if type is not None and (edge := self.take(kind)) is not None:
                behaviour.exits[kind] = Exit(machine.guard, machine.events, edge.values[0], type)
        self.unmodelled.finish(self.loops.is_whole)
        behaviour.memory = self.memory.regions[PUBLIC]
        return behaviour

    @contextmanager
    def trial(self, cuts: Cuts | None) -> Iterator[Behaviour]:
        """What is run inside leaves no trace, but in the behaviour that this gives."""
        machine, memory = self.machine, self.memory
        own = self.cuts, self._arriving, self.undef, self.unmodelled, memory.regions, memory.log
        kept = machine.behaviour, machine.path, machine.state, machine.guide, machine.cut_loop, machine.stage
        self.cuts, self._arriving, self.undef, self.unmodelled = (
            cuts,
            {},
            self.undef.copy(),
            Unmodelled(memory),
        )
        memory.regions, memory.log = dict(memory.regions), []
        machine.behaviour, machine.guide = Behaviour(), None
        occurrences, counted = machine.occurrences.copy(), len(machine.world.counted)
        try:
            yield machine.behaviour
        finally:
            self.cuts, self._arriving, self.undef, self.unmodelled, memory.regions, memory.log = own
            machine.behaviour, machine.path, machine.state, machine.guide, machine.cut_loop, machine.stage = (
                kept
            )
            machine.occurrences = occurrences
            del machine.world.counted[counted:]

    def run_items(self, items: list[Block | NestedLoop]) -> None:
        for item in items:
            if isinstance(item, Block):
                if (edge := self.take(item)) is not None:
                    self._run_block(item, edge.values)
            elif not (self.cuts and self.cuts.run(self, item)):
                self.unroll(item, self.bound)

    def run_header(self, loop: NestedLoop) -> None:
        if (edge := self.take(loop.header)) is not None:
            self.machine.state = {key: lanes for key, lanes in edge.state.items() if key not in loop.defined}
            self._run_block(loop.header, edge.values)

    def unroll(self, loop: NestedLoop, bound: LoopBound) -> None:
        """Executions that would go round more often are left in `overflow`."""
        behaviour, (counted, free), before = self.machine.behaviour, bound, None
        while (edge := self.take(loop.header)) is not None:
            if edge.path is before and free:
                free -= 1
            elif (counted := counted - 1) < -1:
                behaviour.overflow = or_(behaviour.overflow, self.machine.guard)
                return
            before = edge.path
            self.put(loop.header, edge)
            self.run_header(loop)
            self.run_items(loop.items)

    def put(self, target: Block | str, edge: Edge) -> None:
        if edge.path.guard is not FALSE:
            self._arriving.setdefault(target, []).append(edge)

    def take(self, target: Block | str) -> Edge | None:
        """Join the edges that lead somewhere, and move the machine there."""
        edges = self._arriving.pop(target, None)
        if not edges:
            return None
        machine = self.machine
        machine.path, machine.state, values = edges[-1]
        if len(edges) > 1:
            edges = self._undef_chosen(edges)
            values = edges[-1].values
            machine.path, tests = join([edge.path for edge in edges])
            machine.behaviour.joins += tests[:-1]
            for test, edge in zip(tests[-2::-1], edges[-2::-1], strict=True):
                values = [_either(test, x, y) for x, y in zip(edge.values, values, strict=True)]
                if edge.state is not machine.state:
                    kept = [(key, lanes) for key, lanes in machine.state.items() if key in edge.state]
                    machine.state = {key: _either(test, edge.state[key], lanes) for key, lanes in kept}
        return Edge(machine.path, machine.state, values)

    def _undef_chosen(self, edges: list[Edge]) -> list[Edge]:
        """A lane of a PHI is moved if all edges agree on it, and else used."""
        chosen = [list(edge.values) for edge in edges]
        for at, values in enumerate(zip(*chosen, strict=True)):
            differing = [
                index
                for index, row in enumerate(zip(*values, strict=True))
                if any(each.taint & UNDEF for each in row) and len(set(row)) > 1
            ]
            for edge, own in zip(edges, chosen, strict=True) if differing else ():
                used = dict(
                    zip(
                        differing,
                        self.undef.use([own[at][each] for each in differing], edge.path.guard),
                        strict=True,
                    )
                )
                own[at] = [used.get(index, lane) for index, lane in enumerate(own[at])]
        return [edge._replace(values=own) for edge, own in zip(edges, chosen, strict=True)]

    def _leave(self, source: Block, target: Block, decision: SmtTerm) -> None:
        machine = self.machine
        path, state = machine.path.then(decision), machine.state
        if path.guard is FALSE:
            return
        values = []
        for phi in target.phis:
            operands = phi.operands
            if source not in operands:
                raise self.function.error(phi, f"it has no value for {source.ref}")
            values.append(self._use(operands[operands.index(source) - 1], _is_move(phi)))
        for loop in self.loops.around[source]:
            # Values leave a loop, and the header of one that may be cut below it, in the state.
            kept = loop.live_out if target not in loop.blocks else loop.from_header * (source is loop.header)
            if defined := [each for each in kept if each in self.values and each not in state]:
                state = {**state, **{each: self.values[each] for each in defined}}
        self.put(target, Edge(path, state, values))

    def _use(self, value: Value, is_move: bool = False, lane: int | None = None) -> Lanes:
        """With `lane`, only that one is looked at."""
        if isinstance(value, Constant):
            return self.constants.lanes(value)
        machine = self.machine
        lanes = machine.state.get(value) or self.values.get(value)
        if lanes is None:
            raise self.function.error(
                machine.instruction, f"{value.ref} is not defined on every path to this use"
            )
        if lane is None:
            return self.undef.use(lanes, machine.path.guard, is_move)
        return (
            lanes[:lane]
            + self.undef.use(lanes[lane : lane + 1], machine.path.guard, is_move)
            + lanes[lane + 1 :]
        )

    def _define(self, instruction: Instruction, lanes: Lanes) -> None:
        machine = self.machine
        if any(lane.taint & UNDEF for lane in lanes):
            lanes = self.undef.made(lanes, _is_move(instruction), instruction.opcode == "phi")
        if machine.guide and not machine.side:
            lanes = [machine.guide.merged(lane, machine.guard) for lane in lanes]
        self.values[instruction] = lanes
        machine.behaviour.steps.append(ExecutedInstruction(instruction, machine.path.guard, lanes))

    def _run_block(self, block: Block, incoming: list[Lanes]) -> None:
        phis, entered = iter(incoming), self.machine.behaviour.blocks
        entered[block] = or_(entered.get(block, FALSE), self.machine.guard)
        for instruction in block.instructions:
            if instruction.opcode != "debug":
                check_limits()
                self.unmodelled.begin(instruction)
                if instruction in self._slots:
                    self._use_slot(instruction, self._slots[instruction])
                    continue
                operands = [next(phis)] if instruction.opcode == "phi" else self._operands(instruction)
                if instruction.is_terminator and not instruction.form.call:
                    self._terminate(block, instruction, operands)
                    self.unmodelled.end([], [], self._loops_continued(block))
                else:
                    self._compute(block, instruction, operands)
                    self.claims.after_accesses()
                    self.unmodelled.end(operands, self.values[instruction])

    def _operands(self, instruction: Instruction) -> list[Lanes]:
        """Without blocks. An operand of a call that is no value has no lanes."""
        opcode, values = instruction.opcode, instruction.operands
        if opcode not in _MODELLED:
            raise Undecided(f"{opcode} is not modelled")
        if instruction.form.call is None:
            if opcode == "extractelement" and isinstance(values[1], Int):
                return [self._use(values[0], True, values[1].value), self._use(values[1])]
            used = values[:2] if opcode == "shufflevector" else values
            return [self._use(each, _is_move(instruction)) for each in used if not isinstance(each, Block)]
        return [
            self._use(each) if is_value(instruction, at) else []
            for at, each in enumerate(values)
            if not isinstance(each, Block)
        ]

    def _compute(self, block: Block, instruction: Instruction, operands: list[Lanes]) -> None:
        opcode, form = instruction.opcode, instruction.form
        if instruction in self.machine.world.idle_freezes and not operands[0][0].taint & UNDEF:
            self._define(instruction, operands[0])
        elif opcode in COMPUTATIONS:
            result = operations.compute(self.memory, form, instruction.operands, operands)
            broadcasts = opcode == "getelementptr" and form.type.lanes > 0
            self._define(instruction, self.undef.spread(result, operands) if broadcasts else result)
        elif opcode == "phi":
            operations.check_flags(form)
            self._define(instruction, operations.with_fast_math(self.memory, form, operands[0]))
        elif form.call is None:
            self._define(instruction, self._effect(instruction, operands))
        else:
            result, unwinds = calls.call(self.claims, instruction, operands)
            permutes = form.callee.startswith("llvm.x86.") and any(word in form.callee for word in _PERMUTES)
            self._define(instruction, self.undef.spread(result, operands) if permutes else result)
            if opcode == "invoke":
                normal, handler = block.successors
                self._leave(block, normal, not_(unwinds))
                self._leave(block, handler, unwinds)
            elif opcode == "callbr":
                way = apply(f"{ANSWER} (the way on)", 32, self.machine.events)
                cases = [eq(way, const(32, at)) for at in range(1, len(block.successors))]
                self._branch(block, [not_(or_(*cases)), *cases])

    def _use_slot(self, instruction: Instruction, slot: Instruction) -> None:
        operands = [self._use(instruction.operands[0])] if instruction.opcode == "store" else []
        lanes = use_slot(self.machine, instruction, slot, operands[0] if operands else [])
        constraints = constraints_at(self.machine.annotations, RESULT) if instruction.opcode == "load" else []
        self._define(
            instruction,
            constrain(self.memory, lanes, instruction.type, self.machine.model(constraints), "the result"),
        )
        self.unmodelled.end(operands, self.values[instruction])

    def _loops_continued(self, block: Block) -> list[int]:
        """For a latch, the number of the cut loop that it is in."""
        # Induction sees to this itself, and unrolling compares only the executions that end.
        self.machine.model_named("!llvm.loop.mustprogress")
        is_latch = any(loop.header in block.successors for loop in self.loops.around[block])
        return [self.machine.cut_loop] * (is_latch and self.cuts is not None)

    def _effect(self, instruction: Instruction, operands: list[Lanes]) -> Lanes:
        machine, form, opcode = self.machine, instruction.form, instruction.opcode
        if opcode == "alloca":
            return self._allocate(instruction, operands)
        if opcode == "landingpad":
            clauses = [lane for each in operands for lane in each]
            index = machine.event((opcode, form.flags), clauses, None)
            return machine.world.outside_value(ANSWER, form.type, index)
        if form.flags:
            lanes = atomics.special_access(self.claims, instruction, operands)
        else:
            type = form.type if opcode == "load" else form.operand_types[0]
            machine.lane_types.scalars(type)
            pointer, space = operands[-1][0], space_of(form.operand_types[-1])
            align = form.align or machine.lane_types.layout.align(type)
            if opcode == "store":
                self.memory.store(pointer, space, type, operands[0], align)
                return []
            lanes = self.memory.load(pointer, space, type, align)
            if machine.side and self.cuts and (test := machine.world.scratch_loads.get(instruction)):
                lanes = [pick(self._use(test)[0].bits, lane, poison_like(lane)) for lane in lanes]
        constraints = machine.model(constraints_at(machine.annotations, RESULT) if opcode == "load" else ())
        return constrain(self.memory, lanes, form.type, constraints, "the result")

    def _allocate(self, alloca: Instruction, operands: list[Lanes]) -> Lanes:
        machine, form = self.machine, alloca.form
        operations.check_flags(form)
        if not machine.may_allocate or (machine.cut_loop >= 0 and self.loops.is_whole):
            raise Undecided("an alloca in a loop is not modelled")
        assert form.element is not None
        size = const(machine.lane_types.width(form.type), machine.lane_types.size(form.element))
        for (count,) in operands:
            count = machine.defined(count, "the element count")
            machine.undefined_if(
                overflows("mul", zext(count.bits, size.width), size, True), "the size overflows"
            )
            size = mul(zext(count.bits, size.width), size)
        align = form.align or machine.lane_types.layout.preferred_align(form.element)
        return [self.memory.allocate(alloca, size, align, space_of(form.type))]

    def _terminate(self, block: Block, instruction: Instruction, operands: list[Lanes]) -> None:
        machine, opcode = self.machine, instruction.opcode
        if opcode in ("ret", "resume"):
            result = operands[0] if operands else []
            if opcode == "resume":
                self._thrown = instruction.operands[0].type
            else:
                constraints = constraints_at(machine.header, RESULT)
                result = constrain(self.memory, result, self.function.type.result, constraints, "the result")
            self.claims.at_exit(opcode, result)
            self._define(instruction, result)
            self.put(opcode, Edge(machine.path, machine.state, [result]))
        elif opcode == "unreachable":
            machine.undefined_if(TRUE, "it is reached")
        elif not operands:
            self._leave(block, block.successors[0], TRUE)
        else:
            test = machine.defined(operands[0][0], "the condition").bits
            if machine.guide and not machine.side and opcode == "br":
                test = machine.guide.decided(SmtLane(test, operands[0][0].poison), machine.guard)
            cases = [eq(test, each.bits) for (each,) in operands[1:]]
            self._branch(block, [not_(or_(*cases)), *cases] if opcode == "switch" else [test, not_(test)])

    def _branch(self, block: Block, decisions: list[SmtTerm]) -> None:
        ways: dict[Block, SmtTerm] = {}
        for target, decision in zip(block.successors, decisions, strict=True):
            ways[target] = or_(ways.get(target, FALSE), decision)
        for target, decision in ways.items():
            self._leave(block, target, decision)


def _is_move(instruction: Instruction) -> bool:
    """Whether each lane of its result is one of its operands' as it was."""
    opcode, form = instruction.opcode, instruction.form
    if opcode in ("extractelement", "insertelement"):
        return isinstance(instruction.operands[-1], Int)
    if opcode == "bitcast":
        return form.type.lanes == form.operand_types[0].lanes
    return opcode in ("shufflevector", "extractvalue", "insertvalue") or (opcode == "phi" and not form.flags)


def _either(test: SmtTerm, x: Lanes, y: Lanes) -> Lanes:
    return x if x is y else [pick(test, one, other) for one, other in zip(x, y, strict=True)]

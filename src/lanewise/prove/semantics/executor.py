"""Run a function on terms: all paths at once, with each loop either unrolled or cut."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from ...ir import Block, Constant, Function, Instruction, Type, Value
from ...ir.opcodes import COMPUTATIONS
from ..limits import Undecided, check_limits
from ..terms.bits import eq, mul, not_, or_, zext
from ..terms.paths import PathCondition, join
from ..terms.table import FALSE, TRUE, SmtTerm, const
from . import atomics, calls, operations, signatures
from .annotations import RESULT
from .arguments import receive
from .behaviour import Behaviour, Crossing, Doubt, ExecutedInstruction, Exit
from .callees import is_value
from .constants import ConstantEvaluator
from .constraints import constrain, constraints_at
from .freezes import MARK, spelled_freezes
from .header_claims import HeaderClaims
from .integers import overflows
from .lanes import Lanes, pick
from .loop_nest import LoopNest, NestedLoop
from .machine import ANSWER, DECLARED_SCOPES, EVENTS, Machine, State
from .memory import PUBLIC, SmtMemory, space_of
from .unmodelled import Unmodelled
from .world import World

_MODELLED = COMPUTATIONS | set(
    "phi call invoke alloca load store fence cmpxchg atomicrmw landingpad "
    "ret resume unreachable br switch".split()
)


class Edge(NamedTuple):
    path: PathCondition
    state: State
    values: list[Lanes]
    """One for each PHI at its end, or the result if it leaves the function."""


class Cuts(Protocol):
    """A guess at what holds at the top of every iteration of some loops."""

    def number_of(self, loop: NestedLoop) -> int | None: ...

    def any_iteration(self, memory: SmtMemory, number: int, entry: Lanes, phi_lanes: int) -> Lanes:
        """What the carried lanes may hold. It also forgets the memory that the loop changes."""

    def note_changed(self, number: int, regions: list[str]) -> None: ...


class SymbolicExecutor:
    def __init__(
        self, world: World, function: Function, loops: LoopNest, bound: int, cuts: Cuts | None = None
    ) -> None:
        self.function = function
        self.loops = loops
        self.bound = bound
        """How often a loop that is not cut may go round."""
        self.cuts = cuts
        self.machine = Machine(world, function)
        self.memory = SmtMemory(self.machine, holds_undef=cuts is None)
        self.constants = ConstantEvaluator(self.memory)
        self.unmodelled = Unmodelled(self.memory)
        self.claims = HeaderClaims(self.memory)
        self.values: dict[Value, Lanes] = {}
        self._freezes = spelled_freezes(function)
        self._used: set[Value] = set()
        self._arriving: dict[Block | str, list[Edge]] = {}
        self._unrolling: set[NestedLoop] = set()
        self._thrown: Type | None = None

    def run(self) -> Behaviour:
        machine, function, behaviour = self.machine, self.function, self.machine.behaviour
        given = signatures.regroup(machine.lane_types, machine.world.arguments, function)
        for at, (argument, lanes) in enumerate(zip(function.arguments, given, strict=True), 1):
            self.values[argument] = receive(self.memory, argument, at, lanes)
        behaviour.doubts += [
            Doubt(TRUE, f"{each} is not modelled", each.bears_on)
            for each in machine.header
            if each.may_excuse
        ]
        self._arriving[function.blocks[0]] = [Edge(machine.path, machine.state, [])]
        self._run_items(self.loops.items)
        for kind, type in (("ret", function.type.result), ("resume", self._thrown)):
            if type is not None and (values := self._arrive(kind)) is not None:
                behaviour.exits[kind] = Exit(machine.guard, machine.events, values[0], type)
        self.unmodelled.finish()
        behaviour.memory = self.memory.regions[PUBLIC]
        return behaviour

    def _run_items(self, items: list[Block | NestedLoop]) -> None:
        for item in items:
            if isinstance(item, Block):
                if (values := self._arrive(item)) is not None:
                    self._run_block(item, values)
            elif self.cuts and (number := self.cuts.number_of(item)) is not None:
                self._cut(item, number, self.cuts)
            else:
                self._unroll(item)

    def _unroll(self, loop: NestedLoop) -> None:
        machine = self.machine
        self._unrolling.add(loop)
        for _ in range(self.bound + 1):
            values = self._arrive(loop.header)
            if values is None:
                return
            stale = set(loop.live_out)
            machine.state = {key: lanes for key, lanes in machine.state.items() if key not in stale}
            self._run_block(loop.header, values)
            self._run_items(loop.items)
        if self._arrive(loop.header) is not None:
            machine.behaviour.overflow = or_(machine.behaviour.overflow, machine.guard)

    def _cut(self, loop: NestedLoop, number: int, cuts: Cuts) -> None:
        """Run one iteration from any state that the guess allows, and record both ways into the header."""
        machine, values = self.machine, self._arrive(loop.header)
        if values is None:
            return
        keys: list[object] = [
            key for key in machine.state if key in (EVENTS, DECLARED_SCOPES) or isinstance(key, SmtTerm)
        ]
        entry, outer = self._cross(number, values, keys), machine.cut_loop
        machine.cut_loop = number
        lanes = iter(cuts.any_iteration(self.memory, number, entry, len(entry) - len(keys)))
        values = [[next(lanes) for _ in each] for each in values]
        machine.state = {**machine.state, **{key: [next(lanes)] for key in keys}}
        before = dict(self.memory.regions)
        self._run_block(loop.header, values)
        self._run_items(loop.items)
        cuts.note_changed(
            number, [name for name, each in before.items() if self.memory.regions[name] is not each]
        )
        if (values := self._arrive(loop.header)) is not None:
            self._cross(number, values, keys)
        machine.cut_loop = outer

    def _cross(self, number: int, values: list[Lanes], keys: list[object]) -> Lanes:
        machine = self.machine
        carried = [lane for each in values + [machine.state[key] for key in keys] for lane in each]
        memories = tuple(self.memory.regions.items())
        machine.behaviour.crossings.append(Crossing(number, machine.guard, carried, memories, machine.stage))
        machine.stage += 1
        return carried

    def _arrive(self, target: Block | str) -> list[Lanes] | None:
        """Join the edges that lead somewhere, and give the values that they carry."""
        edges = self._arriving.pop(target, None)
        if not edges:
            return None
        machine = self.machine
        machine.path, machine.state, values = edges[-1]
        if len(edges) > 1:
            machine.path, tests = join([edge.path for edge in edges])
            for test, edge in zip(tests[-2::-1], edges[-2::-1], strict=True):
                values = [_either(test, x, y) for x, y in zip(edge.values, values, strict=True)]
                if edge.state is not machine.state:
                    kept = [(key, lanes) for key, lanes in machine.state.items() if key in edge.state]
                    machine.state = {key: _either(test, edge.state[key], lanes) for key, lanes in kept}
        return values

    def _leave(self, source: Block, target: Block, decision: SmtTerm) -> None:
        machine = self.machine
        path, state = machine.path.then(decision), machine.state
        if path.guard is FALSE:
            return
        values = []
        for phi in target.phis:
            operands = phi.operands
            values.append(self._use(operands[operands.index(source) - 1]))
        for loop in self.loops.around[source]:
            if target not in loop.blocks and loop in self._unrolling:
                defined = [each for each in loop.live_out if each in self.values and each not in state]
                state = {**state, **{each: self.values[each] for each in defined}}
        self._arriving.setdefault(target, []).append(Edge(path, state, values))

    def _use(self, value: Value) -> Lanes:
        if isinstance(value, Constant):
            return self.constants.lanes(value)
        lanes = self.machine.state.get(value) or self.values.get(value)
        if lanes is None:
            raise self.function.error(
                self.machine.instruction, f"{value.ref} is not defined on every path to this use"
            )
        if value in self._used:
            return self.machine.anew(lanes)
        self._used.add(value)
        return lanes

    def _define(self, instruction: Instruction, lanes: Lanes) -> None:
        self.values[instruction] = lanes
        self._used.discard(instruction)
        self.machine.behaviour.steps.append(ExecutedInstruction(instruction, self.machine.path.guard, lanes))

    def _run_block(self, block: Block, incoming: list[Lanes]) -> None:
        phis, entered = iter(incoming), self.machine.behaviour.blocks
        entered[block] = or_(entered.get(block, FALSE), self.machine.guard)
        for instruction in block.instructions:
            if instruction.opcode != "debug":
                check_limits()
                self.unmodelled.begin(instruction)
                operands = [next(phis)] if instruction.opcode == "phi" else self._operands(instruction)
                if instruction.is_terminator and instruction.opcode != "invoke":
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
            used = values[:2] if opcode == "shufflevector" else values
            return [self._use(each) for each in used if not isinstance(each, Block)]
        return [
            self._use(each) if is_value(instruction, at) else []
            for at, each in enumerate(values)
            if not isinstance(each, Block)
        ]

    def _compute(self, block: Block, instruction: Instruction, operands: list[Lanes]) -> None:
        opcode, form = instruction.opcode, instruction.form
        if opcode in COMPUTATIONS:
            self._define(instruction, operations.compute(self.memory, form, instruction.operands, operands))
        elif opcode == "phi":
            operations.check_flags(form)
            self._define(instruction, operations.with_fast_math(self.memory, form, operands[0]))
        elif (store := self._freezes.get(instruction)) is not None:
            self.machine.model_named(f"!{MARK}")
            is_store = store is instruction
            self._define(instruction, self.machine.freeze(operands[0]) if is_store else self.values[store])
        elif form.call is None:
            self._define(instruction, self._effect(instruction, operands))
        else:
            result, unwinds = calls.call(self.claims, instruction, operands)
            self._define(instruction, result)
            if opcode == "invoke":
                normal, handler = block.successors
                self._leave(block, normal, not_(unwinds))
                self._leave(block, handler, unwinds)

    def _loops_continued(self, block: Block) -> list[int | None]:
        """The numbers of the cut loops that a block is a latch of."""
        if self.cuts is None:
            # Only executions that end are compared.
            self.machine.model_named("!llvm.loop.mustprogress")
            return []
        around = self.loops.around[block]
        return [self.cuts.number_of(loop) for loop in around if loop.header in block.successors]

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
        constraints = machine.model(constraints_at(machine.annotations, RESULT) if opcode == "load" else ())
        return constrain(self.memory, lanes, form.type, constraints, "the result")

    def _allocate(self, alloca: Instruction, operands: list[Lanes]) -> Lanes:
        machine, form = self.machine, alloca.form
        operations.check_flags(form)
        if machine.cut_loop >= 0:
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
            self._arriving.setdefault(opcode, []).append(Edge(machine.path, machine.state, [result]))
        elif opcode == "unreachable":
            machine.undefined_if(TRUE, "it is reached")
        elif not operands:
            self._leave(block, block.successors[0], TRUE)
        else:
            test = machine.defined(operands[0][0], "the condition").bits
            cases = [eq(test, each.bits) for (each,) in operands[1:]]
            decisions = [not_(or_(*cases)), *cases] if opcode == "switch" else [test, not_(test)]
            ways: dict[Block, SmtTerm] = {}
            for target, decision in zip(block.successors, decisions, strict=True):
                ways[target] = or_(ways.get(target, FALSE), decision)
            for target, decision in ways.items():
                self._leave(block, target, decision)


def _either(test: SmtTerm, x: Lanes, y: Lanes) -> Lanes:
    return x if x is y else [pick(test, one, other) for one, other in zip(x, y, strict=True)]

"""Put a failed goal and its model into words."""

from __future__ import annotations

from ...ir import FloatType, Function, Instruction, IntType, PointerType, StructType, Type
from ...ir.floats import FRACTION_BITS, to_python
from ..limits import lift_deadline
from ..semantics.behaviour import ExecutedInstruction
from ..semantics.lanes import Lanes, SmtLane
from ..semantics.memory import PUBLIC
from ..semantics.world import World
from ..terms.bounds import limits
from ..terms.folding import signed
from ..terms.table import CHOICE, UNDEF, SmtTerm, apply, const, walk
from ..verdicts import WRONG, Counterexample, Datum, Region, Verdict
from .decision import Failure

_NEAR = 1 << 16
_MAX_BYTES = 512


def refuted(world: World, failure: Failure) -> Verdict:
    lift_deadline()
    reason, counterexample = _Explanation(world, world.source, failure).run()
    return Verdict(world.source.name, WRONG, reason, counterexample=counterexample)


class _Explanation:
    def __init__(self, world: World, function: Function, failure: Failure) -> None:
        self.world = world
        self.function = function
        self.failure = failure
        self.model = failure.model
        self.undefined = {
            lane
            for lane, flag in world.undef_flags().items()
            if self.model[flag] and not self.model[lane.poison]
        }
        self.pointers: list[tuple[str, SmtLane, int]] = []
        for argument, lanes in zip(function.arguments, world.arguments, strict=True):
            for at, (lane, scalar) in enumerate(
                zip(lanes, world.lane_types.scalars(argument.type), strict=True)
            ):
                if isinstance(scalar, PointerType) and not self.model[lane.poison]:
                    self.pointers.append(
                        (argument.ref + f"[{at}]" * (len(lanes) > 1), lane, scalar.address_space)
                    )

    def run(self) -> tuple[str, Counterexample]:
        failure, model, subject = self.failure, self.model, self.failure.goal.subject
        named = zip(self.function.arguments, self.world.arguments, strict=True)
        arguments = [self._datum(argument.ref, argument.type, lanes) for argument, lanes in named]
        results: list[Datum | None] = []
        for name, behaviour in (("before", failure.source), ("after", failure.target)):
            way = behaviour.exits.get("ret")
            shown = way and way.result and model[way.guard] and (name, subject.kind) != ("after", "undefined")
            results.append(self._datum(name, way.type, way.result) if way and shown else None)
        kind, reason, instruction = self._describe()
        memory = self._memory()
        notes = self._objects() + self._answers()
        if self.undefined:
            notes.append("an argument is undef here; --assume no-undef rules that out")
        elif any(None in each.lanes for each in arguments) or any(None in each.data for each in memory):
            notes.append("an input is poison here; --assume no-poison rules that out")
        results_before = [lane.bits for way in failure.source.exits.values() for lane in way.result]
        if any(
            model.partly(x, lambda leaf: leaf.taint & CHOICE).value < 0 for x in results_before if x.taint
        ):
            notes.append("the original has a choice of results, of which one is shown")
        text = str(instruction).strip().partition(", !dbg")[0] if instruction else ""
        return reason, Counterexample(kind, arguments, memory, results[0], results[1], text, notes)

    def _describe(self) -> tuple[str, str, Instruction | None]:
        goal, model = self.failure.goal, self.model
        subject, instruction = goal.subject, goal.subject.instruction
        place = self._place(model[subject.address]) if subject.address else ""
        if subject.kind == "undefined":
            first = next((each for each in self.failure.target.undefined if model[each.condition]), None)
            why, instruction = (first.why, first.instruction) if first else (subject.text, instruction)
            return "undefined", f"new undefined behaviour: {why}", instruction
        if subject.kind == "write":
            return "write", f"it writes to {place}, which the original leaves alone", instruction
        if subject.kind == "event" or goal.source is None or goal.target is None:
            return "call", f"the calls or volatile accesses differ: {subject.text}", instruction
        if subject.kind == "exit":
            side = "original" if model[goal.source.bits] else "rewritten"
            return (
                "exit",
                f"only the {side} function {subject.text}",
                None,
            )
        what = f"memory at {place} {subject.text}" if subject.kind == "memory" else subject.text
        if model[goal.target.poison]:
            return "poison", f"{what} is poison", self._poison_source(goal.target.poison) or instruction
        if not model[goal.failure] or (goal.target.bits.taint & UNDEF and not goal.source.bits.taint & UNDEF):
            return "poison", f"{what} depends on undef", instruction
        kind = {"result": "value", "argument": "call"}.get(subject.kind, subject.kind)
        if kind == "value":
            return kind, f"{what} differs", None
        return kind, f"{what} is {model[goal.target.bits]:#x}, not {model[goal.source.bits]:#x}", instruction

    def _poison_source(self, poison: SmtTerm) -> Instruction | None:
        """Follow poison back from the last instruction that hands it on to the first that has it."""
        model, cone = self.model, set(walk([poison]))
        steps = [step for step in self.failure.target.steps if model[step.guard]]

        def spoiled(step: ExecutedInstruction) -> bool:
            return any(
                model[lane.poison] and (lane.poison in cone or cone & set(lane.poison.args))
                for lane in step.result
            )

        found = None
        for step in reversed(steps):
            if (found is None or step.instruction in found.operands) and spoiled(step):
                found = step.instruction
        return found

    def _datum(self, name: str, type: Type, lanes: Lanes) -> Datum:
        values = [None if self.model[lane.poison] else self.model[lane.bits] for lane in lanes]
        spelled = zip(lanes, map(_spell, values, self.world.lane_types.scalars(type)), strict=True)
        texts = ", ".join(["undef" if lane in self.undefined else text for lane, text in spelled])
        values = [None if lane in self.undefined else each for lane, each in zip(lanes, values, strict=True)]
        brackets = (
            "<>" if type.lanes else "{}" if isinstance(type, StructType) else "[]" if type.parts else ""
        )
        return Datum(name, type.text, values, brackets[:1] + texts + brackets[1:])

    def _place(self, address: int) -> str:
        starts = [(name, self.model[lane.bits]) for name, lane, _ in self.pointers]
        starts += [
            (each.name, self.model[each.base]) for each in self.world.objects.values() if not each.is_private
        ]
        name, start = min(
            starts, key=lambda each: (address < each[1], abs(address - each[1])), default=("", 0)
        )
        if not name or abs(address - start) > _NEAR:
            return f"{address:#x}"
        return f"{name}{address - start:+}" if address != start else name

    def _memory(self) -> list[Region]:
        """The bytes on entry that either function reads."""
        model, failure = self.model, self.failure
        roots = [failure.goal.failure]
        for behaviour in (failure.source, failure.target):
            roots += [lane.bits for way in behaviour.exits.values() for lane in way.result]
        planes = PUBLIC, f"{PUBLIC} (poison)"
        reads = [t for t in walk(map(model.expand, roots)) if t.op == "apply" and t.detail in planes]
        regions: list[Region] = []
        for address in sorted({model[term.args[0]] for term in reads})[:_MAX_BYTES]:
            if not regions or regions[-1].address + len(regions[-1].data) != address:
                regions.append(Region(self._place(address), address, []))
            is_poison = model[apply(f"{PUBLIC} (poison)", 1, const(64, address))]
            regions[-1].data.append(None if is_poison else model[apply(PUBLIC, 8, const(64, address))])
        return regions

    def _objects(self) -> list[str]:
        notes = []
        bounded = {term.args[0] for term in walk([self.failure.goal.failure]) if term.op == "inside"}
        for name, lane, space in self.pointers:
            if lane.provenance in bounded and lane.provenance:
                address = self.model[lane.bits]
                start, end = (self.model[limit] for limit in limits(lane.provenance, lane.bits.width, space))
                is_real = 0 < end - start < 1 << lane.bits.width - 1 and (start or space)
                extent = (
                    f"from {name}{start - address:+} up to {name}{end - address:+}" if is_real else "empty"
                )
                notes.append(f"the object of {name} is {extent}")
        return notes

    def _answers(self) -> list[str]:
        """What the calls return."""
        made = {event.instruction for event in self.failure.source.events}
        return [
            f"{step.instruction.ref} gets {self._datum('', step.instruction.type, step.result).text}"
            for step in self.failure.source.steps
            if step.instruction in made and step.result and self.model[step.guard]
        ]


def _spell(bits: int | None, scalar: Type) -> str:
    if bits is None:
        return "poison"
    if isinstance(scalar, IntType) and scalar.bits <= 256:
        return ("false", "true")[bits] if scalar.bits == 1 else str(signed(bits, scalar.bits))
    if isinstance(scalar, FloatType) and scalar in FRACTION_BITS:
        value = to_python(bits, scalar)
        return f"nan({bits:#x})" if value != value else repr(value)
    return "null" if isinstance(scalar, PointerType) and not bits else f"{bits:#x}"

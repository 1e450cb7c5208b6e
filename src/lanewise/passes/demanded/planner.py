"""Choose a round's edits while working out demand.

Demand flows through what an instruction will become, not through what it is. So the bits that justify an
edit stay demanded, and all edits of a round are right together.
"""

from __future__ import annotations

from ...analysis.demand import DemandAnalysis
from ...analysis.demand.backward import operand_demands, phi_demand
from ...analysis.demand.masks import ALL, live_lanes, whole_lanes
from ...analysis.effects import is_removable
from ...analysis.known_bits import Tables
from ...analysis.known_bits.operations import OPAQUE
from ...ir import Constant, Instruction, Poison, Undef
from . import arithmetic, calls, lanes, logic, shifts
from .constants import known_constant, trimmed
from .facts import Facts
from .rules import RULES, Rewrite, RuleSite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ...analysis.known_bits import KnownBits, KnownBitsAnalysis
    from ...analysis.known_bits.operations import Operation
    from ...analysis.known_bits.shapes import LaneShape
    from ...ir import Module, Value
    from .rules import Rule

# Importing these fills RULES.
RULE_MODULES: Final = (logic, arithmetic, shifts, lanes, calls)
_INNER: Final = {
    name: frozenset([each for rule in rules for each in rule.inner]) for name, rules in RULES.items()
}
# Steps that the bypasses of one round may take for each instruction, so that a round stays linear.
_BYPASS_FUEL: Final = 16


class Case:
    """What follows from an operation, a demand, and the known bits and constants of the operands."""

    __slots__ = ("read", "partial", "inner", "is_quiet")

    def __init__(self, read: list[int], partial: list[int], inner: frozenset[str], is_quiet: bool) -> None:
        self.read = read
        """The demand on each operand."""
        self.partial = partial
        """The operands that are not read in full, without the constants that have nothing to lose."""
        self.inner = inner
        self.is_quiet = is_quiet
        """Whether only a rule that looks into the operands can apply."""


class CaseCache:
    """What the rounds and the functions of one module share."""

    __slots__ = ("tables", "cases", "returning")

    def __init__(self, module: Module) -> None:
        self.tables = Tables(module)
        self.cases: dict[tuple[object, ...], Case] = {}
        self.returning: dict[str, bool] = {}
        """By name, whether a function is sure to return."""


class RoundPlan(DemandAnalysis):
    """The edits of one round, and the demand that holds once they are all made."""

    __slots__ = ("facts", "rewrites", "swaps", "drafts", "_cases", "_returning", "_bypasses", "_fuel")

    def __init__(self, known: KnownBitsAnalysis, cache: CaseCache) -> None:
        self.facts = Facts(known)
        self.rewrites: dict[Instruction, Rewrite] = {}
        self.swaps: dict[Instruction, dict[int, Rewrite]] = {}
        """For an instruction that stays, the inputs to replace, by their index."""
        self.drafts: dict[Value, Operation] = {}
        self._cases = cache.cases
        self._returning = cache.returning
        self._bypasses: dict[tuple[Value, int], Rewrite | None] = {}
        self._fuel = _BYPASS_FUEL * (len(known.order) + 1000)
        super().__init__(known.function, known)

    def can_go(self, instruction: Instruction) -> bool:
        if instruction.ref:
            return _has_no_effect(instruction)
        # Nearly all calls without a result have an effect, which their callee tells without decoding them.
        name = instruction.outline.callee
        if name not in self._returning:
            callee = self.facts.module.function(name) if name else None
            self._returning[name] = callee is not None and "willreturn" in callee.attributes
        return self._returning[name] and is_removable(instruction)

    def reads(
        self, instruction: Instruction, operation: Operation, demand: int
    ) -> tuple[Sequence[Value], Sequence[int]]:
        # An earlier visit, with less demand, may have chosen otherwise.
        if self.rewrites:
            self.rewrites.pop(instruction, None)
        if self.swaps:
            self.swaps.pop(instruction, None)
        if operation.name == "phi":
            return self._reads_of_phi(instruction, operation, demand)
        known = self.known.operands.get(instruction) or self.known.of_operands(instruction, operation)
        case = self._cases.get((operation, demand, *known)) or self._case(
            instruction, operation, demand, known
        )
        rewrite = self._rewrite(instruction, operation, demand, known, case, False)
        if rewrite is not None:
            return self._adopt(instruction, rewrite, demand)
        values = instruction.inputs[1:] if operation.start else instruction.inputs
        if not case.partial:
            return values, case.read
        return self._swap_operands(instruction, operation, values, case)

    def _case(
        self, instruction: Instruction, operation: Operation, demand: int, known: list[KnownBits]
    ) -> Case:
        read = operand_demands(self.known.tables, instruction, operation, demand, known)
        site, name = RuleSite(self.facts, instruction, operation, demand, known), operation.name
        partial = []
        for at, value in enumerate(site.operands):
            # What becomes of a select's constant depends on its compare too.
            if read[at] != ALL and (
                not isinstance(value, Constant)
                or name == "select"
                or self._operand(name, value, operation.shapes[at], read[at], None)
            ):
                partial.append(at)
        is_quiet = not any(rule.apply(site) for rule in RULES.get(name, ()) if not rule.inner)
        case = Case(read, partial, _INNER.get(name, frozenset()), is_quiet)
        # The demand of a ptrmask also depends on its pointer's alignment.
        if name != "ptrmask":
            self._cases[operation, demand, *known] = case
        return case

    def _constant(self, value: Value, shape: LaneShape, demand: int) -> Rewrite | None:
        known = self.known.packed(value, shape)
        if demand & shape.mask & ~(known.zeros | known.ones):
            return None
        return known_constant(self.facts.module.dialect, value.type, shape, known, demand)

    def _rewrite(
        self,
        instruction: Instruction,
        operation: Operation,
        demand: int,
        known: list[KnownBits],
        case: Case,
        is_bypass: bool,
    ) -> Rewrite | None:
        own = self.known.values[instruction]
        if not demand & own.mask & ~(own.zeros | own.ones):
            constant = self._constant(instruction, operation.shape, demand)
            if constant is not None and (is_bypass or _has_no_effect(instruction)):
                return constant
        seen = _seen_inside(instruction, case.inner) if case.inner else None
        if case.is_quiet and not seen:
            return None
        site = RuleSite(self.facts, instruction, operation, demand, known)
        for rule in RULES[operation.name]:
            if is_bypass and not rule.is_bypass:
                break
            if (seen and not rule.inner.isdisjoint(seen)) if rule.inner else not case.is_quiet:
                rewrite = _applied(rule, site)
                if rewrite is not None:
                    return rewrite
        return None

    def _adopt(
        self, instruction: Instruction, rewrite: Rewrite, demand: int
    ) -> tuple[list[Value], list[int]]:
        """Record a rewrite, and pass the demand through its new instructions."""
        self.rewrites[instruction] = rewrite
        if instruction.outline.opcode == "shufflevector":
            # A lane that was poison may become anything, so dropping the shuffle must not make it needed.
            shape, own = self.known.operations[instruction].shape, self.known.values[instruction]
            demand = (
                demand & whole_lanes(shape, shape.all_lanes ^ shape.touched(own.zeros & own.ones)) or demand
            )
        needs = {rewrite.value: demand}
        for draft in reversed(rewrite.drafts):
            operation = self.drafts[draft] = self.known.tables.operation(draft)
            self.demands[draft] = wanted = needs.pop(draft, 0)
            read = self.plain_reads(draft, operation, wanted) if wanted else [0] * len(draft.inputs)
            for value, part in zip(draft.inputs, read, strict=True):
                needs[value] = needs.get(value, 0) | part
        return list(needs), list(needs.values())

    def plain_reads(self, instruction: Instruction, operation: Operation, demand: int) -> list[int]:
        """The demand on each input of an instruction as it stands."""
        if operation is OPAQUE:
            return [ALL] * len(instruction.inputs)
        return [ALL] * operation.start + list(DemandAnalysis.reads(self, instruction, operation, demand)[1])

    def _reads_of_phi(
        self, phi: Instruction, operation: Operation, demand: int
    ) -> tuple[Sequence[Value], Sequence[int]]:
        rewrite = self._constant(phi, operation.shape, demand)
        if rewrite is None and phi in phi.inputs:
            rewrite = _applied(RULES["phi"][0], RuleSite(self.facts, phi, operation, demand, []))
        if rewrite is not None:
            return self._adopt(phi, rewrite, demand)
        values, read = phi.inputs[::2], phi_demand(operation, demand)
        for at, value in enumerate(values) if read != ALL else ():
            swap = self._operand("phi", value, operation.shape, read, None)
            if swap is not None:
                self.swaps.setdefault(phi, {})[2 * at] = swap
                values[at] = swap.value
        return values, [read] * len(values)

    def _swap_operands(
        self, instruction: Instruction, operation: Operation, values: list[Value], case: Case
    ) -> tuple[Sequence[Value], Sequence[int]]:
        name, facts, shape = operation.name, self.facts, operation.shape
        read, preferred, partial = case.read, None, case.partial
        if name == "select" and (compare := facts.compare_of(instruction)):
            bound = compare.inputs[1]
            preferred = bound if isinstance(bound, Constant) and bound.type is instruction.type else None
            if facts.is_idiom(instruction):
                arms = whole_lanes(shape, live_lanes(shape, read[1] | read[2]))
                return values, [read[0], arms, arms]
        elif name in ("fshl", "fshr") and values[0] is values[1]:
            partial = [at for at in partial if at == 2]
        swaps = {}
        for at in partial:
            swap = self._operand(name, values[at], operation.shapes[at], read[at], preferred if at else None)
            if swap is not None:
                swaps[at + operation.start] = swap
        if not swaps or (name == "icmp" and facts.is_in_idiom(instruction)):
            return values, read
        self.swaps[instruction] = swaps
        return [
            swaps[at].value if at in swaps else value for at, value in enumerate(values, operation.start)
        ], read

    def _operand(
        self, name: str, value: Value, shape: LaneShape, demand: int, preferred: Constant | None
    ) -> Rewrite | None:
        """Something simpler for one use of a value."""
        dialect = self.facts.module.dialect
        if not demand:
            return None if isinstance(value, (Poison, Undef)) else Rewrite(dialect.unused(value.type), ALL)
        if isinstance(value, Constant):
            return trimmed(dialect, name, value, shape, demand, preferred)
        if value not in self.known.operations:
            return self._constant(value, shape, demand)
        return None if self.facts.has_one_use(value) else self._bypass(value, demand)

    def _bypass(self, value: Value, demand: int) -> Rewrite | None:
        """The last in a chain of values that agree on `demand`. Each step is taken once, however many ask."""
        path: list[tuple[Value, Rewrite]] = []
        while (value, demand) not in self._bypasses:
            step = self._step(value, demand) if self._fuel > 0 else None
            # Until its answer is known a value has none, which also ends the cycle in a malformed function.
            self._bypasses[value, demand] = None
            if step is not None:
                path.append((value, step))
                value = step.value
        rest = self._bypasses[value, demand]
        for value, step in reversed(path):
            if rest is not None:
                step.value, step.differs = rest.value, step.differs | rest.differs
            rest = self._bypasses[value, demand] = step
        return rest

    def _step(self, value: Value, demand: int) -> Rewrite | None:
        operation = self.known.operations.get(value)
        if operation is None or not isinstance(value, Instruction):
            return None
        self._fuel -= 1
        if operation.name == "phi":
            return self._constant(value, operation.shape, demand)
        known = self.known.of_operands(value, operation)
        case = self._cases.get((operation, demand, *known)) or self._case(value, operation, demand, known)
        return self._rewrite(value, operation, demand, known, case, True)


def _has_no_effect(instruction: Instruction) -> bool:
    callee = instruction.outline.callee
    # A convergence token says nothing unless it is used, whichever token it was made from.
    return is_removable(instruction) or callee.startswith("llvm.experimental.convergence.")


def _applied(rule: Rule, site: RuleSite) -> Rewrite | None:
    rewrite = rule.apply(site)
    if rewrite is not None:
        rewrite.rule = rule
    return rewrite


def _seen_inside(instruction: Instruction, inner: frozenset[str]) -> list[str]:
    """Which of the things that rules look for are among an instruction's operands."""
    inputs = instruction.inputs
    seen = []
    for value in inputs:
        if isinstance(value, Instruction) and value.outline.opcode in inner:
            seen.append(value.outline.opcode)
    if "same" in inner and (inputs[0] is inputs[1] or inputs[-1] is inputs[-2]):
        seen.append("same")
    return [*seen, "anything"] if "anything" in inner else seen

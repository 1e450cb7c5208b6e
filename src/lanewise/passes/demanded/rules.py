"""What a rule is given and what it returns, and the index of all rules.

A rule edits nothing. It offers another value for an instruction, and says where the two may differ. Its
facts are about the function before any edit of the round, so one rule's edit never makes another's stale.
"""

from __future__ import annotations

from ...analysis.demand.masks import live_lanes, outside, whole_lanes
from ...analysis.known_bits import KnownBits
from ...ir import Builder, Instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...analysis.known_bits.operations import Operation
    from ...ir import Type, Value
    from .facts import Facts

    Apply = Callable[["RuleSite"], "Rewrite | None"]


class Rewrite:
    __slots__ = ("value", "differs", "drafts", "rule")

    def __init__(self, value: Value, differs: int, drafts: Sequence[Instruction] = ()) -> None:
        self.value = value
        self.differs = differs
        """The bits that may change and the lanes that may become poison, in the layout of a demand."""
        self.drafts = drafts
        """The new instructions that `value` needs, in order. They are in no block yet."""
        self.rule: Rule | None = None


class RuleSite:
    """An instruction, and what is demanded of it: by all its users, or by one that might bypass it."""

    __slots__ = (
        "facts",
        "instruction",
        "operation",
        "shape",
        "demand",
        "bits",
        "live",
        "wanted",
        "operands",
        "known",
        "sources",
        "_builder",
    )

    def __init__(
        self,
        facts: Facts,
        instruction: Instruction,
        operation: Operation,
        demand: int,
        known: list[KnownBits],
    ) -> None:
        self.facts = facts
        self.instruction = instruction
        self.operation = operation
        self.shape = shape = operation.shape
        self.demand = demand
        self.bits = bits = demand & shape.mask
        """Packed, as each entry of `known` is."""
        self.live = live_lanes(shape, demand)
        self.wanted = bits if shape.lanes == 1 else shape.union(bits)
        """The bits that are demanded of any lane."""
        self.operands = instruction.inputs[operation.start :]
        self.known = known
        self.sources: dict[int, dict[int, tuple[Value, int]]] = {}
        """For the rules of a shuffle to share: by depth, where each live lane comes from."""
        self._builder: Builder | None = None

    @property
    def type(self) -> Type:
        return self.instruction.type

    @property
    def build(self) -> Builder:
        if self._builder is None:
            self._builder = Builder(self.facts.module)
            self._builder.attachments = self.instruction.location
        return self._builder

    @property
    def dead(self) -> int:
        """All of the lanes that are not live."""
        return outside(self.shape, whole_lanes(self.shape, self.live))

    def lane(self, value: Value) -> KnownBits:
        """What is known of each live lane of a value that has as many lanes as the result."""
        shape, known = self.facts.packed(value)
        if shape.lanes > 1 and self.live != shape.all_lanes:
            ignored = ~shape.spread(self.live)
            known = KnownBits(known.width, known.zeros | ignored, known.ones | ignored)
        return shape.common(known)

    def number(self, value: Value) -> int:
        """The unsigned number in each live lane of a value; -1 if there is no one such."""
        known = self.lane(value)
        return known.ones if known.is_constant else -1

    def inner(self, value: Value, *opcodes: str) -> Instruction | None:
        """`value`, if it is one of these instructions and the analyses follow it."""
        if isinstance(value, Instruction) and value.outline.opcode in opcodes:
            return value if value in self.facts.known.operations else None
        return None

    def offer(self, value: Value, differs: int) -> Rewrite | None:
        """`value`, unless it may differ in something that is demanded."""
        drafts = self._builder.out if self._builder else []
        self._builder = None
        return None if differs & self.demand else Rewrite(value, differs, drafts)

    def ignores(self, lane_bits: int) -> bool:
        return not lane_bits & self.wanted

    def offer_by_lane(self, value: Value, lane_bits: int) -> Rewrite | None:
        """`value`, which may differ in these bits of each live lane, and in all of each other lane."""
        return self.offer(value, self.shape.repeat(lane_bits) | self.dead)


class Rule:
    """`inner` names the opcodes it looks for among the operands: "same" for two equal ones, or "anything".

    A rule without any depends only on the operation, the demand, and the operands' known bits and constants.
    So that none of those applies can be remembered.
    """

    __slots__ = ("apply", "inner", "is_bypass")

    def __init__(self, apply: Apply, inner: str, is_bypass: bool) -> None:
        self.apply = apply
        self.inner = frozenset(inner.split())
        self.is_bypass = is_bypass


RULES: dict[str, list[Rule]] = {}
"""By `Operation.name`, with bypasses first."""


def _registration(names: str, inner: str, is_bypass: bool) -> Callable[[Apply], Apply]:
    def register(apply: Apply) -> Apply:
        rule = Rule(apply, inner, is_bypass)
        for name in names.split():
            listed = RULES.setdefault(name, [])
            listed.insert(sum([each.is_bypass for each in listed]) if is_bypass else len(listed), rule)
        return apply

    return register


def bypasses(names: str, inner: str = "") -> Callable[[Apply], Apply]:
    """A rule that offers a value that exists already, which one user of a shared instruction can take."""
    return _registration(names, inner, True)


def rewrites(names: str, inner: str = "") -> Callable[[Apply], Apply]:
    """A rule that offers new instructions, for all users."""
    return _registration(names, inner, False)

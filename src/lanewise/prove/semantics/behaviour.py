"""All that one side of a proof can be seen to do, as terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from ...ir import Block, Instruction, Type
from ..terms.table import FALSE, Term
from .annotations import Annotation
from .lanes import Lanes


class Hazard(NamedTuple):
    """Undefined behaviour. `stage` counts the cuts of loops before it."""

    condition: Term
    instruction: Instruction | None
    why: str
    stage: int


class Event(NamedTuple):
    """A call or an access that the world sees. `number` is how many came before it in this execution."""

    guard: Term
    number: Term
    label: tuple[object, ...]
    """All that is not a value and must be the same on both sides."""
    arguments: Lanes
    memory: Term | None
    """None if it can neither read nor write other memory."""
    instruction: Instruction


class Exit(NamedTuple):
    """All the `ret` or all the `resume` instructions, as one."""

    guard: Term
    events: Term
    result: Lanes
    type: Type


class Touch(NamedTuple):
    """Bytes that are written, or what an annotation is about. The target may add none with this label."""

    label: tuple[Annotation | None, str]
    """The annotation, if there is one, and what the addresses count."""
    guard: Term
    address: Term
    size: Term
    instruction: Instruction


class Doubt(NamedTuple):
    """Where this holds, the model allows more than can happen, so a counterexample shows nothing."""

    condition: Term
    reason: str


class Crossing(NamedTuple):
    """The state as control enters the header of a loop that was cut, from outside or from inside."""

    loop: int
    guard: Term
    carried: Lanes
    memories: tuple[tuple[str, Term], ...]
    stage: int


class Step(NamedTuple):
    """One instruction as it ran, for explaining a counterexample."""

    instruction: Instruction
    guard: Term
    result: Lanes


@dataclass
class Run:
    memory: Term = FALSE
    overflow: Term = FALSE
    """Whether a loop goes past the bound."""
    hazards: list[Hazard] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    exits: dict[str, Exit] = field(default_factory=dict)
    touches: list[Touch] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    crossings: list[Crossing] = field(default_factory=list)
    blocks: dict[Block, Term] = field(default_factory=dict)
    """Whether control gets to each."""
    choices: dict[Term, int] = field(default_factory=dict)
    """Each variable that this side may choose, with the cut loop in which it does; -1 for none."""
    steps: list[Step] = field(default_factory=list)

    def mapped(self, change: Callable[[Term], Term]) -> Run:
        """With `change` applied to all that can be observed."""
        observed = [each.name for each in fields(self) if each.name not in ("choices", "steps")]
        return replace(self, **{name: _mapped(getattr(self, name), change) for name in observed})


def _mapped(item: Any, change: Callable[[Term], Term]) -> Any:
    if isinstance(item, Term):
        return change(item)
    if isinstance(item, dict):
        return {key: _mapped(value, change) for key, value in item.items()}
    if isinstance(item, (list, tuple)):
        parts = [_mapped(part, change) for part in item]
        return getattr(item, "_make", type(item))(parts)
    return item

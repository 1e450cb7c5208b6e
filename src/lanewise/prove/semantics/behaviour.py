"""All that one side of a proof can be seen to do, as terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from ...ir import Block, Instruction, Type
from ..terms.table import FALSE, SmtTerm
from .annotations import Annotation
from .lanes import Lanes


class UndefinedBehaviour(NamedTuple):
    """Undefined behaviour. `stage` counts the cuts of loops before it."""

    condition: SmtTerm
    instruction: Instruction | None
    why: str
    stage: int


class Event(NamedTuple):
    """A call or an access that the world sees. `number` is how many came before it in this execution."""

    guard: SmtTerm
    number: SmtTerm
    label: tuple[object, ...]
    """All that is not a value and must be the same on both sides."""
    arguments: Lanes
    memory: SmtTerm | None
    """None if it can neither read nor write other memory."""
    instruction: Instruction


class Exit(NamedTuple):
    """All the `ret` or all the `resume` instructions, as one."""

    guard: SmtTerm
    events: SmtTerm
    result: Lanes
    type: Type


class Footprint(NamedTuple):
    """Bytes that are written, or what an annotation is about. The target may add none with this label."""

    label: tuple[Annotation | None, str]
    """The annotation, if there is one, and what the addresses count."""
    guard: SmtTerm
    address: SmtTerm
    size: SmtTerm
    instruction: Instruction | None


class Doubt(NamedTuple):
    """Where this holds, the model allows more than can happen, so a counterexample shows nothing."""

    condition: SmtTerm
    reason: str
    kinds: tuple[object, ...] = ()
    """The aspects or the instructions of the goals that it bears on; all if there are none."""


class Breach(NamedTuple):
    """The function does what its own header rules out. In the source, that excuses only a like breach."""

    claim: tuple[str, SmtTerm | None]
    """The attribute's name, and the provenance of the argument that has it."""
    condition: SmtTerm
    instruction: Instruction | None
    why: str
    is_sure: bool
    """If not, the attribute may hold all the same."""


class Crossing(NamedTuple):
    """The state as control gets to where a loop was cut, from outside or from inside."""

    loop: int
    is_entry: bool
    guard: SmtTerm
    carried: Lanes
    memories: tuple[tuple[str, SmtTerm], ...]
    stage: int


class ExecutedInstruction(NamedTuple):
    """One instruction as it ran, for explaining a counterexample."""

    instruction: Instruction
    guard: SmtTerm
    result: Lanes


@dataclass
class Behaviour:
    memory: SmtTerm = FALSE
    overflow: SmtTerm = FALSE
    """Whether a loop goes past the bound."""
    is_part: bool = False
    """Whether it is that of one block, and not of a whole function."""
    vague: str = ""
    """If set, why no counterexample may rest on the memory that the calls hand back."""
    has_vague_results: bool = False
    """Whether that goes for their results too."""
    undefined: list[UndefinedBehaviour] = field(default_factory=list)
    supposed: list[UndefinedBehaviour] = field(default_factory=list)
    """Where a fact that is supposed of a loop does not hold. The proof shows that it never is so."""
    breaches: list[Breach] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    exits: dict[str, Exit] = field(default_factory=dict)
    footprints: list[Footprint] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    crossings: list[Crossing] = field(default_factory=list)
    joins: list[SmtTerm] = field(default_factory=list)
    """The tests that tell by which edge control came to a block."""
    blocks: dict[Block, SmtTerm] = field(default_factory=dict)
    """Whether control gets to each."""
    choices: dict[SmtTerm, int] = field(default_factory=dict)
    """Each variable that this side may choose, with the cut loop in which it does; -1 for none."""
    steps: list[ExecutedInstruction] = field(default_factory=list)

    def mapped(self, change: Callable[[SmtTerm], SmtTerm]) -> Behaviour:
        """With `change` applied to all that can be observed."""
        observed = [each.name for each in fields(self) if each.name not in ("choices", "steps")]
        return replace(self, **{name: _mapped(getattr(self, name), change) for name in observed})


def _mapped(item: Any, change: Callable[[SmtTerm], SmtTerm]) -> Any:
    if isinstance(item, SmtTerm):
        return change(item)
    if isinstance(item, dict):
        return {key: _mapped(value, change) for key, value in item.items()}
    if isinstance(item, (list, tuple)):
        parts = [_mapped(part, change) for part in item]
        return getattr(item, "_make", type(item))(parts)
    return item

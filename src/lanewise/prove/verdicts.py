"""What a proof comes to. These are plain data, and need no solver."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

PROVED, BOUNDED, WRONG, UNDECIDED = "proved", "bounded", "wrong", "undecided"
UNCHANGED = "unchanged"
"""The reason for a function that is proved because it is the same before and after."""


@dataclass(frozen=True)
class Datum:
    """An argument or a result."""

    name: str
    type: str
    lanes: list[int | None]
    """The bits of each lane, or None for poison or undef. Those of a pointer are its address."""
    text: str


@dataclass(frozen=True)
class Region:
    """Bytes of memory as they are on entry."""

    place: str
    """Such as "%p+4"."""
    address: int
    data: list[int | None]

    @property
    def text(self) -> str:
        return " ".join("??" if byte is None else f"{byte:02x}" for byte in self.data)


@dataclass(frozen=True)
class Counterexample:
    kind: str
    """value, poison, undefined, memory, write, call or exit."""
    arguments: list[Datum]
    memory: list[Region]
    before: Datum | None
    after: Datum | None
    """The two results, where both functions return one."""
    instruction: str = ""
    """Where the poison or the undefined behaviour arose, or the call or store that differs."""
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        rows = [(each.name, f"{each.type} {each.text}") for each in self.arguments]
        rows += [(f"memory at {each.place}", each.text) for each in self.memory]
        rows += [(each.name, f"{each.type} {each.text}") for each in (self.before, self.after) if each]
        width = max([len(name) for name, _ in rows], default=0)
        lines = [f"{name:{width}} = {text}" for name, text in rows] + self.notes
        return "\n".join(lines + [f"at: {self.instruction}"] * bool(self.instruction))


@dataclass(frozen=True)
class Verdict:
    """The answer for one function, or for something else in the module that differs."""

    function: str
    """The name of the function or other global, without the `@`; "" for the module as a whole."""
    status: str
    """One of "proved", "bounded", "wrong" and "undecided"."""
    reason: str = ""
    iterations: int | None = None
    """If bounded: how often each loop may go round in the executions that the proof covers."""
    counterexample: Counterexample | None = None
    seconds: float = field(default=0.0, compare=False)
    assumed: tuple[str, ...] = ()
    """What `assume` said of the inputs."""

    @property
    def is_unchanged(self) -> bool:
        """Whether there was no rewrite to prove. Counts of proofs leave such a function out."""
        return self.status == PROVED and self.reason == UNCHANGED

    def __str__(self) -> str:
        subject = f"@{self.function}" if self.function else "the module"
        assuming = f", assuming {' and '.join(self.assumed)}" * bool(self.assumed)
        head = f"{subject}: {self.status}{assuming}" + f": {self.reason}" * bool(self.reason)
        lines = str(self.counterexample).splitlines() if self.counterexample else []
        return "\n    ".join([head, *lines])

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def exit_status(verdicts: list[Verdict]) -> int:
    """That of the command: 1 if any is wrong, else 0 if all are proved, else 3."""
    statuses = {verdict.status for verdict in verdicts}
    return 1 if WRONG in statuses else 0 if statuses <= {PROVED} else 3

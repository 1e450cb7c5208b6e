"""What a pass is given, and what it reports."""

from __future__ import annotations

from ..ir import Instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..ir import DataLayout, Function, Module
    from ..ir.function import Global
    from .keep import Keep
    from .trace import Trace


class Remark:
    """Why a pass left an instruction, a function's signature or a global variable as it was."""

    __slots__ = ("pass_name", "subject", "reason", "instruction", "_owner")

    def __init__(self, pass_name: str, subject: Instruction | Global, reason: str) -> None:
        self.pass_name = pass_name
        self.subject = subject
        self.reason = reason
        self.instruction = " ".join(str(subject).split()) if isinstance(subject, Instruction) else ""
        """Its text at the time; "" if the subject is no instruction."""
        self._owner = subject.function if isinstance(subject, Instruction) else subject

    @property
    def function(self) -> str:
        """The name of the function, or of the global variable."""
        return self._owner.name

    @property
    def line(self) -> int:
        """In the input. For an instruction that an earlier pass made, that of its function."""
        decoder = self._owner.module.decoder
        if isinstance(self.subject, Instruction):
            return decoder.locate(self._owner, self.subject)
        return decoder.locate_text(self._owner, self.instruction)

    @property
    def place(self) -> str:
        return f"{self._owner.module.path}:{self.line}: {self._owner.ref}"

    def __repr__(self) -> str:
        return f"<Remark {self}>"

    def as_json(self) -> dict[str, str | int]:
        return {
            "pass": self.pass_name,
            "file": self._owner.module.path,
            "function": self.function,
            "line": self.line,
            "reason": self.reason,
            "instruction": self.instruction,
        }

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.place, self.pass_name, self.reason, self.instruction)))


class Result:
    """What a run of passes did to `module`, which it edits in place. `str(result)` is the module's text."""

    __slots__ = ("module", "counts", "remarks", "left", "traces", "split_signatures")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.counts: dict[str, int] = {}
        """How often each thing was done, such as {"masked calls expanded": 3}."""
        self.remarks: list[Remark] = []
        self.left: list[Remark] = []
        """After `lower`: each vector that is still there, and why, but for those asked to be kept."""
        self.traces: dict[Function, Trace] | None = None
        """What values became. None unless the run was observed."""
        self.split_signatures: dict[str, list[int]] = {}
        """For each function whose signature changed, by name: how many arguments each old one has become.
        The scalars of the arguments, and those of the result, are in their old order."""

    def __str__(self) -> str:
        return str(self.module)


class Context:
    """One pass's view of a run."""

    __slots__ = ("module", "lowering", "keep", "function", "_result", "_pass_name")

    def __init__(self, result: Result, pass_name: str, lowering: bool, keep: Keep) -> None:
        self.module = result.module
        self.lowering = lowering
        """Whether this is a step of `lower`, which changes `optnone` functions too."""
        self.keep = keep
        """The vectors that the user wants left as they are."""
        self.function: Function | None = None
        """The last one asked about, which is the one to name if the pass fails."""
        self._result = result
        self._pass_name = pass_name

    @property
    def layout(self) -> DataLayout | None:
        return self.module.layout

    def functions(self) -> Iterator[Function]:
        """The definitions that this pass may change."""
        return filter(self.may_change, list(self.module.functions))

    def may_change(self, function: Function) -> bool:
        """This reads the function's header, so ask the cheap questions about its text first."""
        self.function = function
        return self.lowering or function.attribute("optnone") is None

    def trace(self, function: Function) -> Trace | None:
        """Where to say what a function's values became; None if nobody is observing."""
        if self._result.traces is None:
            return None
        from .trace import Trace

        return self._result.traces.setdefault(function, Trace())

    def count(self, what: str, times: int = 1) -> None:
        if times:
            self._result.counts[what] = self._result.counts.get(what, 0) + times

    def note_split_signature(self, function: Function, counts: list[int]) -> None:
        """Each argument has become this many."""
        earlier = self._result.split_signatures.get(function.name, [1] * len(counts))
        remaining = iter(counts)
        merged = [sum([next(remaining) for _ in range(count)]) for count in earlier]
        self._result.split_signatures[function.name] = merged

    def leave(self, subject: Instruction | Global, reason: str, quoted: str = "") -> None:
        """Say why an instruction, a function's signature or a global variable stays.

        `quoted` is the instruction at fault in a function whose body has not been read.
        """
        remark = Remark(self._pass_name, subject, reason)
        remark.instruction = quoted or remark.instruction
        self._result.remarks.append(remark)

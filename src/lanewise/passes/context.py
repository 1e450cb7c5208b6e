"""What a pass is given, and what it reports."""

from __future__ import annotations

from ..ir import Function, Instruction
from ..ir.compiling import mypyc_attr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..consumers.keep import Keep
    from ..ir import DataLayout, Entity, Module
    from ..splitting.trace import Trace

_MOST_READ_AHEAD = 50_000


class Remark:
    """Why a pass left an instruction, a function's signature or a global variable as it was."""

    __slots__ = ("pass_name", "subject", "reason", "instruction", "_owner")

    def __init__(self, pass_name: str, subject: Instruction | Entity, reason: str) -> None:
        self.pass_name = pass_name
        self.subject = subject
        self.reason = reason
        self.instruction = " ".join(str(subject).split()) if isinstance(subject, Instruction) else ""
        """Its text at the time; "" if the subject is no instruction."""
        self._owner: Entity = subject.function if isinstance(subject, Instruction) else subject

    @property
    def function(self) -> str:
        """The name of the function, or of the global variable."""
        return self._owner.name

    @property
    def line(self) -> int:
        """In the input. For an instruction that an earlier pass made, that of its function."""
        subject, owner = self.subject, self._owner
        return (
            owner.line_of(subject)
            if isinstance(subject, Instruction) and isinstance(owner, Function)
            else owner.line
        )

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

    __slots__ = ("module", "counts", "remarks", "left", "seconds", "traces", "split_signatures")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.counts: dict[str, int] = {}
        """How often each thing was done, such as {"masked calls expanded": 3}."""
        self.remarks: list[Remark] = []
        self.left: list[Remark] = []
        """After `lower`: each vector that is still there, and why, but for those asked to be kept."""
        self.seconds: list[tuple[str, float]] = []
        """The time that each pass took."""
        self.traces: dict[Function, Trace] | None = None
        """What values became. None unless the run was observed."""
        self.split_signatures: dict[str, list[int]] = {}
        """For each function whose signature changed, by name: how many arguments each old one has become.
        The scalars of the arguments, and those of the result, are in their old order."""

    def __str__(self) -> str:
        return str(self.module)


class RunState:
    """What the passes of one run share."""

    __slots__ = ("result", "reasons", "held", "read_ahead", "marks_left")

    def __init__(self, result: Result) -> None:
        self.result = result
        self.reasons: dict[Instruction | Entity, str] = {}
        """The last reason that was given for leaving each thing."""
        self.held = {each for each in result.module.functions if each.is_read}
        """The functions whose blocks the caller may hold, which are never released."""
        self.read_ahead = 0
        """How many instructions are in memory because a pass looked at them while it planned."""
        self.marks_left = 0
        """How often a pass has left more of a function than its body and counts: a remark, or a type."""


class Context:
    """One pass's view of a run."""

    __slots__ = ("module", "keep", "function", "counts", "remarks", "_run", "_pass_name", "_optnone")

    def __init__(self, run: RunState, pass_name: str, keep: Keep, optnone: bool) -> None:
        self.module = run.result.module
        self.keep = keep
        """The vectors that the user wants left as they are, and the consumer, if there is one."""
        self.function: Function | None = None
        """The last one asked about, which is the one to name if the pass fails."""
        self.counts: dict[str, int] = {}
        self.remarks: list[Remark] = []
        self._run = run
        self._pass_name = pass_name
        self._optnone = optnone

    @property
    def layout(self) -> DataLayout | None:
        """The module's data layout; None if it is unknown."""
        return self.module.layout

    def functions(self) -> Iterator[Function]:
        """The definitions that this pass may change."""
        return filter(self.may_change, self.module.functions)

    def may_change(self, function: Function) -> bool:
        """False for an `optnone` function. This reads its header, so ask its summary first."""
        self.function = function
        return not function.removed and (self._optnone or "optnone" not in function.attributes)

    def count(self, what: str, times: int = 1) -> None:
        """Add to a figure of `-stats` and `Result.counts`."""
        if times:
            self.counts[what] = self.counts.get(what, 0) + times

    def leave(self, subject: Instruction | Entity, reason: str) -> None:
        """Say why an instruction, a function's signature or a global variable stays."""
        self.remarks.append(self.remark(self._pass_name, subject, reason))
        # Why a struct stays whole says nothing of the vector in the instruction at fault.
        if self._pass_name != "split-structs":
            self._run.reasons[subject] = reason

    def remark(self, pass_name: str, subject: Instruction | Entity, reason: str) -> Remark:
        """One that the pass lists itself."""
        self._run.marks_left += 1
        return Remark(pass_name, subject, reason)

    def uses_new_type(self) -> None:
        """The function has been given a named type that the pass adds, which stays whatever becomes of it."""
        self._run.marks_left += 1

    def reason_for(self, subject: Instruction | Entity) -> str:
        """What an earlier pass gave to `leave`; "" if none did."""
        return self._run.reasons.get(subject, "")

    def trace(self, function: Function) -> Trace | None:
        """Where to say what a function's values became; None if nobody is observing."""
        if self._run.result.traces is None:
            return None
        from ..splitting.trace import Trace

        return self._run.result.traces.setdefault(function, Trace())

    def done_with(self, function: Function) -> None:
        """A plan has looked into a function. If many are in memory, it is let go until its turn."""
        run = self._run
        if (
            function.is_read
            and not function.changed
            and function not in run.held
            and run.result.traces is None
        ):
            run.read_ahead += function.size
            if run.read_ahead > _MOST_READ_AHEAD:
                function.release()

    def hold(self, function: Function) -> None:
        """Keep a function's blocks in memory, for `finish`."""
        self._run.held.add(function)

    def record_split_signature(self, function: Function, counts: list[int] | None) -> None:
        """Each argument has become this many. None says that some now go through memory."""
        split = self._run.result.split_signatures
        if counts is None:
            split.pop(function.name, None)
            return
        remaining = iter(counts)
        earlier = split.get(function.name, [1] * len(counts))
        split[function.name] = [sum([next(remaining) for _ in range(count)]) for count in earlier]

    def record_left(self, remarks: list[Remark]) -> None:
        """Set `Result.left`."""
        self._run.result.left = remarks


@mypyc_attr(allow_interpreted_subclasses=True)
class FunctionPass:
    """A built-in pass. Making one plans for the module, `run` is given each definition, and `finish` comes
    last.

    The passes of a pipeline are all made first, and each function then goes through all of them. So a plan
    must stay right whatever an earlier pass does inside functions.
    """

    __slots__ = ("context",)

    def __init__(self, context: Context) -> None:
        self.context = context

    def run(self, function: Function) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        pass

"""What a pass is given, and what it reports."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import DataLayout, Function, Instruction, Module


class Remark:
    """Why a pass left an instruction as it was."""

    __slots__ = ("pass_name", "reason", "_function", "_instruction", "_text")

    def __init__(self, pass_name: str, instruction: Instruction, reason: str) -> None:
        self.pass_name = pass_name
        self.reason = reason
        self._function = instruction.function
        self._instruction = instruction
        self._text = " ".join(str(instruction).split())

    @property
    def function(self) -> str:
        return self._function.name

    @property
    def instruction(self) -> str:
        return self._text

    @property
    def line(self) -> int:
        """In the input. For an instruction that an earlier pass made, that of its function."""
        return self._function.module.decoder.locate(self._function, self._instruction)

    def __str__(self) -> str:
        where = f"{self._function.module.path}:{self.line}: {self._function.ref}"
        return f"{where}: {self.pass_name}: {self.reason}: {self._text}"


class Result:
    """What a run of passes did to `module`, which it edits in place. `str(result)` is the module's text."""

    __slots__ = ("module", "counts", "remarks")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.counts: dict[str, int] = {}
        """How often each thing was done, such as {"masked calls expanded": 3}."""
        self.remarks: list[Remark] = []

    def __str__(self) -> str:
        return str(self.module)


class Context:
    """One pass's view of a run."""

    __slots__ = ("module", "lowering", "function", "_result", "_pass_name")

    def __init__(self, result: Result, pass_name: str, lowering: bool) -> None:
        self.module = result.module
        self.lowering = lowering
        """Whether this is a step of `lower`, which changes `optnone` functions too."""
        self.function: Function | None = None
        """The last one asked about, which is the one to name if the pass fails."""
        self._result = result
        self._pass_name = pass_name

    @property
    def layout(self) -> DataLayout | None:
        return self.module.layout

    def may_change(self, function: Function) -> bool:
        """This reads the function's header, so ask the cheap questions about its text first."""
        self.function = function
        return self.lowering or function.attribute("optnone") is None

    def count(self, what: str, times: int = 1) -> None:
        if times:
            self._result.counts[what] = self._result.counts.get(what, 0) + times

    def leave(self, instruction: Instruction, reason: str) -> None:
        """Say why an instruction stays."""
        self._result.remarks.append(Remark(self._pass_name, instruction, reason))

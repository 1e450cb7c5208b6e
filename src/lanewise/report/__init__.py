"""One self-contained HTML page that shows what a run of passes did."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ..ir import Error, Module
from ..passes import Result
from ..prove.verdicts import Verdict
from ..writing import write_bytes
from .recorder import Recorder

__all__ = ["Report"]


class Report:
    """The record of one run. Keeping it changes nothing in the output.

    report = Report()
    result = lanewise.lower(module, observe=report.observe)
    report.save("out.html", result)
    """

    def __init__(self) -> None:
        self._recorder = Recorder()
        self._module: Module | None = None

    def observe(self, name: str, module: Module, seconds: float) -> None:
        """To be given as `observe=` to `lower` or `run`."""
        if self._module is not None and not name:
            raise Error("a Report records one run; make another for this one")
        self._module = module
        self._recorder.record(name, module, seconds)

    def html(self, result: Result, verdicts: Iterable[Verdict] | None = None) -> str:
        """The page, for the result of the observed run and what `verify` said of it, if it was asked."""
        if result.module is not self._module:
            raise Error("this Report did not observe that run; pass observe=report.observe to lower or run")
        from .page import render

        return render(self._recorder, result, verdicts)

    def save(
        self, path: str | os.PathLike[str], result: Result, verdicts: Iterable[Verdict] | None = None
    ) -> None:
        """Write `html`, whole or not at all."""
        write_bytes(os.fspath(path), [self.html(result, verdicts).encode()])

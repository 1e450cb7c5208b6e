"""Watch a run of passes, and keep each version of each function."""

from __future__ import annotations

from dataclasses import dataclass

from ..analysis.known_bits import Tables
from ..ir import Module
from ..syntax import parse_text
from .history import History
from .listing import KINDS, Listing


@dataclass
class Stage:
    """The module after a pass. The input has the name ""."""

    name: str
    seconds: float
    changed: int
    counts: dict[str, int]


class Recorder:
    def __init__(self) -> None:
        self.stages: list[Stage] = []
        self.histories: dict[str, History] = {}
        """By reference, in order of first appearance."""
        self._text = ""

    def record(self, name: str, module: Module, seconds: float) -> None:
        stage, text = len(self.stages), str(module)
        if text != self._text:
            self._record_functions(stage, module, text)
            self._text = text
        last = [history.versions[-1] for history in self.histories.values()]
        changed = sum(version.stage == stage for version in last)
        totals = {kind: sum(version.counts[kind] for version in last) for kind in KINDS}
        self.stages.append(Stage(name, seconds, changed, totals))

    def _record_functions(self, stage: int, module: Module, text: str) -> None:
        copy = parse_text(text, path=module.path)
        tables, live = Tables(copy), {function.ref: function for function in module.functions}
        for function in copy.functions:
            if function.ref not in self.histories:
                self.histories[function.ref] = History(live[function.ref])
            history, own = self.histories[function.ref], text[function.start : function.end]
            if own != history.text:
                history.add(stage, live[function.ref], own, Listing(function, text, tables))
        defined = {function.ref for function in copy.functions}
        for ref, history in self.histories.items():
            if history.text and ref not in defined:
                history.remove(stage)

"""What `-print-after-all`, `-time-passes`, `-stats` and `--remarks` show on standard error."""

from __future__ import annotations

import sys
from time import perf_counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..ir import Module


class Stopwatch:
    """The time of each stage of one file."""

    __slots__ = ("_rows", "_start", "_last")

    def __init__(self) -> None:
        self._rows: list[tuple[str, float]] = []
        self._start = self._last = perf_counter()

    def lap(self, stage: str) -> None:
        """The stage has lasted since the one before."""
        self._rows.append((stage, perf_counter() - self._last))
        self._last = perf_counter()

    def add(self, rows: Sequence[tuple[str, float]]) -> None:
        """Stages that have timed themselves."""
        self._rows += rows
        self._last = perf_counter()

    def __str__(self) -> str:
        total = perf_counter() - self._start
        rows = [*self._rows, ("other", total - sum([seconds for _, seconds in self._rows])), ("total", total)]
        lines = [f"{seconds:9.4f} {seconds / total:6.1%}  {stage}" for stage, seconds in rows]
        return "\n".join([f"{'seconds':>9} {'share':>6}  stage", *lines])


def print_module(name: str, module: Module, seconds: float) -> None:
    if name:
        print(f"; *** IR Dump After {name} ***\n{str(module).rstrip()}", file=sys.stderr)


def print_counts(counts: Mapping[str, int]) -> None:
    sys.stderr.writelines([f"{count:9} {what}\n" for what, count in counts.items()])


def print_json(rows: Sequence[object]) -> None:
    import json

    print(json.dumps(rows, indent=1), file=sys.stderr)

"""Keep Python's cycle collector out of work that makes many objects and frees few."""

from __future__ import annotations

import gc


class PausedCollector:
    __slots__ = ("_was_enabled",)

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            gc.enable()

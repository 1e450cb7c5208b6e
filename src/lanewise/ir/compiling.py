"""What makes the compiled and the interpreted build behave alike.

This module is never compiled: mypyc leaves out a branch that type checkers do not take.
"""

from __future__ import annotations

import sys

__all__ = ["mypyc_attr", "seal"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr
else:
    # Only the compiler reads it, and the real one would import `typing`.
    def mypyc_attr(**settings):
        return lambda marked: marked


def seal(kind: type, names: str) -> None:
    """Let each of these `Final` attributes be set only once, as mypyc does by itself."""
    if not (sys.modules[kind.__module__].__file__ or ".py").endswith((".py", ".pyc")):
        return
    sealed, assign = frozenset(names.split()), kind.__setattr__

    def guard(self: type, name: str, value: object) -> None:
        if name in sealed and hasattr(self, name):
            raise AttributeError(f"attribute '{name}' of '{type(self).__name__}' objects is not writable")
        assign(self, name, value)  # type: ignore[call-arg, arg-type]

    kind.__setattr__ = guard  # type: ignore[method-assign, assignment]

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
    """Let only the constructor set these attributes, of a class and of its subclasses so far.

    `Final` would do that in the compiled build, but mypyc 2.5 then miscounts references.
    """
    sealed = frozenset(names.split())
    if (sys.modules[kind.__module__].__file__ or ".py").endswith((".py", ".pyc")):
        _guard(kind, sealed)
        return
    classes = [kind]
    for each in classes:
        classes += each.__subclasses__()
        # Compiled code does not go through these.
        for name in sealed.intersection(vars(each)):
            setattr(each, name, property(vars(each)[name].__get__, doc=vars(each)[name].__doc__ or ""))


def _guard(kind: type, sealed: frozenset[str]) -> None:
    def assign(self: object, name: str, value: object) -> None:
        if name in sealed and hasattr(self, name):
            raise AttributeError(f"property '{name}' of '{type(self).__name__}' object has no setter")
        object.__setattr__(self, name, value)

    kind.__setattr__ = assign  # type: ignore[method-assign, assignment]

"""A package's names, imported when first asked for, so that the command starts with only what it needs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def on_first_use(
    package: dict[str, Any], homes: dict[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package, given its globals and the module of each name."""
    prefix = package["__name__"]

    def get(name: str) -> object:
        if name in homes.values():
            return __import__(f"{prefix}.{name}", fromlist=["__name__"])
        if name not in homes:
            raise AttributeError(f"module {prefix!r} has no attribute {name!r}")
        found = package[name] = getattr(__import__(f"{prefix}.{homes[name]}", fromlist=[name]), name)
        return found

    return get, lambda: sorted({*package, *package["__all__"]})

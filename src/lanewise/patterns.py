"""Regular expressions, compiled on first use. Most runs need none, and do not import `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

_made: dict[str, object] = {}


def pattern(source: str) -> Pattern[str]:
    """`re.compile(source, re.ASCII)`. It is kept for good, so `source` must not come from the input."""
    import re

    found = _made.get(source)
    if not isinstance(found, re.Pattern):
        found = _made[source] = re.compile(source, re.ASCII)
    return found

"""Regular expressions, compiled on first use."""

from __future__ import annotations

import re

_made: dict[str, re.Pattern[str]] = {}


def pattern(source: str) -> re.Pattern[str]:
    """`re.compile(source, re.ASCII)`. It is kept for good, so `source` must not come from the input."""
    found = _made.get(source)
    if found is None:
        found = _made[source] = re.compile(source, re.ASCII)
    return found

"""Regular expressions without the cost of `re`.

Importing `re` and compiling the patterns takes as long as starting Python. So the compiled build stores
what `re` would hand to its engine for each pattern that is made at import, and hands that over itself.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern
    from typing import Any

STORE = "patterns.marshal"
_ENGINE: Any = __import__("_sre")
# Stored code is for one version of the engine.
_VERSION = (sys.implementation.cache_tag, _ENGINE.MAGIC, _ENGINE.CODESIZE)


def read_store(folder: str) -> dict[str, tuple[object, ...]]:
    try:
        with open(os.path.join(folder, STORE), "rb") as file:
            version, stored = marshal.loads(file.read())
    except OSError:
        return {}
    return stored if version == _VERSION else {}


def write_store(folder: str) -> None:
    """Store each pattern that has been made so far."""
    import re
    from unittest.mock import patch

    re.purge()
    with patch.object(_ENGINE, "compile", wraps=_ENGINE.compile) as engine:
        for source in _made:
            re.compile(source, re.ASCII)
    stored = {}
    for call in engine.call_args_list:
        source, flags, code, *rest = call.args
        stored[source] = (source, int(flags), [int(word) for word in code], *rest)
    with open(os.path.join(folder, STORE), "wb") as file:
        marshal.dump((_VERSION, stored), file)


_stored = read_store(os.path.dirname(__file__))
_made: dict[str, Pattern[str]] = {}


def pattern(source: str) -> Pattern[str]:
    """`re.compile(source, re.ASCII)`. It is kept for good, so `source` must not come from the input."""
    if source not in _made:
        if source in _stored:
            _made[source] = _ENGINE.compile(*_stored[source])
        else:
            import re

            _made[source] = re.compile(source, re.ASCII)
    return _made[source]

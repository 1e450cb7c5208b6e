"""Colour, for a terminal whose user has not turned it off."""

from __future__ import annotations

import os
import sys


def coloured(message: str) -> str:
    """An error message as standard error should get it."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb" or not sys.stderr.isatty():
        return message
    return message.replace("error:", "\x1b[1;31merror:\x1b[0m", 1)

"""Put any exception into one message for the user."""

from __future__ import annotations

from .ir import Error, InputError


def explain(error: Exception, path: str = "") -> str:
    """`path` is the file that was being worked on, for an error that does not name it."""
    # Only an exception from a user's own pass has notes, which give its place.
    notes = "".join([f"\n{note}" for note in getattr(error, "__notes__", ())])
    if isinstance(error, InputError):
        return f"{error}{notes}"
    if isinstance(error, Error):
        return f"lanewise: error: {error}{notes}"
    what, where = f"{type(error).__name__}: {error}", f" on {path}" if path else ""
    if notes:
        return f"lanewise: error: {what}{notes}"
    if isinstance(error, MemoryError):
        return f"lanewise: error: out of memory{where}"
    if isinstance(error, OSError):
        return f"lanewise: error: {error}{where}"
    return f"lanewise: error: internal error{where}: {what}\nPlease report this, with the input."

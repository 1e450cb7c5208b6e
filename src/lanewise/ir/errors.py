"""The errors that lanewise raises, and the limits on input."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

MAX_LANES: Final = 1 << 16
MAX_LANE_BITS: Final = 1 << 12
# A vector of odd lanes takes several instructions for each of its bytes.
MAX_VECTOR_BITS: Final = 1 << 20
MAX_DIGITS: Final = 20_000
MAX_NESTING: Final = 128
_SHOWN_COLUMNS: Final = 160


class Error(Exception):
    """Bad input or usage. `str(error)` is a complete message for the user."""


class IRError(Error):
    """An edit or a construction that would make invalid IR."""


class InternalError(Error):
    """A fault in lanewise itself. The module may be half rewritten, and must not be used."""


class InputError(Error):
    """A fault in IR text, with its position. Lines and columns count from 1."""

    def __init__(self, message: str, path: str, line: int, column: int, source_line: str) -> None:
        super().__init__(message, path, line, column, source_line)
        self.message = message
        self.path = path
        self.line = line
        self.column = column
        self.source_line = source_line

    def __str__(self) -> str:
        start = max(0, self.column - 1 - _SHOWN_COLUMNS // 2) if self.column > _SHOWN_COLUMNS else 0
        shown = self.source_line[start : start + _SHOWN_COLUMNS]
        shown = "".join([c if c.isprintable() else " " if c.isspace() else "?" for c in shown])
        caret = " " * (self.column - 1 - start) + "^"
        return f"{self.path}:{self.line}:{self.column}: error: {self.message}\n{shown}\n{caret}"

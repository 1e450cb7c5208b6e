"""Take a line of a body apart without parsing it: its locals, the skeleton that they leave, its metadata."""

from __future__ import annotations

from ...ir.names import canonical
from .characters import after_blanks, after_label, after_name, after_node, code_at
from .outlines import kind_of_line, long_record_kind, record_tail_end
from .tokens import HOLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from ...ir import Module, Value
    from .outlines import LineKind

_LONG_NAME: Final = 256
# Characters, as compiled code compares them.
_SPACE: Final = 32
_CLOSER: Final = 41
_COMMA: Final = 44
_ZERO: Final = 48
_NINE: Final = 57


class LineCutter:
    """Serves one function. `values` are its locals so far, and `kinds` is the module's cache by skeleton."""

    __slots__ = ("names", "attached", "_types", "_values", "_kinds", "_has_debug_calls")

    def __init__(self, module: Module, values: dict[str, Value], kinds: dict[str, LineKind]) -> None:
        self.names: list[str] = []
        """The locals of the last line, its own name first."""
        self.attached = ""
        """What follows the skeleton in the last line."""
        self._types = module.type_table
        self._values = values
        self._kinds = kinds
        self._has_debug_calls = bool(module.lookup("@llvm.dbg.value") or module.lookup("@llvm.dbg.declare"))

    def cut(self, text: str) -> LineKind | None:
        """None if it takes the parser to tell."""
        end = text.find(", !")
        if (
            self._has_debug_calls
            and "@llvm.dbg." in text
            and ("dbg.value(" in text or "dbg.declare(" in text)
        ):
            end = text.find(", metadata !")
        skeleton = self._skeleton(text, len(text) if end < 0 else end)
        kind = self._kinds.get(skeleton)
        if kind is None:
            kind = kind_of_line(skeleton)
            if kind is None:
                return None
            self._kinds[skeleton] = kind
        self.attached = attached = "" if end < 0 else text[end:]
        if not kind.is_record:
            return kind if not attached or _is_location(attached) or _is_metadata(attached) else None
        if record_tail_end(attached) >= 0:
            return kind
        self.attached = ""
        return long_record_kind(self._skeleton(text, len(text)))

    def _skeleton(self, text: str, end: int) -> str:
        """`text[:end]` with a hole for each local. This fills `names`."""
        names: list[str] = []
        pieces, copied, at, values = [], 0, text.find("%", 0, end), self._values
        while at >= 0:
            # Most names end a word, and have been seen before. The bound keeps a line without spaces linear.
            limit = end if end < at + _LONG_NAME else at + _LONG_NAME
            after = text.find(" ", at, limit)
            if after < 0:
                after = end if limit == end else at + 1
            if ord(text[after - 1]) in (_COMMA, _CLOSER):
                after -= 1
            name = text[at:after]
            is_local = name in values
            if not (is_local or name in self._types):
                is_local = _end_of_number(text, at + 1, after) == after
                if not is_local:
                    name, after = _name_at(text, at, end)
                    is_local = name != "" and name not in self._types
            if is_local:
                names.append(name)
                pieces.append(text[copied:at])
                copied = after
            at = text.find("%", after, end) if after < end else -1
        pieces.append(text[copied:end])
        self.names = names
        return HOLE.join(pieces)


def _name_at(text: str, at: int, end: int) -> tuple[str, int]:
    """The reference that starts there, or "" if none does; and where it ends."""
    after = after_label(text, at + 1, end)
    if after == at + 1 and code_at(text, after, end) == 34:
        after = after_name(text, after, end)
    written = text[at:after]
    if after == at + 1 or "\n" in written:
        return "", at + 1
    return canonical(written) if written[1] in ('"', "0") else written, after


def _end_of_number(text: str, start: i64, end: i64) -> i64:
    """Where a word ends if it is a number as LLVM prints it, and else 0."""
    at, character = start, _SPACE
    while at < end and _ZERO <= (character := ord(text[at])) <= _NINE:
        at += 1
    if at == start or (at < end and character not in (_COMMA, _SPACE, _CLOSER)):
        return 0
    return at if at == start + 1 or ord(text[start]) != _ZERO else 0


def _is_location(attached: str) -> bool:
    return attached.startswith(", !dbg !") and _end_of_number(attached, 8, len(attached)) == len(attached)


def _is_metadata(attached: str) -> bool:
    """Only references to nodes, as in `, !tbaa !3, !dbg !7`."""
    at: i64 = 0
    end: i64 = len(attached)
    while at >= 0 and after_blanks(attached, at, end) < end:
        kind = after_label(attached, at + 3, end) if attached.find(", !", at, at + 3) >= 0 else at
        at = after_node(attached, kind, " !") if kind > at + 3 else -1
    return at >= 0

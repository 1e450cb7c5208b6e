"""Take a line of a body apart without parsing it: its locals, the skeleton that they leave, its metadata."""

from __future__ import annotations

from ...ir.names import canonical
from ...patterns import pattern
from .outlines import RECORD_TAIL, kind_of_line, long_record_kind
from .tokens import HOLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from ...ir import Module, Value
    from .outlines import LineKind

_LOCAL: Final = pattern(r'%(?:[-\w$.]++|"[^"\n]*+")')
_ATTACHMENTS: Final = pattern(r"(?:, ![-\w.]++ ![0-9]++)++[ \t]*+")
_NO_EXPRESSION: Final = ", !DIExpression(), !"
_LONG_NAME: Final = 256
# Characters, as compiled code compares them.
_SPACE: Final = 32
_CLOSER: Final = 41
_COMMA: Final = 44
_ZERO: Final = 48
_NINE: Final = 57


class LineCutter:
    """Serves one function. `values` are its locals so far, and `kinds` is the module's cache by skeleton."""

    __slots__ = ("names", "attached", "_types", "_values", "_kinds", "_checked", "_has_debug_calls")

    def __init__(self, module: Module, values: dict[str, Value], kinds: dict[str, LineKind]) -> None:
        self.names: list[str] = []
        """The locals of the last line, its own name first."""
        self.attached = ""
        """What follows the skeleton in the last line."""
        self._types = module.type_table
        self._values = values
        self._kinds = kinds
        self._checked: set[str] = set()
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
            return kind if not attached or _is_location(attached) or self._is_metadata(attached) else None
        if _ends_plain_record(attached) or RECORD_TAIL.fullmatch(attached):
            return kind
        self.attached = ""
        return long_record_kind(self._skeleton(text, len(text)))

    def _is_metadata(self, attached: str) -> bool:
        if attached not in self._checked:
            if not _ATTACHMENTS.fullmatch(attached):
                return False
            self._checked.add(attached)
        return True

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
    match = _LOCAL.match(text, at, end)
    if match is None:
        return "", at + 1
    written: str = match[0]
    return canonical(written) if written[1] in ('"', "0") else written, at + len(written)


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


def _ends_plain_record(attached: str) -> bool:
    """The commonest `RECORD_TAIL`: `, !7, !DIExpression(), !9)`."""
    end = len(attached) - 1
    at = _end_of_number(attached, 3, end)
    place = at + len(_NO_EXPRESSION)
    if not at or attached.find(_NO_EXPRESSION, at, place) < 0:
        return False
    return _end_of_number(attached, place, end) == end and attached.endswith(")")

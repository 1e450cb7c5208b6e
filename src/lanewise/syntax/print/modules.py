"""Write a module: each entity that is as it was read is copied, with the comments around it."""

from __future__ import annotations

from ...ir.entities import Verbatim
from ...ir.function import Function
from ...ir.metadata import MetadataLines
from ...ir.names import canonical
from ...ir.releases import NEWEST_VERSION
from ...patterns import pattern
from ..parse.body import newline_of
from ..scan.tokens import NAME, TRIVIA, continues_name, token_spans
from .entities import write_line
from .functions import FunctionText

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from re import Match
    from typing import Final

    from ...ir import Entity, MetadataNode, Module
    from ..scan.source import Source

    Edit = tuple[int, int, Iterable[str]]

# Characters. A piece this short is made in memory that the last one has freed.
_PIECE: Final = 1 << 15


def write_module(module: Module, source: Source, nodes: list[MetadataNode]) -> Iterator[str]:
    """The text in pieces. All that can fail is done before this returns. `nodes` were edited inside lines."""
    entities = module.listed_entities()
    if not nodes and not any(each.changed for each in entities):
        return _spliced(source.original, [])
    writer = _Writer(source)
    for entity in entities:
        writer.visit(entity)
    writer.flush(len(source.text))
    for node in nodes:
        writer.visit(node)
    pieces = _spliced(source.original, sorted(writer.edits, key=lambda edit: edit[:2]))
    moved = writer.renumbered_blocks
    return (
        iter([_follow_blocks("".join(pieces), moved)])
        if moved and module.syntax.has_block_addresses
        else pieces
    )


def write_function(function: Function, source: Source) -> str:
    text, written = source.original, FunctionText(function, source)
    if function.is_declaration:
        return written.header or text[function.start : code_end(source.text, function)]
    header = written.header or text[function.start : function.body_start]
    return header + (
        text[function.body_start : function.end] if written.body is None else "".join(written.body) + "}"
    )


class _Writer:
    __slots__ = ("source", "newline", "edits", "renumbered_blocks", "_new", "_last")

    def __init__(self, source: Source) -> None:
        self.source = source
        self.newline = newline_of(source.text[:4096])
        self.edits: list[Edit] = []
        self.renumbered_blocks: dict[tuple[str, str], str] = {}
        self._new: list[str] = []
        """The text of entities without a span, which waits for the next one that has one."""
        self._last: Entity | None = None

    def visit(self, entity: Entity) -> None:
        text = self.source.text
        is_stale = isinstance(entity, Verbatim) and entity.describes_code and entity.start >= 0
        if entity.start < 0:
            if not entity.removed:
                self._add(entity)
            return
        if self._new:
            self.flush(_with_comment(text, entity.start))
        if entity.removed or is_stale:
            self.edits.append(_removal(text, entity))
        elif isinstance(entity, Function):
            self._replace_function(entity)
        elif entity.changed and not isinstance(entity, MetadataLines):
            self.edits.append((entity.start, code_end(text, entity), [write_line(entity)]))

    def _function_text(self, function: Function) -> FunctionText:
        written = FunctionText(function, self.source)
        self.renumbered_blocks.update(
            {(function.ref, old): new for old, new in written.renumbered_blocks.items()}
        )
        return written

    def _replace_function(self, function: Function) -> None:
        above = _with_comment(self.source.text, function.start)
        if above < function.start and function.module.dialect.written_for < NEWEST_VERSION:
            # It lists attributes that have been respelled.
            self.edits.append((above, function.start, ()))
        if not (function.changed or self.source.orders_uses):
            return
        written, had_body = self._function_text(function), function.body_start >= 0
        header_end = function.body_start if had_body else code_end(self.source.text, function)
        if written.header is not None:
            self.edits.append((function.start, header_end, [written.header]))
        if written.body is not None:
            self.edits.append((header_end, function.end - 1 if had_body else header_end, written.body))
            self.edits += [] if had_body else [(header_end, header_end, ["}"])]

    def _add(self, entity: Entity) -> None:
        last, is_definition = self._last, isinstance(entity, Function) and not entity.is_declaration
        was_definition = isinstance(last, Function) and not last.is_declaration
        if last is not None and (last.section != entity.section or is_definition or was_definition):
            self._new.append(self.newline)
        if isinstance(entity, Function) and is_definition:
            written = self._function_text(entity)
            self._new += [written.header or write_line(entity), *(written.body or ()), "}"]
        else:
            self._new.append(write_line(entity))
        self._new.append(self.newline)
        self._last = entity

    def flush(self, at: int) -> None:
        if self._new:
            text, newline = self.source.text, self.newline
            before = text[max(0, at - 2 * len(newline)) : at]
            lead = (
                "" if not at or before == 2 * newline else newline if before.endswith("\n") else 2 * newline
            )
            self.edits.append((at, at, [lead, *self._new, newline * (0 < at < len(text))]))
        self._new, self._last = [], None


def _spliced(text: str, edits: list[Edit]) -> Iterator[str]:
    """Edits of one span follow each other."""
    at = 0
    for start, end, pieces in [*edits, (len(text), len(text), ())]:
        for copied in range(at, start, _PIECE):
            yield text[copied : min(copied + _PIECE, start)]
        last = ""
        for piece in pieces:
            last = piece[-1:] or last
            yield piece
        # An insertion may fall inside a span that is removed.
        at = max(at, end)
        if last and continues_name(last) and continues_name(text[at : at + 1] or " "):
            yield " "


def code_end(text: str, entity: Entity) -> int:
    """Where an entity ends without the comments after it."""
    if isinstance(entity, Function) and entity.body_start >= 0:
        return entity.end
    own = text[entity.start : entity.end]
    return entity.start + (token_spans(own)[-1][1] if ";" in own else len(own.rstrip()))


def _removal(text: str, entity: Entity) -> Edit:
    """An entity goes with the rest of its line. A function also takes the blank lines after it, and the
    comment on its attributes before it."""
    end = after = code_end(text, entity)
    while after < len(text) and text[after] in " \t\r\n":
        after += 1
    if isinstance(entity, Function):
        return _with_comment(text, entity.start), after, ()
    return entity.start, text.find("\n", end, entity.end) + 1 or end, ()


def _with_comment(text: str, start: int) -> int:
    """Where an entity starts, with the comment on its attributes."""
    above = text.rfind("\n", 0, max(0, start - 1)) + 1
    return above if text.startswith("; Function Attrs:", above) and text[start - 1 : start] == "\n" else start


def _follow_blocks(text: str, moved: dict[tuple[str, str], str]) -> str:
    """Update each `blockaddress` of a block that has a new number."""

    def follow(match: Match[str]) -> str:
        key = (canonical(match[2] or ""), canonical(match[3] or ""))
        return match[1] + moved[key] if key in moved else match[0]

    address = rf"(blockaddress{TRIVIA}\({TRIVIA}(@{NAME}){TRIVIA},{TRIVIA})(%[0-9]++)"
    return pattern(rf'{address}|"[^"]*+"|;[^\r\n]*+').sub(follow, text)

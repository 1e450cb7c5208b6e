"""Find where each top-level entity starts and ends, without parsing it."""

from __future__ import annotations

from ...ir.errors import MAX_NESTING
from ...ir.names import canonical
from .characters import (
    after_digits,
    after_label,
    after_name,
    after_trivia,
    after_word,
    code_at,
    end_of_line,
    is_digit,
    is_in_word,
)
from .tokens import TOO_DEEP, tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from .source import Source

_KEYWORDS: Final = frozenset(
    "define declare deplibs attributes source_filename uselistorder uselistorder_bb".split()
)
_SETTINGS: Final = ("triple", "datalayout", "asm")
_MOST_LINES: Final = 128


def _head_end(text: str, at: i64, end: i64) -> i64:
    """Where the name or the keyword ends with which an entity starts; 0 if none starts there."""
    code = code_at(text, at, end)
    if code in (37, 64, 36, 33, 94):
        # One of `%@$!^`. A node's number is a token of its own.
        start = after_trivia(text, at + 1, end) if code == 33 else at + 1
        after = after_name(text, start, end) if start == at + 1 else after_digits(text, start, end)
        return after if after > start and code_at(text, after_trivia(text, after, end), end) == 61 else 0
    if code not in (100, 97, 115, 117, 116, 109):
        # No keyword starts with another letter than those of `dasutm`.
        return 0
    after = after_label(text, at, end)
    word = text[at:after]
    is_setting = word in ("target", "module") and text.startswith(
        _SETTINGS, after_trivia(text, after, end), end
    )
    return after if (is_setting or word in _KEYWORDS) and code_at(text, after, end) != 58 else 0


def _last_node_line(text: str, at: i64) -> i64:
    """Where the last starts of some lines that each start a numbered node, as LLVM prints them."""
    last, end = at, len(text)
    for _ in range(_MOST_LINES):
        number = after_digits(text, at + 1, end)
        is_node = code_at(text, at, end) == 33 and number > at + 1 and code_at(text, number + 1, end) == 61
        is_node = is_node and code_at(text, number, end) == 32 and code_at(text, number + 2, end) == 32
        following: i64 = text.find("\n", number) + 1 if is_node else 0
        if not following:
            break
        last, at = at, following
    return last


class Extent:
    """Where an entity is.

    `kind` is the sigil of what it defines, or its keyword. `lines` is a run of metadata nodes.
    """

    __slots__ = ("kind", "ref", "start", "end", "body_start")

    def __init__(self, kind: str, ref: str, start: int) -> None:
        self.kind = kind
        self.ref = ref
        self.start = start
        self.end = start
        """A definition ends at its brace. Any other entity takes in the comments after it."""
        self.body_start = -1


def scan(source: Source, start: int, end: int, skim: bool = True) -> list[Extent]:
    """With `skim`, runs of metadata, which can be most of a file, are not split into their nodes."""
    text, entities = source.text, []
    at = source.after_trivia(start, end)
    careful_until, targets = at if skim else end, 0
    while at < end:
        if at >= careful_until and text[at] == "!":
            last = _last_node_line(text, at)
            # Each line but the last is known to end with its node.
            careful_until = last if last > at else text.find("\n", at) + 1 or end
            run = text[at:last]
            # An old LLVM takes a target anywhere, so one is looked for until both kinds are seen.
            if run and _holds_only_nodes(run) and (targets > 1 or "target" not in run):
                entities.append(Extent("lines", text[at : text.index(" ", at)], at))
                at = entities[-1].end = careful_until
                continue
        head = _head_end(text, at, end)
        if not head:
            raise source.error(at, _not_an_entity(source.original, at, first=not entities))
        entity = (
            Extent(text[at:head], "", at) if text[at].isalpha() else Extent(text[at], _ref(text[at:head]), at)
        )
        entities.append(entity)
        targets += entity.kind == "target"
        if entity.kind == "define":
            _find_body(source, entity, end)
        else:
            entity.end = _next_entity(source, head, end)
        if entity.kind == "attributes":
            entity.ref = canonical(tokenize(text[at : entity.end].partition("=")[0])[-1])
        if entity.kind in ("define", "declare"):
            name = source.find_in_code("@", at, entity.end)
            after = after_name(text, name + 1, entity.end)
            if name < 0 or after == name + 1:
                raise source.error(at, "expected a function name")
            entity.ref = canonical(text[name:after])
        at = source.after_trivia(entity.end, end)
    return entities


def _ref(written: str) -> str:
    """A node's number is a token of its own, and may stand apart from its `!`."""
    return canonical("".join(tokenize(written)) if written[1] in " \t\r\n;" else written)


def _holds_only_nodes(lines: str) -> bool:
    """Whether lines that each start a node cannot end in a string, or hide any entity but `module asm`."""
    if (
        any(mark in lines for mark in ("@", "%", ";"))
        or lines.count('"', max(0, lines.find('"')), lines.rfind('"') + 1) % 2
    ):
        return False
    return "#" not in lines or "attributes" not in lines


def _not_an_entity(text: str, at: int, first: bool) -> str:
    if first and text.startswith("BC", at) and "\0" in text[:32]:
        return "this is LLVM bitcode, which must be given as bytes"
    if text.startswith("\x1b[", at):
        return "this is a terminal's colour code; save the IR without colours"
    wanted = "expected a definition, a declaration or another top-level entity"
    return f"this is not LLVM IR: {wanted}" if first else wanted


def _next_entity(source: Source, at: i64, end: i64) -> int:
    text = source.text
    while at < end:
        code: i64 = ord(text[at])
        if code == 59:
            at = end_of_line(text, at, end)
        elif code == 34:
            after = after_name(text, at, end)
            if after == at:
                raise source.error(at, "this string is never closed")
            at = after
        elif code not in (37, 64, 36, 33, 94) and (is_digit(code) or not is_in_word(code)):
            at += 1
        elif _head_end(text, at, end):
            break
        else:
            at = after_word(text, at, end) if is_in_word(code) else after_name(text, at + 1, end)
    return at


def _find_body(source: Source, function: Extent, end: int) -> None:
    """The body is the first pair of braces that another entity follows: a header can hold braces too."""
    text, at, depth = source.text, function.start, 0
    while (closing := source.find_in_code("}", at, end)) >= 0:
        while (opening := source.find_in_code("{", at, closing)) >= 0:
            at, depth = opening + 1, depth + 1
            if depth == 1:
                function.body_start = at
            elif depth > MAX_NESTING + 1:
                raise source.error(opening, TOO_DEEP)
        at, depth = closing + 1, depth - 1
        if depth <= 0:
            following = source.after_trivia(at, end)
            if depth == 0 and (following == end or _head_end(text, following, end)):
                function.end = at
                return
            if depth < 0 or _holds_code(text[function.body_start : closing]):
                raise source.error(
                    following if depth == 0 else closing, _not_an_entity(text, at, first=False)
                )
    raise source.error(
        len(text[:end].rstrip()), "the input ends inside a function or a string; is it cut short?"
    )


def _holds_code(braced: str) -> bool:
    """Whether braces hold code, as opposed to a type or constant in a header."""
    return not {"ret", "br", "unreachable", "resume"}.isdisjoint(tokenize(braced))

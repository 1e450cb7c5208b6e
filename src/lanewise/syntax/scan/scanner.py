"""Find where each top-level entity starts and ends, without parsing it."""

from __future__ import annotations

from ...ir.errors import MAX_NESTING
from ...ir.names import canonical
from ...patterns import pattern
from .tokens import NAME, TOO_DEEP, TRIVIA, tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .source import Source

_HEAD = (
    rf"([%@$!^]{NAME}|!{TRIVIA}[0-9]++){TRIVIA}="
    rf"|(de(?:fine|clare|plibs)|attributes|source_filename|uselistorder(?:_bb)?|(?:target|module)(?={TRIVIA}(?:triple|datalayout|asm)))(?![-\w$.:])"
)
_ENTITY: Final = pattern(_HEAD)
# All up to a word or name that may start an entity.
_FILLER: Final = pattern(
    r'(?:[^"%@$!^;a-zA-Z_]++|(?:[%@$!^](?:[-\w$.\\]++|"[^"]*+")(?!\s*+[=;])|![{(]|"[^"]*+"|;[^\r\n]*+'
    r"|(?!de[fcp]|att|sou|use|tar|mod)[a-zA-Z_]\w*+)){0,500}"
)
_WORD: Final = pattern(rf"[%@$!^]?{NAME}|[^\"]")
_TO_SYMBOL: Final = pattern(rf'(?:[^@";]++|"[^"]*+"|;[^\r\n]*+)*(@{NAME})')
# Numbered metadata nodes as LLVM prints them. Each but the last is known to end with its line.
_METADATA_LINES: Final = pattern(r"(?:![0-9]++ = .*+\n){2,128}+")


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
            lines = _METADATA_LINES.match(text, at)
            last = text.rfind("\n", at, lines.end() - 1) if lines else text.find("\n", at)
            careful_until = last + 1 or end
            run = text[at:careful_until] if lines else ""
            # An old LLVM takes a target anywhere, so one is looked for until both kinds are seen.
            if run and _holds_only_nodes(run) and (targets > 1 or "target" not in run):
                entities.append(Extent("lines", text[at : text.index(" ", at)], at))
                at = entities[-1].end = careful_until
                continue
        head = _ENTITY.match(text, at, end)
        if head is None:
            raise source.error(at, _not_an_entity(source.original, at, first=not entities))
        entity = Extent(head[2], "", at) if head[2] else Extent(text[at], _ref(head[1]), at)
        entities.append(entity)
        targets += entity.kind == "target"
        if entity.kind == "define":
            _find_body(source, entity, end)
        else:
            entity.end = _next_entity(source, head.end(), end)
        if entity.kind == "attributes":
            entity.ref = canonical(tokenize(text[at : entity.end].partition("=")[0])[-1])
        if entity.kind in ("define", "declare"):
            name = _TO_SYMBOL.match(text, at, entity.end)
            if name is None:
                raise source.error(at, "expected a function name")
            entity.ref = canonical(name[1])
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


def _next_entity(source: Source, at: int, end: int) -> int:
    while (at := source.skip(_FILLER, at, end)) < end and not _ENTITY.match(source.text, at, end):
        word = _WORD.match(source.text, at, end)
        if word is None:
            raise source.error(at, "this string is never closed")
        at = word.end()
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
            if depth == 0 and (following == end or _ENTITY.match(text, following, end)):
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

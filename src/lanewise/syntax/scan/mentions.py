"""Find where the text names symbols and types, without parsing what stands around them."""

from __future__ import annotations

import re

from ...ir.names import canonical
from ...ir.symbol_uses import IN_ASSEMBLY
from ...patterns import pattern
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Final

_STRING_OR_COMMENT: Final = r'"[^"]*+"|;[^\r\n]*+'
_INLINE_ASM: Final = r'\basm(?:\s++(?:sideeffect|alignstack|inteldialect|unwind))*+\s*+"([^"]*+)"'
_PREFIX_LENGTH: Final = 4


class TypeSearch:
    """Looks for some named types, in any of their spellings."""

    __slots__ = ("refs", "_quick")

    def __init__(self, refs: Iterable[str]) -> None:
        self.refs = set(refs)
        # Few locals start as a type does, and the others are passed over at little cost.
        starts = {re.escape(ref[1:_PREFIX_LENGTH]) for ref in self.refs} | {'"', "0"}
        self._quick = re.compile(rf"%(?={'|'.join(sorted(starts))})(?=({NAME}))", re.ASCII)

    def may_find(self, text: str, start: int, end: int) -> bool:
        """Strings and comments are searched too."""
        names: set[str] = set(self._quick.findall(text, start, end)) if self.refs else set()
        return any(canonical("%" + name) in self.refs for name in names)

    def find(self, text: str, start: int, end: int) -> list[str]:
        """One entry for each mention in code. `start` must be in code."""
        if not self.may_find(text, start, end):
            return []
        return [ref for ref in references("%", text, start, end) if ref in self.refs]


def references(sigil: str, text: str, start: int, end: int) -> list[str]:
    """Each one with this sigil that stands in code, in order. `start` must be in code."""
    if text.find(sigil, start, end) < 0:
        return []
    is_plain = text.find('"', start, end) < 0 and text.find(";", start, end) < 0
    search = pattern(rf"{sigil}{NAME}" if is_plain else rf"({sigil}{NAME})|{_STRING_OR_COMMENT}")
    return [canonical(ref) for ref in search.findall(text, start, end) if ref]


def symbols_in(text: str, start: int, end: int) -> list[str]:
    """As `Syntax.symbols_in`."""
    return references("@", text, start, end) + _words_of_assembly(text, start, end)


def possible_symbols(text: str, start: int, end: int) -> set[str]:
    """As `symbols_in`, but faster, since strings and comments are searched too."""
    # A look ahead consumes nothing, so a sigil at the end of a string cannot hide the names after it.
    found = {canonical("@" + name) for name in set(pattern(rf"@(?=({NAME}))").findall(text, start, end))}
    return found.union(_words_of_assembly(text, start, end))


def _words_of_assembly(text: str, start: int, end: int) -> list[str]:
    codes: dict[str, None] = {}
    while (start := text.find("asm", start, end)) >= 0:
        match = pattern(_INLINE_ASM).match(text, start, end)
        if match is not None:
            codes[match[1]] = None
        start += 3
    return [IN_ASSEMBLY + word for word in dict.fromkeys(_names_in_asm(" ".join(codes)))] if codes else []


def nodes_in(text: str) -> list[str]:
    return [canonical(ref) for ref in pattern(rf"(![0-9]++)|{_STRING_OR_COMMENT}").findall(text) if ref]


def with_nodes(text: str, node_for: Callable[[str], str]) -> str:
    search = pattern(rf"(![0-9]++)|{_STRING_OR_COMMENT}")
    return search.sub(lambda match: node_for(canonical(match[1])) if match[1] else match[0], text)


def renamed(text: str, refs: Mapping[str, str]) -> str:
    search = pattern(rf"(@{NAME})|{_STRING_OR_COMMENT}")
    return search.sub(lambda match: refs.get(canonical(match[1]), match[0]) if match[1] else match[0], text)


def _names_in_asm(code: str) -> list[str]:
    """Each word, also without what an assembler or an object format may put before a name."""
    code = re.sub(r"\\\w\w", " ", code)
    words = re.findall(r"[\w$.]+", code) + re.findall(r"\?[\w$.?@]+", code)
    return words + [re.sub(r"^\$*(?:\.L|[Ll]?_)?", "", word) for word in words]

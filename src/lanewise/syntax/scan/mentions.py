"""Find where the text names symbols and types, without parsing what stands around them."""

from __future__ import annotations

from ...ir.names import canonical
from ...ir.symbol_uses import IN_ASSEMBLY
from ...patterns import pattern
from .characters import after_name, after_spaces, after_word, code_at, end_of_line, is_in_word
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Final

    from mypy_extensions import i64

_STRING_OR_COMMENT: Final = r'"[^"]*+"|;[^\r\n]*+'
_BEFORE_ASSEMBLY: Final = ("sideeffect", "alignstack", "inteldialect", "unwind")


def names_anywhere(sigil: str, text: str, start: i64, end: i64) -> set[str]:
    """Each reference with this sigil as it is written, in strings and comments too."""
    found: set[str] = set()
    while (start := text.find(sigil, start, end)) >= 0:
        after = after_name(text, start + 1, end)
        if after > start + 1:
            found.add(text[start:after])
        # A sigil at the end of a string must not hide the names after it.
        start += 1
    return found


class TypeSearch:
    """Looks for some named types, in any of their spellings."""

    __slots__ = ("refs", "_initials")

    def __init__(self, refs: Iterable[str]) -> None:
        self.refs = set(refs)
        self._initials = "".join({'"', "0", *[ref[1] for ref in self.refs]})

    def may_find(self, text: str, start: i64, end: i64) -> bool:
        """Strings and comments are searched too."""
        while self.refs and (start := text.find("%", start, end) + 1) > 0:
            # Few locals start as a type does, and the others are passed over at little cost.
            if start < end and text[start] in self._initials:
                after = after_name(text, start, end)
                if canonical(text[start - 1 : after]) in self.refs:
                    return True
        return False

    def find(self, text: str, start: int, end: int) -> list[str]:
        """One entry for each mention in code. `start` must be in code."""
        if not self.may_find(text, start, end):
            return []
        return [ref for ref in references("%", text, start, end) if ref in self.refs]


def references(sigil: str, text: str, start: i64, end: i64) -> list[str]:
    """Each one with this sigil that stands in code, in order. `start` must be in code."""
    found: list[str] = []
    if text.find(sigil, start, end) < 0:
        return found
    wanted: i64 = ord(sigil)
    while start < end:
        code: i64 = ord(text[start])
        after: i64 = start + 1
        if code == wanted:
            after = after_name(text, after, end)
            found += [canonical(text[start:after])] if after > start + 1 else []
        elif code == 34 or code == 59:
            after = end_of_line(text, start, end) if code == 59 else max(after, after_name(text, start, end))
        start = after
    return found


def symbols_in(text: str, start: int, end: int) -> list[str]:
    """As `Syntax.symbols_in`."""
    return references("@", text, start, end) + _words_of_assembly(text, start, end)


def possible_symbols(text: str, start: int, end: int) -> set[str]:
    """As `symbols_in`, but faster, since strings and comments are searched too."""
    found = {canonical(each) for each in names_anywhere("@", text, start, end)}
    return found.union(_words_of_assembly(text, start, end))


def _words_of_assembly(text: str, start: int, end: int) -> list[str]:
    codes: dict[str, None] = {}
    while (start := text.find("asm", start, end)) >= 0:
        is_word = not start or not is_in_word(ord(text[start - 1]))
        start += 3
        at = after_spaces(text, start, end)
        while is_word and at > start and text[at : (word := after_word(text, at, end))] in _BEFORE_ASSEMBLY:
            at = after_spaces(text, word, end)
        if is_word and code_at(text, at, end) == 34:
            codes[text[at + 1 : max(at + 1, after_name(text, at, end) - 1)]] = None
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
    first, *escaped = code.split("\\")
    code = " ".join(
        [first, *[each[2:] if after_word(each, 0, min(2, len(each))) == 2 else each for each in escaped]]
    )
    runs = "".join([each if each.isalnum() or each in "_$.?@" else " " for each in code]).split()
    words = " ".join(runs).replace("?", " ").replace("@", " ").split()
    words += [each[each.index("?") :] for each in runs if "?" in each[:-1]]
    return words + [_without_prefix(each.lstrip("$")) for each in words]


def _without_prefix(word: str) -> str:
    return word[2:] if word.startswith((".L", "L_", "l_")) else word.removeprefix("_")

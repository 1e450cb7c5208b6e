"""Find where the text names symbols and types, without parsing what stands around them."""

from __future__ import annotations

from ..ir.names import canonical, is_numbered, name_of
from ..patterns import pattern
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Final

    from ..ir import Module
    from ..ir.function import Global
    from .contents import Contents

_INLINE_ASM: Final = r'\basm(?:\s++(?:sideeffect|alignstack|inteldialect|unwind))*+\s*+"([^"]*+)"'
_LOCAL: Final = pattern(rf"%{NAME}")
# A look ahead consumes nothing, so a sigil at the end of a string cannot hide the names after it.
_ANYWHERE: Final = {sigil: pattern(rf"{sigil}(?=({NAME}))") for sigil in "%@"}
_BUT_NUMBERS: Final = {sigil: pattern(rf"{sigil}(?![1-9])(?=({NAME}))") for sigil in "%@"}
_IN_CODE: Final = {sigil: pattern(rf'({sigil}{NAME})|"[^"]*+"|;[^\r\n]*+') for sigil in "%@"}


class NameSearch:
    """Looks for some references that share a sigil, in any of their spellings."""

    __slots__ = ("_sigil", "_refs", "_quick")

    def __init__(self, sigil: str, refs: Iterable[str]) -> None:
        self._sigil = sigil
        self._refs = set(refs)
        # Most locals are numbers, and most types are not.
        self._quick = (_ANYWHERE if any(map(is_numbered, self._refs)) else _BUT_NUMBERS)[sigil]

    def forget(self, ref: str) -> None:
        self._refs.discard(ref)

    def may_find(self, text: str, start: int, end: int) -> bool:
        """Strings and comments are searched too."""
        names: set[str] = set(self._quick.findall(text, start, end))
        return any(canonical(self._sigil + name) in self._refs for name in names)

    def find(self, text: str, start: int, end: int) -> list[str]:
        """One entry for each mention in code. `start` must be in code."""
        if not self.may_find(text, start, end):
            return []
        found = [canonical(ref) for ref in _IN_CODE[self._sigil].findall(text, start, end) if ref]
        return [ref for ref in found if ref in self._refs]


def symbol_mentions(
    module: Module, contents: Contents, refs: Iterable[str]
) -> dict[str, dict[Global | None, int]]:
    found: dict[str, dict[Global | None, int]] = {ref: {} for ref in refs}
    search, text = NameSearch("@", found), contents.source.text
    names = {name_of(ref).removeprefix("\x01"): ref for ref in found}
    for entity in contents.with_all_asm():
        owner = module.symbols.get(entity.ref)
        places: list[tuple[str, Global | None]] = []
        if entity.kind == "module":
            places = [(names[n], None) for n in _names_in_asm(text[entity.start : entity.end]) if n in names]
        elif entity.kind != "lines":
            split = entity.body_start if entity.kind == "define" else entity.end
            head = search.find(text, entity.start, split)
            if entity.ref in head:
                head.remove(entity.ref)
            places = [(ref, owner if entity.kind == "@" else None) for ref in head]
            places += [(ref, owner) for ref in search.find(text, split, entity.end)]
            if text.find("asm", split, entity.end) >= 0:
                code = " ".join(pattern(_INLINE_ASM).findall(text, split, entity.end))
                places += [(names[n], None) for n in _names_in_asm(code) if n in names]
        for ref, place in places:
            found[ref][place] = found[ref].get(place, 0) + 1
    return found


def _names_in_asm(code: str) -> list[str]:
    """Each word, also without what an assembler or an object format may put before a name."""
    import re

    code = re.sub(r"\\\w\w", " ", code)
    words = re.findall(r"[\w$.]+", code) + re.findall(r"\?[\w$.?@]+", code)
    return words + [re.sub(r"^\$*(?:\.L|[Ll]?_)?", "", word) for word in words]


def type_definitions(module: Module, contents: Contents) -> dict[str, str]:
    """The text that defines each named type, new ones included."""
    text = contents.source.text
    found = {e.ref: text[_after_name(text, e.start) : e.end] for e in contents.entities if e.kind == "%"}
    return found | {type.text: type.body.text for type in module.added_types if type.body}


def _after_name(text: str, start: int) -> int:
    """Past the quotes of a name, or else past its sigil, after which the rest names nothing."""
    return text.index('"', start + 2) + 1 if text[start + 1] == '"' else start + 1


def types_leading_to(definitions: Mapping[str, str], targets: list[str]) -> frozenset[str]:
    """`targets`, and each named type whose definition names one of the result."""
    named_by: dict[str, list[str]] = {}
    if targets:
        for ref, text in definitions.items():
            for inner in _LOCAL.findall(text):
                named_by.setdefault(canonical(inner), []).append(ref)
    reached = set(targets)
    waiting = list(targets)
    while waiting:
        new = [ref for ref in dict.fromkeys(named_by.get(waiting.pop(), ())) if ref not in reached]
        reached.update(new)
        waiting += new
    return frozenset(reached)

"""Find where the text names symbols and types, without parsing what stands around them."""

from __future__ import annotations

import re

from ..ir.names import canonical, name_of
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from ..ir import Module
    from ..ir.function import Global
    from .contents import Contents

_PREFIX = 4
_MAX_PREFIXES = 32
_INLINE_ASM = r'\basm(?:\s++(?:sideeffect|alignstack|inteldialect|unwind))*+\s*+"([^"]*+)"'


class NameSearch:
    """Looks for some references that share a sigil, in any of their spellings."""

    __slots__ = ("_refs", "_quick", "_careful")

    def __init__(self, sigil: str, refs: Iterable[str]) -> None:
        self._refs = frozenset(refs)
        starts = sorted({re.escape(ref[1 : 1 + _PREFIX]) for ref in self._refs} | {'"', "0[0-9]"})
        # Each is tried at every sigil, so many of them would cost more than they save.
        starts = starts if len(starts) <= _MAX_PREFIXES else [""]
        # A look ahead consumes nothing, so a sigil at the end of a string cannot hide the names after it.
        self._quick = re.compile(rf"{sigil}(?={'|'.join(starts)})(?=({NAME}))", re.ASCII)
        self._careful = re.compile(rf'({sigil}{NAME})|"[^"]*+"|;[^\r\n]*+', re.ASCII)

    def may_find(self, text: str, start: int, end: int) -> bool:
        """Strings and comments are searched too."""
        sigil = self._quick.pattern[0]
        return any(canonical(sigil + n) in self._refs for n in set(self._quick.findall(text, start, end)))

    def find(self, text: str, start: int, end: int) -> list[str]:
        """One entry for each mention in code. `start` must be in code."""
        if not self.may_find(text, start, end):
            return []
        found = [canonical(ref) for ref in self._careful.findall(text, start, end) if ref]
        return [ref for ref in found if ref in self._refs]


def symbol_mentions(
    module: Module, contents: Contents, refs: Iterable[str]
) -> dict[str, dict[Global | None, int]]:
    found: dict[str, dict[Global | None, int]] = {ref: {} for ref in refs}
    search, text = NameSearch("@", found), contents.source.text
    names = {name_of(ref).removeprefix("\x01"): ref for ref in found}
    for entity in contents.entities:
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
                code = " ".join(re.findall(_INLINE_ASM, text[split : entity.end]))
                places += [(names[n], None) for n in _names_in_asm(code) if n in names]
        for ref, place in places:
            found[ref][place] = found[ref].get(place, 0) + 1
    return found


def _names_in_asm(code: str) -> list[str]:
    """Each word, also without what an assembler or an object format may put before a name."""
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
            for inner in re.findall(rf"%{NAME}", text, re.ASCII):
                named_by.setdefault(canonical(inner), []).append(ref)
    reached = set(targets)
    waiting = list(targets)
    while waiting:
        new = [ref for ref in dict.fromkeys(named_by.get(waiting.pop(), ())) if ref not in reached]
        reached.update(new)
        waiting += new
    return frozenset(reached)

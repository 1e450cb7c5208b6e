"""Infer how old an LLVM could have written a text.

A sign of version N is a word that every earlier LLVM rejects. Intrinsic names are no sign, since any LLVM
accepts a declaration that it does not know.
"""

from __future__ import annotations

from ...ir.releases import (
    ATTRIBUTES,
    DEBUG_WORDS,
    FIRST_WITH_NUMBERED_ARGUMENTS,
    FIRST_WITH_TYPE,
    WORDS,
    first_with_flag,
)
from .tokens import tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .scanner import Extent
    from .source import Source

# Not every word is looked for, and the commonest come first, because a search that fails reads the whole
# text.
_TELLING: Final = (
    "poison ptr captures splat #dbg_value #dbg_declare nneg disjoint memory noundef mustprogress willreturn "
    "immarg nofree nosync freeze fneg vscale callbr bfloat vscale_range nocallback allockind nofpclass "
    "dead_on_unwind writable range initializes nusw samesign dead_on_return ptrtoaddr nocreateundeforpoison "
    "denormal_fpenv nomerge null_pointer_is_valid byref dso_local_equivalent x86_amx elementtype #dbg_assign "
    "#dbg_label"
)
_OPCODES: Final = {"nneg": "zext", "disjoint": "or", "nusw": "getelementptr", "samesign": "icmp"}
_SIGNS: Final = {
    "inbounds nuw": first_with_flag("getelementptr", "nuw"),
    **{
        word: WORDS.get(word) or ATTRIBUTES.get(word) or first_with_flag(_OPCODES[word], word)
        for word in _TELLING.split()
    },
    **{f"trunc {flag}": first_with_flag("trunc", flag) for flag in ("nuw", "nsw")},
    **{f"{name} (": FIRST_WITH_TYPE[name] for name in ("byval", "sret")},
    **{f"{name}:": DEBUG_WORDS[name] for name in ("spFlags", "nameTableKind")},
    "!DIArgList": DEBUG_WORDS["DIArgList"],
}
_SAMPLE: Final = 1 << 15
# `%0` after one of these is a type.
_BEFORE_TYPES: Final = ("(", "{", ",", "to")


class Signs:
    """Searches only as far as each question needs, and remembers what it has found."""

    __slots__ = ("_source", "_definitions", "_known", "_absent")

    def __init__(self, source: Source, definitions: list[Extent], known: int) -> None:
        self._source = source
        self._definitions = definitions
        self._known = known
        self._absent: set[str] = set()

    def show_at_least(self, version: int) -> bool:
        if self._known < version:
            words = [word for word, since in _SIGNS.items() if since >= version]
            found = next(filter(self._is_near_start, words), None) or next(filter(self.has, words), None)
            if found is None:
                return version <= FIRST_WITH_NUMBERED_ARGUMENTS and self._numbers_an_argument()
            self._known = _SIGNS[found]
        return True

    def _numbers_an_argument(self) -> bool:
        """Often the only sign in the output of Clang 10 and 11."""
        for definition in self._definitions:
            header = self._source.text[definition.start : definition.body_start]
            tokens = tokenize(header) if "%0" in header else []
            for at in range(1, len(tokens) - 1):
                if tokens[at] == "%0" and tokens[at + 1] in ",)" and tokens[at - 1] not in _BEFORE_TYPES:
                    return True
        return False

    def has(self, word: str) -> bool:
        if word in self._absent:
            return False
        if self._is_near_start(word) or self._source.find_word(word, 0, len(self._source.text)) >= 0:
            return True
        self._absent.add(word)
        return False

    def _is_near_start(self, word: str) -> bool:
        start = self._definitions[0].start if self._definitions else 0
        return word not in self._absent and self._source.find_word(word, start, start + _SAMPLE) >= 0

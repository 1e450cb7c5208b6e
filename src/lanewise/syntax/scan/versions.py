"""Infer how old an LLVM could have written a text.

A sign of version N is a word that every earlier LLVM rejects. Intrinsic names are no sign, since any LLVM
accepts a declaration that it does not know.
"""

from __future__ import annotations

from .tokens import tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .scanner import Extent
    from .source import Source

# The commonest come first, because a search that fails reads the whole text.
_SIGNS: Final = {
    "inbounds nuw": 19,
    "poison": 12,
    "ptr": 13,
    "captures": 20,
    "splat": 18,
    "#dbg_value": 19,
    "#dbg_declare": 19,
    "nneg": 18,
    "disjoint": 18,
    "memory": 16,
    "noundef": 11,
    "mustprogress": 12,
    "willreturn": 9,
    "immarg": 9,
    "nofree": 9,
    "nosync": 9,
    "freeze": 10,
    "fneg": 8,
    "spFlags:": 8,
    "vscale": 9,
    "callbr": 9,
    "bfloat": 11,
    "!DIArgList": 13,
    "vscale_range": 13,
    "nocallback": 12,
    "allockind": 15,
    "nofpclass": 17,
    "dead_on_unwind": 18,
    "writable": 18,
    "range": 19,
    "initializes": 19,
    "nusw": 19,
    "trunc nuw": 19,
    "trunc nsw": 19,
    "samesign": 20,
    "dead_on_return": 21,
    "ptrtoaddr": 22,
    "nocreateundeforpoison": 22,
    "denormal_fpenv": 23,
    "nameTableKind:": 8,
    "byval (": 9,
    "nomerge": 11,
    "null_pointer_is_valid": 11,
    "byref": 12,
    "sret (": 12,
    "dso_local_equivalent": 12,
    "x86_amx": 12,
    "elementtype": 13,
    "#dbg_assign": 19,
    "#dbg_label": 19,
}
_SAMPLE: Final = 1 << 15
_FIRST_WITH_NUMBERED_ARGUMENTS: Final = 10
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
                return version <= _FIRST_WITH_NUMBERED_ARGUMENTS and self._numbers_an_argument()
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

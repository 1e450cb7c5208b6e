"""Infer how old an LLVM could have written a text.

A sign of version N is a word that every earlier LLVM rejects. Intrinsic names are no sign, since any LLVM
accepts a declaration that it does not know.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .source import Source

# The commonest come first, because a search that fails reads the whole text.
_SIGNS = {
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
}
_SAMPLE = 1 << 15


class Signs:
    """Searches only as far as each question needs, and remembers what it has found."""

    __slots__ = ("_source", "_code_start", "_known", "_absent")

    def __init__(self, source: Source, code_start: int, known: int) -> None:
        self._source = source
        self._code_start = code_start
        self._known = known
        self._absent: set[str] = set()

    def show_at_least(self, version: int) -> bool:
        if self._known < version:
            words = [word for word, since in _SIGNS.items() if since >= version]
            found = next(filter(self._is_near_start, words), None) or next(filter(self.has, words), None)
            if found is None:
                return False
            self._known = _SIGNS[found]
        return True

    def has(self, word: str) -> bool:
        if word in self._absent:
            return False
        if self._is_near_start(word) or self._source.find_word(word, 0, len(self._source.text)) >= 0:
            return True
        self._absent.add(word)
        return False

    def _is_near_start(self, word: str) -> bool:
        start = self._code_start
        return word not in self._absent and self._source.find_word(word, start, start + _SAMPLE) >= 0

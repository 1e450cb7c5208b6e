"""The comdats that a release rejects. Profile counters have both kinds."""

from __future__ import annotations

from ..ir.entities import Verbatim
from ..ir.releases import WORDS
from ..ir.triples import Triple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Module

_FIRST_WITH_PRIVATE_KEYS: Final = 10


class Comdats:
    __slots__ = ("_version", "_names", "_dissolved")

    def __init__(self, module: Module, version: int) -> None:
        self._version = version
        self._names: set[str] = set()
        self._dissolved: set[str] = set()
        """ELF could only have comdats that are merged. Any other just ties its members' sections together
        for the linker's garbage collector."""
        if version >= WORDS["nodeduplicate"]:
            return
        triple = Triple(module.triple)
        is_elf = bool(module.triple) and (not triple.is_windows or triple.environment.endswith("elf"))
        for each in module.listed_entities():
            if isinstance(each, Verbatim) and each.ref.startswith("$") and not each.removed:
                if is_elf and _is_never_merged(each):
                    self._dissolved.add(each.ref)
                else:
                    self._names.add(each.ref)

    def is_dissolved(self, symbol: str, property: str) -> bool:
        """Whether a property of a symbol names a comdat that goes."""
        if not self._dissolved or not property.startswith("comdat"):
            return False
        return (property[6:].strip("( )") or f"${symbol[1:]}") in self._dissolved

    def needs_entry(self, symbol: str) -> bool:
        """Whether a symbol must be in the symbol table, as a private one is not."""
        return self._version < _FIRST_WITH_PRIVATE_KEYS and f"${symbol[1:]}" in self._names

    def respell(self, comdat: Verbatim) -> None:
        if comdat.ref in self._dissolved:
            comdat.module.remove(comdat)
        elif _is_never_merged(comdat):
            kind = "nodeduplicate" if self._version >= WORDS["nodeduplicate"] else "noduplicates"
            comdat.set_text(f"{comdat.text.rpartition('comdat')[0]}comdat {kind}")


def _is_never_merged(comdat: Verbatim) -> bool:
    return comdat.text.rpartition("comdat")[2].strip() in ("nodeduplicate", "noduplicates")

"""One object for each type and constant, kept only while a module or the program holds it."""

from __future__ import annotations

from _thread import allocate_lock
from weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LOCK: Final = allocate_lock()
_SPARE_ENTRIES: Final = 64


class InternTable:
    """Threads may share it. A key must not hold a type or a constant, which it would keep alive: use `id`."""

    __slots__ = ("_entries", "_limit")

    def __init__(self) -> None:
        self._entries: dict[object, ref[object]] = {}
        self._limit = _SPARE_ENTRIES

    def get(self, key: object) -> object:
        entry = self._entries.get(key)
        return None if entry is None else entry()

    def add(self, key: object, made: object) -> object:
        """`made`, unless another thread has just added its equal."""
        with _LOCK:
            found = self.get(key)
            if found is not None:
                return found
            if len(self._entries) >= self._limit:
                self._entries = {each: entry for each, entry in self._entries.items() if entry() is not None}
                self._limit = 2 * len(self._entries) + _SPARE_ENTRIES
            self._entries[key] = ref(made)
        return made

"""The order of a module's entities."""

from __future__ import annotations

from .entities import FUNCTIONS, HEADER, METADATA_NODES, TYPES
from .function import Function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .entities import Entity


class EntityList:
    """Those of the input keep their order, and stay listed when removed. A new one joins its section.

    New types, intrinsics and tables are sorted by name, so that the text does not depend on which pass or
    function needed one first.
    """

    __slots__ = ("_read", "_added")

    def __init__(self) -> None:
        self._read: list[Entity] = []
        self._added: list[Entity] = []

    def add(self, entity: Entity) -> None:
        (self._added if entity.start < 0 else self._read).append(entity)

    def reset(self, entities: Sequence[Entity]) -> None:
        self._read, self._added = list(entities), []

    def in_order(self) -> list[Entity]:
        ordered, at = [], 0
        places: dict[int, int] = {}
        for entity in sorted([each for each in self._added if not each.removed], key=_rank):
            if entity.section not in places:
                places[entity.section] = max(at, self._place(entity.section))
            ordered += self._read[at : places[entity.section]]
            ordered.append(entity)
            at = places[entity.section]
        return ordered + self._read[at:]

    def _place(self, section: int) -> int:
        read = self._read
        if section == HEADER:
            return 0
        if section == FUNCTIONS:
            ends = [
                at + 1 for at, each in enumerate(read) if isinstance(each, Function) and each.body_start >= 0
            ]
            if ends:
                return ends[-1]
        later = (at for at, each in enumerate(read) if each.section > section)
        return len(read) if section == METADATA_NODES else next(later, len(read))


def _rank(entity: Entity) -> tuple[int, str]:
    is_sorted = entity.section == TYPES or entity.ref.startswith(("@llvm.", "@lanewise."))
    return entity.section, entity.ref if is_sorted else ""

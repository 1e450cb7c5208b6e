"""Which types lead to a vector, also through named types and typed pointers."""

from __future__ import annotations

from ..ir import IntType, VectorType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..ir import Type


class Reach:
    """Which types lead to a vector or an integer that `is_target` accepts, by way of types that `is_open`
    accepts."""

    __slots__ = ("_is_target", "_is_open", "_answers")

    def __init__(self, is_target: Callable[[Type], bool], is_open: Callable[[Type], bool]) -> None:
        self._is_target = is_target
        self._is_open = is_open
        self._answers: dict[Type, bool] = {}

    def leads(self, root: Type) -> bool:
        if root not in self._answers:
            self._explore(root)
        return self._answers[root]

    def any_leads(self, types: Iterable[Type]) -> bool:
        return any(map(self.leads, types))

    def _explore(self, root: Type) -> None:
        """Typed pointers make cycles, so the answer spreads backwards from the vectors."""
        answers, found = self._answers, [root]
        holders: dict[Type, list[Type]] = {root: []}
        leading = []
        for type in found:
            if answers.get(type) or (isinstance(type, (VectorType, IntType)) and self._is_target(type)):
                leading.append(type)
            elif type not in answers and self._is_open(type):
                for inner in type.subtypes:
                    if inner not in holders:
                        found.append(inner)
                    holders.setdefault(inner, []).append(type)
        answers.update(dict.fromkeys(found, False))
        for type in leading:
            if not answers[type]:
                answers[type] = True
                leading += holders[type]

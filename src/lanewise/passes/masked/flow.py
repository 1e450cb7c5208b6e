"""The blocks that an expansion writes, and what the calls of one old block share."""

from __future__ import annotations

from ...ir.rewriting.flow import Flow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Value


class MaskedFlow(Flow):
    __slots__ = ("masks",)

    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.masks: dict[Value, tuple[Value, Value | None]] = {}
        """Masks that earlier calls of the same old block have frozen, and each as an integer if it was."""

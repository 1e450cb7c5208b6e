"""Facts about a function or a module. `known_bits` and `demand` are packages of their own."""

from __future__ import annotations

from ..lazy import on_first_use

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .call_graph import CallGraph
    from .control_flow import Dominators, predecessors, reverse_post_order
    from .effects import is_removable
    from .loops import Loop, LoopInfo

__all__ = [
    "CallGraph",
    "Dominators",
    "Loop",
    "LoopInfo",
    "is_removable",
    "predecessors",
    "reverse_post_order",
]

# The module of each name.
_HOMES = {
    **dict.fromkeys(("Dominators", "predecessors", "reverse_post_order"), "control_flow"),
    **dict.fromkeys(("Loop", "LoopInfo"), "loops"),
    "CallGraph": "call_graph",
    "is_removable": "effects",
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(globals(), _HOMES)

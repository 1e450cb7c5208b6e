"""The metadata attached to an instruction that a release would reject, or take for more than it says."""

from __future__ import annotations

from ..ir import attachments
from ..ir.releases import WORDS
from .debug_words import KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Instruction, Module

# Before it, to break one of these was undefined behaviour, and not just poison.
_FIRST_WITH_POISON_METADATA: Final = 17
_POISONING: Final = ("range", "nonnull", "align")
# Before it, a loop that is unrolled shares the scopes that hold for one iteration.
_FIRST_WITH_SCOPE_DECLARATIONS: Final = 12


class AttachmentFilter:
    __slots__ = ("_module", "_version", "_dropped", "_doubtful")

    def __init__(self, module: Module, version: int) -> None:
        self._module = module
        self._version = version
        self._dropped = (
            {"DIAssignID"}
            if version < KINDS["DIAssignID"] or (version < 19 and module.syntax.shows_at_least(19))
            else set()
        )
        self._dropped.update(["annotation"] * (version < 17))
        if version < _FIRST_WITH_SCOPE_DECLARATIONS and module.function(
            "llvm.experimental.noalias.scope.decl"
        ):
            self._dropped.update(("alias.scope", "noalias"))
        self._doubtful = ["prof", "dereferenceable"] * (version < 22)
        # Any text with opaque pointers may be that new.
        if version < _FIRST_WITH_POISON_METADATA and module.syntax.shows_at_least(WORDS["ptr"]):
            self._doubtful += _POISONING
        self._doubtful = [f"!{each}" for each in (*self._dropped, *self._doubtful)]

    def filter(self, instruction: Instruction) -> None:
        attached = instruction.attached
        if any(each in attached for each in self._doubtful):
            nodes = attachments.nodes_by_kind(attached)
            dropped = [
                kind for kind in nodes if kind in self._dropped or self._is_wrong(instruction, kind, nodes)
            ]
            if dropped:
                instruction.set_attachments(attachments.without(attached, dropped))

    def _is_wrong(self, instruction: Instruction, kind: str, nodes: dict[str, str]) -> bool:
        if kind in _POISONING:
            return f"!{kind}" in self._doubtful and ("noundef" not in nodes or instruction.type.lanes > 0)
        if kind == "prof":
            return self.is_unknown_profile(nodes[kind]) or (
                instruction.opcode == "invoke" and self._version < 11
            )
        return kind.startswith("dereferenceable") and instruction.opcode != "load" and self._version < 10

    def is_unknown_profile(self, node: str) -> bool:
        return self._version < 22 and self._module.metadata_node(node).body.startswith('!{!"unknown"')

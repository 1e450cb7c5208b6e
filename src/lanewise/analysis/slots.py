"""See through the stack slots in which unoptimised code keeps its integers.

    store i32 0, ptr %i    ...    store i32 %next, ptr %i    ...    %v = load i32, ptr %i

Here %v stands for a Merge of 0 and %next: the PHI that promoting the slot would make.
"""

from __future__ import annotations

from ..ir import Instruction, IntType, Value, undef
from .control_flow import predecessors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Block, Function, Type

_MERGES_PER_INSTRUCTION = 16


class Merge(Value):
    """What a slot holds on entry to a block."""

    __slots__ = ("block", "incoming", "_type")

    def __init__(self, block: Block, type: Type) -> None:
        self.block = block
        self.incoming: list[tuple[Value, Block]] = []
        self._type = type

    @property
    def ref(self) -> str:
        return "%merge"

    @property
    def type(self) -> Type:
        return self._type


class Slots:
    __slots__ = ("sources", "_function", "_positions", "_seen", "_same", "_budget")

    def __init__(self, function: Function) -> None:
        self.sources = predecessors(function)
        self._function = function
        self._positions = {instruction: at for at, instruction in enumerate(function.instructions)}
        self._seen: set[Value] = set()
        self._same: dict[Value, Value] = {}
        self._budget = _MERGES_PER_INSTRUCTION * len(self._positions)
        """Many slots that each live through many blocks would take quadratic time. The later ones stay."""

    def resolve(self, value: Value) -> Value:
        """The value that a load from a private slot gives, which dominates it; else `value` itself."""
        path: list[Value] = []
        while True:
            if isinstance(value, Instruction) and value.opcode == "load" and value.block is not None:
                slot = value.operands[0]
                if slot not in self._seen:
                    self._seen.add(slot)
                    self._promote(slot, value.type)
            if value not in self._same:
                return self._shorten(path, value)
            path.append(value)
            value = self._same[value]

    def _find(self, value: Value) -> Value:
        path = []
        while value in self._same:
            path.append(value)
            value = self._same[value]
        return self._shorten(path, value)

    def _shorten(self, path: list[Value], end: Value) -> Value:
        for each in path:
            self._same[each] = end
        return end

    def _equate(self, value: Value, other: Value) -> None:
        # Unreachable code may store what it is about to load.
        if self._find(other) is not value:
            self._same[value] = other

    def _promote(self, slot: Value, type: Type) -> None:
        if not (isinstance(slot, Instruction) and slot.opcode == "alloca" and isinstance(type, IntType)):
            return
        users = self._function.users(slot) if self._budget > 0 else []
        if not all(user in self._positions and self._is_plain_use(user, type) for user in users):
            return
        merges: dict[Block, Merge] = {}
        at_end: dict[Block, Value] = {}
        for user in sorted(users, key=self._positions.__getitem__):
            block = user.block
            if block is None or user.opcode == "bitcast":
                continue
            if user.opcode != "load":
                at_end[block] = user.operands[0] if user.opcode == "store" else undef(type)
                continue
            if block not in at_end and block not in merges:
                merges[block] = Merge(block, type)
            self._equate(user, at_end.get(block) or merges[block])
        waiting = list(merges.values())
        for merge in waiting:
            for source in self.sources[merge.block]:
                if source not in at_end and source not in merges:
                    merges[source] = Merge(source, type)
                    waiting.append(merges[source])
                merge.incoming.append((at_end.get(source) or merges[source], source))
            self._budget -= len(merge.incoming)
        self._drop_trivial(waiting)

    def _is_plain_use(self, user: Instruction, type: Type) -> bool:
        """A lifetime marker only makes the contents undefined, which any value refines."""
        if user.opcode in ("load", "store"):
            moved = user if user.opcode == "load" else user.operands[0]
            return user.form.is_simple_access and moved.type is type
        markers = self._function.users(user) if user.opcode == "bitcast" else [user]
        return all(marker.callee.startswith("llvm.lifetime.") for marker in markers)

    def _drop_trivial(self, merges: list[Merge]) -> None:
        """Replace each merge of a single value by that value, as Braun and others do."""
        users: dict[Value, list[Merge]] = {}
        for merge in merges:
            for value, _ in merge.incoming:
                users.setdefault(self._find(value), []).append(merge)
        while merges:
            merge = merges.pop()
            others = {self._find(value) for value, _ in merge.incoming} - {merge}
            if len(others) == 1 and merge not in self._same:
                only = self._same[merge] = others.pop()
                # Only a merge that used both can have become trivial, so the shorter list will do.
                few, many = sorted((users.pop(merge, []), users.pop(only, [])), key=len)
                merges += few
                many += few
                users[only] = many
                if isinstance(only, Merge) and only.incoming:
                    merges.append(only)

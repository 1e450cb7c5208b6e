"""The integer comparisons that are sure to have held when control reaches a block or takes an edge."""

from __future__ import annotations

from ..ir import I1, Block, Constant, Instruction, Int, IntType
from .control_flow import Dominators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Value
    from .slots import Slots

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_MAX_CONDITIONS = 16
_MAX_GUARDS = 32


class Guard:
    """`value + offset` has a relation, such as "lt", to `bound`. `through` is an extension in between."""

    __slots__ = ("relation", "unsigned", "bound", "offset", "through")

    def __init__(
        self, relation: str, unsigned: bool, bound: Value, offset: int = 0, through: str = ""
    ) -> None:
        self.relation = relation
        self.unsigned = unsigned
        self.bound = bound
        self.offset = offset
        self.through = through


class Guards:
    """Branching on undef or poison is undefined, so a guard holds at every use of its value."""

    __slots__ = ("dominators", "_slots", "_on_edges", "_in_blocks")

    def __init__(self, function: Function, slots: Slots) -> None:
        self.dominators = Dominators(function)
        self._slots = slots
        self._on_edges: dict[tuple[Value, Block, Block], list[Guard]] = {}
        self._in_blocks: dict[Value, dict[Block, list[Guard]]] = {}
        for block in function.blocks:
            branch = block.terminator
            if branch.opcode == "br" and len(branch.operands) == 3:
                condition, if_true, if_false = branch.operands
                if if_true is not if_false and isinstance(if_true, Block) and isinstance(if_false, Block):
                    self._learn(condition, True, block, if_true)
                    self._learn(condition, False, block, if_false)

    def of(self, value: Value, block: Block, successor: Block | None = None) -> list[Guard]:
        """The guards on a value in a block, and on its edge to `successor` if that is given."""
        found = list(self._on_edges.get((value, block, successor), ())) if successor else []
        guarded = self._in_blocks.get(value, {})
        if len(guarded) <= _MAX_GUARDS:
            for start, guards in guarded.items():
                if self.dominators.dominates(start, block):
                    found += guards
            return found
        for _ in range(_MAX_GUARDS):
            found += guarded.get(block, ())
            if block not in self.dominators.parent:
                break
            block = self.dominators.parent[block]
        return found

    def _learn(self, condition: Value, holds: bool, source: Block, target: Block) -> None:
        waiting = [(condition, holds)]
        for _ in range(_MAX_CONDITIONS):
            if not waiting:
                return
            condition, holds = waiting.pop()
            if not isinstance(condition, Instruction) or condition.type is not I1:
                continue
            opcode, operands = condition.opcode, condition.operands
            if opcode == "icmp" and isinstance(operands[0].type, IntType):
                predicate = condition.form.predicate
                relation = predicate[-2:] if holds else _OPPOSITE[predicate[-2:]]
                left, right = map(self._slots.resolve, operands)
                self._compare(left, Guard(relation, predicate[0] == "u", right), source, target)
                self._compare(right, Guard(_MIRRORED[relation], predicate[0] == "u", left), source, target)
            elif opcode == ("and" if holds else "or"):
                waiting += [(operand, holds) for operand in operands]
            elif opcode == "xor" and isinstance(operands[1], Int):
                waiting.append((operands[0], holds != bool(operands[1].value)))
            elif opcode == "select":
                other, decided = (operands[1], operands[2]) if holds else (operands[2], operands[1])
                if isinstance(decided, Int) and bool(decided.value) != holds:
                    waiting += [(operands[0], holds), (other, holds)]

    def _compare(self, value: Value, guard: Guard, source: Block, target: Block) -> None:
        self._add(value, guard, source, target)
        if isinstance(value, Instruction) and value.opcode in ("add", "sext", "zext"):
            last = value.operands[-1]
            inner = Guard(guard.relation, guard.unsigned, guard.bound)
            if value.opcode != "add":
                inner.through = value.opcode
            elif isinstance(last, Int):
                inner.offset = last.signed
            else:
                return
            self._add(self._slots.resolve(value.operands[0]), inner, source, target)

    def _add(self, value: Value, guard: Guard, source: Block, target: Block) -> None:
        if not isinstance(value, Constant):
            self._on_edges.setdefault((value, source, target), []).append(guard)
            if len(self._slots.sources[target]) == 1:
                self._in_blocks.setdefault(value, {}).setdefault(target, []).append(guard)

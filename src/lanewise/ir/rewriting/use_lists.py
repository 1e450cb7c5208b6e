"""Who uses each local value of one function."""

from __future__ import annotations

from ..constants import Constant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..instructions import Instruction
    from ..values import Value


class UseLists:
    """Each user with how often it uses the value. Debug records are kept apart."""

    __slots__ = ("users", "debug_users")

    def __init__(self) -> None:
        self.users: dict[Value, dict[Instruction, int]] = {}
        self.debug_users: dict[Value, dict[Instruction, int]] = {}

    def add(self, instruction: Instruction) -> None:
        table = self.debug_users if instruction.outline.opcode == "debug" else self.users
        for value in instruction.inputs:
            if not isinstance(value, Constant):
                counts = table.get(value)
                if counts is None:
                    table[value] = {instruction: 1}
                else:
                    counts[instruction] = counts.get(instruction, 0) + 1

    def remove(self, instruction: Instruction) -> None:
        table = self.debug_users if instruction.outline.opcode == "debug" else self.users
        for value in instruction.inputs:
            if value in table:
                table[value].pop(instruction, None)

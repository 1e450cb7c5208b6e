"""Instructions, decoded on first use, and the edits that act on one."""

from __future__ import annotations

from .constants import Constant
from .errors import IRError
from .forms import Form
from .types import compatible
from .values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence
    from typing import Final

    from mypy_extensions import i32

    from .forms import Outline
    from .function import Block, Function
    from .types import Type


class Instruction(Value):
    """An instruction of any opcode. `match` takes it apart: `case Instruction("add", [x, Int(0)])`.

    `opcode`, `callee`, `inputs` and the metadata cost nothing. `form`, `type` and `operands` decode it.
    """

    __slots__ = ("outline", "inputs", "attached", "source", "edited", "mark", "block")
    # Without `Final`, mypyc would make this an attribute of each instance, and `match` would fail.
    __match_args__: Final = ("opcode", "operands")

    def __init__(
        self, outline: Outline, inputs: list[Value], ref: str = "", attached: str = "", source: str = ""
    ) -> None:
        self.outline = outline
        self.inputs = inputs
        """Every local value and block that it uses. Constants are listed too once it is decoded."""
        self.ref = ref
        self.attached = attached
        """Its metadata, as text to hand from one instruction to another. See `metadata_among`."""
        self.source = source
        self.edited = False
        self.mark: i32 = 0
        """A sweep's own note, from `Module.new_mark`. It serves as a set, and is many times faster."""
        self.block: Block | None = None
        """None before it is placed and after it is erased."""

    def __str__(self) -> str:
        if self.block is None:
            return f"{self.ref} = {self.opcode}" if self.ref else self.opcode
        return self.function.module.decoder.write_instruction(self)

    @property
    def opcode(self) -> str:
        return self.outline.opcode

    @property
    def callee(self) -> str:
        return self.outline.callee

    @property
    def is_terminator(self) -> bool:
        return self.outline.ends_block

    @property
    def function(self) -> Function:
        return self._home().function

    @property
    def type(self) -> Type:
        return (self.outline.form or self.function.module.decoder.read_form(self)).type

    @property
    def form(self) -> Form:
        outline = self.outline
        return outline if isinstance(outline, Form) else self._decode()

    @property
    def operands(self) -> list[Value]:
        """Not to be changed. In the order that `Form` describes; a debug instruction has only its locals."""
        if not isinstance(self.outline, Form):
            self._decode()
        return self.inputs

    @property
    def arguments(self) -> list[Value]:
        """Those of a call."""
        call = self.form.call
        return self.inputs[1 : 1 + len(call.argument_attributes)] if call else []

    def _decode(self) -> Form:
        outline = self.outline
        form = outline.form or self.function.module.decoder.read_form(self)
        operands = self.inputs.copy() if outline.constants else self.inputs
        for index, constant in outline.constants:
            operands.insert(index, constant)
        self.check_operands(form, operands)
        self.outline, self.inputs = form, operands
        return form

    def check_operands(self, form: Form, operands: list[Value]) -> None:
        types = form.operand_types
        for index in range(min(len(operands), len(types))):
            operand, expected = operands[index], types[index]
            if operand.type is not expected and not compatible(operand.type, expected):
                raise self.function.module.decoder.type_error(self, operand, expected)

    @property
    def metadata(self) -> dict[str, str]:
        """Each attachment's node by its kind, such as {"dbg": "!7"}."""
        if self.outline.opcode == "debug":
            return {}
        found: dict[str, str] = {}
        kind = ""
        for entry in self.attached.partition(";")[0].split(", !")[1:]:
            # An inline node may hold commas itself; what follows one of those is no kind and node.
            head, _, node = entry.partition(" ")
            if node.startswith("!") and _is_closed(found.get(kind, "")):
                kind = head
                found[kind] = node.rstrip()
            elif kind:
                found[kind] += ", !" + entry
        return found

    def metadata_among(self, kinds: Container[str]) -> str:
        """A value for `attached` that holds this instruction's attachments of the given kinds."""
        attached = self.attached
        if not attached or self.outline.opcode == "debug":
            return ""
        if attached[-1].isdigit() and ";" not in attached and "(" not in attached and "{" not in attached:
            # Only references to nodes, as LLVM writes them.
            return "".join(
                [", !" + each for each in attached.split(", !") if each.partition(" ")[0] in kinds]
            )
        return "".join([f", !{kind} {node}" for kind, node in self.metadata.items() if kind in kinds])

    @property
    def location(self) -> str:
        """A value for `attached` that holds only the debug location."""
        attached = self.attached
        if attached.startswith(", !dbg !") and attached[8:].isdecimal():
            return attached
        return self.metadata_among(("dbg",)) if "!dbg" in attached else ""

    def keep_metadata(self, kinds: Container[str]) -> None:
        self.attached = self.metadata_among(kinds)
        self._touch()

    def set_operand(self, index: int, value: Value) -> None:
        operands = list(self.operands)
        self._check_usable((value,))
        if not compatible(value.type, operands[index].type):
            raise IRError(
                f"cannot put {value.type} {value.ref} in place of a {operands[index].type} in: {self}"
            )
        operands[index] = value
        self.set_inputs(operands)

    def rewrite(self, form: Form, operands: Sequence[Value] | None = None) -> None:
        """Give it another form of the same type, and perhaps other operands. Its users stay."""
        inputs = list(self.operands if operands is None else operands)
        self._check_usable(inputs)
        if not compatible(form.type, self.type):
            raise IRError(f"cannot change the type to {form.type} in: {self}")
        if len(inputs) != len(form.operand_types):
            raise IRError(f"{form.opcode} needs {len(form.operand_types)} operands here: {self}")
        self.check_operands(form, inputs)
        self.outline = form
        self.set_inputs(inputs)

    def _check_usable(self, values: Sequence[Value]) -> None:
        if self.block is not None and self.block.function.module.checks_edits:
            from .edit_checks import check_operand

            for value in values:
                check_operand(self, value)

    def set_inputs(self, inputs: list[Value]) -> None:
        """Replace `inputs` by as many values of the same types, unchecked."""
        uses = self.block.function.uses if self.block else None
        if uses is not None:
            uses.remove(self)
        self.inputs = inputs
        if uses is not None:
            uses.add(self)
        self._touch()

    def replace_with(self, value: Value) -> None:
        """Make every user use `value` instead, and erase this."""
        self.function.replace_uses(self, value)
        self.erase()

    def erase(self) -> None:
        """Remove an instruction that has no users. Debug notes about it lose their location."""
        block = self._home()
        function = block.function
        if self.ref:
            for user in function.users(self):
                if user is not self:
                    raise IRError(f"cannot erase {self.ref}, which is still used by: {user}")
            function.forget_debug_value(self)
        if function.uses is not None:
            function.uses.remove(self)
        block.unlink(self)

    def insert_before(self, new: Instruction) -> None:
        """Place a new instruction directly before this one."""
        self._home().link_before(self, new)

    def _home(self) -> Block:
        if self.block is None:
            raise IRError(f"{self} is not in a function")
        return self.block

    def _touch(self) -> None:
        self.edited = True
        if self.block is not None:
            self.block.function.changed = True


def _is_closed(node: str) -> bool:
    return node.count("(") + node.count("{") == node.count(")") + node.count("}")


class UseLists:
    """Who uses each local value of one function, and how often. Debug instructions are kept apart."""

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

"""Functions and their blocks.

There are two ways to edit. Single edits (`Instruction.erase`, `set_operand`, `insert_before`,
`Function.replace_uses`) take effect at once and keep the use lists true. Sweeps (`Block.set_instructions`,
`Function.substitute`) need no use lists and drop them, which is faster when much changes.
"""

from __future__ import annotations

from .constants import undef
from .errors import IRError
from .forms import Form
from .instructions import Instruction, UseLists
from .opcodes import PADS
from .types import LABEL, compatible
from .values import Value, attribute_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from mypy_extensions import i32

    from .errors import Error
    from .forms import Outline
    from .module import Module
    from .types import FunctionType, Type
    from .values import Argument


class Block(Value):
    """A basic block. As a value, it is a label."""

    __slots__ = ("function", "source", "implicit", "edited", "_instructions", "_inserted", "_stale")

    def __init__(self, function: Function, ref: str, source: str | None = None) -> None:
        self.function = function
        self.ref = ref
        self.source = source
        """The label's text, with the comments and blank lines above it; None for a new block."""
        self.implicit = False
        """Whether the text gives it no label, so that its position numbers it."""
        self.edited = False
        self._instructions: list[Instruction] = []
        # Single edits are noted, and applied together when the list is next read, to keep each O(1).
        self._inserted: dict[Instruction, list[Instruction]] | None = None
        self._stale = False

    @property
    def type(self) -> Type:
        return LABEL

    @property
    def instructions(self) -> list[Instruction]:
        """Not to be changed. Edits make a new list, so it is safe to edit while looping over this one."""
        if self._stale:
            self._instructions, self._inserted, self._stale = self._merged(), None, False
        return self._instructions

    def _merged(self) -> list[Instruction]:
        merged, inserted = [], self._inserted
        stack = self._instructions[::-1]
        while stack:
            instruction = stack.pop()
            if inserted and instruction in inserted:
                stack.append(instruction)
                stack += inserted.pop(instruction)[::-1]
            elif instruction.block is self:
                merged.append(instruction)
        return merged

    @property
    def terminator(self) -> Instruction:
        last = self._instructions[-1]
        return last if last.block is self else self.instructions[-1]

    @property
    def successors(self) -> list[Block]:
        """One entry for each edge."""
        return [value for value in self.terminator.inputs if isinstance(value, Block)]

    @property
    def phis(self) -> list[Instruction]:
        found = []
        for instruction in self.instructions:
            if instruction.outline.opcode != "phi":
                break
            found.append(instruction)
        return found

    @property
    def insertion_point(self) -> Instruction | None:
        """The first instruction that other code may precede. A `catchswitch` block has none."""
        instructions, start = self.instructions, len(self.phis)
        for index in range(start, len(instructions)):
            opcode = instructions[index].opcode
            if opcode != "debug":
                start = index + 1 if opcode in PADS else start
                break
        return instructions[start] if start < len(instructions) else None

    def set_instructions(self, instructions: list[Instruction]) -> None:
        """Replace the contents in one sweep. The caller sees to it that those left out have no users."""
        for instruction in self.instructions:
            if instruction.block is self:
                instruction.block = None
        for instruction in instructions:
            instruction.block = self
        self._instructions = instructions
        self.function.changed = True
        self.function.uses = None

    def append(self, new: Instruction) -> None:
        self._adopt(new, None)
        self._instructions.append(new)

    def link_before(self, anchor: Instruction, new: Instruction) -> None:
        self._adopt(new, anchor)
        if self._inserted is None:
            self._inserted = {}
        self._inserted.setdefault(anchor, []).append(new)
        self._stale = True

    def unlink(self, instruction: Instruction) -> None:
        instruction.block = None
        self._stale = self.function.changed = True

    def _adopt(self, new: Instruction, anchor: Instruction | None) -> None:
        if new.block is not None:
            raise IRError(f"already in a block: {new}")
        if self.function.module.checks_edits:
            from .edit_checks import check_placement

            check_placement(self, new, anchor)
        if self._stale and new.source:
            # It may have been erased from this very block, whose list still holds it.
            self._instructions = self.instructions
        new.block = self
        self.function.changed = True
        if self.function.uses is not None:
            self.function.uses.add(new)

    def split_before(self, instruction: Instruction, name: str = "split") -> Block:
        """Move `instruction` and all after it to a new block that this one falls into, and return that."""
        if instruction.block is not self or instruction.opcode == "phi" or instruction.opcode in PADS:
            raise IRError(f"cannot split {self.ref} before: {instruction}")
        function, instructions = self.function, self.instructions
        index = instructions.index(instruction)
        tail = Block(function, f"%{name}")
        self.set_instructions(
            [*instructions[:index], Instruction(Form("br", (LABEL,)), [tail], "", instruction.location)]
        )
        tail.set_instructions(instructions[index:])
        function.blocks.insert(function.blocks.index(self) + 1, tail)
        function.redirect_phis({self: tail})
        return tail


class Signature:
    """A function's header. Attributes are kept as text."""

    __slots__ = ("type", "arguments", "prefix", "attributes", "address_space")

    def __init__(
        self,
        type: FunctionType,
        arguments: list[Argument],
        prefix: tuple[str, ...] = (),
        attributes: tuple[str, ...] = (),
        address_space: int = 0,
    ) -> None:
        self.type = type
        self.arguments = arguments
        self.prefix = prefix
        """All before the result type: linkage, calling convention, the result's attributes."""
        self.attributes = attributes
        """All after the arguments; `Function.attributes` has the groups expanded."""
        self.address_space = address_space


class Global:
    """A function or a global variable. `start` and `end` give its text in the input; -1 if it is new."""

    __slots__ = ("module", "ref", "name", "start", "end", "changed")

    def __init__(self, module: Module, ref: str, name: str, start: int, end: int) -> None:
        self.module = module
        self.ref = ref
        self.name = name
        self.start = start
        self.end = end
        self.changed = False

    def __repr__(self) -> str:
        return self.ref


class Function(Global):
    """A definition or a declaration. Its header and its body are each read on first use."""

    __slots__ = (
        "body_start",
        "uses",
        "implicit_numbers",
        "new_header",
        "margins",
        "as_read",
        "_signature",
        "_blocks",
    )

    def __init__(
        self,
        module: Module,
        ref: str,
        name: str,
        start: int = -1,
        end: int = -1,
        body_start: int = -1,
        signature: Signature | None = None,
    ) -> None:
        super().__init__(module, ref, name, start, end)
        self.body_start = body_start
        self.uses: UseLists | None = None
        self.implicit_numbers = False
        """Whether the text numbers some value only by its position."""
        self.new_header = False
        self.margins = ("", "")
        """The text on the line of the opening brace, and that after the last instruction's line."""
        self.as_read: list[Instruction] = []
        """The instructions of the input in order, erased ones too, from which positions are worked out."""
        self._signature = signature
        self._blocks: list[Block] | None = None

    @property
    def is_declaration(self) -> bool:
        return self.body_start < 0

    @property
    def signature(self) -> Signature:
        if self._signature is None:
            self._signature = self.module.decoder.read_signature(self)
        return self._signature

    def set_signature(self, signature: Signature) -> None:
        """Give a definition another header, whose arguments have names of their own, not numbers. The
        caller sees to the body and to every call."""
        # The body must be read while its arguments are the old ones, and is numbered from 0 again.
        self.set_blocks(self.blocks)
        self._signature, self.new_header, self.implicit_numbers = signature, True, True

    @property
    def type(self) -> FunctionType:
        return self.signature.type

    @property
    def arguments(self) -> list[Argument]:
        return self.signature.arguments

    @property
    def attributes(self) -> tuple[str, ...]:
        return self.module.resolve_attributes(self.signature.attributes)

    def attribute(self, name: str) -> str | None:
        """A function attribute's value without quotes; "" if it has none, and None if it is absent."""
        attributes = self.attributes
        value = attribute_value(attributes, name)
        if value is None:
            value = attribute_value(attributes, f'"{name}"')
        return None if value is None else value.strip('"')

    @property
    def blocks(self) -> list[Block]:
        """In layout order, the entry first."""
        if self._blocks is None:
            self._blocks = [] if self.is_declaration else self.module.decoder.read_body(self)
        return self._blocks

    def set_blocks(self, blocks: list[Block]) -> None:
        self._blocks, self.changed, self.uses = blocks, True, None

    @property
    def instructions(self) -> list[Instruction]:
        """A new list of all of them, in layout order."""
        found: list[Instruction] = []
        for block in self.blocks:
            found += block.instructions
        return found

    def outlines(self) -> list[Outline]:
        """Those of its instructions, each once."""
        found, seen = [], self.module.new_mark()
        for block in self.blocks:
            for instruction in block.instructions:
                if instruction.outline.mark != seen:
                    instruction.outline.mark = seen
                    found.append(instruction.outline)
        return found

    @property
    def size(self) -> int:
        """How many instructions it has."""
        return sum(len(block.instructions) for block in self.blocks)

    def may_spell_vector(self) -> bool:
        """False only if no instruction spells a vector type. This does not read the body."""
        if self.start < 0:
            return "<" in self.type.text
        return self.changed or self.module.decoder.source_mentions_vector(self)

    def may_allocate_struct(self) -> bool:
        """False only if no alloca holds a struct or an array of structs. This does not read the body."""
        return self.changed or self.module.decoder.source_allocates_struct(self)

    def calls_given_structs(self) -> dict[str, str] | None:
        """For each struct alloca, the text of a call to an ordinary function that is given its address.

        None unless each plainly has one. This does not read the body.
        """
        return None if self.changed else self.module.decoder.source_calls_given_structs(self)

    def may_call(self, prefix: str) -> bool:
        """False only if it calls nothing whose name starts with `prefix`. This does not read the body."""
        return self.changed or self.module.decoder.source_calls(self, prefix)

    def may_spell(self, word: str) -> bool:
        """False only if no instruction holds this keyword. This does not read the body."""
        return self.changed or self.module.decoder.source_spells(self, word)

    def error(self, value: Value | None, message: str) -> Error:
        """An error to raise about one of its instructions or blocks, with its position in the input."""
        return self.module.decoder.error(self, value, message)

    def use_lists(self) -> UseLists:
        if self.uses is None:
            self.uses = UseLists()
            for instruction in self.instructions:
                self.uses.add(instruction)
        return self.uses

    def users(self, value: Value) -> list[Instruction]:
        """The instructions that use a local value, each once, debug instructions apart."""
        return list(self.use_lists().users.get(value, ()))

    def debug_users(self, value: Value) -> list[Instruction]:
        return list(self.use_lists().debug_users.get(value, ()))

    def has_one_use(self, value: Value) -> bool:
        """`add %a, %a` is two uses of `%a`."""
        counts = self.use_lists().users.get(value, {})
        return len(counts) == 1 and sum(counts.values()) == 1

    def replace_uses(self, old: Value, new: Value) -> None:
        """Make all users of a local value, debug instructions too, use another."""
        if self.module.checks_edits:
            from .edit_checks import check_replacement

            check_replacement(self, old, new)
        if not compatible(old.type, new.type):
            raise IRError(f"cannot replace {old.type} {old.ref} by {new.type} {new.ref}")
        _replace_in(self.users(old) + self.debug_users(old), old, new)

    def forget_debug_value(self, value: Value) -> None:
        """Mark every variable that `value` describes as unknown there."""
        notes = self.debug_users(value)
        if notes:
            _replace_in(notes, value, undef(value.type))

    def substitute(self, replacements: Mapping[Value, Value]) -> None:
        """Replace many values in one sweep. A replacement may itself be replaced, but not in a cycle."""
        self.uses = None
        # Any other kind of value has to be looked up.
        are_marked = all(isinstance(value, Instruction) for value in replacements)
        mark = self.marked(replacements)
        for user in self.users_of_marked(mark) if are_marked else self.instructions:
            while any(value in replacements for value in user.inputs):
                user.set_inputs([replacements.get(value, value) for value in user.inputs])

    def marked(self, values: Iterable[Value]) -> i32:
        """Give the instructions among these a new mark, and return it."""
        mark = self.module.new_mark()
        for value in values:
            if isinstance(value, Instruction):
                value.mark = mark
        return mark

    def users_of_marked(self, mark: i32) -> list[Instruction]:
        """In layout order, each instruction that uses one with this mark, debug instructions too."""
        found = []
        for block in self.blocks:
            for instruction in block.instructions:
                for value in instruction.inputs:
                    if isinstance(value, Instruction) and value.mark == mark:
                        found.append(instruction)
                        break
        return found

    def redirect_phis(self, moved: Mapping[Block, Block]) -> None:
        """Update PHIs after the terminator of each key has moved to the end of its value."""
        successors = {successor: None for block in moved.values() for successor in block.successors}
        for successor in successors:
            successor.edited = True
            for phi in successor.phis:
                phi.set_inputs([moved.get(v, v) if isinstance(v, Block) else v for v in phi.inputs])


def _replace_in(users: list[Instruction], old: Value, new: Value) -> None:
    for user in users:
        user.set_inputs([new if value is old else value for value in user.inputs])

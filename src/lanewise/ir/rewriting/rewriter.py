"""The one door for edits to a function.

A single edit takes O(1), keeps the use lists true, and is checked while `Module.checks_edits` is set. A bulk
edit passes over the function once, drops the use lists, and leaves it to the caller that no use dangles.
"""

from __future__ import annotations

from ..blocks import Block
from ..constants import Symbol, undef
from ..errors import IRError
from ..forms import Form
from ..instructions import Instruction
from ..names import local_reference
from ..opcodes import PADS
from ..types import LABEL, compatible
from ..values import Argument
from .use_lists import UseLists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

    from mypy_extensions import i32

    from ..attachments import Attachments
    from ..attributes import Attributes
    from ..function import Function
    from ..signatures import Signature
    from ..values import Value


class Rewriter:
    """Makes every edit to one function. The methods of instructions, blocks and functions come here."""

    __slots__ = ("function", "_uses", "_new_blocks")

    def __init__(self, function: Function) -> None:
        self.function = function
        self._uses: UseLists | None = None
        # As for a block's instructions: under the block that they follow, or under None at the end.
        self._new_blocks: dict[Block | None, list[Block]] | None = None

    def use_lists(self) -> UseLists:
        """They are made on first use."""
        if self._uses is None:
            self._uses = UseLists()
            for block in self.function.blocks:
                for instruction in block.instructions:
                    self._uses.add(instruction)
        return self._uses

    def drop_use_lists(self) -> None:
        """Before many single edits that need none."""
        self._uses = None

    def _touch(self) -> None:
        function = self.function
        if function.is_cached or not function.body_changed or function.written is not None:
            function.body_changed, function.written = True, None
            function.touch()

    def _touch_in_bulk(self) -> None:
        self._uses = None
        self._touch()

    def check_operands(self, user: Instruction, values: Sequence[Value]) -> None:
        """Raise IRError unless an instruction may use these, but for their types and dominance."""
        if self.function.module.checks_edits:
            from .checks import check_operand

            for value in values:
                check_operand(user, value)

    def insert(self, block: Block, anchor: Instruction | None, new: Instruction) -> None:
        """Place an instruction before `anchor`, or else at the end of the block."""
        if new._block is not None:
            raise IRError(f"already in a block: {new}")
        if self.function.module.checks_edits:
            from .checks import check_placement

            check_placement(block, new, anchor)
        if new.source or new.edited:
            # It may have been erased from this very block, whose list still holds it.
            _ = block.instructions
        new._block = block
        block._defer(anchor, new)
        if self._uses is not None:
            self._uses.add(new)
        self._touch()

    def erase(self, instruction: Instruction) -> None:
        """Remove an instruction that has no users."""
        if instruction._ref:
            for user in self.function.users(instruction):
                if user is not instruction:
                    raise IRError(f"cannot erase {instruction.ref}, which is still used by: {user}")
            records = self.function.debug_users(instruction)
            if records:
                self._replace_in(records, instruction, undef(instruction.type))
        self._unlink(instruction)

    def _unlink(self, instruction: Instruction) -> None:
        if instruction._block is not None:
            if self._uses is not None:
                self._uses.remove(instruction)
            instruction._block._defer(None, None)
            instruction._block, instruction.edited = None, True
            self._touch()

    def move(self, instruction: Instruction, anchor: Instruction) -> None:
        """Move an instruction to just before another."""
        from .checks import check_placement, check_usable

        check_usable(self.function, anchor)
        assert anchor._block is not None
        if instruction is anchor or instruction.is_terminator:
            raise IRError(f"cannot move this there: {instruction}")
        check_placement(anchor._block, instruction, anchor)
        self._unlink(instruction)
        self.insert(anchor._block, anchor, instruction)

    def set_inputs(self, instruction: Instruction, inputs: list[Value]) -> None:
        """Replace an instruction's `inputs`, unchecked."""
        uses = self._uses
        if uses is not None:
            uses.remove(instruction)
        instruction.inputs, instruction.edited = inputs, True
        if uses is not None:
            uses.add(instruction)
        self._touch()

    def rewrite(self, instruction: Instruction, form: Form, operands: list[Value]) -> None:
        """Give an instruction another form and operands."""
        if self.function.module.checks_edits:
            from .checks import check_rewrite

            check_rewrite(instruction, form, operands)
        if form.call is not None:
            callee = operands[0].name if isinstance(operands[0], Symbol) else ""
            form = form if form.callee == callee else form.changed(callee=callee)
        self.retype(instruction, form, operands)

    def retype(self, instruction: Instruction, form: Form, operands: list[Value]) -> None:
        """As `rewrite`, unchecked. The type may change, and the caller sees to the users."""
        instruction.outline = form
        self.set_inputs(instruction, operands)

    def set_attachments(self, instruction: Instruction, attached: Attachments) -> None:
        """Replace an instruction's metadata."""
        if instruction.outline.opcode == "debug":
            raise IRError("a debug record has no metadata attached")
        instruction.attached, instruction.edited = attached, True
        self._touch()

    def replace_uses(self, old: Value, new: Value) -> None:
        """Make all users of a local value, debug records too, use another."""
        function = self.function
        if function.module.checks_edits:
            from .checks import check_replacement

            check_replacement(function, old, new)
        if not compatible(old.type, new.type):
            raise IRError(f"cannot replace {old.type} {old.ref} by {new.type} {new.ref}")
        self._replace_in(function.users(old) + function.debug_users(old), old, new)

    def _replace_in(self, users: list[Instruction], old: Value, new: Value) -> None:
        for user in users:
            if isinstance(new, Symbol) and user.form.call is not None and user.inputs[0] is old:
                user.outline = user.form.changed(callee=new.name)
            self.set_inputs(user, [new if value is old else value for value in user.inputs])

    def rename(self, value: Value, name: str) -> None:
        """Give an argument, a block or an instruction a name, to which a number is added if it is taken."""
        function, ref = self.function, local_reference(name)
        if not value._ref:
            raise IRError(f"an instruction without a result has no name: {value}")
        if isinstance(value, Block) and function.module.syntax.has_block_addresses:
            raise IRError("a block cannot be renamed in a module that takes the address of one")
        users = function.users(value) + function.debug_users(value)
        if isinstance(value, Argument):
            value.is_new = function.header_changed = True
        elif isinstance(value, Block):
            value.source, value.implicit = None, False
            for successor in value.successors:
                successor.edited = True
        elif isinstance(value, Instruction):
            _ = value.form
            value.source = ""
        value._ref = ref
        for user in users:
            user.edited = True
        self._touch()

    def set_signature(self, signature: Signature) -> None:
        """Give the function another header.

        If its type changes, the caller sees to the body and the calls.
        """
        function = self.function
        if signature.arguments != function.signature.arguments and not function.is_declaration:
            # The body must be read while its arguments are the old ones.
            _ = function.blocks
            function.implicit_numbers = True
            self._touch_in_bulk()
        function._adopt(signature)
        function.header_changed = True
        function.touch()

    def set_argument_attributes(self, argument: Argument, attributes: Attributes) -> None:
        """Replace those of one of the function's arguments."""
        argument._attributes = attributes
        self.set_signature(self.function.signature)

    def add_block(self, name: str, after: Block | None = None) -> Block:
        """A new, empty block, after another or else at the end."""
        function = self.function
        block, blocks = Block(function, local_reference(name)), function._blocks or function.blocks
        if after is not None and (after.function is not function or after.is_erased):
            raise IRError(f"{after.ref} is not a block of {function.ref}")
        if not blocks:
            if function.name.startswith("llvm.") or function.linkage == "extern_weak":
                raise IRError(f"{function.ref} cannot be defined")
            self.set_blocks([block])
            return block
        if self._new_blocks is None:
            self._new_blocks = {}
        self._new_blocks.setdefault(after, []).append(block)
        self._touch()
        return block

    @property
    def has_pending_blocks(self) -> bool:
        """Whether blocks have been added or erased since the list was last read."""
        return self._new_blocks is not None

    def merged_blocks(self, old: tuple[Block, ...]) -> tuple[Block, ...]:
        """The list with those edits made."""
        pending, merged = self._new_blocks or {}, []
        stack, self._new_blocks = [*old, *pending.pop(None, ())][::-1], None
        while stack:
            block = stack.pop()
            if not block.is_erased:
                merged.append(block)
            stack += pending.pop(block, ())
        return tuple(merged)

    def split_block(self, block: Block, instruction: Instruction, name: str) -> Block:
        """As `Block.split_before`."""
        if instruction._block is not block or instruction.opcode == "phi" or instruction.opcode in PADS:
            raise IRError(f"cannot split {block.ref} before: {instruction}")
        instructions, tail = block.instructions, self.add_block(name, block)
        index = instructions.index(instruction)
        block._fill(instructions[:index])
        tail._fill(instructions[index:])
        for each in tail.instructions:
            each._block = tail
        self.redirect_phis({block: tail})
        self.insert(block, None, Instruction(Form("br", (LABEL,)), [tail], "", instruction.location))
        return tail

    def erase_block(self, block: Block) -> None:
        """As `Block.erase`."""
        from .checks import check_block_removal

        check_block_removal(block)
        for successor in block.successors:
            successor.edited = True
            for phi in successor.phis if successor is not block else ():
                if block in phi.inputs:
                    phi.remove_incoming(block)
        for instruction in block.instructions:
            if instruction._ref:
                records = [
                    each for each in self.function.debug_users(instruction) if each._block is not block
                ]
                self._replace_in(records, instruction, undef(instruction.type))
        for instruction in block.instructions:
            self._unlink(instruction)
        block.is_erased, self._new_blocks = True, self._new_blocks or {}
        self._touch()

    def redirect_phis(self, moved: Mapping[Block, Block]) -> None:
        """Update PHIs after the terminator of each key has moved to the end of its value."""
        successors = {successor: None for block in moved.values() for successor in block.successors}
        for successor in successors:
            successor.edited = True
            for phi in successor.phis:
                self.set_inputs(phi, [moved.get(v, v) if isinstance(v, Block) else v for v in phi.inputs])

    def set_blocks(self, blocks: Sequence[Block]) -> None:
        """In bulk: replace the list of blocks."""
        function = self.function
        if function.is_declaration:
            function.header_changed = True
            function.module.forget_functions()
        function._blocks, self._new_blocks = tuple(blocks), None
        self._touch_in_bulk()

    def set_instructions(self, block: Block, instructions: Sequence[Instruction]) -> None:
        """In bulk: replace a block's contents."""
        listed = tuple(instructions)
        for instruction in block.instructions:
            if instruction._block is block:
                instruction._block = None
        for instruction in listed:
            instruction._block = block
        block._fill(listed)
        self._touch_in_bulk()

    def erase_all(self, instructions: Iterable[Instruction]) -> None:
        """In bulk: remove instructions."""
        self._uses = None
        for instruction in instructions:
            self._unlink(instruction)

    def substitute(self, replacements: Mapping[Value, Value]) -> None:
        """In bulk: replace many values. A replacement may itself be replaced, but not in a cycle."""
        self._uses = None
        for user in self.users_of(replacements.keys()):
            while any(value in replacements for value in user.inputs):
                self.set_inputs(user, [replacements.get(value, value) for value in user.inputs])

    def users_of(self, values: Collection[Value]) -> list[Instruction]:
        """In layout order, each instruction that uses one of these, debug records too. It takes one pass."""
        if not values:
            return []
        if all(isinstance(value, Instruction) for value in values):
            return self._users_of_marked(self._marked(values))
        wanted = set(values)
        return [each for each in self.function.instructions if not wanted.isdisjoint(each.inputs)]

    def _marked(self, values: Iterable[Value]) -> i32:
        mark = self.function.module.new_mark()
        for value in values:
            if isinstance(value, Instruction):
                value.mark = mark
        return mark

    def _users_of_marked(self, mark: i32) -> list[Instruction]:
        found = []
        for block in self.function.blocks:
            for instruction in block.instructions:
                for value in instruction.inputs:
                    if _is_marked(value, mark):
                        found.append(instruction)
                        break
        return found

    def remove_dead(self, is_removable: Callable[[Instruction], bool]) -> int:
        """In bulk: remove all that no effect needs, dead cycles too, and return how many instructions went.

        `is_removable` is asked about loads and calls whose result is unused.
        """
        from .dead_code import find_dead

        dead = find_dead(self.function, is_removable)
        mark = self._marked(dead)
        for record in self.function.instructions if dead else ():
            if record.outline.opcode == "debug" and any(_is_marked(v, mark) for v in record.inputs):
                kept = [undef(v.type) if _is_marked(v, mark) else v for v in record.inputs]
                self.set_inputs(record, kept)
        self.erase_all(dead)
        return len(dead)


def _is_marked(value: Value, mark: i32) -> bool:
    return isinstance(value, Instruction) and value.mark == mark

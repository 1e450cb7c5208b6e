"""Functions. The header and the body are each read on first use, and all edits go through the Rewriter."""

from __future__ import annotations

from .attributes import as_attributes
from .entities import FUNCTIONS
from .errors import IRError
from .globals import Global
from .opcodes import is_calling_convention
from .rewriting.rewriter import Rewriter
from .summary import Summary
from .types import PointerType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .attachments import Attachments
    from .attributes import Attributes, AttributesLike
    from .blocks import Block
    from .constants import Constant
    from .errors import Error
    from .instructions import Instruction
    from .module import Module
    from .signatures import Signature
    from .types import FunctionType, Type
    from .values import Argument, Value


class Function(Global):
    """A definition or a declaration. `Module.add_function` makes one."""

    __slots__ = (
        "body_start",
        "written",
        "margins",
        "implicit_numbers",
        "header_changed",
        "body_changed",
        "_signature",
        "_blocks",
        "_rewriter",
        "_summary",
    )

    def __init__(
        self, module: Module, ref: str, start: int = -1, end: int = -1, body_start: int = -1
    ) -> None:
        super().__init__(module, ref, start, end)
        self.body_start = body_start
        """Just after its opening brace in the input; -1 if it has none there."""
        self.written: list[str] | bytes | None = None
        """The text of a changed body that has been released."""
        self.margins = ("", "")
        """The text on the line of the opening brace, and that after the last instruction's line."""
        self.implicit_numbers = False
        """Whether the text numbers some value only by its position."""
        self.header_changed = False
        self.body_changed = False
        self._signature: Signature | None = None
        self._blocks: tuple[Block, ...] | None = None
        self._rewriter: Rewriter | None = None
        self._summary: Summary | None = None

    @property
    def is_declaration(self) -> bool:
        return self.body_start < 0 and not self._blocks and self.written is None

    @property
    def signature(self) -> Signature:
        """Its header."""
        if self._signature is None:
            self._adopt(self.module.syntax.read_signature(self))
        assert self._signature is not None
        return self._signature

    def _adopt(self, signature: Signature) -> None:
        self._signature = signature
        for argument in signature.arguments:
            argument._function = self

    @property
    def type(self) -> FunctionType:
        """Its result and parameters."""
        return self.signature.type

    @property
    def value_type(self) -> Type:
        return self.signature.type

    @property
    def address_space(self) -> int:
        return self.signature.address_space

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """Its parameters, as values."""
        return self.signature.arguments

    @property
    def qualifiers(self) -> tuple[str, ...]:
        return self.signature.qualifiers

    def set_qualifiers(self, qualifiers: tuple[str, ...]) -> None:
        self.rewriter.set_signature(self.signature.changed(qualifiers=qualifiers))

    def _attachments(self) -> Attachments:
        return self.signature.attached

    def _attach(self, attached: Attachments) -> None:
        self.rewriter.set_signature(self.signature.changed(attached=attached))

    @property
    def attributes(self) -> Attributes:
        """Such as `noinline`, with the members of its groups. They can be set, also from text."""
        return self.signature.attributes

    @attributes.setter
    def attributes(self, attributes: AttributesLike) -> None:
        self.rewriter.set_signature(self.signature.changed(attributes=as_attributes(self.module, attributes)))

    @property
    def result_attributes(self) -> Attributes:
        """Such as `noundef` or `signext`. They can be set."""
        return self.signature.result_attributes

    @result_attributes.setter
    def result_attributes(self, attributes: AttributesLike) -> None:
        checked = as_attributes(self.module, attributes)
        self.rewriter.set_signature(self.signature.changed(result_attributes=checked))

    def attribute(self, name: str) -> str | None:
        """A function attribute's value without quotes; "" if it has none, and None if it is absent."""
        return self.signature.attributes.get(name)

    @property
    def convention(self) -> str:
        """Such as "fastcc"; "" for the default. Setting it changes the direct calls too."""
        return self.signature.convention

    @convention.setter
    def convention(self, convention: str) -> None:
        if convention and not is_calling_convention(convention):
            raise IRError(f"'{convention}' is not a calling convention")
        for use in self.module.uses(self):
            call = use.instruction
            if use.is_call and call is not None and call.form.call is not None:
                call.rewrite(call.form.changed(call=call.form.call.changed(convention=convention)))
        self.rewriter.set_signature(self.signature.changed(convention=convention))

    @property
    def personality(self) -> Constant | None:
        """The routine that unwinds its frames. It can be set."""
        return dict(self.signature.constants).get("personality")

    @personality.setter
    def personality(self, routine: Constant | None) -> None:
        constants = [each for each in self.signature.constants if each[0] != "personality"]
        if routine is not None:
            self.module.check_constant(routine)
            if not isinstance(routine.type, PointerType):
                raise IRError(f"a personality is the address of a function, not {routine.type} {routine.ref}")
            constants.append(("personality", routine))
        self.rewriter.set_signature(self.signature.changed(constants=tuple(constants)))

    @property
    def blocks(self) -> tuple[Block, ...]:
        """In layout order, the entry first."""
        if self._blocks is None:
            self._blocks = () if self.is_declaration else self.module.syntax.read_body(self)
        elif self._rewriter is not None and self._rewriter.has_pending_blocks:
            self._blocks = self._rewriter.merged_blocks(self._blocks)
        return self._blocks

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        """All of them as they are now, in layout order, so it is safe to edit while looping over them."""
        blocks = self.blocks
        if len(blocks) == 1:
            return blocks[0].instructions
        found: list[Instruction] = []
        for block in blocks:
            found += block.instructions
        return tuple(found)

    @property
    def size(self) -> int:
        """How many instructions it has."""
        return sum([len(block.instructions) for block in self.blocks])

    @property
    def summary(self) -> Summary:
        """Cheap answers about what it holds. They need not read the body, and are true after any edit."""
        if self._summary is None:
            self._summary = Summary(self)
        return self._summary

    @property
    def rewriter(self) -> Rewriter:
        """What makes each edit to it. It also has edits in bulk."""
        if self._rewriter is None:
            self._rewriter = Rewriter(self)
        return self._rewriter

    def drop_cached(self) -> None:
        if self._summary is not None:
            self._summary.forget()
        super().drop_cached()

    def add_block(self, name: str = "", after: Block | None = None) -> Block:
        """A new, empty block: the last, or the one after another.

        The first makes a declaration a definition.
        """
        return self.rewriter.add_block(name or ("entry" if self.is_declaration else "block"), after)

    def clone(self, name: str) -> Function:
        """A copy under another name, in the same module, with debug info of its own."""
        from .rewriting.cloning import clone_function

        return clone_function(self, name)

    def users(self, value: Value) -> list[Instruction]:
        """The instructions that use a local value, each once, debug records apart."""
        return list(self.rewriter.use_lists().users.get(value, ()))

    def debug_users(self, value: Value) -> list[Instruction]:
        """The debug records that name a local value."""
        return list(self.rewriter.use_lists().debug_users.get(value, ()))

    def has_one_use(self, value: Value) -> bool:
        """`add %a, %a` is two uses of `%a`."""
        counts = self.rewriter.use_lists().users.get(value, {})
        return len(counts) == 1 and sum(counts.values()) == 1

    def replace_uses(self, old: Value, new: Value) -> None:
        """Make all users of a local value, debug records too, use another."""
        self.rewriter.replace_uses(old, new)

    def line_of(self, instruction: Instruction) -> int:
        """The line in the input of an instruction that it has or had; its own line for a new one."""
        return self.module.syntax.line_of(self, instruction)

    def error(self, value: Value | None, message: str, word: str = "") -> Error:
        """An error to raise about one of its instructions or blocks. It points at `word` there, if given."""
        return self.module.syntax.error(self, value, message, word)

    @property
    def is_read(self) -> bool:
        """Whether its blocks are in memory."""
        return self._blocks is not None

    def release(self) -> None:
        """Write its body, and let the blocks go.

        They are read again if asked for; the old ones are erased.
        """
        if not self._blocks or not self.module.syntax.release_body(self):
            return
        for block in self.blocks:
            # Without cycles, all is freed at once.
            for instruction in block.instructions:
                instruction._discard()
            block._fill(())
            block.is_erased = True
        self._blocks = self._rewriter = self._summary = None

    def adopt_text(self, written: list[str] | bytes) -> None:
        """Take the body that a copy of this module has written. Its own blocks must not be in memory."""
        self.touch()
        self.written, self.body_changed, self.implicit_numbers, self._summary = written, True, False, None

    @property
    def section(self) -> int:
        return FUNCTIONS

    def drop_span(self) -> None:
        _ = self.signature
        for block in self.blocks:
            block.source, block.implicit = None, False
            for instruction in block.instructions:
                _ = instruction.form
                instruction.source = ""
        self.body_start, self.written, self.margins = -1, None, ("", "")
        self.header_changed = self.body_changed = True
        super().drop_span()

"""Instructions, decoded on first use, and the edits that act on one."""

from __future__ import annotations

from . import attachments
from .attachments import NO_ATTACHMENTS
from .attributes import as_attributes
from .blocks import Block
from .errors import IRError
from .forms import Form
from .metadata import AttachedMetadata
from .names import local_reference
from .types import compatible
from .values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence
    from typing import Final

    from mypy_extensions import i32, i64

    from .attachments import Attachments
    from .attributes import Attributes, AttributesLike
    from .debug import SourceLocation
    from .forms import CallSite, Outline
    from .function import Function
    from .rewriting.rewriter import Rewriter
    from .types import Type

_NO_INPUTS: Final[list[Value]] = []


class Instruction(Value):
    """An instruction of any opcode. `match` takes it apart: `case Instruction("add", [x, Int(0)])`.

    `opcode`, `callee`, `inputs` and the metadata cost nothing. `form`, `type` and `operands` decode it.
    """

    __slots__ = ("outline", "inputs", "attached", "source", "offset", "edited", "mark", "_block")
    # Without `Final`, mypyc would make this an attribute of each instance, and `match` would fail.
    __match_args__: Final = ("opcode", "operands")

    def __init__(
        self, outline: Outline, inputs: list[Value], ref: str = "", attached: Attachments = NO_ATTACHMENTS
    ) -> None:
        self.outline = outline
        self.inputs = inputs
        """Every local value and block that it uses. Constants are listed too once it is decoded."""
        self._ref = ref
        self.attached = attached
        # The rest belongs to `ir` and `syntax`.
        self.source = ""
        self.offset: i64 = -1
        """Where `source` starts in the input."""
        self.edited = False
        self.mark: i32 = 0
        """From `Module.new_mark`. It serves a bulk edit as a set, and is many times faster."""
        self._block: Block | None = None

    def __str__(self) -> str:
        if self._block is None:
            return f"{self._ref} = {self.opcode}" if self._ref else self.opcode
        return self.function.module.syntax.write_instruction(self)

    @property
    def opcode(self) -> str:
        """LLVM's word, such as "add".

        A debug record, or a call to `llvm.dbg.value` or its kin, has "debug".
        """
        return self.outline.opcode

    @property
    def callee(self) -> str:
        """The name of the function that a direct call calls; "" for any other instruction."""
        return self.outline.callee

    @property
    def is_terminator(self) -> bool:
        """Whether it ends a block."""
        return self.outline.ends_block

    @property
    def is_new(self) -> bool:
        """Whether it was made, and not read."""
        return not self.source

    @property
    def is_as_read(self) -> bool:
        """Whether it was read, and has not been edited."""
        return bool(self.source) and not self.edited

    @property
    def has_metadata(self) -> bool:
        """False only if no metadata is attached to it."""
        return bool(self.attached)

    @property
    def block(self) -> Block | None:
        """None before it is placed and after it is erased."""
        return self._block

    @property
    def function(self) -> Function:
        """The one that it is in."""
        if self._block is None:
            raise IRError(f"{self} is not in a function")
        return self._block.function

    @property
    def type(self) -> Type:
        return (self.outline.form or self.function.module.syntax.read_form(self)).type

    @property
    def form(self) -> Form:
        """Its types, flags, predicate, alignment and the like. `rewrite` gives it another."""
        outline = self.outline
        return outline if isinstance(outline, Form) else self._decode()

    @property
    def operands(self) -> tuple[Value, ...]:
        """In the order that `Form` describes. A debug record has only its locals."""
        if not isinstance(self.outline, Form):
            self._decode()
        return tuple(self.inputs)

    @property
    def arguments(self) -> tuple[Value, ...]:
        """Those of a call."""
        call = self.form.call
        return tuple(self.inputs[1 : 1 + len(call.argument_attributes)]) if call else ()

    @property
    def incoming(self) -> tuple[tuple[Value, Block], ...]:
        """The entries of a PHI: each value with the block that it comes from."""
        operands = self._of_phi().operands
        pairs = zip(operands[::2], operands[1::2], strict=True)
        return tuple([(value, block) for value, block in pairs if isinstance(block, Block)])

    def _of_phi(self) -> Instruction:
        if self.outline.opcode != "phi":
            raise IRError(f"only a PHI has incoming values: {self}")
        return self

    def _site(self) -> CallSite:
        site = self.form.call
        if site is None:
            raise IRError(f"this is no call: {self}")
        return site

    def _decode(self) -> Form:
        outline = self.outline
        form = outline.form or self.function.module.syntax.read_form(self)
        operands = self.inputs.copy() if outline.constants else self.inputs
        for index, constant in outline.constants:
            operands.insert(index, constant)
        self.check_operands(form, operands)
        self.outline, self.inputs = form, operands
        return form

    def check_operands(self, form: Form, operands: list[Value]) -> None:
        """Raise InputError unless the operands have the types that the form says."""
        types = form.operand_types
        for index in range(min(len(operands), len(types))):
            operand, expected = operands[index], types[index]
            if operand.type is not expected and not compatible(operand.type, expected):
                message = f"{operand.ref} has type {operand.type}, but is used as {expected}"
                raise self.function.error(self, message, operand.ref)

    def _discard(self) -> None:
        self._block, self.inputs = None, _NO_INPUTS

    @property
    def flags(self) -> tuple[str, ...]:
        """Such as `nsw`, `fast`, `inbounds`, `volatile` or `tail`. They can be set."""
        return self.form.flags

    @flags.setter
    def flags(self, flags: Sequence[str]) -> None:
        self.rewrite(self.form.changed(flags=tuple(flags.split() if isinstance(flags, str) else flags)))

    @property
    def attributes(self) -> Attributes:
        """The function attributes of a call. They can be set, also from text."""
        return self._site().attributes

    @attributes.setter
    def attributes(self, attributes: AttributesLike) -> None:
        site = self._site().changed(attributes=as_attributes(self.function.module, attributes))
        self.rewrite(self.form.changed(call=site))

    @property
    def result_attributes(self) -> Attributes:
        """Those of a call's result. They can be set."""
        return self._site().result_attributes

    @result_attributes.setter
    def result_attributes(self, attributes: AttributesLike) -> None:
        site = self._site().changed(result_attributes=as_attributes(self.function.module, attributes))
        self.rewrite(self.form.changed(call=site))

    @property
    def argument_attributes(self) -> tuple[Attributes, ...]:
        """Those of each argument of a call."""
        return self._site().argument_attributes

    def set_argument_attributes(self, index: int, attributes: AttributesLike) -> None:
        """Replace those of one argument of a call."""
        listed = list(self.argument_attributes)
        listed[index] = as_attributes(self.function.module, attributes)
        self.rewrite(self.form.changed(call=self._site().changed(argument_attributes=tuple(listed))))

    @property
    def metadata(self) -> AttachedMetadata:
        """The nodes attached to it, by kind, to read and edit as a dict."""
        return AttachedMetadata(self.function.module, self._attachments, self.set_attachments)

    def _attachments(self) -> Attachments:
        return NO_ATTACHMENTS if self.outline.opcode == "debug" else self.attached

    def attachments_among(self, kinds: Container[str]) -> Attachments:
        """Its metadata of some kinds, to hand to a builder."""
        return attachments.among(self._attachments(), kinds)

    def attachments_without(self, kinds: Container[str]) -> Attachments:
        """Its metadata of all other kinds."""
        return attachments.without(self._attachments(), kinds)

    @property
    def location(self) -> Attachments:
        """Its `!dbg` alone, to hand to a builder. `source_location` says what it means."""
        return attachments.location_in(self._attachments())

    @property
    def source_location(self) -> SourceLocation | None:
        """Its file, line and column in the program's source, if it has debug info."""
        from .debug import source_location

        return source_location(self)

    @property
    def line(self) -> int:
        """Its line in the text that the module was read from; that of its function if it is new."""
        return self.function.line_of(self)

    def _rewriter(self) -> Rewriter:
        return self.function.rewriter

    def set_attachments(self, attached: Attachments) -> None:
        """Replace all of its metadata."""
        if self._block is None:
            self.attached = attached
        else:
            self._rewriter().set_attachments(self, attached)

    def set_operand(self, index: int, value: Value) -> None:
        """Replace one operand by a value of the same type."""
        operands = list(self.operands)
        if self._block is not None:
            self._rewriter().check_operands(self, (value,))
        if not compatible(value.type, operands[index].type):
            raise IRError(
                f"cannot put {value.type} {value.ref} in place of a {operands[index].type} in: {self}"
            )
        operands[index] = value
        if index == 0 and self.form.call is not None:
            self.rewrite(self.form, operands)
        else:
            self.set_inputs(operands)

    def set_inputs(self, inputs: list[Value]) -> None:
        """Replace `inputs` by as many values of the same types, unchecked."""
        if self._block is None:
            self.inputs = inputs
        else:
            self._block.function.rewriter.set_inputs(self, inputs)

    def rewrite(self, form: Form, operands: Sequence[Value] | None = None) -> None:
        """Give it another form of the same type, and perhaps other operands. Its users stay."""
        inputs = list(self.operands if operands is None else operands)
        if not compatible(form.type, self.type):
            raise IRError(f"cannot change the type to {form.type} in: {self}")
        if len(inputs) != len(form.operand_types):
            raise IRError(f"{form.opcode} needs {len(form.operand_types)} operands here: {self}")
        if self._block is None:
            self.outline, self.inputs, self.edited = form, inputs, True
        else:
            self._rewriter().rewrite(self, form, inputs)

    def add_incoming(self, value: Value, block: Block) -> None:
        """Give a PHI an entry for one more edge."""
        self._set_incoming([*self.incoming, (value, block)])

    def remove_incoming(self, block: Block) -> None:
        """Remove a PHI's entry for one edge from a block."""
        entries = list(self.incoming)
        found = [at for at, entry in enumerate(entries) if entry[1] is block]
        if not found:
            raise IRError(f"this PHI has no entry for {block.ref}: {self}")
        del entries[found[-1]]
        self._set_incoming(entries)

    def _set_incoming(self, entries: list[tuple[Value, Block]]) -> None:
        operands: list[Value] = [each for entry in entries for each in entry]
        self.rewrite(self.form.changed(operand_types=tuple([each.type for each in operands])), operands)

    def replace_with(self, value: Value) -> None:
        """Make every user use `value` instead, and erase this."""
        self._rewriter().replace_uses(self, value)
        self.erase()

    def erase(self) -> None:
        """Remove an instruction that has no users. Debug records about it lose their location."""
        self._rewriter().erase(self)

    def insert_before(self, new: Instruction) -> None:
        """Place a new instruction directly before this one."""
        rewriter = self._rewriter()
        assert self._block is not None
        rewriter.insert(self._block, self, new)

    def move_before(self, anchor: Instruction) -> None:
        """Move it, with all its users, to just before another instruction of its function."""
        self._rewriter().move(self, anchor)

    def inline(self) -> None:
        """Replace a direct call by the body of its callee.

        If that would not be exact, this raises IRError.
        """
        from .rewriting.inlining import inline_call

        inline_call(self)

    def take_name(self, model: Value) -> None:
        """Before it is placed: take the name or number of the value that it is to replace."""
        self._ref = model.ref

    def name_as(self, ref: str) -> None:
        """Before it is placed: take a name with its `%`, unchecked."""
        self._ref = ref

    def _rename(self, name: str) -> None:
        if self._block is None:
            self._ref = local_reference(name) if self._ref else ""
        else:
            self._rewriter().rename(self, name)

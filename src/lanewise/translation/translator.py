"""The steps of a translation: each function in turn, then the rest of the module, then the pointers."""

from __future__ import annotations

from ..ir import (
    AttributeGroup,
    Builder,
    Constant,
    Dialect,
    Directive,
    Form,
    Function,
    Instruction,
    is_defined,
    undef,
)
from ..ir.names import is_numbered, number_of
from ..ir.releases import (
    FIRST_WITH_NUMBER_GAPS,
    FIRST_WITH_OPAQUE_POINTERS,
    WORDS,
)
from ..splitting.calls import replace_calls
from ..splitting.expressions import holds, unfold_expressions
from . import atomics, variadic
from .attached import AttachmentFilter
from .attributes import AttributeSpeller
from .comdats import Comdats
from .constants import ConstantSpeller
from .entities import EntitySpeller
from .forms import FormSpeller
from .intrinsic_calls import IntrinsicCalls, form_of
from .layouts import Relayout
from .nodes import NodeSpeller
from .records import RecordSpeller
from .refusals import Untranslatable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Entity, Error, Module, Value
    from ..ir.forms import Outline


class Translator:
    """Other passes may work on the functions that it has yet to be given, in the dialect of the input."""

    __slots__ = (
        "version",
        "types_pointers",
        "expanded",
        "_module",
        "_dialect",
        "_relayout",
        "_attributes",
        "_constants",
        "_forms",
        "_calls",
        "_records",
        "_attached",
        "_plain",
        "_misplaces_i128",
        "_blamed",
    )

    def __init__(self, module: Module, version: int, typed_pointers: bool) -> None:
        self.version = version
        self.types_pointers = (
            typed_pointers or version < FIRST_WITH_OPAQUE_POINTERS
        ) and not module.dialect.typed_pointers
        """Whether `finish` gives opaque pointers types, for which all functions must be in memory."""
        self.expanded = 0
        self._module = module
        self._dialect = Dialect(module.dialect.typed_pointers, version.__ge__)
        self._blamed: Instruction | Entity | None = None
        try:
            self._relayout = Relayout(module, version)
        except Untranslatable as refusal:
            self._blamed = next(
                e for e in module.entities if isinstance(e, Directive) and e.kind == "datalayout"
            )
            raise self._error(refusal) from None
        self._attributes = AttributeSpeller(module, version)
        self._constants = ConstantSpeller(module, version, self._relayout, self.types_pointers)
        self._forms = FormSpeller(module, version, self._attributes, self._constants, self._relayout)
        self._calls = IntrinsicCalls(module, version)
        self._records = RecordSpeller(module, version, self._constants, self._calls)
        self._attached = AttachmentFilter(module, version)
        self._plain: set[Outline] = set()
        """Those of instructions that stay as they are, constants and all."""
        self._misplaces_i128 = variadic.misplaces_i128(module, version)
        module.dialect.written_for = version

    def _blame(self, subject: Instruction | Entity) -> None:
        """An instruction that an expansion has made has no line, so the last that had one stands for it."""
        if not (
            isinstance(subject, Instruction) and subject.is_new and isinstance(self._blamed, Instruction)
        ):
            self._blamed = subject

    def _error(self, refusal: Untranslatable) -> Error:
        subject, message = self._blamed, f"cannot write for LLVM {self.version}, which lacks {refusal}"
        assert subject is not None
        return self._module.syntax.error_about(subject, message)

    def translate_function(self, function: Function) -> None:
        module, dialect = self._module, self._module.dialect
        module.dialect, self._blamed = self._dialect, function
        try:
            self._expand(function)
            if any(each.outline.opcode == "debug" for each in function.summary.one_of_each()):
                self._records.respell(function)
            if self._respell(function, True):
                unfold_expressions(function.instructions, self._constants.is_removed)
                self._respell(function, False)
            if self.version < FIRST_WITH_NUMBER_GAPS:
                # The printer numbers the values anew, in any function that has been edited.
                function.rewriter.set_blocks(function.blocks)
        except Untranslatable as refusal:
            raise self._error(refusal) from None
        finally:
            module.dialect = dialect

    def _expand(self, function: Function) -> None:
        """Replace the instructions that the release lacks. Each step may leave work to those after it."""
        version, forms = self.version, []
        for each in function.summary.one_of_each():
            if each.outline not in self._plain and each.outline.opcode != "debug":
                self._blamed = each
                forms.append(form_of(each))
                self._relayout.concerns(forms[-1])
        self._blamed = function
        if any(self._relayout.concerns(each) for each in forms):
            moved = [
                e
                for e in function.instructions
                if e.opcode != "debug" and self._relayout.concerns(form_of(e))
            ]
            replace_calls(moved, self._relaid)
        if version < 15 and any(each.opcode == "phi" and not each.operand_types for each in forms):
            empty = [each for each in function.instructions if each.opcode == "phi" and not each.operands]
            replace_calls(empty, lambda each, _: undef(each.type))
        if self._misplaces_i128 and any(variadic.on_stack(each) for each in forms):
            for each in function.instructions:
                if each.opcode in ("call", "invoke") and (positions := variadic.on_stack(each.form)):
                    variadic.pass_copies(each, positions)
        is_new = False
        if any(each.opcode == "atomicrmw" and atomics.is_too_new(each, version) for each in forms):
            updates = [
                e
                for e in function.instructions
                if e.opcode == "atomicrmw" and atomics.is_too_new(e.form, version)
            ]
            for each in updates:
                self._blame(each)
                atomics.check_update(each)
            atomics.expand_updates(function, set(updates))
            is_new = True
        if is_new or any(self._calls.is_missing(each) for each in forms):
            self.expanded += self._calls.expand(function, self._blame)
        if version < WORDS["freeze"]:
            self._replace_unary(function)

    def _relaid(self, instruction: Instruction, builder: Builder) -> Value | None:
        self._blame(instruction)
        return self._relayout.rewrite(instruction, builder)

    def _replace_unary(self, function: Function) -> None:
        opcodes = {each.outline.opcode for each in function.summary.one_of_each()}
        if "fneg" in opcodes and self.version < WORDS["fneg"]:
            negations = [each for each in function.instructions if each.opcode == "fneg"]
            replace_calls(
                negations, lambda each, builder: builder.fneg(each.operands[0], each.stem, each.flags)
            )
        if "freeze" in opcodes:
            from ..ir.rewriting.freezes import respell_freezes

            needless = [
                e for e in function.instructions if e.opcode == "freeze" and is_defined(e.operands[0])
            ]
            replace_calls(needless, lambda each, _: each.operands[0])
            respell_freezes(function)

    def _respell(self, function: Function, may_unfold: bool) -> bool:
        """Returns whether some constant expression must become instructions first."""
        plain, must_unfold = self._plain, False
        for block in function.blocks:
            for each in block.instructions:
                outline = each.outline
                if outline.opcode == "debug":
                    continue
                if outline not in plain:
                    self._blame(each)
                    if may_unfold and self.version >= 15 and self._has_removed(each):
                        must_unfold = True
                        continue
                    if not self._respell_instruction(each) and not isinstance(outline, Form):
                        plain.add(outline)
                if each.attached:
                    self._attached.filter(each)
        return must_unfold

    def _has_removed(self, instruction: Instruction) -> bool:
        return any(holds(each, self._constants.is_removed) for each in _constants_of(instruction))

    def _respell_instruction(self, instruction: Instruction) -> bool:
        """Returns whether it has changed."""
        old = form_of(instruction)
        new, site = self._forms.respelled(old), old.call
        is_same = new is old
        for each in _constants_of(instruction):
            is_same &= self._constants.respelled(each) is each
        callee = (
            self._calls.callee(old.callee, site.type) if site and old.callee.startswith("llvm.") else None
        )
        is_same &= callee is None or callee.name == old.callee
        if site is not None and "*" in str(site.type) and self._forms.may_need_element_types(instruction):
            new, is_same = self._forms.respelled(self._forms.with_element_types(instruction)), False
        if is_same:
            return False
        operands = [
            self._constants.respelled(e) if isinstance(e, Constant) else e for e in instruction.operands
        ]
        instruction.function.rewriter.rewrite(
            instruction, new, operands if callee is None else [callee, *operands[1:]]
        )
        return True

    def finish(self) -> None:
        module = self._module
        module.dialect = self._dialect
        try:
            self._finish()
        except Untranslatable as refusal:
            raise self._error(refusal) from None
        module.release, module.has_unspelled_freezes = self.version, False

    def _finish(self) -> None:
        module = self._module
        if not self.types_pointers:
            self._calls.declare(lambda _: True)
        entities = [each for each in module.listed_entities() if not each.removed]
        speller = EntitySpeller(
            self.version,
            self._attributes,
            self._constants,
            self._forms,
            self._relayout,
            self._attached,
            Comdats(module, self.version),
        )
        for each in sorted(entities, key=lambda each: isinstance(each, AttributeGroup)):
            is_intrinsic = isinstance(each, Function) and each.name.startswith("llvm.")
            if isinstance(each, Function) and is_intrinsic and not self._calls.name_for(each.name, each.type):
                continue
            self._blamed = each
            speller.respell(each)
        self._check_numbers(entities)
        nodes = NodeSpeller(module, self.version, self._constants.respelled)
        for node in module.syntax.nodes_of_shape(nodes.may_change):
            self._blamed = node
            nodes.respell(node)
        nodes.respell_module_flags()
        if module.layout_text:
            module.layout_text = self._relayout.written
        if self.types_pointers:
            from .pointers import type_pointers

            type_pointers(module, self._attributes, self._calls)
            self._calls.declare(lambda each: "ptr" not in str(each.type))

    def _check_numbers(self, entities: list[Entity]) -> None:
        numbered = [each for each in entities if each.ref[:1] == "@" and is_numbered(each.ref)]
        for number, each in enumerate(numbered if self.version < FIRST_WITH_NUMBER_GAPS else ()):
            if number_of(each.ref) != number:
                self._blamed = each
                raise Untranslatable("gaps between the numbers of globals")


def _constants_of(instruction: Instruction) -> list[Constant]:
    """Without decoding it."""
    outline = instruction.outline
    if isinstance(outline, Form):
        return [each for each in instruction.inputs if isinstance(each, Constant)]
    form_of(instruction)
    return [each for _, each in outline.constants] + [
        each for each in instruction.inputs if isinstance(each, Constant)
    ]

"""Cheap questions about a function. While it is as it was read, its text answers them; then its code does."""

from __future__ import annotations

from .constants import Constant, InlineAsm
from .forms import UNASKED
from .types import ArrayType, StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .forms import Outline
    from .function import Function
    from .instructions import Instruction
    from .types import Type


class Summary:
    """An answer that starts with `may` is False only if that is sure."""

    __slots__ = ("_function", "_samples", "_spells_vector")

    def __init__(self, function: Function) -> None:
        self._function = function
        self._samples: list[Instruction] | None = None
        self._spells_vector: bool | None = None

    def forget(self) -> None:
        """The function has been edited."""
        self._samples = self._spells_vector = None

    def one_of_each(self) -> list[Instruction]:
        """An instruction of each form in the function, or of each spelling of one. This reads the body."""
        if self._samples is None:
            function = self._function
            self._samples, seen = [], function.module.new_mark()
            for block in function.blocks:
                for instruction in block.instructions:
                    if instruction.outline.mark != seen:
                        instruction.outline.mark = seen
                        self._samples.append(instruction)
            function.is_cached = True
        return self._samples

    @property
    def may_have_vectors(self) -> bool:
        """Whether its header or an instruction has a vector type, other than through a named type."""
        if self._spells_vector is None:
            function = self._function
            if function.changed:
                found = any(each.outline.mentions_vector for each in self.one_of_each())
                self._spells_vector = found or "<" in function.type.text
            else:
                self._spells_vector = function.module.syntax.spells_vector(function)
            function.is_cached = True
        return self._spells_vector

    @property
    def header_may_reach_vector(self) -> bool:
        """Whether its header leads to a vector type, also through a named type or a typed pointer."""
        return self._function.module.syntax.reaches_vector(self._function, True)

    def instructions_reaching_vectors(self) -> list[Instruction]:
        """Those that may lead to a vector type, also through a named type, a pointer or a constant."""
        function, found = self._function, []
        syntax = function.module.syntax
        if not function.changed and not syntax.reaches_vector(function, False):
            return []
        blocks = function.blocks
        # A decoded instruction's form says nothing of its constants.
        in_constants = function.module.has_typed_expressions
        for block in blocks:
            for each in block.instructions:
                outline = each.outline
                if outline.reaches_vector == UNASKED:
                    outline.reaches_vector = int(syntax.outline_reaches_vector(outline))
                if outline.reaches_vector or (in_constants and self._reaches_by_constant(each)):
                    found.append(each)
        return found

    def _reaches_by_constant(self, instruction: Instruction) -> bool:
        syntax = self._function.module.syntax
        return any(isinstance(v, Constant) and syntax.text_reaches_vector(v.ref) for v in instruction.inputs)

    def may_call(self, prefix: str) -> bool:
        """Whether it calls a function whose name starts with `prefix`."""
        function = self._function
        if function.changed:
            return any(each.outline.callee.startswith(prefix) for each in self.one_of_each())
        return function.module.syntax.may_call(function, prefix)

    def callees(self) -> set[str]:
        """The names of the functions that it calls directly. This reads the body."""
        return {each.outline.callee for each in self.one_of_each() if each.outline.callee}

    def may_have_opcode(self, opcode: str) -> bool:
        """Whether it has an instruction such as `va_arg`."""
        function = self._function
        if function.changed:
            return any(each.outline.opcode == opcode for each in self.one_of_each())
        return function.module.syntax.body_holds(function, opcode)

    def may_have_flag(self, flag: str) -> bool:
        """Whether an instruction has a flag such as `musttail` or `volatile`."""
        function = self._function
        if function.changed:
            return any(_may_have_flag(each.outline, flag) for each in self.one_of_each())
        return function.module.syntax.body_holds(function, flag)

    @property
    def may_allocate_struct(self) -> bool:
        """Whether an alloca holds a struct or an array of structs."""
        function = self._function
        if function.changed:
            allocas = [each for each in self.one_of_each() if each.outline.opcode == "alloca"]
            return any(is_struct_or_array_of_them(each.form.element) for each in allocas)
        return function.module.syntax.may_allocate_struct(function)

    def inline_assembly(self) -> list[Instruction]:
        """Its calls to inline assembly. This reads the body only if it may have some."""
        function = self._function
        if not function.changed and not function.module.syntax.body_holds(function, "asm"):
            return []
        calls = [
            e for e in function.instructions if e.opcode in ("call", "invoke", "callbr") and not e.callee
        ]
        return [each for each in calls if isinstance(each.operands[0], InlineAsm)]


def _may_have_flag(outline: Outline, flag: str) -> bool:
    return flag in outline.skeleton if outline.form is None else flag in outline.form.flags


def is_struct_or_array_of_them(type: Type | None) -> bool:
    while isinstance(type, ArrayType):
        type = type.element
    return isinstance(type, StructType)

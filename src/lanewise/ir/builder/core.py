"""Where a builder puts its instructions, and how they share their forms."""

from __future__ import annotations

from ..attachments import NO_ATTACHMENTS
from ..compiling import mypyc_attr
from ..constants import integer, splat
from ..errors import IRError
from ..folding import fold
from ..forms import Form
from ..instructions import Instruction
from ..names import reference
from ..opcodes import CASTS
from ..types import VOID, ArrayType, FloatType, FunctionType, PointerType, StructType, VectorType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final, TypeVar

    from ..blocks import Block
    from ..module import Module
    from ..types import Type
    from ..values import Value

    AnyBuilder = TypeVar("AnyBuilder", bound="BuilderCore")


_MANGLED: Final = {"void": "isVoid", "metadata": "Metadata", "x86_mmx": "x86mmx", "x86_amx": "x86amx"}
_TYPED_BY_CALLER: Final = CASTS | {"load", "alloca", "phi", "va_arg", "landingpad"}


@mypyc_attr(allow_interpreted_subclasses=True)
class BuilderCore:
    __slots__ = ("module", "dialect", "out", "anchor", "block", "attachments", "_refs")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.dialect = module.dialect
        self.out: list[Instruction] = []
        self.anchor: Instruction | None = None
        self.block: Block | None = None
        self.attachments = NO_ATTACHMENTS
        self._refs: dict[str, str] = {}

    @classmethod
    def at_end(cls: type[AnyBuilder], block: Block) -> AnyBuilder:
        """A builder that appends to a block which has no terminator yet."""
        builder = cls(block.function.module)
        builder.block = block
        return builder

    @classmethod
    def before(cls: type[AnyBuilder], instruction: Instruction) -> AnyBuilder:
        """A builder that inserts before an instruction, with that instruction's debug location."""
        builder = cls(instruction.function.module)
        builder.anchor, builder.attachments = instruction, instruction.location
        return builder

    @classmethod
    def after(cls: type[AnyBuilder], instruction: Instruction) -> AnyBuilder:
        """As `before`, at the first place after an instruction. This searches the instruction's block."""
        builder, block = cls.before(instruction), instruction.block
        assert block is not None
        if instruction.opcode == "phi":
            builder.anchor = block.insertion_point
        elif not instruction.is_terminator:
            builder.anchor = block.instructions[block.instructions.index(instruction) + 1]
        if builder.anchor is None or builder.anchor is instruction:
            raise IRError(f"nothing can be placed after: {instruction}")
        return builder

    def emit(self, form: Form, operands: list[Value], name: str = "") -> Instruction:
        """An instruction exactly as given, with no folding."""
        if form.type is VOID:
            return self.add(form, operands, "")
        name = name or form.opcode
        ref = self._refs.get(name)
        if ref is None:
            ref = self._refs[name] = reference("%", name)
        return self.add(form, operands, ref)

    def add(self, form: Form, operands: list[Value], ref: str) -> Instruction:
        """Every new instruction comes through here, so this is the method for a subclass to override."""
        instruction = Instruction(form, operands, ref, self.attachments)
        if self.anchor is not None:
            self.anchor.insert_before(instruction)
        elif self.block is not None:
            self.block.append(instruction)
        else:
            self.out.append(instruction)
        return instruction

    def form(
        self,
        opcode: str,
        operands: Sequence[Value],
        type: Type | None = None,
        flags: tuple[str, ...] = (),
        predicate: str = "",
        element: Type | None = None,
        align: int = 0,
        indices: tuple[int, ...] = (),
    ) -> Form:
        """The shared form of an instruction with these operands."""
        forms = self.module.forms
        if flags and self.module.checks_edits:
            flags = self.known_flags(opcode, flags)
        # Lanes come in runs, so the last form of this opcode is most often the one, and needs no key.
        form = forms.get(opcode)
        if (
            form is None
            or not takes(form, operands)
            or (form.type is not type if type is not None else opcode in _TYPED_BY_CALLER)
            or form.element is not element
            or form.align != align
            or form.predicate != predicate
            or (form.flags is not flags and form.flags != flags)
            or (form.indices is not indices and form.indices != indices)
        ):
            key = (
                opcode,
                tuple([each.type for each in operands]),
                type,
                flags,
                predicate,
                element,
                align,
                indices,
            )
            form = forms.get(key)
            if form is None:
                form = forms[key] = Form(*key)
            forms[opcode] = form
        return form

    def apply(self, form: Form, operands: list[Value], name: str = "") -> Value:
        """As `emit`, with folding."""
        return fold(form, operands) or self.emit(form, operands, name)

    def known_flags(self, opcode: str, flags: tuple[str, ...]) -> tuple[str, ...]:
        """Those that the module's LLVM has. It is always right to leave one of the others out."""
        return tuple([flag for flag in flags if self.dialect.has_flag(opcode, flag)])


def takes(form: Form, operands: Sequence[Value]) -> bool:
    types = form.operand_types
    listed = operands if isinstance(operands, list) else list(operands)
    return len(listed) == len(types) and all(listed[at].type is types[at] for at in range(len(types)))


def mangle(type: Type) -> str:
    """A type as a suffix of an overloaded intrinsic's name."""
    if isinstance(type, PointerType):
        return f"p{type.address_space}{mangle(type.pointee) if type.pointee else ''}"
    if isinstance(type, VectorType):
        return f"{'nx' * type.scalable}v{type.count}{mangle(type.element)}"
    if isinstance(type, ArrayType):
        return f"a{type.count}{mangle(type.element)}"
    if isinstance(type, StructType):
        return f"s_{type.name}s" if type.named else f"sl_{''.join(map(mangle, type.fields))}s"
    if isinstance(type, FunctionType):
        return f"f_{''.join(map(mangle, type.subtypes))}{'vararg' * type.variadic}f"
    if isinstance(type, FloatType):
        return {"bfloat": "bf", "ppc_fp128": "ppcf"}.get(type.text, "f") + str(type.bits)
    return _MANGLED.get(type.text, type.text)


def as_value(given: Value | int, type: Type) -> Value:
    if not isinstance(given, int):
        return given
    return splat(type, integer(type.scalar, given)) if type.lanes else integer(type, given)

"""Types and constants, as a release spells them. What a pointer points to is for `pointers` to say."""

from __future__ import annotations

from ..ir import (
    BFLOAT,
    DOUBLE,
    I32,
    Aggregate,
    ArrayType,
    Constant,
    Expression,
    Float,
    Form,
    InlineAsm,
    Int,
    Poison,
    Splat,
    StructType,
    Symbol,
    VectorType,
    aggregate,
    float_of_bits,
    integer,
    undef,
    vector_type,
    zero,
)
from ..ir.floats import FRACTION_BITS, literal_bits, widen
from ..ir.releases import NEWEST_VERSION, WORDS, by_word, first_with_flag
from ..ir.types import X86_AMX, X86_MMX, ByteType, TargetType
from .refusals import Untranslatable, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Module, Type
    from .layouts import Relayout

# The first release without each opcode as a constant expression.
_REMOVED: Final = by_word(
    {
        15: "extractvalue insertvalue udiv sdiv urem srem fadd fsub fmul fdiv frem",
        16: "fneg",
        17: "select",
        18: "and or lshr ashr zext sext fptrunc fpext fptoui fptosi uitofp sitofp",
        19: "icmp fcmp shl",
        21: "mul",
    }
)
# By the first word of the name: the first release that gives such a type a size.
_TARGET_TYPES: Final = by_word({17: "aarch64", 20: "riscv dx amdgcn"})
_FIRST_WITH_INRANGE_BOUNDS: Final = 19
# An earlier LLVM crashes on `dso_local_equivalent` of a function that it has yet to read.
_FIRST_WITH_EARLY_EQUIVALENTS: Final = 16
_LOCAL: Final = ("dso_local", "internal", "private", "hidden", "protected")


class ConstantSpeller:
    __slots__ = ("_module", "_version", "_relayout", "_types_pointers", "_checked", "_done")

    def __init__(self, module: Module, version: int, relayout: Relayout, types_pointers: bool) -> None:
        self._types_pointers = types_pointers
        self._module = module
        self._version = version
        self._relayout = relayout
        self._checked: set[Type] = set()
        self._done: dict[Constant, Constant] = {}

    def check_type(self, type: Type) -> None:
        if type in self._checked:
            return
        waiting = [type]
        for each in waiting:
            if each not in self._checked:
                self._check(each)
                self._checked.add(each)
                waiting += each.subtypes

    def _check(self, type: Type) -> None:
        since = 0
        if type is BFLOAT or type is X86_AMX:
            since = WORDS[str(type)]
        elif isinstance(type, ByteType):
            since = NEWEST_VERSION
        elif isinstance(type, TargetType):
            from .pointers.handles import is_handle

            since = _TARGET_TYPES.get(str(type).partition('"')[2].partition(".")[0], WORDS["target"])
            since = 0 if self._types_pointers and is_handle(type) else since
        elif is_scalable(type):
            since = WORDS["vscale"]
        elif isinstance(type, (ArrayType, StructType)) and any(map(is_scalable, type.parts)):
            since = 18 if isinstance(type, ArrayType) else 12
        elif (type is X86_MMX and self._version >= 20) or (
            type.scalar.bits > 1 << 23 and self._version >= 14
        ):
            since = NEWEST_VERSION + 1
        require(self._version, since, f"the type {type}")

    def is_removed(self, expression: Expression) -> bool:
        """Whether the release has its opcode only as an instruction."""
        return self._version >= _REMOVED.get(expression.form.opcode, NEWEST_VERSION + 1)

    def respelled(self, constant: Constant) -> Constant:
        if isinstance(constant, Int):
            return constant
        found = self._done.get(constant)
        if found is None:
            self.check_type(constant.type)
            found = self._done[constant] = self._respell(constant)
        return found

    def _respell(self, constant: Constant) -> Constant:
        version, type = self._version, constant.type
        if isinstance(constant, Poison):
            return constant if version >= WORDS["poison"] else undef(type)
        if isinstance(constant, Float):
            return constant if version >= NEWEST_VERSION else _plain_float(constant)
        if (
            isinstance(constant, Splat)
            and version >= WORDS["splat"]
            and self.respelled(constant.lane) is constant.lane
        ):
            return constant
        if isinstance(constant, Splat) and not type.lanes:
            return self._scalable_splat(type, self.respelled(constant.lane))
        if isinstance(constant, (Aggregate, Splat)):
            old = constant.members() or []
            new = [self.respelled(each) for each in old]
            return constant if new == old and isinstance(constant, Aggregate) else aggregate(type, new)
        if isinstance(constant, Expression):
            return self._expression(constant)
        if isinstance(constant, InlineAsm):
            require(version, 13 * (" unwind " in constant.ref.partition('"')[0]), "inline asm that unwinds")
            require(version, 9 * ("{@cc" in constant.constraints), "a flag as an output of inline asm")
        elif constant.ref.startswith("dso_local_equivalent") and version < _FIRST_WITH_EARLY_EQUIVALENTS:
            return self._local_equivalent(constant)
        elif constant.__class__ is Constant:
            word = constant.ref.partition(" ")[0].partition("(")[0]
            require(version, WORDS.get(word, 0), f"the constant {constant.ref}")
        return constant

    def _local_equivalent(self, constant: Constant) -> Constant:
        """A function that is local is its own equivalent."""
        module = self._module
        symbol = module.lookup(constant.ref[constant.ref.index("@") :])
        if symbol is None:
            return constant
        if symbol.linkage != "extern_weak" and any(each in _LOCAL for each in symbol.qualifiers):
            return module.interned(Symbol(constant.type, symbol.ref))
        require(self._version, WORDS["dso_local_equivalent"], f"the constant {constant.ref}")
        for user in module.entities_naming(symbol):
            if user.start < symbol.start and constant.ref in str(user):
                raise Untranslatable(f"the constant {constant.ref} before that function")
        return constant

    def _scalable_splat(self, type: Type, lane: Constant) -> Constant:
        assert isinstance(type, VectorType)
        first = [undef(type), lane, integer(I32, 0)]
        one = self._module.expression(Form("insertelement", tuple([each.type for each in first])), first)
        all = [one, undef(type), zero(vector_type(I32, type.count, True))]
        return self._module.expression(Form("shufflevector", tuple([each.type for each in all])), all)

    def _expression(self, expression: Expression) -> Constant:
        form, version = expression.form, self._version
        if self.is_removed(expression):
            raise Untranslatable(f"{form.opcode} as a constant expression")
        operands = [self.respelled(each) for each in expression.operands]
        flags = tuple([each for each in form.flags if self._has_flag(form.opcode, each)])
        if form.element is not None:
            self.check_type(form.element)
            if self._relayout.moves(form.element):
                return self._relayout.constant_address(form.changed(flags=flags), operands)
        if form.opcode == "ptrtoaddr" and version < WORDS["ptrtoaddr"]:
            return self._module.expression(Form("ptrtoint", form.operand_types, form.type), operands)
        if flags == form.flags and tuple(operands) == expression.operands:
            return expression
        return self._module.expression(form.changed(flags=flags), operands)

    def _has_flag(self, opcode: str, flag: str) -> bool:
        if flag.startswith("inrange"):
            return (flag != "inrange") == (self._version >= _FIRST_WITH_INRANGE_BOUNDS)
        return self._version >= first_with_flag(opcode, flag)


def is_scalable(type: Type) -> bool:
    return isinstance(type, VectorType) and type.scalable


def _plain_float(literal: Float) -> Constant:
    """Before LLVM 23, a literal is an encoding, or a decimal number whose nearest double the type holds."""
    text, type = literal.ref, literal.type
    if text.startswith("0x") and "p" not in text.lower():
        return literal
    bits = literal.bits
    if bits is None:
        raise Untranslatable(f"the constant {type} {text}")
    is_decimal = "." in text and "x" not in text and type in FRACTION_BITS
    return (
        literal
        if is_decimal and widen(bits, type) == literal_bits(DOUBLE, text)
        else float_of_bits(type, bits)
    )

"""Parse one instruction, or the skeleton that many share, into a form."""

from __future__ import annotations

from ...ir import opcodes
from ...ir.builder import field_indices
from ...ir.constants import Constant, Expression, InlineAsm, Symbol
from ...ir.errors import IRError
from ...ir.forms import CallSite, Form
from ...ir.names import canonical
from ...ir.types import LABEL, METADATA, PTR, TOKEN, VOID, FunctionType, function_type
from ..scan.tokens import HOLE, Fault
from .constants import ConstantParser
from .types import is_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Attributes, Module, Type

_MEMORY_OPCODES: Final = ("load", "store", "cmpxchg", "atomicrmw")


class InstructionParser(ConstantParser):
    """After `form()`, `constants` has the constant operands by index, and `locals` names the others."""

    __slots__ = ("types", "constants", "locals")

    def __init__(self, module: Module, text: str) -> None:
        super().__init__(module, text)
        self.types: list[Type] = []
        self.constants: list[tuple[int, Constant]] = []
        self.locals: list[str] = []

    def result_name(self) -> str:
        """The `%name` before `=`, or ""."""
        token = self.tokens[self.at]
        if token[0] not in "%\0" or token == "%" or self.tokens[self.at + 1] != "=":
            return ""
        self.at += 2
        return token

    def form(self) -> Form:
        tail = (self.take(),) if self.tokens[self.at] in opcodes.TAIL_FLAGS else ()
        start, opcode = self.at, self.tokens[self.at]
        if opcode not in opcodes.OPCODES or (tail and opcode != "call"):
            raise self.expected("an instruction")
        self.at += 1
        try:
            if opcode in opcodes.COMPUTATIONS:
                return self._computation(opcode)
            if opcode in opcodes.CALLS:
                return self._call(opcode, tail)
            if opcode in _MEMORY_OPCODES:
                return self._access(opcode)
            if opcode in opcodes.PADS or opcode in ("catchret", "cleanupret"):
                return self._exception_handling(opcode)
            return self._other(opcode)
        except IRError as error:
            raise Fault(str(error), start) from None

    def attachments(self) -> str:
        """The metadata at the end, with plain spacing."""
        text = ""
        while self.accept(","):
            if self.tokens[self.at][0] != "!":
                raise self.expected("metadata")
            text += f", {self.take()} {self.metadata_node().ref}"
        self.expect_end()
        # To whatever reads this text, a semicolon starts a comment. Here it can only be in a string.
        return text.replace(";", "\\3B")

    def _operand(self, type: Type) -> None:
        token = self.tokens[self.at]
        if token == HOLE or (token[0] == "%" and token != "%"):
            self.locals.append(token)
            self.at += 1
        elif type is LABEL:
            raise self.expected("a label")
        else:
            self.constants.append(
                (len(self.types), self.metadata_node() if type is METADATA else self.constant(type))
            )
        self.types.append(type)

    def _typed_operand(self) -> None:
        self._operand(self.type())

    def _label(self) -> None:
        self.expect("label")
        self._operand(LABEL)

    def _operand_list(self, opener: str, closer: str) -> None:
        self.expect(opener)
        count = len(self.types)
        while self.items_follow(closer, len(self.types) == count):
            self._typed_operand()

    def _comma(self) -> bool:
        """Take a comma, unless it starts the metadata."""
        return self.tokens[self.at + 1][0] != "!" and self.accept(",")

    def _alignment(self) -> int:
        self.expect("align")
        align = self.number()
        if align & (align - 1):
            raise Fault("an alignment must be a power of two", self.at - 1)
        return align

    def _computation(self, opcode: str) -> Form:
        flags, predicate = self.words_before_type(), ""
        if opcode in opcodes.COMPARES and flags:
            flags, predicate = flags[:-1], flags[-1]
        element = result = None
        indices: list[int] = []
        if opcode == "getelementptr":
            element = self.type()
            self.expect(",")
        self._typed_operand()
        if opcode in opcodes.BINARY or opcode in opcodes.COMPARES:
            self.expect(",")
            self._operand(self.types[0])
        elif opcode in opcodes.CASTS:
            self.expect("to")
            result = self.type()
        else:
            while self._comma():
                if self.tokens[self.at].isdigit() and opcode.endswith("value"):
                    indices.append(self.number())
                else:
                    self._typed_operand()
        if element is not None and len(self.types) > 2:
            known = dict(self.constants)
            indices = list(field_indices(element, [known.get(index) for index in range(2, len(self.types))]))
        if opcode == "shufflevector" and 2 not in dict(self.constants):
            raise IRError("a shuffle's mask must be a constant")
        return Form(opcode, tuple(self.types), result, flags, predicate, element, 0, tuple(indices))

    def _access(self, opcode: str) -> Form:
        flags, predicate, result, align = self.words_before_type(), "", None, 0
        if opcode == "atomicrmw" and flags:
            flags, predicate = flags[:-1], flags[-1]
        if opcode == "load":
            result = self.type()
            self.expect(",")
        self._typed_operand()
        while self.tokens[self.at + 1] != "align" and self._comma():
            self._typed_operand()
        flags += self._ordering()
        if self._comma():
            align = self._alignment()
        return Form(opcode, tuple(self.types), result, flags, predicate, None, align)

    def _ordering(self) -> tuple[str, ...]:
        words: list[str] = []
        while is_word(self.tokens[self.at]):
            if self.tokens[self.at] not in opcodes.ORDERINGS and self.tokens[self.at] != "syncscope":
                raise self.expected("an atomic ordering")
            words.append(self.attribute())
        return tuple(words)

    def _other(self, opcode: str) -> Form:
        if opcode == "fence":
            return Form(opcode, (), None, self._ordering())
        if opcode == "unreachable" or (opcode == "ret" and self._returns_void()):
            return Form(opcode, ())
        if opcode == "alloca":
            return self._alloca()
        if opcode == "phi":
            return self._phi()
        result = None
        self._typed_operand()
        if opcode == "va_arg":
            self.expect(",")
            result = self.type()
        elif opcode == "indirectbr":
            self.expect(",")
            self._operand_list("[", "]")
        elif opcode in ("br", "switch"):
            while self._comma():
                self._label()
        if opcode == "switch":
            self.expect("[")
            while not self.accept("]"):
                case = self.typed_constant()
                self.constants.append((len(self.types), case))
                self.types.append(case.type)
                self.expect(",")
                self._label()
        return Form(opcode, tuple(self.types), result)

    def _returns_void(self) -> bool:
        return self.tokens[self.at + 1] != "(" and self.accept("void")

    def _alloca(self) -> Form:
        flags, element, align, space = self.words_before_type(), self.type(), 0, 0
        while self._comma():
            if self.tokens[self.at] == "align":
                align = self._alignment()
            elif self.tokens[self.at] == "addrspace":
                space = self.address_space()
            else:
                self._typed_operand()
        pointer = self.module.dialect.pointer_to(element, space)
        return Form("alloca", tuple(self.types), pointer, flags, "", element, align)

    def _phi(self) -> Form:
        flags, type = self.words_before_type(), self.type()
        more = self.tokens[self.at] == "["
        while more:
            self.expect("[")
            self._operand(type)
            self.expect(",")
            self._operand(LABEL)
            self.expect("]")
            more = self._comma()
        return Form("phi", tuple(self.types), type, flags)

    def _call(self, opcode: str, tail: tuple[str, ...]) -> Form:
        start, convention, flags = self.at, "", list(tail)
        result_attributes: list[str] = []
        for word in self.words_before_type():
            if word in opcodes.FAST_MATH_FLAGS:
                flags.append(word)
            elif opcodes.is_calling_convention(word):
                convention = word
            else:
                result_attributes.append(word)
        space = self.address_space_among(start)
        stated = self.type()
        callee = self._callee()
        self.expect("(")
        arguments: list[Type] = []
        argument_attributes: list[Attributes] = []
        while self.items_follow(")", not arguments):
            if self.accept("..."):
                flags.append("...")
            else:
                arguments.append(self.type())
                argument_attributes.append(self._argument(arguments[-1]))
        attributes: list[str] = []
        while self.at_attribute() and self.tokens[self.at] != "to":
            attributes.append(self.attribute())
        bundles = self._bundles()
        if opcode != "call":
            self.expect("to")
            self._label()
            if opcode == "invoke":
                self.expect("unwind")
                self._label()
            else:
                self._operand_list("[", "]")
        type = stated if isinstance(stated, FunctionType) else function_type(stated, arguments)
        self.types[0] = self.module.dialect.pointer_to(type, space)
        name = ""
        if isinstance(callee, Symbol):
            self.constants[0], name = (
                (0, self.module.interned(Symbol(self.types[0], callee.ref))),
                callee.name,
            )
        elif isinstance(callee, Expression):
            self.types[0], self.constants[0] = callee.type, (0, self.module.interned(callee))
        elif callee is not None:
            self.constants[0] = (
                0,
                (InlineAsm if isinstance(callee, InlineAsm) else Constant)(self.types[0], callee.ref),
            )
        site = CallSite(
            type,
            tuple(argument_attributes),
            self.attributes(result_attributes),
            self.attributes(attributes),
            convention,
            bundles,
        )
        return Form(opcode, tuple(self.types), None, tuple(flags), call=site, callee=name)

    def _callee(self) -> Constant | None:
        """The callee, with a stand-in for its type, which only the arguments tell."""
        if self.tokens[self.at][0] in "%\0":
            self._operand(PTR)
            return None
        self.constants.append((0, self.any_constant(PTR)))
        self.types.append(PTR)
        return self.constants[0][1]

    def _argument(self, type: Type) -> Attributes:
        attributes: list[str] = []
        if type is METADATA and self.tokens[self.at][0] != "!":
            attributes, type = ["metadata"], self.type()
        while not self.at_value():
            attributes.append(self.attribute())
        self._operand(type)
        return self.attributes(attributes)

    def _bundles(self) -> tuple[tuple[str, int], ...]:
        bundles: list[tuple[str, int]] = []
        if self.accept("["):
            while self.items_follow("]", not bundles):
                tag, count = self.string(), len(self.types)
                self._operand_list("(", ")")
                bundles.append((tag, len(self.types) - count))
        return tuple(bundles)

    def _exception_handling(self, opcode: str) -> Form:
        flags: list[str] = []
        if opcode == "landingpad":
            type = self.type()
            while self.tokens[self.at] in ("cleanup", "catch", "filter"):
                flags.append(self.take())
                if flags[-1] != "cleanup":
                    self._typed_operand()
            return Form(opcode, tuple(self.types), type, tuple(flags))
        self.expect("from" if opcode.endswith("ret") else "within")
        self._operand(TOKEN)
        if opcode == "catchret":
            self.expect("to")
            self._label()
        elif opcode != "cleanupret":
            self._operand_list("[", "]")
        if opcode in ("catchswitch", "cleanupret"):
            self.expect("unwind")
            if self.accept("to"):
                self.expect("caller")
                flags = ["to caller"]
            else:
                self._label()
        return Form(opcode, tuple(self.types), VOID, tuple(flags))

    def local_names(self) -> list[str]:
        return [canonical(token) for token in self.locals]

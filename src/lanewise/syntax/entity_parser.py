"""Parse top-level entities: function headers, variables, types, attribute groups and metadata."""

from __future__ import annotations

from ..ir.function import Signature
from ..ir.module import VariableDefinition
from ..ir.names import canonical, is_numbered, name_of, number_of
from ..ir.types import VOID, StructBody, function_type
from ..ir.values import Argument, attribute_value
from .constant_parser import ConstantParser
from .tokens import CLOSERS, END, Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Constant, Type

_VARIABLE_KINDS: Final = ("global", "constant", "alias", "ifunc")
_WITH_STRING: Final = ("section", "partition", "gc", "code_model")
_WITH_CONSTANT: Final = ("prefix", "prologue", "personality")


class EntityParser(ConstantParser):
    """Each method reads one whole entity, from its first token to its last."""

    __slots__ = ()

    def signature(self) -> Signature:
        """A declaration, or a definition up to its opening brace."""
        self.attachments_first()
        prefix = self.words_before_type()
        result = self.type()
        if self.tokens[self.at][0] != "@":
            raise self.expected("a function name")
        self.at += 1
        self.expect("(")
        arguments: list[Argument] = []
        variadic, number = False, 0
        while not variadic and self.items_follow(")", not arguments):
            if variadic := self.accept("..."):
                self.expect(")")
            else:
                arguments.append(self._parameter(number))
                if is_numbered(arguments[-1].ref):
                    number = number_of(arguments[-1].ref) + 1
        if len({argument.ref for argument in arguments}) < len(arguments):
            raise Fault("two arguments have the same name", self.at - 1)
        start = self.at
        attributes: list[str] = []
        while self.tokens[self.at] != END:
            attributes.append(self._trailing_attribute())
        ends = [at for at in range(start, self.at) if self.tokens[at] in _WITH_CONSTANT]
        self.at = ends[0] if ends else self.at
        type = function_type(result, [argument.type for argument in arguments], variadic)
        return Signature(type, arguments, prefix, tuple(attributes), self.address_space_among(start))

    def attachments_first(self) -> list[str]:
        """The keyword of a declaration, and the metadata that follows it."""
        self.take()
        found: list[str] = []
        while self.tokens[self.at][0] == "!":
            found.append(self._attachment())
        return found

    def _parameter(self, number: int) -> Argument:
        type = self.type()
        if type is VOID:
            raise Fault("an argument cannot be void", self.at - 1)
        attributes: list[str] = []
        while self.at_attribute():
            attributes.append(self.attribute())
        ref = canonical(self.take()) if self.tokens[self.at][0] == "%" else '%""'
        return Argument(type, f"%{number}" if ref == '%""' else ref, tuple(attributes))

    def _trailing_attribute(self) -> str:
        token = self.tokens[self.at]
        if token[0] == "!":
            return self._attachment()
        if token in _WITH_STRING:
            return f"{self.take()} {self.string()}"
        if token in _WITH_CONSTANT:
            self.at += 1
            constant = self.typed_constant()
            return f"{token} {constant.type.text} {constant.ref}"
        if not self.at_attribute():
            raise self.expected("an attribute")
        return self.attribute()

    def _attachment(self) -> str:
        return f"{self.take()} {self.metadata_node().ref}"

    def variable(self) -> VariableDefinition:
        self.at = 2
        prefix: list[str] = []
        while self.tokens[self.at] not in _VARIABLE_KINDS:
            if not self.at_attribute() or self.at_type():
                raise self.expected("'global' or 'constant'")
            prefix.append(self.attribute())
        space = self.address_space_among(2, 0)
        kind, type, initializer = self.take(), self.type(), None
        if kind in ("alias", "ifunc"):
            self.expect(",")
            pointer = self.module.dialect.pointer_to(type)
            initializer = self.typed_constant() if self.at_type() else self.any_constant(pointer)
        elif "external" not in prefix and "extern_weak" not in prefix:
            initializer = self.constant(type)
        suffix, attributes = self.suffix()
        align = int(attribute_value(attributes, "align") or 0)
        return VariableDefinition(kind, tuple(prefix), type, initializer, suffix, space, align)

    def suffix(self) -> tuple[str, tuple[str, ...]]:
        """What follows a variable's initializer: as text, and one by one."""
        attributes: list[str] = []
        suffix = ""
        while self.tokens[self.at] != END:
            suffix += ", " if self.accept(",") else " "
            attributes.append(self._trailing_attribute())
            suffix += attributes[-1]
        return suffix, tuple(attributes)

    def is_struct_definition(self) -> bool:
        return self.tokens[3] in ("{", "opaque") or self.tokens[3:5] == ["<", "{"]

    def struct_definition(self) -> StructBody | None:
        self.at = 2
        self.expect("type")
        body = None if self.accept("opaque") else self.struct_body()
        self.expect_end()
        return body

    def type_alias(self) -> Type:
        """`%name = type i32`, an old way to name a type that is not a struct."""
        self.at = 2
        self.expect("type")
        type = self.type()
        self.expect_end()
        return type

    def attribute_group(self) -> tuple[str, ...]:
        self.at = 2
        self.expect("=")
        self.expect("{")
        attributes: list[str] = []
        while not self.accept("}"):
            if not self.at_attribute():
                raise self.expected("an attribute or '}'")
            attributes.append(self.attribute())
        self.expect_end()
        return tuple(attributes)

    def metadata_definition(self) -> str:
        self.at = self.tokens.index("=") + 1
        self.accept("distinct")
        text = self.metadata_node().ref
        if text[-1] not in ")}":
            raise self.expected("'{' or '('")
        self.expect_end()
        return text

    def tuple_of_constants(self) -> list[Constant]:
        self.expect("!")
        self.expect("{")
        members: list[Constant] = []
        while self.items_follow("}", not members):
            members.append(self.typed_constant())
        return members

    def types_anywhere(self) -> list[Type]:
        """Each outermost type among any tokens. A bracket that starts no type starts a constant."""
        found = []
        while self.tokens[self.at] != END:
            start, self.depth = self.at, 0
            try:
                if self.at_type():
                    found.append(self.type())
                    continue
            except Fault:
                pass
            self.at = start + 1
        return found

    def setting(self) -> tuple[str, str]:
        """`target triple = "..."` and the like: what it sets, and to what."""
        what = self.take()
        if what in ("target", "module"):
            what = self.take()
        if what != "asm":
            self.expect("=")
        value = name_of("@" + self.string())
        self.expect_end()
        return what, value

    def anything_balanced(self) -> None:
        self.at = 2
        if self.tokens[self.at] == END:
            raise self.expected("more")
        while self.tokens[self.at] != END:
            if self.tokens[self.at] in CLOSERS:
                self.skip_brackets()
            elif self.take() in (")", "]", "}", ">"):
                raise Fault("this bracket closes nothing", self.at - 1)

"""Parse top-level entities: function headers, variables, types, attribute groups and metadata."""

from __future__ import annotations

from ...ir.globals import LINKAGES, VariableDefinition
from ...ir.metadata import Keyword
from ...ir.names import canonical, is_numbered, name_of, number_of, unquoted_text
from ...ir.opcodes import is_calling_convention
from ...ir.signatures import Signature
from ...ir.types import VOID, StructBody, function_type
from ...ir.values import Argument
from ..scan.tokens import CLOSERS, END, Fault
from .constants import ConstantParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Attributes, Constant, Type
    from ...ir.metadata import Metadata

_VARIABLE_KINDS: Final = ("global", "constant", "alias", "ifunc")
_WITH_STRING: Final = ("section", "partition", "gc", "code_model")
_WITH_CONSTANT: Final = ("prefix", "prologue", "personality")
_QUALIFIERS: Final = frozenset(
    (*LINKAGES, *"dso_local dso_preemptable default hidden protected dllimport dllexport".split())
)
_PROPERTIES: Final = (
    "unnamed_addr",
    "local_unnamed_addr",
    "addrspace",
    "comdat",
    "align",
    "prefalign",
    *_WITH_STRING,
)


class EntityParser(ConstantParser):
    """Each method reads one whole entity, from its first token to its last."""

    __slots__ = ()

    def signature(self) -> Signature:
        """A declaration, or a definition up to its opening brace."""
        self.take()
        attached = ""
        while self.tokens[self.at][0] == "!":
            attached += self._attachment()
        words = self.words_before_type()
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
        start, space = self.at, -1
        attributes: list[str] = []
        properties: list[str] = []
        constants: list[tuple[str, Constant]] = []
        while (token := self.tokens[self.at]) != END:
            if token[0] == "!":
                attached += self._attachment()
            elif token in _WITH_CONSTANT:
                space = self.address_space_among(start) if space < 0 else space
                constants.append((self.take(), self.typed_constant()))
            else:
                (properties if token in _PROPERTIES else attributes).append(self._property())
        conventions = [word for word in words if is_calling_convention(word)]
        return Signature(
            function_type(result, [argument.type for argument in arguments], variadic),
            tuple(arguments),
            tuple([word for word in words if word in _QUALIFIERS]),
            " ".join(conventions),
            self.attributes([word for word in words if word not in _QUALIFIERS and word not in conventions]),
            self.attributes(attributes),
            self.address_space_among(start) if space < 0 else space,
            tuple(properties),
            tuple(constants),
            attached,
        )

    def _parameter(self, number: int) -> Argument:
        type = self.type()
        if type is VOID:
            raise Fault("an argument cannot be void", self.at - 1)
        attributes: list[str] = []
        while self.at_attribute():
            attributes.append(self.attribute())
        ref = canonical(self.take()) if self.tokens[self.at][0] == "%" else '%""'
        return Argument(type, f"%{number}" if ref == '%""' else ref, self.attributes(attributes), False)

    def _property(self) -> str:
        if self.tokens[self.at] in _WITH_STRING:
            return f"{self.take()} {self.string()}"
        if not self.at_attribute():
            raise self.expected("an attribute")
        return self.attribute()

    def _attachment(self) -> str:
        return f", {self.take()} {self.metadata_node().ref}".replace(";", "\\3B")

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
        attributes: list[str] = []
        properties: list[str] = []
        attached, align = "", 0
        while self.tokens[self.at] != END:
            if not self.accept(","):
                attributes.append(self._property())
            elif self.tokens[self.at][0] == "!":
                attached += self._attachment()
            elif self.accept("align"):
                align = self.number()
            else:
                properties.append(self._property())
        return VariableDefinition(
            kind,
            tuple(prefix),
            type,
            initializer,
            space,
            align,
            tuple(properties),
            attached,
            self.attributes(attributes),
        )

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

    def attribute_group(self) -> Attributes:
        self.at = 2
        self.expect("=")
        self.expect("{")
        attributes: list[str] = []
        while not self.accept("}"):
            if not self.at_attribute():
                raise self.expected("an attribute or '}'")
            attributes.append(self.attribute())
        self.expect_end()
        return self.attributes(attributes)

    def attribute_list(self) -> tuple[str, ...]:
        """Only attributes, as a user writes them."""
        words: list[str] = []
        while self.tokens[self.at] != END:
            words.append(self._property())
        return tuple(words)

    def metadata_definition(self) -> tuple[str, bool]:
        self.at = self.tokens.index("=") + 1
        is_distinct = self.accept("distinct")
        text = self.metadata_node().ref
        if text[-1] not in ")}":
            raise self.expected("'{' or '('")
        self.expect_end()
        return text, is_distinct

    def node_contents(self) -> list[tuple[str, Metadata]]:
        """Of a node's body: each field with its name, or each operand with ""."""
        self.take()
        closer, contents = CLOSERS[self.take()], []
        while self.items_follow(closer, self.at == 2):
            name = self.take()[:-1] if self.tokens[self.at][-1] == ":" else ""
            contents.append((name, self._metadata()))
        return contents

    def _metadata(self) -> Metadata:
        start, token = self.at, self.tokens[self.at]
        if token.startswith(('"', '!"')):
            return unquoted_text(self.take().removeprefix("!"))
        if token == "!" and self.tokens[start + 1][0] == '"':
            self.at += 1
            return unquoted_text(self.take())
        if token[0] == "!":
            return self.module.metadata_node(self.metadata_node().ref)
        if self.accept("null"):
            return None
        if self.at_type():
            return self.typed_constant()
        if token.removeprefix("-").isdecimal() and len(token) < 100 and self.tokens[start + 1] != "|":
            return int(self.take())
        while self.tokens[self.at] not in (",", ")", "}"):
            if self.tokens[self.at] in CLOSERS:
                self.skip_brackets()
            else:
                self.take()
        return Keyword(self.text_since(start))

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

"""Parse constants and skip metadata."""

from __future__ import annotations

from ...ir import constants, opcodes
from ...ir.builder import field_indices
from ...ir.constants import Constant
from ...ir.errors import MAX_DIGITS, IRError
from ...ir.forms import Form
from ...ir.names import canonical, unescape
from ...ir.types import (
    I1,
    METADATA,
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    SequenceType,
    StructType,
    VectorType,
    compatible,
)
from ..scan.tokens import CLOSERS, Fault
from .types import TypeParser, is_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Type

_WORD_CONSTANTS: Final = {
    "undef": constants.undef,
    "poison": constants.poison,
    "zeroinitializer": constants.zero,
}
_WRAPPERS: Final = ("blockaddress", "ptrauth", "dso_local_equivalent", "no_cfi", "asm")
_NAMING: Final = (constants.Symbol, constants.Expression, constants.InlineAsm)
_DIGITS_AT_ONCE: Final = 4000


class ConstantParser(TypeParser):
    __slots__ = ()

    def at_value(self) -> bool:
        """Whether an argument's attributes have ended."""
        token = self.tokens[self.at]
        if not self.at_attribute() or self.tokens[self.at + 1] in (",", ")"):
            return True
        return token in opcodes.COMPUTATIONS or token in _WRAPPERS or token == "splat"

    def typed_constant(self) -> Constant:
        return self.constant(self.type())

    def constant(self, type: Type) -> Constant:
        start = self.at
        token = self.tokens[start]
        if isinstance(type, IntType) and token.isdigit() and len(token) < 20 and token.isascii():
            self.at += 1
            return constants.integer(type, int(token))
        found = self.any_constant(type)
        if found.type is not type and not compatible(found.type, type):
            raise Fault(f"a constant of type {found.type} is used as {type}", start)
        return (
            self.module.interned(found)
            if isinstance(found, _NAMING) or found.__class__ is Constant
            else found
        )

    def any_constant(self, type: Type) -> Constant:
        """A constant, which has the given type unless its own text says otherwise."""
        start = self.at
        self.descend()
        try:
            found = self._constant(type, start)
        except IRError as error:
            raise Fault(str(error), start) from None
        self.depth -= 1
        return found

    def _constant(self, type: Type, start: int) -> Constant:
        token = self.tokens[start]
        if token in CLOSERS:
            return self._aggregate(type)
        if token[0] in '%\0 ,)]}>=*"#' or token[-1] == ":":
            raise self.expected("a constant")
        self.at += 1
        if token in _WORD_CONSTANTS:
            return _WORD_CONSTANTS[token](type)
        if token[0] == "@" or token == "null":
            if not isinstance(type, PointerType):
                raise IRError(f"{token} is a pointer, but is used as {type}")
            return constants.zero(type) if token == "null" else constants.Symbol(type, canonical(token))
        if token in ("true", "false"):
            return constants.integer(I1, int(token == "true"))
        if token in opcodes.COMPUTATIONS:
            return self._expression(token, start)
        if token == "splat" and isinstance(type, VectorType):
            self.expect("(")
            lane = self._member(type.element)
            self.expect(")")
            return constants.written_splat(type, lane)
        if token == "c":
            token += self.string()
        if token[:2] == 'c"':
            return constants.byte_string(unescape(token[1:]), token)
        if token in _WRAPPERS:
            self._skip_wrapped(token)
            return (constants.InlineAsm if token == "asm" else Constant)(type, self.text_since(start))
        return self._literal(type, token, start)

    def _literal(self, type: Type, token: str, start: int) -> Constant:
        if isinstance(type, IntType):
            value = _integer(token)
            if value is not None:
                return constants.integer(type, value)
        elif isinstance(type, FloatType):
            if token.lstrip("+-") in ("nan", "snan") and self.tokens[self.at] == "(":
                self.skip_brackets()
                return constants.float_literal(type, self.text_since(start))
            digits = token.lstrip("+-f")
            if digits in ("inf", "qnan") or (digits[:1].isdigit() and not digits.isdigit()):
                return constants.float_literal(type, token)
        elif not (type.parts or isinstance(type, PointerType)) and (token == "none" or type.bits):
            return Constant(type, token)
        raise IRError(f"'{token[:40]}' is not a constant of type {type}")

    def _skip_wrapped(self, word: str) -> None:
        if word == "asm":
            while is_word(self.tokens[self.at]):
                self.at += 1
            self.string()
            self.expect(",")
            self.string()
        elif word in ("blockaddress", "ptrauth"):
            self.skip_brackets()
        else:
            self.take()

    def _member(self, expected: Type) -> Constant:
        start, type = self.at, self.type()
        if type is not expected and not compatible(type, expected):
            raise Fault(f"expected {expected}, but found {type}", start)
        return self.constant(type)

    def _aggregate(self, type: Type) -> Constant:
        opener = self.take()
        packed = opener == "<" and self.accept("{")
        if opener == "{" or packed:
            fits = isinstance(type, StructType) and type.packed == packed
        else:
            fits = isinstance(type, ArrayType) if opener == "[" else opener == "<" and type.lanes > 0
        if not fits:
            raise IRError(f"this is not a constant of type {type}")
        closer, parts = "}" if packed else CLOSERS[opener], type.parts
        count = type.count if isinstance(type, SequenceType) else len(parts)
        members: list[Constant] = []
        while self.items_follow(closer, not members):
            if len(members) == count:
                raise Fault(f"{type} has only {count} members", self.at)
            members.append(self._member(parts[len(members) % len(parts)]))
        if packed:
            self.expect(">")
        if len(members) != count:
            raise IRError(f"{type} has {count} members, not {len(members)}")
        return constants.aggregate(type, members)

    def _expression(self, opcode: str, start: int) -> Constant:
        flags: list[str] = []
        while is_word(self.tokens[self.at]):
            flags.append(self.attribute() if self.tokens[self.at] == "inrange" else self.take())
        predicate = ""
        if opcode in opcodes.COMPARES and flags:
            flags, predicate = flags[:-1], flags[-1]
        self.expect("(")
        element = result = None
        if opcode == "getelementptr":
            element = self.type()
            self.expect(",")
        operands: list[Constant] = []
        indices: list[int] = []
        while self.items_follow(")", not operands):
            if self.tokens[self.at].isdigit():
                indices.append(self.number())
                continue
            if self.accept("inrange"):
                flags.append("inrange")
            operands.append(self.typed_constant())
            if opcode in opcodes.CASTS:
                self.expect("to")
                result = self.type()
        if element is not None:
            indices = list(field_indices(element, operands[2:]))
        types = tuple([operand.type for operand in operands])
        form = Form(opcode, types, result, tuple(flags), predicate, element, 0, tuple(indices))
        return constants.Expression(f"{opcode} {self.text_since(start + 1)}", form, operands)

    def metadata_node(self) -> Constant:
        """A reference to a node, a string or an inline node, as text."""
        start = self.at
        if self.tokens[start][0] != "!":
            raise self.expected("metadata")
        # After a number, a brace starts something else, such as the result of a declaration.
        opener = "{" if self.take() == "!" else "("
        if opener == "{" and self.tokens[self.at] != "{":
            self.take()
        elif self.tokens[self.at] == opener:
            self.skip_brackets()
        return Constant(METADATA, self.text_since(start))


def _integer(token: str) -> int | None:
    if token[:3] in ("u0x", "s0x"):
        if not token[3:] or token[3:].strip("0123456789abcdefABCDEF"):
            return None
        value = int(token[3:], 16)
        # LLVM takes the highest set bit of a signed hexadecimal number for its sign.
        return value - (1 << value.bit_length()) if token[0] == "s" and value else value
    digits = token.removeprefix("-")
    if not (digits.isascii() and digits.isdigit()):
        return None
    if len(digits) > MAX_DIGITS:
        raise IRError(f"a number of {len(digits)} digits is over the limit of {MAX_DIGITS}")
    value = 0
    for at in range(0, len(digits), _DIGITS_AT_ONCE):
        chunk = digits[at : at + _DIGITS_AT_ONCE]
        value = value * 10 ** len(chunk) + int(chunk)
    return -value if token[0] == "-" else value

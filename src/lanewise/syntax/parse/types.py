"""Parse types and attributes."""

from __future__ import annotations

from ...ir import types
from ...ir.attributes import NO_ATTRIBUTES, WITH_TYPE
from ...ir.errors import MAX_LANE_BITS, MAX_LANES, MAX_VECTOR_BITS, IRError
from ...ir.names import canonical
from ...ir.types import StructBody, Type
from ..scan.tokens import Cursor, Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Attributes, Module

_NAMED: Final[dict[str, Type]] = {
    each.text: each
    for each in (
        *(types.VOID, types.LABEL, types.TOKEN, types.METADATA, types.PTR),
        *(types.HALF, types.BFLOAT, types.FLOAT, types.DOUBLE, types.X86_FP80, types.FP128, types.PPC_FP128),
        *(types.X86_MMX, types.X86_AMX),
    )
}
# Grows by each integer and plain vector type seen: these are one token, and the same in any module.
_BY_TOKEN: Final = dict(_NAMED)
_MOST_TOKENS: Final = 1000
_SUFFIXES: Final = ("*", "addrspace", "(")
_NUMBERED_ATTRIBUTES: Final = ("align", "cc")


def is_word(token: str) -> bool:
    return (token[0].isalpha() or token[0] == "_") and token[-1] not in '":'


class TypeParser(Cursor):
    __slots__ = ("module",)

    def __init__(self, module: Module, text: str) -> None:
        super().__init__(text)
        self.module = module

    def at_type(self) -> bool:
        token = self.tokens[self.at]
        return token in _NAMED or token[0] in "<[{%" or token == "target" or _is_sized_word(token)

    def type(self) -> Type:
        at = self.at
        found = _BY_TOKEN.get(self.tokens[at])
        if found is not None and self.tokens[at + 1] not in _SUFFIXES:
            self.at = at + 1
            return found
        depth = self.depth
        try:
            found = self._with_suffixes(self._base_type())
        except IRError as error:
            raise Fault(str(error), at) from None
        self.depth = depth
        return found

    def _base_type(self) -> Type:
        self.descend()
        if not self.at_type():
            raise self.expected("a type")
        start, token = self.at, self.tokens[self.at]
        if token == "{" or (token == "<" and self.tokens[start + 1] == "{"):
            body = self.struct_body()
            return types.struct_type(body.fields, body.packed)
        self.at += 1
        if token == "ptr" and self.tokens[self.at] == "addrspace":
            return types.pointer_type(self.address_space())
        if token == "[":
            count, element = self._count_and_element("]")
            return types.array_type(element, count)
        if token == "<":
            scalable = self.accept("vscale")
            if scalable:
                self.expect("x")
            return _vector(*self._count_and_element(">"), scalable)
        if token[0] == "%":
            named = self.module.type_table.get(canonical(token))
            if named is None:
                raise IRError(f"the type {token} is not defined")
            if named.text[0] != "%":
                # Another name for a type, through which nesting would have no bound.
                self.descend(sum([named.text.count(mark) for mark in "[{(*"]))
            return named
        if token == "target":
            parameters = self._target_parameters()
            return types.target_type(self.text_since(start), parameters)
        return _single_token_type(token)

    def _target_parameters(self) -> list[Type]:
        parameters = []
        self.expect("(")
        self.string()
        while self.items_follow(")", False):
            if self.at_type():
                parameters.append(self.type())
            else:
                self.number()
        return parameters

    def _count_and_element(self, closer: str) -> tuple[int, Type]:
        count = self.number()
        self.expect("x")
        element = self.type()
        self.expect(closer)
        return count, element

    def _with_suffixes(self, base: Type) -> Type:
        while self.tokens[self.at] in _SUFFIXES:
            self.descend()
            if self.accept("("):
                parameters: list[Type] = []
                variadic = False
                while self.items_follow(")", not parameters):
                    if variadic := self.accept("..."):
                        self.expect(")")
                        break
                    parameters.append(self.type())
                base = types.function_type(base, parameters, variadic)
            else:
                space = self.address_space()
                self.expect("*")
                base = self.module.dialect.pointer_to(base, space)
        return base

    def struct_body(self) -> StructBody:
        packed = self.accept("<")
        self.expect("{")
        fields: list[Type] = []
        while self.items_follow("}", not fields):
            fields.append(self.type())
        if packed:
            self.expect(">")
        return StructBody(tuple(fields), packed)

    def address_space(self) -> int:
        """An optional `addrspace(N)`."""
        if not self.accept("addrspace"):
            return 0
        self.expect("(")
        space = (
            self._space_of_letter(self.string()[1:-1]) if self.tokens[self.at][0] == '"' else self.number()
        )
        self.expect(")")
        return space

    def address_space_among(self, start: int, default: int | None = None) -> int:
        """The `addrspace(N)` among the attributes read since `start`; by default, the space of code."""
        end, depth = self.at, 0
        for at in range(start, end):
            depth += (self.tokens[at] == "(") - (self.tokens[at] == ")")
            if self.tokens[at] == "addrspace" and not depth:
                self.at = at
                space, self.at = self.address_space(), end
                return space
        return self._space_of_letter("P") if default is None else default

    def _space_of_letter(self, letter: str) -> int:
        """The address space that the data layout gives to `A`llocas, `G`lobals or the `P`rogram."""
        entry = f"-{self.module.layout_text}".partition(f"-{letter}")[2].partition("-")[0]
        return int(entry[:20]) if entry.isdecimal() else 0

    def attribute(self) -> str:
        """One attribute or flag, known or not, such as `nsw`, `align 8`, `range(i8 0, 4)` or `"a"="b"`."""
        start = self.at
        token = self.string() if self.tokens[start] == '"' else self.take()
        if token == "align" and self.tokens[self.at] in ("(", "="):
            opener = self.take()
            self.number()
            if opener == "(":
                self.expect(")")
        elif token in WITH_TYPE and self.accept("("):
            self.type()
            self.expect(")")
        elif self.tokens[self.at] == "(":
            self.skip_brackets()
        elif self.accept("="):
            self.take()
        elif token in _NUMBERED_ATTRIBUTES:
            return f"{token} {self.number()}"
        return self.text_since(start)

    def attributes(self, words: list[str]) -> Attributes:
        return self.module.attributes_of(tuple(words)) if words else NO_ATTRIBUTES

    def at_attribute(self) -> bool:
        token = self.tokens[self.at]
        return is_word(token) or token[0] in '"#'

    def words_before_type(self) -> tuple[str, ...]:
        found: list[str] = []
        while not self.at_type() and self.at_attribute():
            start = self.at
            found.append(self.attribute())
            if not (self.at_type() or self.at_attribute()):
                self.at = start
                raise self.expected("a type")
        return tuple(found)


def _is_sized_word(token: str) -> bool:
    return token[0] in "ib" and token[1:].isdigit() and len(token) < 12


def _single_token_type(token: str) -> Type:
    found = _NAMED.get(token)
    if found is not None:
        return found
    if token[0] == "<":
        count, _, element = token[1:-1].split()
        found = _vector(int(count), _single_token_type(element), False)
    elif _is_sized_word(token):
        found = types.int_type(int(token[1:])) if token[0] == "i" else types.byte_type(int(token[1:]))
    else:
        raise IRError(f"expected a type, but found '{token}'")
    if len(_BY_TOKEN) > _MOST_TOKENS:
        _BY_TOKEN.clear()
        _BY_TOKEN.update(_NAMED)
    _BY_TOKEN[token] = found
    return found


def _vector(count: int, element: Type, scalable: bool) -> Type:
    if count > MAX_LANES:
        raise IRError(f"a vector of {count} lanes is over the limit of {MAX_LANES}")
    if element.bits > MAX_LANE_BITS:
        raise IRError(f"a lane of {element.bits} bits is over the limit of {MAX_LANE_BITS}")
    if count * element.bits > MAX_VECTOR_BITS:
        raise IRError(f"a vector of {count * element.bits} bits is over the limit of {MAX_VECTOR_BITS}")
    return types.vector_type(element, count, scalable)

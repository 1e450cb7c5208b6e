"""Attributes of functions, results, arguments and calls. They are taken apart when first asked about."""

from __future__ import annotations

from .compiling import seal
from .errors import IRError
from .names import quoted_text, unquoted_text
from .releases import ATTRIBUTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator
    from typing import Final, TypeAlias

    from .module import Module
    from .types import Type

    AttributesLike: TypeAlias = "Attributes | str | Iterable[Attribute | str]"

WITH_TYPE: Final = frozenset("byval byref sret inalloca preallocated elementtype".split())


class Attribute:
    """One attribute. `str(attribute)` spells it.

    `align 8` has the `name` "align" and the `value` "8"; `range(i8 0, 4)` has "range" and "i8 0, 4";
    `nonnull` has the value "". A string attribute has both without their quotes. `type` is the T of
    `byval(T)`.
    """

    __slots__ = ("name", "value", "is_string", "type", "text")

    def __init__(self, text: str, module: Module | None = None) -> None:
        is_string = text[0] == '"'
        is_bracketed = not is_string and text[-1] == ")"
        if is_string:
            end = text.index('"', 1) + 1
            name, value = unquoted_text(text[:end]), unquoted_text(text[end + 1 :])
        else:
            name = text.partition("(")[0].partition(" ")[0].partition("=")[0]
            rest = text[len(name) :]
            value = rest[1:-1] if rest[:1] == "(" else rest[1:]
            if rest[:1] == "=":
                # Only a group spells these with an equals sign.
                text = f"align {value}" if name == "align" else f"{name}({value})"
        has_type = name in WITH_TYPE and is_bracketed
        self.name = name
        self.value = value
        self.is_string = is_string
        self.type: Type | None = module.syntax.read_type(value) if has_type and module else None
        self.text = text

    def __repr__(self) -> str:
        return self.text


class Attributes:
    """A set of attributes, which never changes: `adding` and `without` make another.

    It holds the members of any group such as `#3`. `"noinline" in attributes` asks by name.
    """

    __slots__ = ("words", "_module", "_own", "_groups")

    def __init__(self, words: tuple[str, ...] = (), module: Module | None = None) -> None:
        self.words = words
        self._module = module
        self._own: dict[str, Attribute] | None = None
        self._groups: list[str] = []

    def _read(self) -> dict[str, Attribute]:
        if self._own is None:
            own = [Attribute(word, self._module) for word in self.words if word[0] != "#"]
            self._groups = [word for word in self.words if word[0] == "#"]
            self._own = {each.name: each for each in own}
        return self._own

    def find(self, name: str) -> Attribute | None:
        """The attribute with this name, if there is one."""
        found = self._read().get(name) if self.words else None
        if found is None and self._module is not None:
            for group in self._groups:
                found = found or self._module.attribute_group(group).find(name)
        return found

    def get(self, name: str) -> str | None:
        """An attribute's value: "8" for `align 8`, "" for `nonnull`; None if it is absent."""
        found = self.find(name)
        return None if found is None else found.value

    def number(self, name: str) -> int:
        """The value of an attribute such as `align`; 0 if it is absent."""
        value = self.get(name) or ""
        return int(value) if value.isdecimal() and len(value) < 30 else 0

    def members(self) -> list[Attribute]:
        """All of them, in order."""
        found = list(self._read().values())
        if self._module is not None:
            for group in self._groups:
                found += self._module.attribute_group(group).members()
        return found

    def keeping(self, is_kept: Callable[[Attribute], bool]) -> Attributes:
        """Those that a predicate accepts. A group that loses a member is written out."""
        kept: list[str] = []
        for word in self.words:
            members = Attributes((word,), self._module).members()
            remaining = [each.text for each in members if is_kept(each)]
            kept += [word] if len(remaining) == len(members) else remaining
        return self if tuple(kept) == self.words else Attributes(tuple(kept), self._module)

    def among(self, names: Container[str]) -> Attributes:
        """Those with these names."""
        return self.keeping(lambda each: each.name in names) if self.words else self

    def without(self, *names: str) -> Attributes:
        """All but those with these names."""
        return self.keeping(lambda each: each.name not in names) if self.words else self

    def adding(self, *attributes: Attribute | str) -> Attributes:
        """With these too, such as "noinline" or "align 8", each in place of any that has its name."""
        words = [str(each).strip() for each in attributes]
        if not all(words):
            raise IRError("an attribute cannot be empty")
        by_name = {Attribute(word).name: word for word in words}
        listed: list[str] = []
        for word in self.words:
            if word[0] == "#":
                listed += Attributes((word,), self._module).without(*by_name).words
            else:
                listed.append(by_name.get(Attribute(word).name, word))
        return Attributes(tuple(dict.fromkeys([*listed, *by_name.values()])), self._module)

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.members())

    def __len__(self) -> int:
        return len(self.members())

    def __bool__(self) -> bool:
        return bool(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Attributes) and self.words == other.words

    def __hash__(self) -> int:
        return hash(self.words)

    def __repr__(self) -> str:
        return " ".join(self.words)


seal(Attribute, "name value is_string type text")
seal(Attributes, "words")
NO_ATTRIBUTES: Final = Attributes()


def string_attribute(name: str, value: str = "") -> Attribute:
    """`"name"="value"`, with any character in either."""
    return Attribute(quoted_text(name) + (f"={quoted_text(value)}" if value else ""))


def type_attribute(module: Module, name: str, type: Type) -> Attribute:
    """Such as `byval(T)`."""
    return Attribute(f"{name}({type.text})", module)


def as_attributes(module: Module, given: AttributesLike) -> Attributes:
    """Attributes for use in `module`, from another set, from text or from a list. Text is checked."""
    if isinstance(given, Attributes):
        is_ours = given._module is module
        words = list(given.words) if is_ours else [each.text for each in given.members()]
    else:
        words = [given] if isinstance(given, str) else [str(each) for each in given]
    checked = module.syntax.read_attributes(" ".join(words))
    for word in checked if module.checks_edits else ():
        if word[0] not in '"#' and Attribute(word).name not in ATTRIBUTES and not module._has_attribute(word):
            raise IRError(f"'{word}' is not an attribute; one of your own is written in quotes")
    return module.attributes_of(checked)

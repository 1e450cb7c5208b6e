"""What a module is a list of. Functions, variables and metadata have files of their own."""

from __future__ import annotations

from .attributes import as_attributes
from .names import name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .attributes import Attributes, AttributesLike
    from .module import Module
    from .types import Type

# The parts of a module, in the order in which LLVM writes them.
HEADER: Final = 0
TYPES: Final = 1
VARIABLES: Final = 2
FUNCTIONS: Final = 3
ATTRIBUTE_GROUPS: Final = 4
METADATA_NODES: Final = 5


class Entity:
    """One top-level item of a module. `str(entity)` is its text.

    One that was read from text has a span there, from `start` to `end`. It is read when first asked about,
    and is copied to the output unless it has `changed`. One without a span has -1 for both.
    """

    __slots__ = ("module", "start", "end", "changed", "removed", "is_cached", "_ref")

    def __init__(self, module: Module, ref: str = "", start: int = -1, end: int = -1) -> None:
        self.module = module
        self._ref = ref
        self.start = start
        self.end = end
        self.changed = False
        self.removed = False
        self.is_cached = False
        """Whether anything has been worked out from it that an edit would make stale."""

    @property
    def ref(self) -> str:
        """How the text names it, such as "@main", "%struct.S", "#0" or "!7"; "" if it has no name."""
        return self._ref

    @property
    def name(self) -> str:
        """Its `ref` without the sigil and quotes. Setting it renames a function or a variable."""
        return name_of(self._ref)

    @name.setter
    def name(self, name: str) -> None:
        self._rename(name)

    def _rename(self, name: str) -> None:
        raise AttributeError("only a function or a variable can be renamed")

    @property
    def line(self) -> int:
        """Where it starts in the input; 1 if it is new."""
        return self.module.syntax.line_at(max(self.start, 0))

    @property
    def section(self) -> int:
        """The part of the module that it goes into if it is new."""
        return HEADER

    def touch(self) -> None:
        """Say that it is being edited."""
        self.changed = True
        if self.is_cached:
            self.is_cached = False
            self.drop_cached()

    def drop_cached(self) -> None:
        """Forget what was worked out from it."""
        self.module.symbol_index.mark_stale(self)

    def drop_span(self) -> None:
        """Read all of it, and forget its text."""
        self.start = self.end = -1
        self.touch()

    def __str__(self) -> str:
        return self.module.syntax.write_entity(self)

    def __repr__(self) -> str:
        return self._ref or str(self)


class Directive(Entity):
    """`source_filename`, `target triple`, `target datalayout` or `module asm`. `kind` is its last word."""

    __slots__ = ("kind", "_value")

    def __init__(self, module: Module, kind: str, value: str, start: int = -1, end: int = -1) -> None:
        super().__init__(module, "", start, end)
        self.kind = kind
        self._value = value

    @property
    def value(self) -> str:
        """Its string. It can be set."""
        return self._value

    @value.setter
    def value(self, value: str) -> None:
        self._value = value
        self.touch()


class Verbatim(Entity):
    """An item that is only passed through: a comdat, a `uselistorder` or an entry of an LTO summary."""

    __slots__ = ("describes_code", "_text")

    def __init__(self, module: Module, ref: str, start: int, end: int, describes_code: bool) -> None:
        super().__init__(module, ref, start, end)
        self.describes_code = describes_code
        """Whether any edit to the module may make it false, so that it is then left out."""
        self._text = ""

    @property
    def text(self) -> str:
        return self._text or self.module.syntax.read_verbatim(self)

    def set_text(self, text: str) -> None:
        self._text = text
        self.touch()

    def drop_span(self) -> None:
        self._text = self.text
        super().drop_span()


class TypeDefinition(Entity):
    """`%name = type ...`."""

    __slots__ = ("type",)

    def __init__(self, module: Module, ref: str, type: Type, start: int = -1, end: int = -1) -> None:
        super().__init__(module, ref, start, end)
        self.type = type

    @property
    def section(self) -> int:
        return TYPES

    def drop_span(self) -> None:
        _ = self.type.parts
        super().drop_span()


class AttributeGroup(Entity):
    """`attributes #0 = { ... }`."""

    __slots__ = ("_attributes",)

    def __init__(self, module: Module, ref: str, start: int, end: int) -> None:
        super().__init__(module, ref, start, end)
        self._attributes: Attributes | None = None

    @property
    def attributes(self) -> Attributes:
        """Setting them changes every function and call that names the group."""
        if self._attributes is None:
            self._attributes = self.module.syntax.read_attribute_group(self)
        return self._attributes

    @attributes.setter
    def attributes(self, attributes: AttributesLike) -> None:
        members = as_attributes(self.module, attributes).members()
        self._attributes = self.module.attributes_of(tuple([each.text for each in members]))
        self.module.forget_attribute_groups()
        self.touch()

    @property
    def section(self) -> int:
        return ATTRIBUTE_GROUPS

    def drop_span(self) -> None:
        _ = self.attributes
        super().drop_span()

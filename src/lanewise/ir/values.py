"""What an instruction can use."""

from __future__ import annotations

from .names import name_of, stem_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .types import Type


class Value:
    """A constant, an argument, an instruction or a block.

    `ref` is how an operand spells it. The name of a new instruction or block is only a wish: the printer
    makes names unique and numbers consecutive.
    """

    __slots__ = ("ref",)
    ref: str

    @property
    def type(self) -> Type:
        raise NotImplementedError

    @property
    def name(self) -> str:
        return name_of(self.ref)

    @property
    def stem(self) -> str:
        """A start for the names of values made from this one."""
        return stem_of(self.ref) if not self.ref or self.ref[0] in ("%", "@") else "const"

    def __repr__(self) -> str:
        return self.ref


class Argument(Value):
    """A function's parameter. Attributes are kept as text, such as `align 8` or `range(i8 0, 4)`."""

    __slots__ = ("_type", "attributes")

    def __init__(self, type: Type, ref: str, attributes: tuple[str, ...] = ()) -> None:
        self._type = type
        self.ref = ref
        self.attributes = attributes

    @property
    def type(self) -> Type:
        return self._type


def attribute_value(attributes: tuple[str, ...], name: str) -> str | None:
    """What follows an attribute's name: "8" for `align 8`, "" for `nonnull`; None if it is absent."""
    for attribute in attributes:
        if attribute.startswith(name):
            rest = attribute[len(name) :]
            if not rest or rest[0] in " =":
                return rest[1:]
            if rest[0] == "(":
                return rest[1:-1]
    return None

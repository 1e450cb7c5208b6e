"""What an instruction can use."""

from __future__ import annotations

from .attributes import NO_ATTRIBUTES, as_attributes
from .compiling import mypyc_attr
from .errors import IRError
from .names import name_of, stem_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .attributes import Attributes, AttributesLike
    from .function import Function
    from .types import Type


@mypyc_attr(weakrefs=True)
class Value:
    """A constant, an argument, an instruction or a block.

    The name of a new or renamed value is only a wish: the printer makes names unique and numbers consecutive.
    """

    __slots__ = ("_ref",)
    _ref: str

    @property
    def ref(self) -> str:
        """How an operand spells it, such as "%x" or "5"."""
        return self._ref

    @property
    def type(self) -> Type:
        """Its type, which never changes."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        """Without `%` and quotes. Setting it renames an argument, an instruction or a block."""
        return name_of(self._ref)

    @name.setter
    def name(self, name: str) -> None:
        self._rename(name)

    def _rename(self, name: str) -> None:
        raise IRError(f"the constant {self._ref} cannot be renamed; rename its function or variable")

    @property
    def stem(self) -> str:
        """A start for the names of values made from this one."""
        return stem_of(self._ref) if not self._ref or self._ref[0] in ("%", "@") else "const"

    def __repr__(self) -> str:
        return self._ref


class Argument(Value):
    """A function's parameter."""

    __slots__ = ("_type", "_attributes", "_function", "is_new")

    def __init__(
        self, type: Type, ref: str, attributes: Attributes = NO_ATTRIBUTES, is_new: bool = True
    ) -> None:
        self._type = type
        self._ref = ref
        self._attributes = attributes
        self._function: Function | None = None
        self.is_new = is_new

    @property
    def type(self) -> Type:
        return self._type

    @property
    def function(self) -> Function:
        """The function that it is a parameter of."""
        if self._function is None:
            raise IRError(f"{self._ref} is not an argument of a function")
        return self._function

    @property
    def attributes(self) -> Attributes:
        """Such as `noundef` and `align 8`. They can be set."""
        return self._attributes

    @attributes.setter
    def attributes(self, attributes: AttributesLike) -> None:
        function = self.function
        function.rewriter.set_argument_attributes(self, as_attributes(function.module, attributes))

    def _rename(self, name: str) -> None:
        self.function.rewriter.rename(self, name)

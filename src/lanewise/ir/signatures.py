"""A function's header."""

from __future__ import annotations

from .attachments import NO_ATTACHMENTS
from .attributes import NO_ATTRIBUTES
from .compiling import seal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .attachments import Attachments
    from .attributes import Attributes
    from .constants import Constant
    from .types import FunctionType
    from .values import Argument


class Signature:
    """All of a function but its name and body. It never changes: `changed` makes another."""

    __slots__ = (
        "type",
        "arguments",
        "qualifiers",
        "convention",
        "result_attributes",
        "attributes",
        "address_space",
        "properties",
        "constants",
        "attached",
    )

    def __init__(
        self,
        type: FunctionType,
        arguments: tuple[Argument, ...],
        qualifiers: tuple[str, ...] = (),
        convention: str = "",
        result_attributes: Attributes = NO_ATTRIBUTES,
        attributes: Attributes = NO_ATTRIBUTES,
        address_space: int = 0,
        properties: tuple[str, ...] = (),
        constants: tuple[tuple[str, Constant], ...] = (),
        attached: Attachments = NO_ATTACHMENTS,
    ) -> None:
        self.type = type
        self.arguments = arguments
        self.qualifiers = qualifiers
        """Linkage, visibility and the like."""
        self.convention = convention
        self.result_attributes = result_attributes
        self.attributes = attributes
        self.address_space = address_space
        self.properties = properties
        """Such as `unnamed_addr`, `addrspace(1)`, `section "text"`, `comdat`, `align 16` and `gc "name"`."""
        self.constants = constants
        """Its `prefix`, `prologue` and `personality`, each after that word."""
        self.attached = attached

    def changed(
        self,
        *,
        type: FunctionType | None = None,
        arguments: tuple[Argument, ...] | None = None,
        qualifiers: tuple[str, ...] | None = None,
        convention: str | None = None,
        result_attributes: Attributes | None = None,
        attributes: Attributes | None = None,
        properties: tuple[str, ...] | None = None,
        constants: tuple[tuple[str, Constant], ...] | None = None,
        attached: Attachments | None = None,
    ) -> Signature:
        """A copy with some parts replaced."""
        return Signature(
            type or self.type,
            self.arguments if arguments is None else arguments,
            self.qualifiers if qualifiers is None else qualifiers,
            self.convention if convention is None else convention,
            self.result_attributes if result_attributes is None else result_attributes,
            self.attributes if attributes is None else attributes,
            self.address_space,
            self.properties if properties is None else properties,
            self.constants if constants is None else constants,
            self.attached if attached is None else attached,
        )


seal(
    Signature,
    "type arguments qualifiers convention result_attributes attributes address_space properties constants",
)

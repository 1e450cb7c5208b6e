"""What functions and global variables have in common, and the variables themselves."""

from __future__ import annotations

from .attachments import NO_ATTACHMENTS
from .attributes import NO_ATTRIBUTES
from .compiling import seal
from .constants import Symbol
from .entities import VARIABLES, Entity
from .errors import IRError
from .metadata import AttachedMetadata
from .types import ArrayType, FunctionType, compatible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .attachments import Attachments
    from .attributes import Attributes
    from .constants import Constant
    from .module import Module
    from .symbol_uses import SymbolUse
    from .types import Type

LINKAGES: Final = tuple(
    "private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr "
    "external".split()
)
LOCAL_LINKAGES: Final = ("private", "internal")
_NOT_LOCAL: Final = ("hidden", "protected", "dllimport", "dllexport", "dso_preemptable")


def check_linkage(linkage: str, type: Type) -> None:
    """For a function or a variable whose `value_type` is `type`."""
    if linkage not in LINKAGES:
        raise IRError(f"'{linkage}' is not a linkage; there are: {', '.join(LINKAGES)}")
    if linkage == "common" and isinstance(type, FunctionType):
        raise IRError("only a variable can be common")
    if linkage == "appending" and not isinstance(type, ArrayType):
        raise IRError("only a variable that holds an array can be appending")


class Global(Entity):
    """A function or a global variable."""

    __slots__ = ()

    @property
    def value_type(self) -> Type:
        """The type of the function, or of what the variable holds."""
        raise NotImplementedError

    @property
    def address_space(self) -> int:
        """That of its address."""
        raise NotImplementedError

    @property
    def is_declaration(self) -> bool:
        """Whether another module defines it."""
        raise NotImplementedError

    @property
    def qualifiers(self) -> tuple[str, ...]:
        """Its linkage, its visibility and the like, as they are written."""
        raise NotImplementedError

    def set_qualifiers(self, qualifiers: tuple[str, ...]) -> None:
        """Replace `qualifiers`, unchecked."""
        raise NotImplementedError

    def _attachments(self) -> Attachments:
        raise NotImplementedError

    def _attach(self, attached: Attachments) -> None:
        raise NotImplementedError

    @property
    def address(self) -> Constant:
        """The constant that names it in an instruction or an initializer."""
        return self.module.interned(
            Symbol(self.module.dialect.pointer_to(self.value_type, self.address_space), self._ref)
        )

    @property
    def linkage(self) -> str:
        """Such as "internal" or "external". It can be set."""
        return next((word for word in self.qualifiers if word in LINKAGES), "external")

    @linkage.setter
    def linkage(self, linkage: str) -> None:
        check_linkage(linkage, self.value_type)
        if linkage != "external" and self.is_declaration != (linkage == "extern_weak"):
            raise IRError(f"a {'declaration' if self.is_declaration else 'definition'} cannot be {linkage}")
        dropped = LINKAGES + (_NOT_LOCAL if linkage in LOCAL_LINKAGES else ())
        # Only a variable's declaration says `external`.
        is_written = linkage != "external" or (self.is_declaration and isinstance(self, GlobalVariable))
        self.set_qualifiers((linkage,) * is_written + tuple([w for w in self.qualifiers if w not in dropped]))

    @property
    def metadata(self) -> AttachedMetadata:
        """The nodes attached to it, by kind, to read and edit as a dict."""
        return AttachedMetadata(self.module, self._attachments, self._attach)

    @property
    def uses(self) -> list[SymbolUse]:
        """Each place that names it: in an instruction, an initializer, metadata, a header or assembly."""
        return self.module.uses(self)

    def _rename(self, name: str) -> None:
        from .rewriting.symbols import rename_global

        rename_global(self, name)

    def replace_uses_with(self, other: Global) -> None:
        """Make all that names it name another global of the same type."""
        from .rewriting.symbols import replace_global

        replace_global(self, other)

    def erase(self) -> None:
        """Remove it from its module. Nothing else may name it."""
        from .rewriting.symbols import erase_global

        erase_global(self)


class VariableDefinition:
    """What follows the `=` of a global variable, alias or ifunc.

    It never changes: `changed` makes another.
    """

    __slots__ = (
        "kind",
        "qualifiers",
        "type",
        "initializer",
        "address_space",
        "align",
        "properties",
        "attached",
        "attributes",
    )

    def __init__(
        self,
        kind: str,
        qualifiers: tuple[str, ...],
        type: Type,
        initializer: Constant | None,
        address_space: int = 0,
        align: int = 0,
        properties: tuple[str, ...] = (),
        attached: Attachments = NO_ATTACHMENTS,
        attributes: Attributes = NO_ATTRIBUTES,
    ) -> None:
        self.kind = kind
        """`global`, `constant`, `alias` or `ifunc`."""
        self.qualifiers = qualifiers
        """All before `kind`: linkage, visibility, `thread_local`, `addrspace(N)`."""
        self.type = type
        self.initializer = initializer
        """For an alias or ifunc, its target."""
        self.address_space = address_space
        self.align = align
        self.properties = properties
        """Such as `section "data"` and `comdat`."""
        self.attached = attached
        self.attributes = attributes

    def changed(
        self,
        *,
        qualifiers: tuple[str, ...] | None = None,
        type: Type | None = None,
        initializer: Constant | None = None,
        align: int | None = None,
        properties: tuple[str, ...] | None = None,
        attached: Attachments | None = None,
        attributes: Attributes | None = None,
    ) -> VariableDefinition:
        """A copy with some parts replaced."""
        return VariableDefinition(
            self.kind,
            self.qualifiers if qualifiers is None else qualifiers,
            type or self.type,
            initializer or self.initializer,
            self.address_space,
            self.align if align is None else align,
            self.properties if properties is None else properties,
            self.attached if attached is None else attached,
            self.attributes if attributes is None else attributes,
        )


seal(
    VariableDefinition, "kind qualifiers type initializer address_space align properties attached attributes"
)


class GlobalVariable(Global):
    """A global variable, an alias or an ifunc. `Module.add_variable` and `Module.add_string` make one."""

    __slots__ = ("_definition",)

    def __init__(self, module: Module, ref: str, start: int = -1, end: int = -1) -> None:
        super().__init__(module, ref, start, end)
        self._definition: VariableDefinition | None = None

    @property
    def definition(self) -> VariableDefinition:
        """All that follows its `=`."""
        if self._definition is None:
            self._definition = self.module.syntax.read_variable(self)
        return self._definition

    def redefine(self, definition: VariableDefinition) -> None:
        """Replace `definition`, unchecked. Where pointers are typed, the caller sees to all that names it."""
        self._definition = definition
        self.touch()

    @property
    def value_type(self) -> Type:
        return self.definition.type

    @property
    def address_space(self) -> int:
        return self.definition.address_space

    @property
    def is_declaration(self) -> bool:
        return self.definition.initializer is None

    @property
    def is_constant(self) -> bool:
        """Whether it is never written."""
        return self.definition.kind == "constant"

    @property
    def may_reach_vector(self) -> bool:
        """False only if its definition leads to no vector type. This does not read the definition."""
        return self.module.syntax.reaches_vector(self, False)

    @property
    def qualifiers(self) -> tuple[str, ...]:
        return self.definition.qualifiers

    def set_qualifiers(self, qualifiers: tuple[str, ...]) -> None:
        self.redefine(self.definition.changed(qualifiers=qualifiers))

    def _attachments(self) -> Attachments:
        return self.definition.attached

    def _attach(self, attached: Attachments) -> None:
        self.redefine(self.definition.changed(attached=attached))

    @property
    def initializer(self) -> Constant | None:
        """Its first value, or an alias's target. Setting it makes a declaration a definition."""
        return self.definition.initializer

    @initializer.setter
    def initializer(self, value: Constant | None) -> None:
        old = self.definition
        wanted = old.type if old.initializer is None else old.initializer.type
        if value is None or not compatible(value.type, wanted):
            raise IRError(f"{self._ref} needs a constant of type {wanted}, not {value and value.type}")
        self.module.check_constant(value)
        qualifiers = tuple([word for word in old.qualifiers if word not in ("external", "extern_weak")])
        self.redefine(old.changed(qualifiers=qualifiers, initializer=value))

    @property
    def align(self) -> int:
        """In bytes; 0 if none is written. It can be set."""
        return self.definition.align

    @align.setter
    def align(self, align: int) -> None:
        if align < 0 or align & align - 1 or self.definition.kind in ("alias", "ifunc"):
            raise IRError(f"{self._ref} cannot have the alignment {align}")
        self.redefine(self.definition.changed(align=align))

    @property
    def section(self) -> int:
        return VARIABLES

    def drop_span(self) -> None:
        _ = self.definition
        super().drop_span()

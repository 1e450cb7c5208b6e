"""Headers, variables, comdats and attribute groups, as a release spells them."""

from __future__ import annotations

from ..ir import AttributeGroup, Function, GlobalVariable, PointerType, TypeDefinition, attachments
from ..ir.entities import Verbatim
from ..ir.globals import Global
from ..ir.names import is_numbered
from ..ir.releases import FIRST_WITH_NUMBERED_ARGUMENTS, UNKNOWN, by_word
from .forms import check_convention
from .refusals import Untranslatable, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Entity
    from .attached import AttachmentFilter
    from .attributes import AttributeSpeller
    from .comdats import Comdats
    from .constants import ConstantSpeller
    from .forms import FormSpeller
    from .layouts import Relayout

_PROPERTIES: Final = by_word(
    {
        7: "unnamed_addr local_unnamed_addr section comdat align gc",
        8: "addrspace",
        9: "partition",
        18: "code_model",
    }
)
_HINTS: Final = by_word(
    {
        15: "no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit sanitize_memtag",
        23: "prefalign",
    }
)


class EntitySpeller:
    __slots__ = ("_version", "_attributes", "_constants", "_forms", "_relayout", "_attached", "_comdats")

    def __init__(
        self,
        version: int,
        attributes: AttributeSpeller,
        constants: ConstantSpeller,
        forms: FormSpeller,
        relayout: Relayout,
        attached: AttachmentFilter,
        comdats: Comdats,
    ) -> None:
        self._version = version
        self._attributes = attributes
        self._constants = constants
        self._forms = forms
        self._relayout = relayout
        self._attached = attached
        self._comdats = comdats

    def respell(self, entity: Entity) -> None:
        """Groups come last, since the others look into them."""
        if (
            isinstance(entity, Global)
            and self._comdats.needs_entry(entity.ref)
            and entity.linkage == "private"
        ):
            entity.linkage = "internal"
        if isinstance(entity, Function):
            self._header(entity)
        elif isinstance(entity, GlobalVariable):
            self._variable(entity)
        elif isinstance(entity, TypeDefinition):
            self._constants.check_type(entity.type)
        elif isinstance(entity, AttributeGroup):
            new = self._attributes.of_function(entity.attributes)
            if not new:
                entity.module.remove(entity)
            elif new is not entity.attributes:
                entity.attributes = new
        elif isinstance(entity, Verbatim):
            self._verbatim(entity)

    def _properties(self, symbol: str, properties: tuple[str, ...]) -> tuple[str, ...]:
        kept = []
        for each in properties:
            word = each.partition(" ")[0].partition("(")[0]
            if self._version < _HINTS.get(word, 0) or (self._version < 8 and each == "addrspace(0)"):
                continue
            if self._comdats.is_dissolved(symbol, each):
                continue
            require(self._version, _HINTS.get(word) or _PROPERTIES.get(word, UNKNOWN), f"{each} on a global")
            kept.append(each)
        return tuple(kept)

    def _header(self, function: Function) -> None:
        old, version, speller = function.signature, self._version, self._attributes
        check_convention(old.convention, version)
        self._constants.check_type(old.type)
        attached = old.attached
        for kind, node in attachments.entries(attached):
            is_early = kind == "dbg" and function.is_declaration and version < 9
            if is_early or (kind == "prof" and self._attached.is_unknown_profile(node)):
                attached = attachments.without(attached, (kind,))
        parts = (
            speller.of_value(old.result_attributes, old.type.result),
            speller.of_function(old.attributes),
            self._properties(function.ref, old.properties),
            tuple([(word, self._constants.respelled(each)) for word, each in old.constants]),
            attached,
        )
        is_numbered_now = version < FIRST_WITH_NUMBERED_ARGUMENTS and any(
            is_numbered(each.ref) for each in old.arguments
        )
        if is_numbered_now or parts != (
            old.result_attributes,
            old.attributes,
            old.properties,
            old.constants,
            old.attached,
        ):
            function.rewriter.set_signature(
                old.changed(
                    result_attributes=parts[0],
                    attributes=parts[1],
                    properties=parts[2],
                    constants=parts[3],
                    attached=attached,
                )
            )
        for each in old.arguments:
            new = self._forms.of_argument(each.attributes, each.type, function.name.startswith("llvm."))
            if new is not each.attributes:
                function.rewriter.set_argument_attributes(each, new)

    def _variable(self, variable: GlobalVariable) -> None:
        old = variable.definition
        self._constants.check_type(old.type)
        require(self._version, 14 * (old.align > 1 << 29), f"an alignment of {old.align}")
        if (
            variable.name in ("llvm.global_ctors", "llvm.global_dtors")
            and old.type.parts
            and self._version >= 9
        ):
            require(len(old.type.parts[0].parts), 3, f"{variable.ref} without its third field")
        if old.kind == "ifunc" and old.initializer is not None and self._version >= 14:
            resolver = variable.module.lookup(old.initializer.ref)
            if isinstance(resolver, Function) and not isinstance(resolver.type.result, PointerType):
                raise Untranslatable("an ifunc whose resolver returns no pointer")
        value = old.initializer and self._constants.respelled(old.initializer)
        properties, attributes = (
            self._properties(variable.ref, old.properties),
            self._attributes.of_function(old.attributes),
        )
        is_same = value is old.initializer and properties == old.properties and attributes is old.attributes
        new = old if is_same else old.changed(initializer=value, properties=properties, attributes=attributes)
        new = self._relayout.variable(new)
        if new is not old:
            variable.redefine(new)

    def _verbatim(self, entity: Verbatim) -> None:
        if entity.describes_code:
            entity.module.remove(entity)
        elif entity.ref.startswith("$"):
            self._comdats.respell(entity)

"""Write an entity from its objects. A function's body has a file of its own."""

from __future__ import annotations

from ...ir import attachments
from ...ir.entities import AttributeGroup, Directive, TypeDefinition, Verbatim
from ...ir.function import Function
from ...ir.globals import GlobalVariable
from ...ir.metadata import MetadataNode
from ...ir.names import is_numbered, quoted_text
from ...ir.types import StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Attribute, Entity

_DIRECTIVES: Final = {
    "source_filename": "source_filename =",
    "triple": "target triple =",
    "datalayout": "target datalayout =",
    "asm": "module asm",
}
_BEFORE_ATTRIBUTES: Final = ("unnamed_addr", "local_unnamed_addr", "addrspace")


def write_line(entity: Entity) -> str:
    """All of an entity, or of a function's definition all up to its opening brace."""
    if isinstance(entity, Function):
        return _header(entity)
    if isinstance(entity, GlobalVariable):
        return _variable(entity)
    if isinstance(entity, MetadataNode):
        return (
            entity.body
            if entity.is_inline
            else f"{entity.ref} = {'distinct ' * entity.is_distinct}{entity.body}"
        )
    if isinstance(entity, TypeDefinition):
        type = entity.type
        if isinstance(type, StructType) and type.text == entity.ref:
            return f"{entity.ref} = type {type.body.text if type.body else 'opaque'}"
        return f"{entity.ref} = type {type.text}"
    if isinstance(entity, AttributeGroup):
        # LLVM rejects an empty group, and takes one that is not defined for empty.
        members = " ".join([_in_group(each) for each in entity.attributes.members()])
        return f"attributes {entity.ref} = {{ {members} }}" if members else ""
    if isinstance(entity, Directive):
        return f"{_DIRECTIVES[entity.kind]} {quoted_text(entity.value)}"
    assert isinstance(entity, Verbatim)
    return entity.text


def _in_group(attribute: Attribute) -> str:
    has_equals = not attribute.is_string and attribute.name in ("align", "alignstack")
    return f"{attribute.name}={attribute.value}" if has_equals else attribute.text


def _header(function: Function) -> str:
    signature, is_declaration = function.signature, function.is_declaration
    parameters = []
    for argument in signature.arguments:
        is_named = not is_declaration and (
            not is_numbered(argument.ref) or function.module.dialect.numbers_arguments
        )
        parameters.append(
            " ".join([argument.type.text, *argument.attributes.words, *[argument.ref] * is_named])
        )
    listed = ", ".join(parameters + ["..."] * signature.type.variadic)
    nodes = [f"!{kind} {node}" for kind, node in attachments.entries(signature.attached)]
    early = [each for each in signature.properties if each.startswith(_BEFORE_ATTRIBUTES)]
    # LLVM takes an alignment among the attributes too, but nothing of the rest.
    late = sorted([each for each in signature.properties if each not in early], key=_place_in_header)
    words = [
        *(["declare", *nodes] if is_declaration else ["define"]),
        *signature.qualifiers,
        signature.convention,
        *signature.result_attributes.words,
        f"{signature.type.result.text} {function.ref}({listed})",
        *early,
        *signature.attributes.words,
        *late,
        *[f"{word} {constant.type.text} {constant.ref}" for word, constant in signature.constants],
        *([] if is_declaration else [*nodes, "{"]),
    ]
    return " ".join(filter(None, words))


def _place_in_header(property: str) -> int:
    return 2 if property.startswith("gc ") else int(property.startswith(("align", "prefalign")))


def _variable(variable: GlobalVariable) -> str:
    definition = variable.definition
    text = " ".join((variable.ref, "=", *definition.qualifiers, definition.kind, definition.type.text))
    value = definition.initializer
    if value is not None and definition.kind in ("alias", "ifunc"):
        # LLVM reads these expressions only without their type.
        is_bare = value.ref.startswith(("bitcast", "getelementptr", "addrspacecast", "inttoptr"))
        text += f", {value.ref}" if is_bare else f", {value.type.text} {value.ref}"
    elif value is not None:
        text += f" {value.ref}"
    text += "".join([f", {each}" for each in definition.properties])
    text += f", align {definition.align}" if definition.align else ""
    return " ".join((text + definition.attached, *definition.attributes.words))

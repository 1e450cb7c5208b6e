"""Check and make what users add to a module.

The methods of `Module` with the same names say what each does.
"""

from __future__ import annotations

from .constants import byte_string
from .errors import IRError
from .globals import GlobalVariable, VariableDefinition, check_linkage
from .metadata import NamedMetadata, spell_node
from .names import local_reference, reference
from .signatures import Signature
from .types import VOID, FunctionType
from .values import Argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .constants import Constant
    from .function import Function
    from .metadata import Metadata, MetadataNode
    from .module import Module
    from .types import Type


def add_function(
    module: Module, name: str, type: FunctionType, argument_names: Sequence[str], linkage: str
) -> Function:
    module.check_free_name(name)
    names = list(argument_names) or [f"arg{at}" for at in range(len(type.parameters))]
    if len(names) != len(type.parameters) or VOID in type.parameters:
        raise IRError(f"{type} cannot have the arguments ({', '.join(names)})")
    arguments = [Argument(each, local_reference(names[at])) for at, each in enumerate(type.parameters)]
    check_linkage(linkage, type)
    function = module.new_function(name)
    module.add_symbol(
        function, Signature(type, tuple(arguments), () if linkage == "external" else (linkage,))
    )
    return function


def add_variable(
    module: Module,
    name: str,
    type: Type,
    initializer: Constant | None,
    constant: bool,
    linkage: str,
    align: int,
    address_space: int,
) -> GlobalVariable:
    module.check_free_name(name)
    if type is VOID or isinstance(type, FunctionType):
        raise IRError(f"a variable cannot hold {type}")
    variable = GlobalVariable(module, reference("@", name))
    space = (f"addrspace({address_space})",) if address_space else ()
    variable.redefine(
        VariableDefinition("constant" if constant else "global", space, type, None, address_space)
    )
    if initializer is not None:
        variable.initializer = initializer
    variable.linkage, variable.align = linkage, align
    module.add(variable)
    return variable


def add_string(module: Module, text: str | bytes, name: str) -> GlobalVariable:
    data = byte_string((text.encode() if isinstance(text, str) else text) + b"\0")
    variable = module.add_variable(
        module.unused_name(name), data.type, data, constant=True, linkage="private", align=1
    )
    variable.set_qualifiers((*variable.qualifiers, "unnamed_addr"))
    return variable


def add_named_metadata(module: Module, name: str, node: MetadataNode) -> None:
    if not name.isascii() or not name.replace(".", "_").replace("-", "_").isidentifier() or node.is_inline:
        raise IRError(f"cannot add {node.ref} to a list named '{name}'")
    found = module.named_metadata(name)
    body = spell_node(module, "", [("", each) for each in (*(found.operands if found else ()), node)])
    if found is None:
        found = module.syntax.new_node("!" + name)
        module.add(found)
    assert isinstance(found, NamedMetadata)
    found.set_body(body, False)


def add_node(module: Module, kind: str, fields: list[tuple[str, Metadata]], distinct: bool) -> MetadataNode:
    body, node = spell_node(module, kind, fields), module.syntax.new_node("")
    node.set_body(body, distinct)
    module.add(node)
    return node


def check_fields(fields: Sequence[Type]) -> None:
    for field in fields:
        if field is VOID or isinstance(field, FunctionType):
            raise IRError(f"a struct cannot hold {field}")

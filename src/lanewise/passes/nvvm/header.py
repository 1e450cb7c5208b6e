"""The target, the version and the annotations. LLVM 20 and later say the annotations with attributes."""

from __future__ import annotations

from ...ir import I32, Constant, MetadataNode, integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Module
    from ...ir.metadata import Metadata

_TRIPLE = "nvptx64-nvidia-cuda"
_LAYOUT = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
# The version of the IR, and that of its debug info.
_VERSION = (2, 0, 3, 1)
_FOR_HOSTS = "uwtable ssp sspstrong sspreq safestack noredzone noimplicitfloat nonlazybind nobuiltin".split()
_ANNOTATIONS = "nvvm.annotations"
# Each attribute has a number for each of the annotations that it stands for, or for the first few.
_PROPERTIES = {
    "nvvm.maxntid": ("maxntidx", "maxntidy", "maxntidz"),
    "nvvm.reqntid": ("reqntidx", "reqntidy", "reqntidz"),
    "nvvm.cluster_dim": ("cluster_dim_x", "cluster_dim_y", "cluster_dim_z"),
    "nvvm.minctasm": ("minctasm",),
    "nvvm.maxnreg": ("maxnreg",),
    "nvvm.maxclusterrank": ("maxclusterrank",),
}


def _is_for_nvptx(module: Module) -> bool:
    """A module that names no target is for any. One for another is left for `list-left` to report."""
    return not module.triple or module.triple.startswith("nvptx64")


def spell_layout(module: Module) -> None:
    if _is_for_nvptx(module) and not module.layout_text:
        module.layout_text = _LAYOUT


def complete_module(module: Module) -> None:
    if _is_for_nvptx(module):
        module.triple = _TRIPLE
    if module.named_metadata("nvvmir.version") is None:
        module.add_named_metadata(
            "nvvmir.version", module.add_metadata([integer(I32, each) for each in _VERSION])
        )


def drop_host_attributes(function: Function) -> None:
    """These ask for unwind tables, guards and alignment, which PTX has none of."""
    old = function.signature
    attributes = old.attributes.without(*_FOR_HOSTS)
    properties = tuple([each for each in old.properties if not each.startswith("align ")])
    unwinds = not function.is_declaration and function.summary.may_have_opcode("invoke")
    constants = tuple([each for each in old.constants if unwinds or each[0] != "personality"])
    if (attributes, properties, constants) != (old.attributes, old.properties, old.constants):
        function.rewriter.set_signature(
            old.changed(attributes=attributes, properties=properties, constants=constants)
        )


def annotate(module: Module) -> None:
    listed = module.named_metadata(_ANNOTATIONS)
    nodes = [each for each in (listed.operands if listed else ()) if isinstance(each, MetadataNode)]
    known = {
        (node.operands[0].ref, key)
        for node in nodes
        if node.operands and isinstance(node.operands[0], Constant)
        for key in node.operands[1::2]
    }
    made = [
        module.add_metadata([function.address, key, value])
        for function in module.functions
        for key, value in _annotations(function)
        if (function.ref, key) not in known
    ]
    if made and listed is None:
        module.add_named_metadata(_ANNOTATIONS, made[0])
        listed = module.named_metadata(_ANNOTATIONS)
    if made and listed is not None:
        listed.operands = (*nodes, *made)


def _annotations(function: Function) -> list[tuple[str, Metadata]]:
    found: list[tuple[str, Metadata]] = [("kernel", integer(I32, 1))] * (function.convention == "ptx_kernel")
    for name, keys in _PROPERTIES.items():
        numbers = [
            int(each) for each in (function.attribute(name) or "").split(",") if each.strip().isdecimal()
        ]
        found += [(key, integer(I32, number)) for key, number in zip(keys, numbers, strict=False)]
    constant = [
        integer(I32, at)
        for at, each in enumerate(function.arguments, 1)
        if "nvvm.grid_constant" in each.attributes
    ]
    if constant:
        found.append(("grid_constant", function.module.add_metadata(constant)))
    return found

"""Give a module another target. Where its ABI cannot be made that of the new one exactly, refuse.

IR holds much of its target's ABI: the front end has laid out structs, chosen how they are passed, and put in
the C library's constants. What can be seen of that is checked here.
"""

from __future__ import annotations

from ..ir import DataLayout, Error
from ..ir.attributes import string_attribute
from ..ir.entities import AttributeGroup
from ..ir.triples import Triple, layout_of_triple
from .abi import Abi
from .characters import extend_characters
from .edges import Edges
from .entry import rename_main
from .extension import extend_integers
from .layouts import check_layouts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Attributes, Module

_OF_OLD_TARGET = ("target-cpu", "target-features", "tune-cpu", "target-abi", "vscale_range")


def retarget(
    module: Module, triple: str, data_layout: str | None = None, *, whole_program: bool = False
) -> None:
    """Set a module's triple, and follow the new target's ABI. If that cannot be done, raise Error and change
    nothing.

    Without `data_layout`, another architecture gets its own. With `whole_program`, no other code calls this
    module's functions by name, but for `main`.
    """
    old, new = Abi(Triple(module.triple)), Abi(Triple(triple))
    is_port = bool(module.triple and triple) and old.differs_from(new)
    if is_port:
        text = data_layout or layout_of_triple(triple)
        layout = None if text is None else DataLayout(text)
        if layout is None or module.layout is None or not layout.is_understood:
            unknown = triple if module.layout else module.triple
            raise Error(f"cannot port {module.path}: the data layout of {unknown} is unknown")
        check_layouts(module, module.layout, layout, triple)
        edges = Edges(module, old, new, whole_program)
        edges.check()
        extend_integers(module, new, edges.is_coerced)
        extend_characters(module, old, new)
        rename_main(module, old, new)
        if old.architecture.startswith("x86") and not new.architecture.startswith("x86"):
            from .processor import answer_questions

            answer_questions(module)
    relabel(module, triple, data_layout)


def relabel(module: Module, triple: str, data_layout: str | None) -> None:
    """Name the new target, and forget the old one's processor. Nothing is checked, and no code changes."""
    old, new = Abi(Triple(module.triple)), Abi(Triple(triple))
    is_port = bool(module.triple and triple) and old.differs_from(new)
    if is_port and old.architecture != new.architecture:
        _forget_processor(module)
        module.ported_from = module.ported_from or module.triple
    module.triple = triple
    if data_layout is not None or is_port:
        module.layout_text = data_layout


def _forget_processor(module: Module) -> None:
    for group in module.listed_entities():
        if isinstance(group, AttributeGroup) and _names_processor(group.attributes):
            # LLVM rejects an empty group. This one says what no attribute would.
            rest = group.attributes.without(*_OF_OLD_TARGET)
            group.attributes = rest or rest.adding(string_attribute("frame-pointer", "none"))
    for function in (*module.functions, *module.declarations):
        if _names_processor(function.attributes):
            function.attributes = function.attributes.without(*_OF_OLD_TARGET)


def _names_processor(attributes: Attributes) -> bool:
    return any(name in attributes for name in _OF_OLD_TARGET)

"""Constants that lowered code reads from memory. Each is named after its contents, and is there once."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Constant, GlobalVariable, Module

PREFIX = "lanewise.table."


def constant_table(module: Module, contents: Constant, align: int = 0) -> GlobalVariable:
    from zlib import crc32

    text = f"{contents.type} {contents.ref} {align}".encode("utf-8", "surrogateescape")
    name = f"{PREFIX}{crc32(text):08x}"
    found = module.variable(name)
    if found is not None and _holds(found, contents, align):
        return found
    return module.add_variable(
        module.unused_name(name), contents.type, contents, constant=True, linkage="private", align=align
    )


def _holds(variable: GlobalVariable, contents: Constant, align: int) -> bool:
    """One from the input is never taken: more may be said of it."""
    held = variable.initializer if variable.start < 0 else None
    return held is not None and (held.type, held.ref, variable.align) == (contents.type, contents.ref, align)

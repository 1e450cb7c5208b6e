"""Facts about intrinsics, as data: one file or package a family."""

from __future__ import annotations

from .rows import Row, Site

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Instruction

__all__ = ["Row", "Site", "row_of"]

# By the word after `llvm.`, the module whose `find_row(name)` knows the family. It is imported when needed.
_FAMILIES: dict[str, str] = {
    "x86": "x86",
    **dict.fromkeys("vector experimental stepvector get matrix expect ssa fake is".split(), "vector"),
    **dict.fromkeys(("vp", "masked"), "predicated"),
    "aarch64": "neon",
}
_found: dict[str, Row | None] = {}


def row_of(call: Instruction) -> Row | None:
    """The row that describes a call, if there is one."""
    name = call.callee
    if call.opcode != "call" or not name.startswith("llvm."):
        return None
    if name not in _found:
        family = _FAMILIES.get(name.split(".", 2)[1])
        module = __import__(f"{__name__}.{family}", fromlist=["find_row"]) if family else None
        _found[name] = module.find_row(name) if module else None
    row = _found[name]
    site = call.form.call if row else None
    if row is None or site is None or site.bundles or "musttail" in call.form.flags:
        return None
    while row is not None and row.accepts is not None and not row.accepts(call):
        row = row.otherwise
    return row

"""Facts about intrinsics, as data: one file or package a family."""

from __future__ import annotations

from .rows import Row, Site

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Instruction

__all__ = ["Row", "Site", "row_of"]

# By the two words after `llvm.`, or else by one, the module whose `find_row(name)` knows the family. It is
# imported when needed.
_FAMILIES: dict[str, str] = {
    "x86": "x86",
    **dict.fromkeys("vector experimental stepvector get matrix expect ssa fake is".split(), "vector"),
    "vector.reduce": "vector_reductions",
    **dict.fromkeys("vp masked.udiv masked.sdiv masked.urem masked.srem".split(), "predicated"),
    "aarch64": "neon",
}
_found: dict[str, Row | None] = {}


def row_of(call: Instruction) -> Row | None:
    """The row that describes a call, if there is one."""
    name = call.callee
    if call.opcode != "call" or not name.startswith("llvm."):
        return None
    if name not in _found:
        words = name.split(".", 3)[1:3]
        family = _FAMILIES.get(".".join(words)) or _FAMILIES.get(words[0])
        module = __import__(f"{__name__}.{family}", fromlist=["find_row"]) if family else None
        _found[name] = module.find_row(name) if module else None
    row = _found[name]
    site = call.form.call if row else None
    if row is None or site is None or site.bundles or "musttail" in call.form.flags:
        return None
    while row is not None and row.accepts is not None and not row.accepts(call):
        row = row.otherwise
    return row

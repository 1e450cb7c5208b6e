"""Facts about intrinsics, as data: one package a family."""

from __future__ import annotations

from .rows import CallLanes, Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Instruction

__all__ = ["CallLanes", "Row", "is_foreign", "may_have_formulas", "row_of"]

# By the two words after `llvm.`, or else by one, the module whose `find_row(name)` knows the family. It is
# imported when needed.
_WITH_FORMULAS: dict[str, str] = {
    "x86": "x86",
    "aarch64.neon": "neon",
    "aarch64.crypto": "neon",
    "arm.neon": "arm",
    "wasm": "wasm",
}
_FAMILIES: dict[str, str] = {
    **_WITH_FORMULAS,
    **dict.fromkeys(
        "vector experimental stepvector get mask matrix expect ssa fake is".split(), "generic.vector"
    ),
    "vector.reduce": "generic.reductions",
    **dict.fromkeys("vp masked.udiv masked.sdiv masked.urem masked.srem".split(), "generic.predicated"),
}
_MOST_FOUND = 1000
_found: dict[str, Row | None] = {}


def _row_named(name: str) -> Row | None:
    row = _found.get(name)
    if row is None and name not in _found:
        family = _family(name, _FAMILIES)
        module = __import__(f"{__name__}.{family}", fromlist=["find_row"]) if family else None
        if len(_found) >= _MOST_FOUND:
            _found.clear()
        row = _found[name] = module.find_row(name) if module else None
    return row


def row_of(call: Instruction) -> Row | None:
    """The row that describes a call, if there is one."""
    name = call.callee
    if call.opcode != "call" or not name.startswith("llvm."):
        return None
    row = _row_named(name)
    site = call.form.call if row else None
    if row is None or site is None or site.bundles or "musttail" in call.form.flags:
        return None
    while row is not None and row.accepts is not None and not row.accepts(call):
        row = row.otherwise
    return row


def may_have_formulas(name: str) -> bool:
    """Whether an intrinsic is of a family that formulas describe. This imports none."""
    return name.startswith("llvm.") and bool(_family(name, _WITH_FORMULAS))


def is_foreign(call: Instruction) -> bool:
    """Whether a module names another architecture than the one that a target intrinsic in it is of."""
    from ..ir.triples import Triple

    own = Triple(call.function.module.triple).architecture
    return own not in ("", "unknown") and not own.startswith(call.callee.split(".")[1])


def _family(name: str, families: dict[str, str]) -> str:
    words = name.split(".", 3)[1:3]
    return families.get(".".join(words)) or families.get(words[0], "")

"""Whether every LLVM that may read a module lays a type out alike.

LLVM 18 and later upgrade the data layout that they read: on x86, and since then on other targets, i128 gets
an alignment of 16, as does x86_fp80 on 32-bit Windows. A byte offset that depends on this has no one value.
"""

from __future__ import annotations

from ..ir import DataLayout, StructType, int_type
from ..ir.types import inner_types_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Module, Type


class Portability:
    __slots__ = ("_layout", "_other", "_agree")

    def __init__(self, module: Module, layout: DataLayout, also: str = "") -> None:
        """`also` holds further entries that a reader may add to the layout."""
        self._layout = layout
        self._agree: dict[Type, bool] = {}
        text, changes = module.layout_text or "", [also] if also else []
        if not text and module.triple:
            from ..ir.triples import layout_of_triple

            text = layout_of_triple(module.triple) or ""
        if "i128:" not in (module.layout_text or ""):
            changes.append("i128:64" if layout.align(int_type(128)) == 16 else "i128:128")
        if "windows" in module.triple or "win32" in module.triple:
            changes.append("f80:128" if "-gnu" not in module.triple else "")
        self._other = DataLayout("-".join([text, *changes])) if changes else None

    def is_portable(self, type: Type) -> bool:
        """The type must be sized."""
        one, other = self._layout, self._other
        if other is None:
            return True
        for inner in inner_types_first(type, self._agree.__contains__) if type not in self._agree else ():
            agrees = one.size(inner) == other.size(inner) and all(self._agree[part] for part in inner.parts)
            if isinstance(inner, StructType):
                agrees = agrees and one.field_offsets(inner) == other.field_offsets(inner)
            self._agree[inner] = agrees
        return self._agree[type]

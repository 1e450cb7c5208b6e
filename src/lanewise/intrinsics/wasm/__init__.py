"""WebAssembly's SIMD intrinsics, by their names after `llvm.wasm.`, less their type suffixes."""

from __future__ import annotations

from ...ir.names import is_type_suffix
from ..formulas.catalog import load_catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rows import Row


def base_of(name: str) -> str:
    """Some names have words such as `i8x16` in the middle, so only those at the end are types."""
    words = name.split(".")[2:]
    while words and is_type_suffix(words[-1]):
        words.pop()
    return ".".join(words)


def find_row(name: str) -> Row | None:
    return load_catalog(__name__, "simd").row(base_of(name))

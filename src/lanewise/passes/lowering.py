"""What `lower` always needs. Compiled modules load each other in a third of the time that Python takes."""

from . import dead_code, demanded, expand_intrinsics, signatures, split_structs, storage
from .leftovers import find_leftovers

__all__ = [
    "dead_code",
    "demanded",
    "expand_intrinsics",
    "signatures",
    "split_structs",
    "storage",
    "find_leftovers",
]

"""Give each opaque pointer a type.

`evidence` gathers how each pointer is used, `shapes` joins the pointers that flow into each other where their
uses agree, `pointees` makes a type of each shape, and `retyping` rewrites the module. The first three only
choose: whatever they say, `retyping` casts where two types meet, so a poor choice costs a cast and no more.
"""

from .retyping import type_pointers

__all__ = ["type_pointers"]

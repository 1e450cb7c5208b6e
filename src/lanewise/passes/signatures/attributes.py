"""Which attributes still hold once a value is passed in parts. Leaving one out only makes fewer claims."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Attribute, Attributes

ABOUT_RESULT: Final = frozenset(
    "zeroext signext noext inreg noalias nonnull noundef align dereferenceable dereferenceable_or_null "
    "nofpclass range".split()
)
# Each of these holds of a vector exactly if it holds of every lane.
OF_EACH_LANE: Final = ("noundef", "nofpclass", "range")
# For a member of an aggregate, an array of lanes, or the bits of a lane.
OF_EACH_PART: Final = ("noundef",)
# The last two name arguments, which may be spilled.
_ABOUT_MEMORY: Final = frozenset(
    "memory readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly "
    "speculatable allocsize allockind".split()
)


def of_split_result(attributes: Attributes) -> Attributes:
    """What may stand before a result that is now given in parts."""
    return attributes.keeping(lambda each: each.name == "noundef" or each.name not in ABOUT_RESULT)


def of_function(attributes: Attributes, moves_pointers: bool) -> Attributes:
    """`allocsize` counts arguments. What a pointer leads to is argument memory only while it is outside any
    aggregate, so with `moves_pointers` claims about that go too."""
    return attributes.keeping(
        lambda each: each.name != "allocsize" and not (moves_pointers and _is_about_arguments(each))
    )


def of_function_through_memory(attributes: Attributes) -> Attributes:
    """For one that now reads arguments from its caller's frame, or writes its results there."""
    return attributes.keeping(lambda each: each.name not in _ABOUT_MEMORY)


def _is_about_arguments(attribute: Attribute) -> bool:
    if attribute.name == "memory":
        return "argmem" in attribute.value
    return attribute.name in ("argmemonly", "inaccessiblemem_or_argmemonly")

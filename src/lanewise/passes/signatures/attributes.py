"""Which attributes still hold once a value is passed in parts. Leaving one out only makes fewer claims."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Module

_ABOUT_RESULT = frozenset(
    "zeroext signext noext inreg noalias nonnull noundef align dereferenceable dereferenceable_or_null "
    "nofpclass range".split()
)
# Each of these holds of a vector exactly if it holds of every lane.
_OF_EACH_LANE = ("noundef", "nofpclass", "range")


def name_of(attribute: str) -> str:
    return attribute.partition("(")[0].partition(" ")[0]


def is_about_result(word: str) -> bool:
    return name_of(word) in _ABOUT_RESULT


def of_lane(attributes: tuple[str, ...]) -> tuple[str, ...]:
    return tuple([each for each in attributes if name_of(each) in _OF_EACH_LANE])


def of_part(attributes: tuple[str, ...]) -> tuple[str, ...]:
    """For a member of an aggregate, an array of lanes, or the bits of a lane."""
    return ("noundef",) if "noundef" in attributes else ()


def without_result(words: tuple[str, ...]) -> tuple[str, ...]:
    """What may stand before a result that is now given in parts."""
    return tuple([word for word in words if word == "noundef" or not is_about_result(word)])


def of_function(module: Module, attributes: tuple[str, ...], moves_pointers: bool) -> tuple[str, ...]:
    """`allocsize` counts arguments. What a pointer leads to is argument memory only while it is outside any
    aggregate, so with `moves_pointers` claims about that go too."""

    def is_stale(attribute: str) -> bool:
        return name_of(attribute) == "allocsize" or (moves_pointers and _is_about_arguments(attribute))

    kept: list[str] = []
    for attribute in attributes:
        members = module.resolve_attributes((attribute,))
        if any(map(is_stale, members)):
            kept += [_outside_group(each) for each in members if not is_stale(each)]
        else:
            kept.append(attribute)
    return tuple(kept)


def _is_about_arguments(attribute: str) -> bool:
    return (
        name_of(attribute) in ("memory", "argmemonly", "inaccessiblemem_or_argmemonly")
        and "argmem" in attribute
    )


def _outside_group(attribute: str) -> str:
    name, _, value = attribute.partition("=")
    return {"alignstack": f"alignstack({value})", "align": f"align {value}"}.get(name, attribute)

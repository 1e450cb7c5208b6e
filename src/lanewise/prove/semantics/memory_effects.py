"""What `memory`, `captures` and their older spellings allow, as sets of bits."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from .annotations import WHOLE, Annotation

_LOCATIONS = ("argmem", "inaccessiblemem", "target_mem0", "target_mem1", "errnomem", "other")
_MODES = ("none", "read", "write", "readwrite")
# Each location has two bits: one for reading and one for writing.
ANY_EFFECT = (1 << 2 * len(_LOCATIONS)) - 1
READING = ANY_EFFECT // 3
WRITING = READING << 1
ARGUMENT_MEMORY, INACCESSIBLE_MEMORY, OTHER_MEMORY = 0b11, 0b111111 << 2, 0b11 << 10
ERRNO_MEMORY = 0b11 << 8
_OLDER_WORDS = {
    "readnone": 0,
    "readonly": READING,
    "writeonly": WRITING,
    "argmemonly": ARGUMENT_MEMORY,
    "inaccessiblememonly": INACCESSIBLE_MEMORY,
    "inaccessiblemem_or_argmemonly": ARGUMENT_MEMORY | INACCESSIBLE_MEMORY,
}
ARGUMENT_ACCESS = ("readnone", "readonly", "writeonly")

_COMPONENTS = {"none": 0, "address_is_null": 1, "address": 3, "read_provenance": 4, "provenance": 12}
NULLNESS, ADDRESS, ANY_CAPTURE = 1, 3, 15
BY_RETURNING = 4
"""How far up the components lie that only the result captures."""


@cache
def _read_effects(text: str) -> int | None:
    listed = [each.replace(" ", "").rpartition(":") for each in text.split(",")]
    modes = {location: mode for location, _, mode in listed}
    if not {"", *_LOCATIONS}.issuperset(modes) or not set(_MODES).issuperset(modes.values()):
        return None
    default = modes.get("", "none")
    return sum(_MODES.index(modes.get(each, default)) << 2 * at for at, each in enumerate(_LOCATIONS))


def _spelled(effects: int) -> str:
    modes = [_MODES[effects >> 2 * at & 3] for at in range(len(_LOCATIONS))]
    others = [f"{each}: {mode}" for each, mode in zip(_LOCATIONS, modes, strict=True) if mode != modes[-1]]
    return ", ".join(modes[-1:] * (modes[-1] != "none" or not others) + others)


def respelled(annotations: list[Annotation]) -> list[Annotation]:
    """The attributes of a function, with `memory` in one spelling and in place of the older words."""
    found, older = [], ANY_EFFECT
    for each in annotations:
        if each.name in _OLDER_WORDS:
            older &= _OLDER_WORDS[each.name]
        elif each.name == "memory":
            effects = _read_effects(each.value)
            found.append(Annotation("unknown memory", each.value) if effects is None else memory(effects))
        else:
            found.append(each)
    return found + [memory(older)] * (older != ANY_EFFECT)


def memory(effects: int) -> Annotation:
    return Annotation("memory", _spelled(effects))


def effects_of(annotations: Iterable[Annotation]) -> int:
    """What all of them together allow a function to do."""
    effects = ANY_EFFECT
    for each in annotations:
        if each.name == "memory" and each.position == WHOLE:
            effects &= _read_effects(each.value) or 0
    return effects


def elsewhere(effects: int) -> int:
    """The effects on other memory, as the bits of ARGUMENT_MEMORY."""
    return (effects & OTHER_MEMORY) >> 10


def access_through(annotations: Iterable[Annotation], position: int) -> int:
    """The bits of ARGUMENT_MEMORY that are allowed through one argument."""
    listed = list(annotations)
    effects = effects_of(listed) & ARGUMENT_MEMORY
    for each in listed:
        if each.position == position and each.name in ARGUMENT_ACCESS:
            effects &= _OLDER_WORDS[each.name]
    return effects


@cache
def _read_captures(text: str) -> int:
    """A word that is not known here allows everything."""
    anywhere, _, returned = text.partition("ret:")
    words = [[each.strip() for each in part.split(",") if each.strip()] for part in (anywhere, returned)]
    masks = [0, 0]
    for at, listed in enumerate(words):
        for word in listed:
            masks[at] |= _COMPONENTS.get(word, ANY_CAPTURE)
    return masks[0] | (masks[0] | masks[1]) << BY_RETURNING


def captures_of(annotations: Iterable[Annotation], position: int) -> int:
    """The components of an argument that may be captured."""
    allowed = ANY_CAPTURE | ANY_CAPTURE << BY_RETURNING
    for each in annotations:
        if each.name == "captures" and each.position == position:
            allowed &= _read_captures(each.value)
    return allowed


def follows(claim: Annotation, known: Iterable[Annotation]) -> bool:
    """Whether some annotations say at least as much as another."""
    listed, name, position = list(known), claim.name, claim.position
    if claim in listed:
        return True
    if name == "memory" and position == WHOLE:
        return not effects_of(listed) & ~effects_of([claim])
    if name in ARGUMENT_ACCESS:
        return not access_through(listed, position) & ~access_through([claim], position)
    if name == "captures" and all(
        word.strip() in _COMPONENTS for word in claim.value.replace("ret:", "").split(",")
    ):
        return not captures_of(listed, position) & ~captures_of([claim], position)
    if name == "nofree":
        return Annotation(name) in listed or not effects_of(listed) & WRITING
    stronger = {"mustprogress": "willreturn", "local_unnamed_addr": "unnamed_addr"}.get(name)
    return stronger is not None and Annotation(stronger) in listed

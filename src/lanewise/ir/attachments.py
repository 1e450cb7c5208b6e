"""The metadata attached to an instruction or a global, in the one piece in which it is read and handed on.

Most instructions only pass theirs to those that replace them, so it is not taken apart until a kind is asked
for. Outside `ir`, a value of this type is opaque.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Final

Attachments = str
NO_ATTACHMENTS: Final = ""


def nodes_by_kind(attached: Attachments) -> dict[str, str]:
    """Such as {"dbg": "!7"}. Of a kind that a global has several times, the last."""
    return dict(entries(attached))


def entries(attached: Attachments) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    for entry in attached.partition(";")[0].split(", !")[1:]:
        # An inline node may hold commas itself; what follows one of those is no kind and node.
        head, _, node = entry.partition(" ")
        if node.startswith("!") and (not found or _is_closed(found[-1][1])):
            found.append((head, node.rstrip()))
        elif found:
            found[-1] = (found[-1][0], f"{found[-1][1]}, !{entry}")
    return found


def among(attached: Attachments, kinds: Container[str]) -> Attachments:
    if not attached:
        return attached
    if attached[-1].isdigit() and ";" not in attached and "(" not in attached and "{" not in attached:
        # Only references to nodes, as LLVM writes them.
        return "".join([", !" + each for each in attached.split(", !") if each.partition(" ")[0] in kinds])
    return "".join([f", !{kind} {node}" for kind, node in entries(attached) if kind in kinds])


def without(attached: Attachments, kinds: Container[str]) -> Attachments:
    return "".join([f", !{kind} {node}" for kind, node in entries(attached) if kind not in kinds])


def with_node(attached: Attachments, kind: str, node: str) -> Attachments:
    return f"{without(attached, (kind,))}, !{kind} {node}"


def location_in(attached: Attachments) -> Attachments:
    if attached.startswith(", !dbg !") and attached[8:].isdecimal():
        return attached
    return among(attached, ("dbg",)) if "!dbg" in attached else NO_ATTACHMENTS


def _is_closed(node: str) -> bool:
    return node.count("(") + node.count("{") == node.count(")") + node.count("}")

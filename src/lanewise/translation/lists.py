"""Take apart the lists in the text of metadata and of debug records."""

from __future__ import annotations


def split_list(text: str) -> list[str]:
    """At the commas that are in no string and no bracket."""
    if not any(each in text for each in '"([{<'):
        return [each.strip() for each in text.split(",")] if text.strip() else []
    items: list[str] = []
    start = depth = at = 0
    while at < len(text):
        character = ord(text[at])
        if character == ord('"'):
            at = max(at, text.find('"', at + 1))
        elif character in (ord("("), ord("["), ord("{"), ord("<")):
            depth += 1
        elif character in (ord(")"), ord("]"), ord("}"), ord(">")):
            depth -= 1
        elif character == ord(",") and depth == 0:
            items.append(text[start:at].strip())
            start = at + 1
        at += 1
    return [*items, text[start:].strip()]


def inside(node: str) -> list[str]:
    """The items of `!{...}` or `!Kind(...)`."""
    return split_list(node[2:-1] if node[-1] == "}" else node[node.index("(") + 1 : -1])

"""Readable labels for functions, whose C++ or Rust names a list has no room for."""

from __future__ import annotations

import re
from collections import Counter

_START = re.compile(r"_Z(N[rVKRO]*)?(St)?L?")
_LENGTH = re.compile(r"[1-9][0-9]{0,3}")
_RUST_HASH = re.compile(r"h[0-9a-f]{16}")
_LONGEST = 56


def qualified_name(name: str) -> str:
    """`_ZN5Eigen3mulIfEEvv` is `Eigen::mul…`: the names up to the first template argument or operator.

    "" if the name is not mangled so.
    """
    start = _START.match(name)
    if start is None:
        return ""
    parts: list[str] = []
    at, is_nested = start.end(), start[1]
    while (is_nested or not parts) and (length := _LENGTH.match(name, at)):
        at = length.end() + int(length[0])
        parts.append(name[length.end() : at])
    if not parts or at > len(name):
        return ""
    if len(parts) > 1 and _RUST_HASH.fullmatch(parts[-1]):
        parts.pop()
    is_cut = is_nested and not name.startswith("E", at)
    return "::".join(["std"] * bool(start[2]) + parts) + "…" * bool(is_cut)


def short_name(name: str, ref: str) -> str:
    """The last two parts of a qualified name, or else `ref`. A long one loses its middle."""
    short = "::".join(qualified_name(name).split("::")[-2:]) or ref
    return short if len(short) <= _LONGEST else f"{short[: _LONGEST // 2]}…{short[-_LONGEST // 2 :]}"


def distinct(labels: list[str]) -> list[str]:
    """Labels that are the same, as those of overloads are, get the numbers ` #1`, ` #2` and so on."""
    totals, seen, found = Counter(labels), Counter[str](), []
    for label in labels:
        seen[label] += 1
        found.append(label if totals[label] == 1 else f"{label} #{seen[label]}")
    return found

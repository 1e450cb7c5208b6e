"""Readable labels for functions, whose C++ or Rust names a list has no room for."""

from __future__ import annotations

import re
from collections import Counter

_START = re.compile(r"_Z(N[rVKRO]*)?(St)?L?")
_LENGTH = re.compile(r"[1-9][0-9]{0,3}")
_RUST_HASH = re.compile(r"h[0-9a-f]{16}")
# Rust's "v0" scheme: a mark of generic arguments, a tag for each level below the crate, and the crate's tag.
_RUST_PATH = re.compile(r"_R(I?)((?:N[a-zA-Z])+)C")
_RUST_LENGTH = re.compile(r"(?:s[0-9a-zA-Z]*_)?(0|[1-9][0-9]{0,3})_?")
_LONGEST = 56


def qualified_name(name: str) -> str:
    """`_ZN5Eigen3mulIfEEvv` is `Eigen::mul…`: the names up to the first template argument or operator.

    "" if the name is not mangled so.
    """
    start = _START.match(name)
    if start is None:
        return _rust_path(name)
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


def _rust_path(name: str) -> str:
    """`_RNvCs1a_4demo3sum` is `demo::sum`. "" for any other kind of name, and for a method of an `impl`."""
    start = _RUST_PATH.match(name)
    if start is None:
        return ""
    parts: list[str] = []
    at = start.end()
    for _ in range(len(start[2]) // 2 + 1):
        length = _RUST_LENGTH.match(name, at)
        if length is None or (at := length.end() + int(length[1])) > len(name):
            return ""
        parts.append(name[length.end() : at] or "{closure}")
    return "::".join(parts) + "…" * bool(start[1])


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

"""What `!tbaa`, `!alias.scope` and `!noalias` say of two accesses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...ir import Int
from ...ir.metadata import MetadataNode
from .annotations import Annotation
from .digests import Digests

_MAX_DEPTH = 64
TypePath = tuple[str, ...]
"""A type with an offset in it; then the member at that offset, and so on down to a scalar and up to the
root."""


class AliasClaims(NamedTuple):
    """Those of one access. A scope is given as its domain and itself."""

    path: TypePath = ()
    scopes: frozenset[tuple[str, str]] = frozenset()
    excluded: frozenset[tuple[str, str]] = frozenset()

    def rules_out(self, other: AliasClaims) -> bool:
        """Whether the two accesses may not touch the same byte."""
        one, two = self.path, other.path
        if one and two and one[-1] == two[-1] and one[0] not in two and two[0] not in one:
            return True
        return _covers(self.excluded, other.scopes) or _covers(other.excluded, self.scopes)


def _covers(excluded: frozenset[tuple[str, str]], scopes: frozenset[tuple[str, str]]) -> bool:
    return any(
        all(each in excluded for each in scopes if each[0] == domain) for domain, _ in scopes & excluded
    )


class AliasMetadata:
    """That of one module."""

    def __init__(self, digests: Digests) -> None:
        self._digests = digests
        self._paths: dict[MetadataNode, TypePath] = {}

    def claims(self, annotations: Iterable[Annotation]) -> AliasClaims:
        """What is not understood is left out."""
        nodes = {each.name: each.node for each in annotations if each.node is not None}
        return AliasClaims(
            self.path(nodes.get("!tbaa")),
            self.scopes(nodes.get("!alias.scope")),
            self.scopes(nodes.get("!noalias")),
        )

    def scopes(self, listed: MetadataNode | None) -> frozenset[tuple[str, str]]:
        found = set()
        for scope in listed.operands if listed and not listed.kind else ():
            domain = scope.operands[1:2] if isinstance(scope, MetadataNode) and not scope.kind else ()
            if not (isinstance(scope, MetadataNode) and domain and isinstance(domain[0], MetadataNode)):
                return frozenset()
            found.add((self._digests.of_node(domain[0]), self._digests.of_node(scope)))
        return frozenset(found)

    def path(self, tag: object) -> TypePath:
        """Empty for a tag in the newer format, and for one that says that the memory is constant."""
        if not isinstance(tag, MetadataNode) or tag.kind:
            return ()
        if tag not in self._paths:
            self._paths[tag] = self._read_path(tag)
        return self._paths[tag]

    def _read_path(self, tag: MetadataNode) -> TypePath:
        operands = tag.operands
        if operands and isinstance(operands[0], str):
            operands = (tag, tag, *operands[2:3], *operands[2:])
        numbers = [each.value for each in operands[2:] if isinstance(each, Int)]
        if len(operands) != 2 + len(numbers) or any(numbers[1:]):
            return ()
        path: list[str] = []
        type, offset, is_met = operands[0], sum(numbers), False
        while isinstance(type, MetadataNode) and not type.kind and len(path) < _MAX_DEPTH:
            path.append(f"{self._digests.of_node(type)}+{offset}")
            is_met |= type is operands[1] and not offset
            name, *rest = type.operands or (None,)
            if not rest:
                return tuple(path) * is_met
            starts = [each.value for each in rest[1::2] if isinstance(each, Int)] or [0] * (len(rest) == 1)
            before = [at for at, start in enumerate(starts) if start <= offset]
            if not isinstance(name, str) or len(starts) != len(rest[::2]) or not before:
                break
            type, offset = rest[2 * before[-1]], offset - starts[before[-1]]
        return ()

    def fields(self, listed: MetadataNode) -> list[tuple[int, int, TypePath]]:
        """The offset, size and type of each that `!tbaa.struct` lists."""
        operands = () if listed.kind else listed.operands
        return [
            (offset.value, size.value, self.path(tag))
            for offset, size, tag in zip(operands[::3], operands[1::3], operands[2::3], strict=False)
            if isinstance(offset, Int) and isinstance(size, Int)
        ]

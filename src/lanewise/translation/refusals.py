"""What a release cannot say."""

from __future__ import annotations


class Untranslatable(Exception):
    """Names a construct. Whoever catches it knows the place."""


def require(version: int, since: int, construct: str) -> None:
    if version < since:
        raise Untranslatable(construct)

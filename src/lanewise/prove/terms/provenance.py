"""The provenance of a pointer: a number for the allocated object that it may access."""

from __future__ import annotations

from .bits import zext
from .table import SmtTerm, const, unknown

# The top two bits give the object's kind.
PROVENANCE_BITS = 16
SHARED_STACK = 1 << 14
"""Allocas whose address leaves the function start here. Below are globals and the caller's objects."""
PRIVATE = 1 << 15
"""All other allocas start here."""


def no_provenance() -> SmtTerm:
    """That of a number."""
    return const(PROVENANCE_BITS, -1)


def provenance_of_number(address: SmtTerm) -> SmtTerm:
    """The object that a pointer made from a number points into."""
    return zext(
        unknown("which object a pointer made from a number is in", PROVENANCE_BITS - 1, address),
        PROVENANCE_BITS,
    )

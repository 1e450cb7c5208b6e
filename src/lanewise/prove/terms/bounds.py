"""Terms that say a pointer is in bounds or aligned. They stay whole so that `Knowledge` can relate them."""

from __future__ import annotations

from .bits import add, and_, extract, is_zero, linear, not_, sign, sub, ule
from .table import BUILDERS, EXPANDERS, TRUE, SmtTerm, apply, const, make


def limits(provenance: SmtTerm, width: int, space: int) -> tuple[SmtTerm, SmtTerm]:
    """The first address of an object that the function did not make, and the address after its last."""
    return apply(f"start {space}", width, provenance), apply(f"end {space}", width, provenance)


def inside(provenance: SmtTerm, address: SmtTerm, size: SmtTerm, space: int, null_is_valid: bool) -> SmtTerm:
    """Whether `size` bytes at `address` are in such an object. With size 0, its end counts."""
    return make("inside", 1, (provenance, address, size), (space, null_is_valid))


def _expand_inside(term: SmtTerm, args: list[SmtTerm]) -> SmtTerm:
    provenance, address, size = args
    start, end = limits(provenance, address.width, term.detail[0])
    last = add(address, size)
    # No object fills half the address space. Limits that say otherwise stand for an empty one.
    possible = and_(not_(sign(sub(end, start))), TRUE if term.detail[1] else not_(is_zero(start)))
    return and_(possible, ule(start, address), ule(address, last), ule(last, end))


def within(offset: SmtTerm, size: SmtTerm, capacity: SmtTerm) -> SmtTerm:
    """Whether `size` bytes at `offset` fit in `capacity` bytes."""
    return and_(ule(size, capacity), ule(offset, sub(capacity, size)))


def aligned(address: SmtTerm, align: int) -> SmtTerm:
    count = min(align.bit_length() - 1, address.width)
    if count <= 0:
        return TRUE
    parts = zip(address.args, address.detail[0], strict=True) if address.op == "sum" else [(address, 1)]
    offset = address.detail[1] if address.op == "sum" else 0
    low = linear(
        count, [(extract(part, 0, count), factor) for part, factor in parts if _shows(part, factor, count)]
    )
    low = add(low, const(count, offset))
    return is_zero(low) if low.value >= 0 else make("aligned", 1, (address,), align)


def _shows(part: SmtTerm, factor: int, count: int) -> bool:
    """Whether a summand may have a bit set among the low `count`."""
    zeros = (factor & -factor).bit_length() - 1
    return zeros < count and extract(part, 0, count - zeros).value != 0


BUILDERS["aligned"] = lambda term, args: aligned(args[0], term.detail)
EXPANDERS["aligned"] = lambda term, args: is_zero(
    extract(args[0], 0, min(term.detail.bit_length() - 1, args[0].width))
)
EXPANDERS["inside"] = _expand_inside

"""Lane arithmetic as the manuals of processors give it: done in enough bits, and then cut or clamped."""

from __future__ import annotations

from collections.abc import Sequence

from ...terms.bits import extract, ite, linear, sext, slt, sub, ult, zext
from ...terms.table import SmtTerm, const
from ..integers import holds
from ..lanes import Lanes, SmtLane, any_poison, pick


def made_from(bits: SmtTerm, *sources: SmtLane) -> SmtLane:
    """A lane that is poison if one of those that it is computed from is."""
    return SmtLane(bits, any_poison(sources))


def widened(x: SmtTerm, width: int, is_signed: bool) -> SmtTerm:
    return (sext if is_signed else zext)(x, width)


def clamped(x: SmtTerm, width: int, is_signed: bool) -> SmtTerm:
    """The number of `width` bits, signed or not, that is nearest to the signed number `x`."""
    low = -1 << width - 1 if is_signed else 0
    least, most = const(x.width, low), const(x.width, low + (1 << width) - 1)
    return ite(slt(x, least), zext(least, width), ite(slt(most, x), zext(most, width), zext(x, width)))


def distance(x: SmtTerm, y: SmtTerm, is_signed: bool = False) -> SmtTerm:
    return ite(holds("slt", x, y) if is_signed else ult(x, y), sub(y, x), sub(x, y))


def total(terms: Sequence[SmtTerm], width: int, is_signed: bool, start: int = 0) -> SmtTerm:
    return linear(width, [(widened(each, width, is_signed), 1) for each in terms], start)


def chosen(table: Lanes, index: SmtTerm, low: int = 0) -> SmtLane:
    """The entry that the bits of `index` from `low` up select. The table's length is a power of two."""
    while len(table) > 1:
        bit = extract(index, low, 1)
        table, low = [pick(bit, table[at + 1], table[at]) for at in range(0, len(table), 2)], low + 1
    return table[0]

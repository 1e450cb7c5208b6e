"""`tbl` and `tbx`: look bytes up in one to four registers."""

from __future__ import annotations

from ...ir import I8
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, constant
from ..formulas.operations import look_up_or

CATALOG = Catalog()


def look_up_or_keep(old: list[Formula], *operands: list[Formula]) -> list[Formula]:
    """An index past the end gives the old lane."""
    *registers, indices = operands
    table = [byte for register in registers for byte in register]
    return look_up_or(table, indices, len(table), old)


def look_up_or_clear(*operands: list[Formula]) -> list[Formula]:
    return look_up_or_keep([constant(I8, 0)] * len(operands[-1]), *operands)


for _count in range(1, 5):
    CATALOG.whole(f"tbl{_count}", f"Nxi8 <- {'16xi8 ' * _count}Nxi8", look_up_or_clear)
    CATALOG.whole(f"tbx{_count}", f"Nxi8 <- Nxi8 {'16xi8 ' * _count}Nxi8", look_up_or_keep)

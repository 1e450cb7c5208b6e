"""Of `crc32`, it is known that its state has 32 bits, even where it is kept in an i64."""

from __future__ import annotations

from ...ir import I32
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, depends_on

CATALOG = Catalog(stays="an intrinsic without vectors is not expanded")


def _step(state: Formula, data: Formula) -> Formula:
    return depends_on(state.resize(I32), data)


CATALOG.lanewise("sse42.crc32.64.64", "i64 <- i64 i64", _step)

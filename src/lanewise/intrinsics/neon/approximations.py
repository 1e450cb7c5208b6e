"""Estimates of floats, with the exact results that they are estimates of."""

from __future__ import annotations

from ..formulas.catalog import ESTIMATE, Catalog
from ..formulas.floats import reciprocal
from . import FLOATS

CATALOG = Catalog(floating=True, stays=ESTIMATE)

for _name in ("frecpe", "frsqrte"):
    for _notation in ("NxT <- NxT", "T <- T"):
        CATALOG.lanewise(_name, f"{_notation} for {FLOATS}", reciprocal, "sqrt" in _name)

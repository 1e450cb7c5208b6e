"""Estimates. They stay, but it is known which lanes they read."""

from __future__ import annotations

from ..formulas.catalog import APPROXIMATION, Catalog
from ..formulas.language import depends_on
from . import FLOATS

CATALOG = Catalog(floating=True, stays=APPROXIMATION)

CATALOG.lanewise("frecpe frsqrte", f"NxT <- NxT for {FLOATS}", depends_on)
CATALOG.lanewise("urecpe ursqrte", "NxT <- NxT for i32", depends_on)

"""Of AMD's XOP, only which lanes `vfrcz` reads is known."""

from __future__ import annotations

from ..formulas.catalog import Catalog
from ..formulas.language import depends_on
from . import XOP
from .registers import FLOATS, WIDTHS

CATALOG = Catalog(WIDTHS, floating=True, stays=XOP)

for _size, _lane in FLOATS.items():
    CATALOG.lanewise(f"xop.vfrcz.p{_size} xop.vfrcz.p{_size}.256", f"*{_lane} <- *{_lane}", depends_on)
    CATALOG.lanewise(f"xop.vfrcz.s{_size}", f"*{_lane} <- *{_lane}:low", depends_on)

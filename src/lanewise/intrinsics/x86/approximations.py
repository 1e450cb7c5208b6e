"""Approximations. They stay, but it is known which lanes they read."""

from __future__ import annotations

from ..formulas.catalog import APPROXIMATION, Catalog
from ..formulas.language import depends_on
from .registers import FLOATS, WIDTHS

CATALOG = Catalog(WIDTHS, floating=True, stays=APPROXIMATION)


def _add_approximations(stem: str) -> None:
    CATALOG.lanewise(f"sse.{stem}.ps avx.{stem}.ps.256", "*f32 <- *f32", depends_on)
    CATALOG.lanewise(f"sse.{stem}.ss", "*f32 <- *f32:low+upper", depends_on)
    for size, lane in FLOATS.items():
        packed = f"*{lane} <- *{lane} *{lane}:pass k"
        scalar = f"*{lane} <- *{lane}:upper *{lane}:low *{lane}:pass k"
        CATALOG.lanewise(f"avx512.{stem}14.p{size}.#", packed, depends_on)
        CATALOG.lanewise(f"avx512.{stem}14.s{size}", scalar, depends_on)


_add_approximations("rcp")
_add_approximations("rsqrt")

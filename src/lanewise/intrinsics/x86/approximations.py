"""Estimates, with the exact results that they are estimates of."""

from __future__ import annotations

from ..environment import ANY_MODE
from ..formulas.catalog import ESTIMATE, Catalog
from ..formulas.floats import reciprocal
from ..formulas.language import Formula, ModeTolerant
from .registers import FLOATS, WIDTHS

CATALOG = Catalog(WIDTHS, floating=True, stays=ESTIMATE)
_SIGN, _EXPONENT = 0x8000_0000, 0x7F80_0000


def _flushed(lane: Formula) -> Formula:
    bits = lane.frozen().encoding()
    return (bits & _EXPONENT).icmp("eq", 0).select(bits & _SIGN, bits).cast("bitcast", lane.type)


def _without_denormals(takes_root: bool, lane: Formula) -> Formula:
    """SSE's take a denormal for zero and give none, in every mode. Any rounding is within their bound."""
    exact = reciprocal(takes_root, _flushed(lane))
    return ModeTolerant(ANY_MODE, exact if takes_root else _flushed(exact))


def _add_approximations(stem: str, takes_root: bool) -> None:
    CATALOG.lanewise(f"sse.{stem}.ps avx.{stem}.ps.256", "*f32 <- *f32", _without_denormals, takes_root)
    CATALOG.lanewise(f"sse.{stem}.ss", "*f32 <- *f32:low+upper", _without_denormals, takes_root)
    for size, lane in FLOATS.items():
        packed = f"*{lane} <- *{lane} *{lane}:pass k"
        scalar = f"*{lane} <- *{lane}:upper *{lane}:low *{lane}:pass k"
        CATALOG.lanewise(f"avx512.{stem}14.p{size}.#", packed, reciprocal, takes_root)
        CATALOG.lanewise(f"avx512.{stem}14.s{size}", scalar, reciprocal, takes_root)


_add_approximations("rcp", False)
_add_approximations("rsqrt", True)

"""Conversions to and from floating point, and rounding."""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, HALF, I32, int_type
from ..environment import ROUNDING_MODE
from ..formulas.catalog import Catalog
from ..formulas.floats import (
    AWAY,
    CURRENT,
    DOWN,
    NEAREST,
    TOWARDS_ZERO,
    UP,
    magnitude,
    modes_ignored,
    number,
    round_to_integral,
    saturating_to_integer,
)
from ..formulas.language import Formula, ModeTolerant
from . import FLOATS, SIGNS

CATALOG = Catalog(floating=True)
_DIRECTIONS = {"a": AWAY, "m": DOWN, "n": NEAREST, "p": UP, "z": TOWARDS_ZERO}
_FLOAT_OF_WIDTH = {each.bits: each for each in (HALF, FLOAT, DOUBLE)}


def _roomy(lane: Formula) -> Formula:
    """A half cannot hold 2 ** 16."""
    return lane.cast("fpext", FLOAT) if lane.type is HALF else lane


def _to_integer(direction: str, signed: bool, lane: Formula, places: int = 0) -> Formula:
    """Scaling is exact, or else overflows to a number that saturates in any rounding mode."""
    scaled = _roomy(lane)
    if places:
        scaled = scaled.binary("fmul", number(scaled.type, 2.0**places))
    whole = scaled if direction == TOWARDS_ZERO else round_to_integral(direction, scaled)
    result = saturating_to_integer(signed, int_type(lane.type.bits), whole)
    return ModeTolerant(modes_ignored(direction, lane.type), result)


def _from_fixed(signed: bool, lane: Formula, places: int) -> Formula:
    """Only one step rounds: the conversion, or for a half the narrowing."""
    type = _FLOAT_OF_WIDTH[lane.type.bits]
    whole = lane.cast("sitofp" if signed else "uitofp", FLOAT if type is HALF else type)
    return whole.binary("fmul", number(whole.type, 2.0**-places)).cast("fptrunc", type)


def _to_odd(lane: Formula) -> Formula:
    """Narrow towards zero, and set the last bit if anything was lost."""
    lane = lane.frozen()
    near = lane.cast("fptrunc", FLOAT)
    back = near.cast("fpext", DOUBLE)
    grew, is_inexact = magnitude(back).fcmp("ogt", magnitude(lane)), back.fcmp("one", lane)
    bits = (near.encoding() - grew.resize(I32)) | is_inexact.resize(I32)
    return ModeTolerant(ROUNDING_MODE, bits.cast("bitcast", FLOAT))


def _to_half(lane: Formula) -> Formula:
    return lane.cast("fptrunc", HALF).encoding()


def _from_half(bits: Formula) -> Formula:
    return ModeTolerant(ROUNDING_MODE, _roomy(bits.cast("bitcast", HALF)))


def _to_even(lane: Formula) -> Formula:
    return ModeTolerant(modes_ignored(NEAREST, lane.type), round_to_integral(NEAREST, lane))


def _rounded_to_fit(direction: str, bits: int, lane: Formula) -> Formula:
    """What no signed integer of this width holds becomes the least one."""
    whole, limit = round_to_integral(direction, lane.frozen()), 2.0 ** (bits - 1)
    fits = magnitude(whole).fcmp("olt", number(lane.type, limit))
    return ModeTolerant(modes_ignored(direction, lane.type), fits.select(whole, number(lane.type, -limit)))


for _s, _signed in SIGNS:
    for _letter, _direction in _DIRECTIONS.items():
        CATALOG.lanewise(f"fcvt{_letter}{_s}", f"NxI <- NxT for {FLOATS}", _to_integer, _direction, _signed)
    CATALOG.lanewise(f"vcvtfp2fx{_s}", f"NxI <- NxT right for {FLOATS}", _to_integer, TOWARDS_ZERO, _signed)
    CATALOG.lanewise(f"vcvtfx{_s}2fp", f"NxT <- NxI right for {FLOATS}", _from_fixed, _signed)
for _bits in (32, 64):
    CATALOG.lanewise(f"frint{_bits}x", "NxT <- NxT for f32 f64", _rounded_to_fit, CURRENT, _bits)
    CATALOG.lanewise(f"frint{_bits}z", "NxT <- NxT for f32 f64", _rounded_to_fit, TOWARDS_ZERO, _bits)
CATALOG.lanewise("fcvtxn", "Nxf32 <- Nxf64", _to_odd)
CATALOG.lanewise("vcvtfp2hf", "Nxi16 <- Nxf32", _to_half)
CATALOG.lanewise("vcvthf2fp", "Nxf32 <- Nxi16", _from_half)
CATALOG.lanewise("frintn", f"NxT <- NxT for {FLOATS}", _to_even)

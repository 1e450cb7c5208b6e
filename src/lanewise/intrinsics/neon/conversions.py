"""Conversions to and from floating point, and rounding."""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, HALF, I16, I32, Int, int_type
from ..scalar_code import exact_number, float_to_integer, steady
from .floats import bits_of, magnitude
from .forms import FLOATS, SIGNS, lanewise, last_is_in, taking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value
    from ..rows import Row

_ROUNDINGS = {"a": "round", "m": "floor", "n": "roundeven", "p": "ceil", "z": ""}
_FLOAT_OF_WIDTH = {each.bits: each for each in FLOATS}


def _rounded(builder: Builder, rounding: str, value: Value) -> Value:
    if not builder.dialect.has_intrinsic(rounding):
        # Ties go to even in the default mode.
        rounding = "nearbyint"
    return builder.intrinsic(rounding, [value]) if rounding else value


def _roomy(builder: Builder, value: Value) -> Value:
    """A half cannot hold 2 ** 16."""
    return builder.cast("fpext", value, FLOAT, "wide") if value.type is HALF else value


def _to_integer(builder: Builder, rounding: str, signed: bool, value: Value) -> Value:
    whole = _rounded(builder, rounding, _roomy(builder, value))
    return float_to_integer(builder, whole, int_type(value.type.bits), signed)


def _scaled(builder: Builder, value: Value, places: Value, direction: int) -> Value:
    assert isinstance(places, Int)
    return builder.binary(
        "fmul", value, exact_number(value.type, 2.0 ** (direction * places.value)), "scaled"
    )


def _to_fixed(builder: Builder, signed: bool, value: Value, places: Value) -> Value:
    scaled = _scaled(builder, _roomy(builder, value), places, 1)
    return float_to_integer(builder, scaled, int_type(value.type.bits), signed)


def _from_fixed(builder: Builder, signed: bool, value: Value, places: Value) -> Value:
    """Only one step rounds: the conversion, or for a half the narrowing."""
    type = _FLOAT_OF_WIDTH[value.type.bits]
    whole = builder.cast("sitofp" if signed else "uitofp", value, FLOAT if type is HALF else type, "whole")
    return builder.cast("fptrunc", _scaled(builder, whole, places, -1), type, "narrow")


def _to_odd(builder: Builder, value: Value) -> Value:
    """Narrow toward zero, and set the last bit if anything was lost."""
    value = steady(builder, value)
    nearest = builder.cast("fptrunc", value, FLOAT, "nearest")
    back = builder.cast("fpext", nearest, DOUBLE, "back")
    grew = builder.fcmp("ogt", magnitude(builder, back), magnitude(builder, value), "grew")
    bits = builder.binary("sub", bits_of(builder, nearest), builder.resize(grew, I32))
    bits = builder.binary("or", bits, builder.resize(builder.fcmp("one", back, value, "inexact"), I32))
    return builder.cast("bitcast", bits, FLOAT, "odd")


def _to_half(builder: Builder, value: Value) -> Value:
    return bits_of(builder, builder.cast("fptrunc", value, HALF, "half"))


def _from_half(builder: Builder, bits: Value) -> Value:
    return _roomy(builder, builder.cast("bitcast", bits, HALF, "half"))


def _rounded_to_fit(builder: Builder, rounding: str, bits: int, value: Value) -> Value:
    """What no signed integer of this width holds becomes the least one."""
    whole, limit = _rounded(builder, rounding, steady(builder, value)), 2.0 ** (bits - 1)
    fits = builder.fcmp("olt", magnitude(builder, whole), exact_number(value.type, limit), "fits")
    return builder.select(fits, whole, exact_number(value.type, -limit), "whole")


def _gives_floats(call: Instruction) -> bool:
    return call.type.scalar is FLOAT


_PLACES = last_is_in(lambda bits: range(1, bits + 1))
_TO_FIXED, _FROM_FIXED = taking("I:Tc", FLOATS, _PLACES), taking("T:Ic", FLOATS, _PLACES)

ROWS: dict[str, Row] = {
    **{
        f"fcvt{letter}{s}": lanewise(taking("I:T", FLOATS), _to_integer, rounding, signed)
        for letter, rounding in _ROUNDINGS.items()
        for s, signed in SIGNS
    },
    **{f"vcvtfp2fx{s}": lanewise(_TO_FIXED, _to_fixed, signed) for s, signed in SIGNS},
    **{f"vcvtfx{s}2fp": lanewise(_FROM_FIXED, _from_fixed, signed) for s, signed in SIGNS},
    "fcvtxn": lanewise(taking("S:T", (DOUBLE,), _gives_floats), _to_odd),
    "vcvtfp2hf": lanewise(taking("H:T", (FLOAT,)), _to_half),
    "vcvthf2fp": lanewise(taking("S:T", (I16,), _gives_floats), _from_half),
    "frintn": lanewise(taking("T:T", FLOATS), _rounded, "roundeven"),
    **{
        f"frint{bits}{letter}": lanewise(taking("T:T", (FLOAT, DOUBLE)), _rounded_to_fit, rounding, bits)
        for bits in (32, 64)
        for letter, rounding in (("x", "rint"), ("z", "trunc"))
    },
}

"""Conversions between floats and integers, and between floats of different widths."""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, HALF, I16, I32, I64
from ...ir.types import BFLOAT
from ..environment import ANY_MODE, NO_MODE, ROUNDING_MODE
from ..formulas.catalog import Catalog
from ..formulas.floats import (
    CURRENT,
    DOWN,
    NEAREST,
    TOWARDS_ZERO,
    UP,
    magnitude,
    modes_ignored,
    number,
    round_to_integral,
)
from ..formulas.language import Formula, ModeTolerant, constant
from ..formulas.operations import sign_bit
from ..notation import CURRENT_ROUNDING
from .registers import WIDTHS
from .rounding import direction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Type

CATALOG = Catalog(WIDTHS, floating=True)
_TYPES: dict[str, Type] = {"i32": I32, "i64": I64, "f32": FLOAT, "f64": DOUBLE}
_PACKED = {"ps": "f32", "pd": "f64", "dq": "i32", "udq": "i32", "qq": "i64", "uqq": "i64"}


def _convert(type: Type, signed: bool, lane: Formula) -> Formula:
    """A NaN or a number out of range gives the least signed integer, or the greatest unsigned one."""
    lane = lane.frozen()
    if signed:
        fits = magnitude(lane).fcmp("olt", number(lane.type, 2.0 ** (type.bits - 1)))
        return fits.select(lane.cast("fptosi", type), 1 << type.bits - 1)
    fits = lane.fcmp("ogt", number(lane.type, -1.0)) & lane.fcmp("olt", number(lane.type, 2.0**type.bits))
    return fits.select(lane.cast("fptoui", type), -1)


def _truncate_to_integer(type: Type, signed: bool, lane: Formula) -> Formula:
    return ModeTolerant(ANY_MODE, _convert(type, signed, lane))


def _round_to_integer(type: Type, signed: bool, lane: Formula, control: int = CURRENT_ROUNDING) -> Formula:
    way = direction(control)
    return ModeTolerant(modes_ignored(way, lane.type), _convert(type, signed, round_to_integral(way, lane)))


def _cast(opcode: str, type: Type, lane: Formula) -> Formula:
    """One to a wider type is exact, but for a denormal that is read as zero."""
    exact_under = ROUNDING_MODE if opcode == "fpext" else ANY_MODE
    return ModeTolerant(exact_under if type.bits > lane.type.bits else NO_MODE, lane.cast(opcode, type))


def _from_half(lane: Formula) -> Formula:
    return ModeTolerant(ANY_MODE, lane.cast("bitcast", HALF).cast("fpext", FLOAT))


def _to_half(lane: Formula, control: int) -> Formula:
    way = direction(control)
    if way in (CURRENT, NEAREST):
        return lane.cast("fptrunc", HALF).encoding()
    return ModeTolerant(modes_ignored(way, lane.type), _to_half_directed(way, lane.frozen()))


def _to_half_directed(way: str, lane: Formula) -> Formula:
    """In any mode `fptrunc` gives the result or its neighbour. An encoding grows with the magnitude."""
    nearest = lane.cast("fptrunc", HALF)
    back = nearest.cast("fpext", FLOAT)
    if way == TOWARDS_ZERO:
        return nearest.encoding() - magnitude(back).fcmp("ogt", magnitude(lane)).resize(I16)
    step = sign_bit(lane).select(constant(I16, 1 if way == DOWN else -1), 1 if way == UP else -1)
    return nearest.encoding() + back.fcmp("ogt" if way == DOWN else "olt", lane).select(step, 0)


def _to_bfloat(type: Type, lane: Formula) -> Formula:
    """To nearest, but a denormal gives zero. MXCSR is not read."""
    bits = lane.frozen().encoding()
    size, top = bits & 0x7FFF_FFFF, bits >> 16
    rounded = (bits + (top & 1) + 0x7FFF) >> 16
    finite = size.icmp("ult", 0x0080_0000).select(top & 0x8000, rounded)
    result = size.icmp("ugt", 0x7F80_0000).select(top | 0x40, finite)
    return ModeTolerant(ANY_MODE, result.resize(I16).cast("bitcast", type))


def _two_to_bfloat(type: Type, high: list[Formula], low: list[Formula]) -> list[Formula]:
    return [_to_bfloat(type, lane) for lane in low + high]


def _add_packed_to_integer(source: str, target: str) -> None:
    lane, result, signed = _PACKED[source], _PACKED[target], target[0] != "u"
    for stem, formula, rounding in (
        ("cvt", _round_to_integer, "mode"),
        ("cvtt", _truncate_to_integer, "sae"),
    ):
        name, notation = f"{source}2{target}", f"Px{result} <- Px{lane}"
        if target == "dq":
            CATALOG.lanewise(f"sse2.{stem}{name} avx.{stem}.{name}.256", notation, formula, I32, True)
        notation += f" Px{result}:pass k {rounding}?"
        CATALOG.lanewise(f"avx512.mask.{stem}{name}.#", notation, formula, _TYPES[result], signed)


def _add_packed_from_integer(source: str, target: str) -> None:
    lane, result, opcode = _PACKED[source], _PACKED[target], "uitofp" if source[0] == "u" else "sitofp"
    if (lane, result) == ("i32", "f64"):
        return
    notation = f"Px{result} <- *{lane} Px{result}:pass k round?"
    CATALOG.lanewise(f"avx512.mask.cvt{source}2{target}.#", notation, _cast, opcode, _TYPES[result])
    count = WIDTHS[-1] // int(lane[1:])
    name = f"- - avx512.{opcode}.round.v{count}{result}.v{count}{lane}"
    CATALOG.lanewise(name, f"Nx{result} <- *{lane} round", _cast, opcode, _TYPES[result])


def _add_scalar(size: str, lane: str, sse: str, bits: int) -> None:
    whole, suffix = f"i{bits}", "64" if bits == 64 else ""
    type, notation = _TYPES[whole], f"{whole} <- *{lane}:low"
    CATALOG.lanewise(f"{sse}.cvts{size}2si{suffix}", notation, _round_to_integer, type, True)
    CATALOG.lanewise(f"{sse}.cvtts{size}2si{suffix}", notation, _truncate_to_integer, type, True)
    for target, signed in (("si", True), ("usi", False)):
        name = f"s{size}2{target}"
        CATALOG.lanewise(f"avx512.vcvt{name}{bits}", f"{notation} mode", _round_to_integer, type, signed)
        CATALOG.lanewise(f"avx512.cvtt{name}{suffix}", f"{notation} sae", _truncate_to_integer, type, signed)
    notation = f"*{lane} <- *{lane}:upper {whole}"
    CATALOG.lanewise(f"{sse}.cvtsi{suffix}2s{size}", notation, _cast, "sitofp", _TYPES[lane])
    if (size, bits) != ("d", 32):
        for name, opcode in ((f"cvtsi2s{size}{bits}", "sitofp"), (f"cvtusi{suffix}2s{size}", "uitofp")):
            CATALOG.lanewise(f"avx512.{name}", f"{notation} round", _cast, opcode, _TYPES[lane])


def _add_between_floats() -> None:
    narrow, widen = (_cast, "fptrunc", FLOAT), (_cast, "fpext", DOUBLE)
    CATALOG.lanewise("sse2.cvtpd2ps avx.cvt.pd2.ps.256", "Pxf32 <- *f64", *narrow)
    CATALOG.lanewise("sse2.cvtps2pd avx.cvt.ps2.pd.256", "*f64 <- Pxf32", *widen)
    CATALOG.lanewise("sse2.cvtsd2ss", "*f32 <- *f32:upper *f64:low", *narrow)
    CATALOG.lanewise("sse2.cvtss2sd", "*f64 <- *f64:upper *f32:low", *widen)
    CATALOG.lanewise(
        "avx512.mask.cvtpd2ps avx512.mask.cvtpd2ps.#", "Pxf32 <- *f64 Pxf32:pass k round?", *narrow
    )
    CATALOG.lanewise("avx512.mask.cvtps2pd.#", "*f64 <- Pxf32 *f64:pass k sae?", *widen)
    CATALOG.lanewise("avx512.mask.cvtsd2ss.round", "*f32 <- *f32:upper *f64:low *f32:pass k round", *narrow)
    CATALOG.lanewise("avx512.mask.cvtss2sd.round", "*f64 <- *f64:upper *f32:low *f64:pass k sae", *widen)


def _add_short_floats() -> None:
    CATALOG.lanewise("vcvtph2ps.128 vcvtph2ps.256", "*f32 <- Pxi16", _from_half)
    CATALOG.lanewise("vcvtps2ph.128 vcvtps2ph.256", "Pxi16 <- *f32 imm32", _to_half)
    CATALOG.lanewise("avx512.mask.vcvtph2ps.#", "*f32 <- Pxi16 *f32:pass k sae?", _from_half)
    CATALOG.lanewise("avx512.mask.vcvtps2ph.#", "Pxi16 <- *f32 imm32 Pxi16:pass k", _to_half)
    # Before LLVM 16 a bfloat is passed as an i16.
    for lane, type in (("bf16", BFLOAT), ("i16", I16)):
        CATALOG.whole("avx512bf16.cvtne2ps2bf16.#", f"*{lane} <- *f32 *f32", _two_to_bfloat, type)
        CATALOG.lanewise("- avx512bf16.cvtneps2bf16.#", f"Nx{lane} <- *f32", _to_bfloat, type)
        notation = f"*{lane} <- *f32 *{lane}:pass Nxi1:mask"
        CATALOG.lanewise("avx512bf16.mask.cvtneps2bf16.128", notation, _to_bfloat, type)


for _float in ("ps", "pd"):
    for _integer in ("dq", "udq", "qq", "uqq"):
        _add_packed_to_integer(_float, _integer)
        _add_packed_from_integer(_integer, _float)
for _bits in (32, 64):
    _add_scalar("s", "f32", "sse", _bits)
    _add_scalar("d", "f64", "sse2", _bits)
_add_between_floats()
_add_short_floats()
CATALOG.lanewise("sse2.cvtdq2ps avx.cvtdq2.ps.256", "*f32 <- *i32", _cast, "sitofp", FLOAT)
CATALOG.lanewise("sse2.cvtdq2pd avx.cvtdq2.pd.256", "*f64 <- Pxi32", _cast, "sitofp", DOUBLE)

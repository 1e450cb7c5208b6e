"""Shifts, rotates and bit fields. Unlike LLVM's shifts, these give a result for every count."""

from __future__ import annotations

from ...ir import I8, I64
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, constant, groups, unspecified
from ..formulas.operations import regrouped, shift
from .registers import INTEGERS, WIDTHS

CATALOG = Catalog(WIDTHS)


def _shift_all(opcode: str, lanes: list[Formula], count: list[Formula] | Formula) -> list[Formula]:
    """A vector holds the count in its low 64 bits."""
    shared = (regrouped(count, I64)[0] if isinstance(count, list) else count).frozen()
    return [shift(opcode, lane, shared) for lane in lanes]


def _rotate(base: str, lane: Formula, count: Formula | int) -> Formula:
    return _funnel(base, lane.frozen(), lane.frozen(), count)


def _funnel(base: str, lane: Formula, filler: Formula, count: Formula | int) -> Formula:
    amount = constant(lane.type, count) if isinstance(count, int) else count
    return lane.intrinsic(base, filler, amount) if base == "fshl" else filler.intrinsic(base, lane, amount)


def _multishift(controls: list[Formula], source: list[Formula]) -> list[Formula]:
    pairs = zip(regrouped(source, I64), groups(controls, 8), strict=True)
    return [_rotate("fshr", word, each.resize(I64)).resize(I8) for word, group in pairs for each in group]


def _field(length: Formula | int, start: Formula | int) -> tuple[Formula, Formula]:
    """As many ones as a field is long, and its start. Six bits of each count, and length 0 means 64."""
    size, place = [
        constant(I64, x) if isinstance(x, int) else x.frozen().resize(I64) for x in (length, start)
    ]
    return constant(I64, -1) >> (-size & 63), place & 63


def _extract_field(source: list[Formula], length: Formula | int, start: Formula | int) -> list[Formula]:
    ones, place = _field(length, start)
    return [(source[0] >> place) & ones, unspecified(I64)]


def _insert_field(
    target: list[Formula], source: list[Formula], length: Formula | int, start: Formula | int
) -> list[Formula]:
    ones, place = _field(length, start)
    return [(target[0] & ~(ones << place)) | ((source[0] & ones) << place), unspecified(I64)]


def _extract_by_vector(source: list[Formula], control: list[Formula]) -> list[Formula]:
    return _extract_field(source, control[0], control[1])


def _insert_by_vector(target: list[Formula], source: list[Formula]) -> list[Formula]:
    return _insert_field(target, source, source[1], source[1] >> 8)


def _add_shifts(size: str, lane: str) -> None:
    for stem, opcode in (("psll", "shl"), ("psrl", "lshr"), ("psra", "ashr")):
        is_late = (stem, size) == ("psra", "q")
        for name, count in ((f"{stem}i.{size}", "i32"), (f"{stem}.{size}", f"{128 // int(lane[1:])}x{lane}")):
            early = "" if is_late else f"sse2.{name} avx2.{name}"
            CATALOG.whole(f"{early} avx512.{name}.#", f"*{lane} <- *{lane} {count}", _shift_all, opcode)
        name = f"{stem}v.{size}"
        early = "" if is_late or size == "w" else f"avx2.{name} avx2.{name}.256"
        CATALOG.lanewise(f"{early} avx512.{name}.#", f"*{lane} <- *{lane} *{lane}", shift, opcode)


def _add_funnels(size: str, lane: str) -> None:
    """From LLVM 8 on, these are `llvm.fshl` and `llvm.fshr`."""
    start = f"*{lane} <- *{lane}"
    for side in "lr":
        base = f"fsh{side}"
        if size != "w":
            CATALOG.lanewise(f"avx512.pro{side}.{size}.#", f"{start} imm32", _rotate, base)
            CATALOG.lanewise(f"avx512.pro{side}v.{size}.#", f"{start} *{lane}", _rotate, base)
        CATALOG.lanewise(f"avx512.vpsh{side}d.{size}.#", f"{start} *{lane} imm32", _funnel, base)
        for mask, role in (("mask", "in+pass"), ("maskz", "in")):
            notation = f"{start}:{role} *{lane} *{lane} k"
            CATALOG.lanewise(f"avx512.{mask}.vpsh{side}dv.{size}.#", notation, _funnel, base)


for _size in "wdq":
    _add_shifts(_size, INTEGERS[_size])
    _add_funnels(_size, INTEGERS[_size])
CATALOG.whole("avx512.pmultishift.qb.#", "*i8 <- *i8 *i8", _multishift)
CATALOG.whole("avx512.mask.pmultishift.qb.#", "*i8 <- *i8 *i8 *i8:pass k", _multishift)
CATALOG.whole("sse4a.extrqi", "*i64 <- *i64 imm8 imm8", _extract_field)
CATALOG.whole("sse4a.extrq", "*i64 <- *i64 *i8", _extract_by_vector)
CATALOG.whole("sse4a.insertqi", "*i64 <- *i64 *i64 imm8 imm8", _insert_field)
CATALOG.whole("sse4a.insertq", "*i64 <- *i64 *i64", _insert_by_vector)

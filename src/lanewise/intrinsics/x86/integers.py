"""Integer arithmetic: packs, saturation, products, sums of differences and dot products."""

from __future__ import annotations

from ...ir import I8, I16, I32, I64, int_type
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, groups
from ..formulas.operations import (
    absolute,
    absolute_difference,
    extremum,
    halving,
    lane_sum,
    neighbour_sums,
    regrouped,
    saturating,
    saturating_narrow,
)
from .registers import INTEGERS, NARROWINGS, WIDTHS, block_by_block, blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Type

CATALOG = Catalog(WIDTHS)


def _truncate(type: Type, lane: Formula) -> Formula:
    return lane.resize(type)


def _pack(signed: bool, first: list[Formula], second: list[Formula]) -> list[Formula]:
    type = int_type(first[0].type.bits // 2)
    return [saturating_narrow(True, signed, type, lane) for lane in block_by_block(first, second)]


def _horizontal(opcode: str, saturates: bool, first: list[Formula], second: list[Formula]) -> list[Formula]:
    lanes = block_by_block(first, second)
    if saturates:
        return [saturating(opcode, True, a, b) for a, b in groups(lanes, 2)]
    return neighbour_sums(lanes, 2) if opcode == "add" else [a - b for a, b in groups(lanes, 2)]


def _apply_sign(lane: Formula, sign: Formula) -> Formula:
    return lane * extremum("smin", extremum("smax", sign, -1), 1)


def _least_with_position(lanes: list[Formula]) -> list[Formula]:
    keys = [(lane.resize(I32) << 16) | at for at, lane in enumerate(lanes)]
    while len(keys) > 1:
        keys = [extremum("umin", a, b) for a, b in groups(keys, 2)]
    return regrouped([keys[0].frozen()], I16)[::-1]


def _high_product(signed: bool, left: Formula, right: Formula) -> Formula:
    return ((left.resize(I32, signed) * right.resize(I32, signed)) >> 16).resize(I16)


def _rounded_product(left: Formula, right: Formula) -> Formula:
    return ((left.resize(I32, True) * right.resize(I32, True) + 0x4000) >> 15).resize(I16)


def _even_products(signed: bool, left: list[Formula], right: list[Formula]) -> list[Formula]:
    return [a.resize(I64, signed) * b.resize(I64, signed) for a, b in zip(left[::2], right[::2], strict=True)]


def _products(left: list[Formula], right: list[Formula], type: Type) -> list[Formula]:
    """Bytes on the left are unsigned. All else is signed."""
    return [a.resize(type, a.type is not I8) * b.resize(type, True) for a, b in zip(left, right, strict=True)]


def _add_word_products(left: list[Formula], right: list[Formula]) -> list[Formula]:
    return neighbour_sums(_products(left, right, I32), 2)


def _add_byte_products(left: list[Formula], right: list[Formula]) -> list[Formula]:
    return [saturating("add", True, a, b) for a, b in groups(_products(left, right, I16), 2)]


def _dot_product(
    part: Type, saturates: bool, sums: list[Formula], left: list[Formula], right: list[Formula]
) -> list[Formula]:
    wide = I64 if saturates else I32
    products = neighbour_sums(_products(regrouped(left, part), regrouped(right, part), wide), 32 // part.bits)
    exact = [old.resize(wide, True) + new for old, new in zip(sums, products, strict=True)]
    return [saturating_narrow(True, True, I32, each) for each in exact]


def _multiply_add_52(high: bool, total: Formula, left: Formula, right: Formula) -> Formula:
    if not high:
        return total + ((left * right) & (1 << 52) - 1)
    # In halves of 26 bits, since many consumers have no i128.
    ones = (1 << 26) - 1
    (a, b), (c, d) = [((x.frozen() >> 26) & ones, x.frozen() & ones) for x in (left, right)]
    return total + (a * c + ((a * d + b * c + ((b * d) >> 26)) >> 26))


def _distance(left: Sequence[Formula], right: Sequence[Formula], type: Type) -> Formula:
    """The sum of absolute differences."""
    differences = [absolute_difference(False, I32, a, b) for a, b in zip(left, right, strict=True)]
    return lane_sum(differences).resize(type)


def _distances(left: list[Formula], right: list[Formula]) -> list[Formula]:
    return [_distance(a, b, I64) for a, b in zip(groups(left, 8), groups(right, 8), strict=True)]


def _sliding_distances(left: list[Formula], right: list[Formula], control: int) -> list[Formula]:
    lanes = []
    for window, block in zip(blocks(left), blocks(right), strict=True):
        start, fixed = control & 4, groups(block, 4)[control & 3]
        lanes += [_distance(window[at : at + 4], fixed, I16) for at in range(start, start + 8)]
        control >>= 3
    return lanes


def _double_block_distances(left: list[Formula], right: list[Formula], control: int) -> list[Formula]:
    shuffled = [
        x for block in blocks(right) for at in (0, 2, 4, 6) for x in groups(block, 4)[control >> at & 3]
    ]
    pairs = zip(groups(left, 8), groups(shuffled, 8), strict=True)
    return [_distance(groups(a, 4)[at // 2], b[at : at + 4], I16) for a, b in pairs for at in range(4)]


def _add_narrowing() -> None:
    for name, signed in (("sswb", True), ("uswb", False), ("ssdw", True), ("usdw", False)):
        wide, narrow = INTEGERS[name[2]], INTEGERS[name[3]]
        first = "sse41.packusdw" if name == "usdw" else f"sse2.pack{name}.128"
        names = f"{first} avx2.pack{name} avx512.pack{name}.512"
        CATALOG.whole(names, f"*{narrow} <- *{wide} *{wide}", _pack, signed)
    for sizes in NARROWINGS:
        wide, narrow = INTEGERS[sizes[0]], INTEGERS[sizes[1]]
        notation, type = f"Px{narrow} <- *{wide} Px{narrow}:pass k", int_type(int(narrow[1:]))
        CATALOG.lanewise(f"avx512.mask.pmov.{sizes}.#", notation, _truncate, type)
        CATALOG.lanewise(f"avx512.mask.pmovs.{sizes}.#", notation, saturating_narrow, True, True, type)
        CATALOG.lanewise(f"avx512.mask.pmovus.{sizes}.#", notation, saturating_narrow, False, False, type)


def _add_sums() -> None:
    for opcode in ("add", "sub"):
        for suffix in ("w", "d", "sw"):
            name, lane = f"ph{opcode}.{suffix}", INTEGERS[suffix[-1]]
            notation = f"*{lane} <- *{lane} *{lane}"
            CATALOG.whole(f"ssse3.{name}.128 avx2.{name}", notation, _horizontal, opcode, suffix == "sw")
        for suffix in ("s.b", "s.w", "us.b", "us.w"):
            name, lane, signed = f"p{opcode}{suffix}", INTEGERS[suffix[-1]], suffix[0] == "s"
            notation = f"*{lane} <- *{lane} *{lane}"
            CATALOG.lanewise(f"sse2.{name} avx2.{name}", notation, saturating, opcode, signed)
            CATALOG.lanewise(
                f"avx512.mask.{name}.#", f"{notation} *{lane}:pass k", saturating, opcode, signed
            )
    CATALOG.whole("sse2.psad.bw avx2.psad.bw avx512.psad.bw.512", "*i64 <- *i8 *i8", _distances)
    CATALOG.whole("sse41.mpsadbw avx2.mpsadbw", "*i16 <- *i8 *i8 imm8", _sliding_distances)
    CATALOG.whole("avx512.dbpsadbw.#", "*i16 <- *i8 *i8 imm32", _double_block_distances)


def _add_by_size(size: str, lane: str) -> None:
    notation = f"*{lane} <- *{lane} *{lane}"
    if size != "d":
        names = f"sse2.pavg.{size} avx2.pavg.{size} avx512.pavg.{size}.512"
        CATALOG.lanewise(names, notation, halving, "add", False, True)
    CATALOG.lanewise(f"ssse3.psign.{size}.128 avx2.psign.{size}", notation, _apply_sign)
    CATALOG.lanewise(f"ssse3.pabs.{size}.128 avx2.pabs.{size}", f"*{lane} <- *{lane}", absolute)
    for operation in ("smin", "smax", "umin", "umax"):
        stem = f"p{operation[1:]}{operation[0]}"
        first = f"sse2.{stem}.{size}" if operation[0] + size in ("sw", "ub") else f"sse41.{stem}{size}"
        CATALOG.lanewise(f"{first} avx2.{stem}.{size}", notation, extremum, operation)


def _add_products() -> None:
    words = "*i16 <- *i16 *i16"
    for name, signed in (("pmulh.w", True), ("pmulhu.w", False)):
        CATALOG.lanewise(f"sse2.{name} avx2.{name} avx512.{name}.512", words, _high_product, signed)
    CATALOG.lanewise("ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw avx512.pmul.hr.sw.512", words, _rounded_product)
    CATALOG.whole("sse41.pmuldq avx2.pmul.dq avx512.pmul.dq.512", "*i64 <- *i32 *i32", _even_products, True)
    CATALOG.whole(
        "sse2.pmulu.dq avx2.pmulu.dq avx512.pmulu.dq.512", "*i64 <- *i32 *i32", _even_products, False
    )
    CATALOG.whole("sse2.pmadd.wd avx2.pmadd.wd avx512.pmaddw.d.512", "*i32 <- *i16 *i16", _add_word_products)
    names = "ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw avx512.pmaddubs.w.512"
    CATALOG.whole(names, "*i16 <- *i8 *i8", _add_byte_products)
    for stem, part in (("busd", I8), ("wssd", I16)):
        for suffix in ("", "s"):
            # Before LLVM 22 the parts come packed in lanes of 32 bits.
            for lane in (part, I32):
                notation = f"*i32 <- *i32 *{lane} *{lane}"
                CATALOG.whole(f"avx512.vpdp{stem}{suffix}.#", notation, _dot_product, part, bool(suffix))
    for half in "lh":
        CATALOG.lanewise(
            f"avx512.vpmadd52{half}.uq.#", "*i64 <- *i64 *i64 *i64", _multiply_add_52, half == "h"
        )


_add_narrowing()
_add_sums()
_add_products()
for _size in "bwd":
    _add_by_size(_size, INTEGERS[_size])
CATALOG.whole("sse41.phminposuw", "*i16 <- *i16", _least_with_position)

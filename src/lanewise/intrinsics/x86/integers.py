"""Integer arithmetic: packs, saturation, products, sums of differences and dot products."""

from __future__ import annotations

from ...ir import I8, I16, I32, I64, int_type
from .. import scalar_code
from .table import INTEGERS, NARROWINGS, Table
from .terms import Term, blocks, combine, groups, horizontal, regrouped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Type

TABLE = Table()


def _narrow(type: Type, from_signed: bool, to_signed: bool, lane: Term) -> Term:
    return Term(type, scalar_code.saturating_narrow, lane, type, from_signed, to_signed)


def _truncate(type: Type, lane: Term) -> Term:
    return lane.resize(type)


def _pack(signed: bool, first: list[Term], second: list[Term]) -> list[Term]:
    type, pairs = int_type(first[0].type.bits // 2), zip(blocks(first), blocks(second), strict=True)
    return [_narrow(type, True, signed, lane) for low, high in pairs for lane in (*low, *high)]


def _saturating(opcode: str, signed: bool, left: Term, right: Term) -> Term:
    return Term(left.type, scalar_code.saturating, opcode, left, right, signed)


def _horizontal(opcode: str, saturates: bool, first: list[Term], second: list[Term]) -> list[Term]:
    pairs = horizontal(first, second)
    return [_saturating(opcode, True, a, b) if saturates else a.binary(opcode, b) for a, b in pairs]


def _extremum(operation: str, left: Term, right: Term) -> Term:
    return left.extremum(operation, right)


def _average(left: Term, right: Term) -> Term:
    return ((left.resize(I32) + right.resize(I32) + 1) >> 1).resize(left.type)


def _apply_sign(lane: Term, sign: Term) -> Term:
    return lane * sign.extremum("smax", -1).extremum("smin", 1)


def _least_with_position(lanes: list[Term]) -> list[Term]:
    keys = [(lane.resize(I32) << 16) | at for at, lane in enumerate(lanes)]
    while len(keys) > 1:
        keys = [a.extremum("umin", b) for a, b in groups(keys, 2)]
    return regrouped([keys[0].steady()], I16)[::-1]


def _high_product(signed: bool, left: Term, right: Term) -> Term:
    return ((left.resize(I32, signed) * right.resize(I32, signed)) >> 16).resize(I16)


def _rounded_product(left: Term, right: Term) -> Term:
    return ((left.resize(I32, True) * right.resize(I32, True) + 0x4000) >> 15).resize(I16)


def _even_products(signed: bool, left: list[Term], right: list[Term]) -> list[Term]:
    return [a.resize(I64, signed) * b.resize(I64, signed) for a, b in zip(left[::2], right[::2], strict=True)]


def _products(left: list[Term], right: list[Term], type: Type) -> list[Term]:
    """Bytes on the left are unsigned. All else is signed."""
    return [a.resize(type, a.type is not I8) * b.resize(type, True) for a, b in zip(left, right, strict=True)]


def _add_word_products(left: list[Term], right: list[Term]) -> list[Term]:
    return [a + b for a, b in groups(_products(left, right, I32), 2)]


def _add_byte_products(left: list[Term], right: list[Term]) -> list[Term]:
    return [_saturating("add", True, a, b) for a, b in groups(_products(left, right, I16), 2)]


def _dot_product(
    part: Type, saturates: bool, sums: list[Term], left: list[Term], right: list[Term]
) -> list[Term]:
    wide = I64 if saturates else I32
    products = groups(_products(regrouped(left, part), regrouped(right, part), wide), 32 // part.bits)
    exact = [old.resize(wide, True) + combine("add", new) for old, new in zip(sums, products, strict=True)]
    return [_narrow(I32, True, True, each) for each in exact]


def _multiply_add_52(high: bool, total: Term, left: Term, right: Term) -> Term:
    if not high:
        return total + ((left * right) & (1 << 52) - 1)
    # In halves of 26 bits, since many consumers have no i128.
    ones = (1 << 26) - 1
    (a, b), (c, d) = [((x.steady() >> 26) & ones, x.steady() & ones) for x in (left, right)]
    return total + (a * c + ((a * d + b * c + ((b * d) >> 26)) >> 26))


def _distance(left: Sequence[Term], right: Sequence[Term], type: Type) -> Term:
    """The sum of absolute differences."""
    differences = [(a.resize(I32) - b.resize(I32)).absolute() for a, b in zip(left, right, strict=True)]
    return combine("add", differences).resize(type)


def _distances(left: list[Term], right: list[Term]) -> list[Term]:
    return [_distance(a, b, I64) for a, b in zip(groups(left, 8), groups(right, 8), strict=True)]


def _sliding_distances(left: list[Term], right: list[Term], control: int) -> list[Term]:
    lanes = []
    for window, block in zip(blocks(left), blocks(right), strict=True):
        start, fixed = control & 4, groups(block, 4)[control & 3]
        lanes += [_distance(window[at : at + 4], fixed, I16) for at in range(start, start + 8)]
        control >>= 3
    return lanes


def _double_block_distances(left: list[Term], right: list[Term], control: int) -> list[Term]:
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
        TABLE.whole(names, f"*{narrow} <- *{wide} *{wide}", _pack, signed)
    for sizes in NARROWINGS:
        wide, narrow = INTEGERS[sizes[0]], INTEGERS[sizes[1]]
        notation, type = f"Px{narrow} <- *{wide} Px{narrow}:pass k", int_type(int(narrow[1:]))
        TABLE.lanewise(f"avx512.mask.pmov.{sizes}.#", notation, _truncate, type)
        TABLE.lanewise(f"avx512.mask.pmovs.{sizes}.#", notation, _narrow, type, True, True)
        TABLE.lanewise(f"avx512.mask.pmovus.{sizes}.#", notation, _narrow, type, False, False)


def _add_sums() -> None:
    for opcode in ("add", "sub"):
        for suffix in ("w", "d", "sw"):
            name, lane = f"ph{opcode}.{suffix}", INTEGERS[suffix[-1]]
            notation = f"*{lane} <- *{lane} *{lane}"
            TABLE.whole(f"ssse3.{name}.128 avx2.{name}", notation, _horizontal, opcode, suffix == "sw")
        for suffix in ("s.b", "s.w", "us.b", "us.w"):
            name, lane, signed = f"p{opcode}{suffix}", INTEGERS[suffix[-1]], suffix[0] == "s"
            notation = f"*{lane} <- *{lane} *{lane}"
            TABLE.lanewise(f"sse2.{name} avx2.{name}", notation, _saturating, opcode, signed)
            TABLE.lanewise(f"avx512.mask.{name}.#", f"{notation} *{lane}:pass k", _saturating, opcode, signed)
    TABLE.whole("sse2.psad.bw avx2.psad.bw avx512.psad.bw.512", "*i64 <- *i8 *i8", _distances)
    TABLE.whole("sse41.mpsadbw avx2.mpsadbw", "*i16 <- *i8 *i8 imm8", _sliding_distances)
    TABLE.whole("avx512.dbpsadbw.#", "*i16 <- *i8 *i8 imm32", _double_block_distances)


def _add_by_size(size: str, lane: str) -> None:
    notation = f"*{lane} <- *{lane} *{lane}"
    if size != "d":
        TABLE.lanewise(f"sse2.pavg.{size} avx2.pavg.{size} avx512.pavg.{size}.512", notation, _average)
    TABLE.lanewise(f"ssse3.psign.{size}.128 avx2.psign.{size}", notation, _apply_sign)
    TABLE.lanewise(f"ssse3.pabs.{size}.128 avx2.pabs.{size}", f"*{lane} <- *{lane}", Term.absolute)
    for operation in ("smin", "smax", "umin", "umax"):
        stem = f"p{operation[1:]}{operation[0]}"
        first = f"sse2.{stem}.{size}" if operation[0] + size in ("sw", "ub") else f"sse41.{stem}{size}"
        TABLE.lanewise(f"{first} avx2.{stem}.{size}", notation, _extremum, operation)


def _add_products() -> None:
    words = "*i16 <- *i16 *i16"
    for name, signed in (("pmulh.w", True), ("pmulhu.w", False)):
        TABLE.lanewise(f"sse2.{name} avx2.{name} avx512.{name}.512", words, _high_product, signed)
    TABLE.lanewise("ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw avx512.pmul.hr.sw.512", words, _rounded_product)
    TABLE.whole("sse41.pmuldq avx2.pmul.dq avx512.pmul.dq.512", "*i64 <- *i32 *i32", _even_products, True)
    TABLE.whole("sse2.pmulu.dq avx2.pmulu.dq avx512.pmulu.dq.512", "*i64 <- *i32 *i32", _even_products, False)
    TABLE.whole("sse2.pmadd.wd avx2.pmadd.wd avx512.pmaddw.d.512", "*i32 <- *i16 *i16", _add_word_products)
    names = "ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw avx512.pmaddubs.w.512"
    TABLE.whole(names, "*i16 <- *i8 *i8", _add_byte_products)
    for stem, part in (("busd", I8), ("wssd", I16)):
        for suffix in ("", "s"):
            # Before LLVM 22 the parts come packed in lanes of 32 bits.
            for lane in (part, I32):
                notation = f"*i32 <- *i32 *{lane} *{lane}"
                TABLE.whole(f"avx512.vpdp{stem}{suffix}.#", notation, _dot_product, part, bool(suffix))
    for half in "lh":
        TABLE.lanewise(f"avx512.vpmadd52{half}.uq.#", "*i64 <- *i64 *i64 *i64", _multiply_add_52, half == "h")


_add_narrowing()
_add_sums()
_add_products()
for _size in "bwd":
    _add_by_size(_size, INTEGERS[_size])
TABLE.whole("sse41.phminposuw", "*i16 <- *i16", _least_with_position)

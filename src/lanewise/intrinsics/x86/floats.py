"""Floating-point arithmetic and comparisons."""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, I16, I32, int_type
from ..environment import ROUNDING_MODE
from ..formulas.catalog import Catalog
from ..formulas.floats import magnitude, number
from ..formulas.language import Formula, ModeTolerant, constant, groups
from ..formulas.operations import lane_sum, neighbour_sums, regrouped
from .registers import FLOATS, WIDTHS, block_by_block, blocks
from .rounding import to_integral

CATALOG = Catalog(WIDTHS, floating=True)
# Predicates 16 to 31 differ from these only in the exceptions that they raise.
_PREDICATES = "oeq olt ole uno une uge ugt ord ueq ult ule false one oge ogt true".split()
_FLAG_TESTS = {"eq": 0, "lt": 1, "le": 2, "neq": 4, "ge": 13, "gt": 14}


def _arithmetic(operation: str, left: Formula, right: Formula) -> Formula:
    if operation not in ("min", "max"):
        return left.binary(f"f{operation}", right)
    # The second operand wins if either is a NaN or both are zeros.
    left, right = left.frozen(), right.frozen()
    first_wins = left.fcmp("olt" if operation == "min" else "ogt", right)
    return ModeTolerant(ROUNDING_MODE, first_wins.select(left, right))


def _square_root(lane: Formula) -> Formula:
    return lane.intrinsic("sqrt")


def _compare(left: Formula, right: Formula, predicate: int) -> Formula:
    return ModeTolerant(ROUNDING_MODE, left.fcmp(_PREDICATES[predicate & 15], right))


def _compare_by_name(name: str, left: Formula, right: Formula) -> Formula:
    return _compare(left, right, _FLAG_TESTS[name])


def _compare_to_ones(left: Formula, right: Formula, predicate: int) -> Formula:
    ones = _compare(left, right, predicate).resize(int_type(left.type.bits), True)
    return ModeTolerant(ROUNDING_MODE, ones.cast("bitcast", left.type))


def _horizontal(opcode: str, first: list[Formula], second: list[Formula]) -> list[Formula]:
    lanes = block_by_block(first, second)
    return (
        neighbour_sums(lanes, 2) if opcode == "fadd" else [a.binary(opcode, b) for a, b in groups(lanes, 2)]
    )


def _subtract_and_add(left: list[Formula], right: list[Formula]) -> list[Formula]:
    return [lane.binary("fadd" if at % 2 else "fsub", right[at]) for at, lane in enumerate(left)]


def _fused(name: str, left: Formula, right: Formula, addend: Formula) -> Formula:
    """`name` is "madd" or "msub", after an "n" if the product is negated."""
    return (-left if name[0] == "n" else left).intrinsic("fma", right, -addend if "sub" in name else addend)


def _fused_in_turn(
    names: tuple[str, str], left: list[Formula], right: list[Formula], addends: list[Formula]
) -> list[Formula]:
    return [_fused(names[at % 2], lane, right[at], addends[at]) for at, lane in enumerate(left)]


def _dot_product(left: list[Formula], right: list[Formula], control: int) -> list[Formula]:
    """A product that is left out still adds a zero, which turns -0.0 into 0.0."""
    nothing, lanes = constant(left[0].type, 0), []
    for a, b in zip(blocks(left), blocks(right), strict=True):
        places = range(len(a))
        total = lane_sum([a[at].binary("fmul", b[at]) if control & 16 << at else nothing for at in places])
        lanes += [total if control >> at & 1 else nothing for at in places]
    return lanes


def _flushed(lane: Formula, least: float) -> Formula:
    """A zero of the same sign for a magnitude below `least`."""
    lane = lane.frozen()
    signed_zero = lane.binary("fmul", constant(lane.type, 0))
    return magnitude(lane).fcmp("olt", number(lane.type, least)).select(signed_zero, lane)


def _bfloat_dot_product(sums: list[Formula], left: list[Formula], right: list[Formula]) -> list[Formula]:
    """Two fused steps, the odd lane first, that treat denormal operands and results as zeros.

    A double holds the product exactly, and has so many digits that rounding the sum twice does no harm.
    """
    least = 2.0**-126
    a, b = [
        [_flushed((x.resize(I32) << 16).cast("bitcast", FLOAT), least) for x in regrouped(each, I16)]
        for each in (left, right)
    ]
    lanes = []
    for at, old in enumerate(sums):
        total = _flushed(old, least)
        for part in (2 * at + 1, 2 * at):
            product = a[part].cast("fpext", DOUBLE).binary("fmul", b[part].cast("fpext", DOUBLE))
            wide = total.cast("fpext", DOUBLE).binary("fadd", product)
            # The result counts as denormal if it is so after rounding to 24 digits.
            total = _flushed(wide, least * (1 - 2.0**-25)).cast("fptrunc", FLOAT)
        lanes.append(total)
    return lanes


def _add_arithmetic(size: str, lane: str, sse: str) -> None:
    one, two = f"*{lane} <- *{lane}", f"*{lane} <- *{lane} *{lane}"
    scalar = f"{one}:low+upper *{lane}:low"
    for operation in ("add", "sub", "mul", "div", "min", "max"):
        name, rounding = f"{operation}.p{size}", "sae" if operation in ("min", "max") else "round"
        early = f"{sse}.{name} avx.{name}.256" if rounding == "sae" else "- -"
        CATALOG.lanewise(f"{early} avx512.{name}.512", f"{two} {rounding}?", _arithmetic, operation)
        name = f"{operation}.s{size}"
        CATALOG.lanewise(f"{sse}.{name}", scalar, _arithmetic, operation)
        CATALOG.lanewise(
            f"avx512.mask.{name}.round", f"{scalar} *{lane}:pass k {rounding}", _arithmetic, operation
        )
    name = f"sqrt.p{size}"
    CATALOG.lanewise(f"{sse}.{name} avx.{name}.256 avx512.{name}.512", f"{one} round?", _square_root)
    CATALOG.lanewise(f"{sse}.sqrt.s{size}", f"{one}:low+upper", _square_root)
    CATALOG.lanewise(
        f"avx512.mask.sqrt.s{size}", f"{one}:upper *{lane}:low *{lane}:pass k round", _square_root
    )
    CATALOG.lanewise(f"sse41.round.p{size} avx.round.p{size}.256", f"{one} nibble32", to_integral)
    CATALOG.lanewise(f"sse41.round.s{size}", f"{one}:upper *{lane}:low nibble32", to_integral)
    CATALOG.whole(f"sse3.addsub.p{size} avx.addsub.p{size}.256", two, _subtract_and_add)
    for operation in ("add", "sub"):
        name = f"h{operation}.p{size}"
        CATALOG.whole(f"sse3.{name} avx.{name}.256", two, _horizontal, f"f{operation}")


def _add_comparisons(size: str, lane: str, sse: str) -> None:
    name, packed, low = f"cmp.p{size}", f"*{lane} *{lane}", f"*{lane}:low *{lane}:low"
    CATALOG.lanewise(f"{sse}.{name} avx.{name}.256", f"*{lane} <- {packed} predicate8", _compare_to_ones)
    CATALOG.lanewise(f"avx512.{name}.#", f"Nxi1 <- {packed} predicate32 sae?", _compare)
    CATALOG.lanewise(f"avx512.mask.{name}.#", f"Nxi1 <- {packed} predicate32 Nxi1:mask sae?", _compare)
    name = f"cmp.s{size}"
    CATALOG.lanewise(
        f"{sse}.{name}", f"*{lane} <- *{lane}:low+upper *{lane}:low predicate8", _compare_to_ones
    )
    CATALOG.lanewise(f"avx512.mask.{name}", f"k <- {low} predicate32 k sae", _compare)
    CATALOG.lanewise(f"avx512.vcomi.s{size}", f"i32 <- {low} predicate32 sae", _compare)
    for test in _FLAG_TESTS:
        for stem in ("comi", "ucomi"):
            CATALOG.lanewise(f"{sse}.{stem}{test}.s{size}", f"i32 <- {low}", _compare_by_name, test)


def _add_fused(size: str, lane: str) -> None:
    packed, low = f"*{lane} <- *{lane} *{lane} *{lane} round?", f"*{lane}:low"
    for name in ("madd", "msub", "nmadd", "nmsub"):
        widest = f"avx512.vfmadd.p{size}.512" if name == "madd" else ""
        CATALOG.lanewise(f"fma.vf{name}.p{size} fma.vf{name}.p{size}.256 {widest}", packed, _fused, name)
        CATALOG.lanewise(f"fma.vf{name}.s{size}", f"*{lane} <- {low}+upper {low} {low}", _fused, name)
        if name != "nmadd":
            notation = f"*{lane} <- {low} {low} {low}+upper+pass k round"
            CATALOG.lanewise(f"avx512.mask3.vf{name}.s{size}", notation, _fused, name)
    for mask, roles in (("mask", "upper+pass"), ("maskz", "upper")):
        notation = f"*{lane} <- {low}+{roles} {low} {low} k round"
        CATALOG.lanewise(f"avx512.{mask}.vfmadd.s{size}", notation, _fused, "madd")
    name = f"vfmaddsub.p{size}"
    CATALOG.whole(f"fma.{name} fma.{name}.256 avx512.{name}.512", packed, _fused_in_turn, ("msub", "madd"))
    name = f"vfmsubadd.p{size}"
    CATALOG.whole(f"fma.{name} fma.{name}.256", packed, _fused_in_turn, ("madd", "msub"))


for _size, _sse in (("s", "sse"), ("d", "sse2")):
    _add_arithmetic(_size, FLOATS[_size], _sse)
    _add_comparisons(_size, FLOATS[_size], _sse)
    _add_fused(_size, FLOATS[_size])
CATALOG.whole("sse41.dpps avx.dp.ps.256", "*f32 <- *f32 *f32 imm8", _dot_product)
CATALOG.whole("sse41.dppd", "*f64 <- *f64 *f64 imm8", _dot_product)
for _lane in ("bf16", "i32"):
    CATALOG.whole("avx512bf16.dpbf16ps.#", f"*f32 <- *f32 *{_lane} *{_lane}", _bfloat_dot_product)

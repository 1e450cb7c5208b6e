"""Floating-point arithmetic and comparisons."""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, I16, I32, int_type
from .float_terms import number, to_integral
from .table import FLOATS, Table
from .terms import Term, blocks, combine, constant, horizontal, regrouped

TABLE = Table(floating=True)
# Predicates 16 to 31 differ from these only in the exceptions that they raise.
_PREDICATES = "oeq olt ole uno une uge ugt ord ueq ult ule false one oge ogt true".split()
_FLAG_TESTS = {"eq": 0, "lt": 1, "le": 2, "neq": 4, "ge": 13, "gt": 14}


def _arithmetic(operation: str, left: Term, right: Term) -> Term:
    if operation not in ("min", "max"):
        return left.binary(f"f{operation}", right)
    # The second operand wins if either is a NaN or both are zeros.
    left, right = left.steady(), right.steady()
    return left.fcmp("olt" if operation == "min" else "ogt", right).select(left, right)


def _square_root(lane: Term) -> Term:
    return lane.intrinsic("sqrt")


def _compare(left: Term, right: Term, predicate: int) -> Term:
    return left.fcmp(_PREDICATES[predicate & 15], right)


def _compare_by_name(name: str, left: Term, right: Term) -> Term:
    return _compare(left, right, _FLAG_TESTS[name])


def _compare_to_ones(left: Term, right: Term, predicate: int) -> Term:
    return _compare(left, right, predicate).resize(int_type(left.type.bits), True).cast("bitcast", left.type)


def _horizontal(opcode: str, first: list[Term], second: list[Term]) -> list[Term]:
    return [a.binary(opcode, b) for a, b in horizontal(first, second)]


def _subtract_and_add(left: list[Term], right: list[Term]) -> list[Term]:
    return [lane.binary("fadd" if at % 2 else "fsub", right[at]) for at, lane in enumerate(left)]


def _fused(name: str, left: Term, right: Term, addend: Term) -> Term:
    """`name` is "madd" or "msub", after an "n" if the product is negated."""
    return (-left if name[0] == "n" else left).intrinsic("fma", right, -addend if "sub" in name else addend)


def _fused_in_turn(
    names: tuple[str, str], left: list[Term], right: list[Term], addends: list[Term]
) -> list[Term]:
    return [_fused(names[at % 2], lane, right[at], addends[at]) for at, lane in enumerate(left)]


def _dot_product(left: list[Term], right: list[Term], control: int) -> list[Term]:
    """A product that is left out still adds a zero, which turns -0.0 into 0.0."""
    nothing, lanes = constant(left[0].type, 0), []
    for a, b in zip(blocks(left), blocks(right), strict=True):
        places = range(len(a))
        total = combine(
            "fadd", [a[at].binary("fmul", b[at]) if control & 16 << at else nothing for at in places]
        )
        lanes += [total if control >> at & 1 else nothing for at in places]
    return lanes


def _flushed(lane: Term, least: float) -> Term:
    """A zero of the same sign for a magnitude below `least`."""
    lane = lane.steady()
    signed_zero = lane.binary("fmul", constant(lane.type, 0))
    return lane.absolute().fcmp("olt", number(lane.type, least)).select(signed_zero, lane)


def _bfloat_dot_product(sums: list[Term], left: list[Term], right: list[Term]) -> list[Term]:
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
        TABLE.lanewise(f"{early} avx512.{name}.512", f"{two} {rounding}?", _arithmetic, operation)
        name = f"{operation}.s{size}"
        TABLE.lanewise(f"{sse}.{name}", scalar, _arithmetic, operation)
        TABLE.lanewise(
            f"avx512.mask.{name}.round", f"{scalar} *{lane}:pass k {rounding}", _arithmetic, operation
        )
    name = f"sqrt.p{size}"
    TABLE.lanewise(f"{sse}.{name} avx.{name}.256 avx512.{name}.512", f"{one} round?", _square_root)
    TABLE.lanewise(f"{sse}.sqrt.s{size}", f"{one}:low+upper", _square_root)
    TABLE.lanewise(f"avx512.mask.sqrt.s{size}", f"{one}:upper *{lane}:low *{lane}:pass k round", _square_root)
    TABLE.lanewise(f"sse41.round.p{size} avx.round.p{size}.256", f"{one} nibble32", to_integral)
    TABLE.lanewise(f"sse41.round.s{size}", f"{one}:upper *{lane}:low nibble32", to_integral)
    TABLE.whole(f"sse3.addsub.p{size} avx.addsub.p{size}.256", two, _subtract_and_add)
    for operation in ("add", "sub"):
        name = f"h{operation}.p{size}"
        TABLE.whole(f"sse3.{name} avx.{name}.256", two, _horizontal, f"f{operation}")


def _add_comparisons(size: str, lane: str, sse: str) -> None:
    name, packed, low = f"cmp.p{size}", f"*{lane} *{lane}", f"*{lane}:low *{lane}:low"
    TABLE.lanewise(f"{sse}.{name} avx.{name}.256", f"*{lane} <- {packed} predicate8", _compare_to_ones)
    TABLE.lanewise(f"avx512.{name}.#", f"Nxi1 <- {packed} predicate32 sae?", _compare)
    TABLE.lanewise(f"avx512.mask.{name}.#", f"Nxi1 <- {packed} predicate32 Nxi1:mask sae?", _compare)
    name = f"cmp.s{size}"
    TABLE.lanewise(f"{sse}.{name}", f"*{lane} <- *{lane}:low+upper *{lane}:low predicate8", _compare_to_ones)
    TABLE.lanewise(f"avx512.mask.{name}", f"k <- {low} predicate32 k sae", _compare)
    TABLE.lanewise(f"avx512.vcomi.s{size}", f"i32 <- {low} predicate32 sae", _compare)
    for test in _FLAG_TESTS:
        for stem in ("comi", "ucomi"):
            TABLE.lanewise(f"{sse}.{stem}{test}.s{size}", f"i32 <- {low}", _compare_by_name, test)


def _add_fused(size: str, lane: str) -> None:
    packed, low = f"*{lane} <- *{lane} *{lane} *{lane} round?", f"*{lane}:low"
    for name in ("madd", "msub", "nmadd", "nmsub"):
        widest = f"avx512.vfmadd.p{size}.512" if name == "madd" else ""
        TABLE.lanewise(f"fma.vf{name}.p{size} fma.vf{name}.p{size}.256 {widest}", packed, _fused, name)
        TABLE.lanewise(f"fma.vf{name}.s{size}", f"*{lane} <- {low}+upper {low} {low}", _fused, name)
        if name != "nmadd":
            notation = f"*{lane} <- {low} {low} {low}+upper+pass k round"
            TABLE.lanewise(f"avx512.mask3.vf{name}.s{size}", notation, _fused, name)
    for mask, roles in (("mask", "upper+pass"), ("maskz", "upper")):
        notation = f"*{lane} <- {low}+{roles} {low} {low} k round"
        TABLE.lanewise(f"avx512.{mask}.vfmadd.s{size}", notation, _fused, "madd")
    name = f"vfmaddsub.p{size}"
    TABLE.whole(f"fma.{name} fma.{name}.256 avx512.{name}.512", packed, _fused_in_turn, ("msub", "madd"))
    name = f"vfmsubadd.p{size}"
    TABLE.whole(f"fma.{name} fma.{name}.256", packed, _fused_in_turn, ("madd", "msub"))


for _size, _sse in (("s", "sse"), ("d", "sse2")):
    _add_arithmetic(_size, FLOATS[_size], _sse)
    _add_comparisons(_size, FLOATS[_size], _sse)
    _add_fused(_size, FLOATS[_size])
TABLE.whole("sse41.dpps avx.dp.ps.256", "*f32 <- *f32 *f32 imm8", _dot_product)
TABLE.whole("sse41.dppd", "*f64 <- *f64 *f64 imm8", _dot_product)
for _lane in ("bf16", "i32"):
    TABLE.whole("avx512bf16.dpbf16ps.#", f"*f32 <- *f32 *{_lane} *{_lane}", _bfloat_dot_product)

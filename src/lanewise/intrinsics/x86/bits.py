"""Sign masks, tests, three-input logic and the operations that make mask registers."""

from __future__ import annotations

from ...ir import I1, I64, int_type
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, combine, constant, frozen, groups
from ..formulas.operations import join, regrouped, sign_bit
from .registers import FLOATS, INTEGERS, WIDTHS

CATALOG = Catalog(WIDTHS)
# The truth table of each input of `vpternlog`.
_INPUTS = (0xF0, 0xCC, 0xAA)


def _test(flag: str, only_signs: bool, left: list[Formula], right: list[Formula]) -> list[Formula]:
    """Flag "z" is whether no bit is in both, "c" whether none is in `right` alone, and "nzc" is neither."""
    if flag == "nzc":
        zero, carry = [_test(each, only_signs, frozen(left), frozen(right))[0] for each in "zc"]
        return [~(zero | carry)]
    pairs = [(a.encoding(), b.encoding()) for a, b in zip(left, right, strict=True)]
    found = combine("or", [(a if flag == "z" else ~a) & b for a, b in pairs])
    return [found.icmp("sge" if only_signs else "eq", 0)]


def _steps(table: int, inputs: tuple[int, ...] = (0, 1, 2)) -> list[int | str]:
    """A short formula for a truth table, in postfix: inputs by number, "0", "1", and instructions."""
    if table in (0, 0xFF):
        return ["1" if table else "0"]
    candidates: list[list[int | str]] = []
    for pivot in inputs:
        ones, distance, rest = _INPUTS[pivot], 4 >> pivot, tuple(x for x in inputs if x != pivot)
        if table == ones:
            return [pivot]
        off, on = table & ~ones, table & ones
        off, on = off | off << distance, on | on >> distance
        if off == on:
            return _steps(table, rest)
        inverted: list[int | str] = [pivot, "1", "xor"]
        if table == ones ^ 0xFF:
            return inverted
        if off in (0, 0xFF):
            candidates.append([*(inverted if off else [pivot]), *_steps(on, rest), "or" if off else "and"])
        elif on in (0, 0xFF):
            candidates.append([*([pivot] if on else inverted), *_steps(off, rest), "or" if on else "and"])
        else:
            flips = [pivot] if off ^ on == 0xFF else [pivot, *_steps(off ^ on, rest), "and"]
            candidates.append([*flips, *_steps(off, rest), "xor"])
    return min(candidates, key=len)


def _ternary_logic(
    first: list[Formula], second: list[Formula], third: list[Formula], table: int
) -> list[Formula]:
    steps, lanes = _steps(table), []
    for inputs in zip(first, second, third, strict=True):
        stack: list[Formula] = []
        for step in steps:
            if isinstance(step, int):
                stack.append(inputs[step].frozen() if steps.count(step) > 1 else inputs[step])
            elif step.isdigit():
                stack.append(constant(inputs[0].type, -int(step)))
            else:
                stack[-2:] = [stack[-2].binary(step, stack[-1])]
        lanes += stack
    return lanes


def _conflicts(source: list[Formula]) -> list[Formula]:
    lanes, type = frozen(source), source[0].type
    earlier = [[lanes[at].icmp("eq", other) for other in lanes[:at]] for at in range(1, len(lanes))]
    return [constant(type, 0), *[join(each, type) for each in earlier]]


def _intersect(first: list[Formula], second: list[Formula]) -> list[Formula]:
    equal = [[a.icmp("eq", b) for b in frozen(second)] for a in frozen(first)]
    return [combine("or", each) for each in (*equal, *zip(*equal, strict=True))]


def _gather_bits(source: list[Formula], controls: list[Formula]) -> list[Formula]:
    pairs = zip(regrouped(frozen(source), I64), groups(controls, 8), strict=True)
    return [(word >> (each & 63).resize(I64)).resize(I1) for word, group in pairs for each in group]


def _add_masks(left: list[Formula], right: list[Formula]) -> list[Formula]:
    type = int_type(len(left))
    return regrouped([(join(left, type) + join(right, type)).frozen()], I1)


def _add_tests(flag: str) -> None:
    CATALOG.whole(f"sse41.ptest{flag} avx.ptest{flag}.256", "i32 <- *i64 *i64", _test, flag, False)
    for size, lane in FLOATS.items():
        name = f"avx.vtest{flag}.p{size}"
        CATALOG.whole(f"{name} {name}.256", f"i32 <- *{lane} *{lane}", _test, flag, True)


def _add_mask_registers(size: str, mask: str) -> None:
    CATALOG.whole(f"avx512.kadd.{size}", f"{mask} <- {mask} {mask}", _add_masks)
    for flag in "zc":
        CATALOG.whole(f"avx512.ktest{flag}.{size}", f"i32 <- {mask} {mask}", _test, flag, False)


def _add_wide_lanes(size: str, lane: str) -> None:
    CATALOG.whole(f"avx512.pternlog.{size}.#", f"*{lane} <- *{lane} *{lane} *{lane} imm32", _ternary_logic)
    CATALOG.whole(f"avx512.conflict.{size}.#", f"*{lane} <- *{lane}", _conflicts)
    CATALOG.whole(f"avx512.mask.conflict.{size}.#", f"*{lane} <- *{lane} *{lane}:pass k", _conflicts)
    CATALOG.whole(f"avx512.vp2intersect.{size}.#", f"Nxi1,Nxi1 <- *{lane} *{lane}", _intersect)


CATALOG.lanewise("sse.movmsk.ps avx.movmsk.ps.256", "i32 <- *f32", sign_bit)
CATALOG.lanewise("sse2.movmsk.pd avx.movmsk.pd.256", "i32 <- *f64", sign_bit)
CATALOG.lanewise("sse2.pmovmskb.128 avx2.pmovmskb", "i32 <- *i8", sign_bit)
CATALOG.whole("avx512.vpshufbitqmb.#", "Nxi1 <- *i8 *i8", _gather_bits)
CATALOG.whole("avx512.mask.vpshufbitqmb.#", "k <- *i8 *i8 k", _gather_bits)
for _flag in ("z", "c", "nzc"):
    _add_tests(_flag)
for _size, _lane in INTEGERS.items():
    _add_mask_registers(_size, f"{_lane[1:]}xi1")
for _size in "dq":
    _add_wide_lanes(_size, INTEGERS[_size])

"""Instructions that only move lanes: shuffles with a control vector, blends, compress and expand."""

from __future__ import annotations

from ...ir import I8, I32, I64
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, constant, frozen
from ..formulas.operations import join, look_up, look_up_or, sign_bit
from .registers import FLOATS, WIDTHS, blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass

CATALOG = Catalog(WIDTHS)


def _within_blocks(skipped_bits: int, source: list[Formula], controls: list[Formula]) -> list[Formula]:
    pairs = zip(blocks(source), blocks(controls), strict=True)
    return [lane for table, block in pairs for lane in look_up(table, block, skipped_bits)]


def _shuffle_bytes(source: list[Formula], controls: list[Formula]) -> list[Formula]:
    """A control with its top bit set gives zero."""
    pairs, zeros = zip(blocks(source), blocks(controls), strict=True), [constant(I8, 0)] * 16
    return [lane for table, block in pairs for lane in look_up_or(table, block, 0x80, zeros)]


def _from_two(first: list[Formula], controls: list[Formula], second: list[Formula]) -> list[Formula]:
    return look_up(first + second, controls)


def _blend(if_clear: Formula, if_set: Formula, control: Formula) -> Formula:
    return sign_bit(control).select(if_set, if_clear)


def _insert(target: list[Formula], source: list[Formula], control: int) -> list[Formula]:
    lanes = list(target)
    lanes[control >> 4 & 3] = source[control >> 6]
    return [constant(lane.type, 0) if control >> at & 1 else lane for at, lane in enumerate(lanes)]


def _moves(mask: Formula, count: int) -> tuple[list[tuple[int, Formula]], Formula]:
    """How to pack the enabled lanes in log2(count) steps, and the mask after them.

    A lane moves down by the number of disabled lanes below it, one binary digit of that number at a step,
    so no two lanes ever meet. Each step is a distance and the set of places that move by it.
    """
    distances = [1 << power for power in range(count.bit_length() - 1)]
    gaps, steps = ~mask << 1, []
    for distance in distances:
        odd_below = gaps
        for span in distances:
            odd_below ^= odd_below << span
        moving = odd_below & mask
        steps.append((distance, moving))
        mask = (mask ^ moving) | (moving >> distance)
        # Every second gap is left, so the next parity is the next digit.
        gaps &= ~odd_below
    return steps, mask


def _mask_word(mask: list[Formula] | Formula, count: int) -> Formula:
    if isinstance(mask, list):
        return join(frozen(mask), I64 if count > 32 else I32)
    return mask.frozen() & (1 << count) - 1


def _compress(lanes: list[Formula], passed: list[Formula], mask: list[Formula] | Formula) -> list[Formula]:
    steps, filled = _moves(_mask_word(mask, len(lanes)), len(lanes))
    for distance, moving in steps:
        arrived = [
            moving.bit(at).select(lanes[at], lanes[at - distance]) for at in range(distance, len(lanes))
        ]
        lanes = arrived + lanes[-distance:]
    return [filled.bit(at).select(lane, passed[at]) for at, lane in enumerate(lanes)]


def _expand(lanes: list[Formula], passed: list[Formula], mask: list[Formula] | Formula) -> list[Formula]:
    enabled = _mask_word(mask, len(lanes))
    for distance, moving in reversed(_moves(enabled, len(lanes))[0]):
        arrived = [
            moving.bit(at).select(lanes[at - distance], lanes[at]) for at in range(distance, len(lanes))
        ]
        lanes = lanes[:distance] + arrived
    return [enabled.bit(at).select(lane, passed[at]) for at, lane in enumerate(lanes)]


def _add_shuffles() -> None:
    CATALOG.whole("ssse3.pshuf.b.128 avx2.pshuf.b avx512.pshuf.b.512", "*i8 <- *i8 *i8", _shuffle_bytes)
    for size, lane in FLOATS.items():
        names = f"avx.vpermilvar.p{size} avx.vpermilvar.p{size}.256 avx512.vpermilvar.p{size}.512"
        CATALOG.whole(names, f"*{lane} <- *{lane} *i{lane[1:]}", _within_blocks, int(size == "d"))
        names = f"sse41.blendvp{size} avx.blendv.p{size}.256"
        CATALOG.lanewise(names, f"*{lane} <- *{lane} *{lane} *{lane}", _blend)
    CATALOG.lanewise("sse41.pblendvb avx2.pblendvb", "*i8 <- *i8 *i8 *i8", _blend)
    CATALOG.whole("sse41.insertps", "*f32 <- *f32 *f32 imm8", _insert)
    for lane, names, suffix in (
        ("i8", "avx512.permvar.qi.#", "qi"),
        ("i16", "avx512.permvar.hi.#", "hi"),
        ("i32", "- avx2.permd avx512.permvar.si.512", "d"),
        ("i64", "- avx512.permvar.di.#", "q"),
        ("f32", "- avx2.permps avx512.permvar.sf.512", "ps"),
        ("f64", "- avx512.permvar.df.#", "pd"),
    ):
        notation = f"*{lane} <- *{lane} *i{lane[1:]}"
        CATALOG.whole(names, notation, look_up)
        CATALOG.whole(f"avx512.vpermi2var.{suffix}.#", f"{notation} *{lane}", _from_two)


def _add_packing() -> None:
    for suffix, lane in {"b": "i8", "w": "i16", "d": "i32", "q": "i64", "ps": "f32", "pd": "f64"}.items():
        for name, formula in (("avx512.mask.compress", _compress), ("avx512.mask.expand", _expand)):
            names = " ".join(f"{name}.v{width // int(lane[1:])}{lane}" for width in WIDTHS)
            CATALOG.whole(names, f"*{lane} <- *{lane} *{lane} Nxi1", formula)
            CATALOG.whole(f"{name}.{suffix}.#", f"*{lane} <- *{lane} *{lane} k:in", formula)


_add_shuffles()
_add_packing()

"""Instructions that only move lanes: shuffles with a control vector, blends, compress and expand."""

from __future__ import annotations

from ...ir import I8, I32, I64
from .. import scalar_code
from .table import FLOATS, WIDTHS, Table
from .terms import Term, blocks, chosen_by, constant, join, regrouped, steady

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Builder, Value

TABLE = Table()


def pick(table: Sequence[Term], controls: Sequence[Term], skipped_bits: int = 0) -> list[Term]:
    """For each control, the entry that its low bits choose."""
    type = table[0].type
    per_word = 64 // type.bits if type.bits <= 16 else 1
    # Narrow entries are shifted out of words, which takes a fraction of the selects. They are frozen, or
    # one that is poison would spoil its word.
    words = regrouped(steady(table), I64) if per_word > 1 else table
    picked = []
    for control in controls:
        if control.known is not None:
            picked.append(chosen_by(control, table[(control.known >> skipped_bits) % len(table)]))
        elif per_word == 1:
            picked.append(Term(type, _look_up, control >> skipped_bits, *table))
        else:
            word = Term(I64, _look_up, control.steady() >> per_word.bit_length() - 1, *words)
            start = (control.steady().resize(I64) << type.bits.bit_length() - 1) & 63
            picked.append(Term(type, _shifted_out_if_safe, (word >> start).resize(type), control, *table))
    return picked


def _look_up(builder: Builder, index: Value, *table: Value) -> Value:
    return scalar_code.look_up(builder, table, index)


def _shifted_out_if_safe(builder: Builder, shifted: Value, index: Value, *table: Value) -> Value:
    """With no `freeze`, only selects keep a poison entry from the others."""
    return shifted if builder.dialect.has_freeze else scalar_code.look_up(builder, table, index)


def _within_blocks(skipped_bits: int, source: list[Term], controls: list[Term]) -> list[Term]:
    pairs = zip(blocks(source), blocks(controls), strict=True)
    return [lane for table, block in pairs for lane in pick(table, block, skipped_bits)]


def _shuffle_bytes(source: list[Term], controls: list[Term]) -> list[Term]:
    """A control with its top bit set gives zero."""
    cleared, lanes = constant(I8, 0), []
    for control, lane in zip(controls, _within_blocks(0, source, controls), strict=True):
        if control.known is None:
            lanes.append(control.steady().sign_bit().select(cleared, lane))
        else:
            lanes.append(chosen_by(control, cleared) if control.known & 0x80 else lane)
    return lanes


def _from_two(first: list[Term], controls: list[Term], second: list[Term]) -> list[Term]:
    return pick(first + second, controls)


def _blend(if_clear: Term, if_set: Term, control: Term) -> Term:
    return control.sign_bit().select(if_set, if_clear)


def _insert(target: list[Term], source: list[Term], control: int) -> list[Term]:
    lanes = list(target)
    lanes[control >> 4 & 3] = source[control >> 6]
    return [constant(lane.type, 0) if control >> at & 1 else lane for at, lane in enumerate(lanes)]


def _moves(mask: Term, count: int) -> tuple[list[tuple[int, Term]], Term]:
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


def _mask_word(mask: list[Term] | Term, count: int) -> Term:
    if isinstance(mask, list):
        return join(steady(mask), I64 if count > 32 else I32)
    return mask.steady() & (1 << count) - 1


def _compress(lanes: list[Term], passed: list[Term], mask: list[Term] | Term) -> list[Term]:
    steps, filled = _moves(_mask_word(mask, len(lanes)), len(lanes))
    for distance, moving in steps:
        arrived = [
            moving.bit(at).select(lanes[at], lanes[at - distance]) for at in range(distance, len(lanes))
        ]
        lanes = arrived + lanes[-distance:]
    return [filled.bit(at).select(lane, passed[at]) for at, lane in enumerate(lanes)]


def _expand(lanes: list[Term], passed: list[Term], mask: list[Term] | Term) -> list[Term]:
    enabled = _mask_word(mask, len(lanes))
    for distance, moving in reversed(_moves(enabled, len(lanes))[0]):
        arrived = [
            moving.bit(at).select(lanes[at - distance], lanes[at]) for at in range(distance, len(lanes))
        ]
        lanes = lanes[:distance] + arrived
    return [enabled.bit(at).select(lane, passed[at]) for at, lane in enumerate(lanes)]


def _add_shuffles() -> None:
    TABLE.whole("ssse3.pshuf.b.128 avx2.pshuf.b avx512.pshuf.b.512", "*i8 <- *i8 *i8", _shuffle_bytes)
    for size, lane in FLOATS.items():
        names = f"avx.vpermilvar.p{size} avx.vpermilvar.p{size}.256 avx512.vpermilvar.p{size}.512"
        TABLE.whole(names, f"*{lane} <- *{lane} *i{lane[1:]}", _within_blocks, int(size == "d"))
        names = f"sse41.blendvp{size} avx.blendv.p{size}.256"
        TABLE.lanewise(names, f"*{lane} <- *{lane} *{lane} *{lane}", _blend)
    TABLE.lanewise("sse41.pblendvb avx2.pblendvb", "*i8 <- *i8 *i8 *i8", _blend)
    TABLE.whole("sse41.insertps", "*f32 <- *f32 *f32 imm8", _insert)
    for lane, names, suffix in (
        ("i8", "avx512.permvar.qi.#", "qi"),
        ("i16", "avx512.permvar.hi.#", "hi"),
        ("i32", "- avx2.permd avx512.permvar.si.512", "d"),
        ("i64", "- avx512.permvar.di.#", "q"),
        ("f32", "- avx2.permps avx512.permvar.sf.512", "ps"),
        ("f64", "- avx512.permvar.df.#", "pd"),
    ):
        notation = f"*{lane} <- *{lane} *i{lane[1:]}"
        TABLE.whole(names, notation, pick)
        TABLE.whole(f"avx512.vpermi2var.{suffix}.#", f"{notation} *{lane}", _from_two)


def _add_packing() -> None:
    for suffix, lane in {"b": "i8", "w": "i16", "d": "i32", "q": "i64", "ps": "f32", "pd": "f64"}.items():
        for name, formula in (("avx512.mask.compress", _compress), ("avx512.mask.expand", _expand)):
            names = " ".join(f"{name}.v{width // int(lane[1:])}{lane}" for width in WIDTHS)
            TABLE.whole(names, f"*{lane} <- *{lane} *{lane} Nxi1", formula)
            TABLE.whole(f"{name}.{suffix}.#", f"*{lane} <- *{lane} *{lane} k:in", formula)


_add_shuffles()
_add_packing()

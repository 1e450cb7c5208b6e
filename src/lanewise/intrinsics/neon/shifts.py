"""Shifts by a register, narrowing shifts, and shifts that insert."""

from __future__ import annotations

from ...ir import I8, Constant, Int, int_type
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, chosen_by, constant
from ..formulas.operations import extremum, saturating_narrow, shift, sign_bit
from . import INTEGERS, SIGNS, WIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction

CATALOG = Catalog()


def _right(signed: bool, rounds: bool, lane: Formula, count: Formula) -> Formula:
    """To round, the last bit to leave is added afterwards, so that nothing overflows."""
    opcode = "ashr" if signed else "lshr"
    if not rounds:
        return shift(opcode, lane, count)
    almost = shift(opcode, lane, count - 1).frozen()
    return almost.binary(opcode, 1) + (almost & 1)


def _saturating_left(signed: bool, lane: Formula, count: Formula) -> Formula:
    """Nothing is lost if shifting back gives the lane again."""
    last, shifted = lane.type.bits - 1, shift("shl", lane, count)
    limit = lane.shift_right(last, True) ^ (1 << last) - 1 if signed else -1
    return _right(signed, False, shifted, count).icmp("eq", lane).select(shifted, limit)


def _by_register(signed: bool, saturates: bool, rounds: bool, lane: Formula, by: Formula) -> Formula:
    """The count is the signed low byte of its lane, and a negative one shifts right."""
    lane, count = lane.frozen(), by.frozen().resize(I8).resize(lane.type, True)
    left = _saturating_left(signed, lane, count) if saturates else shift("shl", lane, count)
    return sign_bit(count).select(_right(signed, rounds, lane, -count), left)


def _to_unsigned(lanes: list[Formula], counts: list[Formula]) -> list[Formula]:
    """The counts together are the instruction's immediate, so none may change."""
    return [
        chosen_by(counts, _saturating_left(False, extremum("smax", lane, 0).frozen(), count))
        for lane, count in zip(lanes, counts, strict=True)
    ]


def _has_small_counts(call: Instruction) -> bool:
    counts = call.arguments[1]
    known = counts.members() if isinstance(counts, Constant) else None
    return known is not None and all(isinstance(each, Int) and each.value < each.type.bits for each in known)


def narrowing(signs: str, rounds: bool, lane: Formula, count: int) -> Formula:
    """`signs` has an `s` or a `u` for the source and for the result, or nothing if it does not saturate."""
    signed, half = signs.startswith("s"), int_type(lane.type.bits // 2)
    if rounds and lane.type.bits < 64:
        # The sum has room in a wider type, and none is needed if its top is dropped.
        wide = lane.widened(signed) if signs else lane
        shifted = (wide + (1 << count - 1)).shift_right(count, signed).resize(lane.type)
    else:
        shifted = _right(signed, rounds, lane, constant(lane.type, count))
    return saturating_narrow(signed, signs.endswith("s"), half, shifted) if signs else shifted.resize(half)


def inserting(opcode: str, old: Formula, lane: Formula, by: int) -> Formula:
    count = constant(lane.type, by)
    return (old & ~shift(opcode, constant(old.type, -1), count)) | shift(opcode, lane, count)


def _add_by_rounding(r: str, rounds: bool) -> None:
    by_register, halving = f"NxT <- NxT NxT for {INTEGERS}", f"NxH <- NxT right for {WIDE}"
    for s, signed in SIGNS:
        CATALOG.lanewise(f"{s}{r}shl", by_register, _by_register, signed, False, rounds)
        CATALOG.lanewise(f"{s}q{r}shl", by_register, _by_register, signed, True, rounds)
        CATALOG.lanewise(f"{s}q{r}shrn", halving, narrowing, s + s, rounds)
    CATALOG.lanewise(f"sq{r}shrun", halving, narrowing, "su", rounds)


_add_by_rounding("", False)
_add_by_rounding("r", True)
CATALOG.lanewise("rshrn", f"NxH <- NxT right for {WIDE}", narrowing, "", True)
CATALOG.whole("sqshlu", f"NxT <- NxT NxT for {INTEGERS}", _to_unsigned, also=_has_small_counts)
CATALOG.lanewise("vsli", f"NxT <- NxT NxT left for {INTEGERS}", inserting, "shl")
CATALOG.lanewise("vsri", f"NxT <- NxT NxT right for {INTEGERS}", inserting, "lshr")

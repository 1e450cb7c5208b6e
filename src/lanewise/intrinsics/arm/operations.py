"""What 32-bit NEON computes as AArch64 does, but from other operands."""

from __future__ import annotations

from ...ir import Constant, Int
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, chosen_by
from ..formulas.operations import bit_select, widened_pair_sums
from ..neon import INTEGERS, NARROW, SIGNS, WIDE, shifts, tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction

CATALOG = Catalog()


def _count_of(call: Instruction) -> int | None:
    """An immediate count is a vector that repeats it. A negative one shifts right."""
    counts = call.arguments[-1]
    known = set(counts.members() or ()) if isinstance(counts, Constant) else set()
    only = known.pop() if len(known) == 1 else None
    return only.signed if isinstance(only, Int) else None


def _narrows(call: Instruction) -> bool:
    return _count_of(call) in range(-call.type.scalar.bits, 0)


def _inserts(call: Instruction) -> bool:
    return _count_of(call) in range(-call.type.scalar.bits, call.type.scalar.bits)


def _signed_count(counts: list[Formula]) -> int:
    count, bits = counts[0].known, counts[0].type.bits
    assert count is not None
    return count - (count >> bits - 1 << bits)


def _narrowing(signs: str, rounds: bool, lanes: list[Formula], counts: list[Formula]) -> list[Formula]:
    count = -_signed_count(counts)
    return [chosen_by(counts, shifts.narrowing(signs, rounds, lane, count)) for lane in lanes]


def _inserting(olds: list[Formula], lanes: list[Formula], counts: list[Formula]) -> list[Formula]:
    count = _signed_count(counts)
    return [
        chosen_by(counts, shifts.inserting("lshr" if count < 0 else "shl", old, lane, abs(count)))
        for old, lane in zip(olds, lanes, strict=True)
    ]


def _add_pairs(signed: bool, sums: list[Formula], lanes: list[Formula]) -> list[Formula]:
    return [old + pair for old, pair in zip(sums, widened_pair_sums(signed, lanes), strict=True)]


_NARROWING = f"NxH <- NxT NxT for {WIDE}"

CATALOG.whole("vrshiftn", _NARROWING, _narrowing, "", True, also=_narrows)
for _r in ("", "r"):
    for _name, _signs in (("s", "ss"), ("u", "uu"), ("su", "su")):
        CATALOG.whole(f"vq{_r}shiftn{_name}", _NARROWING, _narrowing, _signs, bool(_r), also=_narrows)
CATALOG.whole("vshiftins", f"NxT <- NxT NxT NxT for {INTEGERS}", _inserting, also=_inserts)
CATALOG.lanewise("vbsl", f"NxT <- NxT NxT NxT for {INTEGERS}", bit_select)
for _letter, _signed in SIGNS:
    CATALOG.whole(f"vpadal{_letter}", f"NxW <- NxW 2NxT for {NARROW}", _add_pairs, _signed)
for _count in range(1, 5):
    CATALOG.whole(f"vtbl{_count}", f"8xi8 <- {'8xi8 ' * _count}8xi8", tables.look_up_or_clear)
    CATALOG.whole(f"vtbx{_count}", f"8xi8 <- 8xi8 {'8xi8 ' * _count}8xi8", tables.look_up_or_keep)

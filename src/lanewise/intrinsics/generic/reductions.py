"""`llvm.vector.reduce.*` and the partial reductions."""

from __future__ import annotations

from ...ir import I1, Poison
from ...ir.names import split_intrinsic_name
from ..notation import matching
from ..rows import Row
from ..scalar_code import extremum, float_extremum
from .calls import fast_math, lane_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ...ir import Builder, Instruction, Value
    from ..rows import CallLanes

INTEGER_REDUCTIONS = ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
FLOAT_EXTREMA = {
    "fmin": "minnum",
    "fmax": "maxnum",
    "fminimum": "minimum",
    "fmaximum": "maximum",
    "fminimumnum": "minimumnum",
    "fmaximumnum": "maximumnum",
}
_ON_BOOLEANS = {"add": "xor", "mul": "and", "umin": "and", "smax": "and", "umax": "or", "smin": "or"}
_EVERY_FLAG = frozenset(("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"))


def combine(builder: Builder, operation: str, left: Value, right: Value, flags: tuple[str, ...]) -> Value:
    """One step of a reduction."""
    if left.type is I1:
        operation = _ON_BOOLEANS.get(operation, operation)
    if operation in ("fmin", "fmax"):
        return builder.intrinsic(FLOAT_EXTREMA[operation], [left, right], flags=flags)
    if operation in FLOAT_EXTREMA:
        return float_extremum(builder, FLOAT_EXTREMA[operation], left, right)
    if operation.endswith(("min", "max")):
        return extremum(builder, operation, left, right)
    return builder.binary(operation, left, right, flags=flags)


def reduce_in_order(site: CallLanes, operation: str, start: Value, lanes: Sequence[Value]) -> Value:
    flags = fast_math(site.call)
    for lane in lanes:
        start = combine(site.builder, operation, start, lane, flags)
    return start


def reduce_by_halves(site: CallLanes, operation: str, lanes: Sequence[Value]) -> Value:
    """Combine the upper half with the lower, as LLVM does, so that a sum in any order rounds as it did."""
    level, flags = list(lanes), fast_math(site.call)
    while len(level) > 1:
        half = len(level) // 2
        pairs = zip(level[:half], level[half:], strict=False)
        level = [combine(site.builder, operation, low, high, flags) for low, high in pairs] + level[
            2 * half :
        ]
    return level[0]


def _is_fast(call: Instruction) -> bool:
    return "fast" in call.form.flags or _EVERY_FLAG.issubset(call.form.flags)


def _unordered(operation: str) -> Row:
    """A literal poison lane is left out. LLVM's code generator lets another lane decide, as in an `or`."""

    def compute(site: CallLanes) -> list[Value]:
        lanes = [each for each in site.lanes(0) if not isinstance(each, Poison)]
        return [reduce_by_halves(site, operation, lanes or site.lanes(0))]

    return Row(accepts=matching("T <- NxT for anyint"), compute=compute)


def _float_extremum(operation: str) -> Row:
    """In order, since the order shows in how signalling NaNs are treated."""

    def compute(site: CallLanes) -> list[Value]:
        first, *rest = site.lanes(0)
        return [reduce_in_order(site, operation, first, rest)]

    return Row(accepts=matching("T <- NxT for anyfloat"), compute=compute)


def _from_start(operation: str) -> Row:
    def compute(site: CallLanes) -> list[Value]:
        lanes = site.lanes(1)
        if "reassoc" in site.call.form.flags or _is_fast(site.call):
            lanes = [reduce_by_halves(site, operation, lanes)]
        return [reduce_in_order(site, operation, site.arguments[0], lanes)]

    return Row(accepts=matching("T <- T NxT for anyfloat"), compute=compute)


def _from_start_unless_fast(operation: str) -> Row:
    """Up to LLVM 8, a `fast` reduction ignores its start value and any other is ordered."""

    def compute(site: CallLanes) -> list[Value]:
        if _is_fast(site.call):
            return [reduce_by_halves(site, operation, site.lanes(1))]
        return [reduce_in_order(site, operation, site.arguments[0], site.lanes(1))]

    return Row(accepts=matching("T <- T NxT for anyfloat"), compute=compute)


def _partial(operation: str, kind: str) -> Row:
    """Which lanes go to which sum is left open. LLVM's own expansion takes every nth."""

    def compute(site: CallLanes) -> list[Value]:
        sums, lanes = site.lanes(0), site.lanes(1)
        return [
            reduce_in_order(site, operation, each, lanes[at :: len(sums)]) for at, each in enumerate(sums)
        ]

    def reads(call: Instruction, lane: int) -> Iterable[tuple[int, int]]:
        return [(0, lane), *[(1, at) for at in range(lane, lane_count(call, 1), call.type.lanes)]]

    accepts = matching(f"NxT <- NxT MxT for {kind}", lambda call: lane_count(call, 1) % call.type.lanes == 0)
    return Row(accepts=accepts, reads=reads, compute=compute)


ROWS: dict[str, Row] = {
    **{f"vector.reduce.{each}": _unordered(each) for each in INTEGER_REDUCTIONS},
    **{f"vector.reduce.{each}": _float_extremum(each) for each in FLOAT_EXTREMA},
    **{f"vector.reduce.{each}": _from_start(each) for each in ("fadd", "fmul")},
    **{f"experimental.vector.reduce.{each}": _from_start_unless_fast(each) for each in ("fadd", "fmul")},
    "vector.partial.reduce.add": _partial("add", "anyint"),
    "vector.partial.reduce.fadd": _partial("fadd", "anyfloat"),
}


def find_row(name: str) -> Row | None:
    """Reductions are much the commonest of their family, and are found without importing the rest."""
    return ROWS.get(split_intrinsic_name(name)[0])

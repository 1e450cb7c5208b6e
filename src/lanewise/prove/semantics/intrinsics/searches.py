"""Intrinsics that find or guard lanes by a mask, and those on matrices."""

from __future__ import annotations

from ...terms.bits import eq, not_, or_
from ...terms.table import FALSE, const
from .. import integers
from ..lanes import Lanes, SmtLane, any_poison, pick
from . import masked, vector
from .table import IntrinsicCall, means


@means("experimental.vector.extract.last.active")
def _last_active(call: IntrinsicCall) -> Lanes:
    data, mask, (result,) = call.arguments
    for on, lane in zip(mask, data, strict=True):
        result = pick(on.bits, lane, result)
    return [result.poisoned(any_poison(mask))]


@means("experimental.vector.match")
def _match(call: IntrinsicCall) -> Lanes:
    searched, needles, mask = call.arguments
    results = []
    for on, lane in zip(mask, searched, strict=True):
        found = SmtLane(or_(*[eq(lane.bits, each.bits) for each in needles]), any_poison([lane, *needles]))
        results.append(pick(on.bits, found, SmtLane(FALSE)).poisoned(on.poison))
    return results


@means("masked.udiv masked.sdiv masked.urem masked.srem")
def _divide(call: IntrinsicCall) -> Lanes:
    dividends, divisors, mask = call.arguments
    name, width, results = call.name.removeprefix("masked."), call.type.scalar.bits, []
    for on, lane, x, y in zip(masked.enabled(call, mask), mask, dividends, divisors, strict=True):
        x, y = pick(on, x, SmtLane(const(width, 0))), pick(on, y, SmtLane(const(width, 1)))
        results.append(integers.binary(call.machine, name, (), x, y).poisoned(not_(on), lane.poison))
    return results


@means("matrix.transpose")
def _transpose(call: IntrinsicCall) -> Lanes:
    lanes, rows, columns = call.arguments[0], call.immediate(1), call.immediate(2)
    if rows * columns != len(lanes):
        raise NotImplementedError
    return [lanes[column * rows + row] for row in range(rows) for column in range(columns)]


@means("matrix.multiply")
def _multiply(call: IntrinsicCall) -> Lanes:
    """Of integers only: the order of a sum of floats is left open."""
    left, right, *_ = call.arguments
    rows, inner, columns = map(call.immediate, (2, 3, 4))
    lane = call.type.scalar
    if not lane.text.startswith("i") or (len(left), len(right)) != (rows * inner, inner * columns):
        raise NotImplementedError
    results = []
    for column in range(columns):
        for row in range(rows):
            pairs = [(left[at * rows + row], right[column * inner + at]) for at in range(inner)]
            products = [integers.binary(call.machine, "mul", (), x, y) for x, y in pairs]
            results.append(vector.reduce(call.machine, "add", (), products, lane))
    return results

"""The attributes and metadata that limit a value, such as `nonnull`, `!range` and `noundef`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...ir import Type
from ..limits import Undecided
from ..terms import bounds, floats
from ..terms.bits import and_, is_zero, not_, or_, sub, ult
from ..terms.table import FALSE, TRUE, SmtTerm, const
from .annotations import Annotation
from .lanes import Lanes, SmtLane
from .memory import SmtMemory, space_of


def constraints_at(annotations: Iterable[Annotation], position: int) -> list[Annotation]:
    return [each for each in annotations if each.position == position and each.numbers is not None]


def constrain(
    memory: SmtMemory, lanes: Lanes, type: Type, constraints: Sequence[Annotation], what: str
) -> Lanes:
    """All of them hold at once, as when a call and its callee each give a range."""
    if not constraints:
        return lanes
    machine, result = memory.machine, []
    rules = [(each.name.removeprefix("!"), each.numbers or ()) for each in constraints]
    for lane, scalar in zip(lanes, machine.lane_types.scalars(type), strict=True):
        broken = [_violates(lane, scalar, *rule) for rule in rules]
        for each, condition in zip(constraints, broken, strict=True):
            is_metadata, release = each.name[0] == "!", machine.rules
            if not (release.metadata_makes_poison if is_metadata else release.attributes_make_poison):
                machine.undefined_if(and_(not_(lane.poison), condition), f"{what} breaks {each.name}")
        lane = lane.poisoned(*broken)
        if any(name == "noundef" or name.startswith("dereferenceable") for name, _ in rules):
            lane = machine.defined(lane, what)
        for name, numbers in rules:
            for size in numbers if name.startswith("dereferenceable") else ():
                _require_bytes(memory, lane, space_of(scalar), size, name.endswith("null"), what)
        result.append(lane)
    return result


def _violates(lane: SmtLane, scalar: Type, name: str, numbers: tuple[int, ...]) -> SmtTerm:
    """Whether the lane is made poison."""
    if name == "nonnull":
        return is_zero(lane.bits)
    if name == "align" and lane.provenance:
        return or_(*[not_(bounds.aligned(lane.bits, align)) for align in numbers])
    if name == "range":
        pairs = list(zip(numbers[::2], numbers[1::2], strict=False))
        if any(low == high for low, high in pairs):
            raise Undecided("a range whose ends are equal is not modelled")
        return not_(or_(*[_in_range(lane.bits, low, high) for low, high in pairs]))
    if name == "nofpclass":
        return or_(*[floats.in_classes(lane.bits, classes, scalar) for classes in numbers])
    return FALSE


def _require_bytes(
    memory: SmtMemory, pointer: SmtLane, space: int, size: int, or_null: bool, what: str
) -> None:
    when = not_(is_zero(pointer.bits)) if or_null else TRUE
    for place in memory.places(pointer, space, when) if size else ():
        missing = or_(not_(memory.holds(place, const(pointer.bits.width, size))), memory.is_freed(place))
        memory.machine.undefined_if(and_(place.condition, missing), f"{what} is not dereferenceable({size})")


def _in_range(x: SmtTerm, low: int, high: int) -> SmtTerm:
    return ult(sub(x, const(x.width, low)), const(x.width, high - low))

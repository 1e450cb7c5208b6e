"""Poison-generating flags, attributes and metadata: when an edit makes one false, and when one holds."""

from __future__ import annotations

from ...analysis.demand.masks import live_lanes
from ...analysis.known_bits import forward, transfer
from ...analysis.known_bits.bits import low_bits
from ...analysis.known_bits.operations import VALUE_ATTRIBUTES
from ...ir.opcodes import POISON_FLAGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...analysis.known_bits import KnownBits
    from ...analysis.known_bits.operations import Operation
    from ...analysis.known_bits.shapes import LaneShape
    from ...ir import Instruction


def _inspected(operation: Operation, flag: str, known: tuple[KnownBits, ...]) -> int:
    """The bits of one lane of an operand that a flag looks at."""
    name, a = operation.name, known[0]
    if flag in ("nneg", "samesign"):
        return a.sign
    if name == "trunc":
        return -1 << operation.shape.width - (flag == "nsw")
    if name in ("shl", "lshr", "ashr"):
        most = min(known[1].maximum, a.width - 1)
        return -1 << a.width - most - (flag == "nsw") if name == "shl" else low_bits(most)
    return -1


def broken_flags(
    operation: Operation, demand: int, known: list[KnownBits], changes: list[int]
) -> tuple[str, ...]:
    """The flags that look at a changed bit of a live lane. In any other lane, poison does no harm."""
    flags = [flag for flag in operation.flags if flag in POISON_FLAGS] if operation.is_arithmetic else []
    if not flags:
        return ()
    shape, changed = operation.shapes[0], 0
    for change in changes:
        changed |= change & shape.spread(live_lanes(operation.shape, demand))
    lanes = forward.lanes_of(operation, known)
    return tuple(
        [
            flag
            for flag in flags
            if changed & shape.join([_inspected(operation, flag, lane) for lane in lanes])
        ]
    )


def flag_holds(operation: Operation, flag: str, known: list[KnownBits]) -> bool:
    """Whether known bits show that a flag never makes poison."""
    return all(
        _holds_in_lane(operation, flag, lane) for lane in dict.fromkeys(forward.lanes_of(operation, known))
    )


def _holds_in_lane(operation: Operation, flag: str, known: tuple[KnownBits, ...]) -> bool:
    name, a, b = operation.name, known[0], known[-1]
    if a.zeros & a.ones or b.zeros & b.ones:
        return True
    if flag == "disjoint":
        return not a.maximum & b.maximum
    if flag == "samesign":
        return bool((a.zeros & b.zeros | a.ones & b.ones) & a.sign)
    if name in ("add", "sub", "mul"):
        low, high = transfer.exact_range(name, a, b, flag == "nsw")
        floor = -a.sign if flag == "nsw" else 0
        return floor <= low and high <= floor + a.mask
    if name in ("udiv", "sdiv"):
        return b.is_constant and b.ones.bit_count() == 1 and a.trailing_zeros >= b.trailing_zeros
    inspected = _inspected(operation, flag, known) & a.mask
    return not inspected & ~a.zeros or (flag == "nsw" and not inspected & ~a.ones)


def set_flags(instruction: Instruction, flags: tuple[str, ...]) -> None:
    instruction.rewrite(instruction.form.changed(flags=flags))


def _broken_names(shape: LaneShape, change: int, live: int) -> frozenset[str]:
    """`noundef` speaks of all lanes, and what changed may be undef. The others make single lanes poison."""
    if not change:
        return frozenset()
    return VALUE_ATTRIBUTES | {"noundef"} if change & shape.spread(live) else frozenset(("noundef",))


def drop_call_annotations(
    call: Instruction, operation: Operation, demand: int, change: int, read: list[int], changes: list[int]
) -> None:
    """`read` and `changes` give the demand on each argument and how it changed; `change` is the result's."""
    site = call.form.call
    assert site is not None
    arguments = [
        attributes.without(*_broken_names(shape, changes[at], live_lanes(shape, read[at])))
        for at, (attributes, shape) in enumerate(zip(site.argument_attributes, operation.shapes, strict=True))
    ]
    broken = _broken_names(operation.shape, change, live_lanes(operation.shape, demand))
    result = site.result_attributes.without(*broken)
    if result != site.result_attributes or tuple(arguments) != site.argument_attributes:
        call.rewrite(
            call.form.changed(
                call=site.changed(argument_attributes=tuple(arguments), result_attributes=result)
            )
        )
    if call.attachments_among(broken):
        call.set_attachments(call.attachments_without(broken))

"""The operations that several families have, each under one name.

Each returns a `SharedOperation` that holds the function itself and its arguments, in their order. So
`formula.operation is saturating` finds a saturating sum, whichever intrinsic it came from. Settings come
first, so that a catalog can name one of these directly.
"""

from __future__ import annotations

from ...ir import I64, FloatType, int_type, is_defined
from .. import scalar_code
from .language import Formula, SharedOperation, chosen_by, combine, constant, frozen, groups

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Builder, Type, Value


def halving(opcode: str, signed: bool, rounds: bool, left: Formula, right: Formula) -> Formula:
    """Half the exact sum or difference: an average, for "add". It `rounds` up, or else down."""
    exact = _exactly(opcode, signed, left, right) + int(rounds)
    return SharedOperation(halving, (opcode, signed, rounds, left, right), (exact >> 1).resize(left.type))


def absolute_difference(signed: bool, type: Type, left: Formula, right: Formula) -> Formula:
    """As an unsigned number of `type`, which is at least as wide as the operands."""
    body = absolute(_exactly("sub", signed, left, right)).resize(type)
    return SharedOperation(absolute_difference, (signed, type, left, right), body)


def _exactly(opcode: str, signed: bool, left: Formula, right: Formula) -> Formula:
    """In a type that has room. Few processors compute in less than 32 bits."""
    wide = int_type(max(32, 2 * left.type.bits))
    return left.resize(wide, signed).binary(opcode, right.resize(wide, signed))


def saturating(opcode: str, signed: bool, left: Formula, right: Formula) -> Formula:
    """An "add" or a "sub"."""
    body = Formula(left.type, scalar_code.saturating, opcode, left, right, signed)
    return SharedOperation(saturating, (opcode, signed, left, right), body)


def saturating_narrow(from_signed: bool, to_signed: bool, type: Type, lane: Formula) -> Formula:
    """The nearest integer of a type that is no wider."""
    body = Formula(type, scalar_code.saturating_narrow, lane, type, from_signed, to_signed)
    return SharedOperation(saturating_narrow, (from_signed, to_signed, type, lane), body)


def extremum(operation: str, left: Formula, right: Formula | int) -> Formula:
    """`operation` is "smin", "smax", "umin" or "umax"."""
    body = Formula(left.type, scalar_code.extremum, operation, left, right)
    return SharedOperation(extremum, (operation, left, right), body)


def absolute(lane: Formula) -> Formula:
    """Of an integer. The most negative one stays as it is."""
    return SharedOperation(absolute, (lane,), Formula(lane.type, scalar_code.absolute, lane))


def shift(opcode: str, lane: Formula, count: Formula) -> Formula:
    """By any unsigned count of any type, where LLVM's own shifts end at the width."""
    last = lane.type.bits - 1
    if opcode == "ashr":
        body = lane.binary(opcode, extremum("umin", count, last).resize(lane.type))
    else:
        # Masked, so that an undef count cannot make poison.
        body = count.icmp("ule", last).select(lane.binary(opcode, count.resize(lane.type) & last), 0)
    return SharedOperation(shift, (opcode, lane, count), body)


def rotated_right(lane: Formula, count: int) -> Formula:
    """The lane must be frozen."""
    return SharedOperation(
        rotated_right, (lane, count), lane.intrinsic("fshr", lane, constant(lane.type, count))
    )


def sign_bit(lane: Formula) -> Formula:
    """Of an integer or a float, as an i1."""
    return SharedOperation(sign_bit, (lane,), lane.encoding().icmp("slt", 0))


def lane_sum(lanes: Sequence[Formula]) -> Formula:
    """Of integers or floats. Neighbours are added first, and then neighbouring sums."""
    opcode = "fadd" if isinstance(lanes[0].type, FloatType) else "add"
    return SharedOperation(lane_sum, (lanes,), combine(opcode, lanes))


def neighbour_sums(lanes: Sequence[Formula], size: int) -> list[Formula]:
    """The `lane_sum` of each `size` lanes."""
    return [lane_sum(group) for group in groups(lanes, size)]


def widened_pair_sums(signed: bool, lanes: Sequence[Formula]) -> list[Formula]:
    return neighbour_sums([lane.widened(signed) for lane in lanes], 2)


def bit_select(mask: Formula, ones: Formula, zeros: Formula) -> Formula:
    """Each bit from `ones` where the mask has a one, and from `zeros` elsewhere."""
    body = ones & mask.frozen() | zeros & ~mask.frozen()
    return SharedOperation(bit_select, (mask, ones, zeros), body)


def join(parts: Sequence[Formula], type: Type) -> Formula:
    """An integer that holds the parts, the first one lowest, and zeros above them."""
    body = combine("or", [part.resize(type) << at * part.type.bits for at, part in enumerate(parts)])
    return SharedOperation(join, (parts, type), body)


def regrouped(lanes: Sequence[Formula], type: Type) -> list[Formula]:
    """The same bits as integers of another width."""
    old = lanes[0].type.bits
    if old <= type.bits:
        return [join(group, type) for group in groups([x.encoding() for x in lanes], type.bits // old)]
    return [(lane.encoding() >> start).resize(type) for lane in lanes for start in range(0, old, type.bits)]


def look_up(table: Sequence[Formula], controls: Sequence[Formula], skipped_bits: int = 0) -> list[Formula]:
    """For each control, the entry that its bits from `skipped_bits` up choose.

    The index wraps if the length is a power of two. Otherwise one past the end gives some value. A literal
    control is a plain choice of an entry; any other is an operation with the operands `(table, index)`.
    """
    type = table[0].type
    per_word = 64 // type.bits if type.bits <= 16 else 1
    # Narrow entries are shifted out of words, which takes a fraction of the selects. They are frozen, or
    # one that is poison would spoil its word.
    words = regrouped(frozen(table), I64) if per_word > 1 else table
    found = []
    for control in controls:
        known, index = control.known, control >> skipped_bits
        if known is not None:
            found.append(chosen_by([control], table[(known >> skipped_bits) % len(table)]))
            continue
        if per_word == 1:
            body = Formula(type, _select_entry, index, *table)
        else:
            word = Formula(I64, _select_entry, index.frozen() >> per_word.bit_length() - 1, *words)
            start = (index.frozen().resize(I64) << type.bits.bit_length() - 1) & 63
            body = Formula(type, _shifted_out_if_safe, (word >> start).resize(type), index, *table)
        found.append(SharedOperation(look_up, (table, index), body))
    return found


def look_up_or(
    table: Sequence[Formula], controls: Sequence[Formula], limit: int, others: Sequence[Formula]
) -> list[Formula]:
    """A `look_up` for each control below `limit`, and for any other its lane of `others`."""
    found = []
    for control, entry, other in zip(controls, look_up(table, controls), others, strict=True):
        known = control.known
        if known is not None:
            found.append(entry if known < limit else chosen_by([control], other))
        elif limit == 1 << control.type.bits - 1:
            found.append(sign_bit(control.frozen()).select(other, entry))
        else:
            found.append(control.frozen().icmp("ult", limit).select(entry, other))
    return found


def _select_entry(builder: Builder, index: Value, *table: Value) -> Value:
    return scalar_code.select_entry(builder, table, index)


def _shifted_out_if_safe(builder: Builder, shifted: Value, index: Value, *table: Value) -> Value:
    """With no `freeze`, only selects keep a poison entry from the others."""
    is_safe = builder.dialect.has_freeze or all(is_defined(entry) for entry in table)
    return shifted if is_safe else scalar_code.select_entry(builder, table, index)

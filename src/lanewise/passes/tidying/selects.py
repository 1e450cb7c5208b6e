"""Keep the x86 back end from branching on a lane.

It turns a conditional move into a branch where it guesses that one predicts well. The lanes of vector code do
not, and may be secret. Only a `select` can be marked `!unpredictable`, so the intrinsics that become
conditional moves are written as selects.
"""

from __future__ import annotations

from ...analysis.intervals import whole_range
from ...ir import int_type, integer
from .facts import EXTREMA, SATURATING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value
    from .facts import RangeFacts


def as_select(builder: Builder, facts: RangeFacts, old: Instruction, opcode: str) -> Value | None:
    name = old.stem
    if opcode == "select":
        condition, if_true, if_false = old.inputs
        is_marked = old.has_metadata and bool(old.attachments_among(("unpredictable", "prof")))
        return (
            None
            if is_marked or old.type.bits == 1
            else builder.unpredictable_select(condition, if_true, if_false, name)
        )
    if opcode not in EXTREMA and opcode not in SATURATING and opcode != "abs":
        return None
    left, bits = old.inputs[1], old.type.bits
    if opcode in ("sadd.sat", "ssub.sat"):
        if bits > 32:
            return None
        wide = int_type(max(32, 2 * bits))
        a, b = (builder.cast("sext", each, wide, name) for each in old.inputs[1:])
        made = builder.frozen(builder.binary(opcode[1:4], a, b, name))
        for predicate, limit in zip(("sgt", "slt"), whole_range(bits), strict=True):
            made = builder.unpredictable_select(
                builder.icmp(predicate, made, limit, name), made, integer(wide, limit), name
            )
        return builder.resize(made, old.type, name)
    a = facts.frozen(left)
    if opcode == "abs":
        negated = builder.binary("sub", integer(old.type, 0), a, name)
        return builder.unpredictable_select(builder.icmp("slt", negated, 0, name), a, negated, name)
    b = facts.frozen(old.inputs[2])
    if opcode in EXTREMA:
        predicate = opcode[0] + ("lt" if opcode.endswith("min") else "gt")
        made = builder.unpredictable_select(builder.icmp(predicate, a, b, name), a, b, name)
        facts.fixed.add(made)
        return made
    made = builder.binary(opcode[1:4], a, b, name)
    wraps = builder.icmp("ult", a, b, name) if opcode == "usub.sat" else builder.icmp("ult", made, a, name)
    return builder.unpredictable_select(wraps, integer(old.type, -(opcode == "uadd.sat")), made, name)

"""The `select` strategy: no branches. Each disabled lane is sent to a slot on the stack instead."""

from __future__ import annotations

from ...ir import I1, Poison, int_type, integer
from ...ir.attachments import NO_ATTACHMENTS
from .frame import SLOT_ALIGN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...ir import Type, Value
    from .access import CallExpansion


def redirect_lanes(access: CallExpansion) -> Value:
    call, builder = access.call, access.builder
    slot = builder.pointer_to(access.lane_type, access.frame.slot)
    # A contiguous load finds its pass-through in the slot. The others blend it in afterwards.
    through_slot = call.operation == "load" and not access.plan.by_lane
    if through_slot and not isinstance(access.data, Poison):
        builder.store(access.data, slot, SLOT_ALIGN)
    if call.is_packed and access.bits is not None and not access.layout.big_endian:
        addresses = _inside_enabled_lanes(access, access.bits, slot)
    else:
        addresses = _redirected(access, slot)
    # Each lane is finished before the next begins, which keeps few registers live.
    loaded: Value = builder.dialect.unused(access.data.type)
    for lane, address in addresses:
        value = access.touch(lane, address, min(access.align, SLOT_ALIGN), NO_ATTACHMENTS)
        if call.reads:
            loaded = builder.insert(loaded, value, lane, f"{access.stem}.upto{lane}")
    if not call.reads:
        return access.data
    return loaded if through_slot else builder.select(access.mask, loaded, access.data, access.stem)


def _redirected(access: CallExpansion, slot: Value) -> Iterator[tuple[int, Value]]:
    """Each lane in ascending order, with its own address if it is enabled and one in the slot if not."""
    call, builder, lane_type = access.call, access.builder, access.lane_type
    base = None if call.is_scattered else builder.pointer_to(lane_type, call.pointer)
    position: Value = integer(_word(access), 0)
    for lane in range(access.lanes):
        is_on = access.is_on(lane)
        own = base or builder.pointer_to(lane_type, access.address(lane))
        target = builder.unpredictable_select(is_on, own, slot, "target")
        if base is not None:
            # With the base chosen first, the lane's offset folds into the addressing mode.
            target = builder.lane_pointer(
                lane_type, target, position if call.is_packed and lane else lane, "address"
            )
        yield lane, target
        if call.is_packed and lane + 1 < access.lanes:
            position = builder.binary(
                "add", position, builder.resize(is_on, position.type, "step"), "position"
            )


def _inside_enabled_lanes(access: CallExpansion, bits: Value, slot: Value) -> Iterator[tuple[int, Value]]:
    """Addresses for a packed operation that need no select by lane.

    A disabled lane takes the address of the enabled lane before it, or of the first if there is none, so
    only an all-off mask needs the slot. Stores go downwards, which lets each enabled lane overwrite the
    disabled ones after it. The first enabled lane goes last, over the disabled ones before it.
    """
    builder, lanes, word = access.builder, access.lanes, _word(access)
    pointer = builder.pointer_to(access.lane_type, access.call.pointer)
    base = builder.unpredictable_select(builder.icmp("ne", bits, 0, "any"), pointer, slot, "target")
    bits = builder.resize(bits, word, "mask")
    steps = builder.binary("and", bits, builder.binary("add", bits, -1, "steps"), "steps")

    def step(lane: int) -> Value:
        return builder.binary("and", builder.binary("lshr", steps, lane, "step"), 1, "step")

    if access.call.reads:
        position: Value = integer(word, 0)
        yield 0, base
        for lane in range(1, lanes):
            position = builder.binary("add", position, step(lane), "position")
            yield lane, builder.gep(access.lane_type, base, (position,), "address")
        return
    position = builder.intrinsic("ctpop", [steps], "position")
    for lane in range(lanes - 1, 0, -1):
        yield lane, builder.gep(access.lane_type, base, (position,), "address")
        if lane > 1:
            position = builder.binary("sub", position, step(lane), "position")
    some = builder.binary("or", bits, 1 << lanes - 1, "some")
    first = builder.intrinsic("cttz", [some, integer(I1, 1)], "first")
    builder.store(builder.extract(access.data, first, "first.data"), base, min(access.align, SLOT_ALIGN))


def _word(access: CallExpansion) -> Type:
    """An index type that also holds the mask's bits."""
    bits = access.layout.index_bits(access.layout.alloca_address_space)
    return int_type(max(bits, 32 if access.lanes <= 32 else 64))

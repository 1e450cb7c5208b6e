"""The `branch` strategy: one conditional block for each lane, in ascending order."""

from __future__ import annotations

from .plan import MOST_UNROLLED_LANES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Value
    from .access import CallExpansion


def branch_by_lane(access: CallExpansion) -> Value:
    call, flow, builder = access.call, access.flow, access.builder
    # A vector PHI for each lane would be quadratic for whoever splits it later.
    merges_lanes = call.reads and (access.plan.by_lane or access.lanes > MOST_UNROLLED_LANES)
    result, lanes = access.data, []
    cursor = builder.pointer_to(access.lane_type, call.pointer) if call.is_packed else None
    for lane in range(access.lanes):
        otherwise = access.data_lane(lane) if merges_lanes else result
        enabled, after = flow.new_block(f"cond.{'load' if call.reads else 'store'}"), flow.new_block("else")
        skipped = flow.fork(access.is_on(lane), enabled, after)
        value = access.touch(lane, cursor or access.address(lane), access.align, access.metadata)
        if call.reads and not merges_lanes:
            value = builder.insert(result, value, lane, f"{access.stem}.upto{lane}")
        advanced = (
            builder.gep(access.lane_type, cursor, (1,), "next")
            if cursor and lane + 1 < access.lanes
            else None
        )
        taken = flow.jump(after)
        if cursor and advanced:
            cursor = builder.phi(cursor.type, [(advanced, taken), (cursor, skipped)], "cursor")
        if call.reads:
            result = builder.phi(value.type, [(value, taken), (otherwise, skipped)], access.stem)
            lanes.append(result)
    return builder.vector(access.data.type, lanes, access.stem) if merges_lanes else result

"""The `loop` strategy: the lanes go to arrays on the stack, and one loop visits them in ascending order."""

from __future__ import annotations

from ...ir import I8, I32, IntType, int_type, integer, vector_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Value
    from .access import CallExpansion


def loop_over_lanes(access: CallExpansion) -> Value:
    call, flow, builder = access.call, access.flow, access.builder
    mask = _Array(access, "mask.lanes", access.mask)
    data = None if call.update else _Array(access, "data.lanes", access.data)
    pointers = _Array(access, "pointer.lanes", call.pointer) if call.is_scattered else None
    head, body, latch, done = map(flow.new_block, ("lane.test", "lane.on", "lane.next", "masked.done"))
    before, start = flow.jump(head), integer(I32, 0)

    lane = builder.phi(I32, [(start, before), (start, latch)], "lane")
    position = builder.phi(I32, [(start, before), (start, latch)], "position") if call.is_packed else lane
    is_on = mask.read(lane)
    flow.fork(is_on, body, latch)

    address = pointers.read(lane) if pointers else access.address(position)
    if data and call.reads:
        data.write(lane, access.touch(0, address, access.align, access.metadata))
    else:
        access.write(data.read(lane) if data else access.data, address, access.align, access.metadata)
    flow.jump(latch)

    if position is not lane:
        position.set_operand(
            2, builder.binary("add", position, builder.resize(is_on, I32, "step"), "position.next")
        )
    following = builder.binary("add", lane, 1, "lane.next")
    lane.set_operand(2, following)
    flow.fork(builder.icmp("eq", following, access.lanes, "last"), done, head)
    return data.whole() if data and call.reads else access.data


class _Array:
    """A vector on the stack. Lanes that share bytes are widened so that each has an address."""

    __slots__ = ("access", "type", "stored", "align", "buffer")

    def __init__(self, access: CallExpansion, name: str, vector: Value) -> None:
        layout, builder = access.layout, access.builder
        self.access = access
        self.type = vector.type
        self.stored = lane = vector.type.scalar
        if isinstance(lane, IntType) and lane.bits % 8:
            self.stored = int_type(8 * layout.size(lane)) if lane.bits > 8 else I8
        self.align = (
            layout.align(self.stored) if layout.size(self.stored) == layout.store_size(self.stored) else 1
        )
        self.buffer = access.frame.buffer(name, self.stored, access.lanes)
        widened = builder.cast("zext", vector, vector_type(self.stored, access.lanes), "widened")
        builder.store(widened, self.buffer, self.align)

    def _address(self, lane: Value) -> Value:
        return self.access.builder.lane_pointer(self.stored, self.buffer, lane, "place")

    def read(self, lane: Value) -> Value:
        builder = self.access.builder
        stored = builder.load(self.stored, self._address(lane), self.align, "held")
        return builder.cast("trunc", stored, self.type.scalar, "held")

    def write(self, lane: Value, value: Value) -> None:
        builder = self.access.builder
        builder.store(builder.cast("zext", value, self.stored, "widened"), self._address(lane), self.align)

    def whole(self) -> Value:
        builder, stem = self.access.builder, self.access.stem
        stored = builder.load(vector_type(self.stored, self.access.lanes), self.buffer, self.align, stem)
        return builder.cast("trunc", stored, self.type, stem)

"""The parts that all strategies build an expansion from: the mask's lanes, and the access of one lane."""

from __future__ import annotations

from ...ir import I1, Constant, Poison, Undef, align_at, int_type, integer, zero
from ...ir.opcodes import ACCESS_METADATA
from .plan import MOST_UNROLLED_LANES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Value
    from ...ir.attachments import Attachments
    from .flow import MaskedFlow
    from .frame import Frame
    from .plan import MaskedPlan


class CallExpansion:
    """One call while it is expanded. A strategy returns the loaded vector, or `data` for a store."""

    __slots__ = (
        "plan",
        "call",
        "flow",
        "builder",
        "frame",
        "layout",
        "data",
        "pointer",
        "lane_type",
        "lanes",
        "align",
        "metadata",
        "stem",
        "mask",
        "bits",
    )

    def __init__(self, plan: MaskedPlan, flow: MaskedFlow, frame: Frame, layout: DataLayout) -> None:
        self.plan = plan
        self.call = call = plan.call
        self.flow = flow
        self.builder = flow.builder
        self.frame = frame
        self.layout = layout
        self.data = call.data
        self.pointer = call.pointer
        self.lane_type = lane = call.data.type.scalar
        self.lanes = call.mask.type.lanes
        stated = call.align or layout.align(lane)
        self.align = stated if call.is_scattered else align_at(stated, layout.store_size(lane))
        """What holds for each lane."""
        self.metadata = call.instruction.attachments_among(ACCESS_METADATA)
        """For accesses that only ever touch the memory that the call does."""
        self.stem = call.instruction.stem if call.reads else call.operation
        self.mask = call.mask
        self.bits: Value | None = None
        """The mask as an integer, where lanes are tested that way."""

    def fix_mask(self, as_integer: bool) -> None:
        """Make the mask safe to branch on and the same at each use."""
        builder, lanes = self.builder, self.mask.members() if isinstance(self.mask, Constant) else None
        if lanes:
            off = integer(I1, 0)
            defined = [off if isinstance(lane, (Undef, Poison)) else lane for lane in lanes]
            self.mask = builder.vector(self.mask.type, defined)
        # Frozen before the bitcast, or one poison lane would spoil them all.
        frozen, bits = self.flow.masks.get(self.mask) or (builder.frozen(self.mask), None)
        if as_integer and 1 < self.lanes <= MOST_UNROLLED_LANES and not self.plan.by_lane:
            bits = self.bits = bits or self._as_integer(frozen)
        self.flow.masks[self.mask] = (frozen, bits)
        self.mask = frozen

    def _as_integer(self, mask: Value) -> Value:
        builder = self.builder
        if not self.layout.big_endian:
            mask = self.padded(mask, zero(mask.type))
        bits = builder.cast("bitcast", mask, int_type(mask.type.lanes), "mask")
        return builder.resize(bits, int_type(self.lanes), "mask")

    def padded(self, value: Value, filler: Value | None = None) -> Value:
        """With lanes added up to a power of two. Back ends move any other vector lane by lane when they
        pack its bits, and from one block to the next."""
        extra = (1 << (self.lanes - 1).bit_length()) - self.lanes
        if not (extra and value.type.lanes):
            return value
        lanes = [*range(self.lanes), *[self.lanes if filler else -1] * extra]
        return self.builder.shuffle(value, filler, lanes, f"{value.stem}.padded")

    def unpadded(self, value: Value, name: str = "") -> Value:
        if value.type.lanes <= self.lanes:
            return value
        return self.builder.shuffle(value, None, range(self.lanes), name or f"{value.stem}.cut")

    def bit_of(self, lane: int) -> int:
        return self.lanes - 1 - lane if self.layout.big_endian else lane

    def is_on(self, lane: int) -> Value:
        if self.bits is None:
            return self.builder.extract(self.mask, lane, f"on{lane}")
        bit = self.builder.binary("and", self.bits, 1 << self.bit_of(lane), f"bit{lane}")
        return self.builder.icmp("ne", bit, 0, f"on{lane}")

    def address(self, position: Value | int) -> Value:
        """That of a lane; in a packed operation, that of the lane with so many enabled before it."""
        if self.call.is_scattered:
            return self.builder.extract(self.pointer, position, "address")
        return self.builder.lane_pointer(self.lane_type, self.pointer, position, "address")

    def data_lane(self, lane: int) -> Value:
        if self.call.update:
            return self.data
        return self.builder.extract(self.data, lane, f"{self.stem}.data{lane}")

    def touch(self, lane: int, address: Value, align: int, metadata: Attachments) -> Value:
        """Do one lane's access. The result is the lane, if the operation reads."""
        if self.call.reads:
            return self.builder.load(self.lane_type, address, align, f"{self.stem}.i{lane}", metadata)
        return self.write(self.data_lane(lane), address, align, metadata)

    def write(self, value: Value, address: Value, align: int, metadata: Attachments) -> Value:
        if self.call.update:
            value = self._updated(
                self.builder.load(self.lane_type, address, align, "bucket", metadata), value
            )
        return self.builder.store(value, address, align, metadata)

    def _updated(self, old: Value, operand: Value) -> Value:
        builder, update = self.builder, self.call.update
        if update == "add":
            return builder.binary("add", old, operand, "bucket.new")
        # A module that calls a histogram is for LLVM 19 or later, which has all of these.
        return builder.intrinsic(update, (old, operand), "bucket.new")

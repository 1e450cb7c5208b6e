"""AMDGPU buffer loads and image reads, and how to ask one for fewer lanes."""

from __future__ import annotations

from ...ir import HALF, I32, Int, mangle, vector_type
from ...ir.names import split_intrinsic_name
from ...patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Type

_BUFFER = r"(?:(raw|struct)\.(?:ptr\.)?|(s)\.)?(t?)buffer\.load(\.format)?"
_DIMENSION = r"(?:1d|2d|3d|cube|1darray|2darray|2dmsaa|2darraymsaa)"
_SAMPLE = r"sample(?:\.(?:b|c|cd|cl|d|l|lz|o))*"
# A gather4 and an msaa.load return one channel of four texels, so their dmask does not name lanes.
_IMAGE = rf"image\.(?:{_SAMPLE}|getlod|getresinfo|load|load\.mip)\.{_DIMENSION}"
_OLD_IMAGE = rf"image\.(?:{_SAMPLE}|getlod)"
_OLD_DMASK = 3
_OFFSETS = {"raw": 1, "s": 1, "struct": 2}
_VOLATILE = 1 << 31
_CHANNELS = 4


class NarrowLoad:
    """A call to `name`, whose result has `width` lanes, or is a scalar if that is 1."""

    __slots__ = ("name", "width", "lanes", "argument", "skipped_bytes", "dmask")

    def __init__(self, width: int, lanes: list[int], argument: int, skipped_bytes: int, dmask: int) -> None:
        self.name = ""
        self.width = width
        self.lanes = lanes
        """For each lane that it writes, the lane of the old result that this is."""
        self.argument = argument
        """The byte offset to add `skipped_bytes` to, or the `dmask` to replace, if either is not 0."""
        self.skipped_bytes = skipped_bytes
        self.dmask = dmask


def narrow_load(call: Instruction, live: list[int], has_three_lanes: bool) -> NarrowLoad | None:
    """The least that gives these lanes; None if that is the call itself, or the call is no such load.

    The back end takes only some widths: powers of two, and with `has_three_lanes` also three words or three
    channels. The spellings that LLVM has dropped have no three.
    """
    base, suffixes = split_intrinsic_name(call.callee)
    family, type = base.removeprefix("amdgcn."), call.type
    if type.lanes < 2 or not call.arguments or not type.scalar.bits or type.scalar.bits % 8:
        return None
    if buffer := pattern(_BUFFER).fullmatch(family):
        kind = buffer[1] or buffer[2] or ""
        has_channels = bool(buffer[3] or buffer[4])
        if has_channels and not _is_channel(type.scalar):
            return None
        has_three_lanes = has_three_lanes and bool(kind) and (has_channels or type.scalar.bits == 32)
        load = _buffer(call, live, has_three_lanes, "" if has_channels else kind)
    elif not suffixes or not _is_channel(type.scalar):
        # An image's name must list all of its overloaded types or none.
        return None
    elif pattern(_IMAGE).fullmatch(family):
        load = _image(call, live, has_three_lanes)
    else:
        load = _old_image(call, live) if pattern(_OLD_IMAGE).fullmatch(family) else None
    if load is not None:
        result = type.scalar if load.width == 1 else vector_type(type.scalar, load.width)
        load.name = ".".join(["llvm", base, mangle(result), *suffixes[1:]])
    return load


def _is_channel(type: Type) -> bool:
    """Channels of other types compile, if at all, only at some widths and on some processors."""
    return type is HALF or type.bits == 32


def _width(count: int, has_three_lanes: bool) -> int:
    return count if count == 3 and has_three_lanes else 1 << (count - 1).bit_length()


def _buffer(call: Instruction, live: list[int], has_three_lanes: bool, kind: str) -> NarrowLoad | None:
    """Only a plain load of a `kind` can start later. The lanes of a format load are channels, not bytes."""
    arguments, count = call.arguments, call.type.lanes
    policy, offset = arguments[-1], _OFFSETS.get(kind, 0)
    if not isinstance(policy, Int) or policy.value & _VOLATILE:
        return None
    start = live[0] if 0 < offset < len(arguments) and arguments[offset].type is I32 else 0
    # The back end would widen a scalar load of three lanes to four again.
    if kind == "s" and (start, live[-1]) == (1, 3):
        start = 0
    # A scalar load of a word or more ignores the two lowest bits of its offset, and a shorter one does not.
    step = max(32 // call.type.scalar.bits, 1) if kind == "s" else 1
    start -= start % step
    width = _width(-(-(live[-1] + 1 - start) // step) * step, has_three_lanes)
    start = min(start, count - width)
    if width >= count or start % step:
        return None
    return NarrowLoad(width, list(range(start, start + width)), offset, start * call.type.scalar.bits // 8, 0)


def _channels(dmask: int) -> list[int]:
    """Lane k of the result is the channel of the k-th set bit."""
    return [1 << channel for channel in range(_CHANNELS) if dmask >> channel & 1]


def _image(call: Instruction, live: list[int], has_three_lanes: bool) -> NarrowLoad | None:
    arguments = call.arguments
    dmask, failure_control = arguments[0], arguments[-2:][0]
    # With a dmask of 0 the hardware still writes a lane, and on request it adds a status after the last.
    if not (isinstance(dmask, Int) and 0 < dmask.value < 1 << _CHANNELS):
        return None
    if not isinstance(failure_control, Int) or failure_control.value:
        return None
    channels = _channels(dmask.value)
    lanes = [lane for lane in live if lane < len(channels)]
    width = min(_width(max(len(lanes), 1), has_three_lanes), call.type.lanes)
    if width == call.type.lanes and len(lanes) == len(channels):
        return None
    return NarrowLoad(width, lanes, 0, 0, sum([channels[lane] for lane in lanes]))


def _old_image(call: Instruction, live: list[int]) -> NarrowLoad | None:
    width, dmask = _width(live[-1] + 1, False), call.arguments[_OLD_DMASK : _OLD_DMASK + 1]
    if width >= call.type.lanes or not dmask:
        return None
    kept = sum(_channels(dmask[0].value)[:width]) if isinstance(dmask[0], Int) else 0
    return NarrowLoad(width, list(range(width)), _OLD_DMASK, 0, kept)

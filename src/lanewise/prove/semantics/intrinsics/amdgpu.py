"""AMDGPU buffer loads and image reads.

For a proof, a lane is an unknown function of memory, the operands, and its own byte offset or channel.
That allows more than a device can do, so a counterexample must also fit a plain resource: one that nothing
else overlaps. The bits of a descriptor differ between devices and are not interpreted.
"""

from __future__ import annotations

import re
from functools import lru_cache
from zlib import crc32

from ....ir import FloatType, Value
from ...terms import contents
from ...terms.bits import add, and_, concat, eq, is_zero, not_, or_, plus, ult
from ...terms.table import FALSE, TRUE, UNDEF, SmtTerm, apply, const, unknown
from ..float_operations import pass_through
from ..lanes import Lanes, SmtLane, any_poison
from ..memory import PUBLIC, MemoryAccess
from ..world import World
from .table import IntrinsicCall, family

amdgcn = family("amdgcn")

_SAMPLES = "sample{,.c}{,.b,.d,.cd,.l,.lz}{,.cl}{,.o}"
_DIMENSIONS = "{1d,2d,3d,cube,1darray,2darray,2dmsaa,2darraymsaa}"
_CHANNELS = 4
_COHERENT, _VOLATILE = 1, 1 << 31
_IN_BOUNDS = 1 << 12


class _Read:
    """What the lanes of one call share. `places` are the operands that say where it reads."""

    def __init__(
        self, call: IntrinsicCall, descriptors: list[int], places: Lanes, settings: list[int]
    ) -> None:
        """The last of `settings` is the cache policy."""
        *modes, policy = settings
        scalar = call.type.scalar
        if policy & _VOLATILE or not scalar.bits or scalar.bits % 8:
            raise NotImplementedError
        self.call = call
        self.reason = f"what @llvm.{call.name} reads is only partly modelled"
        self.name = f"@llvm.{call.name} ({scalar} {modes} {policy & ~_COHERENT})"
        self.is_cached = not policy & _COHERENT
        self.poison = any_poison([lane for argument in call.arguments for lane in argument])
        lanes = [lane for at in descriptors for lane in call.arguments[at]]
        self.resource = concat([lane.bits for lane in call.arguments[descriptors[0]]])
        memory = call.memory.regions[PUBLIC]
        is_untouched = memory is call.machine.world.outside_memory(PUBLIC)
        self.key = [const(64, 0) if is_untouched else contents.digest(memory)]
        self.key += [term for lane in lanes + places for term in (lane.bits, lane.provenance) if term]
        opaque = _opaque_arguments(call.machine.world)
        self.is_free = (
            is_untouched
            and not any(modes)
            and policy <= _COHERENT
            and all(call.instruction.operands[at + 1] in opaque for at in descriptors)
        )
        """Whether a counterexample may choose what the resource holds."""

    def expect(self, *conditions: SmtTerm) -> None:
        """Let no counterexample do without these."""
        self.call.machine.doubt(self.reason, not_(and_(*conditions)))

    def expect_resource(self, kind: str) -> None:
        """A descriptor stands for one kind of resource, since its views are related in unknown ways."""
        self.expect(eq(apply("kind of resource", 32, self.resource), const(32, crc32(kind.encode()))))

    def access(self, *where: SmtTerm) -> None:
        """The rewrite may add no access, which could fault, nor let one use a cache, which could be stale."""
        place = apply(f"{self.name} reads at", 64, *self.key, *where)
        self.call.memory.accesses.append(
            MemoryAccess(self.call.machine.guard, "a resource", place, const(64, 1))
        )
        for trouble in ("fault", "read a stale cache")[: 1 + self.is_cached]:
            happens = apply(f"{self.name} may {trouble}", 1, *self.key, *where)
            self.expect(not_(happens))
            self.call.machine.undefined_if(happens, f"it may {trouble}")

    def lane(self, where: list[SmtTerm], held: SmtTerm | None) -> SmtLane:
        """`held` is what a plain resource gives, if that is known."""
        call, scalar, key = self.call, self.call.type.scalar, self.key + where
        is_poison = apply(f"{self.name} (poison)", 1, *key)
        self.expect(not_(is_poison))
        if held is None or not self.is_free:
            bits = unknown(self.name, scalar.bits, *key)
        else:
            bits = apply(self.name, scalar.bits, *key)
            self.expect(eq(bits, held))
        lane = SmtLane(bits, or_(self.poison, is_poison))
        is_float = isinstance(scalar, FloatType)
        # What the flags say of the operands is not modelled, so they are not asked for by `call.flags`.
        return pass_through(call.machine, call.instruction.form.flags, lane, scalar) if is_float else lane

    def channels(self, dmask: int, places: Lanes, kind: str) -> Lanes:
        """Lane k is the channel of the k-th set bit. `kind` is empty if channels may be related."""
        machine, scalar = self.call.machine, self.call.type.scalar
        is_known = bool(kind) and scalar.bits in (16, 32)
        self.access()
        if is_known and self.is_free:
            self.expect_resource(f"{kind} {scalar}")
            self.expect(*[is_zero(lane.bits) for lane in places])
        found = []
        for channel in [const(2, at) for at in range(_CHANNELS) if dmask >> at & 1]:
            held = apply("first texel", scalar.bits, self.resource, channel) if is_known else None
            found.append(self.lane([channel], held))
        count = self.call.type.lanes or 1
        # LLVM went from undef to poison for unwritten lanes as it did for those of shuffles.
        unwritten = TRUE if machine.rules.shuffles_make_poison else FALSE
        while len(found) < count:
            found.append(machine.any_lane(scalar, UNDEF).poisoned(unwritten, self.poison))
        return found[:count]


@lru_cache(maxsize=1)
def _opaque_arguments(world: World) -> set[Value]:
    """The arguments whose bits neither side looks at."""
    source, target = world.source, world.target
    if source.type is not target.type:
        return set()
    seen = {
        operand
        for side in (source, target)
        for instruction in side.instructions
        if not instruction.callee.startswith("llvm.amdgcn.")
        for operand in instruction.operands
    }
    pairs = zip(source.arguments, target.arguments, strict=True)
    return {argument for pair in pairs if seen.isdisjoint(pair) for argument in pair}


def _scalars(call: IntrinsicCall, start: int, end: int) -> Lanes:
    return [lane for argument in call.arguments[start:end] for lane in argument]


def _is_near(offset: SmtTerm) -> SmtTerm:
    return ult(offset, const(offset.width, _IN_BOUNDS))


def _buffer_operands(call: IntrinsicCall) -> tuple[Lanes, list[int]]:
    """The index if there is one, the offset, and the scalar offset if there is one; then the settings."""
    count, words = len(call.arguments), call.name.split(".")
    places = {"s": 1, "raw": 2, "struct": 3, "buffer": 2}[words[1]]
    if count != 2 + places + ("tbuffer" in words or words[1] == "buffer"):
        raise NotImplementedError
    settings = [call.immediate(at) for at in range(1 + places, count)]
    return _scalars(call, 1, 1 + places), [settings[0] | settings[1] << 1] if words[
        1
    ] == "buffer" else settings


@amdgcn("{raw,struct}{,.ptr}.buffer.load s.buffer.load buffer.load")
def _load_bytes(call: IntrinsicCall) -> Lanes:
    (places, settings), kind = _buffer_operands(call), call.name.split(".")[1]
    at = int(kind in ("struct", "buffer"))
    index, offset, further = places[:at], places[at].bits, places[at + 1 :]
    read, size, count = (
        _Read(call, [0], index + further, settings),
        call.type.scalar.bits // 8,
        call.type.lanes or 1,
    )
    # A scalar load ignores the lowest bits of its offset, and how many depends on its size.
    ignored = (0 if size * count == 1 else 1 if size * count == 2 else 3) if kind == "s" else 0
    skew = and_(offset, const(offset.width, ignored))
    start = add(offset, further[0].bits) if further else offset
    if read.is_free:
        read.expect_resource("bytes")
        read.expect(is_zero(skew), *[is_zero(lane.bits) for lane in index])
        read.expect(*[_is_near(lane.bits) for lane in further])
    found = []
    for first in range(0, size * count, size):
        where = [plus(offset, first), skew]
        held = [apply("buffer", 8, read.resource, plus(start, first + byte)) for byte in range(size)]
        read.access(*where)
        found.append(read.lane(where, concat(held[::-1])))
        if read.is_free:
            # Past the end of a buffer, a load gives zero.
            read.expect(or_(_is_near(offset), is_zero(concat(held))))
    return found


@amdgcn("{raw,struct}{,.ptr}.{buffer.load.format,tbuffer.load} buffer.load.format")
def _load_channels(call: IntrinsicCall) -> Lanes:
    places, settings = _buffer_operands(call)
    if call.type.lanes > _CHANNELS:
        raise NotImplementedError
    dmask = (1 << (call.type.lanes or 1)) - 1
    # Which channels a `tbuffer` format has depends on the device.
    return _Read(call, [0], places, settings).channels(
        dmask, places, "" if "tbuffer" in call.name else "texels"
    )


def _read_image(call: IntrinsicCall, read: _Read, dmask: int, places: Lanes, kind: str) -> Lanes:
    if not 0 < dmask < 1 << _CHANNELS:
        raise NotImplementedError
    if re.search("sample|getlod", call.name) and not re.search(r"\.(c?d|lz?)\b", call.name):
        # Derivatives come from neighbouring threads. Only the very same terms are equal in those too.
        read.name += f" {[term.number for term in (call.machine.guard, *read.key[1:])]}"
    return read.channels(dmask, places, kind)


@amdgcn(f"image.{_SAMPLES}.{_DIMENSIONS} image.{{getlod,getresinfo,load,load.mip}}.{_DIMENSIONS}")
def _image(call: IntrinsicCall) -> Lanes:
    count, words = len(call.arguments), call.name.split(".")
    has_sampler = words[2] in ("sample", "getlod")
    image = count - (5 if has_sampler else 3)
    settings = [call.immediate(at) for at in range(image + 1 + has_sampler, count)]
    # On request, a status follows the last channel.
    if settings[-2]:
        raise NotImplementedError
    places = _scalars(call, 1, image)
    read = _Read(call, [image, image + 1][: 1 + has_sampler], places, settings)
    gives_texel = words[2] in ("sample", "load") and "c" not in words
    return _read_image(call, read, call.immediate(0), places, words[-1] * gives_texel)


@amdgcn(f"image.{_SAMPLES} image.getlod")
def _image_without_dimension(call: IntrinsicCall) -> Lanes:
    dmask, unnormalised, coherent, streaming, warns, is_array = map(
        call.immediate, range(3, len(call.arguments))
    )
    if warns:
        raise NotImplementedError
    places = call.arguments[0]
    read = _Read(call, [1, 2], places, [unnormalised, is_array, coherent | streaming << 1])
    return _read_image(call, read, dmask, places, "")

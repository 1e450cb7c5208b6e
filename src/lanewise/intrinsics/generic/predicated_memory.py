"""The loads and stores among `llvm.vp.*`, as masked ones whose mask takes in the length."""

from __future__ import annotations

from ...ir import I1, I8, I32, Constant, Int, PointerType, aggregate, int_type, integer, vector_type, zero
from ..notation import matching
from ..rows import Row
from ..scalar_code import frozen, minimum
from .calls import stated_alignment
from .masked import emit_masked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Type, Value


def _steps(lane: Type, count: int) -> Value:
    return aggregate(vector_type(lane, count), [integer(lane, at) for at in range(count)])


def _splat(builder: Builder, value: Value, count: int) -> Value:
    first = builder.insert(builder.dialect.unused(vector_type(value.type, count)), value, 0, value.stem)
    return builder.shuffle(first, None, [0] * count, f"{value.stem}.splat")


def _enabled(builder: Builder, mask: Value, length: Value) -> Value:
    count = mask.type.lanes
    if not isinstance(length, Int):
        below = builder.icmp(
            "ult", _steps(I32, count), _splat(builder, frozen(builder, length), count), "below"
        )
    elif length.value >= count:
        return mask
    elif isinstance(mask, Constant) and (known := mask.members()):
        return aggregate(mask.type, known[: length.value] + [zero(I1)] * (count - length.value))
    else:
        below = aggregate(mask.type, [integer(I1, at < length.value) for at in range(count)])
    # Not `and`: the mask may be poison past the length.
    return builder.select(below, mask, zero(mask.type), "enabled")


def _strided(builder: Builder, base: Value, stride: Value, data: Type) -> Value:
    """A pointer for each lane. The stride is in bytes."""
    layout = builder.module.layout
    assert layout is not None and isinstance(base.type, PointerType)
    index = int_type(layout.index_bits(base.type.address_space))
    strides = _splat(builder, builder.resize(stride, index, "stride", signed=True), data.lanes)
    offsets = builder.binary("mul", strides, _steps(index, data.lanes), "offsets")
    typed = vector_type(builder.dialect.pointer_like(base.type, data.scalar), data.lanes)
    return builder.cast("bitcast", builder.gep(I8, base, (offsets,), "places"), typed, "places")


def _has_layout(call: Instruction) -> bool:
    return call.function.module.layout is not None


def _alignment(call: Instruction, pointer_at: int, accessed: Type) -> int:
    layout = call.function.module.layout
    return stated_alignment(call, pointer_at) or (layout.align(accessed) if layout else 1)


def _access(operation: str, signature: str) -> Row:
    """`operation` is the masked one. A signature lacks the mask and the length, and may end in a stride."""
    stores, is_strided = signature.startswith("void"), signature.endswith("anyint")

    def generalize(call: Instruction, builder: Builder) -> Value | None:
        arguments, at = call.arguments, int(stores)
        data = arguments[0] if stores else builder.dialect.unused(call.type)
        pointer = arguments[at]
        align = _alignment(call, at, data.type if operation in ("load", "store") else data.type.scalar)
        if is_strided:
            pointer = _strided(builder, pointer, arguments[at + 1], data.type)
            # More than a lane needs may be true of the base alone.
            align = min(align, 1 << max(data.type.scalar.bits // 8, 1).bit_length() - 1)
        mask = _enabled(builder, arguments[-2], arguments[-1])
        access = emit_masked(builder, operation, pointer, mask, data, align)
        return None if stores else access

    accepts = matching(f"{signature} Nxi1 i32", _has_layout if is_strided else None)
    return Row(accepts=accepts, generalize=generalize, pure=not stores)


def _load_first_lane(call: Instruction, builder: Builder) -> Value:
    """A load that stops before a fault may always stop after one lane."""
    pointer, mask, length = call.arguments
    data = builder.dialect.unused(call.type.parts[0])
    length = minimum(builder, frozen(builder, length), 1, False)
    mask = _enabled(builder, _enabled(builder, mask, integer(I32, 1)), length)
    loaded = emit_masked(builder, "load", pointer, mask, data, stated_alignment(call, 0) or 1)
    result = builder.insert_value(builder.dialect.unused(call.type), loaded, (0,), call.stem)
    return builder.insert_value(result, length, (1,), call.stem)


ROWS: dict[str, Row] = {
    "vp.load": _access("load", "NxT <- anyptr"),
    "vp.store": _access("store", "void <- NxT anyptr"),
    "vp.gather": _access("gather", "NxT <- Nxanyptr"),
    "vp.scatter": _access("scatter", "void <- NxT Nxanyptr"),
    "vp.strided.load": _access("gather", "NxT <- anyptr anyint"),
    "vp.strided.store": _access("scatter", "void <- NxT anyptr anyint"),
    "vp.load.ff": Row(accepts=matching("NxT,i32 <- anyptr Nxi1 i32"), generalize=_load_first_lane),
}

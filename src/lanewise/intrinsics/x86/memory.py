"""Masked loads and stores, gathers and scatters, as LLVM's own masked intrinsics.

None of these instructions needs its address to be aligned.
"""

from __future__ import annotations

from ...ir import (
    I1,
    I8,
    I64,
    Constant,
    Float,
    Int,
    Null,
    aggregate,
    int_type,
    integer,
    shaped_like,
    splat,
    vector_type,
    zero,
)
from ..formulas.catalog import Catalog
from ..generic.masked import emit_masked
from ..scalar_code import frozen, integer_range
from .registers import INTEGERS, NARROWINGS, WIDTHS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Type, Value

CATALOG = Catalog(WIDTHS)


def _first_lanes(builder: Builder, vector: Value, count: int) -> Value:
    return vector if vector.type.lanes == count else builder.shuffle(vector, None, range(count), "low")


def _enabled(builder: Builder, mask: Value, count: int) -> Value:
    """A vector of i1 from the bits of an integer or the signs of lanes. A literal stays one."""
    type = vector_type(I1, count)
    if isinstance(mask, Int):
        return aggregate(type, [integer(I1, mask.value >> at) for at in range(count)])
    if not mask.type.lanes:
        mask = builder.cast("bitcast", mask, vector_type(I1, mask.type.bits), "mask")
    if mask.type.scalar is not I1:
        signs = [_sign(lane) for lane in (mask.members() or ())] if isinstance(mask, Constant) else []
        if signs and None not in signs:
            return aggregate(type, [integer(I1, sign or 0) for sign in signs[:count]])
        bits = builder.cast("bitcast", mask, shaped_like(mask.type, int_type(mask.type.scalar.bits)), "mask")
        mask = builder.icmp("slt", bits, 0, "mask")
    return _first_lanes(builder, mask, count)


def _sign(lane: Constant) -> int | None:
    bits = lane.value if isinstance(lane, Int) else lane.bits if isinstance(lane, Float) else None
    return None if bits is None else bits >> lane.type.bits - 1


def _addresses(builder: Builder, base: Value, indices: Value, scale: Value, type: Type) -> Value:
    """A pointer to each lane of a vector of `type`."""
    assert isinstance(scale, Int)
    count, layout = type.lanes, builder.module.layout
    wide = builder.resize(
        _first_lanes(builder, indices, count), vector_type(I64, count), "index", signed=True
    )
    offsets = wide if scale.value == 1 else builder.binary("mul", wide, scale.value, "offset")
    pointers = vector_type(builder.dialect.pointer_to(type.scalar), count)
    if layout and indices.type.scalar.bits < layout.bits(base.type) and not isinstance(base, Null):
        return builder.cast("bitcast", builder.gep(I8, base, [offsets], "address"), pointers, "address")
    # Such indices may be whole addresses, which a `getelementptr` of the base would have no right to reach.
    if not isinstance(base, Null):
        start = builder.cast("ptrtoint", base, I64, "base")
        offsets = builder.binary(
            "add", builder.vector(offsets.type, [start] * count, "base"), offsets, "address"
        )
    return builder.cast("inttoptr", offsets, pointers, "address")


def _load(builder: Builder, call: Instruction) -> Value:
    return builder.load(call.type, call.arguments[0], 1, call.stem)


def _masked_load(builder: Builder, call: Instruction) -> Value:
    pointer, mask = call.arguments
    return emit_masked(builder, "load", pointer, _enabled(builder, mask, call.type.lanes), zero(call.type), 1)


def _store(builder: Builder, pointer: Value, mask: Value, data: Value) -> None:
    emit_masked(builder, "store", pointer, _enabled(builder, mask, data.type.lanes), data, 1)


def _masked_store(builder: Builder, call: Instruction) -> None:
    _store(builder, *call.arguments)


def _store_bytes(builder: Builder, call: Instruction) -> None:
    _store(builder, *reversed(call.arguments))


def _store_narrowed(saturation: str, bits: int, builder: Builder, call: Instruction) -> None:
    pointer, data, mask = call.arguments
    if saturation:
        data = frozen(builder, data)
        low, high = integer_range(bits, saturation == "s")
        for predicate, bound in (("slt", low), ("sgt", high)) if saturation == "s" else (("ugt", high),):
            limit = splat(data.type, integer(data.type.scalar, bound))
            data = builder.select(builder.icmp(predicate, data, limit, "beyond"), limit, data, "clamped")
    _store(builder, pointer, mask, builder.resize(data, shaped_like(data.type, int_type(bits)), "narrow"))


def _gather(builder: Builder, call: Instruction) -> Value:
    """Result lanes that have no index are zero."""
    passed, base, indices, mask, scale = call.arguments
    count = min(call.type.lanes, indices.type.lanes)
    passed = _first_lanes(builder, passed, count)
    pointers = _addresses(builder, base, indices, scale, passed.type)
    found = emit_masked(builder, "gather", pointers, _enabled(builder, mask, count), passed, 1)
    return found if found.type is call.type else builder.shuffle(found, zero(found.type), range(2 * count))


def _scatter(builder: Builder, call: Instruction) -> None:
    base, mask, indices, data, scale = call.arguments
    data = _first_lanes(builder, data, min(data.type.lanes, indices.type.lanes))
    pointers = _addresses(builder, base, indices, scale, data.type)
    emit_masked(builder, "scatter", pointers, _enabled(builder, mask, data.type.lanes), data, 1)


def _add_contiguous() -> None:
    for family, suffix, lane in (
        ("avx", "ps", "f32"),
        ("avx", "pd", "f64"),
        ("avx2", "d", "i32"),
        ("avx2", "q", "i64"),
    ):
        load, store, mask = f"{family}.maskload.{suffix}", f"{family}.maskstore.{suffix}", f"*i{lane[1:]}"
        CATALOG.generalize(f"{load} {load}.256", f"*{lane} <- ptr {mask}:mask", _masked_load)
        CATALOG.generalize(f"{store} {store}.256", f"void <- ptr {mask}:mask *{lane}", _masked_store)
    CATALOG.generalize("sse3.ldu.dq avx.ldu.dq.256", "*i8 <- ptr", _load)
    CATALOG.generalize("sse2.maskmov.dqu", "void <- *i8 *i8:mask ptr", _store_bytes)
    for sizes in NARROWINGS:
        notation, bits = f"void <- ptr *{INTEGERS[sizes[0]]} k", int(INTEGERS[sizes[1]][1:])
        for saturation in ("", "s", "us"):
            CATALOG.generalize(
                f"avx512.mask.pmov{saturation}.{sizes}.mem.#", notation, _store_narrowed, saturation, bits
            )


def _add_scattered(size: str, lane: str, early: str, short: str, widest: str) -> None:
    """The last three are what AVX2, AVX-512VL and AVX-512F call the lane type."""
    data, indices = f"Px{lane}", f"Px{INTEGERS[size]}:index"
    name = f"avx2.gather.{size}.{early}"
    CATALOG.generalize(f"{name} {name}.256", f"{data} <- {data} ptr {indices} {data}:mask scale8", _gather)
    ends = [f"{'siv' if size == 'd' else 'div'}{width // int(lane[1:])}.{short}" for width in WIDTHS[:2]]
    for start, mask in (("avx512", "k"), ("avx512.mask", "Nxi1:mask")):
        names = f"{start}.gather3{ends[0]} {start}.gather3{ends[1]} {start}.gather.{size}{widest}.512"
        CATALOG.generalize(names, f"{data} <- {data} ptr {indices} {mask} scale32", _gather)
        names = f"{start}.scatter{ends[0]} {start}.scatter{ends[1]} {start}.scatter.{size}{widest}.512"
        CATALOG.generalize(names, f"void <- ptr {mask} {indices} {data} scale32", _scatter)


_add_contiguous()
for _size in "dq":
    _add_scattered(_size, "i32", "d", "si", "pi")
    _add_scattered(_size, "i64", "q", "di", "pq")
    _add_scattered(_size, "f32", "ps", "sf", "ps")
    _add_scattered(_size, "f64", "pd", "df", "pd")

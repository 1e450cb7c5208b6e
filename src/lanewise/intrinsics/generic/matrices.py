"""`llvm.matrix.*`. A matrix is a vector that holds one column after another."""

from __future__ import annotations

from ...ir import FloatType, PointerType, align_at, int_type
from ..notation import immediate, matching
from ..rows import Row
from ..scalar_code import frozen
from ..steadiness import steady
from .calls import bounded, fast_math, stated_alignment
from .moves import moving
from .reductions import reduce_in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Type, Value
    from ..rows import CallLanes


def _has_size(call: Instruction, type: Type, rows_at: int, columns_at: int) -> bool:
    rows = immediate(call, rows_at)
    return rows > 0 and rows * immediate(call, columns_at) == type.lanes


def _transposed(call: Instruction, lane: int) -> tuple[int, int]:
    row, column = divmod(lane, immediate(call, 2))
    return 0, column * immediate(call, 1) + row


def _can_multiply(call: Instruction) -> bool:
    left, right = call.arguments[0].type, call.arguments[1].type
    fit = _has_size(call, left, 2, 3) and _has_size(call, right, 3, 4) and _has_size(call, call.type, 2, 4)
    return fit and call.type.bits > 0


def _multiply(site: CallLanes) -> list[Value]:
    call, builder, flags = site.call, site.builder, fast_math(site.call)
    rows, inner = immediate(call, 2), immediate(call, 3)
    left, right = ([steady(builder, each) for each in site.lanes(at)] for at in (0, 1))
    prefix = "f" * isinstance(call.type.scalar, FloatType)
    made = []
    for lane in range(call.type.lanes):
        column, row = divmod(lane, rows)
        factors = zip(left[row::rows], right[column * inner : (column + 1) * inner], strict=True)
        first, *rest = [builder.binary(prefix + "mul", a, b, "product", flags) for a, b in factors]
        made.append(reduce_in_order(site, prefix + "add", first, rest))
    return made


def _is_plain_access(call: Instruction, matrix: Type) -> bool:
    """The last three arguments are whether it is volatile, the rows and the columns."""
    is_sized = call.function.module.layout is not None and matrix.scalar.bits in (8, 16, 32, 64)
    return is_sized and not immediate(call, -3) and _has_size(call, matrix, -2, -1)


def _places(site: CallLanes, matrix: Type, pointer_at: int) -> list[tuple[Value, int]]:
    """The address and alignment of each lane."""
    builder, element, layout = site.builder, matrix.scalar, site.builder.module.layout
    assert layout is not None
    pointer, stride = site.arguments[pointer_at : pointer_at + 2]
    assert isinstance(pointer.type, PointerType)
    index = int_type(layout.index_bits(pointer.type.address_space))
    stride = builder.resize(frozen(builder, stride), index, "stride")
    size = element.bits // 8
    align = stated_alignment(site.call, pointer_at) or layout.align(element)
    places = []
    for column in range(immediate(site.call, -1)):
        offset = builder.binary("mul", stride, column, "offset")
        start = builder.gep(element, pointer, (offset,), "column") if column else pointer
        addresses = enumerate(builder.lane_pointers(element, start, immediate(site.call, -2)))
        places += [(address, align_at(align, size if column else row * size)) for row, address in addresses]
    return places


def _load(site: CallLanes) -> list[Value]:
    type = site.call.type
    return [site.builder.load(type.scalar, *place, site.call.stem) for place in _places(site, type, 0)]


def _store(site: CallLanes) -> list[Value]:
    for lane, place in zip(site.lanes(0), _places(site, site.arguments[0].type, 1), strict=True):
        site.builder.store(lane, *place)
    return []


ROWS: dict[str, Row] = {
    "matrix.transpose": moving(
        matching("NxT <- NxT imm imm", lambda call: _has_size(call, call.type, 1, 2)), _transposed
    ),
    "matrix.multiply": bounded(
        Row(accepts=matching("NxT <- MxT MxT imm imm imm", _can_multiply), compute=_multiply),
        lambda call: call.type.lanes * immediate(call, 3),
        "products",
    ),
    "matrix.column.major.load": Row(
        accepts=matching("NxT <- anyptr anyint imm imm imm", lambda call: _is_plain_access(call, call.type)),
        compute=_load,
    ),
    "matrix.column.major.store": Row(
        accepts=matching(
            "void <- NxT anyptr anyint imm imm imm",
            lambda call: _is_plain_access(call, call.arguments[0].type),
        ),
        compute=_store,
        pure=False,
    ),
}

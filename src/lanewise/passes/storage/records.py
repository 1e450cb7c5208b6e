"""Debug records spell types too: that of a retyped pointer, and that of a vector which is constant or
lost."""

from __future__ import annotations

from ...ir import I1, Constant, DebugInfo, PointerType, Poison, Undef, undef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Function, Instruction, Value
    from ..context import Context
    from .constants import ConstantRetyper

_MAX_PARTS = 64


def retype_records(
    context: Context, constants: ConstantRetyper, function: Function, records: list[Instruction]
) -> None:
    debug = DebugInfo(context.module)
    typed = context.module.dialect.typed_pointers
    replaced: dict[Instruction, list[Instruction]] = {}
    for record in records:
        old = debug.locations(record)
        new = [_location(context, constants, v) if isinstance(v, Constant) else v for v in old]
        if new != old:
            lanes = _constant_lanes(debug, record, old[0]) if len(old) == 1 else []
            replaced[record] = lanes or [debug.with_locations(record, new)]
        elif typed and any(isinstance(value.type.scalar, PointerType) for value in record.inputs):
            replaced.update(
                {record: [debug.with_locations(record, new)]} if debug.has_stale_types(record) else {}
            )
    for block in dict.fromkeys([record.block for record in replaced]):
        if block is not None:
            function.rewriter.set_instructions(
                block, [new for each in block.instructions for new in replaced.get(each, (each,))]
            )


def _location(context: Context, constants: ConstantRetyper, value: Constant) -> Constant:
    if isinstance(value.type, PointerType):
        return constants.convert(value, constants.stand_ins.of_value(value.type))
    if context.keep.keeps_type(value.type) and not constants.stand_ins.changes(value.type):
        return constants.convert(value, value.type)
    return undef(I1)


def _constant_lanes(debug: DebugInfo, record: Instruction, value: Value) -> list[Instruction]:
    bits = value.type.scalar.bits
    if isinstance(value, (Undef, Poison)) or not isinstance(value, Constant):
        return []
    if not 0 < value.type.lanes <= _MAX_PARTS or not bits or bits % 8:
        return []
    lanes = value.members() or []
    return _describe_parts(debug, record, [(lane, bits * at, bits) for at, lane in enumerate(lanes)])


def _describe_parts(
    debug: DebugInfo, record: Instruction, parts: Sequence[tuple[Value, int, int]]
) -> list[Instruction]:
    """A record for each part, which has an offset and a size in bits; none if `record` cannot be divided."""
    contents = debug.record(record)
    if contents.kind != "value" or contents.operations or debug.has_argument_list(record):
        return []
    made = [debug.describe_part(contents, value, offset, bits) for value, offset, bits in parts]
    return [each for each in made if each is not None]

"""Debug notes spell types too: that of a retyped pointer, and that of a vector which is constant or lost."""

from __future__ import annotations

from ...ir import I1, Constant, DebugInfo, PointerType, Poison, Undef, undef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Function, Instruction, Value
    from ..context import Context
    from .constants import Constants

_MAX_PARTS = 64


def retype_notes(
    context: Context, constants: Constants, function: Function, notes: list[Instruction]
) -> None:
    decoder, debug = context.module.decoder, DebugInfo(context.module)
    typed = context.module.dialect.typed_pointers
    replaced: dict[Instruction, list[Instruction]] = {}
    for note in notes:
        old = decoder.read_locations(note)
        new = [_location(context, constants, v) if isinstance(v, Constant) else v for v in old]
        if new != old:
            lanes = _constant_lanes(debug, note, old[0]) if len(old) == 1 else []
            replaced[note] = lanes or [decoder.write_locations(note, new)]
        elif typed and any(isinstance(value.type.scalar, PointerType) for value in note.inputs):
            # A local may have changed its type since the note was written.
            current = decoder.write_locations(note, new)
            if _text(current) != _text(note):
                replaced[note] = [current]
    for block in dict.fromkeys([note.block for note in replaced]):
        if block is not None:
            block.set_instructions(
                [new for each in block.instructions for new in replaced.get(each, (each,))]
            )


def _text(note: Instruction) -> str:
    return note.outline.skeleton + note.attached


def _location(context: Context, constants: Constants, value: Constant) -> Constant:
    if isinstance(value.type, PointerType):
        return constants.convert(value, constants.stand_ins.of_value(value.type))
    if context.keep.keeps_type(value.type) and not constants.stand_ins.changes(value.type):
        return constants.convert(value, value.type)
    return undef(I1)


def _constant_lanes(debug: DebugInfo, note: Instruction, value: Value) -> list[Instruction]:
    bits = value.type.scalar.bits
    if isinstance(value, (Undef, Poison)) or not isinstance(value, Constant):
        return []
    if not 0 < value.type.lanes <= _MAX_PARTS or not bits or bits % 8:
        return []
    lanes = value.members() or []
    return describe_parts(debug, note, [(lane, bits * at, bits) for at, lane in enumerate(lanes)])


def describe_parts(
    debug: DebugInfo, note: Instruction, parts: Sequence[tuple[Value, int, int]]
) -> list[Instruction]:
    """A note for each part, which has an offset and a size in bits; none if `note` cannot be divided."""
    contents = debug.note(note)
    if contents.kind != "value" or contents.operations or "DIArgList" in _text(note):
        return []
    made = [debug.describe_part(contents, value, offset, bits) for value, offset, bits in parts]
    return [each for each in made if each is not None]

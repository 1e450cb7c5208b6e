"""A very long vector that is only copied or cleared takes a call or two, not a store for each lane."""

from __future__ import annotations

from ...ir import I1, I8, I64, VOID, Builder, Instruction, Poison, Undef, Zero, integer, mangle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Value
    from ..lanes import LaneTable

MOST_STORED_PIECES = 1024


def store_as_bytes(table: LaneTable, store: Instruction) -> bool:
    """Replace the store of a loaded or blank vector whose lanes are whole bytes. False for any other."""
    (vector, pointer), layout = store.operands, table.function.module.layout
    if layout is None:
        return False
    source: Value
    if isinstance(vector, (Zero, Undef, Poison)):
        operation, source = "memset", integer(I8, 0)
    elif not (isinstance(vector, Instruction) and vector.opcode == "load" and vector in table.gone):
        return False
    elif _directly_precedes(vector, store):
        operation, source = "memmove", table.scalar(vector.operands[0])
    else:
        operation, source = "memcpy", _held(table, layout, vector)
    size = layout.store_size(vector.type)
    table.effects.append(call_on_bytes(table.replace(store), operation, table.scalar(pointer), source, size))
    return True


def _directly_precedes(load: Instruction, store: Instruction) -> bool:
    instructions = store.block.instructions if store.block else []
    at = instructions.index(store) - 1
    while at >= 0 and instructions[at].opcode == "debug":
        at -= 1
    return at >= 0 and instructions[at] is load


def _held(table: LaneTable, layout: DataLayout, load: Instruction) -> Value:
    """Memory may change before the store, so the loaded bytes wait on the stack."""
    if load not in table.held:
        builder, size = Builder(table.function.module), layout.store_size(load.type)
        room = table.stack_room(size, f"{load.stem}.held")
        builder.out, builder.attachments = table.code[load], load.location
        table.effects.append(call_on_bytes(builder, "memcpy", room, table.scalar(load.operands[0]), size))
        table.held[load] = room
    return table.held[load]


def call_on_bytes(
    builder: Builder, operation: str, target: Value, source: Value, size: int, align: int = 0
) -> Instruction:
    """`memcpy`, `memmove` or `memset`. `align` is what is known of each pointer."""
    target = builder.pointer_to(I8, target)
    name = f"llvm.{operation}.{mangle(target.type)}"
    if operation != "memset":
        source = builder.pointer_to(I8, source)
        name += f".{mangle(source.type)}"
    known = f"align {align}"
    attributes = [known, known * (operation != "memset"), "", ""] if align else []
    arguments = [target, source, integer(I64, size), integer(I1, 0)]
    return builder.call(f"{name}.i64", VOID, arguments, attributes=attributes)

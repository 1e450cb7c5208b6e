"""Tell a debugger which part of a variable each piece holds.

    #dbg_declare(ptr %s, !7, !DIExpression())    ->
    #dbg_declare(ptr %s.i, !7, !DIExpression(DW_OP_LLVM_fragment, 0, 32))
    #dbg_declare(ptr %s.f, !7, !DIExpression(DW_OP_LLVM_fragment, 32, 32))
    #dbg_declare(ptr %s.i, !7, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_LLVM_fragment, 64, 32))

A record that cannot be followed, such as one for a pointer to the struct, loses its location.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DebugInfo, DebugRecord, Instruction, Type
    from .byte_map import ByteMap, ByteRun
    from .plan import StructPlan

MAX_FRAGMENTS = 1024
_PLUS = "DW_OP_plus_uconst"
_DEREF = ("DW_OP_deref",)


def describe_pieces(plan: StructPlan, pieces: dict[Type, Instruction], debug: DebugInfo) -> None:
    for pointer, address in plan.memory.addresses.items():
        for old in pointer.function.debug_users(pointer) if not address.terms else ():
            record = debug.record(old)
            offset = _offset_from(pointer, record)
            if offset is None or not 0 <= address.offset + offset < plan.bytes.partition.size:
                continue
            start = address.offset + offset
            end = min(start + (debug.described_bits(record) + 7) // 8, plan.bytes.partition.size)
            for run in _runs(plan.bytes, start, end):
                if run.base in pieces:
                    new = _describe(record, run, 8 * (run.start - start), pieces[run.base], debug)
                    if new is not None:
                        old.insert_before(new)
            old.erase()


def _offset_from(pointer: Instruction, record: DebugRecord) -> int | None:
    """How far past `pointer` the memory starts that a record describes; None if it describes no such
    memory."""
    location, operations = record.value, record.operations
    if record.assignment is not None:
        location, operations = record.assignment.address, record.assignment.operations
    elif record.kind == "value":
        if operations[-1:] != _DEREF:
            return None
        operations = operations[:-1]
    if location is pointer and len(operations) == 2 and operations[0] == _PLUS and operations[1].isdecimal():
        return int(operations[1])
    return 0 if location is pointer and not operations else None


def _describe(
    record: DebugRecord, run: ByteRun, bit: int, piece: Instruction, debug: DebugInfo
) -> Instruction | None:
    if record.assignment is not None:
        return debug.assign_part(record, piece, run.moved, bit, 8 * run.size)
    operations = (_PLUS, str(run.moved)) if run.moved else ()
    return debug.describe_part(
        record, piece, bit, 8 * run.size, operations + _DEREF * (record.kind == "value")
    )


def _runs(bytes: ByteMap, start: int, end: int) -> list[ByteRun]:
    """A mixed array that would use up the fragments is passed over, for the sake of what follows it."""
    found: list[ByteRun] = []
    for _ in range(MAX_FRAGMENTS):
        if start >= end:
            break
        arrays = [each for each in bytes.leaf_at(start).arrays() if each.start == start and each.end <= end]
        large = next((each for each in arrays if each.partition.leaves > MAX_FRAGMENTS - len(found)), None)
        if large is None:
            found.append(bytes.run_from(start, end))
        start = large.end if large else start + found[-1].size
    return found

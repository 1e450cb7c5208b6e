"""How `freeze` is spelled for an LLVM before 10, which has none.

    store volatile i8 %x, i8* %slot
    %frozen = load volatile i8, i8* %slot, !lanewise.freeze !{}

The pair is read as a freeze only if the slot is an alloca that nothing but such pairs uses.
"""

from __future__ import annotations

from ...ir import Function, Instruction

MARK = "lanewise.freeze"


def spelled_freezes(function: Function) -> dict[Instruction, Instruction]:
    """The load of each such pair, with its store. The store itself is there too, with itself."""
    found: dict[Instruction, Instruction] = {}
    for slot in function.blocks[0].instructions:
        if slot.opcode == "alloca" and not slot.operands and not slot.form.flags:
            users = set(function.users(slot))
            if all(_is_whole_access(each, slot) for each in users):
                found.update(_pairs(users))
    return found


def _is_whole_access(access: Instruction, slot: Instruction) -> bool:
    form, layout = access.form, slot.function.module.layout
    if form.opcode not in ("load", "store") or form.flags != ("volatile",) or layout is None:
        return False
    type = form.type if form.opcode == "load" else form.operand_types[0]
    if type is not slot.form.element or type.parts or access.operands.index(slot) != (form.opcode == "store"):
        return False
    return (form.align or layout.align(type)) <= (slot.form.align or layout.preferred_align(type))


def _pairs(accesses: set[Instruction]) -> dict[Instruction, Instruction]:
    """Nothing, unless stores and marked loads take turns in each block."""
    found = {}
    for block in {each.block for each in accesses}:
        own = [each for each in (block.instructions if block else ()) if each in accesses]
        for store, load in zip(own[::2], own[1::2], strict=False):
            if (store.opcode, load.opcode) == ("store", "load") and MARK in load.metadata:
                found[store] = found[load] = store
    return found if len(found) == len(accesses) else {}

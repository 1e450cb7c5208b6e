"""Allocas that only hold one scalar or vector, which is stored and loaded whole. They need no memory.

That covers the variables of unoptimised code, and how `freeze` is spelled for an LLVM before 10:

    store volatile i8 %x, i8* %slot
    %frozen = load volatile i8, i8* %slot, !lanewise.freeze !{}

Such a pair is read as a freeze only if nothing but such pairs uses the alloca.
"""

from __future__ import annotations

from ...ir import Function, Instruction, PointerType
from .annotations import Annotation
from .reading import AnnotationReader

FREEZE = "lanewise.freeze"


def find_slots(function: Function, reader: AnnotationReader) -> dict[Instruction, Instruction]:
    """Each such alloca, and each instruction that uses it, with that alloca."""
    found: dict[Instruction, Instruction] = {}
    for slot in function.blocks[0].instructions if function.blocks else ():
        if slot.callee.startswith("llvm.stacksave"):
            break
        if slot.opcode == "alloca" and not slot.operands and not slot.form.flags and not slot.has_metadata:
            users = set(function.users(slot))
            accesses = {each for each in users if not _is_marker(each, slot)}
            if (
                accesses
                and all(_is_whole_access(each, slot) for each in accesses)
                and (_are_freezes(users) or _are_plain(accesses, reader))
            ):
                found.update(dict.fromkeys([slot, *users], slot))
    return found


def _is_marker(user: Instruction, slot: Instruction) -> bool:
    is_call = user.opcode == "call" and user.callee.startswith(("llvm.lifetime.start", "llvm.lifetime.end"))
    return is_call and user.operands.index(slot) == len(user.arguments) == len(user.operands) - 1


def _is_whole_access(access: Instruction, slot: Instruction) -> bool:
    form, layout = access.form, slot.function.module.layout
    if form.opcode not in ("load", "store") or layout is None:
        return False
    type = form.type if form.opcode == "load" else form.operand_types[0]
    if type is not slot.form.element or access.operands.index(slot) != (form.opcode == "store"):
        return False
    if not (type.scalar.bits or isinstance(type.scalar, PointerType)) or not layout.is_sized(type):
        return False
    return (form.align or layout.align(type)) <= (slot.form.align or layout.preferred_align(type))


def _are_plain(accesses: set[Instruction], reader: AnnotationReader) -> bool:
    """One type for all accesses cannot be at odds with itself."""
    said: set[Annotation] = set()
    for each in accesses:
        said.update(found for found in reader.of_instruction(each) if found.numbers is None)
    is_typed = all(each.name == "!tbaa" and reader.alias_metadata.path(each.node) for each in said)
    return is_typed and len(said) <= 1 and not any(each.flags for each in accesses)


def _are_freezes(users: set[Instruction]) -> bool:
    """Whether volatile stores and marked loads take turns in each block."""
    if any(each.flags != ("volatile",) for each in users):
        return False
    for block in {each.block for each in users}:
        own = [each for each in (block.instructions if block else ()) if each in users]
        kinds = [(each.opcode, FREEZE in each.metadata) for each in own]
        if kinds != [("store", False), ("load", True)] * (len(own) // 2):
            return False
    return True

"""Find the arguments for which a proof without undef says nothing about undef.

Poison is less defined than undef. So where the source does the same with both, the proof for poison covers
undef.
"""

from __future__ import annotations

from collections.abc import Iterator

from ...assumptions import NO_POISON, NO_UNDEF
from ...ir import Function, Instruction, Value
from .annotations import named
from .pair import ModulePair
from .reading import AnnotationReader

# The operand that is the address, which matters only if some lane is on.
_MASKED = {"load": 1, "expandload": 1, "store": 2, "compressstore": 2}


def arguments_where_undef_matters(before: Function, modules: ModulePair) -> frozenset[int]:
    """Their positions in the source, counted from 0."""
    if NO_UNDEF in modules.assumed:
        return frozenset()
    header, found = modules.readers[0].of_function(before), set()
    for at, argument in enumerate(before.arguments):
        if named(header, "noundef", "dereferenceable", "dereferenceable_or_null", "byval", position=at + 1):
            continue
        uses = list(_uses(modules.readers[0], before, argument))
        is_like_poison = NO_POISON not in modules.assumed and all(is_fatal for _, is_fatal in uses)
        if not is_like_poison and not any(is_fatal and _is_sure(user) for user, is_fatal in uses):
            found.add(at)
    return frozenset(found)


def _uses(reader: AnnotationReader, function: Function, root: Value) -> Iterator[tuple[Instruction, bool]]:
    """Those of a value and of the addresses that are made from it, with whether undef is undefined there."""
    values, seen = [root], {root}
    for value in values:
        for user in function.users(value):
            positions = [at for at, each in enumerate(user.operands) if each is value]
            is_address = user.opcode == "getelementptr" and positions == [0] and not user.type.lanes
            is_copy = user.opcode == "phi" or (user.opcode == "bitcast" and not user.type.scalar.bits)
            if (is_address or is_copy) and not any(user.flags if is_copy else ()):
                values += [user] * (user not in seen)
                seen.add(user)
            else:
                yield user, all(_is_fatal(reader, user, at) for at in positions)


def _is_fatal(reader: AnnotationReader, user: Instruction, position: int) -> bool:
    if user.form.call is None:
        return (user.opcode, position) in (
            ("load", 0),
            ("store", 1),
            ("cmpxchg", 0),
            ("atomicrmw", 0),
            ("br", 0),
            ("switch", 0),
        )
    is_masked = any(
        f"{user.callee}.".startswith(f"llvm.masked.{name}.") and position == at
        for name, at in _MASKED.items()
    )
    return is_masked or bool(position and named(reader.of_instruction(user), "noundef", position=position))


def _is_sure(user: Instruction) -> bool:
    """Whether every execution gets to an instruction before the world can see anything."""
    entry = user.function.blocks[0]
    earlier = entry.instructions[: entry.instructions.index(user) + 1] if user.block is entry else None
    return earlier is not None and not any(
        (each.form.call and not each.callee.startswith(("llvm.lifetime.", "llvm.dbg.")))
        or "volatile" in each.flags
        for each in earlier
    )

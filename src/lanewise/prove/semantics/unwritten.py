"""Find the allocas from which a function may read undef: bytes that it has not written, or has written with
undef."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from ...analysis.control_flow import reverse_post_order
from ...ir import Block, Constant, DataLayout, Function, Instruction, Int, StructType, Type, Value
from ..limits import check_limits
from .escapes import Escapes

_ALL = -1
"""Bytes of an alloca are the bits of an integer."""
_MAX_SIZE = 1 << 16
_UNDEF = re.compile(r"\bundef\b")
_COPIES = ("llvm.memcpy.", "llvm.memmove.")
_STORES = ("llvm.masked.store.", "llvm.masked.scatter.", "llvm.masked.compressstore.")


def allocas_read_undef(
    function: Function, escapes: Escapes, undef_arguments: Iterable[Value], ignored: Container[Instruction]
) -> set[Value]:
    """The loads that are `ignored` give poison for what is in an alloca."""
    layout = function.module.layout
    allocas = [each for each in function.instructions if each.opcode == "alloca"]
    found: set[Value] = set()
    if not allocas or layout is None:
        return found
    order = reverse_post_order(function)
    sources = [*undef_arguments, *filter(_has_undef_operand, function.instructions)]
    loose: set[Value] = set()
    while True:
        _spread(function, sources, loose)
        sources = []
        for alloca in allocas:
            if alloca not in found and (
                reads := _WrittenBytes(alloca, escapes, layout, loose, ignored).undef_reads(order)
            ):
                found.add(alloca)
                sources += reads
        if not sources:
            return found - escapes.slots.keys()


def _has_undef_operand(instruction: Instruction) -> bool:
    operands = instruction.operands
    return any(isinstance(each, Constant) and _UNDEF.search(each.ref) for each in operands)


def _spread(function: Function, sources: list[Value], loose: set[Value]) -> None:
    """Add what may be undef, and the instructions that may store it."""
    pending = list(sources)
    for value in pending:
        is_settled = isinstance(value, Instruction) and (
            value.opcode == "freeze" or "noundef" in value.metadata
        )
        if value not in loose and not is_settled:
            loose.add(value)
            pending += [each for each in function.users(value) if each.opcode != "load"]


class _WrittenBytes:
    """Which bytes of one alloca surely hold no undef."""

    def __init__(
        self,
        alloca: Instruction,
        escapes: Escapes,
        layout: DataLayout,
        loose: set[Value],
        ignored: Container[Instruction],
    ) -> None:
        self.ignored = ignored
        self.alloca = alloca
        self.layout = layout
        self.loose = loose
        self.uses = escapes.uses(alloca)
        self.escapes = escapes
        self.offsets = self._offsets()
        element = alloca.form.element
        is_known = element is not None and not alloca.operands and layout.is_sized(element)
        self.whole = self._bytes(alloca, layout.size(element)) if element and is_known else _ALL

    def _offsets(self) -> dict[Value, int]:
        """Of the pointers that are a constant distance into it."""
        found: dict[Value, int] = {self.alloca: 0}
        pointers: list[Value] = [self.alloca]
        for pointer in pointers:
            for user in self.alloca.function.users(pointer):
                is_address = user.opcode in ("bitcast", "getelementptr") and not user.type.lanes
                if is_address and user.operands[0] is pointer and (step := self._step(user)) is not None:
                    found[user] = found[pointer] + step
                    pointers.append(user)
        return found

    def _step(self, address: Instruction) -> int | None:
        type, total = address.form.element, 0
        for position, index in enumerate(address.operands[1:]):
            if not isinstance(index, Int) or type is None or not self.layout.is_sized(type):
                return None
            if position and isinstance(type, StructType):
                total += self.layout.field_offsets(type)[index.value]
                type = type.fields[index.value]
            else:
                type = type.parts[0] if position else type
                total += index.signed * self.layout.size(type)
        return total

    def _bytes(self, pointer: Value, size: int | None) -> int:
        """Those of an access; all if they are not known."""
        offset = self.offsets.get(pointer, -1)
        return (1 << size) - 1 << offset if size is not None and 0 <= offset <= _MAX_SIZE - size else _ALL

    def _size(self, type: Type) -> int | None:
        return self.layout.store_size(type) if self.layout.is_sized(type) else None

    def undef_reads(self, order: list[Block]) -> list[Value]:
        function = self.alloca.function
        users = {user for each in self.uses.derived for user in function.users(each)}
        if self.uses.leaks:
            users.update([each for each in function.instructions if each.form.call])
        steps: dict[Block | None, list[Instruction]] = {each.block: [] for each in (self.alloca, *users)}
        for block in order:
            if block in steps:
                steps[block] = [each for each in block.instructions if each in users or each is self.alloca]
        entries, reads, is_stable = {order[0]: _ALL}, dict[Value, None](), False
        while not is_stable:
            check_limits()
            is_stable = True
            for block in order:
                written = entries[block]
                for each in steps.get(block, ()):
                    if self._read_by(each) & self.whole & ~written:
                        reads[each] = None
                    written = self._after(each, written)
                for later in block.successors:
                    if later not in entries or entries[later] & ~written:
                        entries[later], is_stable = entries.get(later, _ALL) & written, False
        return list(reads)

    def _read_by(self, user: Instruction) -> int:
        derived, name = self.uses.derived, user.callee
        if user.opcode == "load":
            is_idle = "noundef" in user.metadata or user in self.ignored
            return self._bytes(user.operands[0], self._size(user.type)) * (not is_idle)
        if name.startswith(_COPIES):
            return self._bytes(user.arguments[1], _length(user)) * (user.arguments[1] in derived)
        only_writes = name.startswith(("llvm.lifetime.", "llvm.prefetch", "llvm.memset.", *_STORES))
        is_read = user.opcode in ("atomicrmw", "cmpxchg") or (name.startswith("llvm.") and not only_writes)
        return _ALL * (is_read and not derived.isdisjoint(user.operands))

    def _after(self, user: Instruction, written: int) -> int:
        name, is_loose = user.callee, user in self.loose
        if user is self.alloca or name.startswith("llvm.lifetime."):
            return 0 if user is self.alloca or user.arguments[-1] in self.uses.derived else written
        if user.opcode == "store":
            stored, pointer = user.operands
            size = self._size(stored.type)
            has_padding = bool(stored.type.parts and not stored.type.lanes)
            is_loose = has_padding or stored in self.loose or (isinstance(stored, Constant) and is_loose)
        elif name.startswith(("llvm.memset.", *_COPIES)):
            pointer, size = user.arguments[0], _length(user)
        elif user.form.call and not name.startswith("llvm."):
            # Memory after a call holds no undef.
            return _ALL if self.escapes.may_reach(user, self.alloca) else written
        else:
            writes = user.form.call or user.opcode in ("atomicrmw", "cmpxchg")
            return 0 if is_loose and writes and not self.uses.derived.isdisjoint(user.operands) else written
        if pointer not in self.uses.derived:
            return written
        touched = self._bytes(pointer, size)
        return written & ~touched if is_loose else written | max(touched, 0)


def _length(call: Instruction) -> int | None:
    length = call.arguments[2] if len(call.arguments) > 2 else None
    return length.value if isinstance(length, Int) else None

"""Find the allocas from which a function may read undef: bytes that it has not written, or has written with
undef."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from ...analysis.control_flow import reverse_post_order
from ...ir import (
    Block,
    Bytes,
    Constant,
    DataLayout,
    Function,
    GlobalVariable,
    Instruction,
    Int,
    StructType,
    Type,
    Value,
)
from ..limits import check_limits
from .digests import Digests
from .escapes import Escapes
from .scratch import address_choice

_ALL = -1
"""Bytes of an alloca are the bits of an integer."""
_MAX_SIZE = 1 << 16
_UNDEF = re.compile(r"\bundef\b")
_COPIES = ("llvm.memcpy.", "llvm.memmove.")
_STORES = ("llvm.masked.store.", "llvm.masked.scatter.", "llvm.masked.compressstore.")


def allocas_read_undef(
    function: Function,
    escapes: Escapes,
    digests: Digests,
    undef_arguments: Iterable[Value],
    scratch: Container[Instruction],
) -> set[Value]:
    """The `scratch` loads give poison where their lane is off."""
    layout = function.module.layout
    allocas = [each for each in function.instructions if each.opcode == "alloca"]
    found: set[Value] = set()
    if not allocas or layout is None:
        return found
    order = reverse_post_order(function)
    tables = _tables_with_undef(function, digests)
    sources = [*undef_arguments, *filter(_has_undef_operand, function.instructions)]
    for user in function.instructions if tables else ():
        constants = [each for each in user.operands if isinstance(each, Constant)]
        sources += [user] * any(not tables.isdisjoint(digests.symbols_in(each)) for each in constants)
    loose: set[Value] = set()
    while True:
        _spread(function, sources, loose, through_loads=bool(tables))
        known = len(loose)
        for alloca in allocas:
            if reads := _WrittenBytes(alloca, escapes, layout, loose, scratch).undef_reads(order):
                found.add(alloca)
                _spread(function, reads, loose, through_loads=bool(tables))
        if len(loose) == known:
            return found - escapes.slots.keys()


def _tables_with_undef(function: Function, digests: Digests) -> set[str]:
    """The constants that it names, directly or through others, and that lead to an undef."""
    refs, has_undef = list(digests.symbols_in(function)), False
    tables: set[str] = set()
    for ref in refs:
        symbol = function.module.symbols.get(ref)
        if isinstance(symbol, GlobalVariable) and ref not in tables and symbol.definition.kind == "constant":
            initializer = symbol.definition.initializer
            if initializer is not None and not isinstance(initializer, Bytes):
                tables.add(ref)
                refs += digests.symbols_in(initializer)
                has_undef |= bool(_UNDEF.search(initializer.ref))
    return tables if has_undef else set()


def _has_undef_operand(instruction: Instruction) -> bool:
    operands = instruction.operands
    return any(isinstance(each, Constant) and _UNDEF.search(each.ref) for each in operands)


def _spread(function: Function, sources: list[Value], loose: set[Value], through_loads: bool) -> None:
    """Add what may be undef, and the instructions that may store it. An address may stand for a table."""
    pending = list(sources)
    for value in pending:
        is_settled = isinstance(value, Instruction) and (
            value.opcode == "freeze" or "noundef" in value.metadata
        )
        if value not in loose and not is_settled:
            loose.add(value)
            pending += [each for each in function.users(value) if through_loads or each.opcode != "load"]


class _WrittenBytes:
    """Which bytes of one alloca surely hold no undef."""

    def __init__(
        self,
        alloca: Instruction,
        escapes: Escapes,
        layout: DataLayout,
        loose: set[Value],
        scratch: Container[Instruction],
    ) -> None:
        self.scratch = () if escapes.escapes(alloca) else scratch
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
            users.update(self.escapes.indirect_users)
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
                    if self.whole & ~written and self._read_by(each) & self.whole & ~written:
                        reads[each] = None
                    written = self._after(each, written)
                for later in block.successors:
                    if later not in entries or entries[later] & ~written:
                        entries[later], is_stable = entries.get(later, _ALL) & written, False
        return list(reads)

    def _read_by(self, user: Instruction) -> int:
        name = user.callee
        if user.opcode == "load":
            choice = address_choice(user) if user in self.scratch else None
            pointer = choice.operands[1] if choice else user.operands[0]
            return self._bytes(user.operands[0], self._size(user.type)) * self._may_access(user, [pointer])
        if name.startswith(_COPIES):
            return self._bytes(user.arguments[1], _length(user)) * self._may_access(user, user.arguments[1:2])
        if user.form.call and not name.startswith("llvm."):
            # One that is given a pointer and cannot keep or use it is given a copy, as for `byval`.
            return _ALL * (user not in self.uses.calls and not self.uses.derived.isdisjoint(user.operands))
        only_writes = name.startswith(("llvm.lifetime.", "llvm.prefetch", "llvm.memset.", *_STORES))
        is_read = user.opcode in ("atomicrmw", "cmpxchg") or (name.startswith("llvm.") and not only_writes)
        return _ALL * (is_read and self._may_access(user, user.operands))

    def _may_access(self, user: Instruction, pointers: Iterable[Value]) -> bool:
        return self.escapes.may_access(user, pointers, self.alloca)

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
            # What a callee may write holds no undef afterwards.
            return _ALL if written == _ALL or self.escapes.may_overwrite(user, self.alloca) else written
        else:
            writes = user.form.call or user.opcode in ("atomicrmw", "cmpxchg")
            return 0 if is_loose and writes and self._may_access(user, user.operands) else written
        if pointer not in self.uses.derived:
            return 0 if is_loose and self._may_access(user, [pointer]) else written
        touched = self._bytes(pointer, size)
        return written & ~touched if is_loose else written | max(touched, 0)


def _length(call: Instruction) -> int | None:
    length = call.arguments[2] if len(call.arguments) > 2 else None
    return length.value if isinstance(length, Int) else None

"""Where the address of an alloca, or a pointer argument, gets to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ...analysis.control_flow import Dominators
from ...ir import Block, Constant, Function, Instruction, Int, Null, Value
from ...ir.opcodes import CASTS, INTEGER_BINARY, LANE_MOVES
from ..limits import check_limits
from .annotations import Annotation, named
from .callees import Callees
from .memory_effects import (
    ADDRESS,
    ANY_CAPTURE,
    BY_RETURNING,
    NULLNESS,
    WRITING,
    access_through,
    captures_of,
    effects_of,
    elsewhere,
)
from .slots import find_slots

_CARRIERS = (
    CASTS - {"addrspacecast", "sitofp", "uitofp"}
    | INTEGER_BINARY
    | LANE_MOVES
    | {"getelementptr", "select", "phi", "freeze", "extractvalue", "insertvalue"}
)
# By the start of an intrinsic's name, the arguments that it only uses as addresses.
_ADDRESSES = {
    "llvm.lifetime.": (0, 1),
    "llvm.memcpy.": (0, 1),
    "llvm.memmove.": (0, 1),
    "llvm.memset.": (0,),
    "llvm.prefetch": (0,),
    "llvm.masked.load.": (0,),
    "llvm.masked.gather.": (0,),
    "llvm.masked.expandload.": (0,),
    "llvm.masked.store.": (1,),
    "llvm.masked.scatter.": (1,),
    "llvm.masked.compressstore.": (1,),
    "llvm.experimental.vector.histogram.": (0,),
}
_PAGE = 4096
_MAX_COPIED = 256
_EVERYTHING = ANY_CAPTURE | ANY_CAPTURE << BY_RETURNING


@dataclass
class PointerUses:
    derived: set[Value]
    """The values that may be based on it, itself among them."""
    captured: int = 0
    """The components that may outlive the function, as for `captures`."""
    leaks: list[Instruction] = field(default_factory=list)
    """Those after which unknown code may have it."""
    is_partly_captured: bool = False
    """Whether some call may keep it only to read through it."""
    calls: set[Instruction] = field(default_factory=set)
    """Those that are given it, other than to copy from it and other than intrinsics that only access it."""


class Escapes:
    def __init__(self, function: Function, callees: Callees) -> None:
        self.slots = find_slots(function, callees.reader_of(function))
        self.shares_mixed = False
        """Whether an alloca counts as escaping if a PHI chooses between it and another object."""
        self._function = function
        self._callees = callees
        self._uses: dict[Value, PointerUses] = {}
        self._later: dict[Block, set[Block]] = {}

    @cached_property
    def freed(self) -> set[Value]:
        """The allocas that `llvm.stackrestore` may free without being given their address."""
        instructions = self._function.instructions
        saves = [each for each in instructions if each.callee.startswith("llvm.stacksave")]
        first = next(
            (at for at, each in enumerate(instructions) if each in saves[:1] or each.is_terminator), 0
        )
        return {each for each in instructions[first:] if each.opcode == "alloca"} if saves else set()

    @cached_property
    def escaping_allocas(self) -> list[Instruction]:
        return [
            each
            for each in self._function.instructions
            if each.opcode == "alloca" and each not in self.slots and self.escapes(each)
        ]

    def escapes(self, root: Value) -> bool:
        """Whether a pointer into an alloca or a `byval` copy is stored, passed or returned, even as a
        number."""
        uses = self.uses(root)
        is_mixed = self.shares_mixed and any(_mixes(each, uses.derived) for each in uses.derived)
        return bool(uses.leaks or uses.calls) or root in self.freed or is_mixed

    def has_lifetime(self, alloca: Value) -> bool:
        """Whether it is dead until a `llvm.lifetime.start`."""
        users = [user for each in self.uses(alloca).derived for user in self._function.users(each)]
        return any(user.callee.startswith("llvm.lifetime.start") for user in users)

    def may_reach(self, call: Instruction, root: Value) -> bool:
        """Whether a callee may get at an alloca or a `byval` copy."""
        uses = self.uses(root)
        return (
            call in uses.calls
            or root in self.freed
            or any(self._may_precede(each, call) for each in uses.leaks)
        )

    def may_overwrite(self, call: Instruction, root: Value) -> bool:
        """Whether a callee is sure to have an alloca's address, and is allowed to write through it."""
        uses, said = self.uses(root), self._callees.said_of(call)
        given = [at for at, each in enumerate(call.operands) if at and each in uses.derived]
        if any(access_through(said, at) & WRITING and not named(said, "byval", position=at) for at in given):
            return True
        if uses.is_partly_captured or not elsewhere(effects_of(said)) & WRITING:
            return False
        return any(self._dominates(each, call) for each in uses.leaks)

    def may_access(self, user: Instruction, pointers: Iterable[Value], root: Value) -> bool:
        """Whether one of some operands may point into an alloca, even by way of memory or of a callee."""
        uses = self.uses(root)
        return any(
            each in uses.derived or (uses.leaks and each in self._handed_in and self.may_reach(user, root))
            for each in pointers
        )

    @cached_property
    def indirect_users(self) -> set[Instruction]:
        """Those that may access an alloca, once it has leaked, by a pointer that is not derived from it."""
        users = {user for each in self._handed_in for user in self._function.users(each)}
        return {each for each in users if each.opcode not in _CARRIERS and each not in self.slots}

    @cached_property
    def _handed_in(self) -> set[Value]:
        """The values that may be based on a pointer which is loaded, returned or made from a number."""
        found: set[Value] = set()
        for each in self._function.instructions:
            is_new = each.opcode == "inttoptr" or not (each.opcode in _CARRIERS or each.opcode == "alloca")
            if is_new and each not in found and each not in self.slots and not each.type.scalar.bits:
                found |= self.uses(each).derived
        return found

    @cached_property
    def _positions(self) -> dict[Instruction, int]:
        return {each: at for at, each in enumerate(self._function.instructions)}

    @cached_property
    def _dominators(self) -> Dominators:
        return Dominators(self._function)

    def _dominates(self, one: Instruction, other: Instruction) -> bool:
        assert one.block is not None and other.block is not None
        if one.block is other.block:
            return self._positions[one] < self._positions[other]
        return self._dominators.dominates(one.block, other.block)

    def _may_precede(self, one: Instruction, other: Instruction) -> bool:
        block = one.block
        assert block is not None
        if block not in self._later:
            later = list(dict.fromkeys(block.successors))
            reached = self._later[block] = set(later)
            for each in later:
                fresh = [successor for successor in each.successors if successor not in reached]
                reached.update(fresh)
                later += fresh
        if other.block in self._later[block]:
            return True
        return other.block is block and self._positions[one] <= self._positions[other]

    def uses(self, root: Value) -> PointerUses:
        if root not in self._uses:
            found = self._uses[root] = PointerUses({root})
            is_alloca = isinstance(root, Instruction) or "byval" in getattr(root, "attributes", ())
            pending = [root]
            while pending:
                check_limits()
                value = pending.pop()
                for user in self._function.users(value):
                    carriers = self._carriers(user, value, is_alloca)
                    if carriers is None or user.opcode in ("ptrtoint", "ptrtoaddr"):
                        self._record(found, user, value, root)
                    fresh = [each for each in carriers or () if each not in found.derived]
                    found.derived.update(fresh)
                    pending += fresh
        return self._uses[root]

    def _carriers(self, user: Instruction, value: Value, of_alloca: bool) -> list[Instruction] | None:
        """The values that a user hands a pointer on to, if that is all it does."""
        if user.opcode in _CARRIERS:
            return [] if of_alloca and _keeps_only_low_bits(user) else [user]
        slot = self.slots.get(user)
        if slot is None or user.opcode != "store" or user.operands[0] is not value:
            return None
        return [each for each in self._function.users(slot) if each.opcode == "load"]

    def _record(self, found: PointerUses, user: Instruction, value: Value, root: Value) -> None:
        if user.opcode in ("ptrtoint", "ptrtoaddr"):
            found.captured |= _EVERYTHING
        elif user.opcode == "icmp":
            is_test = value is root and any(isinstance(each, Null) for each in user.operands)
            found.captured |= _both(NULLNESS if is_test and user.form.predicate in ("eq", "ne") else ADDRESS)
        elif _only_addresses(user, value):
            found.captured |= _both(ADDRESS) * ("volatile" in user.flags)
        elif user.opcode in ("call", "invoke"):
            said = self._callees.said_of(user)
            for position, operand in enumerate(user.operands):
                if operand is value and not copied_size(said, position):
                    allowed = captures_of(said, position) >> BY_RETURNING if position else 0
                    found.captured |= _both(allowed)
                    found.is_partly_captured |= allowed & ~ADDRESS not in (0, ANY_CAPTURE & ~ADDRESS)
                    found.calls.add(user)
                    found.leaks += [user] * bool(allowed & ~ADDRESS)
        else:
            found.captured |= ANY_CAPTURE << BY_RETURNING if user.opcode == "ret" else _EVERYTHING
            found.leaks.append(user)


def _mixes(value: Value, derived: set[Value]) -> bool:
    is_phi = isinstance(value, Instruction) and value.opcode == "phi" and not value.type.scalar.bits
    return isinstance(value, Instruction) and is_phi and not derived.issuperset(value.operands[::2])


def _both(components: int) -> int:
    return components | components << BY_RETURNING


def copied_size(annotations: Iterable[Annotation], position: int) -> int:
    """How many bytes a `byval` argument passes, if they are few enough to compare one by one; else 0."""
    words = [each.value.split()[0] for each in named(annotations, "byval", position=position) if position]
    return int(words[0]) if words and words[0].isdigit() and int(words[0]) <= _MAX_COPIED else 0


def _keeps_only_low_bits(user: Instruction) -> bool:
    return user.opcode == "and" and any(isinstance(x, Int) and x.value < _PAGE for x in user.operands)


def _only_addresses(user: Instruction, value: Value) -> bool:
    if user.opcode in ("load", "store"):
        return user.form.flags in ((), ("volatile",)) and (
            user.opcode == "load" or user.operands[0] is not value
        )
    if user.opcode != "call" or user.form.call is None or user.form.call.bundles:
        return False
    if user.callee.startswith("llvm.mem") and is_volatile_transfer(user):
        return False
    allowed = next((found for prefix, found in _ADDRESSES.items() if user.callee.startswith(prefix)), ())
    return bool(allowed) and all(at in allowed for at, each in enumerate(user.arguments) if each is value)


def is_volatile_transfer(call: Instruction) -> bool:
    last = call.arguments[-1] if call.arguments else None
    return not (isinstance(last, Constant) and last.ref == "false")

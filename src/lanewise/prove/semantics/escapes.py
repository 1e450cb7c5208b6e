"""Which allocas keep their address to themselves, and which have lifetime markers."""

from __future__ import annotations

from ...ir import Constant, Function, Instruction, Int, Value
from ...ir.opcodes import CASTS, INTEGER_BINARY, LANE_MOVES
from ..limits import check_limits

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


class Escapes:
    """No pointer into an alloca outside `escaping` is ever stored, passed or returned, even as a number."""

    def __init__(self, function: Function) -> None:
        self.escaping: set[Instruction] = set()
        self.marked: set[Instruction] = set()
        """Those that are dead until a `llvm.lifetime.start`."""
        saves = [each for each in function.instructions if each.callee.startswith("llvm.stacksave")]
        is_saved = False
        for instruction in function.instructions:
            is_saved = is_saved or (bool(saves) and (instruction is saves[0] or instruction.is_terminator))
            if instruction.opcode == "alloca":
                self._follow(function, instruction)
                if is_saved:
                    # `llvm.stackrestore` may free it without being given its address.
                    self.escaping.add(instruction)

    def _follow(self, function: Function, alloca: Instruction) -> None:
        reached, pending = {alloca}, [alloca]
        while pending:
            check_limits()
            value = pending.pop()
            for user in function.users(value):
                if user.callee.startswith("llvm.lifetime.start"):
                    self.marked.add(alloca)
                if user.opcode in _CARRIERS:
                    if user not in reached and not _keeps_only_low_bits(user):
                        reached.add(user)
                        pending.append(user)
                elif not _only_addresses(user, value):
                    self.escaping.add(alloca)


def _keeps_only_low_bits(user: Instruction) -> bool:
    return user.opcode == "and" and any(isinstance(x, Int) and x.value < _PAGE for x in user.operands)


def _only_addresses(user: Instruction, value: Value) -> bool:
    if user.opcode in ("load", "store"):
        return user.form.flags in ((), ("volatile",)) and (
            user.opcode == "load" or user.operands[0] is not value
        )
    if user.opcode != "call" or user.form.call is None or user.form.call.bundles:
        return user.opcode == "icmp"
    arguments = user.arguments
    if user.callee.startswith("llvm.mem") and is_volatile_transfer(user):
        return False
    allowed = next((found for prefix, found in _ADDRESSES.items() if user.callee.startswith(prefix)), ())
    return bool(allowed) and all(at in allowed for at, each in enumerate(arguments) if each is value)


def is_volatile_transfer(call: Instruction) -> bool:
    last = call.arguments[-1] if call.arguments else None
    return not (isinstance(last, Constant) and last.ref == "false")

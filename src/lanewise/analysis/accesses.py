"""What one instruction does to the memory at one of its operands."""

from __future__ import annotations

from ..intrinsics.generic.masked import masked_call
from ..intrinsics.gpu.genx_memory import genx_access
from ..ir import Constant, Int
from ..ir.names import split_intrinsic_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import DataLayout, Instruction, Type, Value

    RangeOf = Callable[[Value, Instruction], tuple[int, int]]

_COPIES = ("memcpy", "memcpy.inline", "memmove")
_FILLS = ("memset", "memset.inline")
ESCAPES = "its address escapes"


class Obstacle(Exception):
    """An instruction that cannot be accounted for, and why."""

    def __init__(self, instruction: Instruction, reason: str) -> None:
        super().__init__(reason)
        self.instruction = instruction
        self.reason = reason


class Unbounded(Obstacle):
    """An obstacle that narrower ranges might remove."""


class Access:
    """An instruction touches at most the bytes from `start` up to `end`, counted from its operand."""

    __slots__ = ("instruction", "operand", "kind", "start", "end", "align", "needed_align")

    def __init__(self, instruction: Instruction, operand: int, kind: str, end: int, align: int) -> None:
        self.instruction = instruction
        self.operand = operand
        self.kind = kind
        """`load`, `store`, `copy` or `fill` if it touches exactly those bytes and may do so in parts;
        `lifetime` for a marker; `loose` for all that is done through its result; otherwise `whole`."""
        self.start = 0
        self.end = end
        self.align = align
        """What it claims of the address."""
        self.needed_align = 1
        """The least alignment with which it still works."""


def access_of(user: Instruction, operand: int, layout: DataLayout, range_of: RangeOf) -> Access:
    """Raises Obstacle unless the operand is only an address to access."""
    opcode = user.opcode
    if opcode == "call" and user.callee.startswith("llvm."):
        return _intrinsic_access(user, operand, layout, range_of)
    if opcode not in ("load", "store", "atomicrmw", "cmpxchg") or operand != (opcode == "store"):
        raise Obstacle(user, "its address is compared" if opcode == "icmp" else ESCAPES)
    form = user.form
    type = form.type if opcode == "load" else form.operand_types[opcode != "store"]
    size = _size(user, type, layout)
    is_atomic = opcode not in ("load", "store") or "atomic" in form.flags
    kind = opcode if form.is_simple_access and not is_atomic else "whole"
    access = Access(user, operand, kind, size, form.align or (size if is_atomic else layout.align(type)))
    if kind == "whole":
        access.needed_align = min(access.align, 1 << (size - 1).bit_length())
    return access


def _size(user: Instruction, type: Type, layout: DataLayout) -> int:
    if not layout.is_sized(type):
        raise Obstacle(user, "an access has no fixed size")
    return layout.store_size(type)


def _intrinsic_access(call: Instruction, operand: int, layout: DataLayout, range_of: RangeOf) -> Access:
    base, site, arguments, index = (
        split_intrinsic_name(call.callee)[0],
        call.form.call,
        call.arguments,
        operand - 1,
    )
    if site is None or site.bundles or not 0 <= index < len(arguments):
        raise Obstacle(call, ESCAPES)
    if base in ("lifetime.start", "lifetime.end") and index == len(arguments) - 1:
        size = arguments[0]
        return Access(call, operand, "lifetime", size.value if isinstance(size, Int) else 1 << 64, 1)
    if (base in _COPIES or base in _FILLS) and len(arguments) == 4 and index <= (base in _COPIES):
        least, most = range_of(arguments[2], call)
        if least < 0:
            raise Unbounded(call, "the length of an access has no known bound")
        is_exact = least == most and isinstance(arguments[3], Int) and not arguments[3].value
        kind = "whole" if not is_exact else "copy" if base in _COPIES else "fill"
        return Access(call, operand, kind, most, site.argument_alignment(index))
    return _masked_access(call, operand, layout) or _genx_access(call, operand, layout, range_of)


def _masked_access(call: Instruction, operand: int, layout: DataLayout) -> Access | None:
    masked = masked_call(call)
    if masked is None or masked.pointer_index != operand - 1:
        return None
    type = masked.data.type
    size = _size(call, type.scalar if masked.is_scattered else type, layout)
    if masked.is_packed:
        # These may step by the size of an array element, which can exceed that of a lane.
        size = type.lanes * layout.size(type.scalar)
    access = Access(call, operand, "whole", size, masked.align or layout.align(type.scalar))
    if masked.operation == "histogram":
        access.needed_align = access.align
    lanes = masked.mask.members() if isinstance(masked.mask, Constant) else None
    bits = layout.bits(type.scalar)
    if lanes and not masked.is_scattered and bits == 8 * layout.size(type.scalar):
        on = [at for at, lane in enumerate(lanes) if not isinstance(lane, Int) or lane.value] or [0]
        first, last = (0, len(on) - 1) if masked.is_packed else (on[0], on[-1])
        access.start, access.end = first * bits // 8, (last + 1) * bits // 8
    return access


def _genx_access(call: Instruction, operand: int, layout: DataLayout, range_of: RangeOf) -> Access:
    found = genx_access(call, layout)
    if found is None or operand - 1 not in found.addresses:
        raise Obstacle(call, ESCAPES)
    access = Access(call, operand, "whole", found.size, found.align)
    access.needed_align = found.align
    for index in found.addresses:
        if index != operand - 1:
            low, high = range_of(call.arguments[index], call)
            access.start, access.end = access.start + low, access.end + high
    return access

"""Every use of the memory of an alloca, each at a byte offset: a constant plus multiples of run-time indices.

GEPs and pointer casts are followed exactly, so their types need not match the alloca's. Past a `ptrtoint`,
PHI, select or lane move, an address is only known to stay within some distance of the pointer it came from.
All that is done through such *loose* addresses makes one use of that pointer.
"""

from __future__ import annotations

from ..ir import Constant, Instruction, Int, IntType, PointerType, StructType, Undef
from ..ir.opcodes import LANE_MOVES
from ..ir.types import member_type
from .accesses import ESCAPES, Access, Obstacle, access_of
from .ranges import Ranges, constant_range

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import DataLayout, Function, Value

_MAX_TERMS = 8
# Finding and replacing each operand of a PHI takes a sweep over all of them.
_MAX_EDGES = 256
_MERGES = LANE_MOVES | {"phi", "select"}
_MOVED = {"select": (1, 2), "extractelement": (0,), "insertelement": (0, 1), "shufflevector": (0, 1)}
_LOOSENING = _MERGES | {"ptrtoint"}
_LOOSE_STEPS = _LOOSENING | {"inttoptr", "add", "or", "getelementptr", "bitcast"}


class ScaledIndex:
    """`stride` bytes for each unit of `index`, added to an address whose constant part was then `anchor`."""

    __slots__ = ("index", "stride", "anchor", "is_anchored")

    def __init__(self, index: Value, stride: int, anchor: int, is_anchored: bool) -> None:
        self.index = index
        self.stride = stride
        self.anchor = anchor
        self.is_anchored = is_anchored
        """False if it may be `a[i - 3]` written as `(a - 3)[i]`, from which LLVM drops `inbounds`."""


class Address:
    __slots__ = ("offset", "terms")

    def __init__(self, offset: int, terms: tuple[ScaledIndex, ...]) -> None:
        self.offset = offset
        self.terms = terms


class AllocaUses:
    """`addresses` has the alloca and each pointer that follows exactly from it, each after its source.

    `uses` has what is done with those. `loose` has the loose addresses, and `loose_accesses` what is done
    with them.
    """

    __slots__ = ("addresses", "uses", "loose", "loose_accesses")

    def __init__(self, alloca: Instruction) -> None:
        self.addresses = {alloca: Address(0, ())}
        self.uses: list[tuple[Instruction, Access]] = []
        self.loose: dict[Instruction, Access] = {}
        """For each, the bytes that are touched through it, and the alignments that this needs and claims."""
        self.loose_accesses: list[Access] = []


class Addresses:
    """Answers for the allocas of one function."""

    __slots__ = ("_function", "_layout", "_ranges")

    def __init__(self, function: Function, layout: DataLayout) -> None:
        self._function = function
        self._layout = layout
        self._ranges: Ranges | None = None

    def range_of(self, value: Value, user: Instruction) -> tuple[int, int]:
        if isinstance(value, Constant):
            return constant_range(value)
        if self._ranges is None:
            self._ranges = Ranges(self._function)
        return self._ranges.of(value, user.block or self._function.blocks[0])

    def sharpen(self) -> bool:
        """Spend more on ranges from now on. False if that cannot change any answer so far."""
        return self._ranges is not None and self._ranges.sharpen()

    def memory_of(self, alloca: Instruction) -> AllocaUses:
        """Raises Obstacle if some use cannot be accounted for."""
        memory, pointers = AllocaUses(alloca), [alloca]
        for pointer in pointers:
            for user, operand in self._uses(pointer):
                opcode = user.opcode
                if opcode in ("getelementptr", "bitcast", "addrspacecast"):
                    memory.addresses[user] = self._follow(user, memory.addresses[pointer], alloca)
                    pointers.append(user)
                elif opcode in _LOOSENING:
                    self._trace(user, memory, address_space(alloca))
                    memory.uses.append((pointer, self._through(user, operand, memory.loose[user])))
                else:
                    memory.uses.append((pointer, access_of(user, operand, self._layout, self.range_of)))
        return memory

    def _uses(self, value: Value) -> list[tuple[Instruction, int]]:
        users = self._function.users(value)
        for user in users:
            if user.opcode in ("call", "invoke") and not user.callee.startswith("llvm."):
                # The commonest obstacle, found without decoding anything.
                raise Obstacle(user, ESCAPES)
            if user.opcode == "phi" and len(user.operands) > 2 * _MAX_EDGES:
                raise Obstacle(user, f"its address enters a PHI with more than {_MAX_EDGES} edges")
        return [(user, at) for user in users for at, operand in enumerate(user.operands) if operand is value]

    def _follow(self, user: Instruction, base: Address, alloca: Instruction) -> Address:
        if user.opcode != "getelementptr":
            source = user.operands[0].type
            if user.type.lanes != source.lanes or not isinstance(user.type.scalar, PointerType):
                raise Obstacle(user, ESCAPES)
            if user.opcode == "addrspacecast" and address_space(user.operands[0]) != address_space(alloca):
                raise Obstacle(user, "its address changes address space twice")
            return base
        offset, terms, in_bounds = base.offset, base.terms, "inbounds" in user.form.flags
        for position, (constant, index, stride) in enumerate(self._offsets(user)):
            offset += constant
            if index is not None:
                terms += (ScaledIndex(index, stride, offset, in_bounds or position > 0),)
        if len(terms) > _MAX_TERMS:
            raise Obstacle(user, f"an address has more than {_MAX_TERMS} run-time indices")
        return Address(offset, terms)

    def _offsets(self, gep: Instruction) -> list[tuple[int, Value | None, int]]:
        """What each index of a GEP adds: a constant, and perhaps a value times a stride."""
        type, layout = gep.form.element, self._layout
        if type is None or not layout.is_sized(type):
            raise Obstacle(gep, "an offset has no fixed size")
        found: list[tuple[int, Value | None, int]] = []
        for position, index in enumerate(gep.operands[1:]):
            if position:
                field, outer = gep.form.indices[position - 1], type
                type = member_type(outer, field)
                if isinstance(outer, StructType):
                    # A vector here moves nothing, but makes the address a vector.
                    found.append((layout.field_offsets(outer)[field], index if index.type.lanes else None, 0))
                    continue
                if outer.lanes and layout.bits(type) != 8 * layout.size(type):
                    raise Obstacle(gep, "it indexes lanes that have no address of their own")
            size = layout.size(type)
            found.append((index.signed * size, None, 0) if isinstance(index, Int) else (0, index, size))
        return found

    def _trace(self, root: Instruction, memory: AllocaUses, space: int) -> None:
        """Add `root` and all that follows from it to `memory.loose`, each after its users."""
        stack, entered = [(root, False)], set()
        while stack:
            value, finished = stack.pop()
            if finished:
                memory.loose[value] = self._summarize(value, memory)
            elif value not in memory.loose:
                if value in entered:
                    raise Obstacle(value, "its address is carried around a loop")
                if value.opcode in ("ptrtoint", "inttoptr"):
                    pointer = value if value.opcode == "inttoptr" else value.operands[0]
                    if address_space(pointer) != space:
                        raise Obstacle(value, "its address is a number in another address space")
                entered.add(value)
                stack.append((value, True))
                stack += [(user, False) for user, _ in self._uses(value) if user.opcode in _LOOSE_STEPS]

    def _summarize(self, value: Instruction, memory: AllocaUses) -> Access:
        parts = []
        for user, operand in self._uses(value):
            if user.opcode in _LOOSE_STEPS:
                parts.append(self._through(user, operand, memory.loose[user]))
                continue
            access = access_of(user, operand, self._layout, self.range_of)
            if access.kind == "lifetime":
                raise Obstacle(user, "a lifetime marker is not on the alloca itself")
            memory.loose_accesses.append(access)
            parts.append(access)
        # The address itself must stay in bounds. One that nothing uses still points at some byte.
        whole = Access(value, 0, "whole", 0 if parts else 1, 1)
        for part in parts:
            whole.start, whole.end = min(whole.start, part.start), max(whole.end, part.end)
            whole.align = max(whole.align, part.align)
            whole.needed_align = max(whole.needed_align, part.needed_align)
        return whole

    def _through(self, step: Instruction, operand: int, after: Access) -> Access:
        """What is done with an operand of `step`, given what is done with its result."""
        access = Access(step, operand, "loose", after.end, after.align)
        access.needed_align = after.needed_align
        is_gep = step.opcode == "getelementptr" and operand == 0
        sums = self._partial_sums(step) if is_gep else [self._distance(step, operand)]
        low, high = sums[-1]
        if step.opcode == "or":
            # It sets the same bits as long as the address moves by a multiple of a larger power of two.
            low, access.needed_align = 0, max(access.needed_align, 1 << high.bit_length())
        access.start, access.end = after.start + low, after.end + high
        if "inbounds" in step.form.flags:
            # The GEP stays as it is, and is poison if it leaves its allocation after any one index.
            for low, high in sums:
                access.start, access.end = min(access.start, low), max(access.end, high)
        return access

    def _partial_sums(self, gep: Instruction) -> list[tuple[int, int]]:
        """How far a GEP can be from its base at first, and after each index."""
        sums = [(0, 0)]
        for constant, index, stride in self._offsets(gep):
            low, high = sums[-1]
            least, most = (0, 0) if index is None else self.range_of(index, gep)
            sums.append((low + constant + least * stride, high + constant + most * stride))
        return sums

    def _distance(self, step: Instruction, operand: int) -> tuple[int, int]:
        """How far the result of a step can be from its operand."""
        opcode, operands = step.opcode, step.operands
        if opcode in ("add", "or"):
            other = operands[1 - operand]
            if isinstance(other, Constant) and any(isinstance(each, Undef) for each in other.members() or ()):
                raise Obstacle(step, "an offset has an undefined lane")
            low, high = self.range_of(other, step)
            if opcode == "or" and low < 0:
                raise Obstacle(step, ESCAPES)
            return low, high
        if opcode in ("ptrtoint", "inttoptr"):
            pointer, number = (operands[0], step) if opcode == "ptrtoint" else (step, operands[0])
            if number.type.scalar.bits < self._layout.bits(pointer.type.scalar):
                raise Obstacle(step, "its address is truncated")
            return 0, 0
        if opcode == "bitcast":
            is_same = (step.type.lanes or 1) == (operands[0].type.lanes or 1)
            is_address = isinstance(step.type.scalar, (IntType, PointerType))
        else:
            is_same = opcode in _MERGES
            is_address = opcode == "phi" or operand in _MOVED.get(opcode, ())
        if not (is_same and is_address):
            raise Obstacle(step, ESCAPES)
        return 0, 0


def address_space(pointer: Value) -> int:
    type = pointer.type.scalar
    return type.address_space if isinstance(type, PointerType) else 0

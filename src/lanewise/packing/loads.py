"""How many lanes of a loaded vector may be loaded as one integer.

One poison byte makes the whole integer poison. That is exact only if it changes nothing: where the lanes meet
in one result anyway, where poison in any of them would be undefined behaviour, or where there is none.
"""

from __future__ import annotations

from ..analysis.effects import is_limited_load
from ..analysis.pointers import base_of
from ..ir import Builder, Constant, FloatType, Instruction, IntType, PointerType, Symbol
from ..ir.opcodes import BINARY, CASTS, COMPARES, DIVISIONS, INTEGER_BINARY
from .operations import numbers_of, short_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Block, Function, Value

ALL: Final = 1 << 30
_LANEWISE: Final = (BINARY - DIVISIONS) | CASTS | COMPARES | {"fneg", "phi"}
# By the short name of an intrinsic: how many neighbouring lanes of each argument make a lane of the result
# poison. 0 if one may not.
_MEETING: Final = {
    **dict.fromkeys(
        "abs ctpop bswap bitreverse smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat pavg pmulh.w "
        "pmulhu.w pmul.hr.sw uabd sabd uhadd shadd urhadd srhadd uqadd sqadd uqsub sqsub umull smull".split(),
        (1, 1),
    ),
    **dict.fromkeys("pmadd.wd pmadd.ub.sw uaddlp saddlp".split(), (2, 2)),
    **dict.fromkeys("pmovmskb ptestz uminv umaxv uaddv uaddlv".split(), (ALL, ALL)),
    **{f"vector.reduce.{each}": (ALL,) for each in "add mul and or xor smin smax umin umax".split()},
    "psad.bw": (8, 8),
    "pshuf.b": (0, 1),
    "tbl1": (0, 1),
}


def _meeting(user: Instruction, index: int) -> int:
    opcode = user.opcode
    if opcode == "call":
        found: tuple[int, ...] = _MEETING.get(short_name(user.callee), ())
        return found[index - 1] if 0 < index <= len(found) and ".mask." not in user.callee else 0
    return int(opcode in _LANEWISE or (opcode == "select" and index == 0))


class LoadWidths:
    """The *grain* of a vector is a number of lanes. Were one lane poison, all the lanes of its aligned group
    of that many might as well be."""

    __slots__ = ("function", "is_assumed", "relies_on_assumption", "_order", "_grains", "_fatal")

    def __init__(self, function: Function, order: list[Block], is_assumed: bool) -> None:
        self.function = function
        self.is_assumed = is_assumed
        """Whether memory is taken to hold no poison."""
        self.relies_on_assumption = False
        self._order = order
        self._grains: dict[Value, int] | None = None
        self._fatal: set[Value] = set()

    def most_bits(self, load: Instruction) -> int:
        return ALL if self.is_assumed else self.exact_bits(load)

    def exact_bits(self, load: Instruction) -> int:
        """With nothing assumed."""
        if self._grains is None:
            self._grains = self._find_grains()
        if load in self._fatal or _reads_no_poison(load):
            return ALL
        return self._grains.get(load, ALL) * load.type.scalar.bits

    def _find_grains(self) -> dict[Value, int]:
        for block in self._order if self.function.module.dialect.has_freeze else ():
            self._find_fatal(block)
        users = [
            e for block in self._order[::-1] for e in block.instructions[::-1] if e.outline.mentions_vector
        ]
        grains: dict[Value, int] = {}
        waiting = [each for each in users[::-1] if each.opcode != "debug"]
        # A grain only ever shrinks, and is a power of two.
        while waiting:
            user = waiting.pop()
            grain = ALL if user in self._fatal or not user.type.lanes else grains.get(user, ALL)
            for index, operand in enumerate(user.operands):
                if isinstance(operand, Instruction) and operand.type.lanes:
                    allowed = _allowed(user, index, grain)
                    allowed = ALL if allowed >= operand.type.lanes else max(1, allowed & -allowed)
                    if allowed < grains.get(operand, ALL):
                        grains[operand] = allowed
                        waiting.append(operand)
        return grains

    def _find_fatal(self, block: Block) -> None:
        """The values in which any poison is sure to reach the branch that ends their block."""
        end = block.terminator
        reaching = set(end.inputs[:1]) if end.opcode in ("br", "switch") else set()
        for user in block.instructions[-2::-1]:
            if user.opcode == "call" and not user.callee.startswith(
                ("llvm.x86.", "llvm.aarch64.neon.", "llvm.lifetime.")
            ):
                if short_name(user.callee) not in _MEETING:
                    return
            elif user.opcode in ("load", "store") and user.flags:
                return
            if user in reaching and user.opcode != "debug":
                self._fatal.add(user)
                if user.opcode != "phi":
                    reaching.update([each for at, each in enumerate(user.operands) if _meeting(user, at)])


def _allowed(user: Instruction, index: int, grain: int) -> int:
    """The grain that one use allows, given that of the user."""
    operand = user.inputs[index].type
    if user.opcode == "bitcast":
        # With lanes such as i24, a group of the operand could lie across two of the result.
        bits, lane = grain * user.type.scalar.bits, operand.scalar.bits
        return ALL if grain >= user.type.lanes else bits // lane if lane and not bits % lane else 0
    if user.opcode != "shufflevector":
        return _meeting(user, index) * grain
    places: dict[int, set[int]] = {}
    for place, pick in enumerate(numbers_of(user.inputs[2]) or ()):
        if pick // operand.lanes == index:
            places.setdefault(pick % operand.lanes, set()).add(place // grain)
    size = 1
    # The lanes of a group must all go to the same groups.
    while size < operand.lanes and all(
        places.get(at) == places.get(at ^ size) for at in range(operand.lanes)
    ):
        size *= 2
    return size


def _reads_no_poison(load: Instruction) -> bool:
    if load.has_metadata and "noundef" in load.metadata:
        return True
    base, module = base_of(load.inputs[0]), load.function.module
    variable = module.variable(base.name) if isinstance(base, Symbol) else None
    if variable is None or not variable.is_constant or variable.linkage not in ("private", "internal"):
        return False
    return variable.initializer is not None and not variable.initializer.may_be_poison


def freeze_stores(function: Function) -> None:
    """Keep poison out of memory, if the arguments and memory have none to begin with."""
    users: dict[Value, list[Instruction]] = {}
    spoiled: list[Instruction] = []
    for instruction in function.instructions:
        if instruction.opcode == "load":
            spoiled += [instruction] if is_limited_load(instruction) else []
        elif instruction.opcode not in ("debug", "freeze", "alloca"):
            spoiled += [instruction] if _may_make_poison(instruction) else []
            for operand in instruction.inputs:
                users.setdefault(operand, []).append(instruction)
    seen: set[Value] = set(spoiled)
    for value in spoiled:
        spoiled += [each for each in dict.fromkeys(users.get(value, ())) if each not in seen]
        seen.update(users.get(value, ()))
    for user in spoiled:
        for at in _written_operands(user):
            data = user.operands[at]
            if data in seen or (isinstance(data, Constant) and data.may_be_poison):
                user.set_operand(at, Builder.before(user).frozen(data))


def _written_operands(user: Instruction) -> list[int]:
    """Where those are that may go to memory. What is assumed of calls does not cover `memset` and its kin."""
    if user.opcode != "call":
        return [_WRITTEN[user.opcode]] if user.opcode in _WRITTEN else []
    types = [each.type for each in user.arguments]
    if (
        user.ref
        or not user.callee.startswith("llvm.")
        or not any(isinstance(e.scalar, PointerType) for e in types)
    ):
        return []
    return [at + 1 for at, each in enumerate(types) if each.lanes or isinstance(each, (IntType, FloatType))]


def _may_make_poison(instruction: Instruction) -> bool:
    opcode, operands = instruction.opcode, instruction.operands
    if any(isinstance(each, Constant) and each.may_be_poison for each in operands):
        return True
    if opcode in ("shl", "lshr", "ashr"):
        counts = numbers_of(operands[1]) or [getattr(operands[1], "value", ALL)]
        if not all(0 <= each < instruction.type.scalar.bits for each in counts):
            return True
    elif opcode == "call":
        name, site = short_name(instruction.callee), instruction.form.call
        if site is not None and any(
            "range" in e for e in (site.result_attributes, *site.argument_attributes)
        ):
            return True
        return name == "abs" or not (
            name in _MEETING or name == "fshl" or instruction.callee.startswith("llvm.x86.")
        )
    elif opcode not in INTEGER_BINARY and opcode not in _NEVER_POISON:
        return True
    return bool(instruction.flags) and opcode != "store"


_WRITTEN: Final = {"store": 0, "atomicrmw": 1, "cmpxchg": 2}
_NEVER_POISON: Final = frozenset("store phi select icmp zext sext trunc bitcast shufflevector".split())

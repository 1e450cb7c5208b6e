"""The range of each integer, and the instructions that it makes needless.

A range holds unless the value is poison. So that of a `freeze` is known only if its operand cannot be.
"""

from __future__ import annotations

from ...analysis.intervals import arithmetic, extremum, fit, hull, unsigned, whole_range
from ...ir import I1, Instruction, Int, IntType, integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...analysis.intervals import Range
    from ...ir import Builder, Value

EXTREMA: Final = frozenset(("smin", "smax", "umin", "umax"))
SATURATING: Final = frozenset(("uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"))
ARITHMETIC: Final = EXTREMA | SATURATING | {"abs", "fshl", "fshr", "bswap", "ctpop"}
"""The intrinsics that are looked into."""
_BINARY: Final = frozenset("add sub mul and or xor shl lshr ashr".split())


class RangeFacts:
    __slots__ = ("builder", "fixed", "_ranges", "_defined")

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._ranges: dict[Value, Range] = {}
        self._defined: set[Value] = set()
        """The values that are neither undef nor poison, and so surely in their range."""
        self.fixed: set[Value] = set()
        """Neither undef nor poison either, but made in place of one that may be, with that one's range."""

    def of(self, value: Value) -> Range:
        if isinstance(value, Int):
            return value.signed, value.signed
        return self._ranges.get(value) or whole_range(value.type.bits)

    def frozen(self, value: Value) -> Value:
        return value if value in self._defined or value in self.fixed else self.builder.frozen(value)

    def copy(self, old: Value, new: Value) -> Value:
        """Give a value that has just been made the range of the one that it replaces."""
        if old in self._ranges:
            self._ranges[new] = self._ranges[old]
        return new

    def simpler(self, instruction: Instruction, opcode: str) -> Value | None:
        """Take in an instruction that gives an integer. For a call, `opcode` is the intrinsic."""
        inputs, bits = instruction.inputs, instruction.type.bits
        left = inputs[1] if instruction.opcode == "call" or opcode == "select" else inputs[0]
        right = inputs[-1]
        if not isinstance(left.type, IntType) or left.type.bits > 64:
            return None
        if opcode == "freeze":
            self._defined.add(instruction)
            return left if left in self._defined else None
        a, b = self.of(left), self.of(right)
        found: Range | None = None
        if opcode in _BINARY:
            is_shift = opcode.endswith(("shl", "shr"))
            if not is_shift or (isinstance(right, Int) and right.value < bits):
                self._inherit(instruction, left, right)
            found = _exact(opcode, a, b, bits)
        elif opcode in ("zext", "sext", "trunc"):
            self._inherit(instruction, left, left)
            found = unsigned(a, left.type.bits) if opcode == "zext" else a
        elif opcode in EXTREMA:
            found = extremum(opcode, a, b, bits)
        elif opcode == "select":
            found = hull([a, b])
        elif opcode == "abs":
            found = (0, max(-a[0], a[1]))
        elif opcode == "usub.sat":
            found = (0, unsigned(a, bits)[1])
        if found is not None and found[0] >> bits - 1 >= -1 and found[1] >> bits - 1 <= 0:
            self._ranges[instruction] = found
        start = len(self.builder.out)
        made = self._rewritten(instruction, opcode, left, right, a, b)
        return made if made is None or len(self.builder.out) == start else self.copy(instruction, made)

    def _inherit(self, instruction: Instruction, left: Value, right: Value) -> None:
        if (
            left in self._defined
            and (isinstance(right, Int) or right in self._defined)
            and not instruction.flags
        ):
            self._defined.add(instruction)

    def _rewritten(
        self, old: Instruction, opcode: str, left: Value, right: Value, a: Range, b: Range
    ) -> Value | None:
        bits, builder = left.type.bits, self.builder
        if opcode in ("zext", "sext", "trunc"):
            return self._cast(old, opcode, left)
        if opcode == "and" and isinstance(right, Int):
            return left if a[0] >= 0 and not ~right.value & (1 << a[1].bit_length()) - 1 else None
        if (
            opcode == "lshr"
            and isinstance(right, Int)
            and isinstance(left, Instruction)
            and left.opcode == "and"
        ):
            mask = left.operands[1]
            keeps_all = isinstance(mask, Int) and right.value < bits and mask.signed >> right.value == -1
            return builder.binary("lshr", left.inputs[0], right, old.stem) if keeps_all else None
        if opcode == "abs":
            return left if a[0] >= 0 else None
        if opcode not in EXTREMA and opcode not in SATURATING and opcode != "icmp":
            return None
        name = old.form.predicate or opcode
        if name[0] == "u":
            a, b = unsigned(a, bits), unsigned(b, bits)
        if opcode in SATURATING:
            low, high = (a[0] + b[0], a[1] + b[1]) if "add" in opcode else (a[0] - b[1], a[1] - b[0])
            least, most = (0, (1 << bits) - 1) if name[0] == "u" else whole_range(bits)
            if low < least or high > most:
                return None
            self._ranges[old] = fit((low, high), bits)
            return builder.binary(opcode[1:4], left, right, old.stem)
        if opcode in EXTREMA:
            is_known = a[1] <= b[0] or b[1] <= a[0]
            return (left if (a[1] <= b[0]) == opcode.endswith("min") else right) if is_known else None
        truth = _compared(name, a, b)
        return None if truth is None else integer(I1, int(truth))

    def _cast(self, old: Instruction, opcode: str, inner: Value) -> Value | None:
        """Of another cast, as one."""
        if not isinstance(inner, Instruction) or inner.opcode not in ("zext", "sext", "trunc"):
            return None
        source = inner.operands[0]
        if source.type.bits > 64:
            return None
        if inner.opcode == "trunc" and opcode != "trunc":
            (low, high), bits = self.of(source), inner.type.bits
            least, most = (0, (1 << bits) - 1) if opcode == "zext" else whole_range(bits)
            is_kept = least <= low and high <= most
            return self.builder.resize(source, old.type, old.stem, opcode == "sext") if is_kept else None
        if inner.opcode == "sext" and opcode == "zext":
            return None
        return self.builder.resize(source, old.type, old.stem, inner.opcode == "sext")


def _exact(opcode: str, a: Range, b: Range, bits: int) -> Range | None:
    if opcode == "add":
        return a[0] + b[0], a[1] + b[1]
    # Most of these are on whole words, of which nothing is known.
    is_hopeless = opcode != "and" and not opcode.endswith("shr") and a[1] - a[0] >> bits - 1 > 0
    return None if is_hopeless else arithmetic(opcode, a, b, bits)


def _compared(predicate: str, a: Range, b: Range) -> bool | None:
    if predicate in ("eq", "ne"):
        return predicate == "ne" if a[1] < b[0] or b[1] < a[0] else None
    if predicate[1:] in ("gt", "le"):
        a, b = b, a
    is_less = predicate[1:] in ("lt", "gt")
    return is_less if a[1] < b[0] else not is_less if a[0] >= b[1] else None

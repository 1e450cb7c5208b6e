"""Arithmetic on lists of limbs. It has no branch, and makes no poison that its operands do not hold.

Most of it uses a limb twice, so the limbs that it is given must not be undef.
"""

from __future__ import annotations

from ...intrinsics.scalar_code import combine_all
from ...ir import Int, integer, zero

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Builder, Type, Value


class LimbArithmetic:
    """`bits` is always the width of the whole integer. Results have their spare bits cleared."""

    __slots__ = ("builder", "name")

    def __init__(self, builder: Builder, name: str) -> None:
        self.builder = builder
        self.name = name

    def _op(self, opcode: str, left: Value, right: Value | int) -> Value:
        if _is(left, 0) and opcode in ("shl", "lshr", "ashr"):
            return left
        return self.builder.binary(opcode, left, right, self.name)

    def _below(self, left: Value, right: Value) -> Value:
        """1 if `left` is less than `right`, and else 0, as a limb."""
        if left is right or _is(right, 0):
            return zero(left.type)
        return self.builder.cast("zext", self.builder.icmp("ult", left, right, "carry"), left.type, "carry")

    def cleared(self, limbs: Sequence[Value], bits: int) -> list[Value]:
        top = limbs[-1]
        return [*limbs[:-1], self._op("and", top, (1 << top.type.bits - _spare(limbs, bits)) - 1)]

    def extended(self, limbs: Sequence[Value], bits: int) -> list[Value]:
        """With copies of the sign in the spare bits."""
        spare = _spare(limbs, bits)
        return [*limbs[:-1], self._op("ashr", self._op("shl", limbs[-1], spare), spare)]

    def resized(
        self, limbs: Sequence[Value], bits: int, types: Sequence[Type], new_bits: int, signed: bool
    ) -> list[Value]:
        """As `trunc`, `zext` or `sext`, to limbs of `types`."""
        limbs = self.extended(limbs, bits) if signed else limbs
        made = [self.builder.resize(limb, types[0], self.name, signed) for limb in limbs[: len(types)]]
        if len(made) < len(types):
            fill = self._op("ashr", made[-1], types[0].bits - 1) if signed else zero(types[0])
            made += [fill] * (len(types) - len(made))
        return self.cleared(made, new_bits) if signed or new_bits < bits else made

    def sum(self, opcode: str, left: Sequence[Value], right: Sequence[Value], bits: int) -> list[Value]:
        """`add` or `sub`. Of a limb's two steps, at most one carries."""
        made: list[Value] = []
        carry: Value = zero(left[0].type)
        for one, other in zip(left, right, strict=True):
            partial = self._op(opcode, one, other)
            made.append(self._op(opcode, partial, carry))
            if opcode == "add":
                carry = self._op(
                    "or", self._carried(partial, one, other), self._carried(made[-1], partial, carry)
                )
            else:
                carry = self._op("or", self._below(one, other), self._below(partial, carry))
        return self.cleared(made, bits)

    def _carried(self, total: Value, one: Value, other: Value) -> Value:
        return zero(total.type) if _is(one, 0) else self._below(total, other)

    def product(self, left: Sequence[Value], right: Sequence[Value], bits: int) -> list[Value]:
        """Row by row. A product of two limbs and two more limbs never needs more than two limbs."""
        count = len(left)
        made: list[Value] = [zero(left[0].type)] * count
        for row, factor in enumerate(right):
            carry: Value = zero(factor.type)
            for at in range(row, count):
                low, earlier = self._op("mul", left[at - row], factor), made[at]
                partial = self._op("add", low, earlier)
                made[at] = self._op("add", partial, carry)
                if at + 1 < count:
                    carries = [self._carried(partial, low, earlier), self._carried(made[at], partial, carry)]
                    high = self._high_product(left[at - row], factor)
                    carry = combine_all(self.builder, "add", [high, *carries], self.name)
        return self.cleared(made, bits)

    def _high_product(self, left: Value, right: Value) -> Value:
        """The upper limb of a product, from the products of halves."""
        half = left.type.bits // 2
        if _is(left, 0) or _is(right, 0):
            return zero(left.type)

        def halves(value: Value) -> tuple[Value, Value]:
            return self._op("and", value, (1 << half) - 1), self._op("lshr", value, half)

        (a, b), (c, d) = halves(left), halves(right)
        low, high = halves(
            self._op("add", self._op("mul", b, c), self._op("lshr", self._op("mul", a, c), half))
        )
        middle = self._op("lshr", self._op("add", self._op("mul", a, d), low), half)
        return self._op("add", self._op("add", self._op("mul", b, d), high), middle)

    def shifted(self, opcode: str, limbs: Sequence[Value], amount: Value, bits: int) -> list[Value]:
        """`amount` is the first limb of the count. If there is more to it, the result is poison."""
        limbs = self.extended(limbs, bits) if opcode == "ashr" else limbs
        if len(limbs) == 1:
            made = [self._op(opcode, limbs[0], amount)]
        elif opcode == "shl":
            made = self._moved(limbs[::-1], zero(amount.type), amount, "shl", "lshr")[::-1]
        else:
            fill = (
                self._op("ashr", limbs[-1], amount.type.bits - 1) if opcode == "ashr" else zero(amount.type)
            )
            made = self._moved(limbs, fill, amount, "lshr", "shl")
        return made if opcode == "lshr" else self.cleared(made, bits)

    def _moved(
        self, limbs: Sequence[Value], fill: Value, amount: Value, toward: str, away: str
    ) -> list[Value]:
        """Move bits toward the first of the list: by whole limbs, and then within them."""
        width, moved, distance = amount.type.bits, list(limbs), 1
        while distance < len(limbs):
            is_set = self.builder.icmp("ne", self._op("and", amount, distance * width), 0, "far")
            further = moved[distance:] + [fill] * distance
            moved = [
                self.builder.select(is_set, *pair, self.name) for pair in zip(further, moved, strict=True)
            ]
            distance *= 2
        within = self._op("and", amount, width - 1)
        if _is(within, 0):
            return moved
        # No shift may be by the whole width, so one that could be goes in two steps.
        steps: list[Value | int] = [1, self._op("xor", within, width - 1)]
        made = []
        for limb, neighbour in zip(moved, [*moved[1:], fill], strict=True):
            for step in [width - within.value] if isinstance(within, Int) else steps:
                neighbour = self._op(away, neighbour, step)
            made.append(self._op("or", self._op(toward, limb, within), neighbour))
        return made

    def compared(self, predicate: str, left: Sequence[Value], right: Sequence[Value], bits: int) -> Value:
        builder, name = self.builder, self.name
        if predicate[0] == "s":
            left, right = self.extended(left, bits), self.extended(right, bits)
        pairs = list(zip(left, right, strict=True))
        if len(pairs) > 1 and predicate in ("eq", "ne"):
            differences = [self._op("xor", *pair) for pair in pairs]
            return builder.icmp(predicate, combine_all(builder, "or", differences, name), 0, name)
        # No limb is below zero or above all ones, so such a limb of a constant bound decides nothing.
        while len(pairs) > 1 and _is(pairs[0][1], 0 if predicate[1:] in ("lt", "ge") else -1):
            del pairs[0]
        result: Value | None = None
        for at, (one, other) in enumerate(pairs, 1):
            own = builder.icmp(predicate if at == len(pairs) else f"u{predicate[1:]}", one, other, name)
            result = (
                own if result is None else builder.select(builder.icmp("eq", one, other), result, own, name)
            )
        assert result is not None
        return result


def _spare(limbs: Sequence[Value], bits: int) -> int:
    return len(limbs) * limbs[0].type.bits - bits


def _is(value: Value, number: int) -> bool:
    return value is integer(value.type, number)

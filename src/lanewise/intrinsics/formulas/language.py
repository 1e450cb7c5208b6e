"""Formulas over the lanes of a call's arguments.

The leaves of a formula are the lanes that it reads, and evaluating it writes the scalar code. A formula holds
types and Python values, and nothing of a module, so one serves many calls.
"""

from __future__ import annotations

from ...ir import I1, Builder, FloatType, Instruction, Poison, Undef, int_type, integer, zero
from ...ir.names import lane_ref
from .. import scalar_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Final

    from ...ir import Type, Value

BINARY: Final = Builder.binary
CAST: Final = Builder.cast


class Formula:
    """`kernel(builder, *inputs)`, with each input that is a formula replaced by its value.

    The operators are LLVM's integer instructions, with `>>` for `lshr`. They take Python integers too.
    """

    __slots__ = ("type", "kernel", "inputs")

    def __init__(self, type: Type, kernel: Callable[..., Value], *inputs: object) -> None:
        self.type = type
        self.kernel = kernel
        self.inputs = inputs

    @property
    def known(self) -> int | None:
        """The value of an argument's lane that is an integer literal. What it decides must be `chosen_by`."""
        return None

    def binary(self, opcode: str, other: Formula | int) -> Formula:
        return Formula(self.type, BINARY, opcode, self, other)

    def __add__(self, other: Formula | int) -> Formula:
        return self.binary("add", other)

    def __sub__(self, other: Formula | int) -> Formula:
        return self.binary("sub", other)

    def __mul__(self, other: Formula | int) -> Formula:
        return self.binary("mul", other)

    def __and__(self, other: Formula | int) -> Formula:
        return self.binary("and", other)

    def __or__(self, other: Formula | int) -> Formula:
        return self.binary("or", other)

    def __xor__(self, other: Formula | int) -> Formula:
        return self.binary("xor", other)

    def __lshift__(self, other: Formula | int) -> Formula:
        return self.binary("shl", other)

    def __rshift__(self, other: Formula | int) -> Formula:
        return self.binary("lshr", other)

    def __invert__(self) -> Formula:
        return self ^ -1

    def __neg__(self) -> Formula:
        if isinstance(self.type, FloatType):
            return Formula(self.type, Builder.fneg, self)
        return constant(self.type, 0) - self

    def shift_right(self, count: Formula | int, signed: bool) -> Formula:
        return self.binary("ashr" if signed else "lshr", count)

    def icmp(self, predicate: str, other: Formula | int) -> Formula:
        return Formula(I1, Builder.icmp, predicate, self, other)

    def fcmp(self, predicate: str, other: Formula) -> Formula:
        return Formula(I1, Builder.fcmp, predicate, self, other)

    def select(self, if_true: Formula, if_false: Formula | int) -> Formula:
        other = constant(if_true.type, if_false) if isinstance(if_false, int) else if_false
        return Formula(if_true.type, Builder.select, self, if_true, other)

    def cast(self, opcode: str, type: Type) -> Formula:
        return self if type is self.type else Formula(type, CAST, opcode, self, type)

    def resize(self, type: Type, signed: bool = False) -> Formula:
        return self.cast("trunc" if type.bits < self.type.bits else "sext" if signed else "zext", type)

    def widened(self, signed: bool) -> Formula:
        """The same number in twice the bits."""
        return self.resize(int_type(2 * self.type.bits), signed)

    def encoding(self) -> Formula:
        """The same bits as an integer."""
        return self.cast("bitcast", int_type(self.type.bits))

    def bit(self, index: int) -> Formula:
        return (self & 1 << index).icmp("ne", 0)

    def frozen(self) -> Formula:
        """The same value, fit to be used more than once."""
        return Formula(self.type, scalar_code.frozen, self)

    def intrinsic(self, base: str, *others: Formula) -> Formula:
        return Formula(self.type, _call_intrinsic, base, self, *others)


class ArgumentLane(Formula):
    """One lane of an argument. A scalar has one."""

    __slots__ = ("argument", "index", "literal", "was_asked")

    def __init__(self, type: Type, argument: int, index: int, literal: int | None) -> None:
        super().__init__(type, _last)
        self.argument = argument
        self.index = index
        self.literal = literal
        self.was_asked = False
        """Whether the formulas around it hold only for this `literal`."""

    @property
    def known(self) -> int | None:
        self.was_asked = True
        return self.literal


class SharedOperation(Formula):
    """What the function `operation` returned for `operands`. It is evaluated as its `body` would be."""

    __slots__ = ("operation", "operands")

    def __init__(self, operation: object, operands: tuple[object, ...], body: Formula) -> None:
        assert not isinstance(body, ArgumentLane)
        super().__init__(body.type, body.kernel, *body.inputs)
        self.operation = operation
        self.operands = operands


class ModeTolerant(Formula):
    """A whole result lane that is right even if `modes`, a level of `environment`, have been changed.

    Any other lane of a floating-point instruction is taken to be right only in the default environment.
    """

    __slots__ = ("modes",)

    def __init__(self, modes: int, lane: Formula) -> None:
        super().__init__(lane.type, _last, lane)
        self.modes = modes


def constant(type: Type, bits: int) -> Formula:
    """An integer, or the float with this encoding."""
    return Formula(type, _constant, type, bits)


def is_zero(formula: Formula) -> bool:
    return formula.kernel is _constant and formula.inputs[1] == 0


def unspecified(type: Type) -> Formula:
    """A lane that the instruction leaves undefined. Scalar code gives zero, but the call is not known to."""
    return Formula(type, _last, constant(type, 0))


def chosen_by(controls: Sequence[Formula], choice: Formula) -> Formula:
    """`choice`, which holds only for the literals that `controls` are: so those lanes count as read."""
    return Formula(choice.type, _last, *controls, choice)


def depends_on(*inputs: Formula) -> Formula:
    """Some function of its inputs, of the type of the first. This is for an intrinsic that stays."""
    return Formula(inputs[0].type, _not_computed, *inputs)


def combine(opcode: str, parts: Sequence[Formula]) -> Formula:
    """A balanced reduction by a binary instruction: `(a, b), (c, d)`."""
    return Formula(parts[0].type, _combine, opcode, *parts)


def groups(lanes: Sequence[Formula], size: int) -> list[Sequence[Formula]]:
    return [lanes[start : start + size] for start in range(0, len(lanes), size)]


def frozen(lanes: Sequence[Formula]) -> list[Formula]:
    return [lane.frozen() for lane in lanes]


def evaluate(roots: Sequence[Formula], builder: Builder, lanes: list[list[Value]], stem: str) -> list[Value]:
    """Write the code of some formulas, given each argument's lanes. Equal parts are written once."""
    evaluation, start = _Evaluation(builder, lanes), len(builder.out)
    results = [
        lanes[root.argument][root.index] if isinstance(root, ArgumentLane) else evaluation.of(root)
        for root in roots
    ]
    unnamed, prefix = set(builder.out[start:]), f"%{stem}"
    for index, result in enumerate(results):
        if isinstance(result, Instruction) and result in unnamed:
            result.name_as(lane_ref(prefix, index) if len(results) > 1 else prefix)
            unnamed.remove(result)
    return results


class _Evaluation:
    __slots__ = ("builder", "lanes", "by_formula", "by_inputs")

    def __init__(self, builder: Builder, lanes: list[list[Value]]) -> None:
        self.builder = builder
        self.lanes = lanes
        self.by_formula: dict[Formula, Value] = {}
        self.by_inputs: dict[object, Value] = {}

    def of(self, formula: Formula) -> Value:
        """The size of a register bounds the depth of a formula."""
        if isinstance(formula, ArgumentLane):
            value = self.lanes[formula.argument][formula.index]
            # The processor sees some bits in such a lane, and does not let it spoil other lanes.
            return zero(value.type) if isinstance(value, (Undef, Poison)) else value
        found = self.by_formula.get(formula)
        if found is None:
            inputs = tuple([self.of(each) if isinstance(each, Formula) else each for each in formula.inputs])
            key = (formula.kernel, inputs)
            found = self.by_inputs.get(key)
            if found is None:
                found = self.by_inputs[key] = self._apply(formula.kernel, inputs)
            self.by_formula[formula] = found
        return found

    def _apply(self, kernel: Callable[..., Value], inputs: tuple[Any, ...]) -> Value:
        # Most formulas are one of these two, and compiled code calls them faster by name.
        if kernel is BINARY:
            return self.builder.binary(inputs[0], inputs[1], inputs[2])
        if kernel is CAST:
            return self.builder.cast(inputs[0], inputs[1], inputs[2])
        return kernel(self.builder, *inputs)


def _last(builder: Builder, *values: Value) -> Value:
    return values[-1]


def _constant(builder: Builder, type: Type, bits: int) -> Value:
    return builder.cast("bitcast", integer(int_type(type.bits), bits), type) if bits else zero(type)


def _not_computed(builder: Builder, *values: Value) -> Value:
    raise AssertionError("a formula that only tells what is read was evaluated")


def _call_intrinsic(builder: Builder, base: str, *arguments: Value) -> Value:
    return builder.intrinsic(base, arguments)


def _combine(builder: Builder, opcode: str, *values: Value) -> Value:
    return scalar_code.combine_all(builder, opcode, values)

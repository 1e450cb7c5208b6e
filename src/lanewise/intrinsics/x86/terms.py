"""Formulas over the lanes of a call's arguments.

An intrinsic is described once, by a term for each result lane. The leaves of a term are the lanes that it
reads, and evaluating it writes the scalar code.
"""

from __future__ import annotations

from ...ir import I1, Builder, FloatType, Instruction, Poison, Undef, int_type, integer, zero
from .. import scalar_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Final

    from ...ir import Constant, Type, Value

_BINARY: Final = Builder.binary
_CAST: Final = Builder.cast


class Term:
    """`kernel(builder, *inputs)`, with each input that is a term replaced by its value.

    The operators are LLVM's integer instructions, with `>>` for `lshr`. They take Python integers too.
    """

    __slots__ = ("type", "kernel", "inputs")

    def __init__(self, type: Type, kernel: Callable[..., Value], *inputs: object) -> None:
        self.type = type
        self.kernel = kernel
        self.inputs = inputs

    @property
    def known(self) -> int | None:
        """The value of an argument's lane that is an integer literal."""
        return None

    def binary(self, opcode: str, other: Term | int) -> Term:
        return Term(self.type, _BINARY, opcode, self, other)

    def __add__(self, other: Term | int) -> Term:
        return self.binary("add", other)

    def __sub__(self, other: Term | int) -> Term:
        return self.binary("sub", other)

    def __mul__(self, other: Term | int) -> Term:
        return self.binary("mul", other)

    def __and__(self, other: Term | int) -> Term:
        return self.binary("and", other)

    def __or__(self, other: Term | int) -> Term:
        return self.binary("or", other)

    def __xor__(self, other: Term | int) -> Term:
        return self.binary("xor", other)

    def __lshift__(self, other: Term | int) -> Term:
        return self.binary("shl", other)

    def __rshift__(self, other: Term | int) -> Term:
        return self.binary("lshr", other)

    def __invert__(self) -> Term:
        return self ^ -1

    def __neg__(self) -> Term:
        if isinstance(self.type, FloatType):
            return Term(self.type, Builder.fneg, self)
        return constant(self.type, 0) - self

    def icmp(self, predicate: str, other: Term | int) -> Term:
        return Term(I1, Builder.icmp, predicate, self, other)

    def fcmp(self, predicate: str, other: Term) -> Term:
        return Term(I1, Builder.fcmp, predicate, self, other)

    def select(self, if_true: Term, if_false: Term | int) -> Term:
        other = constant(if_true.type, if_false) if isinstance(if_false, int) else if_false
        return Term(if_true.type, Builder.select, self, if_true, other)

    def cast(self, opcode: str, type: Type) -> Term:
        return self if type is self.type else Term(type, _CAST, opcode, self, type)

    def resize(self, type: Type, signed: bool = False) -> Term:
        return self.cast("trunc" if type.bits < self.type.bits else "sext" if signed else "zext", type)

    def encoding(self) -> Term:
        """The same bits as an integer."""
        return self.cast("bitcast", int_type(self.type.bits))

    def bit(self, index: int) -> Term:
        return (self & 1 << index).icmp("ne", 0)

    def sign_bit(self) -> Term:
        return self.encoding().icmp("slt", 0)

    def steady(self) -> Term:
        """The same value, fit to be used more than once."""
        return Term(self.type, scalar_code.steady, self)

    def intrinsic(self, base: str, *others: Term) -> Term:
        return Term(self.type, _call_intrinsic, base, self, *others)

    def extremum(self, operation: str, other: Term | int) -> Term:
        return Term(self.type, scalar_code.extremum, operation, self, other)

    def absolute(self) -> Term:
        if isinstance(self.type, FloatType):
            return self.intrinsic("fabs")
        return Term(self.type, scalar_code.absolute, self)


class Lane(Term):
    """One lane of an argument. A scalar has one."""

    __slots__ = ("argument", "index", "_known")

    def __init__(self, type: Type, argument: int, index: int, known: int | None) -> None:
        super().__init__(type, _last)
        self.argument = argument
        self.index = index
        self._known = known

    @property
    def known(self) -> int | None:
        return self._known


def literal(value: Constant) -> Term:
    return Term(value.type, _last, value)


def constant(type: Type, bits: int) -> Term:
    """An integer, or the float with this encoding."""
    return literal(integer(int_type(type.bits), bits)).cast("bitcast", type) if bits else literal(zero(type))


def chosen_by(control: Term, choice: Term) -> Term:
    """`choice`, which was made by looking at `control.known`: so that lane counts as read."""
    return Term(choice.type, _last, control, choice)


def combine(opcode: str, terms: Sequence[Term]) -> Term:
    """A balanced reduction by a binary instruction: `(a, b), (c, d)`."""
    return Term(terms[0].type, _combine, opcode, *terms)


def join(parts: Sequence[Term], type: Type) -> Term:
    """An integer that holds the parts, the first one lowest."""
    return combine("or", [part.resize(type) << at * part.type.bits for at, part in enumerate(parts)])


def regrouped(lanes: Sequence[Term], type: Type) -> list[Term]:
    """The same bits as integers of another width."""
    old = lanes[0].type.bits
    if old <= type.bits:
        return [join(group, type) for group in groups([x.encoding() for x in lanes], type.bits // old)]
    return [(lane >> start).resize(type) for lane in lanes for start in range(0, old, type.bits)]


def groups(lanes: Sequence[Term], size: int) -> list[Sequence[Term]]:
    return [lanes[start : start + size] for start in range(0, len(lanes), size)]


def blocks(lanes: Sequence[Term]) -> list[Sequence[Term]]:
    """Most wide instructions work on each 128 bits apart."""
    return groups(lanes, 128 // lanes[0].type.bits)


def horizontal(first: Sequence[Term], second: Sequence[Term]) -> list[Sequence[Term]]:
    """Pairs of neighbours: in each block, those of the first vector and then those of the second."""
    pairs = zip(blocks(first), blocks(second), strict=True)
    return [pair for low, high in pairs for pair in groups([*low, *high], 2)]


def steady(lanes: Sequence[Term]) -> list[Term]:
    return [lane.steady() for lane in lanes]


def leaves(root: Term) -> list[tuple[int, int]]:
    """Each argument and lane in a term."""
    seen, stack = {root}, [root]
    while stack:
        for part in stack.pop().inputs:
            if isinstance(part, Term) and part not in seen:
                seen.add(part)
                stack.append(part)
    return sorted((term.argument, term.index) for term in seen if isinstance(term, Lane))


def evaluate(roots: Sequence[Term], builder: Builder, lanes: list[list[Value]], stem: str) -> list[Value]:
    """Write the code of some terms, given each argument's lanes. Equal parts are written once."""
    evaluation, start = _Evaluation(builder, lanes), len(builder.out)
    results = [
        lanes[root.argument][root.index] if isinstance(root, Lane) else evaluation.of(root) for root in roots
    ]
    unnamed = set(builder.out[start:])
    for index, result in enumerate(results):
        if isinstance(result, Instruction) and result in unnamed:
            unnamed.remove(result)
            result.name = f"{stem}.i{index}" if len(results) > 1 else stem
    return results


class _Evaluation:
    __slots__ = ("builder", "lanes", "by_term", "by_inputs")

    def __init__(self, builder: Builder, lanes: list[list[Value]]) -> None:
        self.builder = builder
        self.lanes = lanes
        self.by_term: dict[Term, Value] = {}
        self.by_inputs: dict[object, Value] = {}

    def of(self, term: Term) -> Value:
        """The tables bound the depth of a term."""
        if isinstance(term, Lane):
            value = self.lanes[term.argument][term.index]
            # The processor sees some bits in such a lane, and does not let it spoil other lanes.
            return zero(value.type) if isinstance(value, (Undef, Poison)) else value
        found = self.by_term.get(term)
        if found is None:
            inputs = tuple([self.of(each) if isinstance(each, Term) else each for each in term.inputs])
            key = (term.kernel, inputs)
            found = self.by_inputs.get(key)
            if found is None:
                found = self.by_inputs[key] = self._apply(term.kernel, inputs)
            self.by_term[term] = found
        return found

    def _apply(self, kernel: Callable[..., Value], inputs: tuple[Any, ...]) -> Value:
        # Most terms are one of these two, and compiled code calls them faster by name.
        if kernel is _BINARY:
            return self.builder.binary(inputs[0], inputs[1], inputs[2])
        if kernel is _CAST:
            return self.builder.cast(inputs[0], inputs[1], inputs[2])
        return kernel(self.builder, *inputs)


def _last(builder: Builder, *values: Value) -> Value:
    return values[-1]


def _call_intrinsic(builder: Builder, base: str, *arguments: Value) -> Value:
    return builder.intrinsic(base, arguments)


def _combine(builder: Builder, opcode: str, *values: Value) -> Value:
    return scalar_code.combine_all(builder, opcode, values)

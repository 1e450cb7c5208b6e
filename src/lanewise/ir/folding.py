"""Fold a scalar instruction to a value that already exists.

A fold may only refine: where a flag would make poison, the plain result serves. Undef is never folded
through, and nothing that traps is folded.
"""

from __future__ import annotations

from .constants import Constant, Float, Int, Poison, float_of_bits, integer, poison
from .instructions import Instruction
from .opcodes import BINARY, CASTS, COMPARES, DIVISIONS, INTEGER_BINARY
from .types import I1, FloatType, IntType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .forms import Form
    from .types import Type
    from .values import Value

_POISON_IN_POISON_OUT: Final = (BINARY - DIVISIONS) | CASTS | COMPARES | {"fneg"}
_COMMUTATIVE: Final = ("add", "mul", "and", "or", "xor")
# The right operand that changes nothing, and the one that decides the result.
_NEUTRAL: Final = {"mul": 1, "udiv": 1, "and": -1} | dict.fromkeys("add sub or xor shl lshr ashr".split(), 0)
_ABSORBING: Final = {"mul": 0, "and": 0, "or": -1}


def fold(form: Form, operands: list[Value]) -> Value | None:
    opcode = form.opcode
    if opcode == "select":
        condition, if_true, if_false = operands
        if isinstance(condition, Int):
            return if_true if condition.value else if_false
        if if_true is if_false or isinstance(if_false, Poison):
            return if_true
        return if_false if isinstance(if_true, Poison) else None
    if opcode == "freeze":
        return operands[0] if isinstance(operands[0], (Int, Float)) else None
    if not form.computes:
        return None
    left, right = operands[0], operands[-1]
    if opcode == "bitcast" and left.type is form.type:
        return left
    if opcode == "bitcast" and isinstance(left, Instruction) and _undoes(form.type, left):
        return left.inputs[0]
    if not (isinstance(left, Constant) or isinstance(right, Constant)):
        return None
    if opcode not in _POISON_IN_POISON_OUT and opcode not in DIVISIONS:
        return None
    if isinstance(left, Poison) or isinstance(right, Poison):
        # LLVM's code generator masks poison away, and programs rely on it.
        masked = _integer_binary(opcode, form.type, left, right) if opcode in _ABSORBING else None
        return None if opcode in DIVISIONS else masked or poison(form.type)
    if opcode in INTEGER_BINARY:
        return _integer_binary(opcode, form.type, left, right)
    if isinstance(left, Int) and isinstance(right, Int):
        if opcode == "icmp":
            return integer(I1, _compare(form.predicate, left, right))
        return _integer_cast(opcode, left, form.type)
    if isinstance(left, Float) and isinstance(right, Float):
        from .float_folding import fold_floats

        return fold_floats(form, left, right)
    return None


def _undoes(type: Type, cast: Instruction) -> bool:
    """Whether a bitcast to `type` gives the operand of a new bitcast between numbers."""
    is_new_cast = cast.is_new and cast.opcode == "bitcast" and isinstance(type, (IntType, FloatType))
    return is_new_cast and cast.inputs[0].type is type


def _integer_binary(opcode: str, type: Type, left: Value, right: Value) -> Value | None:
    if isinstance(left, Int) and isinstance(right, Int):
        result = _evaluate(opcode, left, right, type.bits)
        return None if result is None else integer(type, result)
    if isinstance(left, Int) and opcode in _COMMUTATIVE:
        left, right = right, left
    if isinstance(right, Int) and -1 <= right.signed <= 1:
        if opcode in _NEUTRAL and right is integer(type, _NEUTRAL[opcode]):
            return left
        if opcode in _ABSORBING and right is integer(type, _ABSORBING[opcode]):
            return right
    return None


def _evaluate(opcode: str, left: Int, right: Int, bits: int) -> int | None:
    a, b = left.value, right.value
    if opcode in DIVISIONS:
        if opcode[0] == "s":
            a, b = left.signed, right.signed
        if b == 0 or (b == -1 and a == -(1 << bits - 1)):
            return None
        quotient = abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)
        return quotient if opcode.endswith("div") else a - quotient * b
    if opcode in ("shl", "lshr", "ashr"):
        if b >= bits:
            return None
        return a << b if opcode == "shl" else a >> b if opcode == "lshr" else left.signed >> b
    if opcode in ("add", "sub", "mul"):
        return a + b if opcode == "add" else a - b if opcode == "sub" else a * b
    return a & b if opcode == "and" else a | b if opcode == "or" else a ^ b


def _compare(predicate: str, left: Int, right: Int) -> int:
    a, b = (left.signed, right.signed) if predicate[0] == "s" else (left.value, right.value)
    if predicate in ("eq", "ne"):
        return int((a == b) == (predicate == "eq"))
    return int(predicate[2] == "e" if a == b else (a > b) == (predicate[1] == "g"))


def _integer_cast(opcode: str, source: Int, type: Type) -> Constant | None:
    if isinstance(type, IntType):
        return integer(type, source.signed if opcode == "sext" else source.value)
    if not isinstance(type, FloatType) or type.bits > 64:
        return None
    if opcode == "bitcast":
        from .float_folding import is_nan

        # Reading a literal may change a NaN's payload.
        return None if is_nan(source.value, type) else float_of_bits(type, source.value)
    from .float_folding import exact_float

    number = source.signed if opcode == "sitofp" else source.value
    return exact_float(float(number), type) if abs(number) < 1 << 53 else None

"""Respell the scalar code that the SPIR-V translator of LLVM 15 rejects.

    %x = freeze i32 %a                     ->    (gone)
    %s = llvm.uadd.sat(%x, %b)                   %s = add i32 %a, umin(%b, ~%a)
    %m = zext i1 %c to i4                        %m = zext i1 %c to i32

Dropping a `freeze` is right for SPIR-V, which has no poison, and is not right for LLVM's own optimiser.
"""

from __future__ import annotations

from ..analysis.control_flow import reverse_post_order
from ..analysis.effects import is_static_alloca
from ..intrinsics.scalar_code import float_to_integer_by_selects, saturating_by_extrema
from ..ir import (
    DOUBLE,
    FLOAT,
    HALF,
    I32,
    I64,
    Builder,
    Instruction,
    Int,
    IntType,
    Poison,
    Undef,
    integer,
    undef,
)
from ..ir.names import split_intrinsic_name
from ..ir.opcodes import INTEGER_BINARY
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Block, Function, Type, Value

_SATURATING = ("sadd.sat", "uadd.sat", "ssub.sat", "usub.sat")
_WIDENED = INTEGER_BINARY | {"zext", "sext", "trunc", "icmp", "select"}
_SIGNED = ("ashr", "sdiv", "srem", "sext")


class SpirvRespelling(FunctionPass):
    __slots__ = ()

    def run(self, function: Function) -> None:
        if self.context.may_change(function):
            count = _expand_saturation(function) + _drop_freezes(function) + _widen_odd_integers(function)
            self.context.count("instructions respelled for SPIR-V", count)
            _put_allocas_first(function.blocks[0])


def _put_allocas_first(entry: Block) -> None:
    """SPIR-V wants its variables first, and the translator keeps the order that it finds."""
    ordered = tuple(sorted(entry.instructions, key=lambda each: not is_static_alloca(each)))
    if ordered != entry.instructions:
        entry.function.rewriter.set_instructions(entry, ordered)


def _replace(function: Function, results: dict[Value, Value]) -> int:
    """A result may be a value that is replaced too, if that comes earlier."""
    for old, new in results.items():
        results[old] = results.get(new, new)
    if results:
        function.rewriter.substitute(results)
        function.rewriter.erase_all([each for each in results if isinstance(each, Instruction)])
    return len(results)


def _in_order(function: Function) -> list[Instruction]:
    """Those that can run, each after its operands unless it is a PHI."""
    return [each for block in reverse_post_order(function) for each in block.instructions]


def _drop_freezes(function: Function) -> int:
    freezes = [each for each in _in_order(function) if each.opcode == "freeze"]
    return _replace(function, {each: each.operands[0] for each in freezes})


def _expand_saturation(function: Function) -> int:
    results: dict[Value, Value] = {}
    for call in [each for each in _in_order(function) if ".sat." in each.callee and each.opcode == "call"]:
        base, builder, arguments = split_intrinsic_name(call.callee)[0], Builder.before(call), call.arguments
        if not isinstance(call.type, IntType) or not 1 < call.type.bits <= 64:
            continue
        if base in _SATURATING and [each.type for each in arguments] == [call.type] * 2:
            results[call] = saturating_by_extrema(
                builder, base[1:4], arguments[0], arguments[1], base[0] == "s"
            )
        elif (
            base in ("fptosi.sat", "fptoui.sat") and arguments and arguments[0].type in (HALF, FLOAT, DOUBLE)
        ):
            results[call] = float_to_integer_by_selects(builder, arguments[0], call.type, base[4] == "s")
    return _replace(function, results)


def _is_odd(type: Type) -> bool:
    return isinstance(type, IntType) and type.bits < 64 and type.bits not in (1, 8, 16, 32)


def _widen_odd_integers(function: Function) -> int:
    """Such as the `i4` that a mask is cast to. Each is held in a word whose other bits are zero."""
    odd = [each for each in _in_order(function) if any(map(_is_odd, (each.type, *each.form.operand_types)))]
    odd = [each for each in odd if each.opcode != "debug"]
    if not all(map(_can_widen, odd)):
        return 0
    words: dict[Value, Value] = {}
    for instruction in odd:
        words[instruction] = _widened(instruction, words)
    # Only debug notes and code that never runs still use an odd one.
    return _replace(
        function, {old: undef(old.type) if _is_odd(old.type) else new for old, new in words.items()}
    )


def _can_widen(instruction: Instruction) -> bool:
    known = all(
        isinstance(x, (Instruction, Int, Undef, Poison)) for x in instruction.operands if _is_odd(x.type)
    )
    return known and (instruction.opcode in _WIDENED or instruction.callee.startswith("llvm.ctpop."))


def _word(type: Type) -> Type:
    return type if not _is_odd(type) else I32 if type.bits < 32 else I64


def _operand(builder: Builder, value: Value, words: dict[Value, Value], signed: bool) -> Value:
    if not _is_odd(value.type):
        return value
    word = words.get(value) or integer(_word(value.type), value.value if isinstance(value, Int) else 0)
    spare = (word.type.bits - value.type.bits) * signed
    return builder.binary("ashr", builder.binary("shl", word, spare, "signed"), spare, "signed")


def _widened(instruction: Instruction, words: dict[Value, Value]) -> Value:
    builder, opcode, name = Builder.before(instruction), instruction.opcode, instruction.stem
    predicate, type = instruction.form.predicate, instruction.type
    signed = opcode in _SIGNED or predicate.startswith("s")
    given = instruction.arguments if opcode == "call" else instruction.operands
    operands = [_operand(builder, each, words, signed) for each in given]
    if opcode == "icmp":
        return builder.icmp(predicate, operands[0], operands[1], name)
    if opcode == "select":
        return builder.select(operands[0], operands[1], operands[2], name)
    if opcode == "call":
        return builder.intrinsic("ctpop", operands, name)
    if opcode in INTEGER_BINARY:
        word = builder.binary(opcode, operands[0], operands[1], name)
    else:
        word = builder.resize(operands[0], _word(type), name, signed)
    is_clean = not _is_odd(type) or opcode in ("and", "or", "xor", "lshr", "zext")
    return word if is_clean else builder.binary("and", word, (1 << type.bits) - 1, name)

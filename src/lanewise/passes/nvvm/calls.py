"""The intrinsics that libNVVM lacks: by bit operations, its own intrinsics, PTX, or libdevice."""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, HALF, I16, I32, VOID, FloatType, Function, IntType, function_type, int_type
from ...ir.names import split_intrinsic_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Builder, FunctionType, Instruction, Type, Value

_REGISTERS = {16: "h", 32: "r", 64: "l"}
_ON_BITS = ("fabs", "copysign")
# libNVVM's `round` takes a tie to the even number.
_NATIVE = {"trunc": "trunc", "rint": "round", "nearbyint": "round"}
_LIBDEVICE = frozenset(
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 "
    "pow powi ldexp round".split()
)
# What LLVM 7 has no name for. Each must stay where it is, as the intrinsic must.
_PTX = {
    "nvvm.activemask": "activemask.b32 $0;",
    "nvvm.nanosleep": "nanosleep.u32 $0;",
    "nvvm.exit": "exit;",
    "nvvm.read.ptx.sreg.globaltimer": "mov.u64 $0, %globaltimer;",
    **{
        f"nvvm.redux.sync.{name}": f"redux.sync.{operation} $0, $1, $2;"
        for name, operation in {
            "add": "add.s32",
            "min": "min.s32",
            "max": "max.s32",
            "umin": "min.u32",
            "umax": "max.u32",
            "and": "and.b32",
            "or": "or.b32",
            "xor": "xor.b32",
        }.items()
    },
}


def can_respell(call: Instruction) -> bool:
    if call.opcode != "call" or not call.callee.startswith("llvm."):
        return False
    base = split_intrinsic_name(call.callee)[0]
    if base in _PTX:
        return True
    if call.type not in (HALF, FLOAT, DOUBLE) or base not in _LIBDEVICE:
        return call.type in (HALF, FLOAT, DOUBLE) and (base in _ON_BITS or base in _NATIVE)
    name, type = _in_libdevice(call, base)
    known = call.function.module.lookup(f"@{name}")
    is_free = known is None or (
        isinstance(known, Function) and known.type is type and known is not call.function
    )
    return is_free and all(each.type in (call.type, I16, I32) for each in call.arguments)


def _in_libdevice(call: Instruction, base: str) -> tuple[str, FunctionType]:
    type = DOUBLE if call.type is DOUBLE else FLOAT
    parameters = [type if each.type is call.type else I32 for each in call.arguments]
    return f"__nv_{base}{'f' * (type is FLOAT)}", function_type(type, parameters)


def respell_call(call: Instruction, builder: Builder) -> Value | None:
    base, name = split_intrinsic_name(call.callee)[0], call.stem
    if base in _PTX:
        made = _as_ptx(builder, _PTX[base], call.type, call.arguments, False)
        return None if call.type is VOID else made
    if base in _ON_BITS:
        bits, sign = int_type(call.type.bits), 1 << call.type.bits - 1
        words = [builder.cast("bitcast", each, bits, "bits") for each in call.arguments]
        result = builder.binary("and", words[0], sign - 1, name)
        for source in words[1:]:
            result = builder.binary("or", result, builder.binary("and", source, sign, "sign"), name)
        return builder.cast("bitcast", result, call.type, name)
    callee, type = _in_libdevice(call, base)
    if base in _NATIVE:
        callee = f"llvm.nvvm.{_NATIVE[base]}.{'d' if call.type is DOUBLE else 'f'}"
    arguments = [
        builder.cast("sext" if wide is I32 else "fpext", each, wide, name)
        for each, wide in zip(call.arguments, type.parameters, strict=True)
    ]
    return builder.cast("fptrunc", builder.call(callee, type.result, arguments, name), call.type, name)


def _as_ptx(builder: Builder, code: str, result: Type, arguments: Sequence[Value], is_pure: bool) -> Value:
    constraints = [f"={_REGISTERS.get(result.bits)}"] * (result is not VOID)
    constraints += [_REGISTERS[each.type.bits] for each in arguments]
    type = function_type(result, [each.type for each in arguments])
    made = builder.call(
        builder.inline_asm(type, code, ",".join(constraints), not is_pure), result, arguments, "ptx"
    )
    made.attributes = "nounwind readnone" if is_pure else "nounwind convergent"
    return made


def counts_unusual_bits(call: Instruction) -> bool:
    """libNVVM counts the bits only of bytes and of words up to 64 bits."""
    is_count = split_intrinsic_name(call.callee)[0] in ("ctpop", "ctlz", "cttz")
    return is_count and call.type.scalar.bits not in (8, 16, 32, 64)


def converts_half_and_wide(cast: Instruction) -> bool:
    if cast.opcode not in ("sitofp", "uitofp", "fptosi", "fptoui"):
        return False
    types = (cast.type, cast.form.operand_types[0])
    return HALF in types and any(each.bits > 64 for each in types)


def convert_in_two_steps(cast: Instruction, builder: Builder) -> Value:
    """A float holds each integer that does not overflow a half, and an i32 the integer in each half."""
    value, name = cast.operands[0], cast.stem
    if cast.type is HALF:
        return builder.cast("fptrunc", builder.cast(cast.opcode, value, FLOAT, name), HALF, name)
    return builder.resize(
        builder.cast(cast.opcode, value, I32, name), cast.type, name, cast.opcode == "fptosi"
    )


def is_register_freeze(freeze: Instruction) -> bool:
    return (
        freeze.opcode == "freeze" and isinstance(freeze.type, (IntType, FloatType)) and freeze.type.bits <= 64
    )


def freeze_by_move(freeze: Instruction, builder: Builder) -> Value:
    """No optimiser looks through inline asm, and the assembler removes the move. Memory would be slow."""
    type, name = freeze.type, freeze.stem
    bits, register = int_type(type.bits), int_type(min([each for each in _REGISTERS if each >= type.bits]))
    value = builder.resize(builder.cast("bitcast", freeze.operands[0], bits, name), register, name)
    moved = _as_ptx(builder, f"mov.b{register.bits} $0, $1;", register, [value], True)
    return builder.cast("bitcast", builder.resize(moved, bits, name), type, name)

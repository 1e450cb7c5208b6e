"""What an older release says for a call to an intrinsic that only talks to the compiler, or was renamed.

A rule returns the result of the call, or None if it has none. The call itself is then erased.
"""

from __future__ import annotations

from ..intrinsics.generic.masked import masked_call
from ..intrinsics.steadiness import steady
from ..ir import (
    DOUBLE,
    FLOAT,
    HALF,
    I1,
    I8,
    I32,
    I64,
    Builder,
    Instruction,
    Int,
    PointerType,
    function_type,
    integer,
    mangle,
    undef,
)
from ..ir.types import X86_FP80
from .refusals import Untranslatable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..ir import Type, Value

    Rule = Callable[[Instruction, Builder, str], Value | None]


_SUFFIXES: dict[Type, str] = {FLOAT: "f", DOUBLE: "", X86_FP80: "l"}
# The conditions of x86 that only look at a result.
_CONDITIONS = {4: "eq", 5: "ne", 8: "slt", 9: "sge"}


def _call(builder: Builder, old: Instruction, name: str, arguments: Sequence[Value]) -> Value | None:
    """Under a name that nothing has yet. The right one is given later."""
    types = "".join([f".{mangle(each.type)}" for each in arguments])
    flags = old.flags if old.opcode == "call" else ()
    made = builder.call(
        f"llvm.{name}{types * name.endswith('.')}".replace("..", "."), old.type, arguments, old.stem, flags
    )
    return made if made.ref else None


def _nothing(call: Instruction, builder: Builder, base: str) -> None:
    return None


def _first_argument(call: Instruction, builder: Builder, base: str) -> Value:
    return call.arguments[0]


def _answer(call: Instruction, builder: Builder, base: str) -> Value:
    """Either answer is right."""
    return integer(I1, base != "is.constant")


def _lifetime(call: Instruction, builder: Builder, base: str) -> Value | None:
    slot, layout, size = call.arguments[0], builder.module.layout, -1
    held = (
        slot.form.element
        if isinstance(slot, Instruction) and slot.opcode == "alloca" and not slot.operands
        else None
    )
    if held is not None and layout is not None and layout.is_sized(held):
        size = layout.size(held)
    return _call(builder, call, f"{base}.", [integer(I64, size), slot])


def _masked(call: Instruction, builder: Builder, base: str) -> Value | None:
    found = masked_call(call)
    if found is None:
        raise Untranslatable(f"this form of llvm.{base}")
    arguments = list(call.arguments)
    arguments.insert(found.pointer_index + 1, integer(I32, found.align))
    return _call(builder, call, f"{base}.", arguments)


def _without_last(call: Instruction, builder: Builder, base: str) -> Value | None:
    """It only asks for a better answer, or adds to a note."""
    if len(call.arguments) != (4 if base == "objectsize" else 5):
        raise Untranslatable(f"this form of llvm.{base}")
    return _call(builder, call, f"{base}.{mangle(call.type)}.", call.arguments[:-1])


def _masked_pointer(call: Instruction, builder: Builder, base: str) -> Value:
    pointer, mask = steady(builder, call.arguments[0]), call.arguments[1]
    if not isinstance(pointer.type, PointerType):
        raise Untranslatable(f"llvm.{base} on a vector")
    cleared = builder.binary(
        "and",
        builder.cast("ptrtoint", pointer, mask.type, "address"),
        builder.binary("xor", mask, -1),
        "cleared",
    )
    moved = builder.gep(
        I8, pointer, (builder.binary("sub", integer(mask.type, 0), cleared, "back"),), call.stem
    )
    return builder.cast("bitcast", moved, call.type)


_RENAMED = {
    "get.rounding": "flt.rounds",
    "nvvm.barrier.cta.sync.aligned.all": "nvvm.bar.sync",
    "nvvm.barrier.cta.sync.aligned.count": "nvvm.barrier",
    "nvvm.barrier.cta.sync.all": "nvvm.barrier.sync",
    "nvvm.barrier.cta.sync.count": "nvvm.barrier.sync.cnt",
}


def _renamed(call: Instruction, builder: Builder, base: str) -> Value | None:
    if base == "nvvm.barrier.cta.sync.aligned.all" and call.arguments[0] is integer(I32, 0):
        return _call(builder, call, "nvvm.barrier0", ())
    return _call(builder, call, _RENAMED[base], call.arguments)


def _named_by_type(call: Instruction, builder: Builder, base: str) -> Value | None:
    if call.type not in (FLOAT, DOUBLE):
        raise Untranslatable(f"llvm.{base} on {call.type}")
    return _call(builder, call, f"{base}.{'f' if call.type is FLOAT else 'd'}", call.arguments)


def _voting_barrier(call: Instruction, builder: Builder, base: str) -> Value:
    if call.arguments[0] is not integer(I32, 0):
        raise Untranslatable(f"llvm.{base} on any barrier but the first")
    votes = builder.call(
        f"llvm.nvvm.barrier0.{base.split('.')[4]}", I32, [builder.cast("zext", call.arguments[1], I32)]
    )
    return builder.icmp("ne", votes, 0, call.stem) if call.type is I1 else votes


def _full_division(call: Instruction, builder: Builder, base: str) -> Value:
    type = function_type(FLOAT, (FLOAT, FLOAT))
    code = builder.inline_asm(type, f"{base.removeprefix('nvvm.')}.f32 $0, $1, $2;", "=f,f,f", False)
    made = builder.call(code, FLOAT, call.arguments, call.stem)
    made.attributes = "nounwind willreturn readnone"
    return made


def _atomic_condition(call: Instruction, builder: Builder, base: str) -> Value:
    pointer, operand, condition = call.arguments
    if not isinstance(condition, Int) or condition.value not in _CONDITIONS:
        raise Untranslatable(f"llvm.{base} with this condition")
    operation, operand = base.split(".")[2], steady(builder, operand)
    result = builder.binary(
        operation, builder.atomic_rmw(operation, pointer, operand, name="old"), operand, "new"
    )
    return builder.cast("zext", builder.icmp(_CONDITIONS[condition.value], result, 0, "flag"), I8, call.stem)


def _trap(call: Instruction, builder: Builder, base: str) -> Value | None:
    return _call(builder, call, "trap", ())


def _library_call(builder: Builder, base: str, type: Type, arguments: Sequence[Value]) -> Value:
    """The function of the C library that a back end would call."""
    module = builder.module
    suffix = _SUFFIXES.get(type)
    if suffix is None or module.triple.startswith(("nvptx", "amdgcn", "r600", "spir", "dxil", "bpf")):
        raise Untranslatable(f"llvm.{base} on {type}, nor has the target a library function for it")
    known, wanted = module.lookup(f"@{base}{suffix}"), function_type(type, [each.type for each in arguments])
    if known is not None and (known.value_type is not wanted or not known.is_declaration):
        raise Untranslatable(f"llvm.{base}, and the module has a {known.ref} of its own")
    made = builder.call(base + suffix, type, arguments, base)
    is_pure = not isinstance(arguments[-1].type, PointerType)
    made.attributes = "nounwind willreturn " + ("readnone" if is_pure else "argmemonly")
    return made


def _math(call: Instruction, builder: Builder, base: str) -> Value:
    arguments, type = list(call.arguments), call.arguments[0].type
    wide = FLOAT if type is HALF else type
    if base == "ldexp" and arguments[1].type.bits > 32:
        raise Untranslatable(f"llvm.ldexp with an exponent of {arguments[1].type}")
    arguments = [
        builder.cast("fpext", each, wide)
        if each.type is type
        else builder.resize(each, I32, "exponent", True)
        for each in arguments
    ]
    return builder.cast("fptrunc", _library_call(builder, base, wide, arguments), type, call.stem)


def _pair(builder: Builder, call: Instruction, first: Value, second: Value) -> Value:
    return builder.insert_value(
        builder.insert_value(undef(call.type), first, (0,), call.stem), second, (1,), call.stem
    )


def _sine_and_cosine(call: Instruction, builder: Builder, base: str) -> Value:
    angle = steady(builder, call.arguments[0])
    return _pair(builder, call, builder.intrinsic("sin", [angle]), builder.intrinsic("cos", [angle]))


def _math_in_parts(call: Instruction, builder: Builder, base: str) -> Value:
    """The function stores its second result."""
    value, layout = call.arguments[0], builder.module.layout
    held = I32 if base == "frexp" else value.type
    entry = Builder.before(call.function.blocks[0].instructions[0])
    entry.attachments = ""
    slot = entry.alloca(held, 0, "part", layout.alloca_address_space if layout else 0)
    first = _library_call(builder, base, value.type, [value, slot])
    second: Value = builder.load(held, slot, 0, "part")
    return _pair(
        builder,
        call,
        first,
        builder.resize(second, call.type.parts[1], "part", True) if held is I32 else second,
    )


def _each(bases: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(bases.split(), rule)


MATH = _each("tan asin acos atan atan2 sinh cosh tanh exp10 ldexp", _math) | _each(
    "frexp modf", _math_in_parts
)
"""These are for scalars."""
RULES: dict[str, Rule] = {
    **MATH,
    **_each("assume experimental.noalias.scope.decl fake.use pseudoprobe dbg.label", _nothing),
    **_each("expect.with.probability threadlocal.address ssa.copy", _first_argument),
    **_each("is.constant allow.runtime.check allow.ubsan.check experimental.widenable.condition", _answer),
    **_each("lifetime.start lifetime.end", _lifetime),
    **_each("masked.load masked.store masked.gather masked.scatter", _masked),
    **_each("objectsize ptr.annotation var.annotation", _without_last),
    **_each("ptrmask", _masked_pointer),
    **_each("ubsantrap", _trap),
    **_each("nvvm.div.full nvvm.div.full.ftz", _full_division),
    **_each(
        " ".join([f"x86.atomic.{each}.cc" for each in ("add", "sub", "and", "or", "xor")]), _atomic_condition
    ),
    **_each("sincos", _sine_and_cosine),
    **_each(" ".join(_RENAMED), _renamed),
    **_each("nvvm.fabs nvvm.fabs.ftz nvvm.ex2.approx nvvm.ex2.approx.ftz", _named_by_type),
    **_each(
        " ".join([f"nvvm.barrier.cta.red.{each}.aligned.all" for each in ("and", "or", "popc")]),
        _voting_barrier,
    ),
}

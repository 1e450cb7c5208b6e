"""The x86 processor that ported code is told it runs on: one with the extensions that can be lowered."""

from __future__ import annotations

from ..ir import I32, I64, VOID, Builder, aggregate, array_type, integer, zero
from .assembly import read_assembly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Constant, Function, Instruction, Module, Value

# Each feature's leaf, subleaf, register and bit for `cpuid`, and its bit for `__builtin_cpu_supports`.
FEATURES: dict[str, tuple[int, int, str, int, int | None]] = {
    "cx8": (1, 0, "d", 8, None), "cmov": (1, 0, "d", 15, 0), "sse": (1, 0, "d", 25, 3),
    "sse2": (1, 0, "d", 26, 4), "sse3": (1, 0, "c", 0, 5), "pclmul": (1, 0, "c", 1, 19),
    "ssse3": (1, 0, "c", 9, 6), "fma": (1, 0, "c", 12, 14), "sse4.1": (1, 0, "c", 19, 7),
    "sse4.2": (1, 0, "c", 20, 8), "movbe": (1, 0, "c", 22, 58), "popcnt": (1, 0, "c", 23, 2),
    "aes": (1, 0, "c", 25, 18), "avx": (1, 0, "c", 28, 9), "f16c": (1, 0, "c", 29, 49),
    # Programs ask for these two before they read XCR0.
    "xsave": (1, 0, "c", 26, None), "osxsave": (1, 0, "c", 27, None),
    "bmi": (7, 0, "b", 3, 16), "avx2": (7, 0, "b", 5, 10), "bmi2": (7, 0, "b", 8, 17),
    "avx512f": (7, 0, "b", 16, 15), "avx512dq": (7, 0, "b", 17, 22), "adx": (7, 0, "b", 19, 40),
    "avx512ifma": (7, 0, "b", 21, 27), "avx512cd": (7, 0, "b", 28, 23), "sha": (7, 0, "b", 29, 74),
    "avx512bw": (7, 0, "b", 30, 21), "avx512vl": (7, 0, "b", 31, 20), "avx512vbmi": (7, 0, "c", 1, 26),
    "avx512vbmi2": (7, 0, "c", 6, 31), "gfni": (7, 0, "c", 8, 32), "vaes": (7, 0, "c", 9, 78),
    "vpclmulqdq": (7, 0, "c", 10, 33), "avx512vnni": (7, 0, "c", 11, 34), "avx512bitalg": (7, 0, "c", 12, 35),
    "avx512vpopcntdq": (7, 0, "c", 14, 30), "avx512vp2intersect": (7, 0, "d", 8, 37),
    "avxvnni": (7, 1, "a", 4, 93), "avx512bf16": (7, 1, "a", 5, 36), "avxifma": (7, 1, "a", 23, 99),
    "lzcnt": (0x8000_0001, 0, "c", 5, 57), "sse4a": (0x8000_0001, 0, "c", 6, 11),
}  # fmt: skip
_VENDOR = b"lanewise x86"
# The states of x87, SSE, AVX and AVX-512.
_XCR0 = 0xE7
_XGETBV = "llvm.x86.xgetbv"


def _leaves() -> dict[tuple[int, int], dict[str, int]]:
    """The registers that are not zero. A range starts by naming its last leaf, and leaf 7 its subleaves."""
    vendor = {name: int.from_bytes(_VENDOR[4 * at : 4 * at + 4], "little") for at, name in enumerate("bdc")}
    # Leaf 1 tells of family 6, and of cache lines of 64 bytes.
    leaves = {(0, 0): {"a": 7, **vendor}, (1, 0): {"a": 0x600, "b": 0x800}, (7, 0): {"a": 1}}
    leaves[0x8000_0000, 0] = {"a": 0x8000_0001}
    for leaf, subleaf, register, bit, _ in FEATURES.values():
        registers = leaves.setdefault((leaf, subleaf), {})
        registers[register] = registers.get(register, 0) | 1 << bit
    return leaves


def answer_questions(module: Module) -> None:
    """Replace each way of asking an x86 processor what it has, and the asm that is only a fence or a hint."""
    for function in module.functions:
        if function.summary.may_call(_XGETBV):
            for call in [each for each in function.instructions if _is_xgetbv(each)]:
                function.replace_uses(call, integer(I64, _XCR0))
                call.erase()
        for call in function.summary.inline_assembly():
            _replace_assembly(function, call)
    _define_model(module)


def _is_xgetbv(call: Instruction) -> bool:
    return call.opcode == "call" and call.callee == _XGETBV and call.type is I64


def _replace_assembly(function: Function, call: Instruction) -> None:
    meaning = read_assembly(call)
    if meaning is None:
        return
    builder = Builder.before(call)
    for name in meaning.effects:
        builder.call(f"llvm.x86.{name}", VOID, [])
    if meaning.question == "cpuid":
        answers = _cpuid(builder, *[zero(I32) if each is None else each for each in meaning.asked])
    else:
        answers = {"a": integer(I32, _XCR0), "d": zero(I32)}
    outputs = [builder.resize(answers[name], type) for name, type in meaning.outputs]
    if outputs:
        result: Value = builder.dialect.unused(call.type) if len(outputs) > 1 else outputs[0]
        for user in function.users(call) if len(outputs) > 1 else ():
            if user.opcode == "extractvalue":
                function.replace_uses(user, outputs[user.form.indices[0]])
                user.erase()
        for at, output in enumerate(outputs if len(outputs) > 1 and function.users(call) else ()):
            result = builder.insert_value(result, output, (at,))
        function.replace_uses(call, result)
    call.erase()


def _cpuid(builder: Builder, leaf: Value, subleaf: Value) -> dict[str, Value]:
    """Only leaf 7 reads the subleaf, so code may leave it undefined for any other."""
    answers: dict[str, Value] = dict.fromkeys("abcd", zero(I32))
    leaf, subleaf = [builder.frozen(builder.resize(each, I32)) for each in (leaf, subleaf)]
    for (number, inner), registers in _leaves().items():
        is_asked = builder.icmp("eq", leaf, number, "leaf")
        if number == 7:
            is_asked = builder.binary("and", is_asked, builder.icmp("eq", subleaf, inner, "subleaf"), "leaf")
        for name, bits in registers.items():
            answers[name] = builder.select(is_asked, integer(I32, bits), answers[name], f"e{name}x")
    return answers


def _define_model(module: Module) -> None:
    """Give the module its own copy of what the compiler's runtime holds for `__builtin_cpu_supports`."""
    bits = sum([1 << row[4] for row in FEATURES.values() if row[4] is not None])
    words: list[Constant] = [integer(I32, bits >> 32 * at & 0xFFFF_FFFF) for at in range(4)]
    first = aggregate(array_type(I32, 1), words[:1])
    # The vendor is "other", and the type and the subtype are unknown.
    model = [integer(I32, 3), zero(I32), zero(I32), first]
    for name, members in (("__cpu_model", model), ("__cpu_features2", words[1:])):
        variable = module.variable(name)
        if variable is None or not variable.is_declaration:
            continue
        type = variable.value_type
        held = list(type.parts) * getattr(type, "count", 1) if type.parts else [type]
        if held == [each.type for each in members[: len(held)]]:
            variable.initializer = aggregate(type, members[: len(held)]) if type.parts else members[0]
            variable.linkage = "internal"
    function = module.function("__cpu_indicator_init")
    if function is not None and function.is_declaration and function.type.result is VOID:
        Builder.at_end(function.add_block()).ret(None)
        function.linkage = "internal"

"""Which modules count as changing the floating-point environment, and what stays in them."""

import struct

import pytest

import lanewise
from lanewise.intrinsics.environment import ANY_MODE, NO_MODE, ROUNDING_MODE, changed_modes
from lanewise.intrinsics.formulas.catalog import CHANGED_MODE
from support import jit

FLOATS, WORDS = "<4 x float>", "<4 x i32>"


def setting(code, more=""):
    return f"define void @set(ptr %p) {{\n  {code}\n  ret void\n}}\n{more}\n"


def asm(text):
    return setting(f'call void asm sideeffect "{text}", "r"(ptr %p)')


def calling(name, argument):
    return setting(f"call void @{name}({argument})", f"declare void @{name}({argument.split()[0]})")


SETTERS = [
    (calling("fesetround", "i32 1024"), ROUNDING_MODE),
    (calling('"\\01_fesetround"', "i32 1024"), ROUNDING_MODE),
    (calling("llvm.set.rounding", "i32 0"), ROUNDING_MODE),
    (setting("call void @llvm.set.rounding(i32 0)"), ROUNDING_MODE),
    (setting("store ptr @fesetround, ptr %p", "declare i32 @fesetround(i32)"), ROUNDING_MODE),
    *[
        (calling(name, "ptr %p"), ANY_MODE)
        for name in ("fesetenv", "feupdateenv", "fesetmode", "_controlfp_s")
    ],
    *[(calling(f"llvm.x86.{name}", "ptr %p"), ANY_MODE) for name in ("sse.ldmxcsr", "fxrstor64")],
    *[
        (calling(f"llvm.{name}", "i64 0"), ANY_MODE)
        for name in ("set.fpenv.i64", "set.fpmode.i64", "aarch64.set.fpcr")
    ],
    (setting("call void @llvm.write_register.i64(metadata !0, i64 0)", '!0 = !{!"fpcr"}'), ANY_MODE),
    *[
        (asm(text), ANY_MODE)
        for text in ("vldmxcsr ($0)", "nop; LDMXCSR ($0)", "msr FPCR, $0", "vmsr fpscr, $0")
    ],
]
OTHERS = [
    calling("fegetround", "i32 0"),
    calling("my_fesetround_table", "i32 0"),
    calling("llvm.x86.sse.stmxcsr", "ptr %p"),
    asm("pause"),
    setting("; asm ldmxcsr", "declare void @llvm.x86.sse.ldmxcsr(ptr)"),
]


def using(name, result, *literals):
    arguments = ", ".join([f"{FLOATS} %v", *literals])
    return f"""define void @use(ptr %p) {{
  %v = load {FLOATS}, ptr %p
  %r = call {result} @llvm.{name}({arguments})
  store {result} %r, ptr %p
  ret void
}}
"""


@pytest.mark.parametrize(("text", "level"), SETTERS + [(each, NO_MODE) for each in OTHERS])
def test_each_way_to_set_a_mode_is_seen(text, level):
    assert changed_modes(lanewise.parse(text)) == level
    left = lanewise.lower(lanewise.parse(using("x86.sse2.cvtps2dq", WORDS) + text)).left
    assert [each.reason for each in left] == [CHANGED_MODE] * bool(level)


@pytest.mark.parametrize(("text", "level"), [(asm("ldmxcsr ($0)"), ANY_MODE), (asm("pause"), NO_MODE)])
def test_a_function_that_has_been_edited_tells_the_same(text, level):
    edited = text.replace("  ret", "  %unused = add i32 1, 2\n  ret")
    module = lanewise.run(lanewise.parse(edited), "dce").module
    assert "%unused" not in str(module)
    assert changed_modes(module) == level


@pytest.mark.parametrize(
    ("call", "highest"),
    [
        (("x86.sse2.cvttps2dq", WORDS), ANY_MODE),
        (("x86.sse41.round.ps", FLOATS, "i32 8"), ANY_MODE),
        (("x86.sse41.round.ps", FLOATS, "i32 11"), ANY_MODE),
        (("x86.sse.movmsk.ps", "i32"), ANY_MODE),
        (("aarch64.neon.fcvtns.v4i32.v4f32", WORDS), ANY_MODE),
        (("x86.sse41.round.ps", FLOATS, "i32 9"), ROUNDING_MODE),
        (("x86.sse.min.ps", FLOATS, f"{FLOATS} zeroinitializer"), ROUNDING_MODE),
        (("x86.vcvtps2ph.128", "<8 x i16>", "i32 1"), ROUNDING_MODE),
        (("aarch64.neon.fmaxv.f32.v4f32", "float"), ROUNDING_MODE),
        (("x86.sse41.round.ps", FLOATS, "i32 4"), NO_MODE),
        (("x86.vcvtps2ph.128", "<8 x i16>", "i32 4"), NO_MODE),
        (("aarch64.neon.faddv.f32.v4f32", "float"), NO_MODE),
        (("aarch64.neon.frint32x.v4f32", FLOATS), NO_MODE),
    ],
    ids=str,
)
def test_a_call_stays_only_for_the_modes_that_it_depends_on(call, highest):
    for level, text in enumerate(("", "declare i32 @fesetround(i32)", "declare i32 @fesetenv(ptr)")):
        assert bool(lanewise.lower(lanewise.parse(using(*call) + text)).left) == (level > highest)


@pytest.mark.parametrize("run", [lanewise.lower, lambda module: lanewise.run(module, "demanded")])
def test_literals_are_not_folded_for_the_default_mode(run):
    """Rounding down, 1.75 converts to 1, and 1 - 1 is -0.0."""
    ones = f"{FLOATS} splat (float 1.0)"
    text = f"""define void @f(ptr %p) {{
  %old = call i32 @fesetround(i32 1024)
  %whole = call {WORDS} @llvm.x86.sse2.cvtps2dq({FLOATS} splat (float 1.75))
  %mixed = call {FLOATS} @llvm.x86.sse3.addsub.ps({ones}, {ones})
  %bits = bitcast {FLOATS} %mixed to {WORDS}
  %both = shufflevector {WORDS} %whole, {WORDS} %bits, <2 x i32> <i32 0, i32 4>
  store volatile <2 x i32> %both, ptr %p
  call i32 @fesetround(i32 0)
  ret void
}}
declare i32 @fesetround(i32)
"""
    result = jit.call(str(run(lanewise.parse(text))), "f", jit.Buffer(bytes(8)))
    assert struct.unpack("<2I", result.buffers[0]) == (1, 0x8000_0000)

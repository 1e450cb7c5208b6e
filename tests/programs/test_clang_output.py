"""Programs that rely on what LLVM's code generator does, beyond what the IR promises."""

import random

import pytest

import lanewise
from support import jit, native, tools

LANES = {"char": 8, "short": 16, "int": 32, "long": 64}


def generated(seed):
    """C with vectors of odd lengths and of `_Bool`, which clang pads with poison."""
    chance, parts, calls = random.Random(seed), ["#include <stdio.h>"], []
    for n in range(10):
        count, lane, other = chance.choice([2, 3, 4, 5, 7, 8, 9, 12, 16]), *chance.sample(sorted(LANES), 2)
        values = [", ".join(str(chance.choice([0, 0, 1, 5, -3, 100])) for _ in range(count)) for _ in "ab"]
        order = ", ".join(str(chance.randrange(2 * count)) for _ in range(count))
        mask = chance.choice(
            ["m & k", "m | ~k", "m ^ k", f"__builtin_shufflevector(m, k, {order})", "m == k"]
        )
        parts.append(f"""
typedef _Bool b{n} __attribute__((ext_vector_type({count})));
typedef {lane} v{n} __attribute__((ext_vector_type({count})));
typedef {other} w{n} __attribute__((ext_vector_type({count})));
v{n} x{n} = {{{values[0]}}}, y{n} = {{{values[1]}}};
b{n} kept{n};
static __attribute__((noinline)) b{n} mix{n}(b{n} m, b{n} k) {{ return {mask}; }}
static void run{n}(void) {{
  kept{n} = mix{n}(__builtin_convertvector(x{n}, b{n}), __builtin_convertvector(x{n} < y{n}, b{n}));
  w{n} wide = __builtin_convertvector(__builtin_shufflevector(x{n}, y{n}, {order}), w{n});
  for (int i = 0; i < {count}; i++) printf("%d %ld ", kept{n}[i], (long)wide[i]);
  printf("%d\\n", __builtin_reduce_or(kept{n}));
}}""")
        calls.append(f"run{n}();")
    return "\n".join(parts) + f"\nint main(void) {{ {' '.join(calls)} }}"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("seed", range(3))
def test_padded_vectors_print_the_same(seed, level, tmp_path):
    text = native.ir_of(generated(seed), level)
    result = lanewise.lower(lanewise.parse(text))
    expected = native.printed(text, tmp_path, level)
    assert not result.left and len(expected) > 100
    assert [native.printed(str(result), tmp_path, each) for each in ("-O0", "-O2")] == [expected] * 2


@pytest.mark.parametrize("pipeline", ["scalarizer<load-store;expand-intrinsics>", "demanded"])
def test_a_poison_lane_leaves_the_rest_of_its_word(pipeline):
    text = """define i32 @f(i8 %x) {
  %v = insertelement <4 x i8> <i8 poison, i8 poison, i8 7, i8 poison>, i8 %x, i32 0
  %word = bitcast <4 x i8> %v to i32
  %r = and i32 %word, 16711935
  ret i32 %r
}"""
    assert jit.call(str(lanewise.run(lanewise.parse(text), pipeline)), "f", 5).value == 0x70005


TAIL_CALLS = """#include <stdio.h>
typedef float v8 __attribute__((vector_size(32)));
#define STEP static __attribute__((noinline))
STEP {result} odd(long n, v8 a);
{more}
STEP {result} even(long n, v8 a) {{ return n ? {call}(n - 1, a + 1) : {value}; }}
STEP {result} odd(long n, v8 a) {{ return n ? even(n - 1, a - 1) : {value}; }}
volatile long n = 3000000;
int main(void) {{ {result} r = even(n, (v8){{n}}); printf("%g\\n", *(float *)&r); }}
"""


@pytest.mark.parametrize(("result", "value"), [("v8", "a"), ("float", "a[0] + a[7]")])
@pytest.mark.parametrize("call", ["odd", "next"])
def test_recursion_through_tail_calls_takes_no_stack(result, value, call, tmp_path):
    more = f"{result} (*volatile next)(long, v8) = odd;" * (call == "next")
    text = native.ir_of(TAIL_CALLS.format(result=result, value=value, call=call, more=more), "-O2", "-mavx2")
    lowered = lanewise.lower(lanewise.parse(text), whole_program=True)
    assert any("tail call" in each.reason for each in lowered.left)
    assert native.printed(str(lowered), tmp_path, "-O2") == "3e+06\n"


def test_a_tail_call_that_cannot_recurse_is_lowered():
    text = """define internal <2 x i8> @g(<2 x i8> %v) {
  ret <2 x i8> %v
}
define <2 x i8> @f(<2 x i8> %v) {
  %r = tail call <2 x i8> @g(<2 x i8> %v)
  ret <2 x i8> %r
}"""
    assert lanewise.lower(lanewise.parse(text), whole_program=True).left == []


MOVES = """define internal <2 x {lane}> @pick(i1 %c, <2 x {lane}> %a, <2 x {lane}> %b) noinline {{
  %r = select i1 %c, <2 x {lane}> %a, <2 x {lane}> %b
  ret <2 x {lane}> %r
}}
declare i32 @printf(ptr, ...)
@format = constant [4 x i8] c"%x\\0A\\00"
@bits = global [4 x i16] [i16 {nan}, i16 1, i16 2, i16 3], align 8
@mask = global i8 1
define i32 @main(i32 %n) {{
entry:
  %c = icmp eq i32 %n, 1
  %m = load <2 x i1>, ptr @mask
  %x = load <2 x {lane}>, ptr @bits
  br i1 %c, label %join, label %other
other:
  call i32 (ptr, ...) @printf(ptr @format)
  br label %join
join:
  %p = phi <2 x {lane}> [ %x, %entry ], [ zeroinitializer, %other ]
  %q = call <2 x {lane}> @llvm.masked.load.v2{suffix}.p0(ptr @bits, i32 2, <2 x i1> %m, <2 x {lane}> %p)
  %r = call <2 x {lane}> @pick(i1 %c, <2 x {lane}> %q, <2 x {lane}> zeroinitializer)
  store <2 x {lane}> %r, ptr @bits
  %word = load i32, ptr @bits
  call i32 (ptr, ...) @printf(ptr @format, i32 %word)
  ret i32 0
}}"""


@pytest.mark.parametrize(("lane", "suffix", "nan"), [("half", "f16", 0x7C01), ("bfloat", "bf16", 0x7F81)])
def test_lanes_of_16_bits_are_moved_as_integers(lane, suffix, nan, tmp_path):
    lowered = str(lanewise.lower(lanewise.parse(MOVES.format(lane=lane, suffix=suffix, nan=nan))))
    assert f" {lane}" not in lowered.replace(f"getelementptr {lane}", "")
    assert native.printed(lowered, tmp_path, "-O0") == f"1{nan:x}\n"


def test_lanes_that_are_computed_on_stay_floats():
    text = "define void @f(ptr %p) {\n%v = load <2 x half>, ptr %p\n%w = fadd <2 x half> %v, %v\n"
    assert "i16" not in str(lanewise.lower(lanewise.parse(text + "store <2 x half> %w, ptr %p\nret void\n}")))


WITHOUT_FREEZE = """define i32 @main() {
  %p = alloca <8 x i1>
  %s = shl <8 x i8> <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1>,
                    <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 9>
  %c = icmp ne <8 x i8> %s, zeroinitializer
  store <8 x i1> %c, <8 x i1>* %p
  %l = load <8 x i1>, <8 x i1>* %p
  %b = extractelement <8 x i1> %l, i32 0
  %r = select i1 %b, i32 42, i32 7
  ret i32 %r
}"""


@pytest.mark.parametrize("version", [14, 22])
def test_a_file_that_shows_no_version_is_right_for_a_later_llvm(version):
    lowered = str(lanewise.lower(lanewise.parse(WITHOUT_FREEZE)))
    assert lanewise.parse(lowered).dialect.version == 7
    assert jit.call(tools.llvm("opt", "-S", "-O2", text=lowered, version=version), "main").value == 42

"""`loop-lanes` keeps the code for very long vectors short, and gives the same bytes."""

import random
import struct

import pytest

import lanewise
from support import jit, tools
from support.programs import aliasing
from support.programs.narrow import X86

LANES = 130


def numbers(count):
    return "<" + ", ".join(f"i32 {at}" for at in range(count)) + ">"


def test_masked_code_on_1024_lanes_is_short_and_touches_no_other_lane():
    text = f"""{X86}define void @k(ptr %p, ptr %q, i32 %n) {{
  %i = insertelement <1024 x i32> poison, i32 %n, i32 0
  %s = shufflevector <1024 x i32> %i, <1024 x i32> poison, <1024 x i32> zeroinitializer
  %m = icmp slt <1024 x i32> {numbers(1024)}, %s
  %x = mul <1024 x i32> %s, {numbers(1024)}
  %g = getelementptr float, ptr %p, <1024 x i32> %x
  %v = call <1024 x float> @llvm.masked.load.v1024f32.p0(ptr %p, i32 4, <1024 x i1> %m, <1024 x float> zeroinitializer)
  %w = fmul <1024 x float> %v, %v
  call void @llvm.masked.store.v1024f32.p0(<1024 x float> %w, ptr %q, i32 4, <1024 x i1> %m)
  ret void
}}"""  # noqa: E501
    result, counts = lanewise.lower(lanewise.parse(text)), (0, 1, 700, 1024, 2000)
    assert not result.left and str(result).count("\n") < 300
    given = [range(min(count, 1024)) for count in counts]
    buffers = [jit.Buffer(struct.pack(f"{len(each)}f", *each)) for each in given]
    found = jit.run(str(result), [("k", each, each, n) for each, n in zip(buffers, counts, strict=True)])
    assert [each.buffers[1] for each in found] == [
        struct.pack(f"{len(each)}f", *[at * at for at in each]) for each in given
    ]


def function(body):
    picks = ", ".join(f"i32 {(7 * at + 3) % (2 * LANES)}" for at in range(LANES))
    body = body.replace("PICKS", f"<{LANES} x i32> <{picks}>").replace("STEPS", numbers(LANES))
    body = body.replace("VECTOR", f"<{LANES} x i32>").replace("MASK", f"<{LANES} x i1>")
    start = f"entry:\n%a = load <{LANES} x i32>, ptr %p, align 4\n"
    return f"{X86}define void @f(ptr %p, i32 %n) {{\n{start}{body.replace(' ;; ', chr(10))}\nret void\n}}"


STORE = "store VECTOR %r, ptr %p, align 4"
BODIES = {
    "in place": (f"%r = mul VECTOR %a, STEPS ;; {STORE}", 1),
    "one lane up": (
        "%q = getelementptr i32, ptr %p, i32 1 ;; %r = mul VECTOR %a, %a ;; store VECTOR %r, ptr %q, align 4",
        2,
    ),
    "unknown distance": (
        "%q = getelementptr i32, ptr %p, i32 %n ;; %r = mul VECTOR %a, %a ;; "
        "store VECTOR %r, ptr %q, align 4",
        2,
    ),
    "a scalar store between": (f"store i32 %n, ptr %p ;; %r = mul VECTOR %a, %a ;; {STORE}", 2),
    "a scalar load after": (
        f"%r = mul VECTOR %a, %a ;; {STORE} ;; %e = load i32, ptr %p ;; "
        "%f = add i32 %e, 1 ;; store i32 %f, ptr %p",
        1,
    ),
    "shuffle": (f"%b = add VECTOR %a, STEPS ;; %r = shufflevector VECTOR %a, VECTOR %b, PICKS ;; {STORE}", 2),
    "a reduction that is used": (
        f"%s = call i32 @llvm.vector.reduce.smax.v{LANES}i32(VECTOR %a) ;; "
        f"%r = insertelement VECTOR %a, i32 %s, i32 %n ;; {STORE}",
        2,
    ),
    "bitcast": (
        f"%b = bitcast VECTOR %a to <{2 * LANES} x i16> ;; %r = mul <{2 * LANES} x i16> %b, %b ;; "
        f"store <{2 * LANES} x i16> %r, ptr %p, align 4",
        2,
    ),
    "two PHIs that swap": (
        "%m = icmp slt VECTOR %a, STEPS ;; br label %loop ;; loop: ;; "
        "%x = phi VECTOR [%a, %entry], [%y, %loop] ;; %y = phi VECTOR [STEPS, %entry], [%z, %loop] ;; "
        "%k = phi MASK [%m, %entry], [%l, %loop] ;; %i = phi i32 [0, %entry], [%j, %loop] ;; "
        "%l = icmp ult VECTOR %x, %y ;; %s = sub VECTOR %x, %y ;; "
        "%z = select MASK %k, VECTOR %x, VECTOR %s ;; "
        "%j = add i32 %i, 1 ;; %c = icmp ult i32 %i, %n ;; br i1 %c, label %loop, label %done ;; "
        f"done: ;; %r = xor VECTOR %x, %z ;; {STORE}",
        3,
    ),
}


@pytest.mark.parametrize("name", BODIES)
def test_steps_share_a_loop_only_where_no_lane_sees_another(name):
    body, loops = BODIES[name]
    text, data = function(body), jit.Buffer(random.Random(1).randbytes(4 * LANES + 16))
    looped, plain = (str(lanewise.lower(lanewise.parse(text), plain_lanes=each)) for each in (False, True))
    assert looped.count("br i1 %lane.last") == loops and looped.count("\n") < 150
    calls = [("f", data, count) for count in (0, 1, 4)]
    assert jit.run(looped, calls) == jit.run(plain, calls)


def test_overlapping_accesses_give_the_same_bytes():
    seeds = range(40)
    text = aliasing.module(seeds)
    after = str(lanewise.run(lanewise.parse(text), "loop-lanes<min-lanes=2>,verify"))
    assert "lane.next" in after and aliasing.outcomes(after, seeds) == aliasing.outcomes(text, seeds)


def test_each_thread_has_its_own_addresses():
    text = """@g = thread_local global i8 0
define void @f(ptr %p) {
  store <3 x ptr> <ptr @g, ptr null, ptr @g>, ptr %p
  ret void
}"""
    assert "constant" not in str(lanewise.run(lanewise.parse(text), "loop-lanes<min-lanes=2>"))


def test_nothing_is_stored_beside_a_catchswitch():
    text = """declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f(ptr %p, <4 x i8> %v) personality ptr @__CxxFrameHandler3 {
  invoke void @g() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %same = phi <4 x i8> [%v, %dispatch]
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  store <4 x i8> %same, ptr %p
  catchret from %pad to label %done
done:
  ret void
}"""
    after = str(lanewise.run(lanewise.parse(text), "loop-lanes<min-lanes=2>"))
    assert "lane.next" in after and tools.rejection(after) == ""

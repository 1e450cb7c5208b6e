"""Poison stays in its own lane when lanes share a word."""

import pytest

import lanewise
from support import tools
from support.proving import proved

pytestmark = pytest.mark.usefixtures("solver")


def function(body):
    return "define void @f(ptr %p, ptr %q, i8 %x) {\n" + body.replace(" ;; ", "\n") + "\nret void\n}"


@pytest.mark.parametrize(
    ("use", "widest"),
    [
        ("store <8 x i8> %a, ptr %q", 8),
        ("%b = bitcast <8 x i8> %a to <4 x i16> ;; store <4 x i16> %b, ptr %q", 16),
        ("%b = bitcast <8 x i8> %a to i64 ;; store i64 %b, ptr %q", 64),
        ("%b = freeze <8 x i8> %a ;; %c = bitcast <8 x i8> %b to i64 ;; store i64 %c, ptr %q", 8),
        (
            "%b = zext <8 x i8> %a to <8 x i24> ;; %c = bitcast <8 x i24> %b to <3 x i64> ;; "
            "store <3 x i64> %c, ptr %q",
            8,
        ),
        (
            "%b = shufflevector <8 x i8> %a, <8 x i8> poison, <4 x i32> <i32 1, i32 0, i32 5, i32 4> ;; "
            "%c = bitcast <4 x i8> %b to i32 ;; store i32 %c, ptr %q",
            16,
        ),
        (
            "%b = shufflevector <8 x i8> %a, <8 x i8> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 4> ;; "
            "%c = bitcast <4 x i8> %b to i32 ;; store i32 %c, ptr %q",
            8,
        ),
    ],
)
def test_a_load_is_as_wide_as_the_lanes_that_meet(use, widest):
    body = f"%v = load <8 x i8>, ptr %p ;; %a = add <8 x i8> %v, splat (i8 1) ;; {use}"
    assert f"load i{widest}," in proved(function(body), "pack-lanes<force>")


WIDE_LOAD = "%v = load <8 x i8>, ptr %p ;; %a = add <8 x i8> %v, splat (i8 9) ;; store <8 x i8> %a, ptr %p"
OVERFLOW = "%y = add nsw i8 %x, 1"


@pytest.mark.parametrize(
    "write",
    [
        f"{OVERFLOW} ;; store i8 %y, ptr %p",
        "store <2 x i8> <i8 1, i8 poison>, ptr %p",
        "%y = load i8, ptr %q, !range !{i8 0, i8 4} ;; store i8 %y, ptr %p",
        "%y = call range(i8 0, 4) i8 @llvm.umin.i8(i8 %x, i8 9) ;; store i8 %y, ptr %p",
        f"{OVERFLOW} ;; call void @llvm.memset.p0.i64(ptr %p, i8 %y, i64 1, i1 false)",
        "call void @llvm.masked.store.v2i8.p0(<2 x i8> poison, ptr %p, <2 x i1> <i1 1, i1 0>)",
    ],
)
def test_a_function_keeps_the_assumption_true(write):
    after = proved(
        function(f"{write} ;; {WIDE_LOAD}"), "pack-lanes<force;assume-no-poison>", assume="no-poison"
    )
    assert "load i64" in after


@pytest.mark.parametrize(
    "write", ["atomicrmw xchg ptr %p, i8 %y monotonic", "cmpxchg ptr %p, i8 0, i8 %y monotonic monotonic"]
)
def test_no_atomic_writes_poison_under_the_assumption(write):
    module = lanewise.parse(function(f"{OVERFLOW} ;; %old = {write} ;; {WIDE_LOAD}"))
    lanewise.run(module, "pack-lanes<force;assume-no-poison>,verify")
    atomic = next(each for each in module.functions[0].instructions if each.ref == "%old")
    assert atomic.operands[-1].opcode == "freeze"


def test_a_table_may_come_from_an_invoke():
    text = """declare <2 x i64> @g()
declare i32 @personality(...)
define <16 x i8> @f(<16 x i8> %control) personality ptr @personality {
  %v = invoke <2 x i64> @g() to label %returned unwind label %thrown
returned:
  %table = bitcast <2 x i64> %v to <16 x i8>
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %table, <16 x i8> %control)
  ret <16 x i8> %r
thrown:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
}"""
    assert tools.rejection(proved(text, "pack-lanes<force>")) == ""


@pytest.mark.parametrize("plain_lanes", [False, True])
@pytest.mark.parametrize(("operation", "deciding"), [("or", -1), ("and", 0), ("umax", -1), ("mul", 0)])
def test_a_literal_poison_lane_does_not_spoil_a_reduction(plain_lanes, operation, deciding):
    text = f"""declare i8 @llvm.vector.reduce.{operation}.v8i8(<8 x i8>)
define i8 @f(i8 %x) {{
  %u = insertelement <8 x i8> poison, i8 %x, i32 0
  %v = insertelement <8 x i8> %u, i8 {deciding}, i32 2
  %r = call i8 @llvm.vector.reduce.{operation}.v8i8(<8 x i8> %v)
  ret i8 %r
}}"""
    after = str(lanewise.lower(lanewise.parse(text), plain_lanes=plain_lanes))
    assert f"ret i8 {deciding}\n" in tools.llvm("opt", "-O2", "-S", text=after)

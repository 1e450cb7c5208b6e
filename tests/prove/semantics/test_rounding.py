"""In a module that may change the rounding mode, no proof may count on rounding to nearest."""

# ruff: noqa: E501
import pytest

from support.proving import compare

SETTERS = {
    "an intrinsic": "declare void @llvm.x86.sse.ldmxcsr(ptr)",
    "an undeclared intrinsic": "define void @set() { call void @llvm.set.rounding(i32 0) ;; ret void }",
    "the C library": "declare i32 @fesetround(i32)",
    "FPCR": "declare void @llvm.aarch64.set.fpcr(i64)",
    "inline assembly": 'define void @set(i64 %x) { call void asm sideeffect "msr FPCR, x0", "{x0}"(i64 %x) ;; ret void }',
    "module assembly": 'module asm "set: ldmxcsr (%rdi)"',
}
V4, LOW = "<4 x float>", "%x = extractelement <4 x float> %v, i32 0"
NEON = "declare i32 @llvm.aarch64.neon.made.up(float) nounwind memory(none) ;; declare void @h()"
UNKNOWN = "%r = call i32 @llvm.aarch64.neon.made.up(float %y)"

# Each has a result type, and two ways to compute it that agree in the default mode.
# fmt: off
ONLY_TO_NEAREST = {
    "a conversion is folded": ("<4 x i32>", f"%r = call <4 x i32> @llvm.x86.sse2.cvtps2dq({V4} splat (float 1.75))", "%r = add <4 x i32> splat (i32 2), zeroinitializer"),
    "a scalar conversion is folded": ("i32", f"%r = call i32 @llvm.x86.sse.cvtss2si({V4} splat (float 1.75))", "%r = add i32 2, 0"),
    "rounding is expanded": (V4, f"%r = call {V4} @llvm.x86.sse41.round.ps({V4} %v, i32 4)", f"%r = call {V4} @llvm.roundeven.v4f32({V4} %v)"),
    "fixed rounding follows the mode": (V4, f"%r = call {V4} @llvm.x86.sse41.round.ps({V4} %v, i32 0)", f"%r = call {V4} @llvm.rint.v4f32({V4} %v)"),
    "arithmetic is expanded": (V4, f"%r = call {V4} @llvm.x86.sse.add.ss({V4} %v, {V4} %v)", f"{LOW} ;; %s = fadd float %x, %x ;; %r = insertelement {V4} %v, float %s, i32 0"),
    "rint": ("float", "%r = call float @llvm.rint.f32(float %y)", "%r = call float @llvm.roundeven.f32(float %y)"),
    "lrint": ("i64", "%r = call i64 @llvm.lrint.i64.f32(float 1.75)", "%r = add i64 2, 0"),
    "a sum is folded": ("float", "%r = fadd float 1.0, 0x3E10000000000000", "%r = fneg float -1.0"),
    "an integer is folded": ("float", "%r = sitofp i32 16777217 to float", "%r = fneg float -16777216.0"),
    "a product crosses a call": ("float", "call void @h() ;; %r = fmul float %y, %y", "%r = fmul float %y, %y ;; call void @h()"),
    "an unknown intrinsic crosses a call": ("i32", f"call void @h() ;; {UNKNOWN}", f"{UNKNOWN} ;; call void @h()"),
}
IN_ANY_MODE = {
    "lanes are taken apart": ("float", f"%s = fadd {V4} %v, %v ;; %r = extractelement {V4} %s, i32 0", f"{LOW} ;; %r = fadd float %x, %x"),
    "truncation is folded": ("i32", f"%r = call i32 @llvm.x86.sse.cvttss2si({V4} splat (float 1.75))", "%r = add i32 1, 0"),
    "fixed rounding is expanded": (V4, f"%r = call {V4} @llvm.x86.sse41.round.ps({V4} %v, i32 1)", f"%r = call {V4} @llvm.floor.v4f32({V4} %v)"),
}
# fmt: on


def status(result, before, after, setter=""):
    signature, body = f"{result} ({V4} %v, float %y)", f"$ ;; ret {result} %r"
    return compare(signature, body, f"{NEON} ;; {setter}", before, after)[-1].status


@pytest.mark.parametrize("name", ONLY_TO_NEAREST)
def test_a_rewrite_for_one_mode_is_proved_only_where_that_stays(name):
    assert status(*ONLY_TO_NEAREST[name]) == "proved"
    assert status(*ONLY_TO_NEAREST[name], SETTERS["the C library"]) == "undecided"


@pytest.mark.parametrize("setter", SETTERS)
def test_each_way_to_set_the_mode_is_seen(setter):
    assert status(*ONLY_TO_NEAREST["a conversion is folded"], SETTERS[setter]) == "undecided"


def test_a_strict_function_may_be_called_in_any_mode():
    result, *ways = ONLY_TO_NEAREST["a conversion is folded"]
    assert compare(f"{result} () strictfp", f"$ ;; ret {result} %r", "", *ways)[0].status == "undecided"


@pytest.mark.parametrize("name", IN_ANY_MODE)
def test_a_rewrite_for_any_mode_is_proved(name):
    assert status(*IN_ANY_MODE[name], SETTERS["the C library"]) == "proved"

"""Proofs across releases: each side is read by its own rules, and respelling is no difference."""

# ruff: noqa: E501
import pytest

import lanewise

X86 = 'target datalayout = "e-m:e-i64:64{}-n8:16:32:64-S128"'
NEW, OLD = X86.format("-p270:32:32-i128:128"), X86.format("")
PURE = "declare i32 @g(i32) {} ;; define i32 @f(i32 %x) {{ %r = call i32 @g(i32 %x) ;; ret i32 %r }}"
SHUFFLE = "define <2 x i8> @f(<2 x i8> %v) {{ %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 0, i32 undef> ;; ret <2 x i8> %r }}".format()
COUNT = "declare i8 @llvm.cttz.i8(i8, i1) ;; define i8 @f() { %r = call i8 @llvm.cttz.i8(i8 0, i1 true) ;; ret i8 %r }"
RANGE = "define i8 @f({0} %p) {{ %r = load i8, {0} %p, !range !0 ;; ret i8 %r }} ;; !0 = !{{i8 0, i8 9}}"
FIELD = "define i8 @f({0} %p) {{ %q = getelementptr {1}, {0} %p, i64 0, i32 {2} ;; %r = ptrtoint {3} %q to i8 ;; ret i8 %r }}"
WIDE, PADDED = "{i8, i128}", "<{i8, [15 x i8], i128}>"

# Each has a module for LLVM 22, a release, a module for that, and the worst verdict.
# fmt: off
CASES = {
    "memory effects": ("define i8 @f(ptr captures(none) %p) memory(argmem: read) { %r = load i8, ptr %p ;; ret i8 %r }", 7, "define i8 @f(i8* nocapture %p) readonly argmemonly { %r = load i8, i8* %p ;; ret i8 %r }", "proved"),
    "effects that say too much": ("define i8 @f(ptr %p) memory(argmem: read) { %r = load i8, ptr %p ;; ret i8 %r }", 7, "define i8 @f(i8* %p) readnone { %r = load i8, i8* %p ;; ret i8 %r }", "wrong"),
    "a callee that loses its attributes": (PURE.format("nounwind willreturn memory(none)"), 7, PURE.format(""), "proved"),
    "a callee that gains some": (PURE.format(""), 7, PURE.format("readnone"), "undecided"),
    "a callee behind a bitcast": ("declare void @g(ptr) ;; define void @f(ptr %p) { call void @g(ptr %p) ;; ret void }", 7, "declare void @g(i8*) ;; define void @f(i32* %p) { call void bitcast (void (i8*)* @g to void (i32*)*)(i32* %p) ;; ret void }", "proved"),
    "byval without a type": ("define void @f(ptr byval(i64) align 8 %p) { ret void }", 7, "define void @f([2 x i32]* byval align 8 %p) { ret void }", "proved"),
    "byval of another size": ("define void @f(ptr byval(i64) align 8 %p) { ret void }", 7, "define void @f(i32* byval align 8 %p) { ret void }", "undecided"),
    "byval with the alignment that it had": ("define void @f(ptr byval(<4 x i32>) %p) { ret void }", 14, "define void @f([4 x i32]* byval([4 x i32]) align 16 %p) { ret void }", "proved"),
    "byval that loses its alignment": ("define void @f(ptr byval(<4 x i32>) %p) { ret void }", 14, "define void @f([4 x i32]* byval([4 x i32]) %p) { ret void }", "undecided"),
    "an intrinsic without its suffix": ("declare void @llvm.va_end.p0(ptr) ;; define void @f(ptr %p) { call void @llvm.va_end.p0(ptr %p) ;; ret void }", 7, "declare void @llvm.va_end(i8*) ;; define void @f(i8* %p) { call void @llvm.va_end(i8* %p) ;; ret void }", "proved"),
    "another intrinsic": ("define void @f(ptr %p) { call void @llvm.va_end.p0(ptr %p) ;; ret void }", 7, "define void @f(i8* %p) { call void @llvm.va_start(i8* %p) ;; ret void }", "undecided"),
    "a shuffle's poison becomes undef": (SHUFFLE, 14, SHUFFLE, "proved"),
    "a count of zero becomes undef": (COUNT, 13, COUNT, "proved"),
    "a range that was only poison": (RANGE.format("ptr"), 14, RANGE.format("i8*"), "wrong"),
    "nonnull that was only poison": ("define void @f(ptr nonnull %p) { ret void }", 11, "define void @f(i8* nonnull %p) { ret void }", "wrong"),
    "fneg as a subtraction": ("define float @f(float %x) { %r = fneg float %x ;; ret float %r }", 7, "define float @f(float %x) { %r = fsub float -0.0, %x ;; ret float %r }", "proved"),
    "a subtraction where there is fneg": ("define float @f(float %x) { %r = fneg float %x ;; ret float %r }", 8, "define float @f(float %x) { %r = fsub float -0.0, %x ;; ret float %r }", "wrong"),
    "a field that keeps its offset": (f"{NEW} ;; " + FIELD.format("ptr", WIDE, 1, "ptr"), 14, f"{OLD} ;; " + FIELD.format(f"{PADDED}*", PADDED, 2, "i128*"), "proved"),
    "a field that moves": (f"{NEW} ;; " + FIELD.format("ptr", WIDE, 1, "ptr"), 14, f"{OLD} ;; " + FIELD.format(f"{WIDE}*", WIDE, 1, "i128*"), "wrong"),
    "a variable that shrinks": (f"{NEW} ;; @x = global {WIDE} zeroinitializer", 14, f"{OLD} ;; @x = global {WIDE} zeroinitializer", "undecided"),
    "a module flag that merges differently": ('!llvm.module.flags = !{!0} ;; !0 = !{i32 8, !"PIC Level", i32 2}', 7, '!llvm.module.flags = !{!0} ;; !0 = !{i32 7, !"PIC Level", i32 2}', "proved"),
    "the ABI's flag is dropped": ('!llvm.module.flags = !{!0} ;; !0 = !{i32 1, !"target-abi", !"lp64d"}', 7, "", "undecided"),
    "a feature that is too new": ('define void @f(ptr captures(none) %p) "target-features"="+avx,+crc32" { ret void }', 7, 'define void @f(i8* %p) "target-features"="+avx" { ret void }', "proved"),
    "a feature that decides the ABI": ('define void @f(ptr captures(none) %p) "target-features"="+avx,+crc32" { ret void }', 7, 'define void @f(i8* %p) "target-features"="+crc32" { ret void }', "undecided"),
}
# fmt: on


def worst(before, old, after, new):
    modules = [
        lanewise.parse(text.replace(" ;; ", "\n") + "\n", llvm_version=release)
        for text, release in ((before, old), (after, new))
    ]
    statuses = {each.status for each in lanewise.verify(*modules, timeout=60)}
    return next((each for each in ("wrong", "undecided") if each in statuses), "proved")


@pytest.mark.parametrize("name", CASES)
def test_a_translation(name):
    before, release, after, status = CASES[name]
    assert worst(before, 22, after, release) == status


@pytest.mark.parametrize(("text", "release"), [(SHUFFLE, 14), (COUNT, 13)])
def test_undef_of_an_old_release_may_not_become_poison(text, release):
    assert worst(text, release, text, 22) == "wrong"

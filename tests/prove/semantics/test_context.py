"""What lies around an instruction decides its meaning too: declarations, layouts, attributes and lifetimes."""

# ruff: noqa: E501
import pytest

import lanewise
from support.proving import compare, module

CALLEES = "declare void @g(ptr) ;; declare void @h() ;; declare ptr @get() ;; declare void @v(i32, ...)"
START, END = (f"call void @llvm.lifetime.{each}.p0(ptr %a)" for each in ("start", "end"))
RESTORE = "call void @llvm.stackrestore.p0(ptr %s)"
STEP = "%r = getelementptr {}, ptr %p, i32 1 ;; ret ptr %r"
LAYOUT = 'target datalayout = "e-i64:64$"'
SCOPE = '!0 = !{ptr @h} ;; !1 = !{!"root"} ;; !2 = !{!"int", !1} ;; !3 = !{!2, !2, i64 0}'
PURE = "declare i8 @pure(ptr) nounwind willreturn memory(read)"
RELOAD = "%r = load i8, ptr %a"

# Each has a signature, a body, what is around it, and what `$` stands for before and after.
# fmt: off
NOT_RIGHT = {
    "a callee's convention": ("void ()", "call void @h() ;; ret void", "declare $ void @h()", "", "fastcc"),
    "a callee's type": ("void ()", "call void @h() ;; ret void", "declare void @h($)", "", "i32"),
    "the type of a variadic argument": ("void (double %x)", "%i = bitcast double %x to i64 ;; call void (i32, ...) @v(i32 0, $) ;; ret void", CALLEES, "double %x", "i64 %i"),
    "a call that is no longer variadic": ("void (ptr %p)", "call void $ %p(i32 0, double 1.0) ;; ret void", "", "(i32, ...)", ""),
    "the body of a type passed byval": ("void (ptr %p)", "call void @g(ptr byval(%T) %p) ;; ret void", CALLEES + " ;; %T = type {$}", "i64, i64", "i8"),
    "the body of a type taken byval": ("void (ptr byval(%T) %p)", "ret void", "%T = type {$}", "i64, i64", "i8"),
    "the alignment of a copy": ("void (ptr %p)", "call void @g(ptr byval(i64) align $ %p) ;; ret void", CALLEES, "32", "8"),
    "a tail call that is given a copy": ("void (ptr byval(i32) %p)", "$ call void @g(ptr %p) ;; ret void", CALLEES, "", "tail"),
    "an integer that aligns as i128 does": ("ptr (ptr %p)", STEP.format("{i8, i96}"), LAYOUT, "", "-i128:128"),
    "the size of a mixed pointer": ("ptr (ptr %p)", STEP.format("ptr addrspace(270)"), LAYOUT, "", "-p270:32:32"),
    "a constant that may be merged": ("i1 ()", "%r = icmp eq ptr @x, @y ;; ret i1 %r", "@y = constant i8 0 ;; @x = $ constant i8 0", "", "unnamed_addr"),
    "a global made internal": ("void ()", "store i8 1, ptr @x ;; ret void", "@x = $ global i8 0", "", "internal"),
    "an attribute on an intrinsic": ("i8 (i8 %x)", "%r = call i8 @llvm.ctpop.i8(i8 %x) $ ;; ret i8 %r", "", "", "noreturn"),
    "an attribute on an unknown intrinsic": ("void (ptr %p)", "call void @llvm.va_end.p0(ptr $ %p) ;; ret void", "", "", "readnone"),
    "a promise on another argument": ("void (ptr %p, ptr %q)", "call void @llvm.memcpy.p0.p0.i64($, i64 4, i1 false) ;; ret void", "", "ptr %p, ptr readonly %q", "ptr readonly %p, ptr %q"),
    "a promise on another pure call": ("i8 (ptr %p, ptr %q)", "%a = call i8 @pure(ptr readnone %p) ;; %r = call i8 @pure(ptr $ %q) ;; ret i8 %r", PURE, "", "readnone"),
    "metadata on another call": ("void (ptr %p, ptr %q)", "call void %p(), !callees !0 ;; call void %q() $ ;; ret void", f"{CALLEES} ;; {SCOPE}", "", ", !callees !0"),
    "metadata on an escaping alloca": ("i8 (ptr %p)", "%a = alloca i8 ;; call void @g(ptr %a) ;; store i8 0, ptr %p, !tbaa !3 ;; %r = load i8, ptr %a $ ;; ret i8 %r", f"{CALLEES} ;; {SCOPE}", "", ", !tbaa !3"),
    "a call that becomes a builtin": ("ptr ()", "%r = call ptr @malloc(i64 4) $ ;; ret ptr %r", "declare ptr @malloc(i64)", "nobuiltin", ""),
    "a volatile store to null": ("void ()", "$ ;; ret void", "", "store volatile i8 1, ptr null", ""),
    "a division above a volatile store": ("i8 (ptr %p, i8 %x)", "$ ;; ret i8 %r", "", "store volatile i8 1, ptr %p ;; %r = udiv i8 1, %x", "%r = udiv i8 1, %x ;; store volatile i8 1, ptr %p"),
    "a life that starts after a call": ("void ()", "%a = alloca i8 ;; $ ;; ret void", CALLEES, f"{START} ;; call void @g(ptr %a)", f"call void @g(ptr %a) ;; {START}"),
    "a life that ends before a store": ("void ()", f"%a = alloca i8 ;; {START} ;; call void @g(ptr %a) ;; %q = call ptr @get() ;; $ ;; ret void", CALLEES, f"store i8 1, ptr %q ;; {END}", f"{END} ;; store i8 1, ptr %q"),
    "a load after the stack is restored": ("i8 (i32 %n)", "%s = call ptr @llvm.stacksave.p0() ;; %a = alloca i8, i32 %n ;; store i8 1, ptr %a ;; $ ;; ret i8 %r", "", f"{RELOAD} ;; {RESTORE}", f"{RESTORE} ;; {RELOAD}"),
    "constants that may share an address": ("i1 ()", "%r = icmp eq ptr @x, @y ;; ret i1 $", "@x = unnamed_addr constant i8 0 ;; @y = constant i8 0", "false", "%r"),
    "a reading call across a volatile load": ("i8 (ptr %p)", "%a = call i8 @pure(ptr %p) ;; %v = load volatile i8, ptr %p ;; %b = call i8 @pure(ptr %p) ;; ret i8 $", PURE, "%b", "%a"),
    "assembly with a side effect": ("void ()", "$ ;; ret void", "", 'call void asm sideeffect "nop", ""() nounwind willreturn memory(none)', ""),
    "the format of an atomic sum": ("void (ptr %p)", "%r = atomicrmw fadd ptr %p, $ monotonic ;; ret void", "", "half 0xH3C00", "bfloat 0xR3C00"),
    "a volatile store by members": ("void (ptr %p)", "store volatile $ zeroinitializer, ptr %p, align 4 ;; ret void", "", "<2 x i16>", "{i16, i16}"),
}
NOT_WRONG = {
    "an internal variable that nothing writes": ("i8 ()", "%r = load i8, ptr @x ;; ret i8 $", "@x = internal global i8 5", "%r", "5"),
    "a call that has no argument to write to": ("void ()", "$ ;; ret void", "declare void @g() nounwind willreturn memory(argmem: readwrite)", "call void @g()", ""),
    "an alloca that escapes later": ("i8 ()", f"%a = alloca i8 ;; store i8 1, ptr %a ;; call void @h() ;; {RELOAD} ;; call void @g(ptr %a) ;; ret i8 $", CALLEES, "%r", "1"),
    "an alloca that is only read": ("i8 ()", f"%a = alloca i8 ;; store i8 1, ptr %a ;; call void @g(ptr readonly captures(none) %a) ;; {RELOAD} ;; ret i8 $", CALLEES, "%r", "1"),
    "noalias across a call": ("i8 (ptr noalias %a)", f"store i8 1, ptr %a ;; call void @h() ;; {RELOAD} ;; ret i8 $", CALLEES, "%r", "1"),
    "a store that the callee repeats": ("void (ptr %a)", "$ ;; call void @g(ptr initializes((0, 1)) %a) ;; ret void", CALLEES, "store i8 1, ptr %a", ""),
    "an internal global that no pointer reaches": ("i8 (ptr %p)", "store i8 1, ptr @x ;; store i8 2, ptr %p ;; %r = load i8, ptr @x ;; ret i8 $", "@x = internal global i8 0", "%r", "1"),
    "a call of null": ("void (ptr %p, i1 %c)", "%s = select i1 %c, ptr %p, ptr null ;; call void $() ;; ret void", "", "%s", "%p"),
}
# fmt: on


def first_verdict(*texts):
    return compare(*texts)[0]


@pytest.mark.parametrize("name", NOT_RIGHT)
def test_it_is_not_proved(name):
    *texts, before, after = NOT_RIGHT[name]
    assert first_verdict(*texts, before, after).status in ("wrong", "undecided")


@pytest.mark.parametrize("name", NOT_RIGHT)
def test_it_is_proved_if_only_something_else_changes(name):
    signature, body, around, before, _ = NOT_RIGHT[name]
    around = around.replace("$", before)
    body = "$ ;; " + body.replace("$", before)
    assert first_verdict(signature, body, around, "", "%dead = add i8 1, 1").status == "proved"


@pytest.mark.parametrize("name", NOT_WRONG)
def test_it_is_not_called_wrong(name):
    assert first_verdict(*NOT_WRONG[name]).status != "wrong"


def test_a_callee_may_write_to_an_alloca_that_it_was_given():
    body = f"%a = alloca i8 ;; call void @g(ptr %a) ;; store i8 1, ptr %a ;; call void @h() ;; {RELOAD} ;; ret i8 $"
    assert first_verdict("i8 ()", body, CALLEES, "%r", "1").status == "wrong"


@pytest.mark.parametrize("after", ["@x = internal constant i8 5", ""])
def test_an_internal_global_may_be_folded(after):
    before = module("i8 ()", "%r = load i8, ptr @x ;; ret i8 %r", "@x = internal global i8 5")
    assert lanewise.verify(before, module("i8 ()", "ret i8 5", after))[0].status == "undecided"


@pytest.mark.parametrize("added", ["vscale_range(1,1)", "prologue i8 144"])
def test_a_function_may_not_gain(added):
    modules = [lanewise.parse(f"define void @f() {each} {{\n  ret void\n}}\n") for each in ("", added)]
    assert lanewise.verify(*modules)[0].status == "undecided"


def test_one_loop_that_must_end_says_nothing_of_another():
    body = "e: ;; br label %a ;; a: ;; br i1 %x, label %a, label %b, !llvm.loop !0 ;; b: ;; br i1 %y, label %b, label %c $ ;; c: ;; ret void"
    around = '!0 = distinct !{!0, !2} ;; !1 = distinct !{!1, !2} ;; !2 = !{!"llvm.loop.mustprogress"}'
    assert first_verdict("void (i1 %x, i1 %y)", body, around, "", ", !llvm.loop !1").status == "bounded"


def test_a_dropped_call_is_named_and_not_the_memory_that_it_writes():
    found = first_verdict("void ()", "$ ;; ret void", CALLEES, "call void @h()", "")
    assert (found.counterexample.kind, found.counterexample.instruction) == ("call", "call void @h()")


def test_a_counterexample_shows_the_byte_that_is_poison():
    copy = "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)"
    wide = "%v = load i16, ptr %q, align 1 ;; store i16 %v, ptr %p, align 1"
    found = first_verdict("void (ptr %p, ptr %q)", "$ ;; ret void", "", copy, wide)
    assert any(None in region.data for region in found.counterexample.memory)

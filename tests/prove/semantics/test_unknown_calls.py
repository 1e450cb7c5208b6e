"""Which calls may be merged, moved or dropped, by what is said of the callee."""

# ruff: noqa: E501
import pytest

from support.proving import compare

READS = "declare i8 @g(ptr) memory(read) ;; declare void @h()"
TWICE = "%a = call i8 @g(ptr %p) ;; {} ;; $ ;; %r = add i8 %a, %b ;; ret i8 %r"
AGAIN, SAME = "%b = call i8 @g(ptr %p)", "%b = add i8 %a, 0"
UNUSED = "$ ;; ret void"
ADD = '%r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.{}", metadata !"fpexcept.{}") strictfp'
STRICT = "void (float %x) strictfp"
UPWARD, SET = ADD.format("upward", "ignore"), "call void @llvm.set.rounding(i32 2) strictfp"
CLOCK = 'call i8 asm sideeffect "rdtsc", "=r"() memory(none)'
JUMP = 'callbr void asm "", "!i"() to label %a [label %b] ;; a: ;; ret i8 1 ;; b: ;; $'
TABLE = "%a = load i8, ptr @t ;; call void @h() ;; %b = load i8, ptr @t ;; ret i8 $"
SCOPE = "!0 = !{!0} ;; !1 = !{!1, !0} ;; !2 = !{!1}"

# Each has a signature, a body, what is around it, and what `$` stands for before and after.
# fmt: off
RIGHT = {
    "two calls that read the same": ("i8 (ptr %p)", TWICE.format(""), READS, AGAIN, SAME),
    "two calls that read nothing": ("i8 (ptr noundef %p)", TWICE.format("store i8 1, ptr %p"), READS.replace("read", "none"), AGAIN, SAME),
    "a pure call in a function that never unwinds": ("void (ptr %p) nounwind", UNUSED, "declare i8 @g(ptr) willreturn memory(none)", AGAIN, ""),
    "a constrained operation that raises nothing": (STRICT, UNUSED, "", ADD.format("tonearest", "ignore"), ""),
    "two constrained operations in one mode": (STRICT, f"{SET} ;; {UPWARD} ;; {UNUSED}", "", UPWARD.replace("%r", "%s"), ""),
    "assembly that gains nounwind": ("i8 ()", JUMP.replace("$", "ret i8 2").replace("()", "() $"), "", "", "nounwind"),
    "the code after a callbr": ("i8 ()", JUMP, "", "%r = add i8 1, 1 ;; ret i8 %r", "ret i8 2"),
    "a constant that is only declared": ("i8 ()", TABLE, "@t = external constant i8 ;; declare void @h()", "%b", "%a"),
    "noalias with no scope to speak of": ("i8 (ptr %p)", "%r = load i8, ptr %p $ ;; ret i8 %r", SCOPE, "", ", !noalias !2"),
    "a call of null": ("void ()", "$", "", "call void null() ;; ret void", "unreachable"),
    "a branch on undef": ("void ()", "$ ;; a: ;; ret void ;; b: ;; ret void", "", "%c = icmp eq i32 undef, 1 ;; br i1 %c, label %a, label %b", "unreachable"),
    "a licence to approximate a minimum": ("float (float %x)", "%r = call $ float @llvm.minimum.f32(float %x, float 1.0) ;; ret float %r", "", "", "afn"),
}
NOT_RIGHT = {
    "a store between two calls": ("i8 (ptr %p)", TWICE.format("store i8 1, ptr %p"), READS, AGAIN, SAME),
    "a call between two calls": ("i8 (ptr %p)", TWICE.format("call void @h()"), READS, AGAIN, SAME),
    "two calls that may write": ("i8 (ptr %p)", TWICE.format(""), "declare i8 @g(ptr)", AGAIN, SAME),
    "two calls with other arguments": ("i8 (ptr %p, ptr %q)", TWICE.format(""), READS, AGAIN.replace("%p", "%q"), SAME),
    "two calls that threads meet at": ("i8 (ptr %p) convergent", TWICE.format(""), "declare i8 @g(ptr) convergent memory(none)", AGAIN, SAME),
    "a store to an alloca between two calls": ("i8 ()", "%p = alloca i8 ;; store i8 0, ptr %p ;; " + TWICE.format("store i8 1, ptr %p"), READS, AGAIN, SAME),
    "a pure call that may unwind": ("void (ptr %p)", UNUSED, "declare i8 @g(ptr) willreturn memory(none)", AGAIN, ""),
    "a constrained operation that raises flags": (STRICT, UNUSED, "", ADD.format("tonearest", "strict"), ""),
    "a constrained operation before its mode is set": (STRICT, UNUSED, "", f"{SET} ;; {UPWARD}", f"{UPWARD} ;; {SET}"),
    "a new rounding mode between two calls": ("i8 (ptr %p) strictfp", TWICE.format(SET), READS.replace("read", "none"), AGAIN, SAME),
    "assembly with side effects, twice": ("i8 ()", f"%a = {CLOCK} ;; $ ;; ret i8 %b", "", f"%b = {CLOCK}", SAME),
    "assembly that may unwind": ("void ()", 'call void asm unwind "", ""() $ ;; ret void', "", "", "nounwind"),
    "undef somewhere in a table": ("i8 (i64 noundef %i)", "%p = getelementptr i8, ptr @t, i64 %i ;; %v = load i8, ptr %p ;; %r = $ ;; ret i8 %r", "@t = constant [2 x i8] [i8 1, i8 undef]", "shl i8 %v, 1", "add i8 %v, %v"),
    "the second way out of a callbr": ("i8 ()", JUMP, "", "ret i8 2", "ret i8 1"),
    "a variable that is only declared": ("i8 ()", TABLE, "@t = external global i8 ;; declare void @h()", "%b", "%a"),
    "noalias with a scope": ("i8 (ptr %p)", "store i8 1, ptr %p, !alias.scope !2 ;; %r = load i8, ptr %p $ ;; ret i8 %r", SCOPE, "", ", !noalias !2"),
    "a call of null where that is an address": ("void () null_pointer_is_valid", "$", "", "call void null() ;; ret void", "unreachable"),
    "a branch that undef cannot turn": ("void ()", "$ ;; a: ;; ret void ;; b: ;; ret void", "", "%u = or i32 undef, 2 ;; %c = icmp eq i32 %u, 1 ;; br i1 %c, label %a, label %b", "unreachable"),
}
# fmt: on


@pytest.mark.parametrize("name", RIGHT)
def test_it_is_proved(name):
    verdict = compare(*RIGHT[name])[0]
    assert verdict.status == "proved", verdict.reason


@pytest.mark.parametrize("name", NOT_RIGHT)
def test_it_is_not_proved(name):
    assert compare(*NOT_RIGHT[name])[0].status in ("wrong", "undecided")


def test_a_lost_call_is_found_though_the_rewrite_is_not_modelled():
    unmodelled = "%v = va_arg ptr %p, i8"
    verdict = compare("void (ptr %p)", UNUSED, READS, "call void @h()", unmodelled)[0]
    assert (verdict.status, verdict.counterexample.instruction) == ("wrong", "call void @h()")


@pytest.mark.parametrize(
    ("around", "before"),
    [
        ("declare void @h()", "br i1 %x, label %a, label %b ;; a: ;; call void @h() ;; br label %b ;; b:"),
        ("declare void @h() nounwind willreturn memory(read)", "call void @h()"),
        ('declare noalias ptr @make(i64) allockind("alloc") allocsize(0)', "%m = call ptr @make(i64 1)"),
    ],
)
def test_a_call_that_may_go_is_not_lost(around, before):
    start = "%n = xor i1 %x, true ;; call void @llvm.assume(i1 %n) ;; "
    assert compare("void (i1 %x)", start + UNUSED, around, before, "")[0].status != "wrong"


@pytest.mark.parametrize(
    ("around", "first", "kept"),
    [
        (
            "declare void @g() noreturn ;; define void @d() { ;; call void @g() ;; unreachable ;; }",
            "@d()",
            "@g()",
        ),
        ("declare void @exit(i32)", "@exit(i32 0)", "@exit(i32 0)"),
        ("declare void @llvm.trap()", "@llvm.trap()", "@llvm.trap()"),
    ],
)
def test_a_call_after_one_that_never_returns_is_not_lost(around, first, kept):
    bodies = f"call void {first} ;; call void @h() ;; ret void", f"call void {kept} ;; unreachable"
    assert compare("void ()", "$", f"declare void @h() ;; {around}", *bodies)[0].status != "wrong"

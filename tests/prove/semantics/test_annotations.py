"""Whatever differs between the two sides, and is not modelled, keeps a rewrite from being proved."""

# ruff: noqa: E501
import pytest

from support.proving import compare

NODES = (
    '!0 = !{!"root"} ;; !1 = !{!"int", !0} ;; !2 = !{!1, !1, i64 0} ;; !3 = !{!"float", !0} ;; !4 = !{!3, !3, i64 0} ;; '
    "!5 = distinct !{!5} ;; !6 = distinct !{!6, !5} ;; !7 = !{!6} ;; !8 = distinct !{!8, !5} ;; !9 = !{!8} ;; !10 = !{}"
)
DECLARE = "call void @llvm.experimental.noalias.scope.decl(metadata !7)"
COPY = "%a = load i8, ptr %p, !alias.scope !7 ;; store i8 %a, ptr %q, !noalias !7"
BACK = "%b = load i8, ptr %q, !alias.scope !7 ;; store i8 %b, ptr %p, !noalias !7"
AGAIN = (
    "e: ;; {} ;; br label %l ;; l: ;; %p = call ptr @next() ;; %q = call ptr @next() ;; {} ;; "
    + COPY
    + " ;; %c = call i1 @more() ;; br i1 %c, label %l, label %x ;; x: ;; ret void"
)
SPIN = "e: ;; br label %l ;; l: ;; %c = call i1 @more() ;; br i1 %c, label %l, label %x, !llvm.loop !0 ;; x: ;; ret void"
ROOT = "%r = call $ float @llvm.sqrt.f32(float %x) ;; ret float %r"
SQUARE = "%r = fmul float %x, %x ;; ret float %r"
CALL = "call void @h() $ ;; ret void"
H = "declare void @h()"
CHAIN = " ;; ".join(f"!{at} = !{{!{at + 1}}}" for at in range(300))
FLUSH = '"denormal-fp-math"="preserve-sign,preserve-sign"'

# Each has a signature, a body, what is around it, and what `$` stands for before and after.
# fmt: off
NOT_REFINEMENTS = {
    # A call and its callee each limit a value.
    "a narrower range at the call": ("i8 ()", "%r = call $ i8 @g() ;; ret i8 %r", "declare range(i8 1, 90) i8 @g()", "", "range(i8 1, 5)"),
    "a narrower range in metadata": ("i8 ()", "%r = call range(i8 1, 90) i8 @g() $ ;; ret i8 %r", "declare i8 @g() ;; !0 = !{i8 1, i8 5}", "", ", !range !0"),
    "more bytes at the call": ("void (ptr %p)", "call void @g(ptr $ %p) ;; ret void", "declare void @g(ptr dereferenceable_or_null(2))", "", "dereferenceable_or_null(8)"),
    "more alignment of a result": ("ptr ()", "%r = call $ ptr @g() ;; ret ptr %r", "declare align 2 ptr @g()", "", "align 8"),
    "other classes at the call": ("void (half %x)", "call void @g(half $ %x) ;; ret void", "declare void @g(half nofpclass(zero))", "", "nofpclass(sub)"),
    "a library function that says more": ("float (float %x)", "%r = call float @$(float %x) ;; ret float %r", "declare nofpclass(nan) float @ceilf(float)", "llvm.ceil.f32", "ceilf"),
    # Flags of calls.
    "ninf on what a call is given": ("float (float %x)", "%r = call $ float @g(float %x) ;; ret float %r", "declare nofpclass(inf) float @g(float)", "", "ninf"),
    "nnan on a call that only computes": ("float (float %x)", "%r = call $ float @g(float %x) ;; ret float %r", "declare nofpclass(nan) float @g(float) nounwind willreturn memory(none)", "", "nnan"),
    "afn on a call": ("float (float %x)", "%r = call $ float @g(float %x) ;; ret float %r", "declare float @g(float)", "", "afn"),
    "nnan on lanes that only move": ("<2 x float> (<2 x float> %x)", "%r = call $ <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %x) ;; ret <2 x float> %r", "", "", "nnan"),
    "nsz on a masked load": ("<2 x float> (ptr %p, <2 x i1> %m)", "%r = call $ <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, <2 x i1> %m, <2 x float> poison) ;; ret <2 x float> %r", "", "", "nsz"),
    "tail on a fill of an alloca": ("i8 ()", "%a = alloca i8 ;; $ call void @llvm.memset.p0.i64(ptr %a, i8 3, i64 1, i1 false) ;; %r = load i8, ptr %a ;; ret i8 %r", "", "", "tail"),
    "tail on a load from a copy": ("<1 x i8> (ptr byval(i8) %p)", "%r = $ call <1 x i8> @llvm.masked.load.v1i8.p0(ptr %p, <1 x i1> splat (i1 true), <1 x i8> poison) ;; ret <1 x i8> %r", "", "", "tail"),
    "tail in a variadic function": ("void (i8 %x, ...)", "$ call void @h() ;; ret void", H, "", "tail"),
    "notail is lost": ("void ()", "$ call void @h() ;; ret void", H, "notail", ""),
    "a convention for an intrinsic": ("float (float %x)", ROOT, "", "", "fastcc"),
    # Accuracy and denormals.
    "less accuracy of a root": ("float (float %x)", "%r = call float @llvm.sqrt.f32(float %x), !fpmath !0 ;; ret float %r", "!0 = !{float $}", "2.0", "3.0"),
    "denormals flushed to another zero": ("float (float %x) $", SQUARE, "", FLUSH, FLUSH.replace("preserve-sign", "positive-zero")),
    "denormals no longer flushed": ("float (float %x) $", SQUARE, "", FLUSH, ""),
    "denormals flushed in a compare": ("i1 (float %x) $", "%r = fcmp oeq float %x, 0.0 ;; ret i1 %r", "", FLUSH, FLUSH.replace("preserve-sign", "dynamic")),
    "denormals in the newer spelling": ("float (float %x) denormal_fpenv($)", SQUARE, "", "preservesign", "positivezero"),
    "an operand that must be flushed": (f"float (float %x) {FLUSH}", "%c = call float @llvm.canonicalize.f32(float %x) ;; ret float $", "", "%c", "%x"),
    # Releases differ.
    "the greater zero": ("float ()", "%r = $ ;; ret float %r", "", "call float @llvm.maxnum.f32(float -0.0, float 0.0)", "freeze float -0.0"),
    "a zero that only some releases order": ("float (float %x, float %y)", "%r = call nnan float @llvm.$.f32(float %x, float %y) ;; ret float %r", "", "minimumnum", "minnum"),
    "the zero of a reduction": ("float ()", "%r = $ ;; ret float %r", "", "call float @llvm.vector.reduce.fmin.v2f32(<2 x float> <float -0.0, float 0.0>)", "freeze float 0.0"),
    "the zero of the C library": ("float (float %x, float %y)", "%r = call float @$(float %x, float %y) ;; ret float %r", "declare float @fmaxf(float, float)", "llvm.maxnum.f32", "fmaxf"),
    "a zero that is neither operand": ("float ()", "%r = $ ;; ret float %r", "", "call nsz float @llvm.minimumnum.f32(float 0.0, float 0.0)", "freeze float -0.0"),
    "a signalling NaN that wins": ("float ()", "%r = $ ;; ret float %r", "", "call float @llvm.minnum.f32(float 0x7FF4000000000000, float 1.0)", "freeze float 0x7FF8000000000000"),
    "a load of part of a byte": ("i12 (ptr %p)", "$ ;; ret i12 %r", "", "%w = load i16, ptr %p, align 1 ;; %r = trunc i16 %w to i12", "%r = load i12, ptr %p, align 1"),
    "a load of a short mask": ("<4 x i1> (ptr %p)", "$ ;; ret <4 x i1> %r", "", "%w = load i8, ptr %p ;; %n = trunc i8 %w to i4 ;; %r = bitcast i4 %n to <4 x i1>", "%r = load <4 x i1>, ptr %p"),
    "a store that sets the spare bits": ("void (ptr %p)", "store $, ptr %p ;; ret void", "", "i1 true", "i8 -1"),
    "a store that need not clear them": ("void (ptr %p)", "store $, ptr %p ;; ret void", "", "i8 1", "i1 true"),
    # Alias metadata.
    "a scope that is declared once": ("void (ptr %p, ptr %q)", f"{DECLARE} ;; {COPY} ;; $ ;; {BACK} ;; ret void", NODES, DECLARE, ""),
    "another scope is declared": ("void (ptr %p, ptr %q)", f"{DECLARE} ;; {COPY} ;; $ ;; {BACK} ;; ret void", NODES, DECLARE, DECLARE.replace("!7", "!9")),
    "a scope that is declared too late": ("void (ptr %p, ptr %q)", f"{DECLARE} ;; {COPY} ;; $ ;; ret void", NODES, f"{DECLARE} ;; {BACK}", f"{BACK} ;; {DECLARE}"),
    "a scope that leaves its loop": ("void ()", "$", f"{NODES} ;; declare i1 @more() ;; declare ptr @next()", AGAIN.format("", DECLARE), AGAIN.format(DECLARE, "")),
    "a list of another scope that looks alike": ("void (ptr %p, ptr %q)", "%a = load i8, ptr %p, !alias.scope !7 ;; store i8 %a, ptr %q, !noalias !11 ;; ret void", NODES + " ;; !11 = !{$}", "!8", "!6"),
    "a type for a load of an alloca": ("i32 (ptr %p)", "%a = alloca i32 ;; %u = load i32, ptr %p, !tbaa !2 ;; store float 1.0, ptr %a, !tbaa !4 ;; %r = load i32, ptr %a $ ;; ret i32 %r", NODES, "", ", !tbaa !2"),
    "a type for a load of a new alloca": ("i32 ()", "$ ;; ret i32 %r", NODES, "%r = bitcast float 1.0 to i32", "%a = alloca i32 ;; store float 1.0, ptr %a, !tbaa !4 ;; %r = load i32, ptr %a, !tbaa !2"),
    "scopes on a new alloca": ("i8 ()", "$ ;; ret i8 %r", NODES, "%r = add i8 1, 0", "%a = alloca i8 ;; store i8 1, ptr %a, !noalias !7 ;; %r = load i8, ptr %a, !alias.scope !7"),
    "an alloca said never to change": ("i8 (ptr %p)", "%a = alloca i8 ;; %u = load i8, ptr %p, !invariant.load !10 ;; store i8 1, ptr %a ;; %r = load i8, ptr %a $ ;; ret i8 %r", NODES, "", ", !invariant.load !10"),
    "a type that moves from a load to a store": ("i32 (ptr %p)", "%a = load i32, ptr %p, !tbaa !2 ;; store i32 1, ptr %p $ ;; %r = load i32, ptr %p, !tbaa !4 ;; ret i32 %r", NODES, "", ", !tbaa !2"),
    "a store past noalias": ("i8 (ptr noalias %p, ptr dereferenceable(1) %q)", "%c = icmp eq ptr %p, %q ;; call void @llvm.assume(i1 %c) ;; store i8 1, ptr $ ;; %r = load i8, ptr %p ;; ret i8 %r", "", "%p", "%q"),
    # What nothing here has heard of.
    "an unknown attribute of a function is lost": ("void () $", "ret void", "", '"made-up"="1"', ""),
    "an unknown attribute of a function is gained": ("void () $", "ret void", "", "", '"made-up"'),
    "an unknown attribute of an argument changes": ('void (i8 "made-up"=$ %x)', "ret void", "", '"1"', '"2"'),
    "an unknown attribute of a call is lost": ("void ()", CALL, H, '"made-up"', ""),
    "an unknown attribute of an intrinsic call is lost": ("i8 (i8 %x)", "%r = call i8 @llvm.ctpop.i8(i8 %x) $ ;; ret i8 %r", "", '"made-up"', ""),
    "unknown metadata moves": ("i8 (i8 %x)", "$ ;; ret i8 %r", NODES, "%a = add i8 %x, 1, !made.up !10 ;; %r = add i8 %a, 1", "%a = add i8 %x, 1 ;; %r = add i8 %a, 1, !made.up !10"),
    "unknown metadata changes far down": ("i8 (ptr %p)", "%r = load i8, ptr %p, !made.up !0 ;; ret i8 %r", CHAIN + " ;; !300 = !{i8 $}", "1", "2"),
    "unknown metadata changes in a cycle": ("i8 (ptr %p)", "%a = load i8, ptr %p, !first !0 ;; %r = load i8, ptr %p, !second !1 ;; ret i8 %r", "!0 = !{!1, i8 $} ;; !1 = !{!0}", "1", "2"),
    "unknown metadata on a fence": ("void ()", "fence acquire $ ;; ret void", NODES, "", ", !mmra !10"),
    "a constraint where none is modelled": ("ptr (i64 %x)", "%r = inttoptr i64 %x to ptr $ ;; ret ptr %r", "!0 = !{i64 8}", "", ", !dereferenceable !0"),
    "an unknown property of a loop": ("void ()", SPIN, 'declare i1 @more() ;; !0 = distinct !{!0, !1} ;; !1 = !{!"llvm.loop.$"}', "unroll.disable", "made.up"),
    "metadata of a function is lost": ("void () $", "ret void", "!0 = !{i32 7}", "!kcfi_type !0", ""),
    "a call is no longer convergent": ("void ()", CALL, H, "convergent", ""),
    "a function is no longer strict": ("void () $", "ret void", "", "strictfp", ""),
    "other features": ('void () "target-features"="$"', "ret void", "", "+sse2", "+avx2"),
    "another collector": ('void () gc "$"', "ret void", "", "shadow-stack", "erlang"),
    "an intrinsic said to do nothing": ("void ()", "call void @llvm.debugtrap() ;; ret void", "declare void @llvm.debugtrap() $", "", "nounwind memory(none)"),
    "the element type of an operand": ("void (ptr %p)", 'call void asm sideeffect "", "*m"(ptr elementtype(%T) %p) ;; ret void', "%T = type {$}", "i64, i64", "i8"),
    "the address space of a volatile load": ("i8 ()", "%r = load volatile i8, $ ;; ret i8 %r", "", "ptr inttoptr (i64 64 to ptr)", "ptr addrspace(1) inttoptr (i64 64 to ptr addrspace(1))"),
    "the last of two ranges counts": ("i8 (i8 range(i8 0, 2) range(i8 0, 9) %x)", "%r = and i8 %x, 1 ;; ret i8 $", "", "%x", "%r"),
    "the last of two values counts": ("void () $", "ret void", "", '"a"="1" "a"="2"', '"a"="2" "a"="1"'),
    "an atomic that is not aligned": ("void (ptr align 8 %p)", "store atomic i64 0, ptr %p monotonic, align $ ;; ret void", "", "8", "1"),
    "nnan on a reduction of no lanes": ("float (float %s)", "%r = call $ float @llvm.vp.reduce.fadd.v1f32(float %s, <1 x float> poison, <1 x i1> zeroinitializer, i32 1) ;; ret float %r", "", "", "nnan"),
    "afn on a sample": ("float (float %s, <8 x i32> %i, <4 x i32> %j)", "%r = call $ float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %s, <8 x i32> %i, <4 x i32> %j, i1 0, i32 0, i32 0) ;; ret float %r", "", "", "afn"),
    "a NaN that must be made quiet": ("float (float %x)", "%r = $ ;; ret float %r", "", "call float @llvm.canonicalize.f32(float %x)", "bitcast float %x to float"),
    "a fence between sums": ("float (float %x)", "%a = fadd reassoc float %x, 1.0 ;; %b = call float @llvm.arithmetic.fence.f32(float %a) ;; %r = fadd reassoc float $, %x ;; ret float %r", "", "%b", "%a"),
    "a library function that may be missing": ("float (float %x)", "%r = call float @$(float %x) ;; ret float %r", "declare extern_weak float @floorf(float)", "llvm.floor.f32", "floorf"),
    "a pointer that is more than its address": ("void (ptr addrspace(1) %p, ptr %q)", "%i = ptrtoint ptr addrspace(1) %p to i64 ;; store $, ptr %q, align 1 ;; ret void", 'target datalayout = "ni:1"', "ptr addrspace(1) %p", "i64 %i"),
    "convergent calls are merged": ("void (i1 noundef %c)", "$ ;; call void @h() ;; ret void", f"{H} convergent", "br i1 %c, label %a, label %b ;; a: ;; call void @h() ;; br label %x ;; b: ;; call void @h() ;; br label %x ;; x:", "call void @h()"),
    "a claim about the loop after unrolling": ("void ()", SPIN, 'declare i1 @more() ;; !0 = distinct !{!0, !1} ;; !1 = !{!"llvm.loop.unroll.followup_all" $} ;; !2 = !{!"llvm.loop.mustprogress"}', "", ", !2"),
    "functions that may be merged": ("i1 ()", "%r = icmp eq ptr @h, @i ;; ret i1 $", "declare void @h() unnamed_addr ;; declare void @i()", "false", "%r"),
}
REFINEMENTS = {
    "a range that the callee has": ("i8 ()", "%r = call $ i8 @g() ;; ret i8 %r", "declare range(i8 1, 5) i8 @g()", "", "range(i8 1, 90)"),
    "a hint is gained": ("void () $", CALL, H, "", "cold noinline"),
    "a claim is dropped": ("void () $", "ret void", "", "nounwind willreturn memory(argmem: read)", "nounwind"),
    "unknown metadata is dropped": ("i8 (i8 %x)", "%r = add i8 %x, 1 $ ;; ret i8 %r", NODES, ", !made.up !10", ""),
    "metadata has other numbers": ("i8 (ptr %p)", "%r = load i8, ptr %p, !tbaa $ ;; ret i8 %r", NODES + " ;; !11 = !{!1, !1, i64 0}", "!2", "!11"),
    "fast becomes one of its flags": ("float (float %x)", "%r = call $ float @g(float %x) ;; ret float %r", "declare float @g(float)", "fast", "nnan"),
    "more accuracy": ("float (float %x)", "%r = fdiv float 1.0, %x $ ;; ret float %r", "!0 = !{float 2.5}", ", !fpmath !0", ""),
    "tail beside an alloca": ("float (float %x)", "%a = alloca i8 ;; call void @g(ptr %a) ;; %r = $ call float @llvm.sqrt.f32(float %x) ;; ret float %r", "declare void @g(ptr)", "", "tail"),
    "the lesser zero": ("float ()", "%r = $ ;; ret float %r", "", "call float @llvm.minnum.f32(float 0.0, float -0.0)", "freeze float -0.0"),
    "a wider load": ("i1 (ptr %p)", "$ ;; ret i1 %r", "", "%r = load i1, ptr %p", "%w = load i8, ptr %p ;; %r = trunc i8 %w to i1"),
    "a store that clears the spare bits": ("void (ptr %p)", "store $, ptr %p ;; ret void", "", "i1 true", "i8 1"),
    "a bit through a new alloca": ("i1 (i1 %x)", "%a = alloca i1 ;; $ ;; ret i1 %r", "", "%r = xor i1 %x, false", "store i1 %x, ptr %a ;; %r = load i1, ptr %a"),
    "one type on a new alloca": ("i32 ()", "$ ;; ret i32 %r", NODES, "%r = add i32 1, 0", "%a = alloca i32 ;; store i32 1, ptr %a, !tbaa !2 ;; %r = load i32, ptr %a, !tbaa !2"),
    "an unknown attribute on each lane": ("i8 (<1 x i8> %v)", "$ ;; ret i8 %r", "", '%w = call <1 x i8> @llvm.ctpop.v1i8(<1 x i8> %v) "made-up" ;; %r = extractelement <1 x i8> %w, i32 0', '%x = extractelement <1 x i8> %v, i32 0 ;; %r = call i8 @llvm.ctpop.i8(i8 %x) "made-up"'),
}
# fmt: on


@pytest.mark.parametrize("name", NOT_REFINEMENTS)
def test_it_is_not_proved(name):
    assert compare(*NOT_REFINEMENTS[name])[0].status in ("wrong", "undecided")


@pytest.mark.parametrize("name", NOT_REFINEMENTS)
@pytest.mark.parametrize("side", [0, 1])
def test_each_side_is_proved_against_itself(name, side):
    *texts, filling = NOT_REFINEMENTS[name][:3] + NOT_REFINEMENTS[name][3 + side :][:1]
    signature, body, around = (text.replace("$", filling) for text in texts)
    (found,) = compare(signature, body.replace("ret ", "$ ;; ret "), around, "", "%dead = add i8 1, 1")
    assert (found.status, found.reason) == ("proved", "")


@pytest.mark.parametrize("name", REFINEMENTS)
def test_it_is_proved(name):
    (found,) = compare(*REFINEMENTS[name])
    assert found.status == "proved", str(found)


def test_the_reason_names_what_differs():
    (found,) = compare("void () $", "ret void", "", '"probe-stack"="a"', '"probe-stack"="b"')
    assert found.reason == 'it loses "probe-stack"(a) and gains "probe-stack"(b), which is not modelled'


def test_an_unknown_call_cannot_be_given_a_private_alloca():
    body = "%a = alloca i8 ;; store i8 1, ptr %a ;; call void @llvm.masked.store.made.up(i8 2, ptr %a) ;; %r = load i8, ptr %a ;; ret i8 $"
    assert compare("i8 ()", body, "", "%r", "1")[0].status == "undecided"

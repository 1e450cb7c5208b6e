"""The four verdicts are never blurred."""

# ruff: noqa: E501
import pytest

import lanewise
from support.proving import loop, module, verdict

AROUND = """
declare void @g(ptr)
declare i32 @h(i32)
declare i32 @pure(i32) nounwind willreturn memory(none)
@a = global i32 0
@b = global i32 0
@table = constant [4 x i8] c"\\01\\02\\04\\08"
!0 = !{!"root"}
!1 = !{!"int", !0}
!2 = !{!1, !1, i64 0}
"""
SIGNATURE = "i32 (ptr %p, ptr %q, i32 %x, float %f, float %g)"
BITS = " ;; %r = bitcast float %s to i32 ;; ret i32 %r"


SUM = "%t = add i32 %s, %i"
LATE = "%late = icmp eq i32 %i, 1000 ;; %z = zext i1 %late to i32 ;; %k = add i32 %i, %z"
FILL = "%at = getelementptr i32, ptr %p, i32 %i ;; store i32 {}, ptr %at ;; %t = add i32 %s, 1"
PAIRS = {
    "proved": {
        "a loop in step": (loop(SUM), loop("%t = add i32 %i, %s")),
        "a loop that writes": (loop(FILL.format("%i")), loop("%k = or i32 %i, 0 ;; " + FILL.format("%k"))),
        "a loop that calls": (
            loop("%t = call i32 @h(i32 %s)"),
            loop("%k = or i32 %s, 0 ;; %t = call i32 @h(i32 %k)"),
        ),
        "a short loop unrolled": (loop(SUM, test="icmp ult i32 %j, 4"), "ret i32 6"),
        "distinct globals": (
            "store i32 1, ptr @a ;; store i32 2, ptr @b ;; %r = load i32, ptr @a ;; ret i32 %r",
            "store i32 2, ptr @b ;; store i32 1, ptr @a ;; ret i32 1",
        ),
        "a constant table": (
            "%a = getelementptr inbounds i8, ptr @table, i32 %x ;; %v = load i8, ptr %a ;; %r = zext i8 %v to i32 ;; ret i32 %r",
            "%r = shl i32 1, %x ;; ret i32 %r",
        ),
        "a dead pure call": ("%r = call i32 @pure(i32 %x) ;; ret i32 0", "ret i32 0"),
        "a private alloca across a call": (
            "%s = alloca i32 ;; store i32 5, ptr %s ;; call void @g(ptr %p) ;; %r = load i32, ptr %s ;; ret i32 %r",
            "call void @g(ptr %p) ;; ret i32 5",
        ),
        "a volatile alloca that moves": (
            "%s = alloca i64 ;; %a = getelementptr i8, ptr %s, i32 4 ;; store volatile i32 1, ptr %a ;; ret i32 0",
            "%t = alloca i32 ;; store volatile i32 1, ptr %t ;; ret i32 0",
        ),
        "arithmetic makes no signalling NaN": (
            "ret i32 2139095040",
            "%n = fdiv float 0.0, 0.0 ;; %s = call float @llvm.maxnum.f32(float %n, float 0x7FF0000000000000)"
            + BITS,
        ),
        "a reduction in another order": (
            "%v = load <8 x i32>, ptr %p ;; %r = call i32 @llvm.vector.reduce.smax.v8i32(<8 x i32> %v) ;; ret i32 %r",
            "%v = load <8 x i32>, ptr %p ;; %w = call <8 x i32> @llvm.vector.reverse.v8i32(<8 x i32> %v) ;; "
            "%c = icmp sge <8 x i32> %w, %v ;; %m = select <8 x i1> %c, <8 x i32> %w, <8 x i32> %v ;; "
            "%r = call i32 @llvm.vector.reduce.smax.v8i32(<8 x i32> %m) ;; ret i32 %r",
        ),
        "a struct stored member by member": (
            "store { i8, i32 } { i8 1, i32 2 }, ptr %p ;; ret i32 0",
            "store i8 1, ptr %p ;; %m = getelementptr i8, ptr %p, i32 4 ;; store i32 2, ptr %m ;; ret i32 0",
        ),
        "any NaN": ("%s = fdiv float 0.0, 0.0" + BITS, "ret i32 -1"),
        "adding negative zero": (
            "%s = fadd float %f, -0.0" + BITS,
            "%r = bitcast float %f to i32 ;; ret i32 %r",
        ),
        "nsz": ("%s = fadd nsz float %f, 0.0" + BITS, "%r = bitcast float %f to i32 ;; ret i32 %r"),
        "dropped fast-math": ("%s = fmul fast float %f, %g" + BITS, "%s = fmul float %g, %f" + BITS),
        "a long fill": (
            "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %x, i1 false) ;; ret i32 0",
            "%n = or i32 %x, 0 ;; call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 false) ;; ret i32 0",
        ),
    },
    "bounded": {
        "a value that goes wrong late": (loop(SUM), loop(f"{LATE} ;; %t = add i32 %s, %k")),
        "a store that goes wrong late": (loop(FILL.format("%i")), loop(f"{LATE} ;; " + FILL.format("%k"))),
        "a trap that comes late": (loop(SUM), loop(f"%k = sub i32 %i, 1000 ;; %z = udiv i32 1, %k ;; {SUM}")),
        "an exit that comes early": (
            loop(SUM),
            loop(f"{SUM} ;; %m = call i32 @llvm.umin.i32(i32 %x, i32 1000)", test="icmp ult i32 %j, %m"),
        ),
    },
    "wrong": {
        "a loop's start": (loop(SUM), loop(SUM, start="1")),
        "a flag in a loop": (
            loop(SUM, start="%x", test="icmp ult i32 %j, 3"),
            loop("%t = add nsw i32 %s, %i", start="%x", test="icmp ult i32 %j, 3"),
        ),
        "arguments may alias": (
            "store i32 1, ptr %p ;; store i32 2, ptr %q ;; %r = load i32, ptr %p ;; ret i32 %r",
            "store i32 1, ptr %p ;; store i32 2, ptr %q ;; ret i32 1",
        ),
        "a lost call": ("call void @g(ptr %p) ;; ret i32 0", "ret i32 0"),
        "calls out of order": (
            "call void @g(ptr %p) ;; call void @g(ptr %q) ;; ret i32 0",
            "call void @g(ptr %q) ;; call void @g(ptr %p) ;; ret i32 0",
        ),
        "a store after the call that reads it": (
            "store i32 1, ptr @a ;; call void @g(ptr %p) ;; ret i32 0",
            "call void @g(ptr %p) ;; store i32 1, ptr @a ;; ret i32 0",
        ),
        "a load across a call": (
            "call void @g(ptr %p) ;; %r = load i32, ptr @a ;; ret i32 %r",
            "%r = load i32, ptr @a ;; call void @g(ptr %p) ;; ret i32 %r",
        ),
        "a trap before a call that may not return": (
            "call void @g(ptr %p) ;; %r = udiv i32 1, %x ;; ret i32 %r",
            "%r = udiv i32 1, %x ;; call void @g(ptr %p) ;; ret i32 %r",
        ),
        "an alloca that a call sees": (
            "%s = alloca i32 ;; store i32 1, ptr %s ;; call void @g(ptr %s) ;; ret i32 0",
            "%s = alloca i32 ;; store i32 2, ptr %s ;; call void @g(ptr %s) ;; ret i32 0",
        ),
        "nonnull on a call": (
            "call void @g(ptr %p) ;; ret i32 0",
            "call void @g(ptr nonnull %p) ;; ret i32 0",
        ),
        "adding positive zero": (
            "%s = fadd float %f, 0.0" + BITS,
            "%r = bitcast float %f to i32 ;; ret i32 %r",
        ),
        "nnan": ("%s = fadd float %f, %g" + BITS, "%s = fadd nnan float %f, %g" + BITS),
        "float addition does not associate": (
            "%t = fadd float %f, %g ;; %s = fadd float %t, %g" + BITS,
            "%t = fadd float %g, %g ;; %s = fadd float %f, %t" + BITS,
        ),
        "a longer fill": (
            "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 2000, i1 false) ;; ret i32 0",
            "call void @llvm.memset.p0.i32(ptr %p, i8 1, i32 2000, i1 false) ;; ret i32 0",
        ),
    },
    "undecided": {
        "no execution fits": (loop(SUM, test="icmp ult i32 %j, 10000"), "ret i32 49995000"),
        "a loop that never ends": ("ret i32 0", "br label %l ;; l: ;; br label %l"),
        "reassociation that a flag allows": (
            "%t = fadd reassoc float %f, %g ;; %s = fadd reassoc float %t, %g" + BITS,
            "%t = fadd float %g, %g ;; %s = fadd float %f, %t" + BITS,
        ),
        "a new licence": ("%s = fdiv float %f, %g" + BITS, "%s = fdiv arcp float %f, %g" + BITS),
        "a library function": ("%s = call float @llvm.cos.f32(float 0.0)" + BITS, "ret i32 1065353216"),
        "an unknown intrinsic": ("%r = call i32 @llvm.strange(i32 %x) ;; ret i32 %r", "ret i32 %x"),
        "new alias metadata": (
            "%r = load i32, ptr %p ;; ret i32 %r",
            "%r = load i32, ptr %p, !tbaa !2 ;; ret i32 %r",
        ),
        "moved alias metadata": (
            "%a = load i32, ptr %q, !tbaa !2 ;; %r = load i32, ptr %p ;; ret i32 %r",
            "%r = load i32, ptr %p, !tbaa !2 ;; ret i32 %r",
        ),
        "a new promise on a call": (
            "call void @g(ptr %p) ;; ret i32 0",
            "call void @g(ptr readonly %p) ;; ret i32 0",
        ),
        "a scalable vector": ("%v = add <vscale x 1 x i8> undef, undef ;; ret i32 0", "ret i32 0"),
    },
}


@pytest.mark.parametrize(("status", "name"), [(status, name) for status in PAIRS for name in PAIRS[status]])
def test_verdict(status, name):
    found = verdict(SIGNATURE, *PAIRS[status][name], AROUND, unroll=4)
    assert found.status == status, str(found)
    assert found.iterations == (4 if status == "bounded" else None)
    assert bool(found.reason) == (status != "proved")


def test_a_counterexample_names_the_lanes_the_memory_and_the_instruction():
    before = "%v = load <2 x i8>, ptr %p ;; %s = add <2 x i8> %v, %x ;; %r = xor <2 x i8> %s, %x ;; ret <2 x i8> %r"
    found = verdict("<2 x i8> (ptr %p, <2 x i8> %x)", before, before.replace("add", "add nuw"))
    example = found.counterexample
    lane = example.after.lanes.index(None)
    assert example.memory[0].place == "%p"
    assert example.memory[0].data[lane] + example.arguments[1].lanes[lane] > 255
    assert example.instruction == "%s = add nuw <2 x i8> %v, %x"
    assert "poison" in str(found) and "memory at %p" in str(found)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("@g = constant i8 1", "@g = constant i8 2", "wrong"),
        ("@g = global i8 1", "@g = global i8 2", "undecided"),
        ("@g = global <2 x i8> <i8 1, i8 2>", "@g = global [2 x i8] [i8 1, i8 2], align 2", "proved"),
        ("@g = global i8 1", '@g = global i8 1\ntarget datalayout = "E"', "undecided"),
    ],
)
def test_the_same_text_may_mean_something_else(old, new, status):
    modules = [module("i8 ()", "%r = load i8, ptr @g ;; ret i8 %r", around) for around in (old, new)]
    assert lanewise.verify(*modules)[0].status == status


@pytest.mark.parametrize(
    ("signature", "status"),
    [
        ("i8 (ptr noundef %p)", "wrong"),
        ("i8 (ptr noalias %p)", "undecided"),
        ("i8 (ptr %p, i8 %y)", "undecided"),
    ],
)
def test_a_changed_header_matters(signature, status):
    assert (
        lanewise.verify(module("i8 (ptr %p)", "ret i8 0"), module(signature, "ret i8 0"))[0].status == status
    )


def test_a_missing_function_is_undecided():
    assert lanewise.verify(module("i8 ()", "ret i8 0"), lanewise.parse(""))[0].status == "undecided"


@pytest.mark.parametrize("jobs", [None, 2])
def test_a_hard_proof_stops_at_the_time_limit(jobs):
    before = "%q = udiv i64 %x, %y ;; %m = mul i64 %q, %y ;; %s = urem i64 %x, %y ;; %t = add i64 %m, %s ;; "
    before += "%u = mul i64 %t, %z ;; %v = mul i64 %z, %y ;; %r = add i64 %u, %v ;; ret i64 %r"
    after = "%s = add i64 %x, %y ;; %r = mul i64 %s, %z ;; ret i64 %r"
    found = verdict("i64 (i64 %x, i64 %y, i64 %z)", before, after, timeout=0.3, jobs=jobs)
    assert (found.status, found.reason) == ("undecided", "no answer in 0.3 s")

"""A rewrite that keeps the control flow is proved block by block, even where loops have several entries."""

# ruff: noqa: E501
import pytest

from support.proving import verdict

SIGNATURE = "i8 (ptr noundef %p, ptr noundef %q, i1 noundef %c, <2 x i8> %x)"
VECTOR = """e: ;; br i1 %c, label %a, label %b
;; a: ;; %u = phi <2 x i8> [%x, %e], [%w, %b] ;; %r = phi ptr [%p, %e], [%q, %b] ;; %l = load <2 x i8>, ptr %r, align 1 ;; %t = add <2 x i8> %u, %l ;; br label %b
;; b: ;; %w = phi <2 x i8> [zeroinitializer, %e], [%t, %a] ;; store <2 x i8> %w, ptr %q, align 1 ;; %go = call i1 @more() ;; br i1 %go, label %a, label %z
;; z: ;; %last = extractelement <2 x i8> %w, i32 1 ;; ret i8 %last"""
SCALAR = """e: ;; %x0 = extractelement <2 x i8> %x, i32 0 ;; %x1 = extractelement <2 x i8> %x, i32 1 ;; br i1 %c, label %a, label %b
;; a: ;; %u0 = phi i8 [%x0, %e], [%w0, %b] ;; %u1 = phi i8 [%x1, %e], [%w1, %b] ;; %r = phi ptr [%p, %e], [%q, %b]
;; %r1 = getelementptr i8, ptr %r, i32 1 ;; %l0 = load i8, ptr %r ;; %l1 = load i8, ptr %r1 ;; %t0 = add i8 %u0, %l0 ;; %t1 = add i8 %u1, %l1 ;; br label %b
;; b: ;; %w0 = phi i8 [0, %e], [%t0, %a] ;; %w1 = phi i8 [0, %e], [%t1, %a] ;; %q1 = getelementptr i8, ptr %q, i32 1
;; store i8 %w1, ptr %q1 ;; store i8 %w0, ptr %q ;; %go = call i1 @more() ;; br i1 %go, label %a, label %z
;; z: ;; ret i8 %w1"""
AROUND = "declare i1 @more()"
DAMAGE = {
    "a value on an edge back": ("[%w1, %b]", "[%w0, %b]"),
    "a pointer on an edge back": ("[%q, %b]", "[%p, %b]"),
    "undef on an edge back": ("[%w1, %b]", "[undef, %b]"),
    "a start value": ("%w1 = phi i8 [0", "%w1 = phi i8 [1"),
    "a lost store": ("store i8 %w1, ptr %q1 ;;", ""),
    "a store in another block": ("%t0 = add", "store i8 %l0, ptr %r ;; %t0 = add"),
    "the sense of a branch": ("%go, label %a, label %z", "%go, label %z, label %a"),
    "another call": ("%t0 = add", "%also = call i1 @more() ;; %t0 = add"),
    "a flag": ("%t1 = add", "%t1 = add nsw"),
    "the result": ("ret i8 %w1", "ret i8 %w0"),
}


def test_lanes_are_followed_through_phis():
    assert verdict(SIGNATURE, VECTOR, SCALAR, AROUND).status == "proved"


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_not_proved(name):
    assert DAMAGE[name][0] in SCALAR
    assert verdict(SIGNATURE, VECTOR, SCALAR.replace(*DAMAGE[name]), AROUND).status == "undecided"


HALVES = "e: ;; br label %b ;; b: ;; {} ;; %h = lshr i64 {}, 32 ;; %r = trunc i64 %h to i32 ;; ret i32 %r"


@pytest.mark.parametrize(("frozen", "status"), [((0, 1), "proved"), ((1, 0), "wrong")])
def test_a_freeze_may_come_but_not_go(frozen, status):
    bodies = HALVES.format("", "%x"), HALVES.format("%f = freeze i64 %x", "%f")
    assert verdict("i32 (i64 %x)", *[bodies[each] for each in frozen]).status == status


def test_a_new_freeze_counts_where_poison_would_spread():
    before = HALVES.format("%k = freeze i64 %x", "%k")
    assert verdict("i32 (i64 %x)", before, before.replace("%k", "%f"), assume="no-undef").status == "proved"


@pytest.mark.parametrize(("other", "is_right"), [("%x", True), ("%y", False)])
def test_a_phi_of_one_value_may_go(other, is_right):
    body = "e: ;; br i1 %c, label %a, label %b ;; a: ;; br label %b ;; b: ;; {}"
    before = body.format(f"%v = phi i8 [%x, %e], [{other}, %a] ;; ret i8 %v")
    found = verdict("i8 (i1 %c, i8 noundef %x, i8 noundef %y)", before, body.format("ret i8 %x"))
    assert (found.status == "proved") == is_right


@pytest.mark.parametrize(("result", "is_right"), [("%s", True), ("%v", False)])
def test_what_a_scratch_alloca_gives_must_be_thrown_away(result, is_right):
    start = "e: ;; %slot = alloca i8 ;; br label %b ;; b: ;; "
    before = (
        "%m = bitcast i1 %c to <1 x i1> ;; %l = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr %p, <1 x i1> %m, "
        "<1 x i8> zeroinitializer) ;; %r = bitcast <1 x i8> %l to i8 ;; ret i8 %r"
    )
    after = (
        "%f = freeze i1 %c ;; %q = select i1 %f, ptr %p, ptr %slot ;; %v = load i8, ptr %q "
        f";; %s = select i1 %f, i8 %v, i8 0 ;; ret i8 {result}"
    )
    found = verdict("i8 (ptr noundef %p, i1 noundef %c)", start + before, start + after)
    assert (found.status == "proved") == is_right

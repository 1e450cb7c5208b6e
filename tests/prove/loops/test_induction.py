"""Loops that do not go round in step are proved, and no small damage to them is."""

# ruff: noqa: E501
import pytest

from support import tools
from support.proving import verdict
from support.recipes import recipe, run

SIGNATURE = "i32 (ptr noundef %p, ptr noundef %q, i16 noundef %n)"
SCALAR = """e: ;; br label %h ;; h: ;; %i = phi i16 [0, %e], [%j, %b] ;; %s = phi i32 [7, %e], [%t, %b]
;; %c = icmp ult i16 %i, %n ;; br i1 %c, label %b, label %x
;; b: ;; %w = zext i16 %i to i64 ;; %a = getelementptr i32, ptr %q, i64 %w ;; %v = load i32, ptr %a ;; %t = add i32 %s, %v
;; %d = getelementptr i32, ptr %p, i64 %w ;; store i32 %v, ptr %d ;; %j = add i16 %i, 1 ;; br label %h ;; x: ;; ret i32 %s"""
# A run-time check, a vector loop with a reduction, and a rotated remainder with a wider counter.
VECTOR = """e: ;; %m = zext i16 %n to i64 ;; %whole = and i64 %m, -2 ;; %pi = ptrtoint ptr %p to i64 ;; %qi = ptrtoint ptr %q to i64
;; %gap = sub i64 %pi, %qi ;; %near = icmp ult i64 %gap, 8 ;; %few = icmp ult i64 %m, 2 ;; %skip = or i1 %near, %few ;; br i1 %skip, label %rest, label %l
;; l: ;; %i = phi i64 [0, %e], [%j, %l] ;; %s = phi <2 x i32> [<i32 7, i32 0>, %e], [%t, %l]
;; %a = getelementptr i32, ptr %q, i64 %i ;; %v = load <2 x i32>, ptr %a, align 4 ;; %t = add <2 x i32> %s, %v
;; %d = getelementptr i32, ptr %p, i64 %i ;; store <2 x i32> %v, ptr %d, align 4 ;; %j = add i64 %i, 2 ;; %c = icmp eq i64 %j, %whole ;; br i1 %c, label %mid, label %l
;; mid: ;; %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %t) ;; br label %rest
;; rest: ;; %from = phi i64 [0, %e], [%whole, %mid] ;; %start = phi i32 [7, %e], [%sum, %mid] ;; %done = icmp eq i64 %from, %m ;; br i1 %done, label %x, label %r
;; r: ;; %k = phi i64 [%from, %rest], [%k1, %r] ;; %u = phi i32 [%start, %rest], [%u1, %r] ;; %b = getelementptr i32, ptr %q, i64 %k ;; %w = load i32, ptr %b ;; %u1 = add i32 %u, %w
;; %f = getelementptr i32, ptr %p, i64 %k ;; store i32 %w, ptr %f ;; %k1 = add i64 %k, 1 ;; %g = icmp eq i64 %k1, %m ;; br i1 %g, label %x, label %r
;; x: ;; %result = phi i32 [%start, %rest], [%u1, %r] ;; ret i32 %result"""
DAMAGE = {
    "the run-time check": ("%gap, 8", "%gap, 4"),
    "a start value": ("<i32 7, i32 0>", "<i32 7, i32 1>"),
    "a bound that only long loops meet": ("and i64 %m, -2", "and i64 %m, 32767"),
    "the remainder": ("[%whole, %mid]", "[%m, %mid]"),
    "the reduction": ("reduce.add", "reduce.xor"),
    "a flag": ("%t = add <2", "%t = add nuw <2"),
}


def test_a_vector_loop_and_its_remainder():
    assert verdict(SIGNATURE, SCALAR, VECTOR, unroll=0).status == "proved"


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_not_proved(name):
    assert verdict(SIGNATURE, SCALAR, VECTOR.replace(*DAMAGE[name]), unroll=0, timeout=2).status != "proved"


def test_a_bug_past_the_unrolling_bound_is_found():
    found = verdict(
        SIGNATURE, SCALAR, VECTOR.replace("%m, 2 ", "%m, 16 ").replace("add.v2", "or.v2"), unroll=2
    )
    assert found.status == "wrong" and found.counterexample.arguments[2].lanes[0] >= 16


@pytest.mark.parametrize(("step", "status"), [(1, "proved"), (2, "undecided")])
def test_a_loop_must_end_before_it_may_say_so(step, status):
    body = f"e: ;; br label %l ;; l: ;; %i = phi i8 [0, %e], [%j, %l] ;; %j = add i8 %i, {step} ;; %c = icmp eq i8 %j, %n ;; br i1 %c, label %x, label %l{{}} ;; x: ;; ret void"
    around = '!0 = distinct !{!0, !1}\n!1 = !{!"llvm.loop.mustprogress"}'
    sides = body.format(""), body.format(", !llvm.loop !0")
    assert verdict("void (i8 noundef %n)", *sides, around, unroll=0).status in (
        status,
        "bounded" * (step == 2),
    )


def test_the_recipe_for_simd(tmp_path):
    tools.find_llvm("clang")
    start = "unsigned count(const char *s, unsigned long n) { unsigned found = 0; unsigned long i = 0;"
    rest = "for (; i < n; i++) found += s[i] == 10; return found; }"
    wide = "for (; i + 16 <= n; i += 16) found += __builtin_popcount(_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(s + i)), _mm_set1_epi8(10))));"
    (tmp_path / "reference.c").write_text(start + rest)
    (tmp_path / "simd.c").write_text(f"#include <emmintrin.h>\n{start}{wide}{rest}")
    *builds, verify = recipe("Check a SIMD routine against its C reference")
    for command in (*builds, f"{verify} --timeout 120"):
        done = run(command, tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr

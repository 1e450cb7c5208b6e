"""A rewrite that loads ahead, peels an iteration or checks ranges is proved, and no small damage to it is."""

# ruff: noqa: E501
import pytest

from support.proving import verdict

SIGNATURE = "i8 (ptr noundef %p, ptr noundef %q, i8 noundef %n)"
SCOPES = "!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!1}"
STRING = """e: ;; br label %h ;; h: ;; %a = phi ptr [%p, %e], [%b, %l] ;; %s = phi i8 [0, %e], [%t, %l] ;; %v = load i8, ptr %a ;; %c = icmp eq i8 %v, 0 ;; br i1 %c, label %x, label %l
;; l: ;; %w = load i8, ptr %a ;; %t = add i8 %s, %w ;; store i8 %n, ptr %a ;; %b = getelementptr i8, ptr %a, i64 1 ;; br label %h ;; x: ;; ret i8 %s"""
AHEAD = """e: ;; %f = load i8, ptr %p ;; %z = icmp eq i8 %f, 0 ;; br i1 %z, label %x, label %l
;; l: ;; %a = phi ptr [%p, %e], [%b, %l] ;; %s = phi i8 [0, %e], [%t, %l] ;; %w = phi i8 [%f, %e], [%v, %l] ;; %t = add i8 %s, %w ;; store i8 %n, ptr %a
;; %b = getelementptr i8, ptr %a, i64 1 ;; %v = load i8, ptr %b ;; %c = icmp eq i8 %v, 0 ;; br i1 %c, label %x, label %l ;; x: ;; %r = phi i8 [0, %e], [%t, %l] ;; ret i8 %r"""


def step(name, index, type="i8", scopes=("", "")):
    """p[index] += q[index]"""
    return (
        f"%{name}q = getelementptr inbounds i8, ptr %q, i64 {index} ;; %{name}u = load {type}, ptr %{name}q, align 1{scopes[0]} "
        f";; %{name}p = getelementptr inbounds i8, ptr %p, i64 {index} ;; %{name}v = load {type}, ptr %{name}p, align 1 "
        f";; %{name}w = add {type} %{name}u, %{name}v ;; store {type} %{name}w, ptr %{name}p, align 1{scopes[1]}"
    )


START = "e: ;; %m = zext i8 %n to i64 ;; %none = icmp eq i64 %m, 0 ;; br i1 %none, label %x, label %go ;; go:"
ADD = f"{START} ;; br label %r ;; r: ;; %k = phi i64 [0, %go], [%k1, %r] ;; {step('r', '%k')} ;; %k1 = add i64 %k, 1 ;; %g = icmp eq i64 %k1, %m ;; br i1 %g, label %x, label %r ;; x: ;; ret i8 0"
RANGES = f"""{START} ;; %pe = getelementptr i8, ptr %p, i64 %m ;; %qe = getelementptr i8, ptr %q, i64 %m ;; %c0 = icmp ult ptr %p, %qe ;; %c1 = icmp ult ptr %q, %pe
;; %near = and i1 %c0, %c1 ;; %few = icmp ult i64 %m, 2 ;; %skip = or i1 %near, %few ;; %whole = and i64 %m, -2 ;; br i1 %skip, label %r, label %l
;; l: ;; %i = phi i64 [0, %go], [%j, %l] ;; {step("l", "%i", "<2 x i8>", (", !alias.scope !2", ", !noalias !2"))} ;; %j = add i64 %i, 2 ;; %c = icmp eq i64 %j, %whole ;; br i1 %c, label %mid, label %l
;; mid: ;; %done = icmp eq i64 %whole, %m ;; br i1 %done, label %x, label %r
;; r: ;; %k = phi i64 [0, %go], [%whole, %mid], [%k1, %r] ;; {step("r", "%k")} ;; %k1 = add i64 %k, 1 ;; %g = icmp eq i64 %k1, %m ;; br i1 %g, label %x, label %r ;; x: ;; ret i8 0"""
PEELED = f"""{START} ;; %odd = trunc i8 %n to i1 ;; br i1 %odd, label %once, label %mid ;; once: ;; {step("o", "0")} ;; br label %mid
;; mid: ;; %from = phi i64 [1, %once], [0, %go] ;; %done = icmp eq i64 %m, 1 ;; br i1 %done, label %x, label %l
;; l: ;; %i = phi i64 [%from, %mid], [%j, %l] ;; {step("a", "%i")} ;; %h = add i64 %i, 1 ;; {step("b", "%h")} ;; %j = add i64 %i, 2 ;; %c = icmp eq i64 %j, %m ;; br i1 %c, label %x, label %l ;; x: ;; ret i8 0"""

RIGHT = {"ahead": (STRING, AHEAD), "ranges": (ADD, RANGES), "peeled": (ADD, PEELED)}
# fmt: off
DAMAGE = {
    "another first value": ("ahead", "[%f, %e]", "[%n, %e]"),
    "a load from too far ahead": ("ahead", "%v = load i8, ptr %b", "%v = load i8, ptr %b ;; %far = getelementptr i8, ptr %b, i64 1 ;; %u = load i8, ptr %far"),
    "a store under the saved value": ("ahead", "%c = icmp", "store i8 1, ptr %b ;; %c = icmp"),
    "half a check": ("ranges", "and i1 %c0, %c1", "and i1 %c0, false"),
    "a range that is too short": ("ranges", "%qe = getelementptr i8, ptr %q, i64 %m", "%qe = getelementptr i8, ptr %q, i64 1"),
    "a scope on the array that is written": ("ranges", "ptr %lp, align 1 ;;", "ptr %lp, align 1, !alias.scope !2 ;;"),
    "scopes on the loop for arrays that overlap": ("ranges", "ptr %rq, align 1", "ptr %rq, align 1, !alias.scope !2 ;; store i8 %ru, ptr %rq, !noalias !2"),
    "a peeled iteration that is made again": ("peeled", "[1, %once]", "[-1, %once]"),
    "a peeled iteration that adds nothing": ("peeled", "%ow = add i8 %ou", "%ow = add i8 0"),
}
# fmt: on


@pytest.mark.parametrize("name", RIGHT)
def test_it_is_proved(name):
    found = verdict(SIGNATURE, *RIGHT[name], SCOPES, unroll=0)
    assert found.status == "proved", found.reason


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_not_proved(name):
    kind, old, new = DAMAGE[name]
    before, after = RIGHT[kind]
    assert old in after
    assert verdict(SIGNATURE, before, after.replace(old, new), SCOPES, unroll=0, timeout=3).status != "proved"


def test_a_range_may_wrap_if_the_loop_may_stop_short():
    stop = ("%g = icmp eq i64 %k1, %m", "%g = icmp eq i64 %k1, 2")
    before = ADD.replace(*stop).replace(" inbounds", "")
    after = RANGES.replace(*stop).replace(" inbounds", "").replace("and i64 %m, -2", "add i64 2, 0")
    after = after.replace("%whole, %m ;;", "%whole, 2 ;;").replace("%q, i64 %m", "%q, i64 -1")
    assert verdict(SIGNATURE, before, after, SCOPES, unroll=0, timeout=3).status != "proved"


def test_a_merged_call_does_not_take_the_answer_of_a_later_one():
    around = "declare noundef i8 @g() memory(none)\ndeclare noundef i8 @h()"
    start = "e: ;; %a = call i8 @g() ;; br label %t ;; t: ;; %i = phi i8 [0, %e], [%j, %l]"
    before = f"""{start} ;; %b = call i8 @g() ;; %d = udiv i8 1, %b ;; %c = icmp ult i8 %i, %n ;; br i1 %c, label %l, label %x
    ;; l: ;; %j = add i8 %i, 1 ;; br label %t ;; x: ;; %z = call i8 @h() ;; ret i8 0"""
    after = f"""{start.replace("%l", "%t")} ;; %j = add i8 %i, 1 ;; %c = icmp ult i8 %i, %n ;; br i1 %c, label %t, label %x
    ;; x: ;; %z = call i8 @h() ;; %d = udiv i8 1, %z ;; ret i8 0"""
    assert verdict(SIGNATURE, before, after, around, unroll=0, timeout=3).status != "proved"


@pytest.mark.parametrize(("tested", "is_right"), [("%n", True), ("%m", False)])
def test_a_test_of_the_first_iteration_may_come_before_the_loop(tested, is_right):
    loop = "l: ;; %i = phi i8 [0, %go], [%j, %l] ;; %j = add i8 %i, 1 ;; %c = icmp ult i8 %j, %n ;; br i1 %c, label %l, label %x ;; x: ;; ret i8 %j"
    before = f"go: ;; br label %l ;; {loop}"
    after = f"e: ;; %z = icmp eq i8 {tested}, 0 ;; br i1 %z, label %a, label %go ;; a: ;; br label %go ;; {before}"
    found = verdict("i8 (i8 %n, i8 %m)", before, after, assume="no-undef", unroll=0)
    assert (found.status == "proved") == is_right

"""What LLVM 23 added is modelled or undecided. No LLVM 23 is at hand, so the results come from the LangRef."""

# ruff: noqa: E501
import pytest

import lanewise
from support.proving import module, verdict

V3 = "<3 x i8>"
SLIDE = f"%r = call {V3} @llvm.vector.splice.{{}}.v3i8({V3} %a, {V3} %b, i32 {{}}) ;; ret {V3} %r"
SLIDE_SIGNATURE = f"{V3} ({V3} %a, {V3} %b, i32 %n)"


def status(signature, before, after):
    return verdict(signature, before, after, version=23).status


@pytest.mark.parametrize(
    ("way", "offset", "start"),
    [("left", 0, 0), ("left", 1, 1), ("left", 3, 3), ("right", 0, 3), ("right", 1, 2), ("right", 3, 0)],
)
@pytest.mark.parametrize("miss", [0, 1])
def test_a_splice_at_run_time(way, offset, start, miss):
    known = f"%is = icmp eq i32 %n, {offset} ;; call void @llvm.assume(i1 %is) ;; "
    mask = ", ".join(f"i32 {(start + miss + at) % 6}" for at in range(3))
    shuffle = f"%r = shufflevector {V3} %a, {V3} %b, <3 x i32> <{mask}> ;; ret {V3} %r"
    assert status(SLIDE_SIGNATURE, known + SLIDE.format(way, "%n"), shuffle) == ("proved", "wrong")[miss]


@pytest.mark.parametrize("way", ["left", "right"])
@pytest.mark.parametrize(
    ("offset", "expected"), [("3", "wrong"), ("4", "proved"), ("-1", "proved"), ("poison", "proved")]
)
def test_a_splice_too_far_is_poison(way, offset, expected):
    assert status(SLIDE_SIGNATURE, SLIDE.format(way, offset), f"ret {V3} poison") == expected


@pytest.mark.parametrize("name", ["minimumnum", "maximumnum"])
@pytest.mark.parametrize(("step", "is_right"), [("{}", True), ("minimum", False), ("maximum", False)])
def test_a_reduction_that_passes_over_nans(name, step, is_right):
    lanes = " ;; ".join(f"%x{at} = extractelement <3 x half> %v, i32 {at}" for at in range(3))
    call = f"call half @llvm.{step.format(name)}.f16"
    chain = f"{lanes} ;; %m = {call}(half %x2, half %x1) ;; %r = {call}(half %m, half %x0) ;; ret half %r"
    reduction = f"%r = call half @llvm.vector.reduce.f{name}.v3f16(<3 x half> %v) ;; ret half %r"
    assert status("half (<3 x half> %v)", reduction, chain) == ("proved" if is_right else "wrong")


def test_bytes_are_not_taken_for_integers():
    """An integer would spread one poison bit to the rest, and lose which object a pointer is in."""
    copy = "%v = load {0}, ptr %p, align 1 ;; store {0} %v, ptr %q, align 1 ;; ret void"
    for old, new in (("b64", "i64"), ("<2 x b32>", "<2 x i32>")):
        assert status("void (ptr %p, ptr %q)", copy.format(old), copy.format(new)) == "undecided"


def test_lanes_that_are_atomic_apart_are_not_atomic_together():
    update = "%r = atomicrmw fadd ptr %p, <2 x float> %x monotonic, align 8 ;; ret <2 x float> %r"
    whole, apart, again = (
        module("<2 x float> (ptr %p, <2 x float> %x)", more + update)
        for more in ("", "", "%dead = add i8 1, 1 ;; ")
    )
    for each in (apart, again):
        access = each.functions[0].instructions[-2]
        access.rewrite(access.form.changed(flags=("elementwise", *access.form.flags)))
    assert lanewise.verify(whole, apart)[0].status == "undecided"
    assert lanewise.verify(apart, again)[0].status == "proved"

"""An argument without `noundef` may be undef, and each use may then see another value."""

# ruff: noqa: E501
import pytest

from support.proving import verdict

SIGNATURE = "i8 (i8 %x, <2 x i8> %v, i1 noundef %c)"
DOUBLED = "%r = mul i8 %x, 2 ;; ret i8 %r"
LANE = "%a = extractelement <2 x i8> %v, i32 0 ;; "
TWO_LOOKS = {
    "by one instruction": (DOUBLED, "%r = add i8 %x, %x ;; ret i8 %r"),
    "through two extracts": (
        LANE + "%r = mul i8 %a, 2 ;; ret i8 %r",
        LANE + "%b = extractelement <2 x i8> %v, i32 0 ;; %r = add i8 %a, %b ;; ret i8 %r",
    ),
    "through a splat": (
        LANE + "%r = mul i8 %a, 2 ;; ret i8 %r",
        "%s = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 2> ;; %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %s) ;; ret i8 %r",
    ),
    "through a PHI": (
        "%d = mul i8 %x, 2 ;; %r = select i1 %c, i8 %d, i8 %x ;; ret i8 %r",
        "e: ;; br i1 %c, label %t, label %j ;; t: ;; br label %j ;; j: ;; %y = phi i8 [%x, %t], [0, %e] ;; %r = add i8 %y, %x ;; ret i8 %r",
    ),
}


@pytest.mark.parametrize("name", TWO_LOOKS)
def test_a_second_look_is_wrong(name):
    found = verdict(SIGNATURE, *TWO_LOOKS[name])
    assert (
        found.status == "wrong"
        and "--assume no-undef" in str(found)
        and "undef" in str(found.counterexample.arguments)
    )
    assert verdict(SIGNATURE, *TWO_LOOKS[name], assume="no-undef").status == "proved"


def test_one_look_on_each_path_is_one_look():
    apart = "br i1 %c, label %t, label %f ;; t: ;; %a = shl i8 %x, 1 ;; ret i8 %a ;; f: ;; %b = mul i8 2, %x ;; ret i8 %b"
    assert verdict(SIGNATURE, DOUBLED, apart).status == "proved"


def test_a_freeze_may_not_go_where_only_poison_is_ruled_out():
    sides = "%r = freeze i8 %x ;; ret i8 %r", "ret i8 %x"
    assert verdict(SIGNATURE, *sides, assume="no-poison").status == "wrong"
    assert verdict(SIGNATURE, *sides, assume="no-poison,no-undef").status == "proved"


def test_a_moved_lane_is_not_tied_to_one_that_was_computed_from_it():
    both = "%s = shufflevector <2 x i8> %v, <2 x i8> {}, <2 x i32> <i32 0, i32 2> ;; ret <2 x i8> %s"
    before = "%w = or <2 x i8> %v, %v ;; " + both.format("%w")
    assert verdict("<2 x i8> (<2 x i8> %v)", before, both.format("%v")).status == "proved"

"""A bounded result says nothing of a block that no execution within the bound enters."""

# ruff: noqa: E501
import pytest

from support.proving import loop, verdict

SIGNATURE = "i32 (ptr %p, i32 noundef %x)"
SUM = "%t = add i32 %s, %i"


def late_block(body):
    """A loop that enters `%late` only in its tenth iteration."""
    return (
        "e: ;; br label %l ;; l: ;; %i = phi i32 [0, %e], [%j, %n] ;; %is = icmp eq i32 %i, 9 ;; br i1 %is, label %late, label %n ;; "
        f"late: ;; {body} ;; br label %n ;; n: ;; %j = add i32 %i, 1 ;; %c = icmp ult i32 %j, %x ;; br i1 %c, label %l, label %d ;; d: ;; ret i32 0"
    )


@pytest.mark.parametrize("side", ["original", "rewritten function"])
def test_a_block_that_the_bound_leaves_unrun_is_named(side):
    bodies = [late_block("store i32 1, ptr %p"), "ret i32 0"][:: 1 if side == "original" else -1]
    found = verdict(SIGNATURE, *bodies, unroll=1)
    assert found.status == "undecided"
    assert found.reason == f"no execution of up to 1 loop iteration runs the block %late of the {side}"
    assert verdict(SIGNATURE, *bodies, unroll=4).status == "wrong"


def test_a_block_is_not_run_by_an_execution_that_goes_past_the_bound_later():
    start = (
        "e: ;; %big = icmp ugt i32 %x, 999 ;; br i1 %big, label %late, label %l ;; late: ;; br label %l ;; "
    )
    rest = loop(SUM).partition(" ;; l:")[2].replace("[0, %e]", "[0, %e], [0, %late]")
    after = f"{start} l: {rest}".replace("%s = phi i32 [0, %e], [0,", "%s = phi i32 [0, %e], [1,")
    assert "the block %late" in verdict(SIGNATURE, loop(SUM), after, unroll=4).reason


def test_a_block_that_is_only_unreachable_need_not_be_run():
    before = late_block("store i32 1, ptr %p ;; unreachable ;; dead:")
    assert verdict(SIGNATURE, before, "ret i32 0", unroll=4).status == "bounded"

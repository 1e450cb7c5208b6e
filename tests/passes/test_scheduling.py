"""`schedule` finishes one lane before the next, and keeps the order of what may depend on another."""

import re

import pytest

import lanewise
from support.programs import aliasing
from support.proving import proved

LANES = 24


def copy(source, target, between="", space="", signature="ptr %p, ptr %q", around=""):
    """All loads, all products, and then all stores, as the scalarizer leaves them."""
    each, pointer = range(LANES), f"ptr {space}"
    lines = [f"%from{at} = getelementptr i8, {pointer} {source}, i32 {at}" for at in each]
    lines += [f"%v{at} = load i8, {pointer} %from{at}" for at in each] + [between]
    lines += [f"%w{at} = mul i8 %v{at}, %v{at}" for at in each]
    lines += [f"%to{at} = getelementptr i8, {pointer} {target}, i32 {at}" for at in each]
    lines += [f"store i8 %w{at}, {pointer} %to{at}" for at in each]
    return f"{around}\ndefine void @f({signature}) {{\n" + "\n".join(lines) + "\nret void\n}"


def loads_before_a_store(text):
    after = str(lanewise.run(lanewise.parse(text), "schedule,verify"))
    return len(re.findall(r"%v\d+ = load", after.partition("store i8 %w")[0]))


GLOBALS = "@a = internal global [99 x i8] undef\n@b = internal global [99 x i8] undef\n@c = alias i8, ptr @a"
NOALIAS = "ptr noalias %p, ptr %q"


@pytest.mark.parametrize(
    "text",
    [
        copy("%p", "%p"),
        copy("%p", "%q", signature=NOALIAS),
        copy("@a", "@b", around=GLOBALS),
        copy("%p", "%r", "%r = getelementptr i8, ptr %p, i32 -1"),
    ],
    ids=["in place", "noalias", "two globals", "moving down"],
)
def test_lanes_that_are_apart_are_finished_one_by_one(text, solver):
    assert loads_before_a_store(text) == 1
    proved(text, "schedule")


@pytest.mark.parametrize(
    "text",
    [
        copy("%p", "%q"),
        copy("@a", "@c", around=GLOBALS),
        copy("@a", "%q", around=GLOBALS),
        copy("%p", "%r", "%r = select i1 %c, ptr %p, ptr %q", signature=NOALIAS + ", i1 %c"),
        copy("%p", "%r", "%r = getelementptr i8, ptr %p, i32 %n", signature=NOALIAS + ", i32 %n"),
        copy(
            "%p",
            "%r",
            "%r = getelementptr i8, ptr addrspace(1) %p, i32 65537",
            "addrspace(1)",
            "ptr addrspace(1) %p",
            'target datalayout = "e-p1:16:16"',
        ),
    ],
    ids=["two arguments", "alias", "global", "select", "unknown offset", "offset that wraps"],
)
def test_accesses_that_may_alias_keep_their_order(text):
    assert loads_before_a_store(text) == LANES


@pytest.mark.parametrize(
    "barrier",
    [
        "call void @g()",
        "fence acquire",
        "%flag = load atomic i8, ptr %q acquire, align 1",
        "store volatile i8 0, ptr %q",
        "call void @llvm.lifetime.end.p0(i64 1, ptr %q)",
    ],
)
def test_nothing_passes_what_has_an_effect(barrier):
    assert loads_before_a_store(copy("%p", "%p", barrier, around="declare void @g()")) == LANES


@pytest.mark.parametrize(
    "pipeline", ["scalarizer<load-store>,schedule", "scalarizer<load-store>,tidy,schedule"]
)
def test_overlapping_accesses_give_the_same_bytes(pipeline):
    seeds = range(len(pipeline) * 100, len(pipeline) * 100 + 30)
    text = aliasing.module(seeds)
    after = str(lanewise.run(lanewise.parse(text), f"{pipeline},verify"))
    assert after != str(lanewise.run(lanewise.parse(text), pipeline.removesuffix(",schedule")))
    assert aliasing.outcomes(after, seeds) == aliasing.outcomes(text, seeds)

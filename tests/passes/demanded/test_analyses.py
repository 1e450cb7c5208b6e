"""Known bits and demand as public analyses, and the work that they take."""

import sys

import pytest

import lanewise
from lanewise.analysis.demand import DemandAnalysis
from lanewise.analysis.known_bits import KnownBitsAnalysis
from support import tools

sys.path.append(str(tools.ROOT / "benchmarks"))
from demanded_chains import CHAINS

TEXT = """
define i8 @f(<2 x i8> %x, i8 range(i8 0, 6) %n, float %real, <vscale x 2 x i8> %open, i1 %more) {
entry:
  %masked = and <2 x i8> %x, <i8 15, i8 60>
  %set = or <2 x i8> %masked, <i8 1, i8 0>
  %unused = add i8 %n, 1
  %never = shl i8 %n, 9
  br label %loop
loop:
  %wraps = phi i8 [ 0, %entry ], [ %wrapped, %loop ]
  %counts = phi i8 [ 4, %entry ], [ %counted, %loop ]
  %step = add i8 %wraps, 1
  %wrapped = and i8 %step, 7
  %counted = add nsw i8 %counts, 8
  br i1 %more, label %loop, label %end
end:
  %lane = extractelement <2 x i8> %set, i32 1
  %r = lshr i8 %lane, 3
  ret i8 %r
}
"""


@pytest.fixture
def function():
    return lanewise.parse(TEXT).functions[0]


def values(function):
    return {each.name: each for each in [*function.arguments, *function.instructions] if each.ref}


@pytest.mark.parametrize(
    ("name", "lane", "expected"),
    [
        ("set", 0, "0000???1"),
        ("set", 1, "00????00"),
        ("set", None, "00??????"),
        ("n", None, "00000???"),
        ("r", None, "00000???"),
        ("wraps", None, "00000???"),
        ("counts", None, "0????100"),
        ("never", None, "????????"),
        ("open", None, "????????"),
    ],
)
def test_known_bits(function, name, lane, expected):
    assert str(KnownBitsAnalysis(function).of(values(function)[name], lane)) == expected


def test_demand(function):
    demand, named = DemandAnalysis(function), values(function)
    assert demand.bits(named["lane"]) == 0b11111000
    assert (demand.bits(named["x"], 0), demand.bits(named["x"], 1)) == (0, 0b00111000)
    assert (demand.lanes(named["x"]), demand.lanes(named["more"]), demand.lanes(named["real"])) == (
        [1],
        [0],
        [],
    )
    assert [
        name for name, value in named.items() if demand.is_needed(value)
    ] == "x more masked set lane r".split()
    assert not function.changed


@pytest.mark.parametrize(
    ("name", "lane", "message"), [("real", None, "neither"), ("x", 2, "no lane"), ("x", -1, "no lane")]
)
def test_a_wrong_question_is_refused(function, name, lane, message):
    for ask in (KnownBitsAnalysis(function).of, DemandAnalysis(function).bits):
        with pytest.raises(ValueError, match=message):
            ask(values(function)[name], lane)


def calls_made(text):
    """A measure of work that does not depend on the machine."""
    module, count = lanewise.parse(text), 0

    def note(frame, event, argument):
        nonlocal count
        count += 1

    sys.setprofile(note)
    try:
        lanewise.run(module, "demanded")
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("name", CHAINS)
def test_work_on_a_chain_is_linear(name):
    lanewise.run(lanewise.parse(CHAINS[name](10)), "demanded")
    assert calls_made(CHAINS[name](900)) < 3.6 * calls_made(CHAINS[name](300))


def test_a_very_long_vector_is_left():
    type = "<8000 x i64>"
    body = f"%a = add {type} %v, %v\n%r = extractelement {type} %a, i32 0\nret i64 %r"
    text = f"define i64 @f({type} %v) {{\n{body}\n}}\n"
    assert str(lanewise.run(lanewise.parse(text), "demanded")) == text

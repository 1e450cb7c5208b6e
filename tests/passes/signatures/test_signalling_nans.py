"""A lane keeps every bit on its way into a function and out of it, which an x87 register would not."""

import re

import pytest

import lanewise
from support import jit, tools

SIGNALLING = {"float": (32, 0x7F800001), "double": (64, 0x7FF0000000000001)}


def round_trip(lanes, lane):
    """`@last` passes its argument in every lane, and gives the last lane that comes back."""
    word = f"i{SIGNALLING[lane][0]}"
    floats, words = f"<{lanes} x {lane}>", f"<{lanes} x {word}>"
    return f"""
define internal {floats} @same({floats} noundef nofpclass(inf) %v) noinline optnone {{
  ret {floats} %v
}}
define {word} @last({word} %x) {{
  %one = insertelement {words} poison, {word} %x, i32 0
  %all = shufflevector {words} %one, {words} poison, <{lanes} x i32> zeroinitializer
  %v = bitcast {words} %all to {floats}
  %r = call nnan {floats} @same({floats} nofpclass(inf) %v)
  %b = bitcast {floats} %r to {words}
  %y = extractelement {words} %b, i32 {lanes - 1}
  ret {word} %y
}}
"""


@pytest.mark.parametrize("lane", SIGNALLING)
@pytest.mark.parametrize("lanes", (3, 4))
def test_a_signalling_nan_comes_back(lanes, lane):
    text, bits = round_trip(lanes, lane).replace("nnan ", ""), SIGNALLING[lane][1]
    assert jit.call(str(lanewise.lower(lanewise.parse(text))), "last", bits).value == bits


@pytest.mark.parametrize("triple", ("i686-pc-linux-gnu", "x86_64-pc-linux-gnu"))
@pytest.mark.parametrize(("lanes", "lane"), [(1, "float"), (2, "double"), (4, "float")])
def test_x86_uses_no_x87_register_and_the_change_is_proved(triple, lanes, lane):
    text = f'target triple = "{triple}"' + round_trip(lanes, lane)
    result = lanewise.lower(lanewise.parse(text))
    code = tools.llvm("llc", "-O0", text=str(result))
    assert "same" in code
    assert not re.search(r"\bf(ld|st)", code)
    verdicts = lanewise.verify(
        lanewise.parse(text), lanewise.parse(str(result)), split_signatures=result.split_signatures
    )
    assert [each.status for each in verdicts] == ["proved"] * 2


def test_a_signalling_nan_beside_a_vector_comes_back():
    type, bits = "{ <2 x i64>, double, [3 x double] }", SIGNALLING["double"][1]
    text = f"""
define internal {type} @make(double %x) noinline optnone {{
  %s = insertvalue {type} zeroinitializer, double %x, 2, 2
  ret {type} %s
}}
define i64 @last(i64 %bits) {{
  %x = bitcast i64 %bits to double
  %s = call {type} @make(double %x)
  %y = extractvalue {type} %s, 2, 2
  %r = bitcast double %y to i64
  ret i64 %r
}}
"""
    result = lanewise.lower(lanewise.parse(text))
    assert result.left == []
    assert [jit.call(each, "last", bits).value for each in (text, str(result))] == [bits, bits]


def test_other_targets_keep_their_floats():
    text = 'target triple = "spir64"' + round_trip(2, "double")
    assert "[2 x double] @same(double " in str(lanewise.lower(lanewise.parse(text)))

"""A changed signature is proved through the mapping of lanes to arguments, and only through it."""

import subprocess
import sys

import pytest

import lanewise

TEXT = """
define internal <2 x i8> @mix(<2 x i8> %v, ptr nocapture %p, <2 x i8> %w) {
  %r = sub <2 x i8> %v, %w
  store i8 1, ptr %p
  ret <2 x i8> %r
}

define i8 @caller(ptr %p, i8 %x) {
  %v = insertelement <2 x i8> <i8 0, i8 5>, i8 %x, i32 0
  %r = call <2 x i8> @mix(<2 x i8> %v, ptr %p, <2 x i8> <i8 1, i8 2>)
  %y = extractelement <2 x i8> %r, i32 1
  ret i8 %y
}
"""
RESULT = lanewise.lower(lanewise.parse(TEXT))


def statuses(after, split=RESULT.split_signatures):
    verdicts = lanewise.verify(lanewise.parse(TEXT), lanewise.parse(after), split_signatures=split)
    return {verdict.function: verdict.status for verdict in verdicts}


def edited(old, new):
    assert old in str(RESULT)
    return str(RESULT).replace(old, new)


def test_both_ends_of_a_call_are_proved():
    assert RESULT.split_signatures == {"mix": [2, 1, 2]}
    assert statuses(str(RESULT)) == {"mix": "proved", "caller": "proved"}


@pytest.mark.parametrize("split", (None, {"mix": [1, 2, 2]}, {"mix": [2, 1]}))
def test_without_the_right_mapping_it_is_undecided(split):
    assert statuses(str(RESULT), split)["mix"] == "undecided"


def test_swapped_parameters_are_wrong():
    assert statuses(edited("(i8 %v.i0, i8 %v.i1,", "(i8 %v.i1, i8 %v.i0,"))["mix"] == "wrong"


@pytest.mark.parametrize(
    ("old", "new"),
    [("i8 1, i8 2)", "i8 2, i8 1)"), ("[2 x i8] %r, 1", "[2 x i8] %r, 0"), ("i8 5,", "i8 signext 5,")],
)
def test_a_faulty_call_is_not_proved(old, new):
    assert statuses(edited(old, new))["caller"] != "proved"


@pytest.mark.usefixtures("solver")
def test_the_commands(tmp_path):
    before, after = tmp_path / "before.ll", tmp_path / "after.ll"
    before.write_text(TEXT)

    def command(*arguments):
        return subprocess.run([sys.executable, "-m", "lanewise", *arguments], capture_output=True, text=True)

    assert command("lower", before, "-o", after, "--verify", "--strict").returncode == 0
    plain = command("verify", before, after)
    assert plain.returncode == 3
    assert "the signatures differ" in plain.stdout + plain.stderr

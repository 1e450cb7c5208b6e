"""The files in examples/ do what they say."""

import importlib.util
import re
import shlex
import subprocess
import sys

import pytest

from support import jit, tools
from support.command import lanewise

EXAMPLES = tools.ROOT / "examples"


def as_documented(name, *more):
    """Runs the command in an example's docstring."""
    (command,) = re.findall(r"(?m)^\s*lanewise (.*)$", (EXAMPLES / name).read_text())
    done = lanewise(*shlex.split(command), *more, cwd=tools.ROOT)
    assert done.status == 0, done.err
    return done


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_it_is_short(path):
    assert len(path.read_text().splitlines()) < 55


@pytest.mark.usefixtures("solver")
def test_peephole():
    done = as_documented("peephole.py", "--remarks")
    assert "lshr i32 %byte, 2" in done.out
    assert "sdiv i32 %x, 2" in done.out
    assert "the dividend may be negative" in done.err
    assert "1 proved, 0 proved up to a loop bound, 0 wrong, 0 undecided; 1 unchanged" in done.err


def test_the_instrumented_code_calls_the_hook():
    text = as_documented("instrument.py").out.replace("declare void @on_store(i64, i64)", "")
    text += """
@offset = global i64 0
define void @on_store(i64 %address, i64 %bytes) {
  %end = add i64 %address, %bytes
  store i64 %end, ptr @offset
  ret void
}
define i64 @stored_up_to() {
  %pixels = alloca <4 x i32>
  store <4 x i32> zeroinitializer, ptr %pixels
  call i32 @brighten(ptr %pixels, i32 3)
  %end = load i64, ptr @offset
  %start = ptrtoint ptr %pixels to i64
  %bytes = sub i64 %end, %start
  ret i64 %bytes
}
"""
    assert jit.call(text, "stored_up_to").value == 16


def test_analysis():
    assert as_documented("wasted_work.py").out.splitlines() == [
        "@brighten: %one needs lanes [0] of 4",
        "@brighten: %first needs bits 0xff of i32",
    ]


def test_the_inliner_keeps_the_result():
    text, inlined = (EXAMPLES / "calls.ll").read_text(), as_documented("inliner.py").out
    assert inlined.count("call ") < text.count("call ")
    for a, b, energy in ((2, 3, 30), (20, 3, 255)):
        assert jit.call(inlined, "energy", a, b).value == energy


def test_value_numbering_is_proved():
    done = as_documented("value_numbering.py")
    assert "%same =" not in done.out and "add i32 %both, %both" in done.out
    assert "0 wrong, 0 undecided" in done.err


def test_a_function_from_nothing_runs():
    done = subprocess.run([sys.executable, EXAMPLES / "from_nothing.py"], capture_output=True, text=True)
    assert "the sum is 5050" in done.stdout and "it returns 5050" in done.stdout, done.stderr


def test_numba():
    if importlib.util.find_spec("numba") is None:
        tools.missing("numba")
    done = subprocess.run([sys.executable, EXAMPLES / "numba_kernel.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    split, *sums = done.stdout.splitlines()
    assert re.fullmatch(r"vector instructions split: [1-9]\d*; left: 0", split)
    assert sums == ["numba: sum 1000000", "lowered: sum 1000000"]

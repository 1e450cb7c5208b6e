"""Passes of the user's own, from `--load` and from entry points."""

import os

import pytest

from support.command import ADD, lanewise, write_files

HEAD = """\
from lanewise import register_pass
from lanewise.ir import *

@register_pass("mine")
def mine(context, opcode="sub", times=1, loud_and_clear=False):
    "change the sum"
    for function in context.functions():
        a, b, total, store, ret = function.instructions
"""
SWAP = "total.replace_with(Builder.before(total).binary(opcode, b, a))"
INSTALLED = {
    "theirs-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: theirs\nVersion: 1\n",
    "theirs-1.dist-info/entry_points.txt": "[lanewise.passes]\ngreet = theirs:greet\nbroken = gone:f\n",
    "theirs.py": 'def greet(context, whom="you"):\n    "say hello"\n    print("hello", whom)\n',
}


def run_mine(folder, statement, *flags):
    write_files(folder, {"mine.py": f"{HEAD}        {statement}\n"})
    return lanewise("opt", "--load", "mine.py", *flags, stdin=ADD, cwd=folder)


@pytest.mark.usefixtures("solver")
def test_verify_accepts_a_right_pass_and_stops_a_wrong_one(tmp_path):
    right = run_mine(tmp_path, SWAP, "-passes=mine<opcode=add>", "--verify")
    assert right.status == 0
    assert "add <2 x i32> %b, %a" in right.out
    wrong = run_mine(tmp_path, SWAP, "-passes=mine", "--verify")
    assert (wrong.status, wrong.out) == (1, "")
    assert "@add: wrong" in wrong.err


def test_parameters_are_options(tmp_path):
    show = "print(opcode, times, loud_and_clear)"
    done = run_mine(tmp_path, show, "-passes=mine,mine<times=3;loud-and-clear;opcode=x>", "-disable-output")
    assert done.out == "sub 1 False\nx 3 True\n"
    listed = run_mine(tmp_path, show, "--list-passes").out.split("  mine ")[1]
    assert listed.split() == "change the sum opcode=TEXT times=N loud-and-clear".split()
    assert "did you mean 'mine'?" in run_mine(tmp_path, show, "-passes=mien").err


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("total.erase()", "cannot erase %sum, which is still used by: store <2 x i32> %sum, ptr %p"),
        ("total.colour", "AttributeError: "),
    ],
)
def test_an_exception_is_shown_with_the_users_line(tmp_path, statement, message):
    done = run_mine(tmp_path, statement, "-passes=mine")
    first, *rest = done.err.splitlines()
    assert (done.status, done.out) == (2, "")
    assert message in first
    assert rest == ["in the pass 'mine', on @add of <stdin>", f"  mine.py:9: {statement}"]


def test_a_use_before_the_definition_is_found_when_the_pass_ends(tmp_path):
    done = run_mine(tmp_path, "Builder.before(a).frozen(total)", "-passes=mine")
    assert (done.status, done.out) == (2, "")
    assert "%sum is not defined on every path" in done.err
    assert "the pass 'mine' has changed" in done.err


def test_a_file_that_does_not_load(tmp_path):
    done = run_mine(tmp_path, "def", "-passes=mine")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "cannot load mine.py: SyntaxError" in done.err
    assert "line 9" in done.err


def test_entry_points(tmp_path):
    env = {
        "PYTHONPATH": os.pathsep.join(
            [str(write_files(tmp_path, INSTALLED)), os.environ.get("PYTHONPATH", "")]
        )
    }
    assert lanewise("opt", "-passes=greet<whom=all>", env=env) == (0, b"hello all\n", "")
    assert "did you mean 'greet'?" in lanewise("opt", "-passes=great", env=env).err
    assert "cannot load the pass 'broken' from gone:f" in lanewise("opt", "-passes=broken", env=env).err
    listed = lanewise("--list-passes", env=env)
    assert listed.status == 0
    assert "say hello" in listed.out
    assert "warning: cannot load the pass 'broken'" in listed.err


def test_a_file_that_a_pass_leaves_open_is_written_at_exit(tmp_path):
    statement = "global log; log = open('log', 'w'); log.write(function.name)"
    assert run_mine(tmp_path, statement, "-passes=mine").status == 0
    assert (tmp_path / "log").read_text() == "add"

"""What the command shows besides its result."""

import os
import re
import subprocess
import sys

import pytest

import lanewise as api
from lanewise.passes.table import PASSES
from support import tools
from support.command import ADD, COMMAND, lanewise, on_terminal, write_files


def test_print_after_all_shows_each_stage_and_changes_nothing():
    text = ADD.replace("  ret", "  %dead = add i8 1, 2\n  ret")
    passes = "-passes=scalarizer<load-store>,dce"
    done = lanewise("opt", passes, "-print-after-all", stdin=text)
    nothing, first, split, second, cleaned = re.split(r"; \*\*\* IR Dump After (\S+) \*\*\*\n", done.err)
    assert (nothing, first, second) == ("", "scalarizer", "dce")
    assert "%dead" in split
    assert tools.rejection(split) == ""
    assert "%dead" not in cleaned
    assert cleaned == done.out == lanewise("opt", passes, stdin=text).out


def test_stats():
    assert (
        lanewise("opt", "-scalarizer", "-stats", stdin=ADD).err.split()
        == "1 vector instructions split".split()
    )


def test_time_passes_accounts_for_all_of_the_time():
    heading, *lines = lanewise("opt", "-scalarizer", "-dce", "-time-passes", stdin=ADD).err.splitlines()
    assert heading.split() == ["seconds", "share", "stage"]
    times = {stage: float(seconds) for seconds, _, stage in [line.split(None, 2) for line in lines]}
    assert list(times) == [
        "reading",
        "printing functions",
        "scalarizer",
        "dce",
        "printing",
        "writing",
        "other",
        "total",
    ]
    assert times.pop("total") == pytest.approx(sum(times.values()), abs=0.001)
    assert min(times.values()) >= 0


@pytest.mark.parametrize(
    "arguments", ["--list-passes", "opt --list-passes", "opt -print-passes", "opt --help"]
)
def test_every_pass_and_option_is_listed(arguments):
    done = lanewise(*arguments.split())
    assert done.status == 0
    for each in PASSES:
        assert all(text in done.out for text in (*each.names, each.summary, *[o.usage for o in each.options]))


@pytest.mark.parametrize(
    ("command", "word"), [("", "--version"), ("lower", "--strict"), ("opt", "-passes"), ("verify", "AFTER")]
)
def test_help(command, word):
    done = lanewise(*command.split(), "--help")
    assert (done.status, done.err) == (0, "")
    assert done.out.startswith(f"usage: lanewise {command}")
    assert word in done.out


@pytest.mark.parametrize("arguments", ["--version", "opt -version"])
def test_version_names_the_build(arguments):
    # Only a compiled method lacks bytecode.
    build = "interpreted" if hasattr(api.ir.Builder.emit, "__code__") else "compiled with mypyc"
    assert lanewise(*arguments.split()).out.startswith(f"lanewise {api.__version__} ({build}, Python 3.")


@pytest.mark.parametrize("arguments", ["lower -", "opt -S", "--help", "--list-passes"])
def test_a_closed_pipe_is_silent(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, *arguments.split()], input=ADD.encode(), stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [("2>&-", 0, ""), (">&-", 2, "cannot write standard output"), ("<&-", 2, "cannot read standard input")],
)
def test_a_stream_that_the_shell_has_closed(redirection, status, message):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, "lower", "-"]
    done = subprocess.run(command, input=ADD, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (status, bool(message))
    assert message in done.stderr
    assert "lanewise" not in done.stdout


def test_only_a_terminal_gets_colour_and_no_color_turns_it_off():
    assert "\x1b[1;31merror:" in on_terminal("lower", "missing.ll")
    for env in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
        assert on_terminal("lower", "missing.ll", env=env).startswith("lanewise: error: cannot read")
    assert "\x1b" not in lanewise("lower", "missing.ll", env={"TERM": "xterm"}).err


@pytest.mark.parametrize("command", [["lower"], ["opt", "-scalarizer"]])
def test_one_text_file_loads_no_heavy_module(tmp_path, command):
    write_files(tmp_path, {"in.ll": ADD})
    script = (
        "import sys; known = set(sys.modules); from lanewise.cli import main;"
        f"main({[*command, 'in.ll', '-o', 'out.ll']}); print(*set(sys.modules) - known)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    heavy = "argparse typing dataclasses pathlib json subprocess concurrent tqdm importlib.metadata locale"
    assert "lanewise.passes.scalarizer" in loaded.split()
    assert set(loaded.split()) & set(heavy.split()) == set()

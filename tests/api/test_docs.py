"""Run the examples in the docs: `pycon` blocks as doctests, and `console` blocks in a shell."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from lanewise.passes import plugins
from lanewise.passes.table import FOR, KEEP, OPTNONE, PASSES
from support import tools
from support.command import COMMAND, lanewise

DOCS = tools.ROOT / "docs"


def blocks(page, kind):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```", (DOCS / page).read_text())


def each_page_with(kind):
    pages = [each.relative_to(DOCS).as_posix() for each in sorted(DOCS.rglob("*.md"))]
    return pytest.mark.parametrize("page", [each for each in ["../README.md", *pages] if blocks(each, kind)])


def write_inputs(page):
    """An `llvm` block is a file if the sentence before it ends with the file's name and a colon."""
    for name, text in re.findall(r"(?s)`(\w+\.ll)`:\n\n```llvm\n(.*?)```", (DOCS / page).read_text()):
        Path(name).write_text(text)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(tools.ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plugins, "_registered", {})


@each_page_with("pycon")
@pytest.mark.usefixtures("solver")
def test_python_sessions(page):
    write_inputs(page)
    text = "\n".join(blocks(page, "pycon"))
    session = doctest.DocTestParser().get_doctest(text, {"__name__": "session"}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert (failed, attempted) == (0, text.count(">>> "))


@each_page_with("console")
@pytest.mark.usefixtures("solver")
def test_commands(page):
    write_inputs(page)
    commands = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")))
    assert commands
    for command, expected in commands:
        script = f'lanewise() {{ {shlex.join(COMMAND)} "$@"; }}{os.linesep}{command}'
        done = subprocess.run(
            ["sh", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), done.stdout
        assert done.returncode == 2 * ("error:" in expected)


@pytest.mark.parametrize("command", ["lower", "opt"])
def test_every_option_is_in_the_docs(command):
    page = (tools.ROOT / "docs" / "command-line.md").read_text()
    flags = re.findall(r"(?m)^  (--?[\w-]+)", lanewise(command, "--help").out)
    assert "-o" in flags
    assert [flag for flag in flags if flag != "-h" and not re.search(rf"[` ]{flag}\b", page)] == []


@pytest.mark.parametrize("each", PASSES, ids=lambda each: each.names[0])
def test_every_pass_and_its_options_are_in_the_docs(each):
    index = (DOCS / "passes" / "README.md").read_text()
    row = re.search(rf"(?m)^\| \[?`{each.names[0]}`(?:\]\((.*?)\))? \|", index)
    assert row
    text = index + (DOCS / "passes" / (row[1] or "README.md")).read_text()
    own = [option.name for option in each.options if option not in (FOR, KEEP, OPTNONE)]
    assert [name for name in own if not re.search(rf"[`<;](no-)?{name}\b", text)] == []

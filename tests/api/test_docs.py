"""Run the examples in the docs: `pycon` blocks as doctests, and `console` blocks in a shell."""

import doctest
import os
import re
import shlex
import shutil
import subprocess

import pytest

from lanewise.passes import plugins
from support import tools
from support.command import COMMAND, lanewise

each_page = pytest.mark.parametrize("page", ["command-line.md", "python-api.md", "consumers.md"])


def blocks(page, kind):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```", (tools.ROOT / "docs" / page).read_text())


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(tools.ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plugins, "_registered", {})


@pytest.mark.parametrize("page", ["python-api.md", "consumers.md"])
@pytest.mark.usefixtures("solver")
def test_python_sessions(page):
    text = "\n".join(blocks(page, "pycon"))
    session = doctest.DocTestParser().get_doctest(text, {"__name__": "session"}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert (failed, attempted) == (0, text.count(">>> "))


@each_page
@pytest.mark.usefixtures("solver")
def test_commands(page):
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

"""What makes the command start and end quickly changes nothing else."""

import marshal
import re
import subprocess
import sys

import pytest

import lanewise
from lanewise import patterns, syntax
from lanewise.syntax import tokens
from support import tools


def test_stored_patterns_are_those_of_re(tmp_path, monkeypatch):
    made = dict(patterns._made)
    patterns.write_store(str(tmp_path))
    monkeypatch.setattr(patterns, "_stored", patterns.read_store(str(tmp_path)))
    monkeypatch.setattr(patterns, "_made", {})
    assert patterns._stored.keys() == made.keys() != set()
    for source in made:
        assert patterns.pattern(source) == re.compile(source, re.ASCII)


def test_patterns_of_another_engine_are_not_used(tmp_path):
    assert patterns.read_store(str(tmp_path)) == {}
    (tmp_path / patterns.STORE).write_bytes(marshal.dumps((("other", 0, 0), {"a": ()})))
    assert patterns.read_store(str(tmp_path)) == {}


@pytest.mark.skipif(tokens.__file__.endswith(".py"), reason="only the compiled build stores its patterns")
def test_the_compiled_build_lowers_without_slow_imports():
    code = "import sys, lanewise; lanewise.lower(lanewise.load(sys.argv[1])); print(*sys.modules)"
    # Without `site`, no other package gets to import anything.
    folder = syntax.__path__[0].removesuffix("syntax") + ".."
    command = [sys.executable, "-S", "-c", code, tools.ROOT / "examples" / "kernel.ll"]
    loaded = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.split()
    assert "lanewise.passes.scalarizer" in loaded
    assert not {"re", "typing", "enum", "collections", "dataclasses"}.intersection(loaded)


def test_each_public_name_is_there_when_asked_for():
    code = "import lanewise; lanewise.ir.Builder; [getattr(lanewise, name) for name in lanewise.__all__]"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert set(lanewise.__all__) <= set(dir(lanewise))
    assert not hasattr(lanewise, "missing")

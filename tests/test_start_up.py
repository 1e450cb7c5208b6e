"""What makes the command start and end quickly changes nothing else."""

import subprocess
import sys

import lanewise
from lanewise import syntax
from support import tools


def test_lowering_needs_no_slow_imports():
    code = "import sys, lanewise; lanewise.lower(lanewise.load(sys.argv[1])); print(*sys.modules)"
    # Without `site`, no other package gets to import anything.
    folder = syntax.__path__[0].removesuffix("syntax") + ".."
    command = [sys.executable, "-S", "-c", code, tools.ROOT / "examples" / "kernel.ll"]
    loaded = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.split()
    assert "lanewise.passes.scalarizer" in loaded
    assert not {"typing", "dataclasses", "argparse", "re", "enum"}.intersection(loaded)


def test_each_public_name_is_there_when_asked_for():
    code = "import lanewise; lanewise.ir.Builder; [getattr(lanewise, name) for name in lanewise.__all__]"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert set(lanewise.__all__) <= set(dir(lanewise))
    assert not hasattr(lanewise, "missing")

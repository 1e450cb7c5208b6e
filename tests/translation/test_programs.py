"""Programs from clang 22 print the same through an older `llc`, with few casts, and can be debugged."""

import subprocess
import sys

import pytest

import lanewise
from support import native, tools

sys.path.append(str(tools.ROOT / "benchmarks"))
import translation

pytestmark = pytest.mark.slow

LIBRARIES = ("-lstdc++", "-lm", "-no-pie")


def translated(text, version, rewrite=lambda module: lanewise.run(module, ())):
    return str(rewrite(lanewise.parse(text, llvm_version=version)))


def built(text, version, folder, level="-O1"):
    assert tools.rejection(text, version) == ""
    tools.llvm("llc", level, "-filetype=obj", "-o", folder / "old.o", text=text, version=version)
    tools.llvm("clang", folder / "old.o", *LIBRARIES, "-o", folder / "old")
    return folder / "old"


def check(text, folder, versions=(7, 14), rewrite=lambda module: lanewise.run(module, ())):
    expected = native.printed(text, folder, *LIBRARIES)
    assert expected.strip()
    for version in versions:
        program = built(translated(text, version, rewrite), version, folder)
        assert subprocess.run([program], capture_output=True, text=True, timeout=60).stdout == expected


@pytest.mark.parametrize("flags", ["-O0 -g", "-O2 -g"])
@pytest.mark.parametrize("source", ["xxhash.c", "stb.c", "objects.cc"])
def test_real_programs(source, flags, tmp_path):
    tools.find_llvm("clang")
    check(translation.compiled(source, 22, *flags.split()), tmp_path)


def test_after_lower(tmp_path):
    tools.find_llvm("clang")
    check(translation.compiled("xxhash.c", 22, "-O2", "-g"), tmp_path, (7, 11, 16), lanewise.lower)


@pytest.mark.parametrize("seed", [1, 2, 3, 5, 6, 7])
def test_csmith_programs(seed, tmp_path):
    command = [tools.find_program("csmith"), "--seed", str(seed)]
    source = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path).stdout
    check(native.ir_of(source, "-I/usr/include/csmith", f"-O{seed % 3}"), tmp_path)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("source", ["xxhash.c", "objects.cc"])
def test_casts_are_few(source, level):
    tools.find_llvm("clang", 14)
    ours, theirs = translation.casts(source, level)
    assert 0 < ours <= 2 * theirs


DEBUGGED = """
__attribute__((noinline)) void fill(int *cells, int first) { cells[0] = first; cells[1] = 9; }
__attribute__((noinline)) int work(int given) {
  int cells[2];
  fill(cells, given);
  return cells[0] + cells[1];
}
int main(int count, char **words) { return work(count + 41) != 51; }
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("version", [7, 14, 16])
def test_gdb_shows_lines_and_variables(version, level, tmp_path):
    program = built(translated(native.ir_of(DEBUGGED, "-g", level), version), version, tmp_path, level)
    steps = ("break work", "run", "print given", "break 6", "continue", "print cells")
    command = [tools.find_program("gdb"), "-batch", "-nx", *[f"-ex={each}" for each in steps], program]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=60).stdout
    assert "$1 = 42" in shown and ":6" in shown and "$2 = {42, 9}" in shown

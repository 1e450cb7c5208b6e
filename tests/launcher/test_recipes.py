"""The recipes of docs/builds.md, run as they are written there."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from launcher.test_cmake import PROJECT
from support import native, tools, webassembly
from support.command import COMMAND, write_files
from support.x86_calls import runs_here

PROGRAM = tools.ROOT / "tests" / "intrinsics" / "consumers" / "avx2.c"


def follow(heading, folder, number=0):
    """What one of the recipes under a heading prints."""
    section = (tools.ROOT / "docs" / "builds.md").read_text().partition(f"# {heading}\n")[2]
    recipe = re.findall(r"(?s)```sh\n(.*?)```", section)[number]
    command = write_files(folder / "bin", {"lanewise": f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'})
    (command / "lanewise").chmod(0o755)
    path = f"{command}{os.pathsep}{os.environ['PATH']}"
    tools.find_llvm("clang")
    done = subprocess.run(
        ["sh", "-ec", recipe], cwd=folder, capture_output=True, text=True, env={**os.environ, "PATH": path}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def expected(tmp_path):
    if not runs_here("avx2"):
        pytest.skip("the processor lacks AVX2")
    shutil.copy(PROGRAM, tmp_path / "program.c")
    return native.printed(native.ir_of(PROGRAM.read_text(), "-O2", "-mavx2"), tmp_path)


def test_one_file_on_riscv(expected, tmp_path):
    tools.find_program("qemu-riscv64")
    assert follow("x86 code on RISC-V", tmp_path) == expected


def test_a_cmake_project_on_riscv(tmp_path):
    for program in ("cmake", "make", "qemu-riscv64"):
        tools.find_program(program)
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    assert "100% tests passed" in follow("x86 code on RISC-V", tmp_path, 1)


def test_one_file_on_webassembly(expected, tmp_path):
    for folder in ("/usr/include/wasm32-wasi", "/usr/libx32"):
        if not os.path.isdir(folder):
            tools.missing(folder)
    follow("x86 code on WebAssembly", tmp_path)
    assert webassembly.printed(tmp_path / "program.wasm") == expected


def test_archives(tmp_path):
    vector = "typedef int V __attribute__((vector_size(16)));"
    codec = "__attribute__((noinline)) V twice(V v) { return v + v; }"
    main = "V twice(V); int main(int n, char **s) { return twice((V){n})[0]; }"
    for name, source in (
        ("main.o", main),
        ("codec.o", f"static {codec} int f(int n) {{ return twice((V){{n}})[0]; }}"),
    ):
        native.clang("-O2", "-flto", "-c", "-o", tmp_path / name, text=vector + source)
    tools.llvm("llvm-ar", "qcs", tmp_path / "libcodec.a", tmp_path / "codec.o")
    follow("Objects and archives", tmp_path)
    assert tools.llvm("llvm-ar", "t", tmp_path / "libscalar.a") == "codec.o\n"
    native.clang("-O2", "-flto", "-c", "-o", tmp_path / "codec.o", text=vector + codec)
    tools.llvm("llvm-ar", "rs", tmp_path / "libcodec.a", tmp_path / "codec.o")
    follow("One program in several files", tmp_path)
    assert "<4 x" not in tools.llvm("llvm-dis", tmp_path / "lowered" / "main.o", "-o=-")

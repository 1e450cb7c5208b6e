"""A small CMake project with x86 kernels passes its test, here and on RISC-V, with only a launcher."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support import tools
from support.command import COMMAND
from support.x86_calls import runs_here

PROJECT = Path(__file__).with_name("project")
LAUNCHER = [*COMMAND, "cc", "--strict"]
TO_RISCV = ["-mtriple=riscv64-linux-gnu", "-Xtarget=-fuse-ld=lld", "-Xtarget=-static"]


def output_of(*command, **environment):
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_and_test(folder, *settings, **environment):
    cmake = tools.find_program("cmake")
    tools.find_program("make")
    output_of(cmake, "-S", PROJECT, "-B", folder, "-G", "Unix Makefiles", *settings, **environment)
    output_of(cmake, "--build", folder)
    assert "100% tests passed" in output_of("ctest", "--test-dir", folder, "--output-on-failure")


def launched(*options):
    settings = [
        f"-DCMAKE_C_COMPILER={tools.find_llvm('clang')}",
        f"-DCMAKE_CXX_COMPILER={tools.find_llvm('clang++')}",
    ]
    steps = [f"{language}_{step}" for language in ("C", "CXX") for step in ("COMPILER", "LINKER")]
    return settings + [f"-DCMAKE_{step}_LAUNCHER={';'.join([*LAUNCHER, *options])}" for step in steps]


def test_as_the_compiler_on_the_host(tmp_path):
    if not all(map(runs_here, ("avx2", "aesni", "bmi"))):
        pytest.skip("the project asks the processor for extensions that it lacks")
    compilers = {
        name: shlex.join([*LAUNCHER, tools.find_llvm(each)])
        for name, each in (("CC", "clang"), ("CXX", "clang++"))
    }
    build_and_test(tmp_path, "-DCMAKE_BUILD_TYPE=RelWithDebInfo", **compilers)
    code = tools.llvm("llvm-objdump", "-d", tmp_path / "libkernels.a")
    assert "pext" in code
    assert not re.findall(r"aesenc|pshufb|pmovmskb", code)
    assert "kernels.h" in (tmp_path / "CMakeFiles/kernels.dir/avx2.c.o.d").read_text()


def test_as_a_launcher_for_riscv(tmp_path):
    emulator = f"-DCMAKE_CROSSCOMPILING_EMULATOR={tools.find_program('qemu-riscv64')}"
    build_and_test(
        tmp_path, *launched(*TO_RISCV), "-DCMAKE_SYSTEM_NAME=Linux", emulator, "-DCMAKE_BUILD_TYPE=Release"
    )
    assert "elf64-littleriscv" in tools.llvm("llvm-objdump", "-f", tmp_path / "check")

"""Compile IR with LLVM 22 into a shared library, and time its functions."""

import ctypes
import subprocess
import tempfile
import time
from pathlib import Path

import lanewise
from measure import OPT

CPU = "x86-64-v2"
_FOLDER = tempfile.TemporaryDirectory()


def by_lanewise(text, passes="scalarize-masked-mem-intrin", cpu=CPU):
    module = lanewise.parse(text)
    module.cpu = cpu
    return str(lanewise.lower(module) if passes == "lower" else lanewise.run(module, passes))


def by_opt(text, passes="scalarize-masked-mem-intrin", cpu=CPU):
    command = [*OPT, "-S", f"-passes={passes}", f"-mcpu={cpu}"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


class Library:
    def __init__(self, text, cpu=CPU):
        stem = Path(tempfile.mkdtemp(dir=_FOLDER.name)) / "code"
        compile_ = [
            "llc-22",
            "-O3",
            f"-mcpu={cpu}",
            "-relocation-model=pic",
            "-filetype=obj",
            "-o",
            f"{stem}.o",
        ]
        # A module that was compiled for an executable takes its own globals to be near, unlike a library.
        text = text.replace(" dso_local ", " ").replace('!"PIE Level", i32 2', '!"PIE Level", i32 0')
        subprocess.run(compile_, input=text, text=True, check=True)
        subprocess.run(["clang-22", "-shared", f"{stem}.o", "-o", f"{stem}.so", "-lm"], check=True)
        sections = subprocess.run(
            ["llvm-size-22", "-A", f"{stem}.o"], capture_output=True, text=True, check=True
        )
        rows = [line.split() for line in sections.stdout.splitlines()]
        self.code_bytes = sum(int(row[1]) for row in rows if row and row[0].startswith(".text"))
        self.functions = ctypes.CDLL(f"{stem}.so")

    def seconds(self, name, *arguments):
        function = getattr(self.functions, name)
        start = time.thread_time_ns()
        function(*arguments)
        return (time.thread_time_ns() - start) / 1e9

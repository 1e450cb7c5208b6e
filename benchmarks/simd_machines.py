"""Three machines without vector registers: how each compiles a routine, and what a call costs on it.

A program is an object file linked to simd_sources/harness.c. Its `result()` is what the first call returns
and writes, and its `cost()` is that of a later call, as a routine may prepare its input in the first.
"""

import ctypes
import importlib.util
import re
import shutil
import subprocess
import time
from functools import cached_property
from pathlib import Path

from simd_routines import SIZE, SLACK

SOURCES = Path(__file__).resolve().parent / "simd_sources"
_OUTPUT_BYTES = 8 * SIZE + SLACK


class Failure(Exception):
    """One routine cannot be measured."""


def execute(*command, stdin=None):
    return subprocess.run([str(word) for word in command], input=stdin, capture_output=True, check=True)


class Machine:
    name: str
    triple: str
    unit: str
    tools: tuple[str, ...] = ()
    harness_flags: tuple[str, ...] = ()
    rounds = 40
    """How often each program's cost is taken."""

    def __init__(self, folder):
        self.harness = folder / f"harness.{self.name}.o"
        flags = [f"--target={self.triple}", "-O2", f"-DSIZE={SIZE}", f"-DSLACK={SLACK}", *self.harness_flags]
        execute("clang-22", *flags, "-c", SOURCES / "harness.c", "-o", self.harness)

    @classmethod
    def missing(cls):
        return [tool for tool in cls.tools if not shutil.which(tool)]

    def code_bytes(self, code):
        rows = [line.split() for line in execute("llvm-size-22", "-A", code).stdout.decode().splitlines()]
        return sum(int(row[1]) for row in rows if row and row[0].startswith((".text", "CODE")))


class _Timed:
    """A program that runs in this process.

    Each turn is one call: in a batch, the branch predictor learns the input and flatters branches.
    """

    @cached_property
    def overhead(self):
        return min(self._seconds(0) for _ in range(50))

    def cost(self):
        return self._seconds(1) - self.overhead

    def _seconds(self, count):
        start = time.thread_time_ns()
        self.repeat(count)
        return (time.thread_time_ns() - start) / 1e9


class X86(Machine):
    name, triple, unit = "x86-64", "x86_64-unknown-linux-gnu", "time, with no vector instructions"
    harness_flags = ("-fPIC",)

    def llc_flags(self, routine):
        # Scalar floats live in the vector registers, so only integer code can do without them.
        registers = "" if routine.kind == "float" else ",-sse,-sse2,-mmx,+soft-float"
        return ["-mcpu=x86-64", f"-mattr=+popcnt,+bmi,+bmi2,+lzcnt{registers}", "-relocation-model=pic"]

    def program(self, routine, code, data):
        vector = r"\t(add|sub|mul|div)p[sd]\t" if routine.kind == "float" else r"%([xyz]?mm\d|st\b)"
        if re.search(vector, execute("llvm-objdump-22", "-d", code).stdout.decode()):
            raise Failure(f"{code.name} has vector or x87 instructions")
        library = code.with_suffix(".so")
        execute("clang-22", "-shared", "-Wl,-z,defs,-Bsymbolic", code, self.harness, "-o", library)
        return _Library(library, data)


class _Library(_Timed):
    def __init__(self, path, data):
        library = ctypes.CDLL(str(path))
        (ctypes.c_char * len(data)).in_dll(library, "input").raw = data
        self.output = (ctypes.c_char * _OUTPUT_BYTES).in_dll(library, "output")
        self.repeat = library.repeat
        self.repeat.restype = ctypes.c_uint64

    def result(self):
        return self.repeat(1), self.output.raw


class RiscV(Machine):
    name, triple, unit = "riscv64", "riscv64-unknown-linux-gnu", "instructions executed by rv64gc, under QEMU"
    tools = ("qemu-riscv64", "ld.lld-22")
    harness_flags = ("-march=rv64gc",)
    rounds = 1

    def __init__(self, folder):
        super().__init__(folder)
        self.plugin = folder / "count_instructions.so"
        major = int(re.search(rb"version (\d+)", execute("qemu-riscv64", "--version").stdout)[1])
        version = f"-DPLUGIN_VERSION={1 if major < 9 else 2}"
        source = SOURCES / "count_instructions.c"
        execute("clang-22", "-O2", "-shared", "-fPIC", version, source, "-o", self.plugin)

    @classmethod
    def missing(cls):
        return super().missing() + ["libc6-dev-riscv64-cross"] * (not Path("/usr/riscv64-linux-gnu").exists())

    def llc_flags(self, routine):
        return ["-mattr=+m,+a,+f,+d,+c", "-target-abi=lp64d", "-relocation-model=pic"]

    def program(self, routine, code, data):
        path = code.with_suffix(".elf")
        execute(
            "clang-22",
            "--target=riscv64-linux-gnu",
            "-fuse-ld=lld",
            "-static",
            code,
            self.harness,
            "-o",
            path,
        )
        return _Emulated(["qemu-riscv64", "-plugin", self.plugin, path], data)


class _Emulated:
    def __init__(self, command, data):
        self.once, self.twice = (execute(*command, calls, stdin=data) for calls in (1, 2))

    def result(self):
        return self.once.stdout

    def cost(self):
        return int(self.twice.stderr) - int(self.once.stderr)


class Wasm(Machine):
    """The routines' IR has 64-bit pointers built in, so it is compiled for wasm64.

    Binaryen then wraps each address to 32 bits. What runs is a wasm32 module, free of the bounds checks of a
    64-bit memory. Unlike in one compiled from source, `size_t` and address arithmetic are 64 bits wide.
    """

    name, triple, unit = "wasm32", "wasm64-unknown-unknown", "time under Wasmtime, without SIMD"
    tools = ("wasm-ld-22", "wasm-opt")

    @classmethod
    def missing(cls):
        return super().missing() + ["wasmtime from PyPI"] * (importlib.util.find_spec("wasmtime") is None)

    def llc_flags(self, routine):
        return ["-mcpu=mvp", "-mattr=+sign-ext,+bulk-memory,+bulk-memory-opt,+nontrapping-fptoint"]

    def program(self, routine, code, data):
        path = code.with_suffix(".wasm")
        exports = [f"--export={name}" for name in ("repeat", "input", "output")]
        layout = ["-mwasm64", "--no-entry", "--stack-first", "-z", f"stack-size={1 << 20}"]
        execute("wasm-ld-22", *layout, *exports, code, self.harness, "-o", path)
        execute("wasm-opt", "--memory64-lowering", path, "-o", path)
        return _Instance(path, data)


class _Instance(_Timed):
    def __init__(self, path, data):
        import wasmtime

        config = wasmtime.Config()
        config.wasm_relaxed_simd = config.wasm_simd = config.wasm_memory64 = False
        self.store = wasmtime.Store(wasmtime.Engine(config))
        module = wasmtime.Module.from_file(self.store.engine, str(path))
        self.exports = wasmtime.Instance(self.store, module, []).exports(self.store)
        self.exports["memory"].write(self.store, data, self.exports["input"].value(self.store))

    def repeat(self, count):
        import wasmtime

        try:
            return self.exports["repeat"](self.store, count)
        except wasmtime.Trap as trap:
            raise Failure(trap.message.strip().splitlines()[-1].strip()) from trap

    def result(self):
        value, start = self.repeat(1), self.exports["output"].value(self.store)
        return value, self.exports["memory"].read(self.store, start, start + _OUTPUT_BYTES)


MACHINES = {machine.name: machine for machine in (X86, RiscV, Wasm)}

"""`lanewise cc` does what its compiler would, but for the vectors."""

import re
import signal
import subprocess
import time

import pytest

from support import tools
from support.command import COMMAND, files_in, lanewise, write_files

RISCV = "-mtriple=riscv64-linux-gnu"
FILES = {
    "add.h": "typedef int V __attribute__((vector_size(16)));\nvoid add(V *p, V *q);\nV twice(V v);\n",
    "add.c": '#include "add.h"\nvoid add(V *p, V *q) { *p += *q; }\n',
    "twice.c": '#include "add.h"\nV twice(V v) { return v + v; }\n',
    "main.c": '#include "add.h"\nint main(void) { V a = {1, 2, 3, 4}; add(&a, &a); return a[3]; }\n',
    "calls.c": '#include "add.h"\nint main(int n) { return twice((V){n, 2, 3, n + 4})[3]; }\n',
    "loop.c": "void f(int *p) { for (int i = 0; i < 64; i++) p[i] += i; }\n",
    "bad.c": "int f( {\n",
    "asm.c": 'int f(int x) { __asm__("bswap %0" : "+r"(x)); return x; }\n',
    "ret.S": "#ifdef __x86_64__\n.globl f\nf: ret\n#endif\n",
}


@pytest.fixture
def cc(tmp_path):
    write_files(tmp_path, FILES)
    (tmp_path / "scratch").mkdir()

    def run(line, *options, compiler="clang", version=22, stdin=""):
        command = ["cc", *options, tools.find_llvm(compiler, version), *line.split()]
        done = lanewise(*command, cwd=tmp_path, stdin=stdin, env={"TMPDIR": str(tmp_path / "scratch")})
        assert list((tmp_path / "scratch").iterdir()) == []
        return done

    return run


def made(folder):
    return [name for name in files_in(folder) if name not in FILES]


def status_of(*command):
    return subprocess.run(command).returncode


@pytest.mark.parametrize("flags", ["-O0 -g", "-O2", "-O2 -save-temps", "-O2 -fno-integrated-as", "-O2 -flto"])
def test_one_command_compiles_and_links(cc, flags, tmp_path):
    done = cc(f"{flags} -fuse-ld=lld add.c main.c ret.S -o program", "--strict")
    assert (done.status, done.err) == (0, "")
    assert status_of(tmp_path / "program") == 8


def test_a_fat_object_gives_the_linker_no_code_that_was_not_lowered(cc, tmp_path):
    flags = "-O2 -flto -ffat-lto-objects"
    assert cc(f"{flags} -c add.c", "--strict").status == 0
    assert cc(f"{flags} -fuse-ld=lld -shared add.o -o add.so").status == 0
    code = tools.llvm("llvm-objdump", "--disassemble-symbols=add", tmp_path / "add.so")
    assert "addl" in code and "paddd" not in code
    assert cc(f"{flags} -fuse-ld=lld add.o main.c -o program").status == 0
    assert status_of(tmp_path / "program") == 8


@pytest.mark.parametrize("version", [14, 22])
@pytest.mark.parametrize("source", ["add.c", "loop.c"])
def test_no_vector_is_left_or_made_again(cc, source, version):
    assert "paddd" in tools.llvm("clang", "-O2", "-S", "-o-", "-xc", "-", text=FILES["loop.c"])
    done = cc(f"-O2 -S {source} -o -", version=version)
    assert "add" in done.out
    assert "paddd" not in done.out


def test_options_are_those_of_lower(cc):
    assert "<4 x i32>" in cc("-O2 -S -emit-llvm loop.c -o -", "--keep", "native").out
    assert "vector instructions split" in cc("-O2 -c add.c", "-stats").err
    assert (
        lanewise("cc", "--relaxed", "--print-pipeline").out
        == lanewise("lower", "--relaxed", "--own-inlines", "--print-pipeline").out
    )


def test_outputs_have_the_names_that_the_compiler_gives_them(cc, tmp_path):
    assert cc("-c -MMD -MP -gsplit-dwarf -g add.c main.c").status == 0
    assert made(tmp_path) == ["add.d", "add.dwo", "add.o", "main.d", "main.dwo", "main.o"]
    assert (tmp_path / "add.d").read_text().split() == ["add.o:", "add.c", "add.h", "add.h:"]


def test_arguments_reach_the_compiler_as_they_are(tmp_path):
    name = 'a "b" $c \\d\ne.c'
    write_files(tmp_path, {name: "const char *s = TEXT;", "flags": "-S -o -"})
    done = lanewise("cc", tools.find_llvm("clang"), "@flags", '-DTEXT="$(x) \\\\ `y`"', name, cwd=tmp_path)
    assert '"$(x) \\\\ `y`"' in done.out


def test_standard_input_is_a_source(cc):
    assert "addl" in cc("-O2 -S -o - -x c -", stdin=FILES["loop.c"]).out


@pytest.mark.parametrize("options", [(), (RISCV,)])
@pytest.mark.parametrize(
    "line",
    [
        "-E add.c",
        "-MM add.c",
        "--version",
        "-dumpmachine",
        "-fsyntax-only bad.c",
        "-c none.c",
        "-c bad.c",
        "-c -fnonsense add.c",
    ],
)
def test_what_makes_no_code_is_the_compiler_s_own(cc, line, options, tmp_path):
    plain = subprocess.run([tools.find_llvm("clang"), *line.split()], cwd=tmp_path, capture_output=True)
    done = cc(line, *options)
    assert (done.status, done.data, done.err) == (plain.returncode, plain.stdout, plain.stderr.decode())
    assert made(tmp_path) == []


def test_warnings_come_once(cc):
    done = cc("-c -lm -Wmissing-prototypes loop.c")
    assert (done.status, done.err.count("warning:")) == (0, 2)


def test_instrumentation_is_added_once(cc, tmp_path):
    flags = ["-O1", "-fsanitize=thread", "-S", "-emit-llvm", "-o-"]
    plain = tools.llvm("clang", *flags, tmp_path / "add.c")
    assert cc(" ".join([*flags, "add.c"])).out.count("@__tsan_") == plain.count("@__tsan_") > 0


def test_vectors_that_are_left_stop_only_a_strict_build(cc, tmp_path):
    done = cc("-O2 -c twice.c", "--strict")
    assert (done.status, made(tmp_path)) == (1, [])
    assert re.search(r"<IR of twice\.c>:\d+: @twice", done.err)
    done = cc("-O2 -c twice.c")
    assert (done.status, made(tmp_path)) == (0, ["twice.o"])
    assert "vectors left: 1" in done.err


def test_a_whole_program_may_pass_vectors_between_its_files(cc, tmp_path):
    assert cc("-O2 -w twice.c calls.c -L. -lm -o program", "--strict", "--whole-program").status == 0
    assert status_of(tmp_path / "program") == 10


@pytest.mark.parametrize(
    "rest",
    ["--shared", "@shared", "@object", "-Wl,calls.o", "-L. -lcalls", "-L . -l:calls.o", "calls.c -rdynamic"],
)
def test_code_that_is_linked_unseen_makes_no_whole_program(cc, rest, tmp_path):
    write_files(tmp_path, {"shared": "-shared", "object": "calls.o", "calls.o": "", "libcalls.a": ""})
    done = cc(f"-w twice.c {rest} -o program", "--whole-program")
    assert done.status == 2 and "compiles all of a program's code" in done.err


def test_inline_functions_that_take_vectors_are_lowered(cc, tmp_path):
    shared = "typedef int V __attribute__((vector_size(16)));\n"
    shared += "inline V next(V v) { static int calls; return v + ++calls; }\n"
    files = {
        "a.cpp": shared + "int a() { return next(V{})[1]; }",
        "b.cpp": shared + "int a(); int main() { a(); return next(V{})[2]; }",
    }
    write_files(tmp_path, files)
    assert cc("-c a.cpp", "--strict", compiler="clang++").status == 0
    tools.llvm("clang++", tmp_path / "a.o", tmp_path / "b.cpp", "-o", tmp_path / "program")
    assert status_of(tmp_path / "program") == 2


@pytest.mark.parametrize("flags", ["-O2 -march=haswell -fcf-protection", "-O2 -save-temps", "@flags"])
def test_for_another_architecture(cc, flags, tmp_path):
    write_files(tmp_path, {"flags": "-mavx2 '-DA=b c' -O1"})
    assert cc(f"{flags} -c add.c", "--strict", RISCV).status == 0
    assert cc(f"{flags} add.o main.c ret.S -static -fuse-ld=lld -o program", RISCV).status == 0
    assert status_of(tools.find_program("qemu-riscv64"), tmp_path / "program") == 8


def test_flags_for_the_new_target_alone(cc):
    source = "int f(unsigned x) { return __builtin_popcount(x); }"
    outputs = [
        cc("-O2 -S -o - -xc -", RISCV, *each, stdin=source).out
        for each in ([], ["-Xtarget", "-march=rv64gc_zbb"])
    ]
    assert ["cpop" in each for each in outputs] == [False, True]


@pytest.mark.parametrize(
    ("options", "line", "said"),
    [
        ([RISCV], "-c asm.c", "asm.c has code that riscv64-unknown-linux-gnu cannot run"),
        ([RISCV], "-flto -c add.c", "build without it"),
        (["-mtriple=wasm32-wasi"], "-c add.c", "pointers have 64 bits"),
        (["--whole-program"], "-c twice.c", "compiles all of a program's code"),
        (["--whole-program"], "-shared twice.c", "compiles all of a program's code"),
        (["--whole-program"], "twice.c calls.c ret.S", "compiles all of a program's code"),
        (["--for=nvvm"], "-c add.c", "use lanewise lower --for nvvm"),
        (["-o", "x.o"], "-c add.c", "unknown option '-o'"),
        (["-Xtarget=-static"], "-c add.c", "needs -mtriple"),
        (["--assume", "much"], "--version", "cannot assume"),
    ],
)
def test_what_cannot_be_done_is_refused(cc, options, line, said, tmp_path):
    done = cc(line, *options)
    assert (done.status, made(tmp_path)) == (2, [])
    assert said in done.err


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ([], "COMPILER is missing"),
        (["no-such-compiler"], "cannot run"),
        (["gcc", "-c", "add.c"], "is not Clang"),
    ],
)
def test_the_compiler_must_be_clang(command, said, tmp_path):
    tools.find_program("gcc")
    done = lanewise("cc", *command, cwd=write_files(tmp_path, FILES))
    assert (done.status, made(tmp_path)) == (2, [])
    assert said in done.err


def test_a_build_that_is_stopped_leaves_nothing(tmp_path):
    command = [*COMMAND, "cc", "-print-after-all", tools.find_llvm("clang"), "-c", "-xc", "-", "-o", "out.o"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, cwd=tmp_path, env={"TMPDIR": str(tmp_path)}
    ) as build:
        deadline = time.monotonic() + 60
        while not any(tmp_path.glob("lanewise-*")) and time.monotonic() < deadline:
            time.sleep(0.01)
        time.sleep(0.3)
        build.send_signal(signal.SIGTERM)
        assert build.wait(60) == 130
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("answer", "status"), [('exec "$@"', 0), ("exit 1", 2), ("exit 0", 2)])
def test_another_launcher_must_let_the_driver_answer(answer, status, tmp_path):
    script = f'#!/bin/sh\ncase "$*" in *-###*) {answer};; *) exec "$@";; esac\n'
    write_files(tmp_path, {**FILES, "wrapper": script})
    (tmp_path / "wrapper").chmod(0o755)
    done = lanewise("cc", "./wrapper", tools.find_llvm("clang"), "-c", "add.c", cwd=tmp_path)
    assert done.status == status, done.err


@pytest.mark.parametrize("options", [(), (RISCV,)])
def test_a_precompiled_header_is_made_and_used(cc, options, tmp_path):
    assert cc("-x c-header add.h -o add.pch", *options).status == 0
    done = cc("-include-pch add.pch -S -o - -xc -", *options, stdin="void f(V *p) { add(p, p); }")
    assert (done.status, "call" in done.out) == (0, True)

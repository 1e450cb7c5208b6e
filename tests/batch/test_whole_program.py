"""Several files under --whole-program are one program: linked again, it does what it did."""

import subprocess

import pytest

import lanewise as api
from support import native, tools
from support.command import files_in, lanewise, write_files

VECTOR = "typedef int V __attribute__((vector_size(16)));\ntypedef struct { V low, high; } Pair;\n"
TWICE = "V twice(V v) { return v + v; }"
CALLER = "V twice(V); int main(int n, char **s) { return twice((V){n, 2, 3, n + 4})[3]; }"


def written(folder, *sources, flags=("-O2",), version=22):
    texts = [
        native.clang("-S", "-emit-llvm", "-o-", *flags, text=VECTOR + each, version=version)
        for each in sources
    ]
    return write_files(folder / "in", {f"{at}.ll": text for at, text in enumerate(texts)})


def result_of(folder, *others):
    program = folder.with_name("program")
    tools.llvm("clang", "-w", "-O1", "-fuse-ld=lld", *sorted(folder.iterdir()), *others, "-o", program)
    return subprocess.run([program]).returncode


def lowered(folder, *options):
    return lanewise("lower", "--strict", "--whole-program", *options, folder, "-o", folder.with_name("out"))


@pytest.mark.parametrize(("flags", "version"), [(["-O2"], 22), (["-O0", "-g"], 22), (["-O1"], 14)])
def test_declarations_change_with_their_definitions(flags, version, tmp_path):
    swapped = "V twice(V); Pair swapped(Pair p, V *by) { return (Pair){twice(p.high), p.low + *by}; }"
    main = "Pair swapped(Pair, V *); V v = {1, 2};"
    main += "int main(void) { return swapped((Pair){v, v + 3}, &v).low[1]; }"
    done = lowered(written(tmp_path, TWICE, swapped, main, flags=flags, version=version), "-j2")
    assert done.status == 0, done.err
    assert result_of(tmp_path / "out") == 10


def test_opt_and_the_api_agree_with_lower(tmp_path):
    folder = written(tmp_path, TWICE, CALLER)
    assert lowered(folder).status == 0
    pipeline = lanewise("lower", "--whole-program", "--print-pipeline").out.strip()
    assert lanewise("opt", f"-passes={pipeline}", folder, "-o", tmp_path / "opt").status == 0
    api.lower_files(folder, tmp_path / "api", whole_program=True)
    api.run_files(folder, tmp_path / "run", pipeline)
    texts = {(tmp_path / each / "1.ll").read_text() for each in ("out", "opt", "api", "run")}
    assert ["<4 x" in each for each in texts] == [False]


@pytest.mark.usefixtures("solver")
def test_each_file_is_proved(tmp_path):
    done = lowered(written(tmp_path, TWICE, CALLER), "--verify")
    assert (done.status, "2 proved, 0" in done.err) == (0, True), done.err


STAYING = {
    "address is taken": "V twice(V); V (*volatile pointer)(V) = twice;",
    "do not give the function the same signature": "void twice(void); void *volatile address = twice;",
    "may name the function": '__asm__(".data\\n.quad twice\\n.text");',
}


@pytest.mark.parametrize("reason", STAYING)
def test_what_one_file_holds_back_stays_in_all(reason, tmp_path):
    done = lowered(written(tmp_path, TWICE, CALLER, STAYING[reason]))
    assert (done.status, reason in done.err) == (1, True), done.err
    assert "<4 x i32> @twice(<4 x i32>" in (tmp_path / "out" / "0.ll").read_text()
    assert result_of(tmp_path / "out") == 10


def test_a_function_from_outside_keeps_its_signature(tmp_path):
    assert lowered(written(tmp_path, CALLER, "static V twice(V v) { return v; } int other;")).status == 1
    write_files(tmp_path, {"outside.c": VECTOR + TWICE})
    assert result_of(tmp_path / "out", tmp_path / "outside.c") == 10


def test_tail_calls_between_files_still_use_no_stack(tmp_path):
    def turn(own, other):
        return (
            f"V {other}(V, V, int); V {own}(V a, V b, int n) {{ return n ? {other}(b, a + 1, n - 1) : a; }}"
        )

    main = "V ping(V, V, int); int main(void) { return ping((V){}, (V){}, 20000000)[2] == 10000000; }"
    done = lowered(written(tmp_path, turn("ping", "pong"), turn("pong", "ping"), main))
    assert "may recurse through tail calls" in done.err
    assert result_of(tmp_path / "out") == 1


def test_the_members_of_an_archive_are_part_of_the_program(tmp_path):
    for name, source in (("twice.o", TWICE), ("main.o", CALLER)):
        native.clang("-O2", "-flto", "-c", "-o", tmp_path / name, text=VECTOR + source)
    tools.llvm("llvm-ar", "qcs", tmp_path / "twice.a", tmp_path / "twice.o")
    done = lanewise("lower", "--strict", "--whole-program", "main.o", "twice.a", "-o", "out", cwd=tmp_path)
    assert done.status == 0, done.err
    assert result_of(tmp_path / "out") == 10


def test_calls_within_the_program_are_no_edge_of_a_port(tmp_path):
    struct = "struct S { float a, b; };"
    main = "float sum(struct S); int main(void) { return sum((struct S){3, 4}); }"
    folder = written(tmp_path, struct + "float sum(struct S s) { return s.a + s.b; }", struct + main)
    assert lowered(folder, "-mtriple=riscv64-unknown-linux-gnu").status == 0
    program = tmp_path / "program"
    tools.llvm(
        "clang",
        "--target=riscv64-linux-gnu",
        "-static",
        "-fuse-ld=lld",
        *(tmp_path / "out").iterdir(),
        "-o",
        program,
    )
    assert subprocess.run([tools.find_program("qemu-riscv64"), program]).returncode == 7


@pytest.mark.parametrize(
    "fault", ["this is no IR", "define void @f(ptr %p) {\n  store <2 x i8> %none, ptr %p\n  ret void\n}\n"]
)
def test_nothing_is_written_if_a_part_is_bad(fault, tmp_path):
    done = lowered(write_files(written(tmp_path, TWICE, CALLER), {"1a.ll": fault}))
    assert (done.status, "1a.ll" in done.err, files_in(tmp_path / "out")) == (2, True, [])


def test_an_asm_label_may_be_any_name_that_it_holds(tmp_path):
    files = {
        "a.ll": "define void @twice(<2 x i8> %v) {\n  ret void\n}\n",
        "b.ll": 'declare void @"\\01_twice"(<2 x i8>)\n',
    }
    assert "b.ll may name the function" in lowered(write_files(tmp_path / "in", files)).err


BIG = "typedef struct { long cells[5]; } Big; typedef struct { long a, b; } Two;"
TAKER = BIG + "long second(Big big) { return big.cells[1]; } Two two(long a) { return (Two){1, a}; }"
GIVER = BIG + "long second(Big); Two two(long); int main(void) { return two(second((Big){{1, 42}})).b; }"


@pytest.mark.parametrize("is_held_back", [False, True])
@pytest.mark.parametrize("consumer", ["analysis", "bpf"])
def test_the_files_agree_on_what_a_consumer_passes(consumer, is_held_back, tmp_path):
    giver = GIVER + "long (*volatile pointer)(Big) = second;" * is_held_back
    done = lowered(written(tmp_path, TAKER, giver, flags=("-O2", "-g")), "--for", consumer)
    assert done.status == (is_held_back and consumer == "bpf"), done.err
    assert ("byval" in (tmp_path / "out/0.ll").read_text()) == (is_held_back or consumer != "bpf")
    assert result_of(tmp_path / "out") == 42

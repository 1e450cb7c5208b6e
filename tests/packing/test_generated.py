"""Chains of operations on narrow lanes, with poison lanes and undef padding, agree before and after."""

import os
import re
import subprocess

import pytest

import lanewise
from support import jit, native, tools
from support.programs import narrow

pytestmark = pytest.mark.slow

COUNT = int(os.environ.get("LANEWISE_SEEDS", "30")) // 3
FIRST_SEED = int(os.environ.get("LANEWISE_FIRST_SEED", "0"))
INPUTS = narrow.inputs(12)
FIRST_PASSES = (
    "verify",
    *[f"pack-lanes<force;word-bits={bits}>" for bits in (16, 32, 64)],
    "pack-lanes<force;assume-no-poison>",
)


def programs_for(turn, targets):
    return [narrow.Program(10**6 * turn + FIRST_SEED + at, targets=targets) for at in range(COUNT)]


def lowered(text, first_pass="verify", **options):
    result = lanewise.lower(lanewise.run(lanewise.parse(text), first_pass).module, **options)
    assert not result.left
    return str(result)


def outputs(text, programs, size=None):
    """By the name of each program, what it leaves for each input."""
    calls = [
        (each.name, jit.Buffer(data), jit.Buffer(bytes(size or len(each.defined))))
        for each in programs
        for data in INPUTS
    ]
    results = iter(jit.run(text, calls))
    return {each.name: [next(results).buffers[1] for _ in INPUTS] for each in programs}


def visible(text, programs):
    found = outputs(text, programs)
    return {each.name: [each.visible(data) for data in found[each.name]] for each in programs}


@pytest.mark.parametrize("first_pass", FIRST_PASSES)
def test_programs_agree_at_o0_and_o2(first_pass):
    programs = programs_for(FIRST_PASSES.index(first_pass), ("x86",))
    text = narrow.X86 + "".join(each.text for each in programs)
    expected, after = visible(text, programs), lowered(text, first_pass)
    assert visible(after, programs) == expected
    assert visible(tools.llvm("opt", "-O2", "-vectorize-slp=false", "-S", text=after), programs) == expected


BARE_START = """
void *memcpy(void *to, const void *from, unsigned long size) {
    for (char *at = to; size--;) *at++ = *(char *)from++;
    return to;
}
static void call(long number, long a, void *b, long c) {
    register long x8 asm("x8") = number, x0 asm("x0") = a, x1 asm("x1") = (long)b, x2 asm("x2") = c;
    asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
}
char inputs[][128] = {INPUTS}, output[9999];
#define RUN(name, size) void name(void *, void *); \\
    for (int at = 0; at < sizeof inputs / 128; at++) name(inputs[at], output), call(64, 1, output, size);
void _start(void) { RUNS call(93, 0, 0, 0); }
"""


def test_programs_agree_on_a_big_endian_machine(tmp_path):
    emulator, programs = tools.find_program("qemu-aarch64_be"), programs_for(7, ("neon",))
    text = 'target datalayout = "E-i64:64-n32:64-S128"\ntarget triple = "aarch64_be-linux-gnu"\n'
    text += "".join(each.text for each in programs)
    start = BARE_START.replace("RUNS", "".join(f"RUN({e.name}, {len(e.defined)})" for e in programs))
    data = ", ".join("{" + ", ".join(map(str, each)) + "}" for each in INPUTS)
    defined = [flag for each in programs for flag in each.defined * len(INPUTS)]

    def run(code):
        (tmp_path / "code.ll").write_text(code)
        flags = "--target=aarch64_be-linux-gnu -ffreestanding -nostdlib -static -fuse-ld=lld -x none".split()
        native.clang(
            *flags, tmp_path / "code.ll", "-o", tmp_path / "program", text=start.replace("INPUTS", data)
        )
        done = subprocess.run([emulator, tmp_path / "program"], capture_output=True, check=True, timeout=120)
        return bytes([byte * flag for byte, flag in zip(done.stdout, defined, strict=True)])

    expected = run(lowered(text, plain_lanes=True))
    for first_pass in FIRST_PASSES[2:4]:
        assert run(lowered(text, first_pass)) == expected


DEBUG_INFO = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "narrow.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !3)
"""  # noqa: E501
RECORD = re.compile(r"^ *#dbg_value\((.*), !(\d+), !DIExpression\((.*)\), !4\)\n", re.MULTILINE)
# Each variable has this many bytes after the output for its value, and as many that say what is known of it.
ROOM, FIRST_VARIABLE = 64, 100


def with_variables(program):
    """A variable for each vector."""
    text, nodes = program.text.replace(") {", ") !dbg !3 {", 1), ""
    for number, vector in enumerate(program.pool, FIRST_VARIABLE):
        nodes += f'!{number} = !DILocalVariable(name: "v{number}", scope: !3, type: !{number}0)\n'
        nodes += f'!{number}0 = !DIBasicType(name: "vector", size: {vector.lane * vector.count})\n'
        record = f"  #dbg_value({vector}, !{number}, !DIExpression(), !4)\n"
        text = re.sub(rf"(  {vector.name} = .*\n(.* = phi .*\n)*)", rf"\1{record}", text)
    return narrow.X86 + text + DEBUG_INFO + nodes


def as_stores(text):
    """Each record as code that writes what a debugger would show."""

    def store(record):
        value, number, expression = record.groups()
        if value.endswith(("undef", "poison")):
            return ""
        kind, offset, bits = expression.split(", ") if expression else ("DW_OP_LLVM_fragment", 0, 0)
        count, lane = re.match(r"(?:<(\d+) x )?i(\d+)", value).groups("1")
        size = int(count) * int(lane)
        assert kind == "DW_OP_LLVM_fragment" and int(bits) in (0, size)
        place, name = 2 * ROOM * int(number) + int(offset) // 8, f"%shown{record.start()}"
        return (
            f"{name} = getelementptr i8, ptr %out, i32 {place}\nstore {value}, ptr {name}, align 1\n"
            f"{name}.known = getelementptr i8, ptr {name}, i32 {ROOM}\n"
            f"store i{size} -1, ptr {name}.known, align 1\n"
        )

    return RECORD.sub(store, text)


@pytest.mark.parametrize("first_pass", [*FIRST_PASSES[::3], "loop-lanes<min-lanes=2>"])
def test_debug_fragments_hold_the_bytes_of_their_variables(first_pass):
    compared = 0
    for program in programs_for(8, ("x86",))[::2]:
        text, size = with_variables(program), 2 * ROOM * (FIRST_VARIABLE + len(program.pool))
        after = lowered(text, first_pass)
        assert tools.rejection(after) == ""
        shown = [outputs(as_stores(each), [program], size)[program.name] for each in (text, after)]
        for wanted, found in zip(*shown, strict=True):
            for number, vector in enumerate(program.pool, FIRST_VARIABLE):
                defined = [each for each in vector.defined for _ in range(vector.lane // 8)]
                for at, is_defined in enumerate(defined, 2 * ROOM * number):
                    if is_defined and found[at + ROOM]:
                        assert found[at] == wanted[at], f"{vector.name} of {program.name}"
                        compared += 1
    assert compared > 1000 or first_pass.startswith("loop")


def test_a_type_may_be_written_in_place():
    text = with_variables(narrow.Program(0))
    text = re.sub(r"type: !\d+\)\n!\d+ = (.*)", r"type: \1)", text)
    assert "type: !DIBasicType" in text and tools.rejection(lowered(text)) == ""

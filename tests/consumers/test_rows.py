"""`--for` keeps what programs do, writes only what the row takes, and lists the rest."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lanewise
from lanewise.passes.table import FOR
from support import command, jit, native, proving, tools

sys.path.append(str(tools.ROOT / "benchmarks"))
import translation

SOURCES = Path(__file__).parent / "sources"
LIBRARIES = ("-lstdc++", "-lm")
AGGREGATE = r'(?:\{|\[\d|<\{|%["\w])'
NOT_FOR_ANALYSIS = {
    "a vector": r"<\d+ x ",
    "an odd integer": r"(?<![\w.%@])i(?!(?:1|8|16|32|64)\b)\d+\b",
    "an aggregate": rf"(?:= (?:load|phi|freeze)|store|= select i1 \S+) {AGGREGATE}",
    "an integer intrinsic": r"@llvm\.(?:[su](?:min|max|cmp|add|sub|mul)|abs|ct|fsh|bswap|bitreverse|expect)",
    "a constant expression": r"(?m)^  .*\b(?:ptrtoint|inttoptr|add|sub|xor|trunc) \(",
}


def not_for_analysis(text):
    """Found without the product's own check."""
    code = re.sub(r'(?m)^(?:!|target).*|;.*|c?"[^"]*"', "", text)
    return [name for name, pattern in NOT_FOR_ANALYSIS.items() if re.search(pattern, code)]


def check_program(text, folder, consumer="analysis"):
    result = lanewise.lower(lanewise.parse(text), consumer=consumer, whole_program=True)
    expected = native.printed(text, folder, *LIBRARIES)
    assert expected.strip() and tools.rejection(str(result)) == ""
    assert native.printed(str(result), folder, *LIBRARIES) == expected
    return result


@pytest.mark.parametrize(
    ("source", "flags"),
    [("xxhash.c", "-O2"), ("stb.c", "-O2"), ("objects.cc", "-O0 -g"), ("objects.cc", "-O2 -g")],
)
def test_real_programs_print_the_same(source, flags, tmp_path):
    tools.find_llvm("clang")
    result = check_program(translation.compiled(source, 22, *flags.split()), tmp_path)
    assert not_for_analysis(str(result)) == []
    # Only the library's signatures stay.
    assert {each.reason for each in result.left} <= {"analysis takes no aggregate as a result"}


@pytest.mark.parametrize("seed", [10, 26, 27])
def test_csmith_programs_print_the_same(seed, tmp_path):
    generate = [tools.find_program("csmith"), "--seed", str(seed), "--no-volatiles"]
    source = subprocess.run(generate, capture_output=True, text=True, check=True, cwd=tmp_path).stdout
    text = native.ir_of(source, "-I/usr/include/csmith", f"-O{seed % 3}")
    result = check_program(text, tmp_path)
    assert "an odd integer" in not_for_analysis(text)
    assert (result.left, not_for_analysis(str(result))) == ([], [])


@pytest.mark.parametrize("level", ["-O0", "-O2 -g"])
@pytest.mark.parametrize("consumer", ["analysis", "bpf"])
def test_arguments_and_results_arrive(consumer, level, tmp_path):
    source = (SOURCES / "passing.cc").read_text()
    text = native.ir_of(source, *level.split(), language="c++")
    result = check_program(text, tmp_path, consumer)
    assert not_for_analysis(text) and (consumer == "bpf" or not_for_analysis(str(result)) == [])
    most = max(len(each.arguments) for each in result.module.functions)
    assert (most == 5) == (consumer == "bpf") and ("byval" in str(result)) == (consumer != "bpf")


@pytest.mark.parametrize("consumer", FOR.choices)
def test_opt_replays_the_pipeline(consumer):
    options, text = (
        ["--for", consumer, "--llvm-version", "15"],
        native.ir_of((SOURCES / "filter.c").read_text(), "-O2"),
    )
    pipeline = command.lanewise("lower", "--print-pipeline", *options).out.strip()
    lowered = command.lanewise("lower", "-", *options, stdin=text).out
    assert command.lanewise("opt", f"-passes={pipeline}", stdin=text).out == lowered
    assert tools.rejection(lowered, 15) == "" and ("i64*" in lowered) == (consumer in ("nvvm", "spirv"))


@pytest.mark.parametrize(
    ("consumer", "body", "reason"),
    [
        ("analysis", "%r = call { i32, i32 } %p()", "no aggregate as a result"),
        ("analysis", "call void %p([2 x i8] zeroinitializer)", "no aggregate as an argument"),
        ("analysis", "call void %p(i128 1)", "odd width"),
        ("analysis", "store volatile { i8, i8 } undef, ptr %p", "volatile"),
        ("analysis", "%r = atomicrmw add ptr %p, i128 1 monotonic", "odd width"),
        (
            "analysis",
            "%r = call i8 @llvm.udiv.fix.i8(i8 %n, i8 3, i32 2) ;; store i8 %r, ptr %p",
            "lacks llvm.udiv.fix",
        ),
        ("bpf", "call void %p(i8 1, i8 2, i8 3, i8 4, i8 5, i8 6)", "at most 5 arguments"),
        ("bpf", "call void %p(ptr byval(i8) %p)", "byval"),
        ("bpf", "%r = uitofp i8 %n to float ;; store float %r, ptr %p", "floating-point"),
        ("bpf", "call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 %n, i1 false)", "constant number"),
        ("bpf", "store atomic i64 1, ptr %p release, align 8", "only with -mcpu=v4"),
        ("spirv", "%r = alloca i8, i8 %n ;; store ptr %r, ptr %p", "fixed size"),
        ("spirv", "store fp128 undef, ptr %p", "no fp128"),
        ("nvvm", "%r = atomicrmw or ptr %p, i8 1 monotonic", "only on i32 and i64"),
    ],
)
def test_strict_lists_what_stays(consumer, body, reason):
    text = str(proving.module("void (ptr %p, i8 %n)", f"{body} ;; ret void"))
    (left,) = lanewise.lower(lanewise.parse(text), consumer=consumer).left
    assert reason in left.reason and left.line > 2
    assert lanewise.lower(lanewise.parse(text)).left == []


PAIR = """\
define {linkage} {{ i64, i64 }} @pair(i128 %x, i1 %c) {{
  %y = add i128 %x, 5
  %low = trunc i128 %y to i64
  %one = insertvalue {{ i64, i64 }} zeroinitializer, i64 %low, 1
  %r = select i1 %c, {{ i64, i64 }} %one, {{ i64, i64 }} {{ i64 1, i64 2 }}
  ret {{ i64, i64 }} %r
}}
define i64 @f(i64 %a, i1 %c) {{
  %x = sext i64 %a to i128
  %pair = call {{ i64, i64 }} @pair(i128 %x, i1 %c)
  %r = extractvalue {{ i64, i64 }} %pair, 1
  ret i64 %r
}}
"""


@pytest.mark.usefixtures("solver")
def test_a_signature_that_stays_is_an_edge_that_is_listed_and_proved():
    done = command.lanewise(
        "lower", "--for=analysis", "--strict", "--verify", "-", stdin=PAIR.format(linkage="")
    )
    assert done.status == 1 and "2 proved" in done.err and "left for analysis: 2" in done.err
    assert "exported" in done.err and not re.search(r"add i128|select i1 \S+ \{", done.out)


@pytest.mark.usefixtures("solver")
@pytest.mark.parametrize("consumer", FOR.choices)
def test_a_result_through_a_pointer_is_undecided_and_not_wrong(consumer):
    done = command.lanewise(
        "lower", "--for", consumer, "--verify", "-", stdin=PAIR.format(linkage="internal")
    )
    assert " 0 wrong" in done.err
    assert ("0 proved, 0 proved up" in done.err and done.status == 3) or consumer == "nvvm"


def test_a_large_aggregate_is_copied_as_it_was_loaded():
    text = str(
        lanewise.run(lanewise.load(tools.ROOT / "tests/cases/split-aggregates/large.ll"), "split-aggregates")
    )
    data = bytes(range(256)) + bytes(range(44))
    copied, filled = jit.run(
        text, [("copy", jit.Buffer(data), jit.Buffer(bytes(300))), ("constant", jit.Buffer(data + b"x"))]
    )
    assert copied == (43, (bytes(300), data)) and filled.buffers == (b"\7" + bytes(300),)


@pytest.mark.parametrize("layout", ["e", "E"])
def test_storage_keeps_its_bytes(layout):
    around = f'target datalayout = "{layout}-i64:64-i128:128"\n%S = type {{ i8, i24, [2 x i72] }}\n'
    around += "@g = constant %S { i8 1, i24 66051, [2 x i72] [i72 -2, i72 18446744073709551621] }\n"
    body = "%at = getelementptr %S, ptr @g, i32 0, i32 2, i1 0 ;; %slot = alloca i72 ;; "
    body += "%x = load i72, ptr %at ;; store i72 %x, ptr %slot ;; %y = load i64, ptr %slot ;; ret i64 %y"
    before = proving.module("i64 ()", body, around)
    result = lanewise.lower(lanewise.parse(before), consumer="analysis")
    assert (result.left, not_for_analysis(str(result))) == ([], [])
    assert [each.status for each in lanewise.verify(before, lanewise.parse(str(result)))] == ["proved"]


@pytest.mark.parametrize(
    "fields", [{"integer_widths": (32,)}, {"integer_widths": (8, 24, 32)}, {"max_arguments": 0}]
)
def test_a_row_that_nothing_could_meet_is_refused(fields):
    with pytest.raises(lanewise.Error):
        lanewise.Consumer(**fields)


def test_mistakes_are_explained():
    with pytest.raises(lanewise.Error, match="there are: analysis, nvvm, spirv, bpf"):
        lanewise.lower(lanewise.parse(""), consumer="klee")
    done = command.lanewise("lower", "--for=analysis", "--keep=native", "-")
    assert done.status == 2 and "decides which vectors stay" in done.err


@pytest.mark.parametrize("name", FOR.choices)
def test_a_row_can_be_sent_to_a_worker(name):
    row = pickle.loads(pickle.dumps(lanewise.Consumer.named(name)))
    assert str(lanewise.lower(lanewise.parse(command.ADD), consumer=row)) == str(
        lanewise.lower(lanewise.parse(command.ADD), consumer=name)
    )

"""The recipes of docs/recipes.md, run as they are written there, with the real consumers."""

import re
from pathlib import Path

import pytest

import lanewise
from lanewise.consumers.keep import SPIRV_INTRINSICS
from support import jit, tools
from support.recipes import follow, recipe, run

INPUTS = Path(__file__).parents[1] / "intrinsics" / "consumers"


@pytest.mark.parametrize("masked", ["auto", "branch", "select", "loop"])
@pytest.mark.parametrize("name", ["six_lanes", "four_lanes"])
def test_a_kernel_that_the_spirv_translator_rejects_is_translated_and_valid(name, masked, tmp_path):
    lower, *translate = recipe("Translate a kernel to SPIR-V")
    lower = lower.replace("--for spirv --llvm-version 15", "--keep spirv") if masked == "auto" else lower
    for each in ("kernel.ll", "lowered.ll"):
        (tmp_path / each).write_text((INPUTS / f"{name}.ll").read_text())
    follow(translate[:1], tmp_path)
    assert run(translate[1], tmp_path).returncode != 0
    follow([f"{lower} --masked {masked}", *translate], tmp_path)
    assert "fmul <4 x float>" in (tmp_path / "lowered.ll").read_text()


@pytest.mark.parametrize("lane", ["float", "i32"])
def test_the_spirv_translator_takes_each_intrinsic_that_is_kept(lane, tmp_path):
    counts = dict.fromkeys("pow copysign minnum maxnum smin smax umin umax".split(), 2)
    counts |= dict.fromkeys("fma fmuladd fshl fshr".split(), 3)
    of_integers = set("abs bswap bitreverse ctpop ctlz cttz fshl fshr smin smax umin umax".split())
    type, lines = f"<4 x {lane}>", ['target triple = "spir64-unknown-unknown"']
    for name in sorted(each for each in SPIRV_INTRINSICS if (each in of_integers) == (lane == "i32")):
        callee, flags = f"{type} @llvm.{name}.v4{lane[0]}32", name in ("abs", "ctlz", "cttz")
        count = counts.get(name, 1)
        arguments = ", ".join([f"{type} %x"] * count + ["i1 false"] * flags)
        lines.append(f"define spir_func {type} @of_{name}({type} %x) {{")
        lines += [f"%r = call {callee}({arguments})", f"ret {type} %r", "}"]
        lines.append(f"declare {callee}({', '.join([type] * count + ['i1'] * flags)})")
    text = "\n".join(lines)
    (tmp_path / "kernel.ll").write_text(text)
    follow(recipe("Translate a kernel to SPIR-V"), tmp_path)
    assert (tmp_path / "lowered.ll").read_text().split() == text.split()


def test_scalar_code_for_spirv_computes_the_same():
    text = (INPUTS / "odd_scalars.ll").read_text()
    output = str(lanewise.run(lanewise.parse(text), "spirv-scalars", verify_each=True))
    assert not re.search(r"call .*\.sat\.|(?<!\.)\bi(4|6|40)\b", re.sub(r"(?m)^(declare|;).*", "", output))
    # What is asked of SPIR-V is the same result on defined inputs, which `noundef` says they are.
    verdicts = lanewise.verify(lanewise.parse(text), lanewise.parse(output), timeout=60)
    assert {each.status for each in verdicts} == {"proved"}, list(map(str, verdicts))


def test_dropping_a_freeze_for_spirv_does_not_fail_the_proof(tmp_path):
    (tmp_path / "in.ll").write_text("define i8 @f(i8 %a) {\n  %x = freeze i8 %a\n  ret i8 %x\n}\n")
    assert "freeze" not in follow(["lanewise lower --keep spirv --verify in.ll"], tmp_path)


def test_an_avx2_program_prints_the_same_on_aarch64(tmp_path):
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        tools.missing("a processor with AVX2")
    if not Path("/usr/aarch64-linux-gnu/lib/libc.a").exists():
        tools.missing("the C library for AArch64")
    (tmp_path / "program.c").write_text((INPUTS / "avx2.c").read_text())
    commands = recipe("Run AVX2 code on AArch64")
    expected = follow([commands[0], "clang-22 program.ll -o native", "./native"], tmp_path)
    assert len(set(re.findall(r"@llvm\.x86\.[\w.]+", (tmp_path / "program.ll").read_text()))) >= 10
    assert len(set(expected.split())) >= 10
    assert follow(commands[1:], tmp_path) == expected


@pytest.mark.parametrize(("triple", "stays"), [("aarch64-linux-gnu", False), ("x86_64-apple-macos", True)])
def test_processor_attributes_go_only_when_the_architecture_changes(triple, stays):
    module = lanewise.parse(
        'target triple = "x86_64-linux-gnu"\ndeclare void @f() #0\ndeclare void @g() #1\n'
        'attributes #0 = { nounwind "target-cpu"="haswell" "target-features"="+avx2" "tune-cpu"="haswell" }\n'
        'attributes #1 = { "target-cpu"="haswell" }\n'
    )
    lanewise.retarget(module, triple)
    text = str(module)
    assert ("haswell" in text, "avx2" in text, "nounwind" in text) == (stays, stays, True)
    assert tools.rejection(text) == ""


def test_masks_become_branches_for_analysis():
    output = str(lanewise.lower(lanewise.load(INPUTS / "six_lanes.ll"), consumer="analysis"))
    assert not re.search(r"<\d+ x |alloca", output)
    assert output.count("br i1") == 6


def test_the_cases_that_share_a_phi_share_an_edge():
    text = """define i8 @f(i8 noundef %x) {
    entry:
      switch i8 %x, label %done [ i8 1, label %done  i8 2, label %other  i8 3, label %done ]
    other:
      br i1 true, label %done, label %done
    done:
      %r = phi i8 [ 5, %entry ], [ %x, %other ], [ 5, %entry ], [ 5, %entry ], [ %x, %other ]
      ret i8 %r
    }"""
    output = lanewise.run(lanewise.parse(text), "spirv-scalars", verify_each=True).module
    assert len(output.function("f").blocks[-1].phis[0].incoming) == 2
    assert jit.run(str(output), [("f", 2), ("f", 3), ("f", 4)]) == [(2, ()), (5, ()), (5, ())]


@pytest.mark.parametrize("type", ["i1", "<2 x i1>"])
def test_spirv_computes_nothing_on_booleans(type, tmp_path):
    floats = type.replace("i1", "float")
    text = f"""target triple = "spir64-unknown-unknown"
    define spir_func {type} @f({type} noundef %a, {floats} noundef %x) {{
      %b = fptoui {floats} %x to {type}
      %c = call {type} @llvm.smin({type} %a, {type} %b)
      %d = call {type} @llvm.ctlz({type} %c, i1 false)
      %e = fcmp true {floats} %x, %x
      %r = and {type} %d, %e
      ret {type} %r
    }}"""
    text = tools.llvm("opt", "-S", text=text)
    (tmp_path / "kernel.ll").write_text(text)
    follow(recipe("Translate a kernel to SPIR-V"), tmp_path)
    output = lanewise.parse(str(lanewise.run(lanewise.parse(text), "spirv-scalars")))
    assert [each.status for each in lanewise.verify(lanewise.parse(text), output)] == ["proved"]


def test_wide_integers_for_nvvm_compute_the_same():
    text = """define i128 @f(half noundef %x) {
      %a = fptosi half %x to i128
      %b = call i128 @llvm.cttz.i128(i128 %a, i1 false)
      %r = xor i128 %a, %b
      ret i128 %r
    }"""
    output = str(lanewise.run(lanewise.parse(text), "nvvm-dialect"))
    assert "fptosi half %x to i32" in output and "sext i32" in output and "@llvm.ct" not in output

"""The real tools take what `--for` writes of clang 22's output, by the recipes in the docs."""

import importlib.util
import re
import shutil
from pathlib import Path

import pytest

from support import tools
from support.recipes import follow, recipe, run

SOURCES = Path(__file__).parent / "sources"


def source(name):
    return (
        tools.corpus() / "c" / name.removeprefix("corpus/") if name.startswith("corpus/") else SOURCES / name
    )


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", ["corpus/kernels.cl", "kernels.cl", "builtins.cl"])
def test_opencl_becomes_valid_spirv(name, level, tmp_path):
    follow(
        [f"clang-22 -cl-std=CL2.0 --target=spir64 {level} -S -emit-llvm {source(name)} -o kernel.ll"],
        tmp_path,
    )
    follow(recipe("Translate a kernel to SPIR-V"), tmp_path)
    entries = re.findall(r'OpEntryPoint Kernel %\w+ "(\w+)"', follow(["spirv-dis kernel.spv"], tmp_path))
    assert entries == re.findall(r"kernel void (\w+)", source(name).read_text())


@pytest.mark.parametrize("level", ["-O0", "-O2 -g"])
@pytest.mark.parametrize("name", ["corpus/kernels.cu", "kernels.cu"])
def test_cuda_becomes_ptx_that_assembles(name, level, tmp_path):
    wheel = importlib.util.find_spec("nvidia") and importlib.util.find_spec("nvidia.cuda_nvcc")
    if not wheel:
        tools.missing("nvidia-cuda-nvcc-cu12")
    shutil.copy(source(name), tmp_path / "kernels.cu")
    shutil.copytree(tools.ROOT / "examples", tmp_path / "examples")
    follow([each.replace("-O2", level) for each in recipe("Compile CUDA with libNVVM")], tmp_path)
    follow([f"{Path(*wheel.submodule_search_locations, 'bin', 'ptxas')} -arch=sm_75 kernels.ptx"], tmp_path)
    ptx, kernels = (tmp_path / "kernels.ptx").read_text(), (tmp_path / "kernels.ll").read_text()
    assert re.findall(r"\.entry (\w+)", ptx) == re.findall(r"ptx_kernel void @(\w+)", kernels)
    assert set(re.findall(r"\.extern \.func .*?(\S+)\n\(", ptx)) <= {"vprintf"}
    if name == "kernels.cu":
        assert all(
            each in ptx
            for each in (".maxntid 256", ".minnctapersm 2", "membar.sys", ".add.f32", "activemask")
        )


@pytest.mark.parametrize("level", ["-O0", "-O2 -g"])
def test_the_bpf_back_end_takes_what_it_rejected(level, tmp_path):
    shutil.copy(SOURCES / "filter.c", tmp_path)
    compile, lower, llc = recipe("Compile for BPF")
    # Unoptimised code needs a larger frame than the kernel allows.
    llc += " -bpf-stack-size=1024" * (level == "-O0")
    follow([compile.replace("-O2", level), "cp filter.ll plain.ll"], tmp_path)
    assert run(llc, tmp_path).returncode != 0
    follow([lower, llc], tmp_path)


def test_the_recipe_for_symbolic_executors_writes_bitcode_of_its_llvm(tmp_path):
    (tmp_path / "program.c").write_text("#define T 2\n" + source("corpus/symbolic.c").read_text())
    follow(recipe("Prepare a module for a symbolic executor")[:-1], tmp_path)
    output = follow(["llvm-dis-16 scalar.bc -o -"], tmp_path)
    assert "llvm.x86" in (tmp_path / "program.ll").read_text()
    assert not re.search(r"<\d+ x |@llvm\.(?!dbg|lifetime)", output)

"""Other people's files: the valid ones stay valid for their own LLVM, and the invalid ones fail cleanly."""

import re
import subprocess

import pytest

import lanewise
from support import tools

pytestmark = pytest.mark.slow

PIPELINES = (
    "verify,scalarize-masked-mem-intrin,scalarizer<load-store>,verify",
    "scalarize-masked-mem-intrin<force;strategy=loop>,scalarizer<selective;min-bits=32>,dce,verify",
)
FOLDERS = ("igc", "llvm-7", "llvm-12", "llvm-21")
REAL = {
    "xxhash_avx2.c22": (22,),
    "stb_image_v4.c22": (22,),
    "glm_avx2.c22": (22,),
    "eigen_small_avx2_g.c22": (22,),
    "eigen_small_avx2.c14": (14, 16),
    "rust_simd_v4": (22,),
    "numba": (22,),
    "ispc_escape_avx2": (14, 22),
}


def files(folder, valid):
    root = tools.corpus() / "tests"
    return [
        (path, path.read_bytes().decode("utf-8", "surrogateescape"), versions)
        for path, versions in tools.corpus_index()
        if str(path.relative_to(root)).startswith(folder) and bool(versions) == valid
    ]


def outputs(text, path):
    for passes in PIPELINES:
        yield str(lanewise.run(lanewise.parse(text, path=path), passes))
    yield str(lanewise.lower(lanewise.parse(text, path=path), whole_program=True))


def rejections(text, path, versions):
    changed = {output for output in outputs(text, path) if output != text}
    found = [
        tools.rejection(output, version) for output in changed for version in {versions[0], versions[-1]}
    ]
    # Some files have debug info that LLVM already drops as broken.
    return [f"{path}: {why[:300]}" for why in found if why and not tools.rejection(text, versions[-1])]


@pytest.mark.parametrize("folder", FOLDERS)
def test_valid_files_stay_valid(folder):
    valid = files(folder, valid=True)
    assert valid
    assert [why for path, text, versions in valid for why in rejections(text, str(path), versions)] == []


@pytest.mark.parametrize("name", REAL)
def test_real_modules_stay_valid(name):
    assert rejections(tools.real_module(name), name, REAL[name]) == []


@pytest.mark.parametrize("folder", FOLDERS[1:])
def test_invalid_files_are_refused_or_passed_through(folder):
    refused = 0
    for path, text, _ in files(folder, valid=False):
        try:
            list(outputs(text, str(path)))
        except lanewise.InputError:
            refused += 1
    assert refused > 20


def difference_without_source(text, version, folder):
    """What `opt -S` or `llvm-diff` says once the module is written from its objects alone."""
    module = lanewise.parse(text)
    module.drop_source()
    paths = folder / "read.ll", folder / "written.ll"
    for path, each in zip(paths, (text, str(module)), strict=True):
        path.write_bytes(each.encode("utf-8", "surrogateescape"))
    options = ["-S", "-opaque-pointers=0"] if version == 16 and module.dialect.typed_pointers else ["-S"]
    # `opt` refuses a triple that it has no back end for.
    texts = [re.sub(r"(?m)^target triple = ", "source_filename = ", each) for each in (text, str(module))]
    printed = [tools.llvm("opt", *options, text=each, version=version) for each in texts]
    printed = [re.sub(r"(?m); preds = .*$", "", each) for each in printed]
    if printed[0] != printed[1]:
        return "opt -S differs"
    # llvm-diff finds differences between some modules and themselves.
    said = [
        subprocess.run([tools.find_llvm("llvm-diff", version), paths[0], each], capture_output=True).stderr
        for each in paths
    ]
    return said[1] if said[1] and not said[0] else ""


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_module_without_its_source_is_the_same_module(folder, tmp_path):
    found = [
        (path, difference_without_source(text, versions[-1], tmp_path))
        for path, text, versions in files(folder, True)
        if not re.search(r"(?m)^\s*\^\d", text)  # a summary for link-time optimisation goes with the source
    ]
    assert [each for each in found if each[1]] == []


@pytest.mark.parametrize("name", REAL)
def test_a_real_module_without_its_source_is_the_same_module(name, tmp_path):
    assert difference_without_source(tools.real_module(name), REAL[name][-1], tmp_path) == ""


@pytest.mark.parametrize("name", [name for name, versions in REAL.items() if tools.NEWEST in versions])
def test_the_scalarizer_leaves_no_more_instructions_than_llvms(name):
    text = tools.real_module(name)
    ours = tools.llvm("opt", "-S", text=str(lanewise.run(lanewise.parse(text), "scalarizer<load-store>")))
    theirs = tools.llvm("opt", "-S", "-passes=scalarizer<load-store>,dce", text=text)
    counts = [len(re.findall(r"(?m)^  [%a-z]", each)) for each in (ours, theirs)]
    assert counts[0] <= counts[1]

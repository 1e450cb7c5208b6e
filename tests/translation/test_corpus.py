"""Whatever is translated, the release accepts; and most is translated."""

import lzma
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import lanewise
from support import tools

pytestmark = pytest.mark.slow

VERSIONS = (7, 11, 14, 15, 16, 19)
# These leave their processor to the command line.
FLAGS = {"triton": ("-march=nvptx64", "-mcpu=sm_70", "-mattr=+ptx60"), "ispc": ("-mcpu=haswell",)}


def modules(*folders):
    for folder in folders:
        for path in sorted((tools.corpus() / folder).glob("*.ll.xz")):
            yield path.name, lzma.decompress(path.read_bytes())


def translated(text, version):
    return str(lanewise.run(lanewise.parse(text, llvm_version=version), ()))


@pytest.mark.parametrize("version", VERSIONS)
def test_modules_of_todays_compilers(version):
    for name, text in modules("modern"):
        for output in (
            translated(text, version),
            str(lanewise.lower(lanewise.parse(text, llvm_version=version))),
        ):
            assert tools.rejection(output, version) == "", name
            if not name.startswith("opencl"):
                tools.llvm("llc", *FLAGS.get(name.partition(".")[0], ()), text=output, version=version)


@pytest.mark.parametrize("version", (7, 14, 19))
def test_large_modules(version):
    for name, text in modules("real", "simd"):
        assert tools.rejection(translated(text, version), version) == "", name


@pytest.fixture(scope="module")
def regression_files():
    paths = [path for path, versions in tools.corpus_index() if "llvm-21" in path.parts and 22 in versions]
    opt = tools.find_llvm("opt")
    with ThreadPoolExecutor(2) as pool:
        texts = pool.map(lambda path: subprocess.run([opt, "-S", path], capture_output=True).stdout, paths)
    return [
        (path.name, text) for path, text in zip(paths, texts, strict=True) if text and b"vscale x" not in text
    ]


def test_llvms_own_tests(regression_files):
    for version in (7, 14, 16):
        done = 0
        for name, text in regression_files:
            try:
                output = translated(text, version)
            except lanewise.InputError as refusal:
                assert f"cannot write for LLVM {version}" in refusal.message, name
                continue
            assert tools.rejection(output, version) == "", name
            done += 1
        assert done >= 0.85 * len(regression_files) > 400

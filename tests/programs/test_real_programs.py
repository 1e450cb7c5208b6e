"""Real programs print the same after `lower`, and generated ones end with no vector."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import lanewise
from support import programs, tools

sys.path.append(str(tools.ROOT / "benchmarks"))
from fresh_modules import fresh_module

# Each module's header, and the processor's features that the original needs.
PROGRAMS = {
    "stb_sse2": ("stb/stb_image.h", ()),
    "highway_avx2": ("hwy/highway.h", ("avx2", "fma", "bmi2")),
    "highway_unoptimized": ("hwy/highway.h", ("avx2", "fma", "bmi2")),
    "simde_avx2": ("simde/x86/avx2.h", ("avx2", "fma", "bmi2")),
}


def printed(text, folder):
    """What the program prints when it is compiled with no optimisation, which could hide a fault."""
    program, clang = folder / "program", tools.find_llvm("clang")
    command = [clang, "-w", "-O0", "-x", "ir", "-", "-lm", "-o", program]
    command += ["-lhwy"] * ("@_ZN3hwy5Abort" in text)
    subprocess.run(command, input=text, text=True, check=True)
    return subprocess.run([program], capture_output=True, text=True, check=True, timeout=60).stdout


def has_vector(text):
    return bool(re.search(r"<\d+ x ", re.sub(r'"[^"]*"|;.*', "", text)))


def exported_headers(text):
    return re.findall(r"(?m)^define (?!internal|private).*", text)


@pytest.fixture(scope="module", params=PROGRAMS)
def original(request, tmp_path_factory):
    header, features = PROGRAMS[request.param]
    tools.find_llvm("clang")
    if not (Path("/usr/include") / header).exists():
        tools.missing(header)
    if not set(features) <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip("this processor cannot run the original")
    text = fresh_module(request.param).read_text()
    return text, printed(text, tmp_path_factory.mktemp("original"))


@pytest.mark.parametrize("whole_program", (False, True))
def test_program_prints_the_same(original, whole_program, tmp_path):
    text, expected = original
    result = lanewise.lower(lanewise.parse(text), whole_program=whole_program)
    lowered = str(result)
    assert len(expected.splitlines()) > 4
    assert printed(lowered, tmp_path) == expected
    assert has_vector(text)
    if whole_program:
        assert list(map(str, result.left)) == []
        assert not has_vector(lowered)
    else:
        assert bool(result.left) == has_vector(lowered)
        assert exported_headers(lowered) == exported_headers(text)


@pytest.mark.parametrize("version", programs.VERSIONS)
def test_generated_programs_end_with_no_vector(version):
    for seed in range(100 * version, 100 * version + 12):
        text = programs.generate(seed, programs.EVERYTHING - {"volatile"}, version).text
        result = lanewise.lower(lanewise.parse(text), whole_program=True)
        assert list(map(str, result.left)) == [], seed
        assert not has_vector(str(result)), seed

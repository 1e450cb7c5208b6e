"""Generated programs with vectors in storage and signatures see the same offsets, alignments and lanes.

LANEWISE_SEEDS is the number of programs for each pipeline.
"""

import os
import re
import subprocess

import pytest

import lanewise
from support import jit, tools
from support.programs import storage

SEEDS = int(os.environ.get("LANEWISE_SEEDS", "9"))
PIPELINES = ("lower", "lower<even>", "lower-storage", "lower-signatures", "lower-storage,lower-signatures")


def rewrite(text, pipeline):
    module = lanewise.parse(text)
    if pipeline == "lower":
        return lanewise.lower(module, verify_each=True)
    if pipeline == "lower<even>":
        return lanewise.lower(module, keep=lambda vector: vector.count % 2 == 0, verify_each=True)
    return lanewise.run(module, pipeline, verify_each=True)


def output_of(text, size):
    return jit.call(text, "main", jit.Buffer(bytes(size))).buffers[0]


@pytest.mark.parametrize("typed", (False, True), ids=("opaque", "typed"))
@pytest.mark.parametrize("pipeline", PIPELINES)
def test_programs_behave_the_same(pipeline, typed):
    changed = 0
    for number in range(SEEDS):
        seed = f"{pipeline} {typed} {number}"
        text, size = storage.generate(seed, typed)
        result = rewrite(text, pipeline)
        after = str(result)
        changed += after != text
        assert tools.rejection(after, 14 if typed else tools.NEWEST) == "", seed
        assert output_of(after, size) == output_of(text, size), seed
        counts = {int(count) for count in re.findall(r"<(\d+) x", after)}
        if pipeline == "lower":
            assert (counts, result.left) == (set(), []), seed
        elif pipeline == "lower<even>":
            assert ([count for count in counts if count % 2], result.left) == ([], []), seed
    assert changed >= 0.7 * SEEDS


@pytest.mark.parametrize("triple", ("powerpc64", "armv7", "i386", "s390x", "mips", "aarch64_be", "riscv32"))
def test_variables_compile_to_the_same_bytes(triple):
    def compiled(text):
        command = [tools.find_llvm("llc"), "-filetype=obj"]
        return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout

    for number in range(max(1, SEEDS // 3)):
        data = re.findall(r"(?m)^[%@].*\n", storage.generate(f"{triple} {number}", typed=False)[0])
        text = f'target triple = "{triple}-unknown-linux-gnu"\n' + "".join(data)
        after = str(rewrite(text, "lower"))
        assert not re.search(r"<\d+ x", after), number
        assert compiled(after) == compiled(text), number

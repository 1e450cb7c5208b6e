"""Generated programs compute the same bytes before and after each pass.

LANEWISE_SEEDS is the number of programs for each pipeline (`lower` gets three times as many),
and LANEWISE_FIRST_SEED moves on to new ones.
A failure leaves its program, its reference and the pass's output in the test's temporary folder.
"""

import os
import traceback
import zlib

import pytest

import lanewise
from support import jit, programs, tools

pytestmark = pytest.mark.slow

SEEDS = int(os.environ.get("LANEWISE_SEEDS", "30"))
FIRST_SEED = int(os.environ.get("LANEWISE_FIRST_SEED", "0"))

# The scalarizer leaves masked calls for LLVM to expand, which misplaces packed lanes.
UNPACKED = programs.EVERYTHING - {"masked-packed"}
PIPELINES = {
    **{
        f"scalarize-masked-mem-intrin<force;strategy={strategy}>": (programs.MASKED,)
        for strategy in ("auto", "branch", "select", "loop")
    },
    "scalarizer": (UNPACKED,),
    "scalarizer<load-store>": (UNPACKED,),
    "scalarizer<no-variable-insert-extract>": (UNPACKED,),
    **{f"scalarizer<load-store;min-bits={bits}>": (UNPACKED,) for bits in (16, 32, 64)},
    "scalarizer<selective=intrinsics>": (UNPACKED,),
    "scalarizer<selective=calls>": (UNPACKED,),
    "demanded": (UNPACKED,),
    **{f"pack-lanes<force;word-bits={bits}>,scalarizer<load-store>": (UNPACKED,) for bits in (16, 32, 64)},
    "pack-lanes<force;assume-no-poison>": (UNPACKED,),
    "loop-lanes<min-lanes=2>": (UNPACKED,),
    "scalarizer<load-store;expand-intrinsics>,tidy,schedule": (UNPACKED,),
    **{f"for LLVM {version}": (UNPACKED, UNPACKED) for version in (7, 14)},
    "lower": (programs.EVERYTHING, programs.EVERYTHING, programs.MASKED),
    **{f"lower --for {name}": (programs.EVERYTHING,) for name in ("analysis", "spirv", "bpf")},
}


def rewrite(text, pipeline):
    module = lanewise.parse(text)
    if pipeline.startswith("for LLVM"):
        module.llvm_version = int(pipeline.split()[-1])
        assert tools.rejection(str(lanewise.run(module, ())), module.llvm_version) == ""
    elif pipeline.startswith("lower"):
        lanewise.lower(module, consumer=pipeline.partition("--for ")[2] or None)
        lanewise.run(module, "verify")
    else:
        lanewise.run(module, f"{pipeline},verify")
    return str(module)


def programs_for(pipeline):
    """Each pipeline gets programs of its own, in every dialect and for each of its feature sets."""
    for number in range(FIRST_SEED, FIRST_SEED + SEEDS):
        version = programs.VERSIONS[number % len(programs.VERSIONS)]
        version = max(programs.VERSIONS) if pipeline.startswith("for LLVM") else version
        for turn, features in enumerate(PIPELINES[pipeline]):
            yield programs.generate(zlib.crc32(f"{pipeline} {number} {turn}".encode()), features, version)


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_programs_behave_the_same(pipeline, tmp_path):
    failures, tried, compared = [], 0, 0
    for program in programs_for(pipeline):
        tried += 1
        after = ""
        try:
            after = rewrite(program.text, pipeline)
            problem = program.difference(after)
            compared += after != program.text
        except jit.BackEndError:
            continue
        except Exception:
            problem = traceback.format_exc(limit=-4)
        if problem:
            stem = tmp_path / str(program.seed)
            for part, text in (("before", program.text), ("reference", program.reference), ("after", after)):
                stem.with_suffix(f".{part}.ll").write_text(text)
            failures.append(f"{stem}.before.ll: {problem}")
    if failures:
        pytest.fail(f"{len(failures)} of {tried} programs:\n" + "\n".join(failures[:5]), pytrace=False)
    # Neither a pass that does nothing nor output that LLVM cannot compile may pass for agreement.
    assert compared >= 0.8 * tried

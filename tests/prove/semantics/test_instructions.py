"""The meaning of each integer NEON and x86 intrinsic gives what the instruction does."""

from random import Random

import pytest

import lanewise
from intrinsics import harness
from intrinsics.neon_calls import CALLS
from lanewise.prove.semantics.intrinsics import meaning_of
from lanewise.prove.semantics.intrinsics.table import MEANINGS, base_name
from passes.demanded.test_x86 import FEATURES
from support import execution
from support.proving import module

pytestmark = pytest.mark.slow

_BLOCKS = 4
B, W, D, Q = "<16 x i8>", "<8 x i16>", "<4 x i32>", "<2 x i64>"
BB, WW, DD, QQ = "<32 x i8>", "<16 x i16>", "<8 x i32>", "<4 x i64>"
X86 = [
    *[("sse2", f"sse2.{name}.b", B, B, B) for name in "pavg padds paddus psubs psubus".split()],
    *[("avx2", f"avx2.{name}.w", WW, WW, WW) for name in "pavg padds paddus psubs psubus".split()],
    *[("ssse3", f"ssse3.{name}.128", W, W, W) for name in "phadd.w phsub.sw phadd.sw psign.w".split()],
    *[("avx2", f"avx2.{name}", DD, DD, DD) for name in "phadd.d phsub.d psign.d".split()],
    *[("sse4_1", f"sse41.ptest{flag}", "i32", Q, Q) for flag in ("z", "c", "nzc")],
    *[("avx", f"avx.vtest{flag}.pd", "i32", *["<2 x double>"] * 2) for flag in ("z", "c", "nzc")],
    *[("avx512_vnni", f"avx512.vpdpbusd{each}.128", D, D, B, B) for each in ("", "s")],
    *[("avx512_vnni", f"avx512.vpdpwssd{each}.128", D, D, W, W) for each in ("", "s")],
    *[("bmi2", f"bmi.{name}.32", "i32", "i32", "i32") for name in ("pext", "pdep")],
    ("avx2", "avx2.psad.bw", QQ, BB, BB),
    ("avx2", "avx2.pmadd.ub.sw", WW, BB, BB),
    ("avx2", "avx2.packuswb", BB, WW, WW),
    ("sse3", "sse3.ldu.dq", B, "ptr"),
]


@pytest.mark.parametrize("row", X86, ids=lambda row: row[1])
def test_x86_meanings_agree_with_this_processor(row):
    feature, name, result, *types = row
    if feature not in {*FEATURES, "sse3"}:
        pytest.skip(f"this processor lacks {feature}")
    listed = ", ".join(f"{type} %a{at}" for at, type in enumerate(types))
    body = f"%r = call {result} @llvm.x86.{name}({listed}) ;; ret {result} %r"
    declared = f"declare {result} @llvm.x86.{name}({', '.join(types)})"
    function, random = module(f"{result} ({listed})", body, declared).function("f"), Random(0)
    inputs = [execution.random_input(function, random) for _ in range(32)]
    assert execution.mean(function, inputs) == execution.run(function, inputs, "host")


def test_neon_meanings_agree_with_qemu(tmp_path):
    is_integer = lambda call: not any(each in str(call) for each in ("half", "float", "double"))  # noqa: E731
    calls = [call for call in CALLS if meaning_of(call.name) and is_integer(call)]
    names = {base_name(call.name) for call in calls}
    assert names == {name for name in MEANINGS if name.startswith("aarch64.")}
    text, data = harness.program(calls), harness.inputs(calls)
    ran, start = harness.run_emulated("aarch64", text, data, tmp_path, 1), 0
    for call, function in zip(calls, lanewise.parse(text).functions, strict=False):
        size = len(harness.inputs([call])) // harness.ROUNDS
        places = [start + size * at for at in Random(start).sample(range(harness.ROUNDS), _BLOCKS)]
        inputs = [execution.Input([0], data[at : at + size]) for at in places]
        for at, meant in zip(places, execution.mean(function, inputs), strict=True):
            assert meant.memory[:size] == list(ran[at : at + size]), str(call)
        start += size * harness.ROUNDS

"""Estimates become the results that they estimate, and volatile accesses are split, only where allowed."""

import math
import re
import struct

import pytest

import lanewise
from intrinsics import harness
from intrinsics.neon_calls import FLOATS, neon, registers
from intrinsics.test_x86_rows import entries_of
from lanewise.ir import DOUBLE
from support import command, jit, x86_calls

RSQRT = """declare <4 x float> @llvm.x86.sse.rsqrt.ps(<4 x float>)
define void @f(ptr %p) {
  %x = load <4 x float>, ptr %p
  %r = call <4 x float> @llvm.x86.sse.rsqrt.ps(<4 x float> %x)
  store <4 x float> %r, ptr %p
  ret void
}
"""
VOLATILE = """define void @f(ptr %p) {
  %x = load volatile <2 x i32>, ptr %p, align 8
  %unused = load volatile <2 x i32>, ptr %p, align 8
  %r = shufflevector <2 x i32> %x, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  store volatile <2 x i32> %r, ptr %p, align 8
  ret void
}
"""


def are_close(estimate, exact, bound, tiny):
    """Where a result is about to underflow, the instructions may give zero or few bits."""
    if math.isnan(estimate) or math.isnan(exact):
        return math.isnan(estimate) and math.isnan(exact)
    has_sign = math.copysign(1, estimate) == math.copysign(1, exact)
    return has_sign and math.isclose(estimate, exact, rel_tol=bound, abs_tol=tiny)


def test_x86_s_estimates_are_within_their_bounds_of_what_they_become():
    cases = [x86_calls.Case(entry, 0, False) for entry in entries_of("approximations", False)]
    text, inputs = x86_calls.module_text(cases, False), [[each.record() for _ in range(96)] for each in cases]
    result = lanewise.lower(lanewise.parse(text, llvm_version=22), relaxed=True)
    assert cases
    assert result.left == []
    runs = x86_calls.run(text, inputs, False, "host"), x86_calls.run(str(result), inputs, False, jit.BASELINE)
    for case, *outputs in zip(cases, *runs, strict=True):
        type = case.prototype.result
        code, tiny = ("d", 2.0**-1070) if type.scalar is DOUBLE else ("f", 2.0**-146)
        bound, tiny = (2**-14, tiny) if "14" in case.entry.name else (1.5 * 2**-12, 2.0**-125)
        lanes = [
            [x for each in run for x in struct.unpack_from(f"<{type.lanes}{code}", each)] for run in outputs
        ]
        assert [pair for pair in zip(*lanes, strict=True) if not are_close(*pair, bound, tiny)] == [], case


@pytest.mark.parametrize("type", [*registers(FLOATS, [128]), "float", "double"])
def test_neon_s_estimates_are_within_their_bounds_of_what_they_become(type, tmp_path):
    calls = [neon(name, type, type) for name in ("frecpe", "frsqrte")]
    text, data = harness.program(calls), harness.inputs(calls)
    module = lanewise.parse(f'target triple = "riscv64"\n{text}', llvm_version=22)
    assert lanewise.lower(module).left == []
    module.triple = ""
    code, tiny = {"half": ("e", 2**-23), "float": ("f", 2**-148), "double": ("d", 2**-1073)}[
        harness.parts(type)[1]
    ]
    runs = [harness.run_emulated("aarch64", each, data, tmp_path, 1) for each in (text, str(module))]
    pairs = zip(*[[x for (x,) in struct.iter_unpack(f"<{code}", each)] for each in runs], strict=True)
    assert [pair for pair in pairs if not are_close(*pair, 2**-8, tiny)] == []


@pytest.mark.parametrize(
    ("triple", "options", "stays"),
    [
        ("x86_64", {}, True),
        ("", {}, True),
        ("x86_64", {"relaxed": True}, False),
        ("x86_64", {"relaxed": True, "keep": "native"}, True),
        ("aarch64", {}, False),
    ],
)
def test_an_estimate_stays_on_its_own_architecture_unless_asked(triple, options, stays):
    module = lanewise.parse(RSQRT)
    module.triple = triple
    assert ("llvm.x86." in str(lanewise.lower(module, **options))) == stays


def test_a_strict_estimate_stays():
    left = lanewise.lower(lanewise.parse(RSQRT.replace("%p) {", "%p) strictfp {")), relaxed=True).left
    assert ["strictfp" in each.reason for each in left] == [True]


def test_each_lane_of_a_volatile_access_is_accessed_once():
    text = str(lanewise.lower(lanewise.parse(VOLATILE), relaxed=True, verify_each=True))
    accesses = re.findall(r"(load|store) volatile i32.*align (\d)", text)
    assert accesses == [(kind, align) for kind in ("load", "load", "store") for align in "84"]
    assert jit.call(text, "f", jit.Buffer(b"abcdefgh")).buffers[0] == b"efghabcd"


@pytest.mark.parametrize(
    "access", ["volatile <8 x i1>, ptr %p", "atomic volatile <2 x i32>, ptr %p seq_cst, align 8"]
)
def test_an_access_that_lanes_cannot_stand_for_stays(access):
    text = f"define void @f(ptr %p) {{\n  %x = load {access}\n  ret void\n}}\n"
    assert len(lanewise.lower(lanewise.parse(text), relaxed=True).left) == 1


@pytest.mark.parametrize("text", [RSQRT, VOLATILE])
def test_the_advice_works_and_opt_replays_it(text):
    assert "--relaxed" in command.lanewise("lower", "-", stdin=text).err
    done = command.lanewise("lower", "--strict", "--relaxed", "-", stdin=text)
    pipeline = command.lanewise("lower", "--relaxed", "--print-pipeline").out.strip()
    assert (done.status, done.out) == (0, command.lanewise("opt", f"-passes={pipeline}", stdin=text).out)


@pytest.mark.usefixtures("solver")
def test_a_proof_starts_from_the_split_accesses():
    done = command.lanewise("lower", "--relaxed", "--verify", "-", stdin=VOLATILE)
    assert (done.status, "1 proved, 0" in done.err) == (0, True)

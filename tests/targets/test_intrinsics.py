"""llc-22 compiles each intrinsic that a target has, and CPUs and features imply what they do in LLVM."""

import re

import pytest

from intrinsics import harness, neon_calls
from lanewise.intrinsics import x86
from lanewise.intrinsics.formulas.catalog import load_catalog
from lanewise.targets import aarch64_features, target_for, x86_features
from support import tools, x86_calls
from targets.test_against_llvm import CONTRADICTORY, listed

X86_FEATURES = (
    "+sse2 +sse3 +ssse3 +sse4.1 +sse4.2 +sse4a +avx +avx2 +fma +xop +f16c +pclmul +vpclmulqdq +gfni +mmx "
    "+crc32 +aes +sha +bmi +bmi2 +vaes +vaes,+avx512f "
    "+gfni,+avx +avxvnni +avxifma +gfni,+avx512f +vpclmulqdq,+avx512f"
).split() + [
    f"+avx512{each}{short}"
    for each in "f bw dq cd vbmi vbmi2 bitalg vnni ifma bf16 vp2intersect".split()
    for short in ("", ",+avx512vl")
]
NEON_FEATURES = (
    "+neon +dotprod +i8mm +rdm +fullfp16 +fp16fml +complxnum +complxnum,+fullfp16 +fptoint +aes +sha2 +sha3"
).split()


def compile_where_first_had(triple, settings, calls, name_of, text_of):
    """Each call is compiled under the first setting that has it. Those that imply less come first."""
    for features in settings:
        has = target_for(triple, "", features).has_intrinsic
        new, calls = [[each for each in calls if has(name_of(each)) == wanted] for wanted in (True, False)]
        if new:
            tools.llvm("llc", f"-mtriple={triple}", f"-mattr={features}", "-filetype=null", text=text_of(new))
    assert list(map(name_of, calls)) == []


def test_llc_compiles_each_x86_intrinsic_that_a_target_has():
    entries = [each for name in x86.MODULES for each in load_catalog(x86.__name__, name).entries()]
    # Of two signatures, the newer comes first.
    cases = [
        x86_calls.Case(each, 0, False) for each in {each.name: each for each in reversed(entries)}.values()
    ]
    compile_where_first_had(
        "x86_64",
        X86_FEATURES,
        cases,
        lambda case: x86.PREFIX + case.entry.name,
        lambda new: x86_calls.module_text(new, False),
    )


def test_llc_compiles_each_neon_intrinsic_that_a_target_has():
    compile_where_first_had(
        "aarch64", NEON_FEATURES, neon_calls.CALLS, lambda call: call.name, harness.program
    )


@pytest.mark.parametrize(
    ("triple", "lacking", "having", "name"),
    [
        ("x86_64", "x86-64", "core2", "x86.ssse3.pshuf.b.128"),
        ("x86_64", "haswell", "znver1", "x86.sse4a.extrq"),
        ("x86_64", "sandybridge", "ivybridge", "x86.vcvtps2ph.128"),
        ("x86_64", "knl", "skx", "x86.avx512.pshuf.b.512"),
        ("x86_64", "skx", "alderlake", "x86.avx512.vpdpbusd.256"),
        ("x86_64", "nehalem", "westmere", "x86.pclmulqdq"),
        ("aarch64", "cortex-a53", "cortex-a55", "aarch64.neon.udot.v4i32.v16i8"),
        ("aarch64", "generic", "apple-m1", "aarch64.crypto.aese"),
    ],
)
def test_a_cpu_has_only_its_own_extensions(triple, lacking, having, name):
    assert [target_for(triple, cpu).has_intrinsic(f"llvm.{name}") for cpu in (lacking, having)] == [
        False,
        True,
    ]
    assert not target_for("riscv64", having).has_intrinsic(f"llvm.{name}")


# The rules, what the generic CPU has, and the features that intrinsics need.
PROBED = {
    "x86_64": (
        x86_features.RULES,
        "+64bit,+cx8,+x87,+sse2",
        "mmx sse3 ssse3 sse4.1 sse4.2 sse4a avx avx2 fma fma4 xop f16c aes vaes pclmul vpclmulqdq gfni sha "
        "bmi bmi2 crc32 "
        "sha512 sm3 sm4 kl widekl avxvnni avxifma avxneconvert avxvnniint8 avxvnniint16 avx512f avx512vl "
        "avx512bw avx512dq avx512cd avx512vbmi avx512vbmi2 avx512bitalg avx512vnni avx512ifma avx512bf16 "
        "avx512fp16 avx512vp2intersect avx10.2",
    ),
    "aarch64": (
        aarch64_features.RULES,
        "+ete,+neon",
        "dotprod i8mm rdm fullfp16 fp16fml complxnum fptoint bf16 faminmax fp8 lut aes sha2 sha3 sm4 sve sme",
    ),
}


@pytest.mark.parametrize("triple", PROBED)
def test_each_cpu_and_feature_implies_what_it_does_in_llvm(triple):
    """LLVM inlines a function only into one that has all its features."""
    (rules, generic, words), (cpus, features) = PROBED[triple], listed(triple)
    probed = words.split()
    setups = [(cpu, generic) for cpu in cpus]
    setups += [("generic", f"{generic},+{each}") for each in features if not CONTRADICTORY.fullmatch(each)]
    setups += [("novalake" if triple == "x86_64" else "olympus", f"{generic},-{each}") for each in probed]

    def function(name, cpu, given, body=""):
        attributes = f'"target-cpu"="{cpu}" "tune-cpu"="generic" "target-features"="{given}"'
        return f"define void @{name}() {attributes} {{\n{body}ret void\n}}\n"

    calls = "".join(f"call void @{each}()\n" for each in probed)
    text = "".join(function(each, "generic", f"{generic},+{each}") for each in probed)
    text += "".join(function(f"caller{at}", *setup, calls) for at, setup in enumerate(setups))
    printed = tools.llvm("opt", "-S", f"-mtriple={triple}", "-passes=inline", text=text)
    theirs = [set(re.findall(r"call void @(\S+)\(", each)) for each in printed.split("@caller")[1:]]
    ours = [set(probed) - rules.resolve(*setup) for setup in setups]
    assert [(setup, a ^ b) for setup, a, b in zip(setups, ours, theirs, strict=True) if a != b] == []

"""What holds of targets without asking an LLVM."""

import pytest

from lanewise.targets import MaskedAccess, target_for

LOAD = MaskedAccess("load", "i32", 32, 8, 4, 0, False)
GATHER = MaskedAccess("gather", "i32", 32, 8, 4, 0, False)


@pytest.mark.parametrize(
    ("features", "native"),
    [
        ("", False),
        ("+avx512f", True),
        ("+avx512f,-avx2", True),
        ("+avx512f,-sse2", False),
        ("-sse2,+avx512f", True),
        ("+avx,-avx", False),
        (",,+,-,+future,+avx,", True),
    ],
)
def test_features_imply_each_other_and_later_ones_win(features, native):
    assert target_for("x86_64-pc-linux-gnu", "", features).is_native(LOAD) == native


@pytest.mark.parametrize(
    ("triple", "cpu", "features", "has_vectors"),
    [
        ("x86_64", "x86-64", "-sse4a,-sse4.2,-sse3", True),
        ("x86_64", "", "-sse,+sse2", True),
        ("x86_64", "skylake", "-sse", False),
        ("armv7", "", "-neonfp,-neon-fpmovs", True),
        ("armv7", "", "-neon,+crypto", True),
        ("armv7", "", "+neon,-vfp2", False),
        ("wasm32", "", "+simd128,-simd128", False),
        ("wasm32", "bleeding-edge", "", True),
        ("aarch64", "", "-sve,-sme", True),
        ("aarch64", "neoverse-v2", "-fp-armv8", False),
    ],
)
def test_vectors_follow_whole_feature_names_in_order(triple, cpu, features, has_vectors):
    assert target_for(triple, cpu, features).has_vectors == has_vectors


def test_tuning_decides_whether_avx2_gathers():
    assert target_for("x86_64", "skylake").is_native(GATHER)
    assert not target_for("x86_64", "skylake", tune_cpu="generic").is_native(GATHER)
    assert target_for("x86_64", "haswell", tune_cpu="skylake").is_native(GATHER)


@pytest.mark.parametrize("triple", ["", "quantum-acme-none", "x86_64", "aarch64", "arm", "riscv64", "nvptx"])
@pytest.mark.parametrize("cpu", ["future", "lake", "skx knl", "sm_", "sm_" + "9" * 5000], ids=lambda c: c[:9])
def test_unknown_triple_or_cpu_does_nothing_natively(triple, cpu):
    assert not target_for(triple, cpu).is_native(LOAD)


def test_unknown_cpu_keeps_the_stated_features():
    assert target_for("x86_64", "future", "+avx").is_native(LOAD)


@pytest.mark.parametrize(
    "architecture", "amdgcn r600 nvptx nvptx64 spir spir64 spirv1.6 spirv64 dxil genx64 air64_v26".split()
)
def test_gpus_diverge(architecture):
    assert target_for(f"{architecture}-unknown-unknown").divergent


@pytest.mark.parametrize(
    "triple", ["", "x86_64", "arm64-apple-ios", "thumbv7m", "riscv32", "wasm32", "sparc"]
)
def test_cpus_do_not_diverge(triple):
    assert not target_for(triple).divergent


def test_conditional_move_is_assumed_only_without_a_triple():
    assert target_for("").conditional_move
    assert not target_for("quantum-acme-none").conditional_move


def test_targets_are_cached():
    assert target_for("x86_64", "znver3") is target_for("x86_64", "znver3")

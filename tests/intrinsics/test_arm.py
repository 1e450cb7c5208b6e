"""Each row of 32-bit NEON computes what the instruction does under QEMU."""

import re

import pytest

import lanewise
from intrinsics import harness, neon_calls
from intrinsics.harness import Call, parts, suffix, vector
from intrinsics.neon_calls import INTEGERS, NARROW, WIDE, bits, integers, registers
from lanewise.intrinsics import arm
from lanewise.intrinsics.formulas.catalog import load_catalog
from lanewise.ir.names import split_intrinsic_name

PREFIX, HALF_BYTES = "llvm.arm.neon.", "<8 x i8>"


def base_of(call):
    return re.sub(r"^(aarch64|arm)\.(neon\.)?", "", split_intrinsic_name(call.name)[0])


def splat(type, number):
    lanes, element = parts(type)
    return f"{type} <{', '.join([f'{element} {number}'] * lanes)}>"


def _shared_calls():
    """AArch64's calls on integers, but for the shapes that only it has."""
    for name, shared in arm.SHARED.items():
        for call in neon_calls.CALLS:
            if base_of(call) != shared or re.search("half|float|double", str(call)):
                continue
            lanes, element = parts(call.result)
            is_pairwise = re.match("vp(add$|m)", name)
            if not (is_pairwise and lanes * harness.width(element) > 64) and not (
                element == "i64" and re.match("vq?(abs|neg)", name)
            ):
                yield call._replace(name=".".join([PREFIX + name, *split_intrinsic_name(call.name)[1]]))


def _operation_calls():
    for type in registers(WIDE, [128]):
        narrow = integers(type, 0.5)
        for name in "vrshiftn vqshiftns vqshiftnu vqshiftnsu vqrshiftns vqrshiftnu vqrshiftnsu".split():
            for count in (1, 5, bits(narrow)):
                yield Call(PREFIX + name + suffix(narrow), narrow, (type, splat(type, -count)))
    for type in registers(INTEGERS):
        yield Call(f"{PREFIX}vbsl{suffix(type)}", type, (type,) * 3)
        for count in (0, 3, bits(type) - 1, -1, -bits(type)):
            yield Call(f"{PREFIX}vshiftins{suffix(type)}", type, (type, type, splat(type, count)))
    for type in registers(NARROW):
        sums = vector(parts(type)[0] // 2, f"i{2 * bits(type)}")
        yield from (Call(f"{PREFIX}vpadal{sign}{suffix(sums, type)}", sums, (sums, type)) for sign in "su")
    for count in range(1, 5):
        yield Call(f"{PREFIX}vtbl{count}", HALF_BYTES, (HALF_BYTES,) * (count + 1))
        yield Call(f"{PREFIX}vtbx{count}", HALF_BYTES, (HALF_BYTES,) * (count + 2))


def _memory_calls():
    for type in ["<8 x i8>", "<8 x i16>", "<4 x float>", "<2 x i32>"]:
        lane, loading, storing = (
            f"i32 {parts(type)[0] * 2 // 3}",
            f"{suffix(type)}.p0i8",
            f".p0i8{suffix(type)}",
        )
        yield Call(f"{PREFIX}vld1{loading}", type, ("i8* %memory", "i32 1"))
        yield Call(f"{PREFIX}vst1{storing}", "void", ("i8* %memory", type, "i32 1"))
        for count in (2, 3, 4):
            group, each = "{ " + ", ".join([type] * count) + " }", [type] * count
            for name, result, arguments in (
                *[(f"vld{count}{ending}{loading}", group, ["i32 1"]) for ending in ("", "dup")],
                (f"vld1x{count}{loading}", group, []),
                (f"vld{count}lane{loading}", group, [*each, lane, "i32 1"]),
                (f"vst{count}{storing}", "void", [*each, "i32 1"]),
                (f"vst1x{count}{storing}", "void", each),
                (f"vst{count}lane{storing}", "void", [*each, lane, "i32 1"]),
            ):
                yield Call(PREFIX + name, result, ("i8* %memory", *arguments))


CALLS = [*_shared_calls(), *_operation_calls(), *_memory_calls()]


def test_lowered_code_gives_what_the_instructions_give(tmp_path):
    data = harness.inputs(CALLS)
    expected = harness.run_emulated("arm", harness.program(CALLS), data, tmp_path, 1)
    actual = harness.run_emulated("aarch64", harness.lowered(CALLS, 22), data, tmp_path, 0)
    differences = harness.differences(CALLS, expected, actual)
    assert not differences, "\n".join(differences)


def test_every_row_is_run():
    listed = {entry.name for module in arm.MODULES for entry in load_catalog(arm.__name__, module).entries()}
    assert set(map(base_of, CALLS)) == listed | set(arm.SHARED)


@pytest.mark.parametrize("name", ["vmaxs", "vpadd", "vrecps"])
def test_arithmetic_on_floats_is_not_taken_for_that_of_aarch64(name):
    """32-bit NEON takes every denormal for zero."""
    call = Call(f"{PREFIX}{name}.v2f32", "<2 x float>", ("<2 x float>",) * 2)
    assert [each.reason for each in lanewise.lower(lanewise.parse(harness.program([call]))).left] == [
        arm.FLUSHES
    ]


@pytest.mark.parametrize("counts", ["<8 x i16>", splat("<8 x i16>", 0), splat("<8 x i16>", -9)])
def test_a_narrowing_shift_that_no_instruction_matches_stays(counts):
    call = Call(f"{PREFIX}vrshiftn.v8i8", HALF_BYTES, ("<8 x i16>", counts))
    assert len(lanewise.lower(lanewise.parse(harness.program([call]))).left) == 1

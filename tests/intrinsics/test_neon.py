"""Each NEON row computes what the instruction does under QEMU."""

import pytest

import lanewise
from intrinsics import harness
from intrinsics.neon_calls import CALLS, neon
from lanewise.intrinsics.neon import ROWS


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("neon")
    return harness.run_emulated("aarch64", harness.program(CALLS), harness.inputs(CALLS), folder, 1)


@pytest.mark.parametrize("version", [7, 22])
def test_lowered_code_gives_what_the_instructions_give(expected, version, tmp_path):
    text = harness.lowered(CALLS, version)
    actual = harness.run_emulated("aarch64", text, harness.inputs(CALLS), tmp_path, 0)
    differences = harness.differences(CALLS, expected, actual)
    assert not differences, "\n".join(differences)


def test_every_row_is_run():
    used = harness.rows_used(CALLS)
    assert [name for name, row in ROWS.items() if row not in used and not row.stays] == []


def left_of(call, edit=lambda text: text):
    return [each.reason for each in lanewise.lower(lanewise.parse(edit(harness.program([call])))).left]


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row.stays])
def test_an_estimate_stays_and_says_why(name):
    type = "<4 x float>" if name[0] == "f" else "<4 x i32>"
    assert left_of(neon(name, type, type)) == [ROWS[name].stays]


@pytest.mark.parametrize(
    "call",
    [
        neon("sqadd", "<4 x float>", "<4 x float>", "<4 x float>"),
        neon("sqadd", "<4 x i32>", "<4 x i32>"),
        neon("smull", "<4 x i32>", "<4 x i32>", "<4 x i32>"),
        neon("rshrn", "<8 x i8>", "<8 x i16>", "i32 9"),
        neon("rshrn", "<8 x i8>", "<8 x i16>", "i32"),
        neon("sqshlu", "<8 x i8>", "<8 x i8>", "<8 x i8>"),
        neon("tbl1", "<8 x i8>", "<8 x i8>", "<8 x i8>"),
        neon("st2lane", "void", "<2 x i32>", "<2 x i32>", "i64 2", "i8* %memory", overloads=[]),
        neon("ld3", "{ <2 x i32>, <2 x i32> }", "i8* %memory", overloads=[]),
    ],
    ids=str,
)
def test_a_call_that_no_instruction_matches_stays(call):
    assert "no scalar form of this intrinsic is known" in left_of(call)


def test_float_arithmetic_stays_where_the_rounding_mode_may_change():
    call = neon("faddp", "<2 x float>", "<2 x float>", "<2 x float>")
    assert not left_of(call)
    assert left_of(call, lambda text: text.replace("%memory) {", "%memory) strictfp {"))

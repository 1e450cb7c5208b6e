"""Each NEON row computes what the instruction does under QEMU."""

import re

import pytest

import lanewise
from intrinsics import harness
from intrinsics.neon_calls import CALLS, neon
from lanewise.intrinsics import neon as family
from lanewise.intrinsics import row_of
from lanewise.intrinsics.formulas.catalog import ESTIMATE, STRICT, load_catalog
from lanewise.ir.names import split_intrinsic_name
from support import tools

CATALOGS = [load_catalog(family.__name__, module) for module in family.MODULES]


def names(stays):
    return [entry.name for each in CATALOGS if bool(each.stays) == stays for entry in each.entries()]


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


@pytest.mark.parametrize(("setter", "others"), [("fesetround", 0), ("fesetenv", 0x0708_0000)])
def test_what_is_expanded_beside_a_change_of_mode_is_right_in_each_mode(setter, others, tmp_path):
    """The other modes are flushing, of halves too, the default NaN, and Arm's own format for halves."""

    def text_of(calls):
        return harness.program(calls) + f"declare i32 @{setter}(...)\n"

    calls = [each for each in CALLS if re.search("half|float|double", str(each))]
    functions = lanewise.parse(text_of(calls)).functions
    made = [
        next(each for each in function.instructions if each.callee) for function in functions[: len(calls)]
    ]
    calls = [call for call, each in zip(calls, made, strict=True) if row_of(each).compute]
    assert {"fcvtzs", "fcvtns", "fcvtau", "frintn"} <= {call.name.split(".")[3] for call in calls}
    texts, data = (
        (text_of(calls), str(lanewise.lower(lanewise.parse(text_of(calls), llvm_version=22)))),
        harness.inputs(calls),
    )
    assert "@llvm.aarch64." not in texts[1]
    for direction in (1, 2, 3):
        first = f'call void asm sideeffect "msr fpcr, $0", "r"(i64 {others | direction << 22})'
        outputs = [harness.run_emulated("aarch64", each, data, tmp_path, 1, first) for each in texts]
        differences = harness.differences(calls, *outputs)
        assert not differences, "\n".join([f"rounding mode {direction}", *differences])


def with_one_lane_used(call, choice):
    """Each input has its lanes turned round, by a shuffle whose unread lanes `demanded` can drop."""
    arguments, lines = list(call.arguments), []
    for at, type in enumerate(arguments):
        if re.fullmatch(r"<\d+ x \w+>", type):
            count = harness.parts(type)[0]
            mask = ", ".join(f"i32 {lane}" for lane in reversed(range(count)))
            lines.append(
                f"%b{at} = shufflevector {type} %s{len(lines)}, {type} undef, <{count} x i32> <{mask}>"
            )
            arguments[at] = f"{type} %b{at}"
    spare = tuple(old for old, new in zip(call.arguments, arguments, strict=True) if old != new)
    count, lane = harness.parts(call.result)
    after = f"%shown = extractelement {call.result} %result, i32 {choice % count}"
    return call._replace(
        result=lane,
        returned=call.result,
        arguments=tuple(arguments),
        spare=spare,
        before="\n".join(lines),
        after=after,
    )


def test_demanded_drops_only_lanes_that_the_instructions_do_not_read(tmp_path):
    calls = [with_one_lane_used(call, at * 7) for at, call in enumerate(CALLS) if call.result[0] == "<"]
    before, data = harness.program(calls), harness.inputs(calls)
    after = str(lanewise.run(lanewise.parse(before, llvm_version=22), "demanded,verify"))
    assert len(re.findall(r"shufflevector .*i32 (?:undef|poison)", after)) > len(calls)
    outputs = [harness.run_emulated("aarch64", each, data, tmp_path, 1) for each in (before, after)]
    differences = harness.differences(calls, *outputs)
    assert not differences, "\n".join(differences)


def test_every_row_is_run():
    used = {
        split_intrinsic_name(call.name)[0].removeprefix("aarch64.").removeprefix("neon.") for call in CALLS
    }
    assert sorted(used) == sorted(names(stays=False))


def test_each_catalog_is_listed():
    folder = tools.ROOT / "src/lanewise/intrinsics/neon"
    assert {path.stem for path in folder.glob("*.py") if "\nCATALOG = " in path.read_text()} == set(
        family.MODULES
    )


def left_of(call, edit=lambda text: text):
    return [each.reason for each in lanewise.lower(lanewise.parse(edit(harness.program([call])))).left]


@pytest.mark.parametrize("name", sorted(set(names(stays=True))))
def test_an_estimate_stays_and_says_why(name):
    assert left_of(neon(name, "<4 x float>", "<4 x float>")) == [ESTIMATE]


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
    assert left_of(call, lambda text: text.replace("%memory) {", "%memory) strictfp {")) == [STRICT]

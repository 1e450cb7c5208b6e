"""Each target-independent row computes what LLVM's own code for the intrinsic does."""

import math
import re
import struct

import pytest

import lanewise
from intrinsics import generic_calls, harness, neon_calls
from intrinsics.generic_calls import ON_RISC_V, ON_X86, STAND_INS, call
from lanewise.intrinsics import CallLanes, row_of
from lanewise.intrinsics.generic import predicated, vector
from lanewise.ir import Argument, Builder, Instruction
from lanewise.ir.names import split_intrinsic_name
from support import jit, tools

OURS = ON_X86 + [ours for ours, _ in STAND_INS]
LLVMS = ON_X86 + [theirs for _, theirs in STAND_INS]
# These mean too little to compare; cases under cases/expand-intrinsics and the tests below show them.
SHOWN_ELSEWHERE = {"fake.use", "is.constant", "vp.load.ff"}
each_version = pytest.mark.parametrize("version", [7, 22])


@pytest.fixture(scope="module")
def on_x86():
    text = tools.llvm(
        "opt", "-S", "-passes=lower-matrix-intrinsics,lower-expect", text=harness.program(LLVMS)
    )
    return harness.run_here(text, harness.inputs(LLVMS))


@pytest.fixture(scope="module")
def on_risc_v(tmp_path_factory):
    folder = tmp_path_factory.mktemp("risc-v")
    return harness.run_emulated("riscv64", harness.program(ON_RISC_V), harness.inputs(ON_RISC_V), folder, 1)


def check(calls, expected, version):
    actual = harness.run_here(harness.lowered(calls, version), harness.inputs(calls))
    differences = harness.differences(calls, expected, actual)
    assert not differences, "\n".join(differences)


@each_version
def test_lowered_code_gives_what_llvm_gives_on_x86(on_x86, version):
    check(OURS, on_x86, version)


@each_version
def test_lowered_code_gives_what_llvm_gives_on_risc_v(on_risc_v, version):
    check(ON_RISC_V, on_risc_v, version)


def test_every_row_is_run():
    used = harness.rows_used(OURS + ON_RISC_V)
    assert all(vector.ROWS[f"vector.splice.{side}"].otherwise in used for side in ("left", "right"))
    assert {
        name for name, row in (vector.ROWS | predicated.ROWS).items() if row not in used
    } == SHOWN_ELSEWHERE


def lanes_used(instruction, row):
    """For each lane of the result, the lanes of arguments that its code uses."""
    origins, lanes = {}, {}
    for at, argument in enumerate(instruction.arguments):
        known = argument.members() if hasattr(argument, "members") else None
        lanes[argument] = known or [Argument(argument.type.scalar, "%x") for _ in range(argument.type.lanes)]
        origins |= {lane: {(at, index)} for index, lane in enumerate(lanes[argument]) if not known}
    builder = Builder(instruction.function.module)
    made = row.compute(CallLanes(instruction, builder, instruction.arguments, lanes.get))
    for each in builder.out:
        origins[each] = set().union(*[origins.get(operand, ()) for operand in each.operands])
    return [origins.get(lane, set()) for lane in made]


def test_the_code_of_a_lane_uses_only_what_the_row_says_it_reads():
    calls, checked = OURS + ON_RISC_V + neon_calls.CALLS, 0
    for function, given in zip(
        lanewise.parse(harness.program(calls), llvm_version=22).functions, calls, strict=False
    ):
        instruction = next(each for each in function.instructions if each.callee == given.name)
        row, variables = row_of(instruction), [a for a in instruction.arguments if isinstance(a, Instruction)]
        if row.reads and len(set(variables)) == len(variables):
            for lane, used in enumerate(lanes_used(instruction, row)):
                assert used <= set(row.reads(instruction, lane)), f"lane {lane} of {given}"
                checked += len(used)
    assert checked > 10_000


@pytest.mark.parametrize(("length", "expected"), [(0, (0, 0)), (1, (7, 1)), (4, (7, 1))])
def test_a_load_that_stops_at_a_fault_reads_one_lane(length, expected):
    text = """
    define { i64, i64 } @f(ptr %p, i32 %length) {
      %r = call { <4 x i64>, i32 } @llvm.vp.load.ff.v4i64.p0(ptr %p, <4 x i1> splat (i1 true), i32 %length)
      %lanes = extractvalue { <4 x i64>, i32 } %r, 0
      %count = extractvalue { <4 x i64>, i32 } %r, 1
      %first = extractelement <4 x i64> %lanes, i32 0
      %wide = zext i32 %count to i64
      %any = icmp ne i32 %count, 0
      %read = select i1 %any, i64 %first, i64 0
      %half = insertvalue { i64, i64 } poison, i64 %read, 0
      %both = insertvalue { i64, i64 } %half, i64 %wide, 1
      ret { i64, i64 } %both
    }
    declare { <4 x i64>, i32 } @llvm.vp.load.ff.v4i64.p0(ptr, <4 x i1>, i32)"""
    result = lanewise.lower(lanewise.parse(text))
    assert not result.left
    memory = jit.Buffer(struct.pack("<q", 7) * min(length, 1))
    assert jit.call(str(result), "f", memory, length).value == expected


@pytest.mark.parametrize("name", ["experimental.vector.compress", "experimental.vp.reverse"])
def test_run_time_moves_of_many_lanes_take_few_instructions_a_lane(name):
    type = "<512 x i16>"
    rest = (type,) if "compress" in name else ("i32",)
    text = harness.lowered([call(name, type, type, generic_calls.mask(type), *rest)], 22)
    assert text.count("\n") < 512 * 70


def calls_that_outgrow_their_lanes(lanes):
    type, mask, side = f"<{lanes} x i8>", f"<{lanes} x i1>", f"i32 {math.isqrt(lanes)}"
    return [
        call("experimental.vector.match", mask, type, type, mask, overloads=[type, type]),
        call("matrix.multiply", type, type, type, side, side, side, overloads=[type] * 3),
        call("experimental.vector.compress", type, type, mask, type),
        call("experimental.vp.reverse", type, type, mask, "i32"),
        call("experimental.vp.splice", type, type, type, "i32 1", mask, "i32", "i32"),
        call("vector.splice.left", type, type, type, "i32"),
        call("vector.splice.right", type, type, type, "i32"),
    ]


@pytest.mark.parametrize("given", calls_that_outgrow_their_lanes(6400), ids=lambda given: given.name)
def test_code_that_outgrows_its_lanes_is_bounded(given):
    (left,) = lanewise.lower(lanewise.parse(harness.program([given]))).left
    assert "over 65,536" in left.reason


def test_all_other_code_is_linear_in_the_lanes():
    def size(given):
        return harness.lowered([given], 22).count("\n")

    def scaled(given, factor):
        def more(text):
            return re.sub(r"<(\d+) x", lambda lanes: f"<{int(lanes[1]) * factor} x", text)

        return given._replace(
            result=more(given.result),
            arguments=tuple(map(more, given.arguments)),
            spare=tuple(map(more, given.spare)),
        )

    bounded = {split_intrinsic_name(each.name)[0] for each in calls_that_outgrow_their_lanes(4)}
    checked = {}
    for given in OURS + ON_RISC_V:
        base, has_mask = split_intrinsic_name(given.name)[0], "i32 %length" in given.arguments
        # Those that take only plain inputs can be given any number of lanes.
        arguments = (
            tuple(each.rpartition(" %")[0] or each for each in given.arguments)
            if has_mask
            else given.arguments
        )
        plain = given._replace(arguments=arguments, before="", after="", spare=())
        if base not in bounded | set(checked) and not re.search(
            r"%|\*|> <|matrix", f"{plain} {plain.returned}"
        ):
            checked[base] = size(scaled(plain, 32)) / size(scaled(plain, 8))
    assert len(checked) > 100
    assert {base: ratio for base, ratio in checked.items() if ratio > 4.3} == {}


def test_conversions_of_small_floats_are_split():
    text = """
    define <2 x i8> @f(<2 x i8> %x) {
      %wide = call <2 x float> @llvm.convert.from.arbitrary.fp.v2f32.v2i8(<2 x i8> %x, metadata !"Float8E5M2")
      %r = call <2 x i8> @llvm.convert.to.arbitrary.fp.v2i8.v2f32(<2 x float> %wide, metadata !"Float8E4M3",
          metadata !"round.tonearest", i1 true)
      ret <2 x i8> %r
    }
    declare <2 x float> @llvm.convert.from.arbitrary.fp.v2f32.v2i8(<2 x i8>, metadata)
    declare <2 x i8> @llvm.convert.to.arbitrary.fp.v2i8.v2f32(<2 x float>, metadata, metadata, i1)"""
    result = lanewise.lower(lanewise.parse(text), whole_program=True)
    assert not result.left
    assert str(result).count("call float @llvm.convert.from.arbitrary.fp.f32.i8(i8 ") == 2
    assert str(result).count("call i8 @llvm.convert.to.arbitrary.fp.i8.f32(float ") == 2


@pytest.mark.parametrize(
    "given",
    [
        call("vector.reduce.add", "i64", "<4 x i32>"),
        call("vector.reduce.fadd", "i32", "i32", "<4 x i32>"),
        call("vector.splice", "<4 x i32>", "<4 x i32>", "<4 x i32>", "i32 5"),
        call("vector.splice.left", "<4 x i32>", "<4 x i32>", "<4 x i32>", "i8"),
        call("vector.extract", "<2 x i32>", "<4 x i32>", "i64 4"),
        call("vector.interleave2", "<6 x i32>", "<4 x i32>", "<4 x i32>"),
        call("vp.add", "<4 x float>", "<4 x float>", "<4 x float>", "<4 x i1>", "i32"),
        call("vp.add", "<4 x i32>", "<4 x i32>", "<4 x i32>", "<2 x i1>", "i32"),
        call("vp.icmp", "<4 x i1>", "<4 x i32>", "<4 x i32>", 'metadata !"olt"', "<4 x i1>", "i32"),
        call("matrix.transpose", "<6 x i32>", "<6 x i32>", "i32 2", "i32 2"),
        call("matrix.column.major.load", "<4 x i32>", "i8* %memory", "i64 2", "i1 true", "i32 2", "i32 2"),
    ],
    ids=str,
)
def test_a_call_that_a_row_does_not_describe_stays(given):
    result = lanewise.lower(lanewise.parse(harness.program([given])))
    assert f"@{given.name}(" in str(result)
    assert result.left

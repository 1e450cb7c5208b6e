"""The syntax of LLVM 23, and data layouts that no installed LLVM reads."""

import pytest

import lanewise
from lanewise.ir import BFLOAT, DOUBLE, FLOAT, HALF, DataLayout, struct_type, vector_type
from lanewise.ir.floats import literal_bits
from lanewise.ir.types import FP128, X86_FP80
from support import jit


@pytest.mark.parametrize(
    ("type", "text", "bits"),
    [
        (FLOAT, "1.000000e-01", 0x3DCCCCCD),
        (FLOAT, "1.00000005960464477539062500000001", 0x3F800001),
        (FLOAT, "1.000000059604644775390625", 0x3F800000),
        (FLOAT, "1.0e-45", 1),
        (FLOAT, "-inf", 0xFF800000),
        (FLOAT, "+qnan", 0x7FC00000),
        (FLOAT, "-nan(0x3FFFFF)", 0xFFFFFFFF),
        (FLOAT, "-snan(0x1)", 0xFF800001),
        (FLOAT, "0x3FB999999999999A", None),
        (DOUBLE, "-0x1.8p+3", 0xC028000000000000),
        (HALF, "1.000000e-01", 0x2E66),
        (HALF, "2.047900e+03", 0x6800),
        (BFLOAT, "3.140000e+00", 0x4049),
        (X86_FP80, "1.000000e-01", 0x3FFBCCCCCCCCCCCCCCCD),
        (X86_FP80, "+inf", 0x7FFF8000000000000000),
        (FP128, "-0.000000e+00", 1 << 127),
        (FP128, "1.500000e+00", 0x3FFF8 << 108),
    ],
)
def test_a_literal_has_its_value(type, text, bits):
    assert literal_bits(type, text) == bits


def test_an_elementwise_update_is_one_instruction():
    text = (
        "define void @f(ptr %p) { atomicrmw elementwise fadd ptr %p, <2 x half> poison monotonic ret void }"
    )
    assert [each.opcode for each in lanewise.parse(text).functions[0].instructions] == ["atomicrmw", "ret"]


def test_bytes_are_regrouped_through_memory():
    text = """define i16 @f(ptr %p) {
  %v = load b64, ptr %p
  %w = bitcast b64 %v to <4 x i16>
  %x = shufflevector <4 x i16> %w, <4 x i16> poison, <2 x i32> <i32 3, i32 0>
  %y = bitcast <2 x i16> %x to <4 x b8>
  %z = shufflevector <4 x b8> %y, <4 x b8> poison, <2 x i32> <i32 1, i32 2>
  %r = bitcast <2 x b8> %z to i16
  ret i16 %r
}"""
    result = lanewise.lower(lanewise.parse(text), verify_each=True)
    as_integers = str(result).replace(" b8", " i8").replace(" b16", " i16").replace(" b64", " i64")
    assert not result.left and jit.call(as_integers, "f", jit.Buffer(bytes(range(1, 9)))).value == 0x0108


def test_vectors_may_be_aligned_as_their_lanes():
    struct = struct_type([FLOAT, vector_type(FLOAT, 3), vector_type(FLOAT, 4), vector_type(FLOAT, 2)])
    assert DataLayout("e-ve").field_offsets(struct) == (0, 4, 16, 32)
    assert DataLayout("e-ve-v128:256").field_offsets(struct) == (0, 4, 32, 64)


@pytest.mark.parametrize("entry", ["q7", "vx", "ix:8", "pq3:32:32", "nx"])
def test_an_unknown_entry_makes_the_layout_unknown(entry):
    result = lanewise.lower(lanewise.parse(f'target datalayout = "e-{entry}"\n@g = global <3 x i8> undef\n'))
    assert [each.reason for each in result.left] == ["the data layout is unknown"]


UPDATE = """define void @f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %v = load <4 x i16>, ptr %q, align 2
  %old = atomicrmw elementwise add ptr %p, <4 x i16> %v syncscope("singlethread") acquire
  store <4 x i16> %old, ptr %q, align 2
  ret void
}"""


@pytest.mark.usefixtures("solver")
def test_an_elementwise_update_becomes_one_for_each_lane():
    result = lanewise.lower(lanewise.parse(UPDATE), plain_lanes=True)
    lanes = ["%q = getelementptr i8, ptr %p, i64 8"]
    for at in range(4):
        lanes += [
            f"%to{at} = getelementptr i16, ptr %p, i32 {at}\n%from{at} = getelementptr i16, ptr %q, i32 {at}",
            f"%v{at} = load i16, ptr %from{at}, align 2",
        ]
    lanes += [
        f'%old{at} = atomicrmw add ptr %to{at}, i16 %v{at} syncscope("singlethread") acquire, align {align}'
        for at, align in enumerate((8, 2, 4, 2))
    ]
    lanes += [f"store i16 %old{at}, ptr %from{at}, align 2" for at in range(4)]
    meant = lanewise.parse("define void @f(ptr %p) {\n" + "\n".join(lanes) + "\nret void\n}")
    assert not result.left and [each.status for each in lanewise.verify(meant, result.module)] == ["proved"]
    assert lanewise.verify(lanewise.parse(UPDATE), result.module)[0].status != "wrong"


@pytest.mark.parametrize("words", ["volatile elementwise add", "xchg"])
def test_an_update_of_the_whole_vector_stays(words):
    result = lanewise.lower(lanewise.parse(UPDATE.replace("elementwise add", words)))
    assert [each.reason for each in result.left] == ["it must update the whole vector at once"]


def test_an_elementwise_update_is_split_for_spirv():
    result = lanewise.lower(lanewise.parse(UPDATE), keep="spirv")
    assert not result.left and "elementwise" not in str(result)
    found = jit.call(str(result), "f", jit.Buffer(bytes([255, 255, 1, 0] * 4)))
    assert found.buffers[0] == bytes([254, 255, 2, 0] * 2 + [255, 255, 1, 0] * 2)


def test_a_volatile_elementwise_update_is_listed_for_spirv_and_refused_for_an_older_llvm():
    text = UPDATE.replace("elementwise", "volatile elementwise")
    result = lanewise.lower(lanewise.parse(text), consumer="spirv")
    assert len(result.left) == 1 and "cmpxchg" not in str(result)
    with pytest.raises(lanewise.Error, match="lacks atomicrmw elementwise"):
        lanewise.lower(lanewise.parse(text, llvm_version=14))


def test_each_lane_of_an_update_keeps_its_hints():
    text = UPDATE.replace("acquire", "acquire, !amdgpu.no.remote.memory !{}")
    assert str(lanewise.lower(lanewise.parse(text))).count("!amdgpu.no.remote.memory") == 4


@pytest.mark.parametrize(("operation", "stored"), [("fmaximumnum", 2.0), ("fminimumnum", 1.0)])
def test_the_new_updates_of_floats_become_loops(operation, stored):
    updates = [f"atomicrmw {operation} ptr %p, float {each} monotonic" for each in ("2.0", "+qnan")]
    text = "define float @f(ptr %p) {\nstore float 1.0, ptr %p\n" + "\n".join(updates)
    module = lanewise.parse(text + "\n%r = load float, ptr %p\nret float %r\n}", llvm_version=15)
    assert jit.call(str(lanewise.lower(module)), "f", jit.Buffer(bytes(4))).value == stored

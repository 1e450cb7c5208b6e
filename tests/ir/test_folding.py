"""A fold gives what running the instruction would."""

import itertools
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lanewise
from lanewise.ir import DOUBLE, FLOAT, HALF, opcodes
from lanewise.ir.floats import bits_literal, literal_bits, to_python

INTEGERS = (0, 1, 2, 3, 7, -8, -3, -1)
FLOATS = (
    "0.0",
    "-0.0",
    "1.0",
    "-2.5",
    "3.0",
    "0x47EFFFFFE0000000",
    "0x3810000000000000",
    "0x7FF0000000000000",
)


def vector(type, lanes):
    return f"<{len(lanes)} x {type}> <{', '.join(f'{type} {lane}' for lane in lanes)}>"


def assert_folds_rightly(instruction, result):
    text = f"define {result} @f() {{\n  %r = {instruction}\n  ret {result} %r\n}}\n"
    folded = str(lanewise.run(lanewise.parse(text, llvm_version=22), "scalarizer"))
    (verdict,) = lanewise.verify(lanewise.parse(text), lanewise.parse(folded))
    assert verdict.status == "proved", verdict
    assert folded.count("%r.i") < int(result[1:].split()[0]) * 2, "no lane was folded"


def on_all_pairs(head, type, values, result=None, allowed=lambda a, b: True):
    left, right = zip(*[pair for pair in itertools.product(values, repeat=2) if allowed(*pair)], strict=True)
    second = vector(type, right).partition("> ")[2]
    assert_folds_rightly(f"{head} {vector(type, left)}, {second}", f"<{len(left)} x {result or type}>")


@pytest.mark.parametrize("opcode", sorted(opcodes.INTEGER_BINARY))
def test_integer_arithmetic(opcode):
    traps = opcode in opcodes.DIVISIONS
    on_all_pairs(opcode, "i4", INTEGERS, allowed=lambda a, b: not (traps and (b == 0 or (a, b) == (-8, -1))))


@pytest.mark.parametrize("predicate", sorted(opcodes.INTEGER_PREDICATES))
def test_integer_compares(predicate):
    on_all_pairs(f"icmp {predicate}", "i4", INTEGERS, "i1")


@pytest.mark.parametrize("opcode", ["fadd", "fsub", "fmul", "fdiv"])
def test_float_arithmetic(opcode):
    on_all_pairs(opcode, "float", FLOATS)


@pytest.mark.parametrize("predicate", sorted(opcodes.FLOAT_PREDICATES))
def test_float_compares(predicate):
    on_all_pairs(f"fcmp {predicate}", "float", FLOATS, "i1")


@pytest.mark.parametrize(
    "cast",
    [
        "zext i4 i9",
        "sext i4 i9",
        "trunc i4 i2",
        "sitofp i4 half",
        "uitofp i4 double",
        "bitcast i32 float",
        "bitcast float i32",
        "fpext float double",
        "fptrunc float half",
        "fptosi float i8",
        "fptoui float i8",
    ],
)
def test_casts(cast):
    opcode, source, result = cast.split()
    lanes = FLOATS if source == "float" else INTEGERS
    assert_folds_rightly(f"{opcode} {vector(source, lanes)} to <8 x {result}>", f"<8 x {result}>")


@settings(derandomize=True, max_examples=300)
@given(
    st.sampled_from([(HALF, "<e"), (FLOAT, "<f"), (DOUBLE, "<d")]),
    st.integers(0, 2**64 - 1),
    st.integers(0, 63),
)
def test_float_literals_round_trip(kind, noise, shift):
    type, code = kind
    bits = (noise >> shift) % (1 << type.bits)
    assert literal_bits(type, bits_literal(type, bits)) == bits
    assert repr(to_python(bits, type)) == repr(
        struct.unpack(code, bits.to_bytes(type.bits // 8, "little"))[0]
    )

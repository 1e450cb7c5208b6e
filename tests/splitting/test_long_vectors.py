"""Vectors too long to prove in a test are run."""

import random

import pytest

import lanewise
from support import jit

LONG = "<1500 x i16>"
DATA = random.Random(0).randbytes(3002)


def run(body, data):
    text = f"define void @f(ptr %p) {{\n{body}\nret void\n}}\n"
    output = str(lanewise.lower(lanewise.parse(text), verify_each=True))
    assert "<" not in output
    return output, jit.call(output, "f", jit.Buffer(data)).buffers[0]


@pytest.mark.parametrize("between", ["", f"store {LONG} zeroinitializer, ptr %p, align 1"])
def test_an_overlapping_copy_stores_what_was_loaded(between):
    output, memory = run(
        f"""%q = getelementptr i8, ptr %p, i32 2
        %v = load {LONG}, ptr %p, align 1
        {between}
        store {LONG} %v, ptr %q, align 1""",
        DATA,
    )
    assert memory == (bytes(2) if between else DATA[:2]) + DATA[:3000]
    assert output.count("\n") < 20


def test_each_insert_of_a_long_chain_keeps_its_own_lanes():
    lanes, count = 65, 200
    type, data = f"<{lanes} x i8>", DATA[:count]
    lines = [f"%v0 = load {type}, ptr %p, align 1"]
    lines += [f"%v{i + 1} = insertelement {type} %v{i}, i8 {i % 128}, i32 {i % lanes}" for i in range(count)]
    held, expected = bytearray(data[:lanes]), bytearray()
    for i in range(count):
        lines += [
            f"%x{i} = extractelement {type} %v{i}, i32 {i * 7 % lanes}",
            f"%at{i} = getelementptr i8, ptr %p, i32 {i}",
            f"store i8 %x{i}, ptr %at{i}",
        ]
        expected.append(held[i * 7 % lanes])
        held[i % lanes] = i % 128
    assert run("\n".join(lines), data)[1] == expected

"""Packed code is run where a proof would take too long, and its loads are only as wide as is exact."""

import random
import re

import pytest

import lanewise
from support import jit

BYTES = "<16 x i8>"
TABLE = "<" + ", ".join(f"i8 {at * 37 % 251 - 120}" for at in range(16)) + ">"
TABLES = [f"{BYTES} %a", f"{BYTES} {TABLE}", f"{BYTES} %sum", f"{BYTES} %b"]
HALVES = [f"<8 x i8> {each}" for each in ("%half", "%other", ",".join(TABLE.split(",")[:8]) + ">", "%same")]
CALLS = [
    f"<2 x i64> @llvm.x86.sse2.psad.bw({BYTES} %a, {BYTES} %b)",
    f"<2 x i64> @llvm.x86.sse2.psad.bw({BYTES} %a, {BYTES} zeroinitializer)",
    f"i32 @llvm.aarch64.neon.uaddlv.i32.v16i8({BYTES} %sum)",
    f"i32 @llvm.aarch64.neon.uminv.i32.v16i8({BYTES} %sum)",
    f"i8 @llvm.vector.reduce.add.v16i8({BYTES} %a)",
    *[
        f"{BYTES} @llvm.x86.ssse3.pshuf.b.128({table}, {BYTES} {control})"
        for table in TABLES
        for control in ("%b", "%low")
    ],
    *[
        f"{BYTES} @llvm.aarch64.neon.{name}{count}({', '.join(old + tables[:count])}, {BYTES} {control})"
        for name, old in (("tbl", []), ("tbx", [f"{BYTES} %sum"]))
        for count in (1, 2, 3, 4)
        for tables in (TABLES, [f"{BYTES} {TABLE}"] * 4)
        for control in ("%near", "%low")
    ],
    *[
        f"{BYTES} @llvm.wasm.{name}({table}, {BYTES} {control})"
        for name, control in (("swizzle", "%near"), ("relaxed.swizzle", "%low"))
        for table in TABLES
    ],
    *[
        f"<8 x i8> @llvm.arm.neon.v{name}{count}({', '.join(old + tables[:count])}, <8 x i8> %few)"
        for name, old in (("tbl", []), ("tbx", ["<8 x i8> %same"]))
        for count in (1, 2, 3, 4)
        for tables in (HALVES, [HALVES[2]] * 4)
    ],
    *[
        f"<8 x i16> @llvm.aarch64.neon.{sign}mull.v8i16(<8 x i8> %half, <8 x i8> {factor})"
        for sign in "su"
        for factor in ("splat (i8 -3)", "splat (i8 100)", "%same")
    ],
    "<32 x i8> @llvm.x86.avx2.pshuf.b(<32 x i8> %both, <32 x i8> %twice)",
    "<8 x i32> @llvm.x86.avx2.permd(<8 x i32> %words, <8 x i32> %words)",
]


def function(number, call):
    both = ", ".join(f"i32 {at}" for at in range(32))
    return f"""define void @f{number}(ptr %p) {{
  %q = getelementptr i8, ptr %p, i32 16
  %a = load {BYTES}, ptr %p, align 1
  %b = load {BYTES}, ptr %q, align 1
  %other = load <8 x i8>, ptr %p, align 1
  %few = lshr <8 x i8> %other, splat (i8 2)
  %sum = add {BYTES} %a, %b
  %low = and {BYTES} %b, splat (i8 15)
  %near = and {BYTES} %b, splat (i8 127)
  %half = load <8 x i8>, ptr %q, align 1
  %byte = extractelement {BYTES} %a, i32 3
  %one = insertelement <8 x i8> poison, i8 %byte, i32 0
  %same = shufflevector <8 x i8> %one, <8 x i8> poison, <8 x i32> zeroinitializer
  %both = shufflevector {BYTES} %a, {BYTES} %sum, <32 x i32> <{both}>
  %twice = add <32 x i8> %both, %both
  %words = bitcast <32 x i8> %both to <8 x i32>
  store {BYTES} zeroinitializer, ptr %p, align 1
  %r = call {call}
  store {call.partition(" @")[0]} %r, ptr %p, align 1
  ret void
}}
"""


@pytest.mark.parametrize(
    "options", ["", "force;word-bits=16", "force;word-bits=32", "force;assume-no-poison"]
)
def test_sums_products_and_look_ups_give_what_plain_lanes_give(options):
    text = "".join(function(*each) for each in enumerate(CALLS))
    inputs = [random.Random(seed).randbytes(32) for seed in range(12)] + [
        b"\xff" * 32,
        b"\x80" * 16 + bytes(16),
    ]
    calls = [(f"f{number}", jit.Buffer(data)) for number in range(len(CALLS)) for data in inputs]
    plain = lanewise.lower(lanewise.parse(text), plain_lanes=True)
    packed = lanewise.lower(
        lanewise.run(lanewise.parse(text), f"pack-lanes<{options}>,verify").module, verify_each=True
    )
    assert not packed.left and len(str(packed)) < 0.75 * len(str(plain))
    assert jit.run(str(packed), calls) == jit.run(str(plain), calls)


def test_each_table_lies_within_aligned_64_bytes_and_no_lane_is_branched_on():
    text = str(lanewise.lower(lanewise.parse("".join(function(*each) for each in enumerate(CALLS)))))
    tables = re.findall(r"(?:alloca|constant) \[(\d+) x i8\].*, align (\d+)", text)
    # The longest are four tables in a row.
    assert len(tables) > 20 and {(size, align) for size, align in tables if size != align} == {("256", "64")}
    assert " br " not in text


def widest_load(use, **options):
    text = f"""declare void @g()
define i32 @f(ptr %p, ptr %q) {{
  %v = load {BYTES}, ptr %p
  %m = icmp eq {BYTES} %v, splat (i8 7)
  %bits = bitcast <16 x i1> %m to i16
  %none = icmp eq i16 %bits, 0
  %avg = call {BYTES} @llvm.x86.sse2.pavg.b({BYTES} %v, {BYTES} splat (i8 9))
  {use}
  %r = zext i16 %bits to i32
  ret i32 %r
}}"""
    lowered = str(lanewise.lower(lanewise.parse(text), **options))
    return max(map(int, re.findall(r"load i(\d+)", lowered))), lowered.count("load i")


STORED = f"store {BYTES} %avg, ptr %q"
BRANCH = "br i1 %none, label %next, label %next\nnext:"


def test_a_load_is_wide_only_where_poison_could_not_spread():
    assert widest_load("") == (64, 2)
    assert widest_load(STORED) == (8, 16)
    assert widest_load(f"{STORED}\n{BRANCH}") == (64, 2)
    assert widest_load(f"{STORED}\ncall void @g()\n{BRANCH}") == (8, 16)
    assert widest_load(STORED, assume="no-poison") == (64, 2)
    assert widest_load("", plain_lanes=True) == (8, 16)


def test_with_the_assumption_no_poison_is_stored():
    text = f"""define void @f(ptr %p, i8 %x) {{
  %y = add nsw i8 %x, 1
  store i8 %y, ptr %p
  %v = load {BYTES}, ptr %p
  %avg = call {BYTES} @llvm.x86.sse2.pavg.b({BYTES} %v, {BYTES} splat (i8 9))
  store {BYTES} %avg, ptr %p
  ret void
}}"""
    lowered = lanewise.lower(lanewise.parse(text), assume=["no-poison"]).module
    first = next(each for each in lowered.functions[0].instructions if each.opcode == "store")
    assert first.operands[0].opcode == "freeze" and "load i64" in str(lowered)


def test_what_cannot_be_assumed_is_named():
    with pytest.raises(lanewise.Error, match="cannot assume 'no-nans'"):
        lanewise.lower(lanewise.parse(""), assume="no-poison,no-nans")


def test_a_rotation_of_bytes_is_one_instruction():
    picks = ", ".join(f"i32 {at & ~3 | (at + 1) % 4}" for at in range(16))
    text = f"""define void @f(ptr %p) {{
  %v = load <4 x i32>, ptr %p
  %b = bitcast <4 x i32> %v to {BYTES}
  %s = shufflevector {BYTES} %b, {BYTES} poison, <16 x i32> <{picks}>
  %w = bitcast {BYTES} %s to <4 x i32>
  %r = add <4 x i32> %v, %w
  store <4 x i32> %r, ptr %p
  ret void
}}"""
    lowered = str(lanewise.lower(lanewise.parse(text)))
    assert lowered.count("call i32 @llvm.fshl") == 4 and " i8 %" not in lowered
    data = bytes(range(16))
    assert jit.call(lowered, "f", jit.Buffer(data)) == jit.call(text, "f", jit.Buffer(data))


@pytest.mark.parametrize(
    ("features", "align", "is_packed"), [("", 1, False), ("", 8, True), ("+unaligned-scalar-mem", 1, True)]
)
def test_a_word_that_the_back_end_would_load_by_bytes_is_not_worth_packing(features, align, is_packed):
    module = lanewise.parse(f"""target triple = "riscv64-unknown-linux-gnu"
define void @f(ptr %p, ptr %q) "target-features"="+m,{features}" {{
  %a = load <8 x i8>, ptr %p, align {align}, !noundef !{{}}
  %b = add <8 x i8> %a, splat (i8 3)
  store <8 x i8> %b, ptr %q, align {align}
  ret void
}}""")
    assert ("load i64" in str(lanewise.lower(module))) == is_packed

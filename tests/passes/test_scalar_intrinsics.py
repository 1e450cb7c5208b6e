"""Each expansion is proved."""

import pytest

import lanewise
from support import proving, tools

PAIRS = "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat"
INTEGERS = [
    *[f"T @llvm.{each}.T(T %a, T %b)" for each in PAIRS.split()],
    *[f"T @llvm.{each}.T(T %a, i1 {flag})" for each in ("abs", "ctlz", "cttz") for flag in ("false", "true")],
    *[f"T @llvm.{each}.T(T %a)" for each in ("ctpop", "bitreverse")],
    *[f"i2 @llvm.{each}.i2.T(T %a, T %b)" for each in ("scmp", "ucmp")],
    *[f"T @llvm.{each}.T(T %a, T %b, T {count})" for each in ("fshl", "fshr") for count in ("%c", "0", "3")],
    *[
        f"{{ T, i1 }} @llvm.{s}{each}.with.overflow.T(T %a, T %b)"
        for s in "su"
        for each in ("add", "sub", "mul")
    ],
]
FLOATS = [
    *[f"{to} @llvm.fpto{s}i.sat.{to}.f32(float %a)" for s in "su" for to in ("i1", "i8", "i32", "i128")],
    *[
        f"i1 @llvm.is.fpclass.f32(float %a, i32 {mask})"
        for mask in (0, 1, 2, 3, 96, 264, 504, 516, 682, 1023)
    ],
    *[f"float @llvm.{each}.f32(float %a, float %b)" for each in ("minimum", "maximum")],
]


def check(call, type, passes):
    result = call.partition(" @")[0]
    signature, body = f"{result} ({type} %a, {type} %b, {type} %c)", f"%r = call {call} ;; ret {result} %r"
    before, after = (proving.module(signature, body) for _ in range(2))
    lanewise.run(after, passes)
    assert "call" not in str(after) and tools.rejection(str(after)) == ""
    assert lanewise.verify(before, lanewise.parse(after), timeout=120)[0].status == "proved"


@pytest.mark.parametrize("type", ["i1", "i5", "i8"])
@pytest.mark.parametrize("call", INTEGERS)
def test_integers(call, type):
    check(
        call.replace("T 3", "T 1" if type == "i1" else "T 3").replace("T", type),
        type,
        "expand-scalar-intrinsics",
    )


@pytest.mark.parametrize("type", ["i16", "i48", "i64"])
def test_byte_swaps(type):
    check(f"{type} @llvm.bswap.{type}({type} %a)", type, "expand-scalar-intrinsics")


@pytest.mark.parametrize("call", FLOATS)
def test_floats(call):
    check(call, "float", "expand-scalar-intrinsics<floats>")


def test_only_what_may_be_undef_is_frozen():
    body = "%s = add i8 %a, 1 ;; %r = call i8 @llvm.umin.i8(i8 %s, i8 %b) ;; ret i8 %r"
    text = str(lanewise.run(proving.module("i8 (i8 noundef %a, i8 %b)", body), "expand-scalar-intrinsics"))
    assert "freeze i8 %b" in text and text.count("freeze") == 1

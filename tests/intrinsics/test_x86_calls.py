"""x86 calls in unusual places and shapes: what is declined, what memory is touched, what is imported."""

import struct
import subprocess
import sys

import pytest

import lanewise
from lanewise.intrinsics import row_of
from support import jit, x86_calls

FLOATS, BYTES = "<4 x float>", "<16 x i8>"


def wrap(result, name, *arguments, attributes=""):
    """A function that returns one call. An argument that is only a type becomes a parameter."""
    given = [each if isinstance(each, tuple) else (each, f"%a{at}") for at, each in enumerate(arguments)]
    parameters = ", ".join(f"{type} {value}" for type, value in given if str(value).startswith("%"))
    callee = f"{result} @llvm.x86.{name}"
    return (
        f"declare {callee}({', '.join(type for type, _ in given)})\n"
        f"define {result} @f({parameters}) {attributes} {{\n"
        f"  %r = call {callee}({', '.join(f'{type} {value}' for type, value in given)})\n"
        f"  ret {result} %r\n}}\n"
    )


def call_in(text):
    return next(iter(lanewise.parse(text).function("f").instructions))


def vector(type, *lanes):
    return f"<{len(lanes)} x {type}>", "<" + ", ".join(f"{type} {each}" for each in lanes) + ">"


@pytest.mark.parametrize(
    ("text", "lane", "read"),
    [
        (wrap(FLOATS, "sse.min.ss", FLOATS, FLOATS), 0, [(0, 0), (1, 0)]),
        (wrap(FLOATS, "sse.rcp.ss", FLOATS), 2, [(0, 2)]),
        (wrap(FLOATS, "sse41.round.ss", FLOATS, FLOATS, ("i32", 1)), 0, [(1, 0)]),
        (wrap(FLOATS, "xop.vfrcz.ss", FLOATS), 0, [(0, 0)]),
        (wrap(FLOATS, "xop.vfrcz.ss", FLOATS), 1, []),
        (wrap(FLOATS, "avx512.mask3.vfmadd.ss", FLOATS, FLOATS, FLOATS, "i8", ("i32", 11)), 3, [(2, 3)]),
        (wrap("<32 x i8>", "avx2.packuswb", "<16 x i16>", "<16 x i16>"), 24, [(1, 8)]),
        (wrap("<2 x i64>", "sse41.pmuldq", "<4 x i32>", "<4 x i32>"), 1, [(0, 2), (1, 2)]),
        (wrap("<4 x i32>", "sse2.psll.d", "<4 x i32>", "<4 x i32>"), 3, [(0, 3), (1, 0), (1, 1)]),
        (wrap(FLOATS, "avx.vpermilvar.ps", FLOATS, vector("i32", 7, 0, 0, 0)), 0, [(0, 3), (1, 0)]),
        (wrap(BYTES, "ssse3.pshuf.b.128", BYTES, vector("i8", *[-1] * 16)), 5, [(1, 5)]),
    ],
)
def test_no_more_lanes_are_read_than_need_be(text, lane, read):
    call = call_in(text)
    assert list(row_of(call).reads(call, lane)) == read


@pytest.mark.parametrize(
    "text",
    [
        wrap(FLOATS, "sse.min.ps", FLOATS),
        wrap(FLOATS, "sse.min.ps", FLOATS, "<4 x i32>"),
        wrap("<8 x float>", "sse.min.ps", "<8 x float>", "<8 x float>"),
        wrap(FLOATS, "sse41.round.ps", FLOATS, "i32"),
        wrap(FLOATS, "sse.cmp.ps", FLOATS, FLOATS, ("i8", 32)),
        wrap(FLOATS, "avx.maskload.ps", "ptr addrspace(256)", "<4 x i32>"),
        wrap(FLOATS, "avx2.gather.d.ps", FLOATS, "ptr", "<4 x i32>", FLOATS, ("i8", 3)),
        wrap(FLOATS, "sse9.unheard.of", FLOATS),
    ],
)
def test_a_call_of_another_shape_has_no_row(text):
    assert row_of(call_in(text)) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (wrap(FLOATS, "sse.rsqrt.ps", FLOATS), "hardware approximation"),
        (wrap(FLOATS, "avx512.cvtsi2ss32", FLOATS, "i32", ("i32", 9)), "static rounding mode"),
        (wrap("i32", "sse.cvtss2si", FLOATS, attributes="strictfp"), "strictfp"),
        (wrap("<4 x i32>", "vsm4key4128", "<4 x i32>", "<4 x i32>"), "cryptographic"),
        (wrap(BYTES, "xop.vpperm", BYTES, BYTES, BYTES), "XOP"),
    ],
)
def test_a_call_that_stays_says_why(text, reason):
    result = lanewise.lower(lanewise.parse(text))
    assert "call " in str(result)
    assert any(reason in each.reason for each in result.left)


def test_a_strict_call_is_neither_computed_nor_dropped():
    row = row_of(call_in(wrap(FLOATS, "sse.min.ps", FLOATS, FLOATS, attributes="strictfp")))
    assert (row.compute, row.reads, row.pure) == (None, None, False)


def test_moving_floats_is_the_same_in_a_strict_function():
    assert row_of(call_in(wrap(FLOATS, "sse41.blendvps", *[FLOATS] * 3, attributes="strictfp"))).compute


def lowered(text):
    output = str(lanewise.lower(lanewise.parse(x86_calls.LAYOUT + text)))
    assert "call <" not in output
    return output


@pytest.mark.parametrize(("flush", "start", "mask"), [("upper", 0, 0b0011), ("lower", -8, 0b1100)])
def test_disabled_lanes_may_lie_in_unmapped_memory(flush, start, mask):
    text = f"""
declare <4 x i32> @llvm.x86.avx2.maskload.d(ptr, <4 x i32>)
declare void @llvm.x86.avx2.maskstore.d(ptr, <4 x i32>, <4 x i32>)
define void @f(ptr %data, i32 %bits) {{
  %p = getelementptr i8, ptr %data, i32 {start}
  %one = insertelement <4 x i32> poison, i32 %bits, i32 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %mask = shl <4 x i32> %all, <i32 31, i32 30, i32 29, i32 28>
  %old = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> %mask)
  %new = add <4 x i32> %old, %old
  call void @llvm.x86.avx2.maskstore.d(ptr %p, <4 x i32> %mask, <4 x i32> %new)
  ret void
}}
"""
    result = jit.call(lowered(text), "f", jit.Buffer(struct.pack("<2i", 3, 5), flush), mask)
    assert struct.unpack("<2i", result.buffers[0]) == (6, 10)


@pytest.mark.parametrize("base", ["null", "%base"])
def test_indices_may_be_whole_addresses(base):
    text = f"""
declare <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64>, ptr, <2 x i64>, <2 x i64>, i8)
define i64 @f(ptr %base, ptr %data) {{
  %address = ptrtoint ptr %data to i64
  %indices = insertelement <2 x i64> <i64 1, i64 1>, i64 %address, i32 1
  %found = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> <i64 100, i64 200>, ptr {base},
      <2 x i64> %indices, <2 x i64> <i64 1, i64 -1>, i8 1)
  %kept = extractelement <2 x i64> %found, i32 0
  %loaded = extractelement <2 x i64> %found, i32 1
  %sum = add i64 %kept, %loaded
  ret i64 %sum
}}
"""
    output = lowered(text)
    assert "getelementptr" not in output
    assert jit.call(output, "f", 0, jit.Buffer(struct.pack("<q", 7))).value == 107


def test_one_call_loads_one_catalog():
    script = (
        "import sys; from lanewise.intrinsics import x86; x86.find_row('llvm.x86.sse2.pmadd.wd');"
        "print(*[each for each in x86.MODULES if f'{x86.__name__}.{each}' in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["integers"]

"""Addresses that go through integers into GenX intrinsics reach the same bytes, run with models of those."""

from pathlib import Path

import pytest

import lanewise
from support import jit

CASE = Path(__file__).parents[2] / "cases" / "split-structs" / "integers.ll"
ON, DATA, AT = "<4 x i1> %on", "<4 x i32> %data", "<4 x i64> %at"
POINTERS = f"%p = inttoptr {AT} to <4 x ptr>\n"
READ = f"{POINTERS}%old = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %p, i32 4, {ON}, {DATA})\n"
WRITE = f"call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %new, <4 x ptr> %p, i32 4, {ON})\n"
SCATTER = f"{POINTERS}%new = freeze {DATA}\n{WRITE}ret void"
MODELS = f"""
define void @model.svm.scatter.v4i1.v4i64.v4i32({ON}, i32, {AT}, {DATA}) {{ {SCATTER} }}
define void @model.lsc.store.stateless.v4i1.v4i64.v4i32({ON}, i8, i8, i8, i16, i32, i8, i8, i8, i8, {AT},
    {DATA}, i32) {{ {SCATTER} }}
define <4 x i32> @model.svm.gather.v4i32.v4i1.v4i64({ON}, i32, {AT}, {DATA}) {{ {READ} ret <4 x i32> %old }}
define <4 x i32> @model.svm.gather4.scaled.v4i32.v4i1.v4i64({ON}, i32, i16, i64 %base, <4 x i64> %by,
    {DATA}) {{
  %one = insertelement <4 x i64> poison, i64 %base, i32 0
  %all = shufflevector <4 x i64> %one, <4 x i64> poison, <4 x i32> zeroinitializer
  %at = add <4 x i64> %all, %by
  {READ} ret <4 x i32> %old
}}
define <4 x i32> @model.svm.atomic.add.v4i32.v4i1.v4i64({ON}, {AT}, {DATA}, <4 x i32>) {{
  {READ} %new = add <4 x i32> %old, %data
  {WRITE} ret <4 x i32> %old
}}
define <4 x i32> @model.svm.block.ld.unaligned.v4i32.i64(i64 %at) {{
  %p = inttoptr i64 %at to ptr
  %data = load <4 x i32>, ptr %p, align 4
  ret <4 x i32> %data
}}
define void @model.svm.block.st.i64.v2i64(i64, <2 x i64>) {{ unreachable }}
define void @main(ptr %io) {{
  %x = load <4 x i32>, ptr %io
  %r = call <4 x i32> @into_genx(<4 x i1> <i1 1, i1 1, i1 1, i1 1>, <4 x i32> %x)
  store <4 x i32> %r, ptr %io
  ret void
}}
"""


def test_scatters_gathers_and_block_reads_agree():
    before = CASE.read_text()
    after = str(lanewise.run(lanewise.parse(before), "split-structs"))
    given = bytes(range(16))
    for text in (before, after):
        lines = [line for line in text.splitlines() if not line.startswith("declare")]
        runnable = "\n".join(lines).replace("@llvm.genx.", "@model.") + MODELS
        assert jit.call(runnable, "main", jit.Buffer(given)).buffers == (given,)


ZERO = "<1 x i32> zeroinitializer"
SCATTER_WORD = (
    f"void @llvm.genx.scatter.scaled(<1 x i1> <i1 1>, i32 2, i16 0, i32 {{}}, i32 %n, {{}}, {ZERO})"
)
ALL_CHANNELS = f"<1 x i1> <i1 1>, i32 0, i16 0, i32 255, i32 %n, {ZERO}, <4 x i32> undef"


@pytest.mark.parametrize(
    ("call", "is_split"),
    [
        (SCATTER_WORD.format(255, "<1 x i32> <i32 12>"), True),
        (SCATTER_WORD.format(255, "<1 x i32> <i32 14>"), False),
        (SCATTER_WORD.format(1, ZERO), False),
        (SCATTER_WORD.format(255, "<1 x i32> %other"), False),
        (f"<4 x i32> @llvm.genx.gather4.scaled({ALL_CHANNELS})", True),
        ("<4 x i32> @llvm.genx.oword.ld.unaligned(i32 0, i32 255, i32 %n)", True),
        ("<8 x i32> @llvm.genx.oword.ld.unaligned(i32 0, i32 255, i32 %n)", False),
        ("<4 x i32> @llvm.genx.vload(ptr %s)", True),
        ("void @llvm.genx.vstore(<5 x i32> undef, ptr %s)", False),
        ("void @llvm.genx.vstore(ptr %s, ptr null)", False),
        ("void @llvm.genx.unheard.of(i32 %n)", False),
    ],
)
def test_only_accesses_known_to_stay_in_the_first_16_bytes_allow_a_split(call, is_split):
    text = f"""
    target datalayout = "e-p:32:32"
    define void @f(<1 x i32> %other) {{
      %s = alloca {{ [4 x i32], [8 x float] }}, align 32
      %n = ptrtoint ptr %s to i32
      {"" if call.startswith("void") else "%r ="} call {call}
      ret void
    }}"""
    assert bool(lanewise.run(lanewise.parse(text), "split-structs").counts) == is_split


@pytest.mark.parametrize(
    ("kind", "element", "is_split"), [(0, 1, True), (0, 3, True), (0, 4, False), (0, 9, False), (2, 3, False)]
)
def test_an_lsc_message_needs_adjacent_elements_and_their_alignment(kind, element, is_split):
    message = f"i1 1, i8 {kind}, i8 0, i8 0, i16 1, i32 0, i8 {element}, i8 1, i8 2, i8 0, i64 %n, i32 0"
    text = f"""
    define void @f() {{
      %s = alloca {{ [4 x i8], float, [8 x i8] }}, align 8
      %p = getelementptr i8, ptr %s, i64 8
      %n = ptrtoint ptr %p to i64
      %r = call <8 x i8> @llvm.genx.lsc.load.stateless({message})
      ret void
    }}"""
    assert bool(lanewise.run(lanewise.parse(text), "split-structs").counts) == is_split

"""`lower` is right for arguments that are undef, where several lanes come from one."""

import pytest

import lanewise
from support import tools

pytestmark = pytest.mark.usefixtures("solver")

BODIES = {
    "mask bits": """i32 @f(<2 x i1> %x) {
  %wide = sext <2 x i1> %x to <2 x i64>
  %cut = bitcast <2 x i64> %wide to <4 x float>
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %cut)
  ret i32 %r""",
    "bytes": """<8 x i8> @f(<2 x i1> %x, <8 x i8> %y) {
  %wide = sext <2 x i1> %x to <2 x i32>
  %cut = bitcast <2 x i32> %wide to <8 x i8>
  %r = and <8 x i8> %cut, %y
  ret <8 x i8> %r""",
    "bits": """i1 @f(i1 %x) {
  %wide = sext i1 %x to i2
  %cut = bitcast i2 %wide to <2 x i1>
  %r = call i1 @llvm.vector.reduce.xor.v2i1(<2 x i1> %cut)
  ret i1 %r""",
    "a lane that two wider ones share": """<2 x i24> @f(<3 x i1> %x) {
  %wide = sext <3 x i1> %x to <3 x i16>
  %cut = bitcast <3 x i16> %wide to <2 x i24>
  ret <2 x i24> %cut""",
    "a permute": """<4 x float> @f(<4 x float> %x) {
  %r = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %x, <4 x i32> zeroinitializer)
  ret <4 x float> %r""",
    "a broadcast address": """<2 x ptr> @f(ptr %p) {
  %r = getelementptr i8, ptr %p, <2 x i32> <i32 1, i32 2>
  ret <2 x ptr> %r""",
}


def module(name):
    return lanewise.parse(f'target triple = "x86_64-linux-gnu"\ndefine {BODIES[name]}\n}}', llvm_version=22)


@pytest.mark.parametrize("plain_lanes", [False, True])
@pytest.mark.parametrize("name", BODIES)
def test_it_is_proved(name, plain_lanes):
    after = lanewise.lower(module(name), plain_lanes=plain_lanes).module
    assert [each.status for each in lanewise.verify(module(name), after)] == ["proved"]


def test_the_freeze_is_needed():
    after = lanewise.run(module("bytes"), "scalarizer").module
    assert [each.status for each in lanewise.verify(module("bytes"), after)] == ["wrong"]


def test_a_tile_is_not_frozen():
    text = """target triple = "x86_64-linux-gnu"
declare x86_amx @llvm.x86.tileloadd64.internal(i16, i16, ptr, i64)
define i32 @f(i16 %rows, ptr %p) "target-features"="+amx-tile,+avx512f" {
  %tile = call x86_amx @llvm.x86.tileloadd64.internal(i16 %rows, i16 64, ptr %p, i64 64)
  %lanes = bitcast x86_amx %tile to <256 x i32>
  %r = extractelement <256 x i32> %lanes, i32 3
  ret i32 %r
}"""
    assert "tileloadd" in tools.llvm("llc", text=str(lanewise.lower(lanewise.parse(text))))


def test_a_truncated_argument_needs_no_freeze():
    text = (
        "define <2 x i8> @f(i32 %x) {\n  %t = trunc i32 %x to i16\n"
        "  %r = bitcast i16 %t to <2 x i8>\n  ret <2 x i8> %r\n}\n"
    )
    after = lanewise.lower(lanewise.parse(text, llvm_version=22)).module
    assert "freeze" not in str(after)
    assert lanewise.verify(lanewise.parse(text, llvm_version=22), after)[0].status == "proved"

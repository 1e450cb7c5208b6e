"""`lower` is right for arguments that are undef, where several lanes come from one."""

import pytest

import lanewise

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

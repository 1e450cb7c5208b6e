"""Output is for the oldest LLVM that could have written the input."""

import pytest

import lanewise
from support import tools

SELECT = """
define <2 x i8> @f(i1 %c, <2 x i8> %a, <2 x i8> %b) {{
  {0}
  %r = select i1 %c, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}}
"""
NUMBERED = """
@target = global i8* blockaddress(@f, %5)

define i8 @f(<2 x i8>) {
  %2 = add <2 x i8> %0, %0
  %3 = extractelement <2 x i8> %2, i32 0
  %4 = add i8 %3, 1
  br label %5

; <label>:5:                                      ; preds = %1
  add i8 %4, 1
  ret i8 %6
}
"""


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("", 7),
        ("; freeze poison ptr splat", 7),
        ('call void asm "freeze poison", ""()', 7),
        ("%poison = add i8 1, 1", 7),
        ("br label %poison\npoison:", 7),
        ("%x = fneg float 1.0", 8),
        ("%x = freeze i8 1", 10),
        ("%x = add i8 poison, 1", 12),
        ("%x = load i8, ptr null", 13),
        ("%x = or disjoint i8 1, 2", 18),
        ("%x = call i8 @llvm.ctpop.i8(i8 1)", 18),
        ("%x = icmp samesign ult i8 1, 2", 20),
    ],
)
def test_the_version_comes_from_code_alone(line, version):
    module = lanewise.parse(SELECT.format(line))
    assert module.dialect.version == version
    output = str(lanewise.run(module, "scalarizer"))
    assert ("freeze i1" in output) == (version >= 10)
    assert ("<2 x i8> poison" in output) == (version >= 12)


def test_the_version_can_be_given():
    assert "freeze i1" in str(lanewise.lower(lanewise.parse(SELECT.format(""), llvm_version=10)))
    with pytest.raises(lanewise.Error, match="from 7 to 23"):
        lanewise.parse("", llvm_version=6)


def test_numbers_close_up_and_block_addresses_follow():
    module = lanewise.parse(NUMBERED)
    output = str(lanewise.run(module, "scalarizer"))
    assert "blockaddress(@f, %3)" in output
    assert "; <label>:3:\n  %4 = add i8 %2, 1\n  ret i8 %4" in output
    assert str(module) == output
    assert tools.rejection(output, 14) == tools.rejection(output) == ""


def test_gaps_stay_where_llvm_allows_them():
    text = NUMBERED.replace("; <label>:5:", "5:").replace("  add i8", "  %6 = add i8")
    output = str(lanewise.run(lanewise.parse(text, llvm_version=18), "scalarizer"))
    assert "%4 = add i8 %v2.i0, 1" in output
    assert tools.rejection(output) == ""


def test_use_list_orders_go_with_any_change():
    text = NUMBERED.replace("  ret i8 %6", "  ret i8 %6\n  uselistorder <2 x i8> %0, { 1, 0 }")
    assert str(lanewise.run(lanewise.parse(text), "verify")) == text
    assert "uselistorder" not in str(lanewise.run(lanewise.parse(text), "scalarizer"))


def test_llvm_23_passes_through():
    text = """
define <2 x float> @f(<2 x b8> %bytes, ptr %p, <2 x float> %x) denormal_fpenv(preservesign) nooutline {
  store <2 x b8> %bytes, ptr %p
  %sum = fadd <2 x float> %x, <float f0x3F800000, float +inf>
  %odd = fmul brandnew <2 x float> %sum, %sum
  call void @llvm.masked.compressstore.v2f32.p0(<2 x float> %x, ptr %p, <2 x i1> <i1 0, i1 1>)
  %q = call <2 x i8> @llvm.masked.udiv.v2i8(<2 x i8> poison, <2 x i8> poison, <2 x i1> poison)
  ret <2 x float> %odd
}
"""
    result = lanewise.run(lanewise.parse(text), "scalarize-masked-mem-intrin,scalarizer<load-store>,verify")
    for line in (
        "store b8 %bytes.i1",
        "%x.i0, f0x3F800000",
        "%x.i1, +inf",
        "fmul brandnew <2 x",
        "masked.udiv",
    ):
        assert line in str(result)
    assert "compressstore.v2f32" not in str(result)
    assert "brandnew" in result.remarks[0].reason

"""What LLVM's optimiser and back ends make of the masked expansions."""

import re

import pytest

import lanewise
from support import tools

CALLS = {
    "load": "%r = call <8 x i16> @llvm.masked.load(ptr %p, <8 x i1> %m, <8 x i16> %v)",
    "gather": "%r = call <8 x i16> @llvm.masked.gather(<8 x ptr> %all, <8 x i1> %m, <8 x i16> %v)",
    "expandload": "%r = call <8 x i16> @llvm.masked.expandload(ptr %p, <8 x i1> %m, <8 x i16> %v)",
    "store": "call void @llvm.masked.store(<8 x i16> %v, ptr %p, <8 x i1> %m)",
    "scatter": "call void @llvm.masked.scatter(<8 x i16> %v, <8 x ptr> %all, <8 x i1> %m)",
    "compressstore": "call void @llvm.masked.compressstore(<8 x i16> %v, ptr %p, <8 x i1> %m)",
}
# A conditional branch, in each target's assembly.
BRANCHES = {
    "x86_64-linux-gnu": r"\tj(?!mp)[a-z]+\t",
    "aarch64-linux-gnu": r"\t(b\.[a-z]+|[ct]bn?z)\t",
    "wasm32": r"\tbr_if\b",
}


def branches(operation, triple, strategy):
    call, features = CALLS[operation], "+simd128" * (triple == "wasm32")
    text = f"""
target triple = "{triple}"
define <8 x i16> @f(ptr %p, <8 x ptr> %all, <8 x i16> %v) "target-features"="{features}" {{
  %m = icmp slt <8 x i16> %v, zeroinitializer
  {call}
  ret <8 x i16> {"%r" if call[0] == "%" else "%v"}
}}
"""
    expanded = str(lanewise.run(lanewise.parse(text), f"scalarize-masked-mem-intrin<strategy={strategy}>"))
    assembly = tools.llvm("llc", "-O3", text=tools.llvm("opt", "-O2", "-S", text=expanded))
    return len(re.findall(BRANCHES[triple], assembly))


@pytest.mark.parametrize("triple", BRANCHES)
@pytest.mark.parametrize("operation", CALLS)
def test_selects_stay_free_of_branches_after_optimisation(operation, triple):
    assert branches(operation, triple, "select") == 0
    assert branches(operation, triple, "auto") <= 2
    assert branches(operation, triple, "branch") >= 8


def with_lanes(operation, lanes, data="%v"):
    call = CALLS[operation].replace("i16> %v", f"i16> {data}")
    return f"""
target triple = "x86_64-linux-gnu"
define <8 x i16> @f(ptr %p, <8 x ptr> %all, <8 x i16> %v, <8 x i1> %m) {{
  {call}
  ret <8 x i16> {"%r" if call[0] == "%" else "%v"}
}}
""".replace("<8 x", f"<{lanes} x")


@pytest.mark.parametrize("data", ["%v", "poison", "<i16 1, i16 2, i16 3>"])
@pytest.mark.parametrize("operation", CALLS)
def test_an_odd_width_is_padded_and_means_the_same(operation, data):
    before, after = (lanewise.parse(with_lanes(operation, 3, data)) for _ in range(2))
    assert "bitcast <4 x i1>" in str(lanewise.run(after, "scalarize-masked-mem-intrin", verify_each=True))
    assert [each.status for each in lanewise.verify(before, after, timeout=60)] == ["proved"]

"""Sizes and alignments agree with LLVM's."""

import re

import pytest

import lanewise
from support import tools

TYPES = (
    "i1",
    "i24",
    "i64",
    "i65",
    "i128",
    "half",
    "double",
    "x86_fp80",
    "fp128",
    "ptr",
    "ptr addrspace(3)",
    "<3 x float>",
    "<8 x i1>",
    "<2 x i24>",
    "<3 x ptr>",
    "<16 x double>",
    "[3 x i24]",
    "[0 x i64]",
    "{}",
    "{ i8, i64, i8 }",
    "<{ i8, i64 }>",
    "{ i8, <3 x i16>, [2 x { i16, i8 }] }",
)
LAYOUTS = (
    "",
    "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    "E-p:32:32-p3:16:16-i64:32:64-f64:32:64-f80:32-v128:64:128-a:32",
    "e-p:64:64:64:32-v24:32-v96:128-v1024:256-i16:32",
)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_size_and_alignment(layout):
    text = f'target datalayout = "{layout}"\n'
    for index, type in enumerate(TYPES):
        text += f"""
define i64 @f{index}(ptr %p) {{
  %v = load {type}, ptr %p
  %slot = alloca {type}
  %end = getelementptr {type}, ptr null, i32 1
  %size = ptrtoint ptr %end to i64
  ret i64 %size
}}"""
    printed = tools.llvm("opt", "-S", text=text)
    aligns = [int(each) for each in re.findall(r"align (\d+)", printed)]
    sizes = [
        int(each)
        for each in re.findall(r"ret i64 (\d+)", tools.llvm("opt", "-S", "-passes=instsimplify", text=text))
    ]
    module = lanewise.parse(text)
    types = [function.instructions[0].type for function in module.functions]
    ours = [(module.layout.size(t), module.layout.align(t), module.layout.preferred_align(t)) for t in types]
    assert ours == list(zip(sizes, aligns[::2], aligns[1::2], strict=True))


def test_named_structs_nest_to_any_depth():
    text = "%t0 = type { i8 }\n" + "".join(f"%t{n + 1} = type {{ %t{n}, i8 }}\n" for n in range(5000))
    module = lanewise.parse(text)
    assert module.layout.size(module.types["%t5000"]) == 5001

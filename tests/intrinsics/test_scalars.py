"""A target's intrinsic without vectors goes only where the target or the consumer lacks it."""

import re

import pytest

import lanewise
from support import jit, tools

PDEP = """declare i64 @llvm.x86.bmi.pdep.64(i64, i64)
define i64 @f(i64 %x, i64 %mask) {
  %r = call i64 @llvm.x86.bmi.pdep.64(i64 %x, i64 %mask)
  ret i64 %r
}
"""
CARRY = """declare { i8, i64 } @llvm.x86.addcarry.64(i8, i64, i64)
define { i8, i64 } @whole(i64 %x) {
  %r = call { i8, i64 } @llvm.x86.addcarry.64(i8 1, i64 %x, i64 %x)
  ret { i8, i64 } %r
}
define i64 @f(i64 %x) {
  %low = call { i8, i64 } @llvm.x86.addcarry.64(i8 0, i64 %x, i64 %x)
  %carry = extractvalue { i8, i64 } %low, 0
  %high = call { i8, i64 } @llvm.x86.addcarry.64(i8 %carry, i64 1, i64 2)
  %sum = extractvalue { i8, i64 } %high, 1
  %both = call { i8, i64 } @whole(i64 %sum)
  %r = extractvalue { i8, i64 } %both, 1
  ret i64 %r
}
"""


@pytest.mark.parametrize(
    ("triple", "cpu", "keep", "stays"),
    [
        ("x86_64", "haswell", "none", True),
        ("x86_64", "haswell", "native", True),
        ("x86_64", "haswell", "spirv", False),
        ("x86_64", "nehalem", "none", False),
        ("riscv64", "", "native", False),
    ],
)
def test_who_has_it_keeps_it(triple, cpu, keep, stays):
    module = lanewise.parse(PDEP)
    module.triple, module.cpu = triple, cpu
    result = lanewise.lower(module, keep=keep)
    assert ("llvm.x86." in str(result), result.left) == (stays, [])


def test_a_struct_is_made_only_for_what_needs_it_whole():
    result = lanewise.lower(lanewise.parse(CARRY), verify_each=True)
    opcodes = [each.opcode for each in result.module.function("f").instructions]
    assert (opcodes.count("insertvalue"), opcodes.count("extractvalue")) == (0, 1)
    assert [jit.call(str(result), "f", x).value for x in (1, 1 << 63)] == [7, 9]


@pytest.mark.parametrize(
    ("result", "name", "arguments"),
    [
        ("i64", "bmi.pdep.64", "i64 i64"),
        ("i64", "bmi.pext.64", "i64 i64"),
        ("i64", "bmi.bextr.64", "i64 i64"),
        ("i64", "sse42.crc32.64.64", "i64 i64"),
        ("{i8,i64}", "subborrow.64", "i8 i64 i64"),
        ("<2xi64>", "aesni.aesenc", "<2xi64> <2xi64>"),
        ("<2xi64>", "aesni.aesdec", "<2xi64> <2xi64>"),
        ("<4xi32>", "sha256rnds2", "<4xi32> <4xi32> <4xi32>"),
    ],
)
def test_code_for_secrets_has_no_branch_and_no_table(result, name, arguments):
    """RISC-V has no conditional move, so even a select would be a branch."""
    result, *types = [re.sub(r"(\d)x", r"\1 x ", each) for each in (result, *arguments.split())]
    listed = ", ".join(f"{type} %a{at}" for at, type in enumerate(types))
    module = lanewise.parse(
        f'target triple = "riscv64"\ndeclare {result} @llvm.x86.{name}({", ".join(types)})\n'
        f"define {result} @f({listed}) {{\n"
        f"  %r = call {result} @llvm.x86.{name}({listed})\n  ret {result} %r\n}}\n",
        llvm_version=22,
    )
    text = str(lanewise.lower(module, whole_program=True))
    assert not re.findall(r"= (?:load|select) .*|llvm\.x86", text)
    assert not re.findall(r"(?m)^\tb(?:eq|ne|lt|ge|gt|le).*", tools.llvm("llc", "-mattr=+m", text=text))

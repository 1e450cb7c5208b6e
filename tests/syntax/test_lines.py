"""A line that is read without the parser gives the same instruction as with it."""

import pytest

import lanewise
from lanewise.ir import DebugInfo

MODULE = """\
%"a type" = type {{ i8 }}
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare i32 @g(i32)
define void @f(i32 %x, i32 %x.y, ptr %"the p", i32 %0) {{ {opener}
{line}
  ret void
}}
!1 = !DILocalVariable(name: "v, type: !3", type: !2)
!2 = !DIBasicType(name: "int", size: 32)
!3 = !{{}}
"""
LINES = [
    "%2 = add i32 %0, %00",
    "%r = add i32 %x,%x.y",
    '%r = add i32 %"x", %x.y, !dbg !3',
    '%r = getelementptr %"a type", ptr %"the p", i32 %x, !note !3, !dbg !3',
    "%r = call i32 @g(i32 %x), !dbg !3 ; %0",
    '%r = call i32 asm "call @g($1)", "=r,r"(i32 %x) #0, !srcloc !3',
    '%r = call i32 asm "mov %x, $0, !a", "=r,r"(i32 %0)',
    'call void asm sideeffect "ret", "r"(ptr @g)',
    'call i32 asm "", "=r"()',
    "#dbg_value(i32 %x, !1, !DIExpression(), !3)",
    "#dbg_value(i32 7, !1, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !3)",
    "#dbg_value(!DIArgList(i32 %x, i32 1, i32 %0), !1, !DIExpression(DW_OP_LLVM_arg, 2), !3)",
    '#dbg_assign(i32 %x, !1, !DIExpression(), !3, ptr %"the p", !DIExpression(), !3)',
    "call void @llvm.dbg.value(metadata i32 %x, metadata !1, metadata !DIExpression()) #0, !dbg !3",
    "tail call void @llvm.dbg.value(metadata <2 x i8> <i8 1, i8 2>, metadata !1, metadata !3), !dbg !3",
    "call void @llvm.dbg.value(metadata !DIArgList(i32 %x, i32 %0), metadata !1, metadata !3), !dbg !3",
]


def described(line, opener):
    module = lanewise.parse(MODULE.format(line=f"  {line}", opener=opener))
    *_, instruction, _ = module.functions[0].instructions
    found = [instruction.opcode, instruction.callee, instruction.ref, repr(instruction.metadata)]
    if instruction.opcode != "debug":
        return [*found, [(each.type.text, each.ref) for each in instruction.operands]]
    record = DebugInfo(module).record(instruction)
    locations = [(each.type.text, each.ref) for each in DebugInfo(module).locations(instruction)]
    return [
        *found,
        locations,
        record.kind,
        str(record.value),
        record.variable,
        record.operations,
        record.fragment,
    ]


@pytest.mark.parametrize("line", LINES)
def test_a_line_means_what_the_parser_says(line):
    # An instruction on the line of the brace sends the whole body to the parser.
    assert described(line, "") == described(line, "fence seq_cst")


@pytest.mark.parametrize("gap", ["", "!7 = !{}\n"])
def test_a_variables_size_is_found_among_many_nodes(gap):
    nodes = "".join(f"!{n} = !{{}}\n" for n in range(10, 400))
    text = MODULE.format(line=f"  {LINES[9]}", opener="").replace("!2 = ", f"{gap}{nodes}!2 = ")
    module = lanewise.parse(text)
    debug = DebugInfo(module)
    assert debug.described_bits(debug.record(module.functions[0].instructions[0])) == 32


def test_assembly_that_shares_a_line_with_a_node_still_names_its_function():
    text = """\
define internal <2 x i8> @f(<2 x i8> %v) {
  ret <2 x i8> %v
}
!0 = !{}
!1 = !{} module asm "jmp f"
!2 = !{}
!3 = !{}
"""
    assert not lanewise.lower(lanewise.parse(text)).split_signatures
    assert lanewise.lower(lanewise.parse(text.replace("jmp f", "nop"))).split_signatures

"""Text that no LLVM prints, which each of the reader's shortcuts must still get right."""

import pytest

import lanewise
from lanewise.ir import I8, integer
from support import tools

COPY = "%v = load <2 x i8>, ptr %p\n  store <2 x i8> %v, ptr %q"
DIGITS = "9" * 5000


def function(code, header=""):
    return f"define void @f(ptr %p, ptr %q{header}) {{\n  {code}\n  ret void\n}}\n"


def lowered(text):
    return str(lanewise.lower(lanewise.parse(text)))


@pytest.mark.parametrize(
    "text",
    [
        function(COPY).replace("ptr %", "ptr%"),
        function(COPY + ",!nontemporal !0") + "!0 = !{i32 1}\n",
        function(COPY + ', !alias.scope !{!{!"a;b", !{!"c"}}}'),
        function(COPY + ",\t!nontemporal ! 0") + "! ; one\n0 = !{i32 1}\n",
        function(f'; "\n  call void asm "\n}}\n@g = ", ""()\n  {COPY}'),
        function(f'call void @f(ptr %p, ptr %q) "a\n  br label %b\nb:\n  fence seq_cst ;"\n  {COPY}'),
        function('%v = load <2 x i8>, ptr %"p"store <2 x i8> %v, ptr %q'),
        function(COPY).replace("<2", "<" + "0" * 18 + "2"),
        function(COPY.replace("2 x", "u0x2 x") + ", align u0x1"),
        function(COPY.replace("%v =", '%"" =').replace("%v", "%1")),
        function(f'br label %"1a"\n1a:\n  {COPY}'),
        function(COPY).replace("\n ", "\0"),
        '%"A" = type { %"B" }\n%B = type { <2 x i8> }\n@g = external global %A\n'
        + function(COPY)
        + "declare void @h(ptr sret(%A))",
        function(COPY) + "declare !type !0 { i8, i8 } @h(<2 x i8>)\n!0 = !{}\n",
        function(COPY) + '@g = constant [1 x i8] c "a"\n',
        "%T = type <2 x i8> ; %T = type {\n" + function(COPY.replace("<2 x i8>", "%T")),
    ],
)
def test_legal_text_is_lowered(text):
    assert tools.rejection(text) == ""
    assert str(lanewise.run(lanewise.parse(text), "verify")) == text
    output = lowered(text)
    assert output.count("store i8") == 2
    assert "*" not in output
    assert tools.rejection(output) == ""


def test_a_constant_in_place_of_a_name_does_not_join_its_neighbours():
    lane = "%x = extractelement <2 x i8> <i8 1, i8 2>, i32 1"
    text = function(
        f'{lane}\n  store volatile i8%x, ptr %p\n  %y = zext i8%"x"to i16\n  store i16 %y, ptr %q'
    )
    output = str(lanewise.run(lanewise.parse(text), "scalarizer"))
    assert "i8 2, ptr" in output
    assert "i8 2 to" in output


def test_a_rewritten_variable_does_not_join_what_follows():
    assert "align 2 define" in lowered("@g = global <2 x i8> <i8 1, i8 2>" + function(""))


def test_a_string_over_several_lines_defines_no_node():
    text = '!0 = !{!"\n!2 = !{i8 0}\n"}\n!1 = !{}\n!2 = !{i8 1}\n!3 = !{}\n'
    assert lanewise.parse(text).metadata_node("!2").operands == (integer(I8, 1),)


def test_a_vector_in_a_comment_or_name_is_no_vector():
    text = 'declare void @llvm.donothing() ; <2 x i8>\ndeclare void @"llvm.<2 x i8>"()\n'
    assert lowered(text) == text


@pytest.mark.parametrize("dead", ["add i8 1, 2", "zext i8 1 to i16", "fneg double 0x400000000000000A"])
def test_an_instruction_that_touches_a_number_is_not_lost_with_it(dead):
    with pytest.raises(lanewise.InputError, match="store"):
        lanewise.run(lanewise.parse(function(f"%dead = {dead}store i8 0, ptr %p")), "dce")


def test_a_function_with_an_empty_name_is_called_by_its_number():
    same = 'define internal <2 x i8> @""(<2 x i8> %a) {\n  ret <2 x i8> %a\n}\n'
    output = lowered("@0 = global i8 0\n" + same * 2 + function("call <2 x i8> @2(<2 x i8> <i8 3, i8 4>)"))
    assert "@2(i8 3, i8 4)" in output
    assert tools.rejection(output) == ""


def test_a_line_of_metadata_hides_no_other_entity():
    module = lanewise.parse('target triple = ""\n!0 = !{} target datalayout = "E"\n!1 = !{}\n')
    assert module.layout.big_endian
    named = 'define internal void @h(<2 x i8> %a) {\n  ret void\n}\n!0 = !{} module asm "call h"\n!1 = !{}\n'
    assert lowered(named) == named


def test_inline_asm_names_no_callee():
    module = lanewise.parse(function('%x = call i8 asm "@llvm.ctpop.i8(", "=r"()'))
    assert module.functions[0].instructions[0].outline.callee == ""


def test_a_sign_of_two_words_may_be_spaced_in_any_way():
    assert lanewise.parse(function("%x = trunc ; note\n\tnuw i8 1 to i1")).dialect.version == 19


@pytest.mark.parametrize(
    "text",
    [
        function(COPY.replace("%v", "%" + DIGITS)),
        function(COPY, f", i8 %{DIGITS}, i8"),
        function(COPY) + f"!{DIGITS} = !{{}}\n",
    ],
    ids=["instruction", "argument", "node"],
)
def test_a_name_may_be_a_number_of_any_length(text):
    assert lowered(text).count("store i8") == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@a = alias i8, private @a", "'private' is not a constant"),
        ("@a = global i8 0, align(x)", "expected a number"),
        ("declare <2 x i8> @f(ptr align(4, 4))", "expected '[)]'"),
        ("@a = global i8 0, align=x", "expected a number"),
        ("define internal <2 x i8> @f() {\n  ret void\n}", "this returns void"),
        ("define internal <2 x i7> @f(<2 x i8> %a) {\n  ret <2 x i8> %a\n}", "this returns <2 x i8>"),
    ],
)
def test_invalid_input_is_not_taken_for_an_internal_error(text, message):
    with pytest.raises(lanewise.InputError, match=message):
        lowered(text)

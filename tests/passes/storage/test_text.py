"""What is written for named types and variables, and the account of the vectors that stay."""

import re

import pytest

import lanewise
from support import tools


def lowered(text, **options):
    result = lanewise.lower(lanewise.parse(text), verify_each=True, **options)
    return str(result), [(each.line, each.function, each.reason) for each in result.left]


def test_what_holds_no_vector_is_written_as_it_was():
    lines = [
        "%Plain   = type {i8,i32} ; one",
        '@text = constant [9 x i8]   c"<2 x i8>!"',
        "@other = global   %Plain zeroinitializer ; two",
        "define  void @f( ) {ret  void}",
    ]
    changing = ["%S = type { <2 x i8> }", "@v = global %S zeroinitializer ; three"]
    output, left = lowered("\r\n".join([lines[0], *changing, *lines[1:], ""]))
    new = ["", "%S.scalar = type { [2 x i8] }", "", "@v = global %S.scalar zeroinitializer, align 8 ; three"]
    assert (output, left) == ("\r\n".join([lines[0], *new, *lines[1:], ""]), [])


def test_lowering_twice_changes_nothing_more():
    once = lowered("%S = type { i8, <2 x i32> }\n@g = global %S zeroinitializer\ndeclare void @f(%S)\n")[0]
    assert lowered(once)[0] == once


def test_a_numbered_type_goes_although_a_local_has_its_number():
    text = "%0 = type { <2 x i8> }\n%1 = type { i8 }\n@g = global %1 zeroinitializer\n"
    text += "define i8* @f(i8*) {\n  %2 = bitcast i8* %0 to %0*\n  %3 = getelementptr %0, %0* %2, i32 1\n"
    output, left = lowered(text + "  %4 = bitcast %0* %3 to i8*\n  ret i8* %4\n}\n")
    assert ("<2 x" in output, left, tools.rejection(output, 14)) == (False, [], "")


def test_a_type_alias_goes():
    output, left = lowered("%V = type <2 x i8>\n@g = global %V <i8 1, i8 2>\n")
    assert (output, left) == ("@g = global [2 x i8] [i8 1, i8 2], align 2\n", [])


def test_a_declaration_can_go_from_where_types_are_added():
    text = "%S = type { <2 x i8> }\n; Function Attrs: none\ndeclare <2 x i8> @llvm.ctpop.v2i8(<2 x i8>)\n"
    output, _ = lowered(text + "@g = global %S zeroinitializer\n")
    assert ("<2 x" in output, tools.rejection(output)) == (False, "")


def test_structs_nest_to_any_depth():
    depth = 3000
    lines = ["%T0 = type { <2 x i8> }", *[f"%T{n + 1} = type {{ i8, %T{n} }}" for n in range(depth)]]
    output, left = lowered("\n".join([*lines, f"@g = global %T{depth} zeroinitializer", ""]))
    assert (output.count(".scalar = type"), "<2 x" in output, left) == (depth + 1, False, [])


def test_an_unknown_layout_changes_no_type():
    text = 'target triple = "mystery-unknown-none"\n@g = global <2 x i8> zeroinitializer\n'
    assert lowered(text) == (text, [(2, "g", "the data layout is unknown")])


def test_a_built_in_variable_keeps_its_type():
    text = "@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>\n"
    output, left = lowered(text)
    assert output == text
    assert [reason for _, _, reason in left] == ["the variable's type is part of an interface"]


def test_an_appending_variable_keeps_its_type():
    text = "@g = appending global [1 x <2 x i8>] zeroinitializer\n"
    assert lowered(text) == (text, [(1, "g", "the variable's type is part of an interface")])


def test_a_vector_in_a_target_type_is_listed():
    text = '%S = type { <4 x float> }\n@g = external global target("a", %S, 1)\n'
    text += 'declare void @f(target("b", <2 x i8>))\n'
    output, left = lowered(text)
    assert (output, [line for line, _, _ in left]) == (text, [2, 3, 1])


def test_a_second_run_that_keeps_other_vectors_has_its_own_stand_ins():
    module = lanewise.parse(
        "%S = type { i8, <4 x i32>, <5 x i32> }\n@g = global %S zeroinitializer\n"
        "define i64 @f() noinline optnone {\n  %p = getelementptr %S, ptr null, i32 0, i32 2\n"
        "  %n = ptrtoint ptr %p to i64\n  ret i64 %n\n}\n"
    )
    lanewise.run(module, "lower-storage")
    lanewise.lower(module, keep="spirv")
    assert "ret i64 32" in tools.llvm("opt", "-S", "-O1", text=str(module).replace("optnone", ""))


def test_a_swifterror_pointer_is_never_cast():
    text = """%E = type { <2 x i8> }
define internal void @g(%E** swifterror %e) {
  store %E* null, %E** %e
  ret void
}
define %E* @f() {
  %e = alloca swifterror %E*
  call void @g(%E** swifterror %e)
  %v = load %E*, %E** %e
  ret %E* %v
}
"""
    output, left = lowered(text, whole_program=True)
    assert tools.rejection(output, 14) == ""
    assert (2, "g", "a swifterror argument cannot be cast") in left


def test_padding_that_depends_on_the_target_needs_one():
    text = "@g = global { i8, i64, <4 x i32> } zeroinitializer\n"
    output, left = lowered(text)
    assert (output, ["names none" in reason for _, _, reason in left]) == (text, [True])
    assert "{ i8, i64, [4 x i32] }" in lowered('target triple = "x86_64"\n' + text)[0]


def test_kept_vectors_stay_in_a_type_that_changes():
    output, left = lowered("@g = global { i8, <4 x i16>, <5 x i16> } zeroinitializer\n", keep="spirv")
    assert (output, left) == ("@g = global { i8, <4 x i16>, [8 x i16] } zeroinitializer, align 16\n", [])


HIDDEN = """%Inner = type { <2 x i8> }
%Outer = type { i8, %Inner }
declare %Outer @get()
define void @f(ptr %callee, ptr %p) {
  %o = call %Outer @get()
  call void %callee(ptr byval(%Outer) %p)
  store volatile %Outer %o, ptr %p
  ret void
}
!hints = !{!0}
!0 = !{<4 x float> undef, i32 0}
"""


def test_a_vector_behind_a_name_is_listed():
    output, left = lowered(HIDDEN)
    assert output == HIDDEN
    expected = {
        3: "declaration",
        5: "the function that it calls",
        6: "indirect call",
        7: "volatile",
        11: "metadata",
        1: "names this type",
    }
    assert [line for line, _, _ in left] == list(expected)
    assert all(expected[line] in reason for line, _, reason in left), left


@pytest.mark.parametrize("passes", ("lower-storage", "lower-signatures<whole-program>", "lower"))
def test_a_part_of_the_corpus_stays_valid_and_is_accounted_for(passes):
    files = [(path, versions) for path, versions in tools.corpus_index() if versions]
    vector = re.compile(r"<(vscale x )?\d+ x ")
    texts = [(path.read_text(errors="surrogateescape"), versions[0]) for path, versions in files]
    chosen = [(text, version) for text, version in texts if re.search(rf"(?m)^[%@].*{vector.pattern}", text)]
    assert len(chosen) > 20
    for text, version in [each for each in chosen if len(each[0]) < 30000]:
        module = lanewise.parse(text)
        result = (
            lanewise.lower(module, whole_program=True) if passes == "lower" else lanewise.run(module, passes)
        )
        assert tools.rejection(str(result), version) == ""
        if passes == "lower":
            assert bool(result.left) == bool(vector.search(re.sub(r'"[^"]*"|;.*', "", str(result))))

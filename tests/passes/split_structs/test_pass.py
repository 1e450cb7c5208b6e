"""What the pass promises besides right answers: all or nothing, bounded output, and no needless reading."""

import pytest

import lanewise
from support import tools
from support.programs import large_structs


def split(text):
    return lanewise.run(lanewise.parse(text), "split-structs,verify")


def function(*lines, before=""):
    return before + "\ndefine void @f(ptr %in) {\n  " + "\n  ".join(lines) + "\n  ret void\n}\n"


def test_a_late_obstacle_leaves_the_text_as_it_was():
    text = function(
        "%s = alloca %S",
        "%good = getelementptr %S, ptr %s, i32 0, i32 2",
        "store i32 1, ptr %good",
        "%bad = getelementptr %S, ptr %s, i32 0, i32 1",
        "store i64 1, ptr %bad",
        before="%S = type { i32, float, i32 }",
    )
    result = split(text)
    assert str(result) == text
    assert not result.counts
    assert [(remark.instruction, remark.line) for remark in result.remarks] == [("store i64 1, ptr %bad", 7)]


@pytest.mark.parametrize(
    ("before", "type", "reason"),
    [
        ("%O = type opaque", "{ i32, %O }", "no fixed size"),
        ('target triple = "unheard-of"', "{ i32, float }", "data layout is not known"),
        ("", f"{{ i8, [{2**62} x float] }}", "too large"),
        ("", "{ " + ", ".join(f"i{bits}" for bits in range(1, 70)) + " }", "more than 64 base types"),
    ],
)
def test_a_type_that_cannot_be_taken_apart_stays(before, type, reason):
    text = function(f"%s = alloca {type}", before=before)
    result = lanewise.run(lanewise.parse(text), "split-structs")
    assert str(result) == text
    assert reason in result.remarks[0].reason


def test_numbered_types_and_values_give_valid_names():
    output = str(
        split(function("%1 = alloca %0", "store i32 1, ptr %1", before="%0 = type { i32, float, i32 }"))
    )
    assert '%v1.i = alloca %"0.i.split"' in output
    assert tools.rejection(output, 15) == ""


def test_a_volatile_access_moves_whole():
    lines = [
        "%s = alloca { i32, float }",
        "%p = getelementptr i8, ptr %s, i64 4",
        "store volatile i32 1, ptr %p",
    ]
    assert "store volatile i32 1, ptr %s.f, align 4" in str(split(function(*lines)))


def test_optnone_is_left_alone():
    text = function("%s = alloca { i32, float }").replace(") {", ") noinline optnone {")
    assert str(split(text)) == text


def test_a_body_without_a_struct_alloca_is_not_read():
    module = lanewise.parse(
        function("%a = alloca [4 x <2 x float>]", "%allocated = alloca ptr", "this is no IR")
    )
    assert not lanewise.run(module, "split-structs").remarks


@pytest.mark.parametrize(
    "spelling",
    ["alloca{i32,float}", "alloca\n[2 x\t%S]", "alloca ; i32\n%S", "alloca [2 x <{i32,float}>]", "alloca %A"],
)
def test_every_spelling_of_a_struct_alloca_is_found(spelling):
    types = "%S = type { i32, float }\n%A = type [2 x %S]"
    assert split(function(f"%s = {spelling}", before=types)).counts == {"structs split": 1}


@pytest.mark.parametrize("make", large_structs.GROWING)
def test_output_grows_no_faster_than_input(make):
    text = make(1200)
    result = split(text)
    assert result.counts and not result.remarks
    assert len(str(result)) < 6 * len(text)
    assert tools.rejection(str(result)) == ""


def test_a_huge_array_is_filled_by_one_call_a_piece():
    output = str(split(large_structs.huge_array(10**9)))
    assert output.count("call void @llvm.memset") == 4
    assert "i8 1, i64 4000000000," in output
    assert "i8 1, i64 3999999996," in output
    assert len(output.splitlines()) < 30


@pytest.mark.parametrize(
    "access",
    [
        "%v = load [100000 x { i32, float }], ptr %s",
        "call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %in, i64 800000, i1 0)",
    ],
)
def test_a_huge_array_that_is_copied_stays(access):
    text = function("%s = alloca [100000 x { i32, float }]", access)
    result = split(text)
    assert str(result) == text
    assert "more than 64 parts" in result.remarks[0].reason


def test_lower_says_where_an_address_escapes():
    lines = ["%s = alloca { i32, float }", "call void @use(ptr nonnull %s)"]
    text = function(*lines, before="declare void @use(ptr)")
    (remark,) = lanewise.lower(lanewise.parse(text)).remarks
    assert (remark.reason, remark.instruction) == ("%s stays whole: its address escapes", lines[1])
    assert text.splitlines()[remark.line - 1].strip() == lines[1]


@pytest.mark.parametrize(
    "line",
    [
        "; call void @use(ptr %s)",
        "call void @use(ptr %in) ; , ptr %s)",
        "call void @llvm.lifetime.start.p0(i64 8, ptr %s)",
        "call void @use(ptr %in) store i32 1, ptr %s, align 4",
    ],
)
def test_lower_takes_nothing_else_for_an_escape(line):
    text = function("%s = alloca { i32, float }", line, before="declare void @use(ptr)")
    assert lanewise.lower(lanewise.parse(text)).counts["structs split"] == 1


def test_an_expanding_load_is_taken_to_step_by_whole_elements():
    call = "%v = call <4 x i24> @llvm.masked.expandload.v4i24(ptr %s, <4 x i1> %on, <4 x i24> undef)"
    for words, counts in ((3, {}), (4, {"structs split": 1})):
        lines = [f"%s = alloca {{ [{words} x i32], float }}", "%on = load <4 x i1>, ptr %in", call]
        assert split(function(*lines)).counts == counts


@pytest.mark.parametrize(("edges", "counts"), [(256, {"structs split": 1}), (257, {})])
def test_a_phi_with_very_many_edges_is_not_followed(edges, counts):
    cases = " ".join(f"i32 {number}, label %join" for number in range(1, edges))
    text = function(
        "entry: %s = alloca { i32, float }",
        "%n = load i32, ptr %in",
        f"switch i32 %n, label %join [ {cases} ]",
        "join: %p = phi ptr " + ", ".join(["[ %s, %entry ]"] * edges),
        "store i32 1, ptr %p",
    )
    assert split(text).counts == counts

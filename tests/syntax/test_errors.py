"""Bad text gets one error, at the right place."""

import pytest

import lanewise
from lanewise.ir.errors import MAX_LANES, MAX_NESTING

WHOLE = """\
@g = global i32 1

define <2 x i32> @f(<2 x i32> %a) #0 {
  %b = call <2 x i32> @h(<2 x i32> %a), !annotation !0
  ret <2 x i32> %b
}

declare <2 x i32> @h(<2 x i32>)

attributes #0 = { nounwind }

!0 = !{!1}
!1 = !{!"end"}
"""


def function(*lines):
    return (
        "define void @f(<2 x i32> %a, i32 %x, ptr %p) {\n"
        + "".join(f"  {each}\n" for each in lines)
        + "  ret void\n}\n"
    )


def error(text, passes="scalarizer<load-store>"):
    with pytest.raises(lanewise.InputError) as raised:
        lanewise.run(lanewise.parse(text, path="in.ll"), passes)
    return raised.value


@pytest.mark.parametrize(
    ("line", "at", "message"),
    [
        ("%b = add <2 x i32> %a, %nothing", "%nothing", "%nothing is not defined"),
        ("%b = add <2 x i32> %a, %x", "%x", "%x has type i32, but is used as <2 x i32>"),
        ("%b = fadd <2 x i32> %a, %a", "fadd", "invalid operands for fadd"),
        ("%b = zext <2 x i32> %a to <2 x i8>", "zext", "cannot zext"),
        ("%b = add <2 x i32> %a, <i32 1>", "<i32 1>", "has 2 members, not 1"),
        ("%b = add <2 x i32> %a, <i32 1, i8 2>", "i8", "expected i32, but found i8"),
        ("%b = add <2 x i32> %a %a", " %a", "expected ','"),
        ("%b = add <2 x i32> %a, %a extra", "extra", "unexpected 'extra'"),
        ("%b = frobnicate <2 x i32> %a", "frobnicate", "expected an instruction"),
        ("%b = load <2 x %T>, ptr %p", "%T", "%T is not defined"),
        ("%b = load <2 x i32>, ptr @nowhere", "@nowhere", "@nowhere is not defined"),
        ("%b = load <2 x i32>, ptr %p, align 3", "3", "power of two"),
        ("%a = add <2 x i32> %a, %a", "%a =", "%a is defined twice"),
        ("%b = shufflevector <2 x i32> %a, <2 x i32> %a, <1 x i32> <i32 4>", "%b", "below 4"),
        (f"%b = load <{MAX_LANES + 1} x i8>, ptr %p", "<", f"limit of {MAX_LANES}"),
    ],
)
def test_a_fault_in_code_that_a_pass_reads(line, at, message):
    found = error(function("%fine = add i32 %x, 1", line))
    column = 3 + line.rindex(at) + at.startswith(" ")
    assert (found.line, found.column) == (3, column)
    assert message in found.message
    assert str(found).splitlines() == [
        f"in.ll:3:{column}: error: {found.message}",
        f"  {line}",
        " " * (column - 1) + "^",
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["%b = add i32 %c, 1", "%c = add i32 %x, 1"], "not defined on every path"),
        (["br label %next", "next:", "%b = phi i32 [ 1, %next ]"], "entries for"),
        (
            ["br i1 true, label %n, label %n", "n:", "%b = phi i32 [ 1, %0 ], [ 2, %0 ]"],
            "two different values",
        ),
        (["br label %n", "n:", "%b = add i32 1, 1", "%c = phi i32 [ 1, %0 ]"], "only PHIs may come before"),
        (["br label %0", "n:"], "entry block"),
        (["ret i32 %x"], "returns i32 from a function that returns void"),
        (["%b = add i32 %x, 1", "next:"], "has no terminator"),
        (["br label %x"], "%x has type i32, but is used as label"),
        (["%b = add i64 %x, 1"], "is used as i64"),
        (["call void @f(i32 1), !dbg !4"], "!4 is not defined"),
        (
            [
                "br i1 true, label %l, label %j",
                "l:",
                "%b = add i32 1, 1",
                "br label %j",
                "j:",
                "store i32 %b, ptr %p",
            ],
            "every path",
        ),
    ],
)
def test_verify_finds_what_other_passes_need_not_read(lines, message):
    assert message in error(function(*lines), "verify").message


def test_a_value_that_defines_itself_is_refused():
    lines = ["%v = insertelement <2 x i32> %a, i32 %e, i32 0", "%e = extractelement <2 x i32> %v, i32 0"]
    assert "%e is defined by itself" in error(function(*lines, "store i32 %e, ptr %p")).message


def test_a_file_that_is_cut_anywhere_after_its_first_function_starts_is_refused():
    assert lanewise.parse(WHOLE).functions
    for end in range(WHOLE.index("define") + 1, len(WHOLE.rstrip())):
        assert error(WHOLE[:end], "").line <= WHOLE[:end].count("\n") + 1


@pytest.mark.parametrize("text", ["hello, world", "#include <stdio.h>\n", "\x7fELF\0\0", '{"json": 1}'])
def test_other_files_are_not_ir(text):
    assert "not LLVM IR" in error(text).message


@pytest.mark.parametrize(("opener", "closer"), [("[1 x ", "]"), ("{ ", " }"), ("", "*")])
def test_nesting_has_a_limit(opener, closer):
    def nested(depth):
        return f"@g = external global {opener * depth}i8{closer * depth}\n"

    assert lanewise.parse(nested(MAX_NESTING - 1)).symbols["@g"].definition.kind == "global"
    assert f"more than {MAX_NESTING} levels" in error(nested(100_000)).message


def test_constants_nest_to_the_same_limit():
    text = "@g = global i64 " + "add (i64 1, i64 " * 5000 + "1" + ")" * 5000
    assert f"more than {MAX_NESTING} levels" in error(text).message


def test_a_long_line_is_shown_around_the_fault():
    text = "@g = global [3000 x i8] [" + "i8 0, " * 2000 + "i9 0]"
    shown, caret = str(error(text)).splitlines()[1:]
    assert len(shown) < 200
    assert shown[len(caret) - 1 :].startswith("i9")


@pytest.mark.parametrize(
    "line",
    [
        "%b = insertelement <2 x i32> %a, i32 %, i32 0",
        "%b = add <2 x i32> %a, %",
        "%b = call <2 x i32> % (<2 x i32> %a)",
        "% = add <2 x i32> %a, %a",
    ],
)
def test_a_sigil_alone_is_no_name(line):
    with pytest.raises(lanewise.InputError) as caught:
        lanewise.lower(lanewise.parse(function(line)), verify_each=True)
    assert caught.value.line == 2

"""Any legal layout of a text gives the same result, and what no pass changed comes out as it went in."""

import random
import re

import pytest

import lanewise
from lanewise.syntax.scan.tokens import tokenize
from support import tools

CLEAN = """\
target datalayout = "e-i64:64"

%pair = type { i32, <2 x i32> }

@text = constant [22 x i8] c"define } ; %x /* @y {\\0A"

define i32 @first(ptr %p, i32 %x) personality ptr @personality {
entry:
  %field = getelementptr %pair, ptr %p, i64 0, i32 1
  %v = load <2 x i32>, ptr %field, align 8, !nontemporal !1
  %old = atomicrmw volatile add ptr %p, i32 1 seq_cst
  store i64 add (i64 ptrtoint (ptr @text to i64), i64 1), ptr %p
  %sum = add nsw <2 x i32> %v, <i32 1, i32 -2>
  %lane = extractelement <2 x i32> %sum, i32 1
  switch i32 %lane, label %done [
    i32 0, label %cleanup
  ]

cleanup:
  %got = invoke i32 asm unwind "mov $1, %eax ; }", "=r,r"(i32 %lane)
          to label %done unwind label %pad

pad:
  %caught = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %caught

done:
  %r = tail call i32 @second(i32 %lane)
  ret i32 %r
}

define i32 @second(i32 %x) #0 {
  ret i32 %x
}

declare i32 @personality(...)

attributes #0 = { nounwind "key"="value" }

!0 = !{}
!1 = !{i32 1}
!2 = !{!"a ; b"}
"""


def scalarized(text):
    return str(lanewise.run(lanewise.parse(text), "scalarizer<load-store>", verify_each=True))


def words(text):
    """The tokens, whatever the spacing and quoting."""
    plain = re.sub(r'([%@])"(\w+)"', r"\1\2", re.sub(r"/\* note \*/", "", text))
    return [
        part
        for token in tokenize(plain)
        for part in (tokenize(token.replace("<", "< ", 1)) if token[0] == "<" else [token])
    ]


def respaced(separators):
    return "".join(token + next(separators) for token in words(CLEAN))


def forever(choose):
    while True:
        yield choose()


LAYOUTS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("]\n", "]\r\n").replace("1\n", "1\r\n"),
    "tabs": CLEAN.replace("\n  ", "\n\t"),
    "no indentation": re.sub(r"\n +", "\n", CLEAN),
    "indented": CLEAN.replace("\n", "\n    "),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "no final newline": CLEAN.rstrip(),
    "comments": CLEAN.replace("\n", ' ; %z = add } " define @w\n'),
    "comment lines": CLEAN.replace("\n", "\n; ret void { %q\n"),
    "block comments": CLEAN.replace(", i32", ", /* note */ i32"),
    "quoted names": re.sub(r"%(sum|lane|done|pair)\b", r'%"\1"', CLEAN).replace("@second", '@"second"'),
    "one line": respaced(forever(lambda: " ")),
    "one token a line": respaced(forever(lambda: "\n")),
}
for seed in range(8):
    choice = random.Random(seed).choice
    LAYOUTS[f"random {seed}"] = respaced(
        forever(lambda choice=choice: choice([" "] * 9 + ["\n", "\n  ", " ; }\n"]))
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_result_does_not_depend_on_layout(layout):
    expected = words(scalarized(CLEAN))
    assert "%sum.i1" in expected
    assert words(scalarized(LAYOUTS[layout])) == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_legal_before_and_after(layout):
    assert tools.rejection(LAYOUTS[layout]) == tools.rejection(scalarized(LAYOUTS[layout])) == ""


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reading_changes_nothing(layout):
    assert str(lanewise.run(lanewise.parse(LAYOUTS[layout]), "verify")) == LAYOUTS[layout]


@pytest.mark.parametrize("layout", ["crlf", "tabs", "comments", "comment lines", "quoted names"])
def test_unchanged_lines_of_a_changed_function_are_kept(layout):
    text = LAYOUTS[layout]
    untouched = [
        line for line in text.splitlines(keepends=True) if not re.search("<2 x i32>.*%|lane|label|]", line)
    ]
    assert set(untouched) <= set(scalarized(text).splitlines(keepends=True))


def test_new_lines_end_like_the_old():
    output = scalarized(LAYOUTS["crlf"])
    assert output.count("\n") == output.count("\r\n")


@pytest.mark.parametrize("layout", ["crlf", "mixed line ends"])
def test_line_ends_add_no_lines(layout):
    mostly_crlf = LAYOUTS[layout].replace("{\n", "{\r\n")
    assert scalarized(mostly_crlf).splitlines() == scalarized(CLEAN).splitlines()


def test_bytes_that_are_not_utf8_survive(tmp_path):
    path = tmp_path / "latin.ll"
    path.write_bytes(data := b'; caf\xe9\n@"\xff" = constant [2 x i8] c"\r\xfe"\n')
    module = lanewise.load(path)
    lanewise.run(module, "verify")
    assert str(module).encode("utf-8", "surrogateescape") == data


def test_a_string_may_span_lines():
    text = 'define void @f() {\n  call void asm "a\n}\n@g = b\n", ""()\n  ret void\n}\n'
    module = lanewise.parse(text)
    assert [each.opcode for each in module.functions[0].instructions] == ["call", "ret"]
    assert list(module.symbols) == ["@f"]


def test_a_local_may_share_a_types_name():
    text = """
%0 = type { i8, i8 }
define ptr @f(ptr %0, <2 x i64> %1) {
  %3 = add <2 x i64> %1, %1
  %4 = extractelement <2 x i64> %3, i32 1
  %5 = getelementptr %0, ptr %0, i64 %4
  ret ptr %5
}
"""
    assert "%3 = getelementptr %0, ptr %0, i64 %v3.i1" in scalarized(text)


def test_a_function_that_no_pass_needs_is_not_read():
    text = CLEAN + "define void @broken() {\n  this is no instruction\n}\n"
    assert "this is no instruction" in str(lanewise.lower(lanewise.parse(text)))

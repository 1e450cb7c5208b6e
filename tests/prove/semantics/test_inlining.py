"""A callee that the rewrite has inlined is followed."""

import pytest

import lanewise
from support.proving import module, verdict

CALLER = "%a = call i8 @g(i8 %x) ;; %r = call i8 @g(i8 %a) ;; ret i8 %r"
CALLEE = """define {} i8 @g(i8 %y) {{
  %slot = alloca i8
  store i8 %y, ptr %slot
  %v = load i8, ptr %slot
  %r = add i8 %v, 3
  ret i8 %r
}}"""


@pytest.mark.parametrize(
    ("linkage", "total", "status"),
    [
        ("internal", 6, "proved"),
        ("linkonce_odr", 6, "proved"),
        ("weak", 6, "undecided"),
        ("internal", 3, "undecided"),
    ],
)
def test_only_a_settled_definition_is_followed(linkage, total, status):
    after = f"%r = add i8 %x, {total} ;; ret i8 %r"
    assert verdict("i8 (i8 %x)", CALLER, after, CALLEE.format(linkage)).status == status


def test_the_module_is_left_as_it_was():
    before, after = (module("i8 (i8 %x)", each, CALLEE.format("")) for each in (CALLER, "ret i8 %x"))
    text = str(before)
    lanewise.verify(before, after)
    assert str(before) == text

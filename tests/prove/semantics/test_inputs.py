"""What may be assumed of inputs, and `freeze` as it is spelled before LLVM 10."""

# ruff: noqa: E501

import json

import pytest

import lanewise
from support.proving import verdict

STORE, LOAD = "store volatile i8 %x, ptr %s", "%r = load volatile i8, ptr %s, !lanewise.freeze !{}"


@pytest.mark.parametrize(
    ("body", "is_freeze"),
    [
        (f"{STORE} ;; {LOAD}", True),
        (f"{STORE} ;; {LOAD.replace('%r', '%q')} ;; {STORE} ;; {LOAD}", True),
        (f"{STORE} ;; %r = load volatile i8, ptr %s", False),
        (f"{STORE} ;; {LOAD} ;; %other = load i8, ptr %s", False),
        (f"{STORE} ;; {STORE} ;; {LOAD}", False),
        (f"{LOAD} ;; {STORE}", False),
        (f"{STORE}, align 8 ;; {LOAD}", False),
        (f"{STORE} ;; {LOAD}".replace("%s", "%p"), False),
    ],
)
def test_only_the_exact_idiom_is_a_freeze(body, is_freeze):
    frozen, spelled = "%r = freeze i8 %x ;; ret i8 %r", f"%s = alloca i8 ;; {body} ;; ret i8 %r"
    assert (verdict("i8 (i8 %x, ptr %p)", frozen, spelled).status == "proved") is is_freeze


CALL = "call void @g() ;; "
WITHOUT_POISON = {
    "an argument": ("%r = freeze i8 %x ;; ret i8 %r", "ret i8 %x", "proved"),
    "memory on entry": ("%v = load i8, ptr %p ;; %r = freeze i8 %v ;; ret i8 %r", "", "proved"),
    "memory after a call": (CALL + "%v = load i8, ptr %p ;; %r = freeze i8 %v ;; ret i8 %r", "", "proved"),
    "the result of a call": ("%v = call i8 @h() ;; %r = freeze i8 %v ;; ret i8 %r", "", "wrong"),
    "what the function stored": (
        "%w = add nuw i8 %x, 1 ;; store i8 %w, ptr %p ;; %v = load i8, ptr %p ;; %r = freeze i8 %v ;; ret i8 %r",
        "",
        "wrong",
    ),
}


@pytest.mark.parametrize("case", WITHOUT_POISON)
def test_no_poison_covers_arguments_and_memory(case):
    before, after, status = WITHOUT_POISON[case]
    pair = "i8 (i8 noundef %y, i8 %x, ptr %p)", before, after or before.replace("ret i8 %r", "ret i8 %v")
    around = "declare void @g()\ndeclare i8 @h()"
    assert verdict(*pair, around).status == "wrong"
    assert verdict(*pair, around, assume="no-undef,no-poison").status == status


def test_a_verdict_says_what_was_assumed():
    found = verdict(
        "i8 (i8 %x)", "ret i8 %x", "%r = or i8 %x, 0 ;; ret i8 %r", assume=["no-poison", "no-undef"]
    )
    assert str(found) == "@f: proved, assuming no-undef and no-poison"
    assert json.loads(json.dumps(found.as_json()))["assumed"] == ["no-undef", "no-poison"]
    with pytest.raises(lanewise.Error, match="cannot assume 'no-nan'"):
        verdict("i8 (i8 %x)", "ret i8 %x", "ret i8 %x", assume="no-nan")

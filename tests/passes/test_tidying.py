"""Each rule of `tidy` is proved, beside a case that is just out of its reach."""

import random

import pytest

import lanewise
from support.programs.narrow import X86
from support.proving import proved

pytestmark = pytest.mark.usefixtures("solver")


def function(body, name="f"):
    lines = body.replace(" ;; ", "\n  ")
    return f"define i8 @{name}(i8 %x, i8 %y, ptr %p, ptr %q) {{\n  {lines}\n  ret i8 %r\n}}\n"


def call(name, *arguments):
    return f"call i8 @llvm.{name}.i8({', '.join(f'i8 {each}' for each in arguments)})"


LOW = "%a = lshr i8 %x, 4"
TWICE = "%a = load i8, ptr %p ;; $ ;; %b = load i8, ptr %p ;; %r = sub i8 %a, %b"
# The body, the instruction that goes, and what `$` stands for when it does and when it must stay.
RULES = [
    ("%a = add $ i8 %x, %y ;; %b = add i8 %x, %y ;; %r = xor i8 %a, %b", "%b =", "", "nsw"),
    (f"{LOW} ;; %r = and i8 %a, $", "and", "15", "14"),
    ("%a = and i8 %x, $ ;; %r = lshr i8 %a, 4", "and", "-16", "-32"),
    (f"{LOW} ;; %r = {call('umin', '%a', '$')}", "umin", "15", "14"),
    (f"{LOW} ;; %r = {call('smax', '%a', '$')}", "smax", "0", "1"),
    (f"{LOW} ;; %r = {call('uadd.sat', '%a', '$')}", "sat", "-16", "-15"),
    (f"{LOW} ;; %r = {call('usub.sat', '$', '%a')}", "sat", "15", "14"),
    (f"{LOW} ;; %r = {call('sadd.sat', '%a', '$')}", "sat", "112", "113"),
    (f"{LOW} ;; %r = {call('ssub.sat', '$', '%a')}", "sat", "-113", "-114"),
    ("%a = $ i8 %x, 1 ;; %r = call i8 @llvm.abs.i8(i8 %a, i1 false)", "abs", "lshr", "ashr"),
    (f"{LOW} ;; %c = icmp ult i8 %a, $ ;; %r = zext i1 %c to i8", "icmp", "16", "15"),
    (f"{LOW} ;; %c = icmp eq i8 %a, $ ;; %r = zext i1 %c to i8", "icmp", "16", "15"),
    (f"{LOW} ;; %n = trunc i8 %a to i4 ;; %r = $ i4 %n to i8", "trunc", "zext", "sext"),
    ("%f = freeze i8 %x ;; %a = add $ i8 %f, 1 ;; %r = freeze i8 %a", "%r =", "", "nuw"),
    ("%f = freeze i8 %x ;; %a = shl i8 %f, $ ;; %r = freeze i8 %a", "%r =", "7", "%f"),
    ("%a = and i8 %x, 7 ;; %f = $ ;; %r = and i8 %f, 15", "15", "add i8 %a, 1", "freeze i8 %a"),
    (TWICE, "%b =", "%other = load i8, ptr %q", "store i8 %x, ptr %q"),
    (TWICE, "%b =", "store i8 %x, ptr %p", "%o = load volatile i8, ptr %q"),
    (
        "%a = load i8, ptr %p $ ;; store i8 %a, ptr %q ;; %r = load i8, ptr %q",
        "%r =",
        "",
        ", !range !{i8 0, i8 4}",
    ),
    (
        "%a = load i8, ptr %p $ ;; %b = load i8, ptr %p ;; %r = and i8 %a, %b",
        "%b =",
        "",
        ", !range !{i8 0, i8 4}",
    ),
]


@pytest.mark.parametrize(("body", "word", "within", "beyond"), RULES)
def test_rule(body, word, within, beyond):
    def tidied(filling):
        return proved(function(body.replace("$", filling)), "tidy").partition("{\n")[2]

    assert word not in tidied(within)
    assert word in tidied(beyond)


@pytest.mark.parametrize(
    "between",
    [
        "%flag = load atomic i32, ptr %q acquire, align 4",
        "fence acquire",
        "call void @g()",
        "store i8 0, ptr %q",
    ],
)
def test_lower_loads_again_after_what_may_show_a_store(between):
    body = TWICE.replace("i8", "<2 x i32>").replace("$", between) + " ;; store <2 x i32> %r, ptr %q"
    text = f"declare void @g()\ndefine void @f(ptr %p, ptr %q) {{\n{body}\nret void\n}}"
    after = str(lanewise.lower(lanewise.parse(text.replace(" ;; ", "\n"))))
    assert after.partition(between)[2].count("load i32") == 2


CLAMPS = "umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat".split()


def chain(seed):
    """Narrow ranges, and what they may make needless."""
    chance, lines, pool = random.Random(seed), [], ["%x", "%y"]
    for at in range(7):
        a, name = chance.choice(pool[-2:]), f"%v{at}"
        b = chance.choice([*pool, *chance.sample((0, 1, 7, 15, 16, 100, 127, -128, -100, -16, -1), 5)])
        predicate, extension = chance.choice("eq ne ult uge ugt sle slt sgt".split()), chance.choice("sz")
        forms = [
            f"{name} = {chance.choice(('add', 'sub', 'and', 'and', 'or', 'xor', 'add nsw'))} i8 {a}, {b}",
            f"{name} = {chance.choice(('shl', 'lshr', 'lshr', 'ashr', 'mul'))} i8 {a}, {chance.randrange(8)}",
            *[f"{name} = {call(chance.choice(CLAMPS), a, b)}"] * 2,
            f"%c{at} = icmp {predicate} i8 {a}, {b} ;; {name} = select i1 %c{at}, i8 {a}, i8 {pool[-1]}",
            f"%n{at} = trunc i8 {a} to i5 ;; {name} = {extension}ext i5 %n{at} to i8",
            chance.choice((f"{name} = freeze i8 {a}", f"{name} = call i8 @llvm.abs.i8(i8 {a}, i1 false)")),
        ]
        lines.append(chance.choice(forms))
        pool.append(name)
    return " ;; ".join(lines).replace(pool[-1], "%r")


def test_generated_chains():
    text = "".join(function(chain(seed), f"f{seed}") for seed in range(100))
    after = proved(text, "tidy", assume="no-undef")
    # Where an undef argument has many uses, the prover cannot always match their choices.
    statuses = [each.status for each in lanewise.verify(lanewise.parse(text), lanewise.parse(after))]
    assert "wrong" not in statuses and statuses.count("proved") >= 90


def test_x86_gets_selects_that_it_may_not_turn_into_branches():
    text = X86
    for at, name in enumerate([*CLAMPS, "abs"]):
        last = "i1 false" if name == "abs" else "<2 x i8> %y"
        text += f"""define <2 x i8> @f{at}(<2 x i8> %x, <2 x i8> %y) {{
  %r = call <2 x i8> @llvm.{name}.v2i8(<2 x i8> %x, {last})
  ret <2 x i8> %r
}}
"""
    after = proved(text, "scalarizer,tidy<after-lowering>")
    assert "call" not in after and after.count(" = select") == after.count("!unpredictable") > 0

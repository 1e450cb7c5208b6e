"""A proof stays within its time and its memory, and says which of them ran out."""

import subprocess
import sys

import pytest

import lanewise
from lanewise.prove import limits
from support.proving import module, verdict

DEAD = "%dead = add i8 1, 1 ;; "
PRODUCT = (
    "%o = or T %a, %b ;; %n = and T %a, %b ;; %p = mul T %o, %n ;; %x = xor T %a, %n ;; "
    "%y = xor T %b, %n ;; %q = mul T %x, %y ;; %r = add T %p, %q ;; ret T %r"
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems tell only the peak of memory")


def product(type):
    """Two ways to multiply, which only the solver finds equal."""
    return [
        each.replace("T", type)
        for each in ("T (T noundef %a, T noundef %b)", "%r = mul T %a, %b ;; ret T %r", PRODUCT)
    ]


def doubling(first):
    """`%t60` is 2**60 of the first type."""
    return f"%t0 = type {first}\n" + "".join(f"%t{at + 1} = type {{%t{at}, %t{at}}}\n" for at in range(60))


@on_linux
def test_the_callers_memory_does_not_count(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_MB", 100)
    held = b"x" * (200 << 20)
    assert verdict(*product("i5")).status == "proved"
    assert limits.memory_usage()[0] > len(held) >> 20


@on_linux
@pytest.mark.parametrize(
    "pair",
    [product("i60000"), ("void (ptr %p)", "ret void", "%v = load [8000 x i65536], ptr %p ;; ret void")],
    ids=["in the solver", "in terms"],
)
def test_memory_is_blamed_when_it_runs_out(monkeypatch, pair):
    monkeypatch.setattr(limits, "MEMORY_MB", 50)
    assert verdict(*pair).reason == "no answer in 50 MB of memory"


@on_linux
@pytest.mark.usefixtures("solver")
def test_a_limit_of_the_system_is_blamed_too(tmp_path):
    signature, *bodies = product("i60000")
    for name, body in zip("ab", bodies, strict=True):
        (tmp_path / name).write_text(str(module(signature, body)))
    command = f'ulimit -v 400000; exec "$0" -m lanewise verify --timeout 100 {tmp_path}/a {tmp_path}/b'
    done = subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, text=True)
    assert (done.returncode, "memory" in done.stdout, len(done.stderr.splitlines())) == (3, True, 1), done


@pytest.mark.parametrize(
    ("first", "signature", "body", "reason"),
    [
        ("{i8}", "void (%t60 %x)", "ret void", "a value has more than 8192 lanes"),
        ("{}", "void (%t60 %x)", "call void @g(%t60 %x) ;; ret void", ""),
        ("{}", "void (ptr %p)", "%v = load {i8, %t60}, ptr %p ;; ret void", ""),
        ("{}", "i8 ()", "%v = load i8, ptr @c ;; ret i8 %v", ""),
        ("{i8}", "void (ptr byval(%t60) %p)", "ret void", ""),
    ],
)
def test_a_type_is_never_spelled_out(first, signature, body, reason):
    around = doubling(first) + "declare void @g(%t60)\n@c = constant {i8, %t60} zeroinitializer"
    assert verdict(signature, body, DEAD + body, around).reason == reason


def test_a_deep_type_is_no_error():
    around = "%t0 = type {i8}\n" + "".join(f"%t{at + 1} = type {{%t{at}}}\n" for at in range(5000))
    modules = [module("void (%t5000 %x)", body, around) for body in ("ret void", DEAD + "ret void")]
    assert str(*lanewise.verify(*modules)) == "@f: undecided: it is nested too deeply"

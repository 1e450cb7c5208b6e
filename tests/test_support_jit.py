"""The machinery that catches miscompiles does catch them."""

import re

import pytest

from support import jit, programs, tools

FUNCTIONS = """
define double @mix(i8 %a, float %b, double %c) {
  %x = sitofp i8 %a to double
  %y = fpext float %b to double
  %product = fmul double %x, %y
  %sum = fadd double %product, %c
  ret double %sum
}
define i8 @swap(ptr %buffer, i64 %offset, i8 %new) {
  %at = getelementptr i8, ptr %buffer, i64 %offset
  %old = load i8, ptr %at
  store i8 %new, ptr %at
  ret i8 %old
}
define void @spin() {
  br label %again
again:
  br label %again
}
"""


def test_numbers_follow_the_signature():
    assert jit.call(FUNCTIONS, "mix", -3, 0.5, 10.0).value == 8.5


def test_each_call_gets_a_fresh_buffer():
    buffer = jit.Buffer(b"\xff\x02")
    results = jit.run(FUNCTIONS, [("swap", buffer, 0, 7), ("swap", buffer, 1, 9)])
    assert results == [(255, (b"\x07\x02",)), (2, (b"\xff\x09",))]


@pytest.mark.parametrize(
    ("size", "flush", "offset", "message"),
    [
        (3, "upper", 3, "died of SIGSEGV"),
        (3, "lower", -1, "died of SIGSEGV"),
        (jit.PAGE, "lower", jit.PAGE, "died of SIGSEGV"),
        (3, "upper", -1, "wrote outside a buffer"),
        (3, "lower", 3, "wrote outside a buffer"),
    ],
)
def test_an_access_outside_a_buffer_names_its_call(size, flush, offset, message):
    buffer = jit.Buffer(bytes(size), flush)
    with pytest.raises(jit.JitError, match=rf"(?s)call 1 \(@swap\).*{message}"):
        jit.run(FUNCTIONS, [("swap", buffer, 0, 1), ("swap", buffer, offset, 1)])


def test_a_hang_is_stopped():
    with pytest.raises(jit.JitError, match=r"call 0 \(@spin\) did not finish"):
        jit.call(FUNCTIONS, "spin", seconds=0.3)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("ret i8 %nowhere", "undefined value"),
        ("%a = add i8 %b, 1\n%b = add i8 1, 1\nret i8 %a", "does not dominate"),
    ],
)
def test_bad_text_is_not_blamed_on_llvm(body, message):
    with pytest.raises(jit.JitError, match=message) as caught:
        jit.call(f"define i8 @f() {{\n{body}\n}}", "f")
    assert not isinstance(caught.value, jit.BackEndError)


def test_a_seed_gives_one_program():
    assert programs.generate(1) == programs.generate(1)
    assert programs.generate(1).text != programs.generate(2).text


@pytest.mark.parametrize("version", [14, 16, 22])
def test_the_llvm_of_a_dialect_accepts_it(version):
    for seed in range(15):
        assert tools.rejection(programs.generate(seed, version=version).text, version) == ""


def test_the_scalar_model_agrees_with_llvm_on_masked_operations():
    for seed in range(20):
        version = programs.VERSIONS[seed % len(programs.VERSIONS)]
        program = programs.generate(seed, programs.MASKED - {"masked-packed", "wide"}, version)
        assert not re.search(r"@llvm\.(masked|experimental)", program.reference)
        assert program.difference(program.text) == ""


@pytest.mark.parametrize(
    ("features", "pattern", "damage", "sign"),
    [
        (programs.MASKED, r"br i1 %on,", "br i1 true,", "SIGSEGV"),
        (programs.MASKED, r"\[ %data, %entry \]", "[ zeroinitializer, %entry ]", "output"),
        (programs.MASKED, r"store \S+ %new, .*", "", "from byte"),
        (programs.MASKED, r"mul i64 %taken,", "mul i64 %lane,", ""),
        ({"arithmetic"}, r"= (add|sub|mul|and|or)( nuw| nsw| disjoint)* <", "= xor <", "output"),
        ({"lanes"}, r"(extractelement .*), i\d+ %\w+$", r"\1, i32 0", "output"),
    ],
    ids=["disabled lanes", "pass-through", "lost store", "no packing", "opcode", "run-time index"],
)
def test_damage_is_noticed(features, pattern, damage, sign):
    differences = []
    for seed in range(10):
        program = programs.generate(seed, features)
        damaged = re.sub(pattern, damage, program.reference, flags=re.MULTILINE)
        if damaged != program.reference:
            differences.append(program.difference(damaged))
    noticed = [found for found in differences if found and sign in found and "compiling" not in found]
    assert len(noticed) > len(differences) / 2

"""Scalar code needs only what every C library has."""

import re

import pytest

import lanewise
from intrinsics import generic_calls, harness, neon_calls
from lanewise.intrinsics import x86
from lanewise.intrinsics.formulas.catalog import load_catalog
from support import tools, x86_calls

# These are in C99, with an `f` after them for floats.
STANDARD = set(
    "ceil copysign fabs floor fma fmax fmin fmod llrint lrint nearbyint rint round sqrt trunc".split()
)


def has_floats(text):
    return re.search("half|float|double", text) is not None


def modules():
    generic = generic_calls.ON_X86 + generic_calls.ON_RISC_V + [ours for ours, _ in generic_calls.STAND_INS]
    for calls in (neon_calls.CALLS, generic):
        yield harness.program([each for each in calls if has_floats(str(each))])
    entries = [
        each
        for name in ("conversions", "floats", "float_fields")
        for each in load_catalog(x86.__name__, name).entries()
    ]
    narrowest = {(each.function, each.settings, each.notation): each for each in reversed(entries)}
    by_name = {each.name: each for each in narrowest.values()}
    cases = [x86_calls.Case(each, seed, False) for each in by_name.values() for seed in range(3)]
    yield x86_calls.module_text(cases, False).removeprefix(x86_calls.LAYOUT)


@pytest.mark.parametrize("more", ["", "declare i32 @fesetround(i32)"])
def test_without_floating_point_instructions_only_standard_functions_are_called(more):
    """RISC-V's base set has none, so each operation is a call. The compiler's own start with `__`."""
    needed = set()
    for text in modules():
        lowered = str(lanewise.lower(lanewise.parse(text + more, llvm_version=22)))
        scalar = re.sub(
            r"(?ms)^(define [^\n]*)\{\n(?:(?!^\}).)*@llvm\.(?:x86|aarch64)\..*?^\}",
            r"\1{ ret void }",
            lowered,
        )
        code = tools.llvm("llc", "-O0", "-mtriple=riscv64-linux-musl", "-mattr=+m", text=scalar)
        needed |= set(re.findall(r"(?m)^\t(?:call|tail)\t(?!__|repeat)(\w+)", code))
    assert {"rintf", "floor"} <= needed
    assert {
        name for name in needed if name not in STANDARD and name.removesuffix("f") not in STANDARD
    } == set()

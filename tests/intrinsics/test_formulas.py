"""The notation, the operations that families share, and what `demanded` derives from formulas."""

import pytest

import lanewise
from lanewise.intrinsics.formulas import floats, formulas_of, operations
from lanewise.intrinsics.formulas.language import Formula, SharedOperation
from lanewise.intrinsics.notation import Prototype
from passes.demanded.checking import simplified, verdicts

B, H, W, F = "<16 x i8>", "<8 x i16>", "<4 x i32>", "<4 x float>"


def call_of(name, result, *arguments):
    """An argument that is only a type is a parameter."""
    given = [
        each if each[-1].isdigit() and " " in each else f"{each} %a{at}" for at, each in enumerate(arguments)
    ]
    parameters = ", ".join(each for each in given if "%" in each)
    text = f"define void @f({parameters}) {{\ncall {result} @llvm.{name}({', '.join(given)})\nret void\n}}"
    return lanewise.parse(text).functions[0].instructions[0]


@pytest.mark.parametrize(
    ("notation", "fitting", "others"),
    [
        (
            "NxH <- NxT right for i16 i32",
            ("<4 x i16>", W, "i32 16"),
            [("<4 x i16>", W, "i32 17"), ("<4 x i16>", W, "i32"), (H, W, "i32 1")],
        ),
        ("NxW <- 2NxT", (W, H), [(W, B), ("<8 x i32>", H), ("i32", H)]),
        (
            "T <- T T for anyint",
            ("i32", "i32", "i32"),
            [(W, W, W), ("float", "float", "float"), ("i32", "i32")],
        ),
        (
            "anyint <- MxT lane for f32",
            ("i8", F, "i64 3"),
            [("i8", F, "i64 4"), ("i8", W, "i64 0"), (W, F, "i64 0")],
        ),
        (
            "NxT,NxI <- anyptr",
            (f"{{ {F}, {W} }}", "ptr addrspace(1)"),
            [(f"{{ {F}, {H} }}", "ptr"), (F, "ptr")],
        ),
    ],
)
def test_a_signature_takes_only_its_own_calls(notation, fitting, others):
    fits = Prototype(notation).fits
    assert [fits(call_of("some", *each)) for each in (fitting, *others)] == [True] + [False] * len(others)


def operations_in(call):
    waiting, found = list(formulas_of(call).lanes), set()
    for formula in waiting:
        if formula not in found:
            found.add(formula)
            waiting += [each for each in formula.inputs if isinstance(each, Formula)]
    return {each.operation for each in found if isinstance(each, SharedOperation)}


@pytest.mark.parametrize(
    ("operation", "on_x86", "on_neon"),
    [
        (operations.halving, ("sse2.pavg.b", B, B, B), ("uhadd", B, B, B)),
        (operations.absolute_difference, ("sse2.psad.bw", "<2 x i64>", B, B), ("uabd", B, B, B)),
        (operations.saturating, ("sse2.padds.w", H, H, H), ("uqsub", H, H, H)),
        (operations.saturating_narrow, ("sse2.packssdw.128", H, W, W), ("sqxtun", "<4 x i16>", W)),
        (operations.extremum, ("sse41.pminsd", W, W, W), ("umaxp", W, W, W)),
        (operations.absolute, ("ssse3.pabs.w.128", H, H), ("abs", H, H)),
        (operations.shift, ("avx2.psrav.d", W, W, W), ("ushl", W, W, W)),
        (operations.look_up, ("ssse3.pshuf.b.128", B, B, B), ("tbl2", B, B, B, B)),
        (operations.sign_bit, ("sse.movmsk.ps", "i32", F), ("sshl", W, W, W)),
        (operations.lane_sum, ("sse2.pmadd.wd", W, H, H), ("uaddlp", W, H)),
        (floats.round_to_integral, ("sse2.cvtps2dq", W, F), ("fcvtms", W, F)),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_families_share_an_operation(operation, on_x86, on_neon):
    for family, (name, *types) in (("x86", on_x86), ("aarch64.neon", on_neon)):
        assert operation in operations_in(call_of(f"{family}.{name}", *types))


@pytest.mark.parametrize(
    ("body", "gone"),
    [
        # A comparison gives one bit.
        (f"%c = call i32 @llvm.x86.sse.comieq.ss({F} %x, {F} %y)\n%r = and i32 %c, 1", " and "),
        # The upper half of this conversion is zero.
        (
            f"%d = bitcast {F} %x to <2 x double>\n%c = call {W} @llvm.x86.sse2.cvttpd2dq(<2 x double> %d)\n"
            f"%r = extractelement {W} %c, i32 3",
            "call",
        ),
        # A blend reads only the signs of its control.
        (
            f"%m = or {B} %b, splat (i8 1)\n"
            f"%c = call {B} @llvm.x86.sse41.pblendvb({B} %b, {B} zeroinitializer, {B} %m)\n"
            f"%w = bitcast {B} %c to {W}\n%r = extractelement {W} %w, i32 0",
            " or ",
        ),
    ],
)
def test_what_is_derived_is_proved(body, gone):
    before = f"define i32 @f({F} %x, {F} %y, {B} %b) {{\n{body}\nret i32 %r\n}}\n"
    after = simplified(before)
    assert gone not in after
    assert [each.status for each in verdicts(before, after)] == ["proved"]


def test_a_literal_that_chose_a_lane_is_not_taken_for_the_next_call():
    def read_by(first):
        indices = "<8 x i8> <" + ", ".join(f"i8 {each}" for each in [first, *range(7)]) + ">"
        call = f"call <8 x i8> @llvm.aarch64.neon.tbl1({B} %t, {indices})"
        text = f"define void @f({B} %t) {{\n{call}\nret void\n}}"
        return set(formulas_of(lanewise.parse(text).functions[0].instructions[0]).bits_read(0))

    assert [read_by(each) for each in (3, 9, 16)] == [{(0, 3), (1, 0)}, {(0, 9), (1, 0)}, {(1, 0)}]

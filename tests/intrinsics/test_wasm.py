"""Each WebAssembly row computes what the instruction does in Wasmtime."""

import pytest

import lanewise
from intrinsics import harness
from intrinsics.harness import Call, suffix
from intrinsics.neon_calls import BYTES, INTEGERS, registers
from lanewise.intrinsics import wasm
from lanewise.intrinsics.formulas.catalog import load_catalog

SHORTS, WORDS = "<8 x i16>", "<4 x i32>"


def call(name, result, *arguments, overloads=()):
    return Call(f"llvm.wasm.{name}{suffix(*overloads)}", result, arguments)


def _calls():
    for names, elements, count in (
        ("avgr.unsigned sub.sat.signed sub.sat.unsigned", "i8 i16", 2),
        ("bitselect relaxed.laneselect", INTEGERS, 3),
        ("pmin pmax relaxed.min relaxed.max", "float double", 2),
        ("relaxed.madd relaxed.nmadd", "float double", 3),
    ):
        for type in registers(elements, [128]):
            yield from (call(name, type, *[type] * count, overloads=[type]) for name in names.split())
    for type in registers(INTEGERS, [128]):
        yield from (call(name, "i32", type, overloads=[type]) for name in ("anytrue", "alltrue", "bitmask"))
        # Few inputs have no lane set.
        mask = harness.vector(harness.parts(type)[0], "i1")
        rare = f"%same = icmp eq {type} %s0, %s1\n%rare = sext {mask} %same to {type}"
        yield call("anytrue", "i32", f"{type} %rare", overloads=[type])._replace(
            spare=(type, type), before=rare
        )
    for sign in ("signed", "unsigned"):
        for narrow, wide in ((BYTES, SHORTS), (SHORTS, WORDS)):
            yield call(f"narrow.{sign}", narrow, wide, wide, overloads=[narrow, wide])
            yield call(f"extadd.pairwise.{sign}", wide, narrow, overloads=[wide])
        yield call(f"relaxed.trunc.{sign}", WORDS, "<4 x float>")
        yield call(f"relaxed.trunc.{sign}.zero", WORDS, "<2 x double>")
    known = f"{BYTES} <{', '.join(f'i8 {at * 7 % 23 - 3}' for at in range(16))}>"
    for name in ("swizzle", "relaxed.swizzle"):
        yield from (call(name, BYTES, BYTES, indices) for indices in (BYTES, known))
    yield call("shuffle", BYTES, BYTES, BYTES, *[f"i32 {at * 13 % 32}" for at in range(16)])
    yield from (
        call(name, SHORTS, SHORTS, SHORTS) for name in ("q15mulr.sat.signed", "relaxed.q15mulr.signed")
    )
    yield call("dot", WORDS, SHORTS, SHORTS)
    yield call("relaxed.dot.i8x16.i7x16.signed", SHORTS, BYTES, BYTES)
    yield call("relaxed.dot.i8x16.i7x16.add.signed", WORDS, BYTES, BYTES, WORDS)


CALLS = list(_calls())


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    # LLVM 22 makes the same two instructions of the generic intrinsics that replaced these.
    text = harness.program(CALLS).replace("wasm.sub.sat.signed", "ssub.sat")
    text = text.replace("wasm.sub.sat.unsigned", "usub.sat")
    folder = tmp_path_factory.mktemp("wasm")
    return harness.run_in_wasmtime(text, harness.inputs(CALLS), folder, "+simd128,+relaxed-simd")


def test_lowered_code_gives_what_the_instructions_give(expected):
    actual = harness.run_here(harness.lowered(CALLS, 22), harness.inputs(CALLS))
    differences = harness.differences(CALLS, expected, actual)
    assert not differences, "\n".join(differences)


def test_every_row_is_run():
    listed = {entry.name for entry in load_catalog(wasm.__name__, "simd").entries()}
    assert {wasm.base_of(each.name) for each in CALLS} == listed


@pytest.mark.parametrize(
    ("triple", "features", "staying"),
    [("wasm32", "+relaxed-simd", 2), ("wasm32", "+simd128", 1), ("wasm32", "", 0), ("x86_64", "+avx2", 0)],
)
def test_only_a_target_that_has_an_instruction_keeps_it(triple, features, staying):
    module = lanewise.parse(
        harness.program([call(each, BYTES, BYTES, BYTES) for each in ("swizzle", "relaxed.swizzle")])
    )
    module.triple, module.features = triple, features
    lanewise.lower(module, keep="native")
    callees = [each.callee for function in module.functions for each in function.instructions]
    assert sum(each.startswith("llvm.wasm.") for each in callees) == staying

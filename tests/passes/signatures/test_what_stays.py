"""A signature changes only if every caller is known and changes with it."""

import pytest

import lanewise
from lanewise.ir import Builder, zero
from support import tools

BODY = "{ ret <2 x i32> %v }"
HEADER = "<2 x i32> @f(<2 x i32> %v)"
INTERNAL = f"define internal {HEADER} {BODY}\n"
CALL = "call <2 x i32> @f(<2 x i32> zeroinitializer)"

STAYS = {
    "stored": (INTERNAL + "define void @g(ptr %p) { store ptr @f, ptr %p ret void }", "address is taken"),
    "passed to itself": (
        "define internal void @f(<2 x i32> %v, ptr %p) {\n"
        "  call void @f(<2 x i32> %v, ptr @f)\n  ret void\n}",
        "address is taken",
    ),
    "in an initializer": (INTERNAL + '@text = constant [1 x i8] c"@"\n@table = global ptr @"f"', "address"),
    "aliased": (INTERNAL + "@a = alias <2 x i32> (<2 x i32>), ptr @f", "alias"),
    "block address": (
        f"define internal {HEADER} {{ br label %b b: ret <2 x i32> %v }}\n"
        "@a = global ptr blockaddress(@f, %b)",
        "address is taken",
    ),
    "used": (
        INTERNAL + '@llvm.used = appending global [1 x ptr] [ptr @f], section "llvm.metadata"',
        "llvm.used",
    ),
    "metadata": (INTERNAL + '!nvvm.annotations = !{!0}\n!0 = !{ptr @f, !"kernel", i32 1}', "metadata"),
    "personality": (INTERNAL + "define void @g() personality ptr @f { ret void }", "header"),
    "module asm": ('module asm "\\09jmp\\09f"\n' + INTERNAL, "module asm"),
    "private name in asm": ('module asm "jmp .Lf"\n' + INTERNAL.replace("internal", "private"), "module asm"),
    "inline asm": (
        INTERNAL + 'define void @g() { call void asm sideeffect "call f", ""() ret void }',
        "inline",
    ),
    "variadic": (f"define internal <2 x i32> @f(<2 x i32> %v, ...) {BODY}", "variadic"),
    "naked": (f"define internal {HEADER} #0 {{ unreachable }}\nattributes #0 = {{ naked }}", "naked"),
    "kernel": ("define spir_kernel void @f(<2 x i32> %v) { ret void }", "GPU kernel"),
    "shader": (f"define amdgpu_ps {HEADER} {BODY}", "GPU kernel"),
    "few registers": (f"define internal ghccc {HEADER} {BODY}", "ghccc"),
    **{
        convention: (f"define internal {convention} {HEADER} {BODY}", convention)
        for convention in ("coldcc", "preserve_mostcc", "preserve_allcc", "tailcc")
    },
    "late sret": ("define internal void @f(<2 x i32> %v, ptr sret(i32) %p) { ret void }", "sret"),
    "deoptimize": (
        "declare <2 x i32> @llvm.experimental.deoptimize.v2i32(...)\n"
        f"define internal {HEADER} {{\n"
        '  %r = call <2 x i32> (...) @llvm.experimental.deoptimize.v2i32() [ "deopt"() ]\n'
        "  ret <2 x i32> %r\n}",
        "deoptimize",
    ),
    "defined elsewhere": (f"define available_externally {HEADER} {BODY}", "another module"),
    "inalloca": (
        f"define internal <2 x i32> @f(<2 x i32> %v, ptr inalloca(i32) %p) {BODY}",
        "lay out its arguments",
    ),
    "musttail callee": (
        INTERNAL + f"define <2 x i32> @g(<2 x i32> %v) {{ %r = musttail {CALL} ret <2 x i32> %r }}",
        "musttail",
    ),
    "musttail caller": (
        f"declare <2 x i32> @g(<2 x i32>)\ndefine internal {HEADER} {{\n"
        "  %r = musttail call <2 x i32> @g(<2 x i32> %v)\n  ret <2 x i32> %r\n}",
        "musttail",
    ),
    "mismatched call": (INTERNAL + "define void @g() { call void @f(i64 0) ret void }", "another type"),
    "byval on one side": (
        "define internal void @f(<2 x i32> %v, ptr byval(<4 x i32>) %p) { ret void }\n"
        "define void @g(ptr %p) { call void @f(<2 x i32> undef, ptr %p) ret void }",
        "another type",
    ),
    "too large": ("define internal void @f([300 x <2 x i32>] %v) { ret void }", "more than 256 parts"),
    "scalable": ("define internal void @f(<vscale x 2 x i32> %v) { ret void }", "scalable"),
    "declared": (f"declare {HEADER}", "declaration"),
}


@pytest.mark.parametrize("case", STAYS)
def test_signature_stays_and_is_listed(case):
    text, reason = STAYS[case]
    assert tools.rejection(text) == ""
    result = lanewise.lower(lanewise.parse(text), whole_program=True)
    assert tools.rejection(str(result)) == ""
    assert lanewise.parse(str(result)).function("f").type is lanewise.parse(text).function("f").type
    assert any(each.function == "f" and reason in each.reason for each in result.left), list(
        map(str, result.left)
    )


@pytest.mark.parametrize("linkage", ("", "weak", "linkonce_odr", "hidden"))
def test_exported_function_changes_only_in_a_whole_program(linkage):
    text = f"$f = comdat any\ndefine {linkage} {HEADER} comdat {BODY}\n"
    result = lanewise.lower(lanewise.parse(text))
    assert str(result) == text
    assert ["--whole-program" in each.reason for each in result.left] == [True]
    result = lanewise.lower(lanewise.parse(text), whole_program=True)
    assert "[2 x i32] @f(i32 %v.i0, i32 %v.i1) comdat {" in str(result)
    assert (result.left, tools.rejection(str(result))) == ([], "")


def test_a_name_in_a_string_or_a_comment_is_no_use():
    text = INTERNAL + '@text = constant [2 x i8] c"@f" ; @f\n@f.other = global i8 0\n'
    assert lanewise.lower(lanewise.parse(text)).split_signatures == {"f": [2]}


def test_a_call_or_an_address_that_an_earlier_pass_wrote_counts():
    def lowered_after(edit):
        module = lanewise.parse(INTERNAL + "define void @g(ptr %p) { ret void }")
        function = module.function("g")
        edit(Builder.before(function.instructions[-1]), module.function("f").type, function.arguments[0])
        result = lanewise.lower(module)
        return result.split_signatures, str(result)

    split, text = lowered_after(lambda at, type, _: at.call("f", type.result, [zero(type.result)]))
    assert (split, "@f(i32 0, i32 0)" in text) == ({"f": [2]}, True)
    assert lowered_after(lambda at, type, p: at.store(at.module.declare("f", type), p, 8))[0] == {}


def test_pointers_that_go_into_an_array_are_no_longer_argument_memory():
    text = "define internal void @f(<65 x ptr> %v) memory(argmem: read) { ret void }"
    assert "@f([65 x ptr] %v) {" in str(lanewise.lower(lanewise.parse(text)))


def test_the_pass_alone_edits_no_optnone_caller():
    text = INTERNAL + f"define void @g() noinline optnone {{ %r = {CALL} ret void }}"
    assert str(lanewise.run(lanewise.parse(text), "lower-signatures")) == text
    assert lanewise.lower(lanewise.parse(text)).left == []


def test_kept_vectors_stay_in_a_signature_that_changes():
    text = "define internal void @f(<4 x i32> %a, <6 x i8> %b, { <2 x i8>, <1 x i8> } %c) { ret void }"
    result = lanewise.lower(lanewise.parse(text), keep="spirv")
    types = [each.text for each in result.module.function("f").type.parameters]
    assert (types, result.left) == (["<4 x i32>", *["i8"] * 6, "<2 x i8>", "i8"], [])


def test_a_very_wide_signature_gives_linear_output():
    def size(lanes):
        type = f"<{lanes} x i16>"
        text = (
            f"define internal {type} @f({type} %v) {{\n  %r = call {type} @f({type} %v)\n  ret {type} %r\n}}"
        )
        result = lanewise.lower(lanewise.parse(text))
        assert result.left == []
        return len(str(result))

    assert size(4096) < 5 * size(1024)

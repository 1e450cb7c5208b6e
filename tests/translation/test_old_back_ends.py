"""Text that an older release reads, or nearly, but that its reader or back end then gets wrong."""

import subprocess

import pytest

import lanewise
from support import native, tools


def translated(text, version):
    output = str(lanewise.run(lanewise.parse(text, llvm_version=version), ()))
    assert tools.rejection(output, version) == "", output
    return output


def printed(text, version, folder):
    """By way of bitcode."""
    tools.llvm("llvm-as", "-o", folder / "old.bc", text=translated(text, version), version=version)
    tools.llvm("llc", "-filetype=obj", folder / "old.bc", "-o", folder / "old.o", version=version)
    tools.llvm("clang", "-no-pie", folder / "old.o", "-o", folder / "old")
    return subprocess.run([folder / "old"], capture_output=True, text=True, timeout=60).stdout


WIDE = """
int printf(const char *, ...);
__attribute__((noinline)) void show(int before, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, before);
  while (before--) __builtin_va_arg(list, long);
  __int128 wide = __builtin_va_arg(list, __int128), product;
  int overflows = __builtin_mul_overflow(wide, (__int128)__builtin_va_arg(list, long) << 59, &product);
  printf("%ld %ld %d %ld,", (long)(wide >> 64), (long)wide, overflows, (long)(product >> 64));
}
int main(void) {
  __int128 wide = (__int128)3 << 64 | 32;
  show(3, 0L, 0L, 0L, wide, 1L);
  show(4, 0L, 0L, 0L, 0L, wide, 2L);
  show(6, 0L, 0L, 0L, 0L, 0L, 0L, wide, 8L);
}
"""


@pytest.mark.parametrize("version", [7, 11, 16])
def test_an_i128_is_found_by_va_arg_and_multiplied_without_a_library(version, tmp_path):
    expected = f"3 32 0 {(3 << 59) + 1},3 32 0 {(3 << 60) + 2},3 32 1 {8 - (1 << 62)},"
    assert printed(native.ir_of(WIDE, "-O2"), version, tmp_path) == expected


@pytest.mark.parametrize("version", [7, 11, 14])
def test_profile_counters_compile(version):
    text = native.ir_of("void g(void); void f(void) { g(); }", "-fprofile-instr-generate")
    assert "nodeduplicate" in text
    assert "__profc_f" in tools.llvm("llc", text=translated(text, version), version=version)


def test_a_private_symbol_that_names_a_comdat_becomes_internal():
    assert "@c = internal global" in translated("$c = comdat any\n@c = private global i8 0, comdat\n", 7)


TABLE = "@t = constant ptr dso_local_equivalent @f\n"


@pytest.mark.parametrize("version", [7, 14, 15])
def test_a_local_function_is_its_own_equivalent(version):
    assert "equivalent" not in translated(TABLE + "declare hidden void @f()\n", version)


def test_any_other_equivalent_must_follow_its_function():
    assert "dso_local_equivalent @f" in translated("declare void @f()\n" + TABLE, 15)
    with pytest.raises(lanewise.Error, match="@f before that function"):
        translated(TABLE + "declare void @f()\n", 15)


def test_a_struct_of_floats_needs_no_stack_alignment_on_aarch64():
    text = 'target triple = "aarch64-unknown-linux-gnu"\ndeclare void @f([3 x float] alignstack(8))\n'
    assert "@f([3 x float])" in translated(text, 11)
    with pytest.raises(lanewise.Error, match="alignstack"):
        translated(text.replace("(8)", "(16)"), 11)


ENUM = """
@g = global i8 0, !dbg !2
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !9, emissionKind: FullDebug, globals: !{!2})
!2 = !DIGlobalVariableExpression(var: !3, expr: !DIExpression())
!3 = distinct !DIGlobalVariable(name: "g", scope: !1, type: !4, isLocal: false, isDefinition: true)
!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "Option", size: 8, elements: !{!5})
!5 = !DICompositeType(tag: DW_TAG_variant_part, scope: !4, size: 8, elements: !{!6}, discriminator: !7)
!6 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !5, baseType: !8, size: 8, extraData: i8 1)
!7 = !DIDerivedType(tag: DW_TAG_member, scope: !4, baseType: !8, size: 8, flags: DIFlagArtificial)
!8 = !DIBasicType(name: "u8", size: 8, encoding: DW_ATE_unsigned)
!9 = !DIFile(filename: "a.rs", directory: "")
"""


@pytest.mark.parametrize("version", [7, 11])
def test_the_debug_info_of_an_enum_with_data_compiles_from_bitcode(version, tmp_path):
    tools.llvm("llvm-as", "-o", tmp_path / "old.bc", text=translated(ENUM, version), version=version)
    code = tools.llvm("llc", tmp_path / "old.bc", "-o", "-", version=version)
    assert '"Some"' in code and ("DW_AT_discr_value" in code) == (version > 7)


CALL = """
@format = constant [4 x i8] c"%lx\\00"
declare i32 @printf(ptr captures(none), ...)
define {type} @f({type} %a, {type} %b) noinline nocreateundeforpoison {{
  %r = call {type} @llvm.{call}
  ret {type} %r
}}
define i32 @main() {{
  %r = call {type} @f({type} {a}, {type} {b})
  %bits = {cast} {type} %r to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %bits)
  ret i32 0
}}
"""


@pytest.mark.parametrize("version", [7, 11, 14])
def test_a_rotation_of_an_odd_width(version, tmp_path):
    count = (1 << 32) + 5
    text = CALL.format(type="i33", call="fshl.i33(i33 %a, i33 %a, i33 %b)", a=1, b=count, cast="zext")
    assert "@llvm.fshl" not in translated(text, version)
    assert printed(text, version, tmp_path) == f"{1 << count % 33:x}"


def test_the_least_of_two_zeros_is_negative(tmp_path):
    call = "minimumnum.f64(double %a, double %b)"
    text = CALL.format(type="double", call=call, a="0.0", b="-0.0", cast="bitcast")
    assert printed(text, 20, tmp_path) == "8000000000000000"

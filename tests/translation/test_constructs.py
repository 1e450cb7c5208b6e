"""One construct at a time: what it becomes, or that it is refused with its line."""

# ruff: noqa: E501
import pytest

import lanewise
from support import command, native, tools

X86 = (
    'target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\n'
    'target triple = "x86_64-unknown-linux-gnu"\n'
)


def lines(text):
    return text.replace(" ;; ", "\n")


def translated(text, version):
    output = str(lanewise.run(lanewise.parse(lines(text), llvm_version=version), ()))
    assert tools.rejection(output, version) == "", output
    return output


def body(code, header="void @f(ptr %p, i32 %a, float %x)", around=""):
    return f"{around} ;; define {header} {{ ;; {code} ;; ret void ;; }}"


RESPELLED = [
    (
        "declare void @f(ptr captures(none)) memory(argmem: read) willreturn",
        14,
        "(i8* nocapture) readonly argmemonly willreturn",
    ),
    (
        "declare void @f(ptr captures(address)) memory(read, errnomem: write)",
        19,
        "(ptr) memory(readwrite, argmem: read, inaccessiblemem: read)",
    ),
    ("declare void @f() memory(none) nounwind", 11, "@f() nounwind"),
    ("declare void @f(ptr nonnull align 4, ptr noundef nonnull)", 11, "(i8*, i8* noundef nonnull)"),
    (
        "declare void @f(ptr sret({ i32, ptr }), ptr byval(i64) align 8, i8 signext)",
        7,
        "({ i32, i8* }* sret, i64* byval align 8, i8 signext)",
    ),
    ("declare void @f(i32* sret, i64* byval)", 19, "(i32* sret(i32), i64* byval(i64))"),
    (
        'declare void @f() "frame-pointer"="all" null_pointer_is_valid',
        7,
        '"no-frame-pointer-elim"="true" "null-pointer-is-valid"="true"',
    ),
    (
        "declare void @f() denormal_fpenv(preservesign)",
        16,
        '"denormal-fp-math"="preserve-sign,preserve-sign"',
    ),
    (
        X86 + 'declare void @f() "target-cpu"="x86-64-v3"',
        11,
        '"target-cpu"="x86-64" "target-features"="+avx,+avx2,',
    ),
    (X86, 7, '"e-m:e-i64:64-f80:128-n8:16:32:64-S128"'),
    (
        "@g = global [2 x float] [float 1.000000e-01, float +inf]",
        19,
        "[float 0x3FB99999A0000000, float 0x7FF0000000000000]",
    ),
    ("@g = global <2 x i8> splat (i8 poison)", 11, "<i8 undef, i8 undef>"),
    ("$c = comdat nodeduplicate ;; @c = global i8 0, comdat", 11, "comdat noduplicates"),
    (
        "declare ptr @malloc(i64) ;; declare void @free(ptr) ;; "
        + body("%m = call ptr @malloc(i64 4) ;; store i32 1, ptr %m ;; call void @free(ptr %m)"),
        14,
        "declare i8* @malloc(i64)\ndeclare void @free(i8*)",
    ),
    (
        body(
            "%q = getelementptr inbounds nuw i8, ptr %p, i64 8 ;; store i32 1, ptr %p ;; store ptr %p, ptr %q",
            around=X86,
        ),
        14,
        "%struct.anon = type { i32, [4 x i8], %struct.anon* }",
    ),
    (
        body("%s = alloca i32 ;; call void @llvm.lifetime.start.p0(ptr %s)"),
        14,
        "@llvm.lifetime.start.p0i8(i64 4, i8* %s.cast)",
    ),
    (
        body(
            "%v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> undef, <2 x i32> poison)"
        ),
        14,
        ".v2i32.p0v2i32(<2 x i32>* %p.cast, i32 4,",
    ),
    (
        body(
            "%v = load i32, ptr %p, !range !{i32 0, i32 2} ;; %w = load i32, ptr %p, !range !{i32 0, i32 2}, !noundef !{}"
        ),
        16,
        "ptr %p\n%w = load i32, ptr %p, !range",
    ),
    (body("%n = fneg nnan float %x"), 7, "fsub nnan float -0.000000e+00, %x"),
    (body("%o = cmpxchg ptr %p, i32 0, i32 %a release acquire, align 4"), 11, "i32 %a acq_rel acquire\n"),
    (body('call void asm "", "=*m"(ptr elementtype(i32) %p)'), 11, '"=*m"(i32* %p.cast)'),
    (body('call void asm "", "=*m"(i32* %p)', "void @f(i32* %p)"), 16, "(i32* elementtype(i32) %p)"),
    (
        body(
            "store i64 udiv (i64 ptrtoint (i8* @g to i64), i64 3), i64* %p",
            "void @f(i64* %p)",
            "@g = global i8 0",
        ),
        16,
        "= udiv i64 ptrtoint",
    ),
    (body("%3 = add i32 %a, 1 ;; br label %9 ;; 9: ;; %12 = add i32 %3, 1"), 16, "2:\n  %3 = add i32 %1, 1"),
    ('!llvm.module.flags = !{!0} ;; !0 = !{i32 8, !"PIC Level", i32 2}', 14, '!{i32 7, !"PIC Level"'),
    (
        '!n = !{!0} ;; !0 = !{!"branch_weights", !"expected", i32 1, i32 2}',
        16,
        '!{!"branch_weights", i32 1, i32 2}',
    ),
]


@pytest.mark.parametrize(("text", "version", "expected"), RESPELLED)
def test_respelled(text, version, expected):
    assert " ".join(expected.split()) in " ".join(translated(text, version).split())


REFUSED = [
    ("declare void @f(<vscale x 2 x i32>)", 7, "the type <vscale x 2 x i32>"),
    ("@g = global bfloat 0.0", 7, "the type bfloat"),
    ("declare preserve_nonecc void @f()", 16, "the calling convention preserve_nonecc"),
    ("declare void @f(ptr byref(i32))", 11, "the attribute byref(i32)"),
    ("declare void @f() not_yet_invented", 19, "the attribute not_yet_invented"),
    (
        "@h = global i8 0 @g = global i64 mul (i64 ptrtoint (ptr @h to i64), i64 3)",
        22,
        "mul as a constant expression",
    ),
    (
        "define void @f(ptr %p) { %r = call i32 @llvm.ptrauth.nonsense(ptr %p) ret void }",
        16,
        "the intrinsic llvm.ptrauth.nonsense",
    ),
    (
        "define void @f(ptr %p) { %r = atomicrmw add ptr %p, i32 1 seq_cst, align 1 ret void }",
        11,
        "not aligned",
    ),
    ('define void @f(ptr %p) { call void %p() [ "kcfi"(i32 1) ] ret void }', 14, 'the operand bundle "kcfi"'),
]


@pytest.mark.parametrize(("text", "version", "construct"), REFUSED)
def test_refused(text, version, construct, tmp_path):
    command.write_files(tmp_path, {"in.ll": f"; first\n; second\n{text}\n"})
    done = command.lanewise("opt", "--llvm-version", str(version), "in.ll", "-o", "out.ll", cwd=tmp_path)
    assert done.status == 2 and done.err.startswith("in.ll:3:") and construct in done.err
    assert command.files_in(tmp_path) == ["in.ll"]


PRINT = '@format = constant [5 x i8] c"%ld \\00" ;; declare i32 @printf(ptr, ...)'


def printing(code, around=""):
    """`print %x` prints an i64."""
    steps = [
        f"call i32 (ptr, ...) @printf(ptr @format, i64 {each[6:]})" if each.startswith("print ") else each
        for each in code.split(" ;; ")
    ]
    return lines(
        f"{X86}{PRINT} ;; {around} ;; define i32 @main() {{ ;; {' ;; '.join(steps)} ;; ret i32 0 ;; }}"
    )


def updates(operation, type, start, operands):
    steps = [f"%p = alloca {type}", f"store {type} {start}, ptr %p"]
    for at, each in enumerate(operands):
        cast = "fptosi" if type == "double" else "sext"
        steps += [
            f"%o{at} = atomicrmw {operation} ptr %p, {type} {each} seq_cst",
            f"%w{at} = {cast} {type} %o{at} to i64",
            f"print %w{at}",
        ]
    return printing(" ;; ".join(steps))


def classes(value):
    steps = [
        f"%c{bit} = call i1 @llvm.is.fpclass.f80(x86_fp80 {value}, i32 {1 << bit}) ;; %w{bit} = zext i1 %c{bit} to i64 ;; print %w{bit}"
        for bit in range(10)
    ]
    return printing(" ;; ".join(steps))


RUN = {
    **{
        each: updates(each, "i32", 2, (3, 3, 3, 1, 9, 1))
        for each in ("uinc_wrap", "udec_wrap", "usub_cond", "usub_sat")
    },
    **{
        each: updates(each, "double", "2.0", ("5.0", "-7.0", "1.0"))
        for each in ("fadd", "fsub", "fmax", "fminimum", "xchg")
    },
    **{
        each: classes(each)
        for each in (
            "0xK7FFF8000000000000000",
            "0xK80000000000000000001",
            "0xK3FFF8000000000000000",
            "0xK7FFFC000000000000000",
        )
    },
    "i128": printing(
        "%s = alloca [2 x %T] ;; %i = load i64, ptr @one ;; %q = getelementptr %T, ptr %s, i64 %i, i32 2 ;; %a = ptrtoint ptr %q to i64 ;; %b = ptrtoint ptr %s to i64 "
        ";; %d = sub i64 %a, %b ;; print %d ;; %v = load i64, ptr getelementptr (i8, ptr @g, i64 16) ;; print %v ;; %w = load i64, ptr getelementptr (%T, ptr @g, i64 0, i32 2) ;; print %w",
        "%T = type { i8, i128, i64 } ;; @g = global %T { i8 1, i128 2, i64 3 } ;; @one = global i64 1",
    ),
    "math": printing(
        "%r = call { double, i32 } @llvm.frexp.f64.i32(double 48.0) ;; %e = extractvalue { double, i32 } %r, 1 ;; %l = call double @llvm.ldexp.f64.i32(double 3.0, i32 %e) "
        ";; %n = call i64 @llvm.lround.i64.f64(double %l) ;; print %n ;; %m = call i64 @llvm.smul.fix.sat.i64(i64 %n, i64 -77, i32 3) ;; print %m "
        ";; %q = call ptr @llvm.ptrmask.p0.i64(ptr getelementptr (i8, ptr @g, i64 13), i64 -8) ;; %v = load i64, ptr %q ;; print %v",
        "@g = global [2 x i64] [i64 5, i64 6], align 16",
    ),
    "vectors": printing(
        "%v = load <4 x i64>, ptr @g ;; %m = call <4 x i64> @llvm.umin.v4i64(<4 x i64> %v, <4 x i64> splat (i64 6)) ;; %s = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %m) ;; print %s",
        "@g = global <4 x i64> <i64 5, i64 6, i64 7, i64 -1>",
    ),
}


@pytest.mark.parametrize("name", RUN)
def test_same_output_from_llvm_7(name, tmp_path):
    expected = native.printed(RUN[name], tmp_path, "-no-pie", "-latomic")
    (tmp_path / "old.s").write_text(tools.llvm("llc", text=translated(RUN[name], 7), version=7))
    assert native.printed("", tmp_path, "-no-pie", tmp_path / "old.s") == expected != ""


EXCEPTIONS = """
declare ptr @make()
declare i32 @__CxxFrameHandler3(...)
define i32 @f(ptr %p, i1 %c) personality ptr @__CxxFrameHandler3 {
entry:
  store float 0.0, ptr %p
  br i1 %c, label %try, label %join
try:
  %made = invoke ptr @make() to label %join unwind label %dispatch
dispatch:
  %held = phi ptr [ %p, %try ]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  store i16 1, ptr %held
  catchret from %pad to label %join
join:
  %q = phi ptr [ %made, %try ], [ %p, %entry ], [ %held, %handler ]
  %v = load i32, ptr %q
  ret i32 %v
never:
  %self = getelementptr i64, ptr %self, i64 1
  br label %never
}
"""


def test_casts_find_a_place_among_funclets():
    assert "i16* %held.cast" in translated(EXCEPTIONS, 14)


def test_a_cast_on_the_edge_of_an_invoke():
    text = EXCEPTIONS.replace(
        "%switch = catchswitch within none [label %handler] unwind to caller", "br label %handler"
    )
    text = text.replace("%pad = catchpad within %switch [ptr null, i32 64, ptr null]", "").replace(
        "catchret from %pad to", "br"
    )
    text = text.replace("br label %handler", "landingpad { ptr, i32 } cleanup\n br label %handler").replace(
        "declare ptr", "declare noalias ptr"
    )
    assert "made.edge:" in translated(text, 14)


def test_typed_pointers_for_llvm_15_on_request():
    module = lanewise.parse("define void @f(ptr %p) {\n store i32 0, ptr %p\n ret void\n}", llvm_version=15)
    assert "i32* %p" in str(lanewise.run(module, "translate<typed-pointers>"))


def test_bitcode_goes_to_an_older_release(tmp_path):
    tools.llvm("llvm-as", "-o", tmp_path / "new.bc", text=RUN["vectors"])
    module = lanewise.load(tmp_path / "new.bc", llvm_version=14)
    lanewise.save(module, tmp_path / "old.bc")
    assert "<4 x i64>* @g" in tools.llvm("llvm-dis", tmp_path / "old.bc", "-o", "-", version=14)
    assert "ptr @g" in str(module)

"""No LLVM older than a sign says accepts it. Each `llvm-as-N` on PATH is asked."""

import shutil

import pytest

import lanewise
from lanewise.syntax.scan.versions import _SIGNS
from support import tools


def code(line):
    return f"define void @f(i8* %p, i8 %x) {{\n  {line}\n  ret void\n}}\n"


def attribute(text):
    return f"declare void @f() #0\nattributes #0 = {{ {text} }}\n"


def parameter(text):
    return f"declare void @f(i8* {text})\n"


def record(text):
    return code(text) + "!0 = !{}\n!1 = !DILocalVariable(scope: !0)\n!2 = !DILocation(scope: !0)\n"


FILE = '!1 = !DIFile(filename: "a", directory: "")\n'
EXAMPLES = {
    **{word: attribute(word) for word in "mustprogress willreturn nofree nosync nocallback nomerge".split()},
    **{word: attribute(word) for word in ("null_pointer_is_valid", "nocreateundeforpoison")},
    **{word: parameter(word) for word in "noundef dead_on_unwind writable dead_on_return".split()},
    **{word: f"declare {word} @llvm.f()\n" for word in ("ptr", "bfloat", "x86_amx")},
    "inbounds nuw": code("getelementptr inbounds nuw i8, i8* %p, i8 1"),
    "nusw": code("getelementptr nusw i8, i8* %p, i8 1"),
    "poison": code("add i8 poison, 1"),
    "splat": code("add <2 x i8> splat (i8 1), undef"),
    "nneg": code("zext nneg i8 %x to i16"),
    "disjoint": code("or disjoint i8 %x, 1"),
    "freeze": code("freeze i8 %x"),
    "fneg": code("fneg float 1.0"),
    "trunc nuw": code("trunc nuw i8 %x to i1"),
    "trunc nsw": code("trunc nsw i8 %x to i1"),
    "samesign": code("icmp samesign ult i8 %x, 1"),
    "ptrtoaddr": code("ptrtoaddr i8* %p to i64"),
    "callbr": code('callbr void asm "", ""() to label %n []\nn:'),
    "dso_local_equivalent": code("call void dso_local_equivalent @f(i8* %p, i8 %x)"),
    "elementtype": code('call void asm "", "=*m"(i8* elementtype(i8) %p)'),
    "!DIArgList": code("call void @llvm.f(metadata !DIArgList(i8 %x))") + "declare void @llvm.f(metadata)",
    "#dbg_value": record("#dbg_value(i8 %x, !1, !DIExpression(), !2)"),
    "#dbg_declare": record("#dbg_declare(i8* %p, !1, !DIExpression(), !2)"),
    "#dbg_assign": record("#dbg_assign(i8 %x, !1, !DIExpression(), !0, i8* %p, !DIExpression(), !2)"),
    "#dbg_label": record("#dbg_label(!0, !2)"),
    "captures": parameter("captures(none)"),
    "initializes": parameter("initializes((0, 1))"),
    "byval (": parameter("byval(i8)"),
    "sret (": parameter("sret(i8)"),
    "byref": parameter("byref(i8)"),
    "memory": attribute("memory(none)"),
    "vscale_range": attribute("vscale_range(1,1)"),
    "allockind": attribute('allockind("free")'),
    "denormal_fpenv": attribute("denormal_fpenv(preservesign)"),
    "immarg": "declare void @llvm.f(i8 immarg)",
    "range": "declare void @f(i8 range(i8 0, 4))",
    "nofpclass": "declare void @f(float nofpclass(nan))",
    "vscale": "declare void @f(<vscale x 1 x i8>)",
    "spFlags:": "!0 = !DISubprogram(spFlags: 0)",
    "nameTableKind:": FILE
    + "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, nameTableKind: None)",
    "numbered argument": "define void @f(i8 %0) {\n  ret void\n}\n",
    "undeclared intrinsic": code("call i8 @llvm.ctpop.i8(i8 %x)"),
}
SINCE = {**_SIGNS, "numbered argument": 10, "undeclared intrinsic": 18}
INSTALLED = [version for version in range(7, 24) if shutil.which(f"llvm-as-{version}")]


def accepts(version, text):
    flags = ["-opaque-pointers"] * (version == 14 and "ptr " in text)
    try:
        tools.llvm("llvm-as", "-disable-verify", "-disable-output", *flags, text=text, version=version)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("sign", SINCE)
def test_a_sign_is_as_old_as_it_says(sign):
    text, since = EXAMPLES[sign], SINCE[sign]
    # A module with typed pointers counts as old, whatever else it holds.
    assert lanewise.parse(text.replace("i8*", "ptr") if since > 16 else text).dialect.version == since
    older, newer = [v for v in INSTALLED if v < since], [v for v in INSTALLED if v >= since]
    assert not [version for version in older[-1:] if accepts(version, text)]
    assert all(accepts(version, text) for version in newer[:1])


@pytest.mark.parametrize(
    "text",
    [
        "%0 = type { i8 }\ndefine void @f(%0, { %0, %0 }, i8, %0) {\n  ret void\n}\n",
        "$poison = comdat any\n!range = !{}\n@ptr = global i8 0, comdat($poison)\n",
        "declare void @f(i8* byval, i8* sret)\n",
        code("br label %x.freeze\nx.freeze:\n  br label %freeze-x\nfreeze-x:"),
    ],
)
def test_what_only_looks_like_a_sign(text):
    assert lanewise.parse(text).dialect.version == 7

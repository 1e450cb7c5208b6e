"""An alloca holds undef until it is written, in every kind of proof."""

# ruff: noqa: E501
import pytest

from support.proving import compare

SIGNATURE = "i8 (i32 noundef %n, i8 noundef %x, i8 %u, i1 noundef %c)"
AROUND = "declare void @g(ptr) ;; declare void @h()"
START = "call void @llvm.lifetime.start.p0(ptr %a)"
SECOND = "%b = getelementptr i8, ptr %a, i32 1"
# The second byte is read only in the 40th iteration, out of reach of a search for counterexamples.
LOOP = """br label %l ;; l: ;; %i = phi i32 [0, %e], [%j, %l] ;; %s = phi i8 [0, %e], [%t, %l] ;; %late = icmp eq i32 %i, 40
;; %p = getelementptr i8, ptr %a, i1 0 ;; %q = select i1 %late, ptr %b, ptr %p ;; %v = load i8, ptr %q ;; %w = $ ;; %t = xor i8 %s, %w
;; call void @h() ;; %j = add i32 %i, 1 ;; %go = icmp ult i32 %j, %n ;; br i1 %go, label %l, label %z ;; z: ;; AFTER ;; ret i8 %t"""
STRAIGHT = "%v = load i8, ptr %b ;; %w = $ ;; AFTER ;; ret i8 %w"
UNDEF = {
    "never written": "",
    "written with undef": "store i8 undef, ptr %b",
    "written with an argument": "store i8 %u, ptr %b",
    "overwritten with undef": "store i8 1, ptr %b ;; store i16 undef, ptr %a",
    "written at an unknown place": "%k = zext i1 %c to i32 ;; %o = getelementptr i8, ptr %a, i32 %k ;; store i8 1, ptr %o",
    "copied from one that is not": "%o = alloca [2 x i8] ;; call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %o, i64 1, i1 false)",
    "loaded from a variable that is not": "%o = alloca i8 ;; %y = load i8, ptr %o ;; store i8 %y, ptr %b",
    "written in an earlier life": f"store i8 1, ptr %b ;; {START} ;; store i8 0, ptr %a",
}
DEFINED = {
    "stored": "store i8 %x, ptr %b",
    "frozen": "%y = freeze i8 %u ;; store i8 %y, ptr %b",
    "filled": "call void @llvm.memset.p0.i64(ptr %a, i8 %x, i64 2, i1 false)",
}
shapes = pytest.mark.parametrize("shape", [LOOP, STRAIGHT], ids=["loop", "straight"])
escapes = pytest.mark.parametrize("after", ["", "call void @g(ptr %a)"], ids=["private", "escaping"])


def status(start, shape, after, *fillings):
    body = f"e: ;; %a = alloca [2 x i8], align 2 ;; {SECOND} ;; {START} ;; store i8 0, ptr %a ;; {start} ;; {shape}"
    return compare(SIGNATURE, body.replace("AFTER", after), AROUND, *fillings)[0].status


@shapes
@escapes
@pytest.mark.parametrize("name", UNDEF)
def test_undef_may_not_be_used_twice(name, shape, after):
    assert status(UNDEF[name], shape, after, "shl i8 %v, 1", "add i8 %v, %v") != "proved"


@shapes
@escapes
def test_undef_may_be_used_as_before(shape, after):
    assert status("", shape, after, "shl i8 %v, 1", "shl i8 %v, 1 ;; %dead = add i8 1, 1") == "proved"


@shapes
@escapes
@pytest.mark.parametrize("name", DEFINED)
def test_what_is_written_may_be_used_twice(name, shape, after):
    assert status(DEFINED[name], shape, after, "shl i8 %v, 1", "add i8 %v, %v") == "proved"


LEAK = "store ptr %a, ptr @v ;; %q = load ptr, ptr @v"
MASKED = (
    "%m = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr @v, <1 x i1> zeroinitializer, <1 x i8> zeroinitializer)"
)
COPY = "call void @llvm.memcpy.p0.p0.i32(ptr %q, ptr {}, i32 {}, i1 false)"
# Each leaves undef where `%q` points.
DETOURS = {
    "a pointer from memory": LEAK,
    "a pointer from a call": "%q = call ptr @same(ptr %a)",
    "a callee that only reads": "call void @reads(ptr %a) ;; %q = bitcast ptr %a to ptr",
    "an argument that is only read": "call void @g(ptr readonly captures(none) %a) ;; %q = bitcast ptr %a to ptr",
    "a leak on another path": "br i1 %c, label %k, label %m ;; k: ;; call void @g(ptr %a) ;; br label %m ;; m: ;; call void @h() ;; %q = bitcast ptr %a to ptr",
    "a copy within one alloca": f"{SECOND} ;; %y = load i8, ptr %a ;; store i8 %y, ptr %b ;; %z = load i8, ptr %b ;; %q = bitcast ptr %o to ptr ;; store i8 %z, ptr %q",
    "a constant": f"%q = bitcast ptr %o to ptr ;; {COPY.format('@table', 2)}",
    "a long copy": f"%q = bitcast ptr %o to ptr ;; {COPY.format('%a', '%n')} ;; %two = icmp eq i32 %n, 2 ;; call void @llvm.assume(i1 %two) ;; call void @g(ptr %a)",
    "a choice between it and a scratch alloca": f"{MASKED} ;; %on = freeze i1 true ;; %q = select i1 %on, ptr %a, ptr %o",
}
TWO = "e: ;; %a = alloca [2 x i8] ;; %o = alloca [2 x i8]"
OTHERS = f"{AROUND} ;; declare ptr @same(ptr) memory(none) ;; declare void @reads(ptr) memory(read) ;; @v = global ptr null ;; @table = constant [2 x i8] [i8 undef, i8 1] ;; !0 = !{{}}"


@pytest.mark.parametrize("cut", ["", "br label %l ;; l:"], ids=["whole", "blocks"])
@pytest.mark.parametrize("name", DETOURS)
def test_undef_is_followed(name, cut):
    body = f"{TWO} ;; {cut} ;; {DETOURS[name]} ;; %v = load i8, ptr %q ;; %w = $ ;; ret i8 %w"
    assert compare(SIGNATURE, body, OTHERS, "shl i8 %v, 1", "add i8 %v, %v")[0].status != "proved"


@pytest.mark.parametrize("start", ["call void @g(ptr %a)", "store i16 0, ptr %a, align 1"])
def test_what_is_written_may_be_read_by_any_pointer(start):
    body = f"{TWO} ;; {start} ;; {LEAK} ;; %v = load i8, ptr %q ;; %w = $ ;; ret i8 %w"
    assert compare(SIGNATURE, body, OTHERS, "shl i8 %v, 1", "add i8 %v, %v")[0].status == "proved"


@pytest.mark.parametrize(("before", "status"), [("", "wrong"), (", !noundef !0", "proved")])
def test_a_load_of_undef_may_not_gain_noundef(before, status):
    body = f"{TWO} ;; %v = load i8, ptr %a $ ;; br label %l ;; l: ;; ret i8 0"
    assert compare(SIGNATURE, body, OTHERS, before, ", !noundef !0 ;; %d = add i8 1, 1")[0].status == status


FILL = "br label %l ;; l: ;; %i = phi i8 [0, %e], [%j, %l] ;; store i8 %i, ptr %b ;; %j = add i8 %i, 1 ;; %go = icmp ult i8 %j, %x ;; br i1 %go, label %l, label %z ;; z:"


@pytest.mark.parametrize("cut", ["br label %l ;; l:", FILL], ids=["blocks", "loop"])
@pytest.mark.parametrize("use", ["load i8, ptr %a", "call i8 @copied(ptr byval([2 x i8]) %a)"])
def test_a_frozen_byte_may_not_be_left_unwritten(cut, use):
    body = f"{TWO} ;; {SECOND} ;; $ ;; {cut} ;; %v = {use} ;; ret i8 %v"
    around, frozen = "declare i8 @copied(ptr byval([2 x i8]))", "%f = freeze i8 poison ;; store i8 %f, ptr %a"
    assert compare(SIGNATURE, body, around, frozen, "")[0].status != "proved"
    assert compare(SIGNATURE, body, around, "", "%d = add i8 1, 1")[0].status == "proved"
